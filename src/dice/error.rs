//! Why a term cannot be rolled, in words.

use super::Suffix;
use super::{Die, Face};
use crate::diagnostic::{Code, Diagnostic};
use crate::words::listed;

#[derive(Debug, Clone, PartialEq)]
pub enum DiceError {
    NegativeCount(i64),
    NoFaces(i64),
    TooMany,
    Overflow,
    NoFaceMeets(Die, Suffix),
    EveryFaceMeets(Die, Suffix),
    WrongFace(Die, Face),
    OutOfFaces(Die),
    LeftOver(Vec<Face>),
}

impl From<DiceError> for Diagnostic {
    #[cold]
    fn from(error: DiceError) -> Self {
        error.diagnostic()
    }
}

impl DiceError {
    #[cold]
    fn diagnostic(self) -> Diagnostic {
        let (code, message, help) = match self {
            Self::NegativeCount(count) => (
                Code::ImpossibleDice,
                format!("there is no such thing as {count} dice"),
                "A number of dice is 0 or more. `max(0, …)` keeps a sum from going below that.".into(),
            ),
            Self::NoFaces(sides) => (
                Code::ImpossibleDice,
                format!("a die cannot have {sides} faces"),
                "A die needs at least one face, as in `d6`.".into(),
            ),
            Self::TooMany => {
                (Code::TooManyDice, "this rolls too many dice".into(), "One term may roll up to 1,000,000 dice.".into())
            }
            Self::Overflow => (
                Code::Arithmetic,
                "these dice add up to a number too large to hold".into(),
                "Roll fewer or smaller dice.".into(),
            ),
            Self::NoFaceMeets(die, suffix) => (
                Code::ImpossibleDice,
                format!("no face of a {die} meets `{suffix}`"),
                format!("A {die} shows {}. Note that `>` means more than; `>=` means at least.", die.describe_faces()),
            ),
            Self::EveryFaceMeets(die, suffix) => (
                Code::ImpossibleDice,
                format!("every face of a {die} meets `{suffix}`, so the rolling would never stop"),
                format!("A {die} shows {}. Leave at least one face out of the test.", die.describe_faces()),
            ),
            Self::WrongFace(die, face) => (
                Code::GivenDice,
                format!("a {die} has no face {face}"),
                format!(
                    "A {die} shows {}. Faces are used in the order that the dice are rolled.",
                    die.describe_faces()
                ),
            ),
            Self::OutOfFaces(die) => (
                Code::GivenDice,
                format!("no face was given for this {die}"),
                format!("Give one more face, {}.", die.describe_faces()),
            ),
            Self::LeftOver(faces) => (
                Code::GivenDice,
                format!(
                    "more faces were given than dice were rolled: {} left over",
                    crate::words::shortened(&listed(&faces, "and"))
                ),
                "Give one face for each die, in the order rolled.".into(),
            ),
        };
        Diagnostic::unplaced(code, message).help(help)
    }
}
