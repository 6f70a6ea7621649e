//! The limits that make a stranger's file safe to run. `docs/language.md` lists them.

pub const FILE_BYTES: usize = 64 << 20;
pub const FILES: usize = 10_000;
pub const CLOCKS: usize = 200;
pub const NESTING: usize = 200;
pub const CALL_DEPTH: usize = 1_000;
pub const DICE_PER_TERM: i64 = 1_000_000;
/// The size of one value, and of all that one command reports.
pub const VALUE_BYTES: usize = 16 << 20;
pub const CONDITIONS_HELD: usize = 100_000;
pub const STEPS: u64 = 50_000_000;
/// How often `--until` repeats a command when `--times` sets no end.
pub const REPEATS: u64 = 100_000;
/// Past this many, more diagnostics only bury the first.
pub const DIAGNOSTICS: usize = 200;

/// Runs one level of a recursion whose depth a ruleset decides, on a fresh stack if need be.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
