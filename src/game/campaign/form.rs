//! Format 1 of a saved game, as `docs/playing.md` describes it. Every later release must read it.

use std::fmt::Write;

use ecow::EcoString;
use indexmap::IndexMap;
use rand::SeedableRng;
use serde::{Deserialize, Deserializer, Serialize};

use super::Rules;
use crate::dice::Generator;
use crate::program::{Value, scores};

pub const FORMAT: u64 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct Heading {
    pub tablet: Kind,
    pub format: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Kind {
    #[serde(rename = "saved game")]
    SavedGame,
}

/// Each later line: something that was done, and the game after it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry")]
pub struct Entry {
    #[serde(rename = "entry")]
    pub number: u64,
    /// As typed. Empty where only the rules or the seed changed.
    pub command: String,
    /// Who acted by default, in a party of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<EcoString>,
    pub shown: Vec<String>,
    /// For `/undo` and `/redo`: the entry whose game this one brings back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restores: Option<u64>,
    /// The entries that `/undo` and `/redo` would now take back.
    #[serde(deserialize_with = "required")]
    pub undo: Option<u64>,
    #[serde(deserialize_with = "required")]
    pub redo: Option<u64>,
    pub game: State,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    #[serde(deserialize_with = "required")]
    pub acting: Option<EcoString>,
    /// Whether `characters` has only those who joined or changed since the entry before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    pub characters: Vec<Character>,
    pub shared: Stats,
    pub cards_out: Vec<Cards>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<Item>,
    pub seed: EcoString,
    pub dice: Dice,
    pub rules: Rules,
}

/// For a field that may be `null`, but not missing.
fn required<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    Option::deserialize(field)
}

pub type Stats = IndexMap<EcoString, Stored>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub name: EcoString,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub away: bool,
    pub stats: Stats,
    pub conditions: Vec<Condition>,
    /// What the rules have no place for at present, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<Item>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: EcoString,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Stored>,
    /// A count and a clock, unless it has no end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left: Option<(i64, EcoString)>,
}

/// The cards of one row that are out of a deck.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cards {
    pub deck: EcoString,
    /// The row's text as written, and which of the rows with that text it is, from 1.
    pub card: EcoString,
    pub nth: u32,
    pub out: u64,
}

/// Anything that needs a declaration to be a part of the game.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Item {
    Stat { name: EcoString, value: Stored },
    Condition(Condition),
    Cards(Cards),
}

impl Item {
    pub fn describe(&self) -> String {
        match self {
            Self::Stat { name, .. } => format!("the stat `{name}`"),
            Self::Condition(condition) => format!("the condition `{}`", condition.name),
            Self::Cards(cards) => format!("cards drawn from `{}`", cards.deck),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a whole number, a text, true, false or named scores")]
pub enum Stored {
    Number(i64),
    Bool(bool),
    Text(EcoString),
    Scores(IndexMap<EcoString, i64>),
}

impl Stored {
    /// What a stat or a condition's argument holds, unless that is nothing yet.
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Nothing => return None,
            Value::Number(number) => Self::Number(*number),
            Value::Bool(holds) => Self::Bool(*holds),
            Value::List(entries) => Self::Scores(scores(entries).map(|(name, score)| (name.text(), score)).collect()),
            text => Self::Text(text.text()),
        })
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Bool(holds) => Value::Bool(*holds),
            Self::Text(text) => Value::Text(text.clone()),
            Self::Scores(scores) => {
                let mut scores: Vec<_> = scores.iter().collect();
                scores.sort_by(|a, b| crate::words::compare(a.0, b.0));
                Value::list(scores.into_iter().map(|(name, &score)| Value::list([name.as_str().into(), score.into()])))
            }
        }
    }
}

/// The generator's four words in hexadecimal. As JSON numbers, other programs would round them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Dice(pub Generator);

impl From<Dice> for String {
    fn from(Dice(generator): Dice) -> Self {
        // Serialising is the only way that `rand` gives out the state.
        let state = serde_json::to_value(generator).unwrap_or_default();
        let words = state["s"].as_array().into_iter().flatten().filter_map(serde_json::Value::as_u64);
        words.fold(String::new(), |mut digits, word| {
            let _ = write!(digits, "{word:016x}");
            digits
        })
    }
}

impl TryFrom<String> for Dice {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        let word = |index: usize| u64::from_str_radix(digits.get(16 * index..16 * (index + 1))?, 16).ok();
        let bytes: Vec<u8> = (0..4).filter_map(word).flat_map(u64::to_le_bytes).collect();
        let seed = bytes.try_into().ok().filter(|_| digits.len() == 64);
        seed.map(|seed| Self(Generator::from_seed(seed))).ok_or("`dice` is not 64 hexadecimal digits")
    }
}
