//! `dice` and `split` values: expressions that are rolled when they are read.

use rustc_hash::FxHashSet;

use super::catalog::SymbolKind;
use super::emitter::{Emitter, LocalKind, Typed};
use super::names::Meaning;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Op, Operand, Slot, Type};
use crate::syntax::tree::{Expr, ExprKind, Name, Operator};

impl<'a> Emitter<'_, 'a> {
    /// An expression as a `dice` value. For `maximum`, which must not roll, defines stay unread too.
    pub fn deferred(&mut self, dice: &Expr, leaves_defines: bool) -> Operand {
        if let Some(held) = self.unrolled(dice).filter(|held| held.value_type == Type::Dice) {
            return held.operand;
        }
        let (mut locals, mut symbols, mut seen) = (vec![], vec![], FxHashSet::default());
        dice.walk(&mut |inner| {
            let ExprKind::Reference(reference) = &inner.kind else { return };
            match self.meaning(&reference.path.0) {
                Some((Meaning::Local(local), _)) => locals.push(local),
                Some((Meaning::Symbol(symbol), _)) if seen.insert(symbol) => {
                    match self.cx.catalog.symbols[symbol].kind {
                        SymbolKind::Stat(_) | SymbolKind::Modifier(_) => symbols.push((symbol, inner.span)),
                        SymbolKind::Define(_) if !leaves_defines => symbols.push((symbol, inner.span)),
                        _ => {}
                    }
                }
                _ => {}
            }
        });
        // `anyone` reads each character's own values, so none can be taken now.
        let asks_the_party = dice
            .contains(|kind| matches!(kind, ExprKind::Reference(reference) if reference.path.last().key == "anyone"));
        symbols.retain(|_| !asks_the_party);
        locals.sort_unstable();
        locals.dedup();
        let values: Vec<Operand> = symbols.iter().map(|&(symbol, span)| self.read_symbol(symbol, span)).collect();
        self.closure(&locals, &values, dice.span, |inner| {
            inner.captured = symbols.iter().map(|&(symbol, _)| (symbol, inner.slot())).collect();
            inner.expect(dice, &Type::Number)
        })
    }

    /// A function that starts with copies of these locals, and then of `values`, for which `body` takes slots.
    pub fn closure(
        &mut self,
        locals: &[usize],
        values: &[Operand],
        span: Span,
        body: impl FnOnce(&mut Emitter<'_, 'a>) -> Operand,
    ) -> Operand {
        let (outer, place, original, cast) = (&mut self.locals, self.place, self.original.clone(), self.cast.clone());
        let function = self.cx.helper(span, |inner| {
            (inner.place, inner.cast) = (place, cast);
            inner.original =
                if matches!(original, super::emitter::Original::Rows(_)) { Default::default() } else { original };
            for &local in locals {
                let (local, slot) = (&mut outer[local], inner.slot());
                local.used = true;
                inner.bind(&local.name, slot, local.value_type.clone(), LocalKind::Given);
            }
            body(inner)
        });
        let captures =
            locals.iter().map(|&local| Operand::Slot(self.locals[local].slot)).chain(values.iter().copied()).collect();
        Operand::Slot(self.compute(span, |to| Op::Defer { to, function, captures }))
    }

    /// A `dice` or `split` parameter, or one side of a split, without rolling it.
    fn unrolled(&mut self, expression: &Expr) -> Option<Typed> {
        let ExprKind::Reference(reference) = &expression.kind else { return None };
        let (Meaning::Local(local), sides) = self.meaning(&reference.path.0)? else { return None };
        let is_held = matches!((&self.locals[local].value_type, sides), (Type::Dice, []) | (Type::Split, [] | [_]))
            && reference.arguments.is_none();
        let held = is_held.then(|| self.read_local(local, &reference.path.0[0]))?;
        Some(if let [side] = sides { self.side(held.operand, side) } else { held })
    }

    pub fn side(&mut self, split: Operand, side: &Name) -> Typed {
        let Some(index) = ["pass", "fail"].iter().position(|own| side.key == *own) else {
            let unknown =
                Diagnostic::new(Code::UnknownName, side.span, format!("a split has no side called `{}`", side.text));
            return self.fail(unknown.help("Its sides are `.pass` and `.fail`.").suggest(&side.key, ["pass", "fail"]));
        };
        let split = split.slot().unwrap_or_default();
        Operand::Slot(self.compute(side.span, |to| Op::Side { to, split, side: index as u32 })).of(Type::Dice)
    }

    /// Rolls a `dice` value that is written as `span`.
    pub fn invoke(&mut self, dice: Slot, span: Span) -> Typed {
        let written = crate::words::fold(self.cx.sources.text(span));
        match self.dice_read.iter().find(|(earlier, _)| *earlier == written) {
            Some(&(_, first)) => drop(
                self.fail(
                    Diagnostic::new(
                        Code::RolledTwice,
                        span,
                        format!("`{written}` is rolled again here, and may come out differently"),
                    )
                    .label("a second roll")
                    .also(first, "the first roll")
                    .help(format!("To roll once and use the result twice, write `let amount = {written}` first.")),
                ),
            ),
            None => self.dice_read.push((written, span)),
        }
        Operand::Slot(self.compute(span, |to| Op::Invoke { to, dice })).of(Type::Number)
    }

    pub fn split(&mut self, split: &Expr) -> Operand {
        if let Some(held) = self.unrolled(split).filter(|held| held.value_type == Type::Split) {
            return held.operand;
        }
        let Some(sides) = part_at_slash(split) else {
            let written = self.source(split.span);
            let mistake = Diagnostic::new(Code::TypeMismatch, split.span, format!("`{written}` is not a split"));
            return self
                .fail(mistake.help(
                    "A split is two amounts with one `/` between them, as in `0/1d4`. Put any division in parentheses.",
                ))
                .operand;
        };
        let sides = sides.map(|side| self.deferred(&side, false).slot().unwrap_or_default());
        Operand::Slot(self.compute(split.span, |to| Op::Split { to, sides }))
    }
}

/// The expressions on each side of the one `/` that stands outside parentheses.
fn part_at_slash(split: &Expr) -> Option<[Expr; 2]> {
    let ExprKind::Chain(first, rest) = &split.kind else { return None };
    let operands = || std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
    let slashes = |rest: &[(Operator, Expr)]| rest.iter().filter(|(operator, _)| *operator == Operator::Divide).count();
    let slashes_in = |operand: &Expr| if let ExprKind::Chain(_, rest) = &operand.kind { slashes(rest) } else { 0 };
    if slashes(rest) + operands().map(slashes_in).sum::<usize>() != 1 {
        return None;
    }
    if let Some(slash) = rest.iter().position(|(operator, _)| *operator == Operator::Divide) {
        return Some([
            Expr::chain(Expr::clone(first), rest[..slash].to_vec()),
            Expr::chain(rest[slash].1.clone(), rest[slash + 1..].to_vec()),
        ]);
    }
    let (term, [left, right]) =
        operands().enumerate().find_map(|(term, operand)| Some((term, part_at_slash(operand)?)))?;
    let left = match term.checked_sub(1) {
        None => left,
        Some(before) => Expr::chain(Expr::clone(first), [&rest[..before], &[(rest[before].0, left)]].concat()),
    };
    Some([left, Expr::chain(right, rest[term..].to_vec())])
}
