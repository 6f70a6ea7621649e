//! A table's rows as data: their values, labels and weights, and the die that they imply.

use ecow::EcoString;

use super::catalog::Parameter;
use super::emitter::Emitter;
use super::merge::MergedRows;
use super::shape::Columns;
use crate::diagnostic::Span;
use crate::dice::{Die, Term};
use crate::program::{self, Builtin, Operand, RowSpan, Table, TableDie, TableId, TableKind, Type, Value};
use crate::syntax::tree::{Expr, Row, RowHead};

/// The weight of a list row, unless it takes code.
fn fixed_weight(row: &Row) -> Option<i64> {
    if let RowHead::Weight(Some(weight)) = &row.head { weight.literal() } else { Some(1) }
}

impl MergedRows<'_> {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.in_force.iter().map(|&row| self.all[row as usize])
    }
}

impl Emitter<'_, '_> {
    /// A table with the die that its rows imply. For weights that take code, the function is yet to be set.
    pub fn table_data(&mut self, merged: &mut MergedRows, columns: Option<&Columns>) -> Table {
        let mut table = std::mem::take(&mut merged.cover);
        let mut renumbered = vec![0; merged.all.len()];
        (0..).zip(&merged.in_force).for_each(|(row, &old)| renumbered[old as usize] = row);
        let covering =
            table.spans.iter_mut().map(|span| &mut span.row).chain(table.keys.values_mut()).chain(&mut table.otherwise);
        covering.for_each(|row| *row = renumbered[*row as usize]);
        let names = columns.map(|columns| columns.iter().map(|(name, _)| name.clone()).collect());
        table.rows.reserve_exact(merged.in_force.len());
        for row in merged.rows() {
            let value = self.fixed_value(row, columns.zip(names.as_ref())).unwrap_or_default();
            table.has_code |= value == Value::Nothing || row.under.is_some();
            table.rows.push(program::Row {
                label: self.label(row, &value),
                span: row.head_span,
                content: row.content_span(),
                value,
            });
        }
        relabel_amended(&mut table, merged, &renumbered);
        table.die = match table.kind {
            TableKind::List if merged.rows().all(|row| fixed_weight(row).is_some()) => self.weigh(&mut table, merged),
            TableKind::List => TableDie::Weights(Default::default()),
            _ => match (table.spans.first(), table.spans.last(), table.otherwise) {
                (Some(RowSpan { low: 1, .. }), Some(last), None) if last.high < i64::MAX => {
                    TableDie::Fixed(Term::one(last.high))
                }
                (Some(RowSpan { low: 0, .. }), Some(RowSpan { high: 99, .. }), None) if merged.from_zero => {
                    TableDie::Fixed(Term { die: Die::PercentFromZero, ..Term::one(1) })
                }
                _ => TableDie::None,
            },
        };
        if let TableDie::Fixed(term) = &table.die {
            (table.notation, table.die_is_inferred) = (Some(ecow::eco_format!("{term}")), true);
        }
        table
    }

    fn label(&self, row: &Row, value: &Value) -> EcoString {
        match (&row.head, value) {
            (RowHead::Keys(keys), _) => keys.join(", ").into(),
            (RowHead::Weight(_), Value::Nothing) => self.cx.sources.text(row.content_span()).into(),
            (RowHead::Weight(_), value) => value.text(),
            _ => match self.cx.sources.text(row.head_span) {
                plain if plain.is_ascii() => plain.into(),
                typeset => typeset.replace(|c| matches!(c, '‐'..='―' | '−'), "-").into(),
            },
        }
    }

    /// Gives each row of a list as many faces as it weighs.
    fn weigh(&mut self, table: &mut Table, merged: &MergedRows) -> TableDie {
        let weights: Vec<Value> = merged.rows().map(|row| fixed_weight(row).unwrap_or(0).into()).collect();
        let mut high = 0;
        match Builtin::TotalWeight.apply(&[Value::list(weights.iter().cloned())]) {
            Ok(_) => table.spans.extend((0..).zip(&weights).filter(|(_, weight)| weight.number() > 0).map(
                |(row, weight)| {
                    high += weight.number();
                    RowSpan { low: high - weight.number() + 1, high, row }
                },
            )),
            Err(mistake) => {
                drop(self.fail(
                    mistake.at(table.rows[weights.iter().position(|weight| weight.number() < 0).unwrap_or(0)].span),
                ))
            }
        }
        TableDie::Fixed(Term::one(high.max(1)))
    }

    /// The list of a table's weights, where some take code.
    pub fn weights(&mut self, merged: &MergedRows, span: Span) -> Operand {
        let weight = |row: &Row| match &row.head {
            RowHead::Weight(Some(weight)) => self.expect(weight, &Type::Number),
            _ => Operand::Number(1),
        };
        let weights: Vec<Operand> = merged.rows().map(weight).collect();
        self.apply(Builtin::List, &weights, span)
    }

    /// The function of a die that takes code. Marks the parameters that it uses.
    pub fn die_code(&mut self, table: TableId, parameters: &[Parameter], merged: &MergedRows, die: Option<&Expr>) {
        let (TableDie::Computed(function) | TableDie::Weights(function), span) =
            (self.cx.program.tables[table].die.clone(), self.cx.program.tables[table].span)
        else {
            return;
        };
        let (outer, name) = (&mut self.locals, self.name.clone());
        self.cx.define(function, span, |emitter| {
            (emitter.name, emitter.percent_from_zero) = (name, merged.from_zero);
            emitter.take_parameters(parameters, false);
            let value = match die.filter(|_| emitter.cx.program.tables[table].kind == TableKind::Ranges) {
                Some(die) => emitter.expect(die, &Type::Number),
                None => emitter.weights(merged, span),
            };
            outer.iter_mut().zip(&emitter.locals).for_each(|(outer, inner)| outer.used |= inner.used);
            value
        });
    }
}

/// A row that has lost some of its totals or keys to an amendment is labelled with those that it keeps.
fn relabel_amended(table: &mut Table, merged: &MergedRows, renumbered: &[u32]) {
    let is_in_force = |old: &u32| merged.in_force.get(renumbered[*old as usize] as usize) == Some(old);
    let mut labels: rustc_hash::FxHashMap<u32, Vec<String>> = merged
        .replaced
        .values()
        .flatten()
        .map(|(_, old)| *old)
        .filter(is_in_force)
        .map(|old| (renumbered[old as usize], vec![]))
        .collect();
    if labels.is_empty() {
        return;
    }
    let totals = table.spans.iter().map(|span| (span.row, RowSpan::describe((span.low, span.high))));
    for (row, kept) in totals.chain(table.keys.iter().map(|(key, row)| (*row, key.to_string()))) {
        labels.entry(row).and_modify(|label| label.push(kept));
    }
    labels
        .into_iter()
        .filter(|(_, kept)| !kept.is_empty())
        .for_each(|(row, kept)| table.rows[row as usize].label = kept.join(", ").into());
}
