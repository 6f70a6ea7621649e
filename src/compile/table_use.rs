//! Rolling on a table, and looking up a row.

use super::catalog::{SymbolId, SymbolKind};
use super::emitter::{Emitter, Place, Typed};
use super::expression::{literal, type_of};
use super::names::Meaning;
use super::usage::{ModifiedRoll, reach_of};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Builtin, Finding, NotedTerm, Op, Operand, Slot, TableDie, TableId, TableKind, Type};
use crate::syntax::tree::{Expr, ExprKind, Operator, Path, Reference};

/// A table use says its row as a statement, and not as an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaks {
    Yes,
    No,
}

/// One use of a table, with its arguments evaluated.
pub struct Use {
    symbol: SymbolId,
    pub table: TableId,
    pub arguments: Vec<Operand>,
    speaks: Speaks,
    pub span: Span,
}

impl Emitter<'_, '_> {
    pub fn table_named(&mut self, path: &Path) -> Option<(SymbolId, TableId)> {
        let found = self.symbol_of_kind(path, "table", |kind| {
            if let SymbolKind::Table(table, _) = kind { Some(table) } else { None }
        })?;
        self.cx.need_signature(found.0);
        Some(found)
    }

    pub fn deck(&mut self, path: &Path) -> Option<TableId> {
        let (_, deck) = self.table_named(path)?;
        let table = &self.cx.program.tables[deck];
        if table.kind != TableKind::Deck && !table.incomplete {
            let help = format!("A table keeps no cards out. For one that does, declare it as `deck {}`.", table.name);
            self.fail(
                Diagnostic::new(Code::TableUse, path.span(), format!("`{}` is a table, not a deck", table.name))
                    .help(help),
            );
        }
        Some(deck)
    }

