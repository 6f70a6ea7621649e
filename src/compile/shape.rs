//! A table as data: its rows, what each covers, and its die.

use std::sync::Arc;

use ecow::EcoString;

use super::catalog::{Parameter, SymbolId};
use super::compiler::Compiler;
use super::declare::{Layer, clash, twice};
use super::emitter::Emitter;
use super::merge::MergedRows;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::{Die, Term};
use crate::program::{self, Builtin, Operand, RowSpan, Table, TableDie, TableId, TableKind, Type, Value};
use crate::syntax::tree::{self, Expr, ExprKind, Item, Row, RowContent, RowHead};

pub type Columns = Arc<[(EcoString, Type)]>;

impl<'a> Compiler<'a> {
    pub(super) fn table_shape(&mut self, symbol: SymbolId, id: TableId) {
        let Some(layers) = self.definition(symbol).map(|definition| definition.in_force()) else { return };
        let written: Vec<&'a tree::Table> = layers
            .iter()
            .filter_map(|layer| if let Item::Table(table) = layer.item { Some(table) } else { None })
            .collect();
        let (mistakes, name, span) = (self.mistakes, self.program.tables[id].name.clone(), layers[0].path.span());
        let columns = self.columns(&written[0].columns);
        self.check_amendments(layers, &written);
        let mut merged = self.merge_rows(&name, &written.iter().map(|table| &table.rows[..]).collect::<Vec<_>>());
        let mut table = Emitter::new(self).table_data(&mut merged, columns.as_ref());
        (table.name, table.span, table.title) =
            (name, span, written.iter().rev().find_map(|table| table.title.clone()));
        let die = written.iter().rev().find_map(|table| table.die.as_ref());
        match (written[0].is_deck, table.kind, die) {
            (true, TableKind::List, None)
                if !matches!(table.die, TableDie::Weights(_)) && layers[0].parameters.is_empty() =>
            {
                (table.kind, table.notation) = (TableKind::Deck, None);
            }
            (true, ..) => {
                let wrong = Diagnostic::new(
                    Code::MixedRows,
                    span,
                    "a deck holds a fixed list of cards, and has no die or parameters",
                );
                self.report(wrong.help("Write each card as `- The Moon`, or `3x: The Moon` for three of it. For anything else, use a `table`."));
            }
            (_, TableKind::Ranges, Some(die)) => self.written_die(&mut table, die, merged.from_zero),
            (_, TableKind::List | TableKind::Keys, Some(die)) if !is_die_of(die, &table) => {
                let rows = if table.kind == TableKind::List {
                    "a list is rolled by the weights of its rows"
                } else {
                    "rows with keys are only looked up"
                };
                let wrong = Diagnostic::new(Code::MixedRows, die.span, format!("this die does not fit: {rows}"));
                self.report(wrong.help("Take away the die, or start each row with its totals, as in `1-3:`."));
            }
            _ => {}
        }
        table.incomplete = self.mistakes > mistakes || layers.iter().any(|layer| layer.declaration.incomplete);
        let first = merged.in_force.first().map(|&row| &merged.all[row as usize].content);
        let value_type = match (columns, first) {
            (Some(columns), _) => Type::Row(columns),
            (None, Some(RowContent::Text(_))) => Type::Text,
            (None, _) => table.rows.first().map(|row| super::expression::type_of(&row.value)).unwrap_or_default(),
        };
        self.set_value_type(symbol, value_type);
        // The die's function is emitted with the table's code, since it may roll on this very table.
        if matches!(table.die, TableDie::Weights(_) | TableDie::Computed(_)) {
            let function = self.reserve();
            table.die = if table.kind == TableKind::Ranges {
                TableDie::Computed(function)
            } else {
                TableDie::Weights(function)
            };
        }
        self.program.to_mut().tables[id] = table;
        self.ruleset.iter_mut().for_each(|pending| drop(pending.rows.insert(symbol, std::mem::take(&mut merged))));
    }

    fn columns(&mut self, written: &[tree::Column]) -> Option<Columns> {
        let mut seen = rustc_hash::FxHashMap::default();
        let column = |column: &tree::Column| {
            if let Some(first) = seen.insert(column.name.key.clone(), column.name.span) {
                self.report(
                    twice(format!("two columns are called `{}`", column.name.text), column.name.span, first)
                        .help("Give one of them another name."),
                );
            }
            (column.name.text.clone(), column.type_name.as_ref().map_or(Type::Text, |name| self.named_type(name, 3)))
        };
        (!written.is_empty()).then(|| written.iter().map(column).collect())
    }

    fn check_amendments(&mut self, layers: &[Layer], written: &[&tree::Table]) {
        let names =
            |table: &tree::Table| table.columns.iter().map(|column| column.name.key.clone()).collect::<Vec<_>>();
        let parameters =
            |layer: &Layer| layer.parameters.iter().map(|parameter| parameter.name.key.clone()).collect::<Vec<_>>();
        let mut dice: Vec<&Expr> = vec![];
        for (layer, table) in layers.iter().zip(written).skip(1) {
            if !(table.columns.is_empty() || names(table) == names(written[0]))
                || !(layer.parameters.is_empty() || parameters(layer) == parameters(&layers[0]))
            {
                let wrong = Diagnostic::new(
                    Code::Columns,
                    layer.path.span(),
                    "an amendment cannot change a table's columns or parameters",
                );
                self.report(
                    wrong
                        .also(layers[0].path.span(), "declared here")
                        .help("Leave them out, or replace the whole table with `override`."),
                );
            }
            if let Some(die) = &table.die {
                dice.retain(|earlier| {
                    !self.catalog.uses(die.span.file, earlier.span.file)
                        && self.sources.text(earlier.span) != self.sources.text(die.span)
                });
                dice.push(die);
            }
        }
        if let [first, second, ..] = dice[..] {
            self.report(clash(&format!("the die of `{}`", layers[0].path.last().text), second.span, first.span));
        }
    }

    fn written_die(&mut self, table: &mut Table, die: &Expr, from_zero: bool) {
        (table.span, table.die_is_inferred) = (die.span, false);
        table.notation = Some(self.sources.text(die.span).into());
        table.die = match &die.kind {
            ExprKind::Dice(dice) if dice.computed.is_empty() && dice.term.validate().is_ok() => {
                let is_percent = from_zero && dice.term.die == Die::Numbered(100);
                TableDie::Fixed(Term {
                    die: if is_percent { Die::PercentFromZero } else { dice.term.die.clone() },
                    ..dice.term.clone()
                })
            }
            _ => TableDie::Computed(Default::default()),
        };
    }
}

/// Whether a list's written die is the one that its weights give.
fn is_die_of(die: &Expr, table: &Table) -> bool {
    matches!((&die.kind, &table.die), (ExprKind::Dice(dice), TableDie::Fixed(term)) if dice.computed.is_empty() && dice.term == *term)
}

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
