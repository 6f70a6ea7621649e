//! A dice term: how it is rolled, and its distribution.

mod budget;
mod chance;
mod die;
mod distribution;
mod error;
mod pool;
mod pools;
mod roller;
mod sums;
mod term;

pub use budget::{Budget, TooLarge};
pub use chance::{Chance, Count};
pub use die::{Die, Face};
pub use distribution::{Distribution, Merger, OPEN_END};
pub use error::DiceError;
pub use pool::{Fate, Pool, RolledDie};
#[cfg(feature = "cli")]
pub use roller::Generator;
pub use roller::Roller;
pub use term::{Comparison, End, Part, Suffix, Term, Test};
