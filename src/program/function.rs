//! A unit of code: a rule, a table's rows, an `on` block, a bound, a command.

use ecow::EcoString;

use super::Op;
use crate::diagnostic::Span;

#[derive(Debug, Clone, Default)]
pub struct Function {
    /// What a call chain calls it. Code that the user did not write as a unit has no name.
    pub name: EcoString,
    /// Ends in a `Return`.
    pub code: Vec<Instruction>,
    pub slots: u32,
    /// Set for a check on a value, whose failure is the fault of whoever supplied it.
    pub blames_caller: bool,
    /// Its own, and those of all that it calls.
    pub effects: Effects,
    /// Whether it can come to call itself.
    pub recursive: bool,
}

#[derive(Debug, Clone)]
pub struct Instruction {
    pub op: Op,
    /// What running it costs: 1 at the start of a statement, and now and then within a long one.
    pub steps: u8,
    /// Whether it stands in a loop over characters, so that one is sure to be acting.
    pub in_party_loop: bool,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        const ROLLS = 1;
        /// Reads the party.
        const READS = 2;
        /// Changes the party.
        const CHANGES = 4;
        const MOVES_TIME = 8;
        const REFUSES = 16;
        /// Fails unless a character is acting.
        const NEEDS_CHARACTER = 32;
    }
}
