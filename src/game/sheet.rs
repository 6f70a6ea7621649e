//! The party as plain data, by name.

use ecow::EcoString;
use indexmap::IndexMap;
use serde::Serialize;

use super::Game;
use crate::machine::{Held, Silent, World};
use crate::program::{FunctionId, Script, StatId, Value, scores};

/// The state of a party. Hidden stats are left out.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// In the order made.
    pub characters: Vec<CharacterSheet>,
    /// The stats that the party shares.
    pub shared: IndexMap<EcoString, StatValue>,
}

/// One character's state.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CharacterSheet {
    /// Their name.
    pub name: EcoString,
    /// In the order declared.
    pub stats: IndexMap<EcoString, StatValue>,
    /// The conditions that they hold.
    pub conditions: Vec<HeldCondition>,
}

/// What a stat holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum StatValue {
    /// A number, text, or true or false.
    One(Value),
    /// Named scores, sorted by name.
    Scores(IndexMap<EcoString, i64>),
}

/// A condition that a character holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeldCondition {
    /// Its name.
    pub name: EcoString,
    /// The values that it is held with.
    pub args: Vec<Value>,
    /// The steps of its clock that are left, unless it has no end.
    pub left: Option<i64>,
    /// That clock.
    pub clock: Option<EcoString>,
}

impl std::fmt::Display for StatValue {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::One(value) => value.fmt(f),
            Self::Scores(scores) if scores.is_empty() => f.write_str("none"),
            Self::Scores(scores) => f.write_str(
                &scores.iter().map(|(name, score)| format!("{name} {score}")).collect::<Vec<_>>().join(", "),
            ),
        }
    }
}

impl Game {
    /// The party as it stands.
    pub fn sheet(&self) -> Sheet {
        let (program, world) = (&self.ruleset.0.program, &self.party.world);
        let stats = |who: u32, shared: bool| {
            let shown = program.stats.iter().enumerate().filter(|(_, stat)| stat.shared == shared && !stat.hidden);
            let value = |(id, stat): (usize, &crate::program::Stat)| {
                let value = Some(&world.stats[World::place(program, who, StatId::new(id))?])
                    .filter(|value| **value != Value::Nothing)?;
                let scores =
                    || StatValue::Scores(scores(value.items()).map(|(name, score)| (name.text(), score)).collect());
                Some((stat.name.clone(), if stat.is_scores { scores() } else { StatValue::One(value.clone()) }))
            };
            shown.filter_map(value).collect()
        };
        let condition = |held: &Held| {
            let (left, clock) = held.duration(program).map(|duration| (duration.left, duration.clock)).unzip();
            HeldCondition {
                name: program.conditions[held.condition].name.clone(),
                args: held.arguments.to_vec(),
                left,
                clock,
            }
        };
        let character = |(who, member): (u32, &crate::machine::Member)| {
            let held = world.held[world.held.partition_point(|held| held.who < who)..]
                .iter()
                .take_while(|held| held.who == who);
            CharacterSheet {
                name: member.name.clone(),
                stats: stats(who, false),
                conditions: held.map(condition).collect(),
            }
        };
        Sheet { characters: (0..).zip(&self.party.members).map(character).collect(), shared: stats(0, true) }
    }

    /// The text of a condition, as it reads for one who holds it with these values.
    pub fn condition_text(&mut self, character: &str, condition: &str, arguments: &[Value]) -> Option<EcoString> {
        let condition = self
            .ruleset
            .0
            .program
            .conditions
            .iter()
            .find(|own| own.name == condition)
            .filter(|own| own.parameters.len() == arguments.len())?;
        Some(self.peek(self.party.position_of(character)?, condition.text?, arguments)?.text())
    }

    /// The value for one character of a function that neither rolls nor changes anything.
    pub(super) fn peek(&mut self, who: u32, function: FunctionId, arguments: &[Value]) -> Option<Value> {
        let script = Script::of(&self.ruleset.0.program, &self.ruleset.0.sources);
        let current = std::mem::replace(&mut self.party.world.current, who);
        self.runner.refill();
        let value = self.runner.call(&script, function, arguments, &mut self.party, &mut Silent);
        (self.party.world.current, self.party.world.resolving) = (current, vec![]);
        value.ok()
    }
}
