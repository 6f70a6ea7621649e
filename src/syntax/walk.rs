//! Visits every expression inside a piece of the tree.

use super::tree::*;
use crate::limits::with_stack;

type Visit<'t, 'v> = &'v mut dyn FnMut(&'t Expr);

impl Expr {
    /// Visits this expression and all inside it, left to right.
    pub fn walk<'t>(&'t self, visit: Visit<'t, '_>) {
        visit(self);
        let mut each = |inner: &'t Expr| with_stack(|| inner.walk(visit));
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Bool(_) => {}
            ExprKind::Text(text) => text.each_insertion(&mut |_, value| each(value)),
            ExprKind::List(items) => items.iter().for_each(each),
            ExprKind::Dice(dice) => dice.computed.iter().for_each(|(_, part)| each(part)),
            ExprKind::Reference(reference) | ExprKind::Roll(reference) | ExprKind::Has(reference) => {
                reference.values().for_each(each)
            }
            ExprKind::Draw(count, table) => std::iter::once(&**count).chain(table.values()).for_each(each),
            ExprKind::Index(whole, index) => [&**whole, index].into_iter().for_each(each),
            ExprKind::Field(inner, _) | ExprKind::Group(inner) | ExprKind::Signed(_, inner) | ExprKind::Not(inner) => {
                each(inner)
            }
            ExprKind::If(parts) => parts.iter().for_each(each),
            ExprKind::Chain(first, rest) => {
                std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).for_each(each)
            }
            ExprKind::Compare(_, sides) | ExprKind::In(sides) => sides.iter().for_each(each),
            ExprKind::Range(low, high) => low.iter().chain(high).for_each(|end| each(end)),
        }
    }

    pub fn contains(&self, wanted: impl Fn(&ExprKind) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |inner| found |= wanted(&inner.kind));
        found
    }

    pub fn has_dice(&self) -> bool {
        self.contains(|kind| matches!(kind, ExprKind::Dice(_)))
    }
}

impl Reference {
    fn values(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().flatten().map(|argument| &argument.value)
    }
}

impl Text {
    /// Visits each insertion, in choices too, with the name that it gives.
    pub fn each_insertion<'t>(&'t self, visit: &mut dyn FnMut(Option<&'t Name>, &'t Expr)) {
        let mut pending: Vec<&Piece> = self.pieces().iter().rev().collect();
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Insertion(name, value) => visit(name.as_ref(), value),
                Piece::Choice(choices, _) => pending.extend(choices.iter().flatten().rev()),
                _ => {}
            }
        }
    }

    /// The pieces of a text that is not plain.
    pub fn pieces(&self) -> &[Piece] {
        match &self.content {
            TextContent::Plain(_) => &[],
            TextContent::Pieces(pieces) => pieces,
        }
    }
}

/// Visits every expression in these statements and their blocks.
pub fn walk_block<'t>(block: &'t [Statement], visit: Visit<'t, '_>) {
    for statement in block {
        let (values, blocks): (Vec<&Expr>, Vec<&Block>) = match &statement.kind {
            StatementKind::Let(_, value) | StatementKind::Do(value) => (vec![value], vec![]),
            StatementKind::Assign { target, value, .. } => (vec![target, value], vec![]),
            StatementKind::If { branches, otherwise } => (
                branches.iter().map(|(condition, _)| condition).collect(),
                branches.iter().map(|(_, body)| body).chain(otherwise).collect(),
            ),
            StatementKind::Repeat(value, body) | StatementKind::While(value, body) => (vec![value], vec![body]),
            StatementKind::For { walk: Walk::Items(_, items), filter, body } => {
                (filter.iter().chain([items]).collect(), vec![body])
            }
            StatementKind::For { filter, body, .. } => (filter.iter().collect(), vec![body]),
            StatementKind::Say(text) | StatementKind::Refuse(text) => {
                text.each_insertion(&mut |_, value| value.walk(visit));
                continue;
            }
            StatementKind::Gain { condition, duration } => {
                (condition.values().chain(duration.iter().map(|(count, _)| count)).collect(), vec![])
            }
            StatementKind::Lose { target, score } => (target.values().chain(score).collect(), vec![]),
            StatementKind::Next { count: value, .. } | StatementKind::Return(value) => (value.iter().collect(), vec![]),
            StatementKind::Test(TestStatement::Expect(value)) => (vec![value], vec![]),
            StatementKind::Unread(body)
            | StatementKind::Test(TestStatement::ExpectRefused(body) | TestStatement::Acting(_, body)) => {
                (vec![], vec![body])
            }
            StatementKind::Shuffle(_)
            | StatementKind::NoOriginal
            | StatementKind::Words(..)
            | StatementKind::Test(_) => continue,
        };
        values.into_iter().for_each(|value| value.walk(visit));
        blocks.into_iter().for_each(|block| with_stack(|| walk_block(block, visit)));
    }
}
