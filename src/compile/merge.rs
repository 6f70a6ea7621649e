//! Reads the heads of a table's rows, and those of its amendments.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::amendments::Amended;
use super::compiler::Compiler;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{RowSpan, Table, TableKind};
use crate::syntax::tree::{Row, RowHead, Totals};
use crate::words::fold;

/// The rows of a table and of all its amendments, replaced ones included.
#[derive(Default)]
pub struct MergedRows<'t> {
    pub all: Vec<&'t Row>,
    /// For each row of an amendment, by position in `all`: what it took over, and from which row.
    pub replaced: FxHashMap<u32, Vec<(Region, u32)>>,
    /// The rows that can still come up, by position in `all`. Their order is that of the compiled table.
    pub in_force: Vec<u32>,
    /// Whether the rows start at `00`.
    pub from_zero: bool,
    /// Which rows cover what, by position in `all`.
    pub cover: Table,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Region {
    Totals(i64, i64),
    Key(EcoString),
    Else,
}

fn kind_of(row: &Row) -> Option<TableKind> {
    match row.head {
        RowHead::Ranges(_) => Some(TableKind::Ranges),
        RowHead::Weight(_) => Some(TableKind::List),
        RowHead::Keys(_) => Some(TableKind::Keys),
        RowHead::Else => None,
    }
}

/// The row whose kind the others should have: the first, unless the next two agree against it.
fn typical_row<'t>(layers: &[&'t [Row]]) -> Option<&'t Row> {
    let mut rows = layers.first().into_iter().copied().flatten().filter(|row| kind_of(row).is_some());
    match [rows.next(), rows.next(), rows.next()] {
        [Some(first), Some(second), Some(third)]
            if kind_of(first) != kind_of(second) && kind_of(second) == kind_of(third) =>
        {
            Some(second)
        }
        _ => layers.iter().copied().flatten().find(|row| kind_of(row).is_some()),
    }
}

