//! Code that goes through the characters.

use super::emitter::{Emitter, Typed};
use crate::diagnostic::Span;
use crate::dice::Comparison;
use crate::program::{Builtin, Members, Note, Op, Operand, Type, Value};
use crate::syntax::tree::{Expr, Statement, Walk};

impl Emitter<'_, '_> {
    pub fn members(&mut self, which: Members, span: Span) -> Operand {
        Operand::Slot(self.compute(span, |to| Op::Members { to, which }))
    }

    /// Runs `inner`, which changes who acts, and then hands back to whoever acted before.
    pub fn and_back<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.compute(span, |to| Op::Who { to });
        let result = inner(self);
        self.emit(Op::Become { who: Operand::Slot(before) }, span);
        result
    }

    /// Runs `body` as each of a list of characters. It may give a jump that leaves the loop.
    pub fn as_each(&mut self, characters: Operand, span: Span, body: impl FnOnce(&mut Self, Operand) -> Option<usize>) {
        self.and_back(span, |emitter| {
            emitter.party_loops.push(emitter.next_slot - 1);
            let mut exit = None;
            emitter.each(characters, span, |emitter, who| {
                emitter.emit(Op::Become { who }, span);
                exit = body(emitter, who);
            });
            exit.into_iter().for_each(|exit| emitter.land(exit));
            emitter.party_loops.pop();
        });
    }

    /// Tells the trace who is acting now.
    pub fn announce(&mut self, span: Span) {
        self.emit(Op::Note(Box::new(Note::Acting)), span);
    }

    pub fn for_characters(&mut self, walk: &Walk, mut filter: Option<&Expr>, body: &[Statement], span: Span) {
        let mut characters =
            self.members(if matches!(walk, Walk::Everyone) { Members::Present } else { Members::Others }, span);
        if matches!(walk, Walk::OneOther) {
            characters = self.one_of(characters, filter.take(), span);
        }
        self.as_each(characters, span, |emitter, _| {
            emitter.announce(span);
            emitter.filtered(filter, |emitter| emitter.block(body));
            None
        });
        self.announce(span);
    }

    /// A list of one of the characters for whom the filter holds, or of none.
    fn one_of(&mut self, characters: Operand, filter: Option<&Expr>, span: Span) -> Operand {
        let chosen = self.compute(span, |to| Op::Constant { to, value: Value::list([]) });
        self.as_each(characters, span, |emitter, who| {
            emitter.filtered(filter, |emitter| {
                emitter.emit(Op::Push { list: chosen, item: who }, span);
            });
            None
        });
        let count = self.apply(Builtin::Len, &[Operand::Slot(chosen)], span);
        let nobody = self.emit(
            Op::JumpUnless { comparison: Comparison::Greater, left: count, right: Operand::Number(0), target: 0 },
            span,
        );
        let one = self.pick(Operand::Slot(chosen), span);
        self.emit(Op::Apply { to: chosen, builtin: Builtin::List, inputs: [one].into() }, span);
        self.land(nobody);
        Operand::Slot(chosen)
    }

    pub fn anyone(&mut self, condition: &Expr, span: Span) -> Typed {
        let (found, characters) = (self.variable(Operand::Bool(false), span), self.members(Members::Present, span));
        self.as_each(characters, span, |emitter, _| {
            let holds = emitter.expect(condition, &Type::Bool);
            emitter.copy(found, holds, span);
            Some(emitter.jump_if(holds, true, span))
        });
        Operand::Slot(found).of(Type::Bool)
    }
}
