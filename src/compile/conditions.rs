//! Conditions, the modifiers that they add to, and the blocks that clocks run.

use ecow::eco_format;
use rustc_hash::FxHashMap;

use super::catalog::{Parameter, SymbolId, SymbolKind};
use super::compiler::Compiler;
use super::emitter::{Emitter, LocalKind, Returns, Typed};
use super::link::Restriction;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Arithmetic, Builtin, ConditionId, FunctionId, Gain, Note, Op, Operand, Slot, Type};
use crate::syntax::tree::{self, Adjustment, DeclarationKind, Expr, Item, Name, OnBlock, Operator, Reference};

impl<'a> Compiler<'a> {
    pub(super) fn condition(&mut self, symbol: SymbolId, id: ConditionId, declared: &tree::Condition) {
        let (parameters, name) =
            (self.catalog.symbols[symbol].parameters.clone(), self.catalog.symbols[symbol].name.clone());
        for parameter in parameters
            .iter()
            .filter(|parameter| !matches!(parameter.value_type, Type::Number | Type::Text | Type::Bool | Type::Unknown))
        {
            let wrong = Diagnostic::new(
                Code::TypeMismatch,
                parameter.span,
                format!("a condition cannot be held with {}", parameter.value_type),
            );
            self.report(wrong.help("Its parameters are numbers, text, or true or false."));
        }
        let text = declared.text.as_ref().filter(|text| text.span.start < text.span.end).map(|text| {
            let function = self.helper(text.span, |emitter| {
                emitter.take_parameters(&parameters, false);
                emitter.text_value(text)
            });
            self.restrict(function, Restriction::Steady("a condition's text"))
        });
        let condition = &mut self.program.to_mut().conditions[id];
        (condition.text, condition.parameters) =
            (text, parameters.iter().map(|parameter| parameter.value_type.clone()).collect());
        for block in &declared.blocks {
            if block.shared {
                let shared =
                    Diagnostic::new(Code::Misplaced, block.clock.span, "a condition's block cannot be `shared`");
                self.report(
                    shared.help(
                        "It runs for whoever holds the condition. A `shared on` block stands at the left margin.",
                    ),
                );
            }
            let function = self.on_block(block, &parameters, &format!(" of `{name}`"));
            match block.clock.key.as_str() {
                "expiry" => self.program.to_mut().conditions[id].on_expiry.push(function),
                _ => self
                    .clock(&block.clock)
                    .into_iter()
                    .for_each(|clock| self.program.to_mut().conditions[id].on_clock.push((clock, function))),
            }
        }
    }

    fn on_block(&mut self, block: &OnBlock, parameters: &[Parameter], owner: &str) -> FunctionId {
        let function = self.helper(block.clock.span, |emitter| {
            (emitter.name, emitter.returns) =
                (eco_format!("`on {}`{owner}", block.clock.text), Returns::Only(Operand::Nothing));
            emitter.warns_of_unused = true;
            emitter.take_parameters(parameters, false);
            emitter.block(&block.body);
            Operand::Nothing
        });
        self.restrict(function, Restriction::OnBlock)
    }

    /// The `on` blocks at the left margin of every file.
    pub(super) fn on_blocks(&mut self) {
        let Some(loaded) = self.ruleset.as_ref().map(|pending| pending.loaded) else { return };
        for declaration in loaded.order.iter().flat_map(|&file| &loaded.files[file as usize].tree.declarations) {
            let DeclarationKind::On(block) = &declaration.kind else { continue };
            let function = self.on_block(block, &[], "");
            if block.clock.key == "expiry" {
                let misplaced =
                    Diagnostic::new(Code::Misplaced, declaration.span, "`on expiry` belongs to a condition");
                self.report(misplaced.help("Indent it under the `condition` that runs out."));
            } else if let Some(clock) = self.clock(&block.clock) {
                let clock = &mut self.program.to_mut().clocks[clock];
                if block.shared { &mut clock.shared } else { &mut clock.each_character }.push(function);
                if block.shared {
                    self.restrict(function, Restriction::Shared);
                }
            }
        }
    }

