//! `draw`: several different rows of a table, or cards of a deck.

use rustc_hash::FxHashSet;

use super::emitter::{Emitter, Typed};
use super::table_use::{Speaks, Use};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{
    Builtin, Finding, LoopKind, Note, Op, Operand, Slot, Table, TableDie, TableKind, TextPiece, Type, Value,
};
use crate::syntax::tree::{Expr, Reference};

impl Emitter<'_, '_> {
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
        let wanted = count.literal().unwrap_or(0).clamp(0, self.cx.program.tables[used.table].rows.len() as i64);
        if !self.cx.may_spend(wanted as usize, count.span) {
            return;
        }
        let table = &self.cx.program.tables[used.table];
        let most = within_reach(table, wanted as usize);
        let help = "A draw never takes the same one twice. Draw fewer, or use `repeat` with `roll` to allow repeats.";
        match count.literal() {
            Some(0..) if table.incomplete => {}
            Some(count) if count > most => drop(
                self.fail(
                    Diagnostic::new(
                        Code::TooFewRows,
                        used.span,
                        format!("this draws {count} from `{}`, where only {most} can come up", table.name),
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
                    [message, help].map(|text| vec![TextPiece::Plain(text.into())]),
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
}

/// How many different rows or cards a table can give. Rows are counted no further than `enough`.
fn within_reach(table: &Table, enough: usize) -> i64 {
    let totals = if let TableDie::Fixed(term) = &table.die { term.run_of_totals() } else { None };
    match (table.kind, totals) {
        (TableKind::Deck, _) => table.spans.last().map_or(0, |last| last.high),
        (_, Some(totals)) => {
            let mut seen = FxHashSet::default();
            table.rows_of(totals).filter_map(|(_, row)| row).filter(|&row| seen.insert(row)).take(enough).count() as i64
        }
        _ => table.rows.len() as i64,
    }
}
