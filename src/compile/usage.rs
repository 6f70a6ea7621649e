//! What compiling learns of how a ruleset uses its own names and tables, for later checks and for editors.

use rustc_hash::FxHashSet;

use super::merge::Region;
use crate::diagnostic::Span;
use crate::program::{FunctionId, TableId};
use crate::syntax::tree::{Expr, ExprKind, Operator};

#[derive(Debug, Default)]
pub struct Usage {
    pub rolled: FxHashSet<TableId>,
    pub looked_up: FxHashSet<TableId>,
    pub modified: Vec<ModifiedRoll>,
    /// The functions with a mistake in them, whose code is not all that was written.
    pub flawed: FxHashSet<FunctionId>,
    /// Each use of a name, and the place that declares it. Only under [`Purpose::Inspect`].
    pub references: Vec<(Span, Span)>,
    /// The head of each row of an amendment, what it took over, and the head of the row that had that.
    pub replaced: Vec<(Span, Region, Span)>,
}

#[derive(Debug)]
pub struct ModifiedRoll {
    pub table: TableId,
    pub span: Span,
    /// The least and most that the modifier is taken to be. An open end is `i64::MIN` or `i64::MAX`.
    pub modifier: (i64, i64),
    pub in_test: bool,
}

/// The least and most that a modifier adds. A value that is not written out is taken to be 0 or more.
pub fn reach_of(modifier: &[(Operator, Expr)]) -> (i64, i64) {
    let add = |sum: i64, term: i64| {
        if [sum, term].contains(&i64::MAX) {
            i64::MAX
        } else if [sum, term].contains(&i64::MIN) {
            i64::MIN
        } else {
            sum.saturating_add(term)
        }
    };
    modifier.iter().fold((0, 0), |(least, most), (operator, term)| {
        let dice = match &term.kind {
            ExprKind::Dice(dice) if dice.computed.is_empty() && dice.term.validate().is_ok() => {
                dice.term.run_of_totals()
            }
            _ => None,
        };
        let (low, high) = term.literal().map(|number| (number, number)).or(dice).unwrap_or((0, i64::MAX));
        let (low, high) = if *operator == Operator::Add {
            (low, high)
        } else {
            (if high == i64::MAX { i64::MIN } else { high.saturating_neg() }, low.saturating_neg())
        };
        (add(least, low), add(most, high))
    })
}