    /// Gives each modifier the function that sums what the conditions held add to it.
    pub(super) fn modifiers(&mut self) {
        let mut adjusted: FxHashMap<SymbolId, Vec<(SymbolId, ConditionId, &'a Adjustment)>> = FxHashMap::default();
        for symbol in 0..self.catalog.symbols.len() {
            let item =
                self.definition(symbol).and_then(|definition| definition.in_force().first()).map(|layer| layer.item);
            let (SymbolKind::Condition(condition), Some(Item::Condition(declared))) =
                (self.catalog.symbols[symbol].kind, item)
            else {
                continue;
            };
            for adjustment in &declared.adjustments {
                let is_modifier = |kind| matches!(kind, SymbolKind::Modifier(_)).then_some(());
                if let Some((modifier, ())) =
                    Emitter::new(self).symbol_of_kind(&adjustment.modifier, "modifier", is_modifier)
                {
                    adjusted.entry(modifier).or_default().push((symbol, condition, adjustment));
                }
            }
        }
        for modifier in 0..self.catalog.symbols.len() {
            let (SymbolKind::Modifier(function), span) =
                (self.catalog.symbols[modifier].kind, self.catalog.symbols[modifier].span)
            else {
                continue;
            };
            self.define(function, span, |emitter| {
                emitter.name = eco_format!("modifier `{}`", emitter.cx.catalog.symbols[modifier].name);
                let total = emitter.variable(Operand::Number(0), span);
                for &(symbol, condition, adjustment) in adjusted.get(&modifier).into_iter().flatten() {
                    emitter.scoped(|emitter| emitter.adjust(total, modifier, (symbol, condition), adjustment));
                }
                Operand::Slot(total)
            });
            self.restrict(function, Restriction::Steady("a modifier"));
        }
    }
}

impl Emitter<'_, '_> {
    /// Adds to `total` once for each set of arguments that the condition is held with.
    fn adjust(
        &mut self,
        total: Slot,
        modifier: SymbolId,
        (symbol, condition): (SymbolId, ConditionId),
        adjustment: &Adjustment,
    ) {
        let (span, symbols) = (adjustment.amount.span, &self.cx.catalog.symbols);
        let (parameters, modifier) = (symbols[symbol].parameters.clone(), symbols[modifier].name.clone());
        let add = |emitter: &mut Self| {
            let amount = match (emitter.expect(&adjustment.amount, &Type::Number), adjustment.operator) {
                (amount, Operator::Add) => amount,
                (Operand::Number(amount), _) => Operand::Number(amount.saturating_neg()),
                (amount, _) => emitter.arithmetic(Arithmetic::Subtract, Operand::Number(0), amount, span),
            };
            emitter.emit(Op::Add { to: total, left: Operand::Slot(total), right: amount }, span);
            emitter.emit(Op::Note(Box::new(Note::Adjustment { modifier, condition, amount })), span);
        };
        let held = Operand::Slot(self.compute(span, |to| Op::Has { to, condition, arguments: [].into() }));
        let skip = self.jump_if(held, false, span);
        if parameters.is_empty() {
            add(self);
        } else {
            let held = Operand::Slot(self.compute(span, |to| Op::Held { to, condition }));
            self.each(held, span, |emitter, arguments| {
                for (position, parameter) in (0..).zip(parameters.iter()) {
                    let slot = emitter
                        .apply(Builtin::At, &[arguments, Operand::Number(position)], span)
                        .slot()
                        .unwrap_or_default();
                    emitter.bind(&parameter.name, slot, parameter.value_type.clone(), LocalKind::Given);
                }
                add(emitter);
            });
        }
        self.land(skip);
    }

    fn condition_named(&mut self, reference: &Reference) -> Option<(SymbolId, ConditionId)> {
        self.symbol_of_kind(&reference.path, "condition", |kind| {
            if let SymbolKind::Condition(condition) = kind { Some(condition) } else { None }
        })
    }

    /// A condition with its arguments or, where none are written, with any.
    pub fn condition_pattern(&mut self, reference: &Reference) -> Option<(ConditionId, Box<[Operand]>)> {
        let (symbol, condition) = self.condition_named(reference)?;
        Some((
            condition,
            if reference.arguments.is_some() { self.arguments(symbol, reference)?.into() } else { [].into() },
        ))
    }

    pub fn has(&mut self, reference: &Reference) -> Typed {
        let Some((condition, arguments)) = self.condition_pattern(reference) else {
            return Operand::Nothing.of(Type::Bool);
        };
        Operand::Slot(self.compute(reference.span, |to| Op::Has { to, condition, arguments })).of(Type::Bool)
    }

    pub fn gain(&mut self, reference: &Reference, duration: Option<&(Expr, Name)>, span: Span) {
        let gained = self
            .condition_named(reference)
            .and_then(|(symbol, condition)| Some((condition, self.arguments(symbol, reference)?.into())));
        let duration =
            duration.and_then(|(count, clock)| Some((self.expect(count, &Type::Number), self.cx.clock(clock)?)));
        if let Some((condition, arguments)) = gained {
            self.emit(Op::Gain(Box::new(Gain { condition, arguments, duration })), span);
            self.call(self.cx.program.settle, &[], span);
        }
    }

    pub fn lose(&mut self, reference: &Reference, span: Span) {
        if let Some((condition, arguments)) = self.condition_pattern(reference) {
            self.emit(Op::Lose { condition, arguments }, span);
            self.call(self.cx.program.settle, &[], span);
        }
    }

    pub fn next(&mut self, count: Option<&Expr>, clock: &Name, span: Span) {
        if let Some(backwards) = count.filter(|count| count.literal().is_some_and(i64::is_negative)) {
            self.fail(
                Diagnostic::new(Code::NotAllowed, backwards.span, "time cannot run backwards")
                    .help("Move a clock by 0 steps or more."),
            );
        }
        let count = count.map(|count| self.expect(count, &Type::Number));
        let Some(clock) = self.cx.clock(clock) else { return };
        let step = |emitter: &mut Self| {
            emitter.emit(Op::BeginStep { clock }, span);
            emitter.emit(Op::Advance { clock }, span);
        };
        match count {
            Some(count) => self.repeat(count, span, step),
            None => step(self),
        }
    }
}
