//! Branches, loops and `return`.

use super::emitter::{Emitter, LocalKind, Returns};
use super::operators::arithmetic_op;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::Comparison;
use crate::program::{Arithmetic, Builtin, LoopKind, Op, Operand, Pc, Type};
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Statement, StatementKind, Walk};

/// Whether every way through a block ends in a `return` or a `refuse`.
fn always_leaves(block: &[Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) | StatementKind::Refuse(_) => true,
        StatementKind::If { branches, otherwise: Some(otherwise) } => {
            branches.iter().map(|(_, body)| body).chain([otherwise]).all(|body| always_leaves(body))
        }
        _ => false,
    })
}

fn has_bare_return(block: &[Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Return(value) => value.is_none(),
        StatementKind::If { branches, otherwise } => {
            branches.iter().map(|(_, body)| body).chain(otherwise).any(|body| has_bare_return(body))
        }
        StatementKind::Repeat(_, body) | StatementKind::While(_, body) | StatementKind::For { body, .. } => {
            has_bare_return(body)
        }
        _ => false,
    })
}

pub fn always_gives_a_value(body: &[Statement]) -> bool {
    always_leaves(body) && !has_bare_return(body)
}

impl Emitter<'_, '_> {
    pub fn branches(&mut self, branches: &[(Expr, Block)], otherwise: Option<&[Statement]>) {
        let (mut exits, mut read_in_branches) = (vec![], vec![]);
        let mut run = |emitter: &mut Self, body: &[Statement]| {
            let read_before = emitter.dice_read.len();
            emitter.block(body);
            read_in_branches.extend(emitter.dice_read.drain(read_before..).filter(|_| !always_leaves(body)));
        };
        for (index, (condition, body)) in branches.iter().enumerate() {
            self.scoped(|emitter| {
                emitter.mistyped = false;
                let skip = emitter.jump_unless(condition);
                run(emitter, body);
                if index + 1 < branches.len() || otherwise.is_some() {
                    exits.push(emitter.jump(condition.span));
                }
                emitter.land(skip);
            });
        }
        otherwise.into_iter().for_each(|body| run(self, body));
        exits.into_iter().for_each(|exit| self.land(exit));
        read_in_branches.sort();
        read_in_branches.dedup_by(|later, earlier| later.0 == earlier.0);
        self.dice_read.extend(read_in_branches);
    }

    /// Closes a loop that starts at `top` and is left by `exit`.
    fn loop_back(&mut self, kind: LoopKind, top: Pc, exit: usize, span: Span) {
        self.charge();
        self.emit(Op::Loop { kind, target: top }, span);
        self.land(exit);
    }

    /// Runs `body` for each number from `first` to `last`, which must not change meanwhile.
    fn count_up(&mut self, first: Operand, last: Operand, span: Span, body: impl FnOnce(&mut Self, Operand)) {
        let (counter, top) = (self.variable(first, span), self.here());
        let exit = self.emit(
            Op::JumpUnless { comparison: Comparison::AtMost, left: Operand::Slot(counter), right: last, target: 0 },
            span,
        );
        self.scoped(|emitter| body(emitter, Operand::Slot(counter)));
        self.emit(Op::Add { to: counter, left: Operand::Slot(counter), right: Operand::Number(1) }, span);
        self.loop_back(LoopKind::Counted, top, exit, span);
    }

    /// Counts down, so that outcomes which began with different counts can meet.
    pub fn repeat(&mut self, times: Operand, span: Span, body: impl FnOnce(&mut Self)) {
        let (left, top) = (self.variable(times, span), self.here());
        let exit = self.emit(
            Op::JumpUnless {
                comparison: Comparison::Greater,
                left: Operand::Slot(left),
                right: Operand::Number(0),
                target: 0,
            },
            span,
        );
        self.scoped(body);
        self.emit(arithmetic_op(left, Arithmetic::Add, Operand::Slot(left), Operand::Number(-1)), span);
        self.loop_back(LoopKind::Counted, top, exit, span);
    }

