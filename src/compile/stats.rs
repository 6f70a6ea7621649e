//! Stats: their first values, and the code that keeps them within their bounds.

use super::catalog::{Choices, SymbolId, SymbolKind};
use super::compiler::Compiler;
use super::declare::Definition;
use super::dependencies::Reads;
use super::emitter::Emitter;
use super::expression::{literal, type_of};
use super::link::Restriction;
use super::names::Meaning;
use super::signature::{not_allowed, written_choices};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Builtin, FunctionId, Members, Op, Operand, StatId, Type, Value};
use crate::syntax::tree::{self, Expr, ExprKind};
use crate::words::{compare, nearest};

#[derive(Clone, Copy)]
pub struct StatCode {
    pub first_value: FunctionId,
    /// Takes a value, and stores it within the stat's own bounds.
    pub store: FunctionId,
}

impl Compiler<'_> {
    pub(super) fn stat(&mut self, symbol: SymbolId, stat: StatId, declared: &tree::Stat, definition: &Definition) {
        let (name, span, choices) = (
            self.program.stats[stat].name.clone(),
            self.program.stats[stat].span,
            definition.stats().find_map(|stat| stat.choices.as_ref()),
        );
        if let Some(Choices::List(values)) = choices.and_then(written_choices) {
            self.program.to_mut().stats[stat].choices = values;
        }
        let mut value_type = Type::Number;
        let first_value = self.helper(span, |emitter| {
            emitter.name = ecow::eco_format!("the first value of `{name}`");
            let Some(first) = &declared.first_value else { return emitter.constant(Value::list([]), span) };
            emitter.check_stat_choice(stat, first);
            let value = emitter.value(first);
            value_type = match value.value_type {
                Type::Number | Type::Bool | Type::Text | Type::Unknown => value.value_type.clone(),
                Type::Row(_) => Type::Text,
                _ => Type::Number,
            };
            emitter.convert(value, &value_type, first.span)
        });
        if let Some((first, bounds)) = declared.first_value.as_ref().zip(choices)
            && matches!(bounds.kind, ExprKind::Range(..))
            && value_type.unify(&Type::Number).is_none()
        {
            let wrong = Diagnostic::new(
                Code::TypeMismatch,
                first.span,
                format!("`{name}` starts as {value_type}, but its bounds are for a number"),
            );
            self.report(
                wrong
                    .also(bounds.span, "its bounds")
                    .help("Give it a number, with no quotes, or list its choices: `in [\"calm\", \"uneasy\"]`."),
            );
            value_type = Type::Unknown;
        }
        self.set_value_type(symbol, value_type.clone());
        self.program.to_mut().stats[stat].value_type = value_type.clone();
        let store = self.helper(span, |emitter| {
            let value = Operand::Slot(emitter.slot()).of(value_type);
            let [low, high] = match choices.map(|choices| (choices, &choices.kind)) {
                Some((bounds, ExprKind::Range(low, high))) if value.value_type.unify(&Type::Number).is_some() => {
                    emitter.range_ends(low.as_deref(), high.as_deref(), bounds.span)
                }
                Some((choices, _)) => {
                    emitter.require_choices_of(stat, &value, choices);
                    [Operand::Nothing; 2]
                }
                None => [Operand::Nothing; 2],
            };
            emitter.blames_caller = true;
            emitter.emit(
                Op::Store { stat, value: value.operand, low, high },
                choices.map_or(span, |choices| choices.span),
            );
            Operand::Nothing
        });
        self.restrict(store, Restriction::Bounds);
        if self.program.stats[stat].shared {
            self.restrict(first_value, Restriction::Shared);
            self.restrict(store, Restriction::Shared);
        }
        self.restrict(first_value, Restriction::OnBlock);
        if let Some(pending) = &mut self.ruleset {
            pending.stats.insert(stat, StatCode { first_value, store });
        }
    }

    /// Emits the functions that make a character and assign each stat, now that what bounds read is known.
    pub(super) fn bounds(&mut self) {
        let Some(pending) = &self.ruleset else { return };
        let code: Vec<StatCode> = (0..self.program.stats.len()).map(|stat| pending.stats[&StatId::new(stat)]).collect();
        let (order, reads) = self.order_stats(&code);
        let moving: Vec<StatId> =
            order.iter().copied().filter(|stat| reads[stat.index()] != Reads::default()).collect();
        let span = Span::default();
        let clamp = |emitter: &mut Emitter, stat: StatId| emitter.clamp(stat, code[stat.index()], false);
        let settle_party = self.helper(span, |emitter| {
            for &stat in &moving {
                emitter.scoped(|emitter| {
                    if emitter.cx.program.stats[stat].shared {
                        return clamp(emitter, stat);
                    }
                    let everyone = emitter.members(Members::All, span);
                    emitter.as_each(everyone, span, |emitter, _| {
                        clamp(emitter, stat);
                        None
                    });
                });
            }
            Operand::Nothing
        });
        let own = |emitter: &mut Emitter| {
            moving
                .iter()
                .filter(|&&stat| !emitter.cx.program.stats[stat].shared)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|&stat| clamp(emitter, stat));
            Operand::Nothing
        };
        // Unless a bound looks at the party, one character's change can move only their own stats.
        let looks_around = reads.iter().any(|reads| reads.party);
        let settle_own = if looks_around { settle_party } else { self.helper(span, own) };
        self.define(self.program.settle, span, |emitter| {
            if reads.iter().any(|reads| reads.conditions) {
                emitter.call(settle_own, &[], span);
            }
            Operand::Nothing
        });
        self.define(self.program.make, span, |emitter| {
            order.iter().for_each(|&stat| emitter.clamp(stat, code[stat.index()], true));
            if looks_around {
                emitter.call(settle_party, &[], span);
            }
            Operand::Nothing
        });
        let mut bounds_others = vec![false; code.len()];
        reads.iter().flat_map(|reads| &reads.stats).for_each(|stat| bounds_others[stat.index()] = true);
        for (index, code) in code.iter().enumerate() {
            let stat = &self.program.stats[StatId::new(index)];
            let (span, settle) = (stat.span, if stat.shared { settle_party } else { settle_own });
            self.define(stat.assign, span, |emitter| {
                emitter.blames_caller = true;
                let value = Operand::Slot(emitter.slot());
                emitter.call(code.store, &[value], span);
                if bounds_others[index] {
                    emitter.call(settle, &[], span);
                }
                Operand::Nothing
            });
        }
    }
}

