//! The last pass: works out what each function does, checks that it may, and cuts out idle calls.

use super::catalog::SymbolKind;
use super::compiler::Compiler;
use super::dependencies::{cycle_of, groups};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Effects, FunctionId, Instruction, Op, Operand, Pc};

/// What a function must not do.
#[derive(Clone, Copy)]
pub enum Restriction {
    /// Roll or change anything. Holds what it is.
    Steady(&'static str),
    /// The same, but for storing the stat.
    Bounds,
    /// Move time.
    OnBlock,
    /// Need a current character.
    Shared,
}

impl Compiler<'_> {
    pub(super) fn restrict(&mut self, function: FunctionId, restriction: Restriction) -> FunctionId {
        self.ruleset.iter_mut().for_each(|pending| pending.restricted.push((function, restriction)));
        function
    }

    pub(super) fn link(&mut self) {
        if self.ruleset.is_some() {
            self.link_ruleset();
        } else {
            // A command's functions only call those reserved after them, and the ruleset's.
            for function in (0..self.functions.len()).rev() {
                self.spread_effects(function);
            }
        }
        for function in 0..self.functions.len() {
            let in_a_loop = |instruction: &&Instruction| {
                instruction.in_party_loop && self.effects_of(instruction).contains(Effects::MOVES_TIME)
            };
            if let Some(span) = self.functions[function].code.iter().find(in_a_loop).map(|instruction| instruction.span)
            {
                let misplaced =
                    Diagnostic::new(Code::MisplacedNext, span, "this would move time once for each character");
                self.report(misplaced.help("`next` moves a clock for the whole party. Put it after the loop, or give the rule to one character."));
            }
            self.shorten_calls(function);
        }
    }

    fn link_ruleset(&mut self) {
        let callees = |function: usize| {
            self.functions[function]
                .code
                .iter()
                .filter_map(|instruction| instruction.op.callee())
                .map(FunctionId::index)
        };
        let mut worked_out = vec![None; self.functions.len()];
        for (index, symbol) in self.catalog.symbols.iter().enumerate() {
            if let SymbolKind::Define(function) | SymbolKind::Modifier(function) = symbol.kind {
                worked_out[function.index()] = Some(index);
            }
        }
        for (group, is_cycle) in groups(self.functions.len(), callees).collect::<Vec<_>>() {
            while group.iter().fold(false, |changed, &function| self.spread_effects(function) | changed) && is_cycle {
                // What any member does, all do, but for needing a character.
                let shared =
                    group.iter().fold(Effects::empty(), |all, &function| all | self.functions[function].effects)
                        - Effects::NEEDS_CHARACTER;
                group.iter().for_each(|&function| self.functions[function].effects |= shared);
            }
            group.iter().for_each(|&function| self.functions[function].recursive = is_cycle);
            let symbols =
                group.iter().filter_map(|&function| worked_out[function]).map(|symbol| &self.catalog.symbols[symbol]);
            let members: Vec<_> = symbols.map(|symbol| (symbol.name.as_str(), symbol.span)).collect();
            if is_cycle && !members.is_empty() {
                self.report(cycle_of(members));
            }
        }
        for (function, restriction) in
            self.ruleset.as_mut().map(|pending| std::mem::take(&mut pending.restricted)).unwrap_or_default()
        {
            self.function(function)
                .code
                .iter()
                .find_map(|instruction| self.breach(instruction, restriction))
                .into_iter()
                .for_each(|breach| self.report(breach));
        }
    }

    /// Gives a function the effects of its instructions, and says whether that changed it.
    fn spread_effects(&mut self, function: usize) -> bool {
        let effects = self.functions[function]
            .code
            .iter()
            .fold(self.functions[function].effects, |all, instruction| all | self.effects_of(instruction));
        std::mem::replace(&mut self.functions[function].effects, effects) != effects
    }

    fn effects_of(&self, Instruction { op, in_party_loop, .. }: &Instruction) -> Effects {
        let needs_character = match op {
            Op::Load { stat, .. } | Op::Store { stat, .. } => !self.program.stats[*stat].shared,
            other => matches!(
                other,
                Op::Has { .. }
                    | Op::Held { .. }
                    | Op::TimeLeft { .. }
                    | Op::Gain(_)
                    | Op::Lose { .. }
                    | Op::Name { .. }
            ),
        };
        let mut effects = op.effects() | op.callee().map_or(Effects::empty(), |callee| self.function(callee).effects);
        effects.set(
            Effects::NEEDS_CHARACTER,
            !in_party_loop && (needs_character || effects.contains(Effects::NEEDS_CHARACTER)),
        );
        match op {
            // Any `on` block may refuse.
            Op::BeginStep { .. } => effects | Effects::REFUSES,
            // `maximum` never rolls its dice, and whoever else is given them rolls them with `Invoke`.
            Op::Defer { .. } => effects - Effects::ROLLS,
            Op::Invoke { .. } => effects | Effects::ROLLS,
            _ => effects,
        }
    }

    fn breach(&self, instruction: &Instruction, restriction: Restriction) -> Option<Diagnostic> {
        let (effects, span) = (self.effects_of(instruction), instruction.span);
        let unsteady = |what: &str| {
            let does = if effects.contains(Effects::ROLLS) { "roll dice" } else { "change anything" };
            effects.intersects(Effects::ROLLS | Effects::CHANGES).then(|| {
                Diagnostic::new(Code::Impure, span, format!("{what} cannot {does}"))
                    .help("It is worked out again and again, so it must always give the same answer. Roll once into a stat, and use that here.")
            })
        };
        match restriction {
            Restriction::Bounds if matches!(instruction.op, Op::Store { .. }) => None,
            Restriction::Bounds => unsteady("a stat's bounds"),
            Restriction::Steady(what) => unsteady(what),
            Restriction::OnBlock => effects.contains(Effects::MOVES_TIME).then(|| {
                Diagnostic::new(Code::MisplacedNext, span, "time cannot be moved from here")
                    .help("`next` belongs in a rule or a command, never in an `on` block or a stat's first value, nor in what they call.")
            }),
            Restriction::Shared => effects.contains(Effects::NEEDS_CHARACTER).then(|| {
                Diagnostic::new(Code::NoCharacter, span, "this needs a character, and what is `shared` belongs to none")
                    .help("Reach the characters with `for everyone` or `anyone(…)`.")
            }),
        }
    }

    /// Most stats have fixed bounds that bound nothing else, so most calls to assign or settle come to one instruction or none.
    fn shorten_calls(&mut self, function: usize) {
        for pc in 0..self.functions[function].code.len() {
            while let Some(shorter) = self.shortened(&self.functions[function].code[pc].op, pc) {
                self.functions[function].code[pc].op = shorter;
            }
        }
    }

    fn shortened(&self, call: &Op, pc: usize) -> Option<Op> {
        let Op::Call { to, function, arguments } = call else { return None };
        let callee = self.function(*function);
        let is_fixed = |end: Operand| end.slot().is_none();
        match (&callee.code[..], &arguments[..]) {
            ([_], []) if *function == self.program.settle && !self.catalog.namespaces.is_empty() => {
                Some(Op::Jump { target: pc as Pc + 1 })
            }
            ([only, _], &[value]) if callee.blames_caller => match only.op {
                Op::Call { function, .. } => Some(Op::Call { to: *to, function, arguments: arguments.clone() }),
                Op::Store { stat, low, high, .. } if is_fixed(low) && is_fixed(high) => {
                    Some(Op::Store { stat, value, low, high })
                }
                _ => None,
            },
            _ => None,
        }
    }
}