    /// Runs `body` for each item of a list, which must not change meanwhile.
    pub fn each(&mut self, list: Operand, span: Span, body: impl FnOnce(&mut Self, Operand)) {
        let length = self.apply(Builtin::Len, &[list], span);
        let last = self.arithmetic(Arithmetic::Add, length, Operand::Number(-1), span);
        self.count_up(Operand::Number(0), last, span, |emitter, position| {
            let item = emitter.apply(Builtin::At, &[list, position], span);
            body(emitter, item);
        });
    }

    pub fn while_loop(&mut self, condition: &Expr, body: &[Statement], span: Span) {
        self.scoped(|emitter| {
            let (top, exit) = (emitter.here(), emitter.jump_unless(condition));
            emitter.block(body);
            emitter.loop_back(LoopKind::While, top, exit, span);
        });
    }

    pub fn for_loop(&mut self, walk: &Walk, filter: Option<&Expr>, body: &[Statement], span: Span) {
        let Walk::Items(name, items) = walk else { return self.for_characters(walk, filter, body, span) };
        let round = |emitter: &mut Self, item: Operand, item_type: Type, name: &Name| {
            emitter.declare(name, item.slot().unwrap_or_default(), item_type, LocalKind::Given);
            emitter.filtered(filter, |emitter| emitter.block(body));
        };
        if let ExprKind::Range(low, high) = &items.kind {
            // `for x in 1..0` is a loop of no rounds, not a reversed range.
            let is_empty = low
                .as_ref()
                .zip(high.as_ref())
                .is_some_and(|(low, high)| (low.literal(), high.literal()) == (Some(1), Some(0)));
            let [low, high] = if is_empty {
                [1, 0].map(Operand::Number)
            } else {
                self.range_ends(low.as_deref(), high.as_deref(), items.span)
            };
            let high = Operand::Slot(self.variable(high, span));
            self.count_up(low, high, span, |emitter, number| round(emitter, number, Type::Number, name));
        } else {
            let (list, item_type) = self.list_value(items);
            let list = Operand::Slot(self.variable(list, span));
            self.each(list, span, |emitter, item| round(emitter, item, item_type, name));
        }
    }

    /// Runs `body` only where the filter, if there is one, holds.
    pub fn filtered(&mut self, filter: Option<&Expr>, body: impl FnOnce(&mut Self)) {
        let skip = filter.map(|filter| self.jump_unless(filter));
        body(self);
        skip.into_iter().for_each(|skip| self.land(skip));
    }

    pub fn return_statement(&mut self, value: Option<&Expr>, span: Span) {
        let value = match (self.returns, value) {
            (Returns::Rule(..), None) => Operand::Nothing,
            (Returns::Only(value), None) => value,
            (Returns::Rule(rule, first), Some(expression)) => {
                let (value, earlier) = (self.value(expression), self.cx.catalog.symbols[rule].value_type.clone());
                self.returns = Returns::Rule(rule, first.or(Some(expression.span)));
                match earlier.unify(&value.value_type) {
                    Some(both) => self.cx.set_value_type(rule, both),
                    None => drop(
                        self.fail(
                            Diagnostic::new(
                                Code::TypeMismatch,
                                expression.span,
                                format!("this rule returns {} here, but {earlier} above", value.value_type),
                            )
                            .also(first.unwrap_or(span), format!("this is {earlier}"))
                            .help("A rule gives one type of value, whichever way it goes."),
                        ),
                    ),
                }
                value.operand
            }
            _ => {
                let misplaced = Diagnostic::new(Code::Misplaced, span, "only a rule can `return` a value");
                self.fail(
                    misplaced
                        .help("To give a row a value, write it after `=`, as in `1-3 = 5`. To show one, use `say`."),
                )
                .operand
            }
        };
        if let Some(&before) = self.party_loops.first() {
            self.emit(Op::Become { who: Operand::Slot(before) }, span);
        }
        self.emit(Op::Return { value }, span);
    }
}
