//! Rolling on, looking up in, and drawing from a table.

use super::catalog::{SymbolId, SymbolKind};
use super::compiler::ModifiedRoll;
use super::emitter::{Emitter, Place, Typed};
use super::expression::{literal, type_of};
use super::names::Meaning;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{
    Builtin, Finding, LoopKind, Note, NotedTerm, Op, Operand, Slot, TableDie, TableId, TableKind, Type, Value,
};
use crate::syntax::tree::{Expr, ExprKind, Operator, Path, Reference};

/// A table use says its row as a statement, and not as an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaks {
    Yes,
    No,
}

/// One use of a table, with its arguments evaluated.
struct Use {
    symbol: SymbolId,
    table: TableId,
    arguments: Vec<Operand>,
    speaks: Speaks,
    span: Span,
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
        if let Some((Meaning::Symbol(symbol), [_, ..])) = self.meaning(&reference.path.0)
            && matches!(self.cx.catalog.symbols[symbol].kind, SymbolKind::Table(..))
            && modifier.is_empty()
        {
            let column = self.reference(reference);
            if speaks == Speaks::Yes {
                self.say_row(column.operand, reference.span);
            }
            return column;
        }
        self.table_named(&reference.path)
            .map_or(Typed::LOST, |(symbol, _)| self.roll_table(symbol, reference, modifier, speaks))
    }

    /// A sum that is sure to be a roll and its modifier: a statement, or `(roll table + 2)`.
    pub fn modified_roll(&mut self, sum: &Expr, speaks: Speaks) -> Option<Typed> {
        let ExprKind::Chain(first, rest) = &sum.kind else { return None };
        match (&first.kind, rest[0].0) {
            (ExprKind::Roll(table), Operator::Add | Operator::Subtract) => Some(self.roll(table, rest, speaks)),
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

    fn begin_use(&mut self, symbol: SymbolId, reference: &Reference, speaks: Speaks) -> Option<Use> {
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

    fn require_die(&mut self, used: &Use) -> Option<()> {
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
        if let Some(key) =
            literal(index).filter(|key| type_of(key) == wanted && !data.incomplete && data.find(key, how).is_none())
        {
            self.fail(data.no_row(&key).at(index.span));
        }
        let key = self.expect(index, &wanted);
        let row = self.compute(index.span, |to| Op::Find { to, table, key, how });
        self.resolve_row(&used, row, key, how)
    }

    pub fn draw(&mut self, count: &Expr, reference: &Reference, speaks: Speaks) -> Typed {
        let times = self.expect(count, &Type::Number);
        let used = self.table_named(&reference.path).and_then(|(symbol, _)| self.begin_use(symbol, reference, speaks));
        let Some(used) = used.filter(|used| self.require_die(used).is_some()) else { return Typed::LOST };
        let (table, span) = (used.table, count.span.to(used.span));
        self.check_draw_count(&used, count, times);
        let is_deck = self.cx.program.tables[table].kind == TableKind::Deck;
        let [values, drawn] = [(); 2].map(|()| self.compute(span, |to| Op::Constant { to, value: Value::list([]) }));
        let mut item_type = Type::Unknown;
        self.repeat(times, span, |emitter| {
            let (row, key) = if is_deck {
                (emitter.deal(table, Operand::Slot(drawn), span), Operand::Nothing)
            } else {
                emitter.roll_new_row(&used, drawn, span)
            };
            emitter.emit(
                if is_deck { Op::Push { list: drawn, item: Operand::Slot(row) } } else { Op::Mark { set: drawn, row } },
                span,
            );
            let value = emitter.resolve_row(&used, row, key, Finding::Rolled);
            emitter.emit(Op::Push { list: values, item: value.operand }, span);
            item_type = value.value_type;
        });
        Operand::Slot(values).of(Type::list_of(item_type))
    }

    fn check_draw_count(&mut self, used: &Use, count: &Expr, times: Operand) {
        let table = &self.cx.program.tables[used.table];
        let most = if table.kind == TableKind::Deck {
            table.spans.last().map_or(0, |last| last.high)
        } else {
            table.rows.len() as i64
        };
        let help = "A draw never takes the same one twice. Draw fewer, or use `repeat` with `roll` to allow repeats.";
        match count.literal() {
            Some(0..) if table.incomplete => {}
            Some(count) if count > most => drop(
                self.fail(
                    Diagnostic::new(
                        Code::TooFewRows,
                        used.span,
                        format!("this draws {count} from `{}`, which has only {most}", table.name),
                    )
                    .help(help),
                ),
            ),
            Some(0..) => {}
            literal => {
                let [message, help] = [
                    "a draw cannot take fewer than none",
                    "Draw 0 or more. `max(0, …)` keeps a sum from going below that.",
                ];
                if literal.is_some() {
                    return drop(self.fail(Diagnostic::new(Code::NotAllowed, count.span, message).help(help)));
                }
                let allowed = self.apply(Builtin::Within, &[times, Operand::Number(0), Operand::Nothing], count.span);
                self.fail_if(
                    (allowed, false),
                    Code::NotAllowed,
                    [message, help].map(|text| vec![crate::program::TextPiece::Plain(text.into())]),
                    count.span,
                );
            }
        }
    }

    /// Rolls until a row comes up that the draw may take. The rerolling is a function of its own,
    /// so that exact odds can share out the chance of a repeat among the other rows.
    fn roll_new_row(&mut self, used: &Use, drawn: Slot, span: Span) -> (Slot, Operand) {
        let (table, weights) = (used.table, self.computed_weights(used));
        let inputs = weights.map_or(used.arguments.clone(), |weights| vec![weights]);
        self.emit(Op::EnsureRow { table, drawn, inputs: inputs[..].into() }, span);
        let function = self.cx.helper(span, |emitter| {
            let drawn = emitter.slot();
            let own: Vec<Operand> = inputs.iter().map(|_| Operand::Slot(emitter.slot())).collect();
            let (row, key) = emitter.roll_row(table, &own, weights.map(|_| own[0]), Some(drawn), span);
            let is_repeat = Operand::Slot(emitter.compute(span, |to| Op::IsRepeat { to, table, row, drawn }));
            let is_new = emitter.jump_if(is_repeat, false, span);
            emitter.emit(Op::Note(Box::new(Note::Repeat)), span);
            emitter.emit(Op::Loop { kind: LoopKind::Reroll, target: 0 }, span);
            emitter.land(is_new);
            key
        });
        let key = self.call(function, &[&[Operand::Slot(drawn)], &inputs[..]].concat(), span);
        (self.row_at(table, key, weights, span), key)
    }

    fn computed_weights(&mut self, used: &Use) -> Option<Operand> {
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

    fn row_at(&mut self, table: TableId, key: Operand, weights: Option<Operand>, span: Span) -> Slot {
        self.compute(span, |to| match weights {
            Some(weights) => Op::Apply { to, builtin: Builtin::Weighted, inputs: [weights, key].into() },
            None => Op::Find { to, table, key, how: Finding::Rolled },
        })
    }

    fn deal(&mut self, deck: TableId, hand: Operand, span: Span) -> Slot {
        self.emit(Op::Restock { deck, hand }, span);
        let face = self.compute(span, |to| Op::Deal { to, deck });
        self.compute(span, |to| Op::TakeCard { to, deck, face })
    }

    fn resolve_row(&mut self, used: &Use, row: Slot, key: Operand, how: Finding) -> Typed {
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

/// The least and most that a modifier adds. A value that is not written out is taken to be 0 or more.
fn reach_of(modifier: &[(Operator, Expr)]) -> (i64, i64) {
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
        let dice = if let ExprKind::Dice(dice) = &term.kind {
            dice.term.run_of_totals().filter(|_| dice.computed.is_empty())
        } else {
            None
        };
        let (low, high) = term.literal().map(|number| (number, number)).or(dice).unwrap_or((0, i64::MAX));
        let (low, high) = if *operator == Operator::Add {
            (low, high)
        } else {
            (if high == i64::MAX { i64::MIN } else { -high }, -low)
        };
        (add(least, low), add(most, high))
    })
}