impl<'t> Compiler<'_> {
    /// `layers` are a table's own rows, then each amendment's.
    pub(super) fn merge_rows(&mut self, name: &str, layers: &[&'t [Row]]) -> MergedRows<'t> {
        let mut merged = MergedRows::default();
        let typical = typical_row(layers);
        merged.cover.kind = typical.and_then(kind_of).unwrap_or_default();
        merged.from_zero = layers.first().is_some_and(|rows| starts_at_zero(rows));
        merged.cover = self.read_layer(&mut merged, layers.first().copied().unwrap_or_default(), typical);
        if let [_, amendments @ ..] = layers
            && !amendments.is_empty()
        {
            let mut amended = Amended::new(&merged);
            for rows in amendments {
                let layer = self.read_layer(&mut merged, rows, typical);
                amended.lay_over(&mut merged, layer, &self.catalog);
            }
            amended.finish(&mut merged, name).into_iter().for_each(|clash| self.report(clash));
        }
        let head = |row: u32| merged.all[row as usize].head_span;
        for (&row, taken) in &merged.replaced {
            self.usage.replaced.extend(taken.iter().map(|(region, old)| (head(row), region.clone(), head(*old))));
        }
        merged.in_force = in_force(&merged, layers.len() > 1);
        merged
    }

    /// Adds one layer's rows to `merged.all`, and gives what they cover.
    fn read_layer(&mut self, merged: &mut MergedRows<'t>, rows: &'t [Row], first: Option<&Row>) -> Table {
        let mut layer = Table { kind: merged.cover.kind, ..Table::default() };
        let (mut mixed, mut previous) = (false, None);
        merged.all.reserve_exact(rows.len());
        layer.spans.reserve_exact(if layer.kind == TableKind::Ranges { rows.len() } else { 0 });
        for row in rows {
            let position = merged.all.len() as u32;
            let taken = |earlier: Option<u32>, what: &str| {
                earlier.map(|earlier| {
                    overlap(what, row.head_span, merged.all.get(earlier as usize).unwrap_or(&row).head_span)
                })
            };
            let mistake = match &row.head {
                _ if kind_of(row).map_or(layer.kind == TableKind::List, |kind| kind != layer.kind) => {
                    first
                        .filter(|_| !std::mem::replace(&mut mixed, true))
                        .into_iter()
                        .for_each(|first| self.report(mixed_rows(row, first)));
                    continue;
                }
                RowHead::Ranges(ranges) => ranges.iter().find_map(|&totals| {
                    let (low, high) = read_zeros(totals, previous, merged.from_zero);
                    previous = Some(high);
                    layer.spans.push(RowSpan { low: low.min(high), high: low.max(high), row: position });
                    (low > high).then(|| reversed_row(row.head_span, low, high))
                }),
                RowHead::Keys(keys) => {
                    keys.iter().find_map(|key| taken(layer.keys.insert(fold(key), position), &format!("\"{key}\"")))
                }
                RowHead::Else => taken(layer.otherwise.replace(position), "`else`"),
                RowHead::Weight(_) => None,
            };
            mistake.into_iter().for_each(|mistake| self.report(mistake));
            merged.all.push(row);
        }
        layer.spans.sort_by_key(|span| span.low);
        let mut blamed = None;
        layer.spans.dedup_by(|later, earlier| {
            let overlaps = later.low <= earlier.high;
            if overlaps {
                // A row that is far too wide is one mistake, however many it covers.
                if blamed.replace(earlier.row) != Some(earlier.row) {
                    let [first, second] = [earlier.row.min(later.row), earlier.row.max(later.row)]
                        .map(|row| merged.all[row as usize].head_span);
                    let mut both =
                        overlap(&RowSpan::describe((later.low, later.high.min(earlier.high))), second, first);
                    if later.high > earlier.high && later.low > earlier.low {
                        let (old, new) = (
                            RowSpan::describe((later.low, later.high)),
                            RowSpan::describe((earlier.high + 1, later.high)),
                        );
                        both = both.help(format!(
                            "A row takes in both of its ends. Write `{new}` for `{old}`, or end the other row sooner."
                        ));
                    }
                    self.report(both);
                }
                if later.high > earlier.high {
                    blamed = blamed.map(|row| if later.low == earlier.low { later.row } else { row });
                    (earlier.high, earlier.row) = (later.high, later.row);
                }
            }
            overlaps
        });
        layer
    }
}

/// In written order. Amended range rows are put in the order of their totals.
fn in_force(merged: &MergedRows, amended: bool) -> Vec<u32> {
    let Table { spans, keys, otherwise, kind, .. } = &merged.cover;
    if !amended || *kind == TableKind::List {
        return (0..merged.all.len() as u32).collect();
    }
    let mut keyed: Vec<u32> = keys.values().copied().collect();
    keyed.sort_unstable();
    let mut seen = vec![false; merged.all.len()];
    spans
        .iter()
        .map(|span| span.row)
        .chain(keyed)
        .chain(*otherwise)
        .filter(|&row| !std::mem::replace(&mut seen[row as usize], true))
        .collect()
}

fn starts_at_zero(rows: &[Row]) -> bool {
    let mut totals =
        rows.iter().flat_map(|row| if let RowHead::Ranges(ranges) = &row.head { &ranges[..] } else { &[] });
    // A lone `00` that is not followed by 1 heads a table that counts down.
    totals.next().is_some_and(|first| {
        first.zeros[0] >= 2 && (first.high > 0 || totals.next().is_some_and(|second| second.low == 1))
    })
}

/// As on the dice: `00` is 100, and `0` is 10 as an upper end or after 9.
fn read_zeros(Totals { low, high, zeros }: Totals, previous: Option<i64>, from_zero: bool) -> (i64, i64) {
    let top = |zeros: u8| 10i64.pow(zeros.into());
    match zeros {
        [0, upper @ (1..)] if low > 0 || upper > 1 && low == i64::MIN && !from_zero => (low, top(upper)),
        [1, _] if previous == Some(9) => (10, high.max(10)),
        [lower @ (2..), _] if !from_zero && matches!(high, 0 | i64::MAX) => (top(lower), high.max(top(lower))),
        _ => (low, high),
    }
}

fn overlap(what: &str, second: Span, first: Span) -> Diagnostic {
    Diagnostic::new(Code::Overlap, second, format!("two rows both have {what}"))
        .label("again here")
        .also(first, "first here")
        .help(format!("Only one row can come up. Take {what} out of one of them."))
}

fn reversed_row(span: Span, low: i64, high: i64) -> Diagnostic {
    let mended = RowSpan::describe((high, low));
    Diagnostic::new(Code::Reversed, span, format!("this row runs backwards, from {low} down to {high}"))
        .help(format!("The lower total comes first: `{mended}`."))
        .fix(span, mended)
}

fn mixed_rows(row: &Row, first: &Row) -> Diagnostic {
    let describe = |row: &Row| match row.head {
        RowHead::Ranges(_) => "this row has totals",
        RowHead::Weight(_) => "this is a list row",
        RowHead::Keys(_) => "this row has a key",
        RowHead::Else => "a list has no `else` row",
    };
    Diagnostic::new(Code::MixedRows, row.head_span, "this table has rows of two kinds")
        .label(describe(row))
        .also(first.head_span, describe(first))
        .help("Start every row in the same way: with totals (`1-3:`), as a list (`-` or `3x:`), or with a key (`\"corpse\":`).")
}
