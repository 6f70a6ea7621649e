//! Reads the heads of a table's rows, and lays each amendment's rows over those before.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::compiler::Compiler;
use super::declare::clash;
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
    /// Regions that two unrelated amendments both took, with their rows.
    clashes: Vec<(Region, [u32; 2])>,
}

#[derive(Clone, PartialEq)]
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

impl<'t> Compiler<'_> {
    /// `layers` are a table's own rows, then each amendment's.
    pub(super) fn merge_rows(&mut self, name: &str, layers: &[&'t [Row]]) -> MergedRows<'t> {
        let mut merged = MergedRows::default();
        let first = layers.iter().copied().flatten().find(|row| kind_of(row).is_some());
        merged.cover.kind = first.and_then(kind_of).unwrap_or_default();
        merged.from_zero = layers.first().is_some_and(|rows| starts_at_zero(rows));
        for (index, rows) in layers.iter().enumerate() {
            let layer = self.read_layer(&mut merged, rows, first);
            if index == 0 {
                merged.cover = layer;
            } else {
                self.lay_over(&mut merged, layer, layers[0].len() as u32);
            }
        }
        for (region, [first, second]) in &merged.clashes {
            let what = match region {
                Region::Totals(low, high) => RowSpan::describe((*low, *high)),
                Region::Key(key) => format!("\"{key}\""),
                Region::Else => "the `else` row".into(),
            };
            self.report(clash(
                &format!("{what} in `{name}`"),
                merged.all[*second as usize].head_span,
                merged.all[*first as usize].head_span,
            ));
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
        layer.spans.dedup_by(|later, earlier| {
            let overlaps = later.low <= earlier.high;
            if overlaps {
                let [first, second] = [earlier.row.min(later.row), earlier.row.max(later.row)]
                    .map(|row| merged.all[row as usize].head_span);
                self.report(overlap(&RowSpan::describe((later.low, later.high.min(earlier.high))), second, first));
                earlier.high = earlier.high.max(later.high);
            }
            overlaps
        });
        layer
    }

    /// Rows before `own_rows` are the table's own, which any amendment may replace.
    fn lay_over(&mut self, merged: &mut MergedRows, mut layer: Table, own_rows: u32) {
        let (old, mut taken) = (std::mem::take(&mut merged.cover), vec![]);
        for span in &layer.spans {
            taken.extend(
                old.rows_of((span.low, span.high)).map(|((low, high), old)| (Region::Totals(low, high), span.row, old)),
            );
        }
        taken.extend(
            layer
                .keys
                .iter()
                .map(|(key, &row)| (Region::Key(key.clone()), row, old.keys.get(key).copied().or(old.otherwise))),
        );
        taken.extend(layer.otherwise.map(|row| (Region::Else, row, old.otherwise)));
        let otherwise = layer.otherwise.take();
        let uses = |user: u32, used: u32| {
            self.catalog.uses(merged.all[user as usize].head_span.file, merged.all[used as usize].head_span.file)
        };
        let covers = |region: &Region| match region {
            &Region::Totals(low, high) => layer.rows_of((low, high)).map(|(_, row)| row).reduce(Option::and).flatten(),
            Region::Key(key) => layer.keys.get(key).copied(),
            Region::Else => otherwise,
        };
        merged
            .clashes
            .retain(|(region, rows)| !covers(region).is_some_and(|settler| rows.iter().all(|&row| uses(settler, row))));
        for (region, row, old_row) in taken {
            let Some(old_row) = old_row else { continue };
            if old_row >= own_rows
                && !uses(row, old_row)
                && (region == Region::Else) == (old.otherwise == Some(old_row))
            {
                merged.clashes.push((region.clone(), [old_row, row]));
            }
            merged.replaced.entry(row).or_default().push((region, old_row));
        }
        let free = |span: &RowSpan| {
            layer
                .rows_of((span.low, span.high))
                .filter(|(_, new)| new.is_none())
                .map(|((low, high), _)| RowSpan { low, high, row: span.row })
                .collect::<Vec<_>>()
        };
        let kept: Vec<RowSpan> = old.spans.iter().flat_map(free).collect();
        layer.spans.extend(kept);
        layer.spans.sort_by_key(|span| span.low);
        layer.keys = old.keys.into_iter().chain(layer.keys).collect();
        merged.cover = Table { otherwise: otherwise.or(old.otherwise), ..layer };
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
        .label("this row")
        .also(first, "and this one")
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
