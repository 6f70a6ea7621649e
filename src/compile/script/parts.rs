//! The parts of a command, each for its own characters.

use crate::compile::emitter::{Emitter, Typed};
use crate::diagnostic::Span;
use crate::program::{Op, Operand, Type, Value};
use crate::syntax::tree::{Expr, ExprKind, Statement, StatementKind};

impl Emitter<'_, '_> {
    /// What a name of `--vary` stands for. Dice stay unrolled, as if they were written in its place.
    pub(super) fn bound_value(&mut self, value: &Expr) -> Typed {
        let written = self.cx.sources.text(value.span);
        if written.contains('/') && !written.contains([' ', '(', '"']) {
            self.split(value).of(Type::Split)
        } else if value.has_dice() {
            self.deferred(value, false).of(Type::Dice)
        } else {
            self.value(value)
        }
    }

    /// Runs statements for some characters. With several, the value is a list of each one's.
    pub(super) fn part(&mut self, statements: &[Statement], actors: &[u32], span: Span) -> Typed {
        match *actors {
            [] => self.last_value(statements),
            [who] => self.and_back(span, |emitter| {
                emitter.emit(Op::Become { who: Operand::Number(who as i32) }, span);
                emitter.announce(span);
                emitter.last_value(statements)
            }),
            _ => {
                let is_next = |statement: &Statement| matches!(statement.kind, StatementKind::Next { .. });
                statements.chunk_by(|a, b| !is_next(a) && !is_next(b)).fold(Typed::NOTHING, |_, run| match run {
                    [next] if is_next(next) => self.statement(next),
                    _ => self.for_each_actor(run, actors, span),
                })
            }
        }
    }

    fn for_each_actor(&mut self, statements: &[Statement], actors: &[u32], span: Span) -> Typed {
        let values = self.compute(span, |to| Op::Constant { to, value: Value::list([]) });
        let actors = self.constant(Value::list(actors.iter().map(|&who| i64::from(who).into())), span);
        let mut item_type = Type::Nothing;
        self.as_each(actors, span, |emitter, _| {
            emitter.announce(span);
            let value = emitter.last_value(statements);
            if value.value_type != Type::Nothing {
                emitter.emit(Op::Push { list: values, item: value.operand }, span);
            }
            item_type = value.value_type;
            None
        });
        if item_type == Type::Nothing { Typed::NOTHING } else { Operand::Slot(values).of(Type::list_of(item_type)) }
    }

    fn last_value(&mut self, statements: &[Statement]) -> Typed {
        let Some((last, before)) = statements.split_last() else { return Typed::NOTHING };
        self.statements(before);
        self.statement(last)
    }

    pub(super) fn says_its_value(&mut self, statement: &Statement) -> bool {
        let StatementKind::Do(action) = &statement.kind else { return false };
        match &action.kind {
            ExprKind::Draw(..) | ExprKind::Roll(_) => true,
            ExprKind::Index(first, _) => self.as_table(first).is_some(),
            ExprKind::Chain(first, rest) => {
                matches!(rest[0].0, crate::syntax::tree::Operator::Add | crate::syntax::tree::Operator::Subtract)
                    && self.as_table(first).is_some()
            }
            _ => self.as_table(action).is_some(),
        }
    }
}
