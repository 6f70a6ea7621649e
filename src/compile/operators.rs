//! Arithmetic, logic and comparisons, and the notes that let the trace show their working.

use ecow::EcoString;

use super::emitter::{Emitter, Typed};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::Comparison;
use crate::program::{Arithmetic, Builtin, Note, NotedTerm, Op, Operand, Type};
use crate::syntax::tree::{Expr, ExprKind, Operator};

/// A longer sum is not spelt out in the trace.
const NOTED_TERMS: usize = 16;

impl From<Operator> for Arithmetic {
    fn from(operator: Operator) -> Self {
        match operator {
            Operator::Subtract => Self::Subtract,
            Operator::Multiply => Self::Multiply,
            Operator::Divide => Self::Divide,
            Operator::Remainder => Self::Remainder,
            _ => Self::Add,
        }
    }
}

pub fn arithmetic_op(to: u32, operator: Arithmetic, left: Operand, right: Operand) -> Op {
    if operator == Arithmetic::Add { Op::Add { to, left, right } } else { Op::Arithmetic { to, operator, left, right } }
}

impl Emitter<'_, '_> {
    pub fn arithmetic(&mut self, operator: Arithmetic, left: Operand, right: Operand, span: Span) -> Operand {
        Operand::Slot(self.compute(span, |to| arithmetic_op(to, operator, left, right)))
    }

