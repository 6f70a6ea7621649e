//! Rolling a term: its dice on the table, as each suffix leaves them.

use serde::Serialize;

use super::{DiceError, End, Roller, Suffix, Term, Test};
use crate::limits::DICE_PER_TERM;

/// One die of a roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct RolledDie {
    /// What the die showed.
    pub face: i64,
    /// What it counts as, after `min`, `max` and `!!`.
    pub value: i64,
    /// Whether it counts.
    pub fate: Fate,
    /// Whether it brought another die.
    pub exploded: bool,
}

/// What became of a die.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It counts.
    Kept,
    /// Keeping or dropping left it out.
    Dropped,
    /// Another die took its place.
    Rerolled,
    /// `!!` added it to an earlier die's value.
    Compounded,
}

/// The dice of the latest roll. Reusing one pool saves allocating for each roll.
#[derive(Debug, Clone, Default)]
pub struct Pool {
    dice: Vec<RolledDie>,
    /// Positions in `dice`, for the suffix at work.
    chosen: Vec<usize>,
}

impl Pool {
    /// Rolls a term, and gives its total and the number of dice rolled.
    /// Where `keep_dice` is false and no suffix needs them, the pool is not filled.
    #[inline(always)]
    pub fn roll(&mut self, term: &Term, roller: &mut Roller, keep_dice: bool) -> Result<(i64, u64), DiceError> {
        if keep_dice || !term.suffixes.is_empty() {
            return self.roll_each(term, roller);
        }
        let mut total = 0i128;
        roller.roll(&term.die, term.count as u64, |face| total += i128::from(face))?;
        Ok((total.try_into().map_err(|_| DiceError::Overflow)?, term.count as u64))
    }

    pub fn dice(&self) -> &[RolledDie] {
        &self.dice
    }

    /// The values of the kept dice, in the order rolled.
    pub fn kept(&self) -> impl Iterator<Item = i64> {
        self.dice.iter().filter(|die| die.fate == Fate::Kept).map(|die| die.value)
    }

    fn roll_each(&mut self, term: &Term, roller: &mut Roller) -> Result<(i64, u64), DiceError> {
        self.dice.clear();
        self.add(term, term.count as usize, roller)?;
        for &suffix in &term.suffixes {
            match suffix {
                Suffix::Keep(..) | Suffix::Drop(..) => self.keep(suffix),
                Suffix::Explode { test, compounds: false } => {
                    self.in_rounds(term, term.explodes_on(test), false, roller, |die, met| die.exploded |= met)?;
                }
                Suffix::Explode { test, compounds: true } => self.compound(term, term.explodes_on(test), roller)?,
                Suffix::Reroll { test, once } => {
                    self.in_rounds(term, test, once, roller, |die, met| {
                        die.fate = if met { Fate::Rerolled } else { die.fate }
                    })?;
                }
                Suffix::AtLeast(least) => self.revalue(|value| value.max(least)),
                Suffix::AtMost(most) => self.revalue(|value| value.min(most)),
                Suffix::Success(_) | Suffix::Failure(_) => {}
            }
        }
        let total = if term.counts_successes() {
            self.kept().map(|value| term.successes(value)).sum()
        } else {
            let counted = |die: &RolledDie| i128::from(die.value * i64::from(die.fate == Fate::Kept));
            self.dice.iter().map(counted).sum::<i128>().try_into().map_err(|_| DiceError::Overflow)?
        };
        Ok((total, self.dice.len() as u64))
    }

    #[inline(always)]
    fn add(&mut self, term: &Term, count: usize, roller: &mut Roller) -> Result<(), DiceError> {
        if self.dice.len() + count > DICE_PER_TERM as usize {
            return Err(DiceError::TooMany);
        }
        roller.roll(&term.die, count as u64, |face| {
            self.dice.push(RolledDie { face, value: face, fate: Fate::Kept, exploded: false })
        })
    }

    fn revalue(&mut self, change: impl Fn(i64) -> i64) {
        self.dice.iter_mut().filter(|die| die.fate == Fate::Kept).for_each(|die| die.value = change(die.value));
    }

    /// Marks the kept dice that meet a test and rolls one more for each, then does so for the new dice.
    #[inline(always)]
    fn in_rounds(
        &mut self,
        term: &Term,
        test: Test,
        once: bool,
        roller: &mut Roller,
        mark: impl Fn(&mut RolledDie, bool),
    ) -> Result<(), DiceError> {
        let mut round = 0;
        loop {
            let mut matches = 0;
            for die in &mut self.dice[round..] {
                // No branch here: which dice match is the one thing a processor cannot predict.
                let met = (die.fate == Fate::Kept) & test.meets(die.value);
                mark(die, met);
                matches += usize::from(met);
            }
            if matches == 0 {
                return Ok(());
            }
            round = self.dice.len();
            self.add(term, matches, roller)?;
            if once {
                return Ok(());
            }
        }
    }

    fn compound(&mut self, term: &Term, test: Test, roller: &mut Roller) -> Result<(), DiceError> {
        self.choose(|die| test.meets(die.value));
        while !self.chosen.is_empty() {
            let round = self.dice.len();
            self.add(term, self.chosen.len(), roller)?;
            let (owners, added) = self.dice.split_at_mut(round);
            for (&owner, die) in self.chosen.iter().zip(&mut *added) {
                (die.fate, die.exploded) = (Fate::Compounded, test.meets(die.face));
                let owner = &mut owners[owner];
                (owner.value, owner.exploded) = (owner.value.checked_add(die.face).ok_or(DiceError::Overflow)?, true);
            }
            let mut added = added.iter();
            self.chosen.retain(|_| added.next().is_some_and(|die| die.exploded));
        }
        Ok(())
    }

    fn choose(&mut self, wanted: impl Fn(&RolledDie) -> bool) {
        let dice = self.dice.iter().enumerate();
        self.chosen.clear();
        self.chosen.extend(dice.filter(|(_, die)| die.fate == Fate::Kept && wanted(die)).map(|(index, _)| index));
    }

    fn keep(&mut self, suffix: Suffix) {
        let held = self.kept().count();
        let Some((end, kept)) = suffix.kept(held).filter(|&(_, kept)| kept < held) else { return };
        // Flipping every bit reverses the order, so the dice to drop always rank lowest.
        let flip = if end == End::Highest { 0 } else { -1 };
        if held - kept == 1 {
            let held = self.dice.iter_mut().filter(|die| die.fate == Fate::Kept);
            held.min_by_key(|die| die.value ^ flip).into_iter().for_each(|die| die.fate = Fate::Dropped);
            return;
        }
        self.choose(|_| true);
        self.chosen.select_nth_unstable_by_key(held - kept - 1, |&index| (self.dice[index].value ^ flip, index));
        self.chosen[..held - kept].iter().for_each(|&index| self.dice[index].fate = Fate::Dropped);
    }
}
