//! Dice terms against a model that is written as plainly as possible.

use proptest::prelude::*;
use tablet::{Game, Query, Request, Roller, Ruleset, Value};

use crate::odds::brute_force::every_outcome;
use crate::support::seeded;

#[derive(Debug, Clone, Copy)]
enum Suffix {
    KeepHigh(usize),
    KeepLow(usize),
    DropHigh(usize),
    DropLow(usize),
    Explode,
    Compound,
    RerollOnes,
    RerollLowOnce,
    AtLeast(i64),
    AtMost(i64),
}

#[derive(Debug, Clone)]
struct Term {
    count: usize,
    sides: i64,
    suffixes: Vec<Suffix>,
    /// Counts faces of 3 or more, less the 1s.
    counts: bool,
}

fn term(most_dice: usize) -> impl Strategy<Value = Term> {
    use Suffix::*;
    let amount = || 0..4usize;
    let suffix = prop_oneof![
        amount().prop_map(KeepHigh),
        amount().prop_map(KeepLow),
        amount().prop_map(DropHigh),
        amount().prop_map(DropLow),
        Just(Explode),
        Just(Compound),
        Just(RerollOnes),
        Just(RerollLowOnce),
        (1..4i64).prop_map(AtLeast),
        (1..4i64).prop_map(AtMost),
    ];
    (0..=most_dice, 3..6i64, prop::collection::vec(suffix, 0..3), prop::bool::weighted(0.3))
        .prop_map(|(count, sides, suffixes, counts)| Term { count, sides, suffixes, counts })
}

impl Term {
    fn written(&self) -> String {
        let suffix = |suffix: &Suffix| match suffix {
            Suffix::KeepHigh(n) => format!("kh{n}"),
            Suffix::KeepLow(n) => format!("kl{n}"),
            Suffix::DropHigh(n) => format!("dh{n}"),
            Suffix::DropLow(n) => format!("dl{n}"),
            Suffix::Explode => format!("!{}", self.sides),
            Suffix::Compound => format!("!!{}", self.sides),
            Suffix::RerollOnes => "rr1".into(),
            Suffix::RerollLowOnce => "ro<3".into(),
            Suffix::AtLeast(n) => format!("min{n}"),
            Suffix::AtMost(n) => format!("max{n}"),
        };
        format!(
            "{}d{}{}{}",
            self.count,
            self.sides,
            self.suffixes.iter().map(suffix).collect::<String>(),
            if self.counts { "cs>=3cf1" } else { "" }
        )
    }

    fn total(&self, mut roll: impl FnMut() -> i64) -> i64 {
        let mut dice: Vec<i64> = (0..self.count).map(|_| roll()).collect();
        for &suffix in &self.suffixes {
            match suffix {
                Suffix::KeepHigh(n) => remove(&mut dice, |held| held.saturating_sub(n), i64::min),
                Suffix::KeepLow(n) => remove(&mut dice, |held| held.saturating_sub(n), i64::max),
                Suffix::DropHigh(n) => remove(&mut dice, |held| held.min(n), i64::max),
                Suffix::DropLow(n) => remove(&mut dice, |held| held.min(n), i64::min),
                Suffix::Explode => {
                    let mut next = 0;
                    while next < dice.len() {
                        dice.extend((dice[next] == self.sides).then(&mut roll));
                        next += 1;
                    }
                }
                Suffix::Compound => {
                    let mut live: std::collections::VecDeque<usize> =
                        (0..dice.len()).filter(|&die| dice[die] == self.sides).collect();
                    while let Some(die) = live.pop_front() {
                        let face = roll();
                        dice[die] += face;
                        live.extend((face == self.sides).then_some(die));
                    }
                }
                Suffix::RerollOnes => {
                    while let Some(die) = dice.iter().position(|&face| face == 1) {
                        dice.remove(die);
                        dice.push(roll());
                    }
                }
                Suffix::RerollLowOnce => {
                    let low = dice.extract_if(.., |face| *face < 3).count();
                    dice.extend((0..low).map(|_| roll()));
                }
                Suffix::AtLeast(n) => dice.iter_mut().for_each(|die| *die = n.max(*die)),
                Suffix::AtMost(n) => dice.iter_mut().for_each(|die| *die = n.min(*die)),
            }
        }
        dice.iter().map(|&die| if self.counts { i64::from(die >= 3) - i64::from(die == 1) } else { die }).sum()
    }
}

fn remove(dice: &mut Vec<i64>, how_many: impl Fn(usize) -> usize, worse: fn(i64, i64) -> i64) {
    for _ in 0..how_many(dice.len()) {
        let worst = dice.iter().copied().reduce(worse).unwrap();
        dice.remove(dice.iter().position(|&die| die == worst).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn given_faces_give_the_models_total(term in term(6), draws in prop::collection::vec(0..60i64, 60)) {
        // A 2 neither explodes nor is rerolled for ever.
        let (mut faces, mut used) = (draws.iter().map(|draw| draw % term.sides + 1).chain(std::iter::repeat(2)), vec![]);
        let expected = term.total(|| {
            used.extend(faces.next());
            used[used.len() - 1]
        });
        let rolled = Game::new(&Ruleset::none(), Roller::given(used)).run(&term.written()).map(|outcome| outcome.value);
        prop_assert_eq!(rolled.map_err(|report| report.to_string()), Ok(Value::Number(expected)));
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn exact_odds_match_every_way_of_rolling(term in term(3), as_faces: bool) {
        let explosions = term.suffixes.iter().filter(|suffix| matches!(suffix, Suffix::Explode | Suffix::Compound)).count();
        // Whole pools of exploding dice are too many for a quick test.
        let term = Term { count: if explosions > 0 { term.count.min(2) } else { term.count }, ..term };
        prop_assume!(explosions < 2);
        let request = Request::new(if as_faces { format!("faces({})", term.written()) } else { term.written() });
        let odds = Game::new(&Ruleset::none(), Roller::seeded(0)).odds(&Query::new(request.clone())).unwrap();
        let rolled = every_outcome(&Ruleset::none(), &request, 1e-4, |_, outcome| vec![outcome.value.clone()]);
        rolled.assert_agrees(&odds);
        prop_assert!(odds.unexplored <= 1e-12);
    }
}