    pub fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)], span: Span) -> Typed {
        // Division by 0 is reported where it stands, whatever it divides.
        let step = |total: i64, (operator, operand): &(Operator, Expr)| match (operator, operand.literal()) {
            (Operator::Add | Operator::Subtract | Operator::Multiply, Some(number)) => {
                Arithmetic::from(*operator).apply(total, number).map_err(Some)
            }
            _ => Err(None),
        };
        if let Some(Err(Some(overflow))) = first.literal().map(|first| rest.iter().try_fold(first, step)) {
            return self.fail(overflow.at(span));
        }
        match rest[0].0 {
            Operator::Or | Operator::And => self.logic(first, rest),
            Operator::Add | Operator::Subtract => {
                if let Some(rolled) = self.roll_in_sum(first, rest, span) {
                    return rolled;
                }
                let start = self.expect(first, &Type::Number);
                let term = self.noted(first, start, Operator::Add);
                self.sum(term, rest, first.has_dice() || rest.iter().any(|(_, operand)| operand.has_dice()), span)
                    .of(Type::Number)
            }
            _ => self.product(first, rest, None).of(Type::Number),
        }
    }

    /// Adds terms to a first one and, if `noted`, tells the trace of each.
    pub fn sum(&mut self, first: NotedTerm, rest: &[(Operator, Expr)], noted: bool, span: Span) -> Operand {
        let (to, mut total) = (self.slot(), first.value);
        let mut terms = (noted && rest.len() < NOTED_TERMS).then(|| vec![first]);
        for (operator, operand) in rest {
            let mark = self.next_slot;
            let value = self.expect(operand, &Type::Number);
            self.emit(arithmetic_op(to, (*operator).into(), total, value), span);
            total = Operand::Slot(to);
            match &mut terms {
                Some(terms) => terms.push(self.noted(operand, value, *operator)),
                None => self.release(mark),
            }
        }
        if let Some(terms) = terms {
            self.emit(Op::Note(Box::new(Note::Sum { terms: terms.into(), total })), span);
        }
        total
    }

    fn noted(&self, operand: &Expr, value: Operand, operator: Operator) -> NotedTerm {
        let label = if operand.literal().is_some() { EcoString::new() } else { self.source(operand.span).into() };
        NotedTerm {
            label,
            value,
            subtracted: operator == Operator::Subtract,
            is_dice: matches!(operand.kind, ExprKind::Dice(_)),
        }
    }

    /// `*`, `/` and `%`. `rounding` takes the place of the last of them.
    pub fn product(&mut self, first: &Expr, rest: &[(Operator, Expr)], rounding: Option<Arithmetic>) -> Operand {
        let span = first.span.to(rest[rest.len() - 1].1.span);
        if let Some(unclear) =
            self.fraction(first, rest, span).or_else(|| self.stray_split(first, rest).filter(|_| rounding.is_none()))
        {
            return self.fail(unclear).operand;
        }
        let (to, mut total) = (self.slot(), self.expect(first, &Type::Number));
        for (index, (operator, operand)) in rest.iter().enumerate() {
            let (mark, span) = (self.next_slot, first.span.to(operand.span));
            let value = self.expect(operand, &Type::Number);
            let operator = rounding.filter(|_| index + 1 == rest.len()).unwrap_or((*operator).into());
            if let (Operand::Number(0), Err(by_zero)) = (value, operator.apply(1, 0)) {
                let help = by_zero.help.clone();
                self.fail(Diagnostic::new(by_zero.code, span, "nothing can be divided by 0").help(help));
            }
            self.emit(arithmetic_op(to, operator, total, value), span);
            total = Operand::Slot(to);
            self.release(mark);
        }
        total
    }

    /// `1/5 * sanity` and `sanity * (1/5)`, which are always 0.
    fn fraction(&self, first: &Expr, rest: &[(Operator, Expr)], span: Span) -> Option<Diagnostic> {
        let is_zero = |top: &Expr, bottom: &Expr| {
            top.literal().zip(bottom.literal()).filter(|(top, bottom)| 0 < *top && top < bottom)
        };
        let grouped = |operand: &Expr| match &operand.kind {
            ExprKind::Group(inner) => match &inner.kind {
                ExprKind::Chain(top, rest) if rest.len() == 1 && rest[0].0 == Operator::Divide => {
                    is_zero(top, &rest[0].1)
                }
                _ => None,
            },
            _ => None,
        };
        let ((top, bottom), other, last) = match rest {
            [(Operator::Divide, bottom), (Operator::Multiply, other), ..] => (is_zero(first, bottom)?, other, other),
            [(Operator::Multiply, second), ..] => grouped(first)
                .map(|fraction| (fraction, second, second))
                .or_else(|| Some((grouped(second)?, first, second)))?,
            _ => return None,
        };
        let (other, span) = (self.source(other.span), span.to(last.span));
        let share = if top == 1 { format!("{other} / {bottom}") } else { format!("{other} * {top} / {bottom}") };
        let rounding = format!("`/` rounds down, and `ceil({share})` rounds up.");
        let readings = [
            (share, "for that share of it"),
            (format!("0 * {other}"), "for what it says now: numbers are whole, so the fraction rounds down to 0"),
        ];
        let unclear = Diagnostic::two_readings(Code::ReadingFraction, span, self.cx.sources.text(span), readings);
        Some(unclear.more_help(&rounding))
    }

    /// `1/1d6`, as a book writes a split.
    fn stray_split(&self, first: &Expr, rest: &[(Operator, Expr)]) -> Option<Diagnostic> {
        let is_dice = |operand: &Expr| matches!(operand.kind, ExprKind::Dice(_));
        let [(Operator::Divide, right), ..] = rest else { return None };
        let glued = first.span.end + 1 == right.span.start;
        (is_dice(right) && (matches!(first.kind, ExprKind::Number(_)) || is_dice(first) && glued)).then(|| {
            let (left, dice, span) = (self.source(first.span), self.source(right.span), first.span.to(right.span));
            let readings = [
                (format!("if passed then {left} else {dice}"), "for a split (or pass it to a `split` parameter)"),
                (format!("{left} / ({dice})"), "to divide"),
            ];
            Diagnostic::two_readings(Code::ReadingSplit, span, self.cx.sources.text(span), readings)
        })
    }

    fn logic(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Typed {
        let (result, settles) = (self.slot(), rest[0].0 == Operator::Or);
        let mut exits = vec![];
        let holds = self.expect(first, &Type::Bool);
        self.copy(result, holds, first.span);
        for (_, operand) in rest {
            exits.push(self.jump_if(Operand::Slot(result), settles, operand.span));
            self.scoped(|emitter| {
                let holds = emitter.expect(operand, &Type::Bool);
                emitter.copy(result, holds, operand.span);
            });
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        Operand::Slot(result).of(Type::Bool)
    }

    /// A jump, to be landed later, that is taken unless the condition holds.
    pub fn jump_unless(&mut self, condition: &Expr) -> usize {
        let holds = match &condition.kind {
            &ExprKind::Compare(comparison, ref sides) => {
                let [left, right] = self.compared(comparison, sides);
                if left.value_type == Type::Number {
                    return self.emit(
                        Op::JumpUnless { comparison, left: left.operand, right: right.operand, target: 0 },
                        condition.span,
                    );
                }
                Operand::Slot(self.compute(condition.span, |to| Op::Compare {
                    to,
                    comparison,
                    left: left.operand,
                    right: right.operand,
                }))
            }
            _ => self.expect(condition, &Type::Bool),
        };
        self.jump_if(holds, false, condition.span)
    }

    /// The two sides of a comparison, checked against each other.
    pub fn compared(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> [Typed; 2] {
        let (sides, span) = ([left, right].map(|side| self.shown(side)), left.span.to(right.span));
        self.check_choice_compared(left, right);
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        match comparable(&sides[0].value_type, &sides[1].value_type) {
            None => self.incomparable([(left, &sides[0].value_type), (right, &sides[1].value_type)]),
            Some(Type::Number) if left.has_dice() || right.has_dice() => {
                let [left, right] = [(left, 0), (right, 1)].map(|(side, index)| NotedTerm {
                    is_dice: side.has_dice(),
                    ..self.noted(side, sides[index].operand, Operator::Add)
                });
                self.emit(Op::Note(Box::new(Note::Check { left, comparison, right })), span);
            }
            Some(both @ (Type::Bool | Type::List(_))) if is_order => {
                let unordered =
                    Diagnostic::new(Code::TypeMismatch, span, format!("each side is {both}, so neither is larger"));
                self.fail(unordered.help("Use `==` or `!=`, or compare numbers such as `sum(…)` or `len(…)`."));
            }
            _ => {}
        }
        sides
    }

    pub fn is_in(&mut self, [item, among]: &[Expr; 2], span: Span) -> Typed {
        let value = self.shown(item);
        if let ExprKind::Range(low, high) = &among.kind {
            let (number, [low, high]) = (
                self.convert(value, &Type::Number, item.span),
                self.range_ends(low.as_deref(), high.as_deref(), among.span),
            );
            return self.apply(Builtin::Within, &[number, low, high], span).of(Type::Bool);
        }
        let list = self.shown(among);
        let item_type = list.value_type.item().unwrap_or_default();
        let list = self.convert(list, &Type::list_of(Type::Unknown), among.span);
        if comparable(&value.value_type, &item_type).is_none() {
            self.incomparable([(item, &value.value_type), (among, &Type::list_of(item_type))]);
        }
        self.apply(Builtin::Contains, &[list, value.operand], span).of(Type::Bool)
    }

    fn incomparable(&mut self, [(left, left_type), (right, right_type)]: [(&Expr, &Type); 2]) {
        let mismatch = Diagnostic::new(
            Code::TypeMismatch,
            right.span,
            format!("{left_type} cannot be compared with {right_type}"),
        );
        self.fail(
            mismatch
                .label(format!("this is {right_type}"))
                .also(left.span, format!("this is {left_type}"))
                .help("Compare numbers with numbers, and text in quotes with text."),
        );
    }

    /// A compared value, kept for the report where an `expect` wants it.
    fn shown(&mut self, side: &Expr) -> Typed {
        let value = self.value(side);
        if let Some(&(_, slot)) = self.shown.iter().find(|(span, _)| *span == side.span) {
            self.copy(slot, value.operand, side.span);
        }
        value
    }
}

/// The type in which two values are compared. A row stands for its first column.
pub fn comparable(left: &Type, right: &Type) -> Option<Type> {
    match (left, right) {
        (Type::Row(columns), Type::Text) | (Type::Text, Type::Row(columns)) => columns[0].1.unify(&Type::Text),
        _ => left.unify(right),
    }
}