impl Emitter<'_, '_> {
    /// Stores a stat's value again, within its bounds. One with no value yet gets its first, if this `makes`.
    fn clamp(&mut self, stat: StatId, code: StatCode, makes: bool) {
        let (span, mark) = (self.cx.program.stats[stat].span, self.next_slot);
        let value = self.compute(span, |to| Op::Load { to, stat });
        let unset = self.apply(Builtin::IsNothing, &[Operand::Slot(value)], span);
        let skip = self.jump_if(unset, !makes, span);
        if makes {
            self.emit(Op::Call { to: value, function: code.first_value, arguments: [].into() }, span);
            self.land(skip);
        }
        self.call(code.store, &[Operand::Slot(value)], span);
        if !makes {
            self.land(skip);
        }
        self.release(mark);
    }

    fn require_choices_of(&mut self, stat: StatId, value: &super::emitter::Typed, choices: &Expr) {
        let (name, span) = (self.cx.program.stats[stat].name.clone(), choices.span);
        if !self.cx.program.stats[stat].is_scores {
            return drop(self.require_choice(&name, value, choices));
        }
        self.each(value.operand, span, |emitter, entry| {
            let score = emitter.apply(Builtin::At, &[entry, Operand::Number(1)], span).of(Type::Number);
            emitter.require_choice(&name, &score, choices);
        });
    }

    /// `mood == "unesy"`, which is a slip for one of the stat's choices.
    pub fn check_choice_compared(&mut self, stat: &Expr, text: &Expr) {
        let Some((name, Value::Text(written))) = stat.bare_name().zip(literal(text)) else { return };
        let Some((Meaning::Symbol(symbol), _)) = self.meaning(std::slice::from_ref(name)) else { return };
        let SymbolKind::Stat(stat) = self.cx.catalog.symbols[symbol].kind else { return };
        if !self.cx.may_spend(self.cx.program.stats[stat].choices.len(), text.span) {
            return;
        }
        let choices = self.cx.program.stats[stat].choices.iter().map(Value::text);
        let is_a_choice = choices.clone().any(|choice| compare(&choice, &written).is_eq());
        // Measuring how near each choice is costs far more than comparing.
        if is_a_choice || !self.cx.may_spend(choices.len() * 50, text.span) {
            return;
        }
        let Some(near) = nearest(&written, self.cx.program.stats[stat].choices.iter().map(Value::text)) else { return };
        let never = Diagnostic::new(Code::NeverEqual, text.span, format!("`{}` can never be \"{written}\"", name.text));
        self.fail(never.help(format!("Did you mean \"{near}\"?")).fix(text.span, format!("\"{near}\"")));
    }

    /// Checks a value that is written out against a stat's list of choices.
    pub fn check_stat_choice(&mut self, stat: StatId, value: &Expr) {
        if !self.cx.may_spend(self.cx.program.stats[stat].choices.len(), value.span) {
            return;
        }
        let stat = &self.cx.program.stats[stat];
        let Some(written) = literal(value)
            .filter(|written| stat.choices.first().is_some_and(|choice| type_of(choice) == type_of(written)))
        else {
            return;
        };
        let choices = Choices::List(stat.choices.clone());
        if !choices.allows(&written) {
            self.fail(not_allowed(&stat.name, &written, &choices).at(value.span));
        }
    }
}
