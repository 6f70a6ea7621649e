//! What must be known of a table before it is used: its kind, its columns and its die.

use std::sync::Arc;

use ecow::EcoString;

use super::catalog::SymbolId;
use super::changes::clash;
use super::compiler::Compiler;
use super::declare::{Layer, twice};
use super::emitter::Emitter;

use crate::diagnostic::{Code, Diagnostic};
use crate::dice::{Die, Term};
use crate::program::{Table, TableDie, TableId, TableKind, Type};
use crate::syntax::tree::{self, Expr, ExprKind, Item, RowContent};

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
        let is_whole = layers.iter().all(|layer| !layer.declaration.incomplete);
        match (written[0].is_deck, table.kind, die) {
            (true, TableKind::List, None)
                if !matches!(table.die, TableDie::Weights(_)) && layers[0].parameters.is_empty() =>
            {
                (table.kind, table.notation) = (TableKind::Deck, None);
            }
            (true, ..) if is_whole && self.mistakes == mistakes => {
                let wrong = Diagnostic::new(
                    Code::MixedRows,
                    span,
                    "a deck holds a fixed list of cards, and has no die or parameters",
                );
                self.report(wrong.help("Write each card as `- The Moon`, or `3x: The Moon` for three of it. For anything else, use a `table`."));
            }
            (_, TableKind::Ranges, Some(die)) => self.written_die(&mut table, die, merged.from_zero),
            (_, TableKind::List | TableKind::Keys, Some(die))
                if self.mistakes == mistakes && is_whole && !is_die_of(die, &table) =>
            {
                let rows = if table.kind == TableKind::List {
                    "a list is rolled by the weights of its rows"
                } else {
                    "rows with keys are only looked up"
                };
                let wrong = Diagnostic::new(Code::MixedRows, die.span, format!("this die does not fit: {rows}"));
                self.report(wrong.help(match &table.notation {
Some(own) => format!("These rows make a `{own}`. Write that or no die at all, or start each row with its totals, as in `1-3:`."),
None => "Take away the die, or start each row with its totals, as in `1-3:`.".into(),
}));
            }
            _ => {}
        }
        table.incomplete = self.mistakes > mistakes || !is_whole;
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
