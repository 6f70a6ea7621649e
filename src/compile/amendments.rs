//! Lays each amendment's rows over those before it, and finds where two unrelated ones meet.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::changes::clash;
use super::merge::{MergedRows, Region};
use crate::diagnostic::Diagnostic;
use crate::program::{RowSpan, Table};

/// A table between amendments. Its keys and its `else` row are kept in [`MergedRows::cover`].
pub struct Amended {
    /// By their lowest total.
    spans: BTreeMap<i64, RowSpan>,
    /// Rows before this are the table's own, which any amendment may replace.
    own_rows: u32,
    /// Regions that two unrelated amendments both took, with their rows.
    clashes: Vec<(Region, [u32; 2])>,
}

impl Amended {
    pub fn new(merged: &MergedRows) -> Self {
        let spans = merged.cover.spans.iter().map(|span| (span.low, *span)).collect();
        Self { spans, own_rows: merged.all.len() as u32, clashes: vec![] }
    }

    pub fn lay_over(&mut self, merged: &mut MergedRows, mut layer: Table, catalog: &Catalog) {
        let MergedRows { all, cover, replaced, .. } = merged;
        let (old_else, new_else) = (cover.otherwise, layer.otherwise.take());
        let mut taken = vec![];
        for &span in &layer.spans {
            let under = Table { spans: self.take(span), otherwise: old_else, ..Table::default() };
            let parts = under.rows_of((span.low, span.high));
            taken.extend(parts.map(|((low, high), old)| (Region::Totals(low, high), span.row, old)));
        }
        for (key, &row) in &layer.keys {
            taken.push((Region::Key(key.clone()), row, cover.keys.insert(key.clone(), row).or(old_else)));
        }
        taken.extend(new_else.map(|row| (Region::Else, row, old_else)));
        cover.otherwise = new_else.or(old_else);

        let file = |row: u32| all[row as usize].head_span.file;
        let uses = |user: u32, used: u32| catalog.uses(file(user), file(used));
        self.settle(&layer, new_else, |settler, rows| rows.iter().all(|&row| uses(settler, row)));
        for (region, row, old) in taken {
            let Some(old) = old else { continue };
            if old >= self.own_rows && !uses(row, old) && (region == Region::Else) == (old_else == Some(old)) {
                self.clashes.push((region.clone(), [old, row]));
            }
            replaced.entry(row).or_default().push((region, old));
        }
    }

    /// Puts a span in, and gives those that it took totals from, in rising order.
    fn take(&mut self, new: RowSpan) -> Vec<RowSpan> {
        let below = self.spans.range(..=new.high).rev().map(|(_, span)| *span);
        let mut met: Vec<RowSpan> = below.take_while(|span| span.high >= new.low).collect();
        met.reverse();
        for old in &met {
            self.spans.remove(&old.low);
            let lower = (old.low < new.low).then(|| RowSpan { high: new.low - 1, ..*old });
            let upper = (old.high > new.high).then(|| RowSpan { low: new.high + 1, ..*old });
            self.spans.extend(lower.into_iter().chain(upper).map(|kept| (kept.low, kept)));
        }
        self.spans.insert(new.low, new);
        met
    }

    /// Drops whatever part of each clash a new row covers, if that row `settles` it.
    fn settle(&mut self, layer: &Table, new_else: Option<u32>, settles: impl Fn(u32, [u32; 2]) -> bool) {
        for (region, rows) in std::mem::take(&mut self.clashes) {
            let stays = |new: Option<u32>| !new.is_some_and(|new| settles(new, rows));
            match &region {
                &Region::Totals(low, high) => {
                    let open = layer.rows_of((low, high)).filter(|(_, new)| stays(*new));
                    self.clashes.extend(open.map(|((low, high), _)| (Region::Totals(low, high), rows)));
                }
                Region::Key(key) if !stays(layer.keys.get(key).copied()) => {}
                Region::Else if !stays(new_else) => {}
                _ => self.clashes.push((region, rows)),
            }
        }
    }

    /// Gives the first clash between each two files.
    pub fn finish(mut self, merged: &mut MergedRows, table: &str) -> Vec<Diagnostic> {
        merged.cover.spans = self.spans.into_values().collect();
        let heads = |rows: &[u32; 2]| rows.map(|row| merged.all[row as usize].head_span);
        let files = |(_, rows): &(Region, [u32; 2])| heads(rows).map(|head| head.file);
        self.clashes.sort_by_key(files);
        self.clashes.dedup_by_key(|clash| files(clash));
        let report = |(region, rows): &(Region, [u32; 2])| {
            let what = match region {
                Region::Totals(low, high) => RowSpan::describe((*low, *high)),
                Region::Key(key) => format!("\"{key}\""),
                Region::Else => "the `else` row".into(),
            };
            let [first, second] = heads(rows);
            clash(&format!("{what} in `{table}`"), second, first)
        };
        self.clashes.iter().map(report).collect()
    }
}