    /// The table that an expression names, with or without `roll`.
    pub fn as_table<'e>(&mut self, expression: &'e Expr) -> Option<(SymbolId, &'e Reference)> {
        let (ExprKind::Reference(reference) | ExprKind::Roll(reference)) = &expression.kind else { return None };
        let (Meaning::Symbol(symbol), []) = self.meaning(&reference.path.0)? else { return None };
        let SymbolKind::Table(..) = self.cx.catalog.symbols[symbol].kind else { return None };
        self.resolve(&reference.path, "table").map(|_| (symbol, reference))
    }

    /// `roll table`, perhaps with a column after it.
    pub fn roll(&mut self, reference: &Reference, modifier: &[(Operator, Expr)], speaks: Speaks) -> Typed {
        if self.names_a_column(reference) {
            let column = self.reference(reference);
            if speaks == Speaks::Yes {
                self.say_row(column.operand, reference.span);
            }
            return column;
        }
        self.table_named(&reference.path)
            .map_or(Typed::LOST, |(symbol, _)| self.roll_table(symbol, reference, modifier, speaks))
    }

    fn names_a_column(&self, reference: &Reference) -> bool {
        let Some((Meaning::Symbol(symbol), [_, ..])) = self.meaning(&reference.path.0) else { return false };
        matches!(self.cx.catalog.symbols[symbol].kind, SymbolKind::Table(..))
    }

    /// A sum that is sure to be a roll and its modifier: a statement, or `(roll table + 2)`.
    pub fn modified_roll(&mut self, sum: &Expr, speaks: Speaks) -> Option<Typed> {
        let ExprKind::Chain(first, rest) = &sum.kind else { return None };
        match (&first.kind, rest[0].0) {
            (ExprKind::Roll(table), Operator::Add | Operator::Subtract) if !self.names_a_column(table) => {
                Some(self.roll(table, rest, speaks))
            }
            (_, Operator::Add | Operator::Subtract) if speaks == Speaks::Yes => {
                self.as_table(first).map(|(symbol, table)| self.roll_table(symbol, table, rest, speaks))
            }
            _ => None,
        }
    }

    /// Any other sum with a `roll` in it that has terms after it.
    pub fn roll_in_sum(&mut self, first: &Expr, rest: &[(Operator, Expr)], span: Span) -> Option<Typed> {
        let mut operands =
            std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand)).take(rest.len()).enumerate();
        let (index, roll) = operands.find(|(_, operand)| matches!(operand.kind, ExprKind::Roll(_)))?;
        let (symbol, table) = self.as_table(roll)?;
        if self.cx.value_type(symbol) != Type::Number {
            return (index == 0).then(|| self.roll(table, rest, Speaks::No));
        }
        let span = roll.span.to(span);
        let (whole, after) = (self.cx.sources.text(span), self.cx.sources.text(Span { start: roll.span.end, ..span }));
        let readings = [
            (format!("({}){after}", self.source(roll.span)), "to add to the row's number"),
            (format!("({whole})"), "to add to the die"),
        ];
        Some(self.fail(Diagnostic::two_readings(Code::ReadingTablePlus, span, whole, readings)))
    }

    pub fn begin_use(&mut self, symbol: SymbolId, reference: &Reference, speaks: Speaks) -> Option<Use> {
        let SymbolKind::Table(table, _) = self.cx.catalog.symbols[symbol].kind else { return None };
        Some(Use { symbol, table, arguments: self.arguments(symbol, reference)?, speaks, span: reference.span })
    }

    /// Reports a use that a table does not allow, unless a mistake in the table may be why.
    fn cannot(&mut self, used: &Use, what: &str, help: String) -> Typed {
        let table = &self.cx.program.tables[used.table];
        let wrong = Diagnostic::new(Code::TableUse, used.span, format!("`{}` {what}", table.name))
            .also(table.span, "declared here")
            .help(help);
        if table.incomplete { Typed::LOST } else { self.fail(wrong) }
    }

    pub fn require_die(&mut self, used: &Use) -> Option<()> {
        self.cx.usage.rolled.insert(used.table);
        let table = &self.cx.program.tables[used.table];
        let help = match (&table.die, table.kind, table.rows.first()) {
            (TableDie::None, TableKind::Keys, Some(first)) => {
                format!("Look up a row by its key: `{}[\"{}\"]`.", table.name, first.label)
            }
            (TableDie::None, ..) => {
                format!("Look up a row with `{0}[7]`, or give it a die: `table {0}: 2d6`.", table.name)
            }
            _ => return Some(()),
        };
        self.cannot(used, "has no die to roll", help);
        None
    }

    pub fn roll_table(
        &mut self,
        symbol: SymbolId,
        reference: &Reference,
        modifier: &[(Operator, Expr)],
        speaks: Speaks,
    ) -> Typed {
        let Some(used) = self.begin_use(symbol, reference, speaks).filter(|used| self.require_die(used).is_some())
        else {
            return Typed::LOST;
        };
        let (table, span) = (used.table, modifier.last().map_or(used.span, |(_, last)| used.span.to(last.span)));
        let data = &self.cx.program.tables[table];
        let (row, key, how) = match (data.kind, &data.die, modifier) {
            (TableKind::Deck, _, []) => (self.deal(table, Operand::Nothing, span), Operand::Nothing, Finding::Rolled),
            (TableKind::Deck, ..) => {
                return self.cannot(
                    &used,
                    "is a deck, so it takes no modifier",
                    "Take the next card with `roll` alone.".into(),
                );
            }
            (_, TableDie::Weights(_), [_, ..]) => {
                return self.cannot(
                    &used,
                    "has weights that change, so it takes no modifier",
                    "Change the odds through those weights.".into(),
                );
            }
            (_, _, []) => {
                let weights = self.computed_weights(&used);
                let (row, key) = self.roll_row(table, &used.arguments, weights, None, span);
                (row, key, Finding::Rolled)
            }
            (_, die, _) => {
                let (label, is_dice) = (data.notation.clone().unwrap_or_default(), matches!(die, TableDie::Fixed(_)));
                let value = match die.clone() {
                    TableDie::Fixed(term) => {
                        self.dice(&crate::syntax::tree::Dice { term, computed: vec![] }, false, span).operand
                    }
                    _ => self.die_total(table, &used.arguments, None, span),
                };
                let (key, how) = (
                    self.sum(NotedTerm { label, value, subtracted: false, is_dice }, modifier, true, span),
                    Finding::Modified,
                );
                self.cx.usage.modified.push(ModifiedRoll {
                    table,
                    span,
                    modifier: reach_of(modifier),
                    in_test: self.place != Place::Ruleset,
                });
                (self.compute(span, |to| Op::Find { to, table, key, how }), key, how)
            }
        };
        self.resolve_row(&used, row, key, how)
    }

    pub fn look_up(&mut self, symbol: SymbolId, reference: &Reference, index: &Expr, speaks: Speaks) -> Typed {
        let Some(used) = self.begin_use(symbol, reference, speaks) else { return Typed::LOST };
        let (table, how) = (used.table, Finding::LookedUp);
        self.cx.usage.looked_up.insert(table);
        let data = &self.cx.program.tables[table];
        let wanted = match (data.kind, &data.die) {
            (TableKind::Deck, _) => {
                return self.cannot(
                    &used,
                    "is a deck, so a card cannot be looked up",
                    format!("Take the next card with `roll {}`.", data.name),
                );
            }
            (_, TableDie::Weights(_)) => {
                return self.cannot(
                    &used,
                    "has weights that change, so a row cannot be looked up",
                    format!("Write `roll {}`.", data.name),
                );
            }
            (TableKind::Keys, _) => Type::Text,
            _ => Type::Number,
        };
        if let Some(key) = literal(index).filter(|key| {
            type_of(key) == wanted
                && !data.incomplete
                && !self.cx.diagnostics.is_full()
                && data.find(key, how).is_none()
        }) {
            self.fail(data.no_row(&key).at(index.span));
        }
        let key = self.expect(index, &wanted);
        let row = self.compute(index.span, |to| Op::Find { to, table, key, how });
        self.resolve_row(&used, row, key, how)
    }

    pub fn computed_weights(&mut self, used: &Use) -> Option<Operand> {
        let TableDie::Weights(weights) = self.cx.program.tables[used.table].die else { return None };
        Some(self.call(weights, &used.arguments, used.span))
    }

    /// Rolls a table's own die, and gives the row and the total.
    pub fn roll_row(
        &mut self,
        table: TableId,
        arguments: &[Operand],
        weights: Option<Operand>,
        drawn: Option<Slot>,
        span: Span,
    ) -> (Slot, Operand) {
        let total = match weights {
            Some(weights) => {
                let sides = self.apply(Builtin::TotalWeight, &[weights], span);
                Operand::Slot(self.compute(span, |to| Op::Pick { to, sides }))
            }
            None => self.die_total(table, arguments, drawn, span),
        };
        (self.row_at(table, total, weights, span), total)
    }

    fn die_total(&mut self, table: TableId, arguments: &[Operand], drawn: Option<Slot>, span: Span) -> Operand {
        match self.cx.program.tables[table].die {
            TableDie::Computed(die) => self.call(die, arguments, span),
            _ => Operand::Slot(self.compute(span, |to| Op::Choose { to, table, drawn })),
        }
    }

    pub fn row_at(&mut self, table: TableId, key: Operand, weights: Option<Operand>, span: Span) -> Slot {
        self.compute(span, |to| match weights {
            Some(weights) => Op::Apply { to, builtin: Builtin::Weighted, inputs: [weights, key].into() },
            None => Op::Find { to, table, key, how: Finding::Rolled },
        })
    }

    pub fn deal(&mut self, deck: TableId, hand: Operand, span: Span) -> Slot {
        self.emit(Op::Restock { deck, hand }, span);
        let face = self.compute(span, |to| Op::Deal { to, deck });
        self.compute(span, |to| Op::TakeCard { to, deck, face })
    }

    pub fn resolve_row(&mut self, used: &Use, row: Slot, key: Operand, how: Finding) -> Typed {
        let Use { symbol, table, speaks, span, .. } = *used;
        self.emit(Op::Enter { table, row, key, how }, span);
        let value = match self.cx.catalog.symbols[symbol].kind {
            SymbolKind::Table(_, function) if self.cx.program.tables[table].has_code => self.call(
                function,
                &[&[Operand::Slot(row), key, Operand::Bool(speaks == Speaks::Yes)], &used.arguments[..]].concat(),
                span,
            ),
            _ => {
                let value = Operand::Slot(self.compute(span, |to| Op::RowValue { to, table, row }));
                if speaks == Speaks::Yes {
                    self.say_row(value, span);
                }
                value
            }
        };
        self.emit(Op::Leave { table, value }, span);
        let is_unread = speaks == Speaks::Yes && self.place == Place::Ruleset;
        value.of(if is_unread { Type::Unknown } else { self.cx.value_type(symbol) })
    }
}
