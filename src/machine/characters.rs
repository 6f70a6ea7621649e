//! Stats, conditions, and who is acting.

use std::ops::Range;

use ecow::{EcoString, EcoVec, eco_format};

use super::{Code, Duration, Event, Held, Machine, Member, NOBODY, Sink, Slots, World};
use crate::diagnostic::{self, Diagnostic};
use crate::limits::CONDITIONS_HELD;
use crate::program::{ClockId, ConditionId, Gain, Members, Op, Operand, Program, StatId, Value, scores};

impl Held {
    pub fn duration(&self, program: &Program) -> Option<Duration> {
        self.left.map(|(clock, left)| Duration { left, clock: program.clocks[clock].name.clone() })
    }
}

/// No end beats a longer clock, which beats a larger count.
fn longer(one: Option<(ClockId, i64)>, other: Option<(ClockId, i64)>) -> Option<(ClockId, i64)> {
    Some(one?.max(other?))
}

impl<C: Code, S: Sink> Machine<'_, C, S> {
    #[inline(always)]
    pub(super) fn load(&self, stat: StatId) -> Result<&Value, Diagnostic> {
        Ok(&self.party.world.stats[self.place(stat)?])
    }

    #[inline(always)]
    pub(super) fn store(
        &mut self,
        stat: StatId,
        value: Operand,
        [low, high]: [i64; 2],
        slots: &Slots,
    ) -> Result<(), Diagnostic> {
        let place = self.place(stat)?;
        if low > high {
            return Err(self.bounds_cross(stat, low, high));
        }
        let number = match value {
            Operand::Slot(slot) => slots.at(slot).as_number(),
            Operand::Number(number) => Some(number.into()),
            _ => None,
        };
        match number.filter(|_| !S::TRACES) {
            Some(number) => self.party.world.stats[place].set_number(number.clamp(low, high)),
            None => self.store_any(stat, place, slots.value(value), [low, high])?,
        }
        Ok(())
    }

    #[inline(never)]
    fn store_any(
        &mut self,
        stat: StatId,
        place: usize,
        wanted: Value,
        [low, high]: [i64; 2],
    ) -> Result<(), Diagnostic> {
        self.spend(4 * wanted.items().len() as u64)?;
        let value = match &wanted {
            Value::Number(number) => Value::Number(*number.clamp(&low, &high)),
            Value::List(entries) if scores(entries).any(|(_, score)| !(low..=high).contains(&score)) => Value::list(
                scores(entries).map(|(name, score)| Value::list([name.clone(), score.clamp(low, high).into()])),
            ),
            other => other.clone(),
        };
        if S::TRACES {
            self.report_change(stat, place, &wanted, &value);
        }
        self.party.world.stats[place] = value;
        Ok(())
    }

    #[inline(always)]
    fn place(&self, stat: StatId) -> Result<usize, Diagnostic> {
        World::place(self.program(), self.party.world.current, stat)
            .ok_or_else(|| nobody(&self.program().stats[stat].name))
    }

    #[cold]
    fn bounds_cross(&self, stat: StatId, low: i64, high: i64) -> Diagnostic {
        let name = &self.program().stats[stat].name;
        Diagnostic::unplaced(
            diagnostic::Code::Reversed,
            format!("`{name}` would have to be at least {low} and at most {high}"),
        )
        .help("Keep the upper bound from falling below the lower one, as in `0..max(0, limit)`.")
    }

    fn report_change(&mut self, id: StatId, place: usize, wanted: &Value, new: &Value) {
        let (stat, old) = (&self.program().stats[id], &self.party.world.stats[place]);
        let character = self.party.name_of(self.party.world.current).filter(|_| !stat.shared);
        let mut report = |name: EcoString, from: Value, wanted: &Value, to: Value| {
            let limited_from = wanted.as_number().filter(|_| *wanted != to && *wanted != from);
            if from != to || limited_from.is_some() {
                self.sink.event(Event::Stat {
                    character: character.clone(),
                    stat: name,
                    hidden: stat.hidden,
                    from,
                    to,
                    limited_from,
                });
            }
        };
        if !stat.is_scores {
            return report(stat.name.clone(), old.clone(), wanted, new.clone());
        }
        let score = |entries: &Value, name: &Value| {
            let found = entries.items().binary_search_by(|entry| entry.items()[0].compare(name));
            found.map_or(Value::Nothing, |index| entries.items()[index].items()[1].clone())
        };
        let same = |(old, wanted): (&Value, &Value)| old == wanted;
        let before = old.items().iter().zip(wanted.items()).take_while(|&pair| same(pair)).count();
        let after = old.items()[before..]
            .iter()
            .rev()
            .zip(wanted.items()[before..].iter().rev())
            .take_while(|&pair| same(pair))
            .count();
        let [olds, news] = [old, new].map(|entries| {
            if wanted == new { &entries.items()[before..entries.items().len() - after] } else { entries.items() }
        });
        let removed = scores(olds).filter(|(name, _)| score(new, name) == Value::Nothing);
        for (name, _) in scores(news).chain(removed) {
            report(eco_format!("{}[{name}]", stat.name), score(old, name), &score(wanted, name), score(new, name));
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, condition: ConditionId, arguments: &[Operand], slots: &Slots) -> Result<bool, Diagnostic> {
        let World { held, current, .. } = &self.party.world;
        // Looking through a few beats searching them.
        if arguments.is_empty() && held.len() <= 16 && *current != NOBODY {
            return Ok(held
                .iter()
                .fold(false, |found, held| found | (held.who == *current) & (held.condition == condition)));
        }
        Ok(!self.matching(condition, arguments, slots)?.is_empty())
    }

    /// The positions of the current character's conditions that match. No arguments match any.
    fn matching(
        &self,
        condition: ConditionId,
        arguments: &[Operand],
        slots: &Slots,
    ) -> Result<Range<usize>, Diagnostic> {
        let (world, who) = (&self.party.world, self.somebody(&self.program().conditions[condition].name)?);
        if arguments.is_empty() {
            return Ok(world.holding(who, condition));
        }
        Ok(world.find(who, condition, &slots.values::<Vec<_>>(arguments)).map_or(0..0, |index| index..index + 1))
    }

    #[inline(always)]
    fn somebody(&self, needed_for: &EcoString) -> Result<u32, Diagnostic> {
        Some(self.party.world.current).filter(|&who| who != NOBODY).ok_or_else(|| nobody(needed_for))
    }

    pub(super) fn character_step(&mut self, op: &Op, slots: &mut Slots) -> Result<(), Diagnostic> {
        let current = self.party.world.current;
        match *op {
            Op::Lose { condition, ref arguments } => {
                let lost = self.matching(condition, arguments, slots)?;
                for held in self.party.world.held.drain(lost).filter(|_| S::TRACES).collect::<Vec<_>>() {
                    let (character, condition, arguments) = self.naming(&held);
                    self.sink.event(Event::Lost { character, condition, arguments });
                }
            }
            Op::Held { to, condition } => {
                let held = self.matching(condition, &[], slots)?;
                self.spend(held.len() as u64)?;
                slots.set(
                    to,
                    Value::list(self.party.world.held[held].iter().map(|held| Value::List(held.arguments.clone()))),
                );
            }
            Op::TimeLeft { to, condition, ref arguments } => {
                let held = self.party.world.held[self.matching(condition, arguments, slots)?].iter();
                let left =
                    held.map(|held| held.left).reduce(longer).map_or(Some(0), |left| left.map(|(_, count)| count));
                slots.set(to, left.ok_or_else(|| no_end(&self.program().conditions[condition].name))?.into());
            }
            Op::Who { to } => slots.set(to, i64::from(current).into()),
            Op::Become { who } => self.party.world.current = slots.number(who) as u32,
            Op::Members { to, which } => {
                self.spend(self.party.members.len() as u64)?;
                let takes_part = |&(who, member): &(u32, &Member)| {
                    which == Members::All || !member.away && (which == Members::Present || who != current)
                };
                slots.set(
                    to,
                    Value::list(
                        (0..).zip(&self.party.members).filter(takes_part).map(|(who, _)| i64::from(who).into()),
                    ),
                );
            }
            Op::Name { to } => {
                slots.set(to, Value::Text(self.party.name_of(current).ok_or_else(|| nobody("character"))?))
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn gain(&mut self, gain: &Gain, slots: &Slots) -> Result<(), Diagnostic> {
        let Gain { condition, duration, .. } = *gain;
        let who = self.somebody(&self.program().conditions[condition].name)?;
        let left = duration.map(|(count, clock)| (clock, slots.number(count)));
        if left.is_some_and(|(_, count)| count <= 0) {
            return Ok(());
        }
        let arguments = if gain.arguments.is_empty() { EcoVec::new() } else { slots.values(&gain.arguments) };
        let found = self.party.world.find(who, condition, &arguments);
        let (Ok(index) | Err(index)) = found;
        self.spend_on(self.party.world.held.len() - index + Value::size_of_all(&arguments))?;
        let held = &mut self.party.world.held;
        match found {
            Err(_) if held.len() >= CONDITIONS_HELD => return Err(too_many_held()),
            Ok(_) => held[index].left = longer(held[index].left, left),
            Err(_) => held.insert(index, Held { who, condition, arguments, left, due: false }),
        }
        if S::TRACES {
            let held = &self.party.world.held[index];
            let ((character, condition, arguments), duration) = (self.naming(held), held.duration(self.program()));
            self.sink.event(Event::Gained {
                character,
                condition,
                arguments,
                text: None,
                duration,
                was_held: found.is_ok(),
            });
        }
        Ok(())
    }

    /// The character, condition and arguments, as events give them.
    pub(super) fn naming(&self, held: &Held) -> (EcoString, EcoString, Vec<Value>) {
        (
            self.party.name_of(held.who).unwrap_or_default(),
            self.program().conditions[held.condition].name.clone(),
            held.arguments.to_vec(),
        )
    }
}

#[cold]
fn nobody(name: &str) -> Diagnostic {
    Diagnostic::unplaced(
        diagnostic::Code::NoCharacter,
        format!("`{name}` belongs to a character, and none is acting here"),
    )
    .help("In a `shared` block or stat, reach the characters with `for everyone` or `anyone(…)`.")
}

fn too_many_held() -> Diagnostic {
    Diagnostic::unplaced(diagnostic::Code::TooBig, "a party cannot hold more than 100,000 conditions")
        .help("Look for a loop that keeps gaining one with new arguments.")
}

fn no_end(condition: &str) -> Diagnostic {
    Diagnostic::unplaced(
        diagnostic::Code::NoEnd,
        format!("`{condition}` is held with no end, so it has no time left to count"),
    )
    .help(format!("Use `has {condition}` to ask whether it is held, or gain it with a duration."))
}
