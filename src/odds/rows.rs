//! The chance that each row comes up at least once.

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashMap;

use super::exact::Solver;
use super::forks::Forks;
use super::inquiry::{Inquiry, Reading};
use super::reach::Reach;
use super::slice::Slice;
use super::split::Split;
use super::{Likelihood, RowOdds};
use crate::diagnostic::Diagnostic;
use crate::dice::Count;
use crate::machine::Plan;
use crate::program::{Finding, Op, TableDie, TableId, TableKind, Value};

impl<C: Count> Solver<'_, C> {
    pub(super) fn rows(&mut self) -> Result<(), Diagnostic> {
        let (inquiry, mut chances) = (self.inquiry, FxHashMap::default());
        for &table in &inquiry.tables {
            let data = &inquiry.script.program.tables[table];
            let label = eco_format!("the rows of `{}`", data.name);
            let splits = self.within_share(&label, |solver| {
                let mut splits = vec![Split::never(); data.rows.len()];
                for plan in solver.plans() {
                    splits.iter_mut().zip(solver.table(plan, table, &label)?).for_each(|(all, own)| all.or(&own));
                }
                Ok(splits)
            })?;
            chances.extend(splits.map(|splits| (table, splits)));
        }
        self.odds.unanswered.dedup();
        self.odds.rows = inquiry.rows(|table, row| {
            chances.get(&table).map(|splits| &splits[row]).map(|split| Likelihood::exact(&split.yes, split.is_certain))
        });
        Ok(())
    }

    /// Asks once for each group of rows that are bound to have the same chance.
    fn table(&mut self, plan: &Plan, table: TableId, label: &str) -> Result<Vec<Split<C>>, Diagnostic> {
        let mut slice = self.slice(plan, Reading::Nothing, &self.failing.clone(), Some(table), label)?;
        let groups = self.groups(&slice, plan, table, label)?;
        let (watch, mut known) = (slice.watched.len(), FxHashMap::default());
        slice.watched.push((table, 0));
        let mut splits = Vec::with_capacity(groups.len());
        for (row, group) in (0..).zip(groups) {
            if group.is_some() && !known.contains_key(&group) {
                slice.watched[watch] = (table, row);
                let tally = self.follow(&slice, plan, Reading::Watched(watch), label)?.tally;
                self.odds.unexplored = self.odds.unexplored.max(tally.cut.approximate());
                known.insert(group, Split::of(&tally));
            }
            splits.push(known.get(&group).cloned().unwrap_or_else(Split::never));
        }
        Ok(splits)
    }

    /// A key for each row that can come up. Rows share one if nothing tells them apart and they are equally likely.
    fn groups(
        &mut self,
        slice: &Slice,
        plan: &Plan,
        id: TableId,
        label: &str,
    ) -> Result<Vec<Option<(u32, u64)>>, Diagnostic> {
        let Inquiry { script, start, .. } = self.inquiry;
        let (table, reach) =
            (&script.program.tables[id], Reach::new(&script.program, |id| script.function(id), plan.functions()));
        let finds = |rolled: bool| {
            reach.ops().any(
                |op| matches!(*op, Op::Enter { table, how, .. } if table == id && (how == Finding::Rolled) == rolled),
            )
        };
        let is_lumped = matches!(table.die, TableDie::Fixed(_)) && finds(true);
        if !is_lumped {
            let entered = self.follow(slice, plan, Reading::Nothing, label)?.entered;
            return Ok((0..table.rows.len() as u32)
                .map(|row| entered.contains(&(id, row)).then_some((row, 0)))
                .collect());
        }
        let is_even = !finds(false)
            && !slice.reads_total(id)
            && script.watched.is_empty()
            && (table.kind != TableKind::Deck || start.world.cards_out.is_empty());
        let chances =
            is_even.then(|| Forks::<C>::new(self.settings()).rows(id, slice, &mut self.budget).ok()).flatten();
        let Some(chances) = chances else {
            return Ok((0..table.rows.len() as u32).map(|row| Some((row, 0))).collect());
        };
        let mut groups = vec![None; table.rows.len()];
        for (row, chance) in
            chances.totals.iter().filter_map(|(_, row, chance)| Some((*row.as_ref()? as usize, chance)))
        {
            groups[row] = Some((chances.classes[row], chance.approximate().to_bits()));
        }
        Ok(groups)
    }
}

impl Inquiry {
    /// The reported rows in written order, each sub-table under its row. A table with no chances is left out.
    pub(super) fn rows(&self, chance: impl Fn(TableId, usize) -> Option<Likelihood>) -> Vec<RowOdds> {
        let tables = &self.script.program.tables;
        let under: FxHashMap<(TableId, u32), TableId> =
            self.tables.iter().filter_map(|&table| Some((tables[table].parent?, table))).collect();
        let tops = self.tables.iter().rev().filter(|&&table| tables[table].parent.is_none());
        let (mut pending, mut rows): (Vec<_>, Vec<RowOdds>) =
            (tops.map(|&table| (table, 0, EcoString::new(), 0)).collect(), vec![]);
        while let Some((id, row, above, depth)) = pending.pop() {
            let Some((data, chance)) = tables[id].rows.get(row).and_then(|data| Some((data, chance(id, row)?))) else {
                continue;
            };
            let label = if depth == 0 { data.label.clone() } else { eco_format!("{above} > {}", data.label) };
            let text = if data.value == Value::Nothing {
                self.script.sources.text(data.content).into()
            } else {
                data.value.text()
            };
            pending.push((id, row + 1, above, depth));
            pending.extend(under.get(&(id, row as u32)).map(|&sub_table| (sub_table, 0, label.clone(), depth + 1)));
            rows.push(RowOdds { table: tables[id].name.clone(), row: label, text, chance, depth });
        }
        rows
    }
}
