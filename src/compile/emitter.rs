//! Builds one function: its instructions, its slots, and the names in scope.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::catalog::{Parameter, SymbolId, SymbolKind};
use super::compiler::Compiler;
use super::row_code::Replaced;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{
    Builtin, Failure, Function, FunctionId, Instruction, Op, Operand, Pc, Slot, TextPiece, Type, Value,
};
use crate::syntax::tree::Name;

pub struct Emitter<'c, 'a> {
    pub cx: &'c mut Compiler<'a>,
    pub name: EcoString,
    pub blames_caller: bool,
    code: Vec<Instruction>,
    /// Slots from here up are free.
    pub next_slot: Slot,
    slots: Slot,
    pub locals: Vec<Local>,
    /// The innermost local of each name.
    in_scope: FxHashMap<EcoString, usize>,
    /// How many more instructions are free before one costs a step.
    free_instructions: u8,
    /// For each loop over characters that is open, the slot that holds who acted before it.
    pub party_loops: Vec<Slot>,
    pub returns: Returns,
    pub original: Original,
    pub place: Place,
    pub warns_of_unused: bool,
    /// Whether a `d100` here reads from 0 to 99.
    pub percent_from_zero: bool,
    /// In a `dice` argument: the declarations whose values were taken at the call.
    pub captured: Vec<(SymbolId, Slot)>,
    /// The `dice` parameters read so far on this path, as written, with where.
    pub dice_read: Vec<(EcoString, Span)>,
    /// In an `expect`: where each compared value is to be kept.
    pub shown: Vec<(Span, Slot)>,
    /// In a test: the characters so far.
    pub cast: Vec<EcoString>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Ruleset,
    Test,
    Command,
    /// `--of` or `--until`.
    Question,
}

/// What `return` does here.
#[derive(Clone, Copy)]
pub enum Returns {
    /// Gives the rule's value. The span is that of the first value returned.
    Rule(SymbolId, Option<Span>),
    /// Takes no value, and gives this one.
    Only(Operand),
    Forbidden,
}

/// What `original` means here.
#[derive(Clone, Default)]
pub enum Original {
    #[default]
    Nothing,
    Declaration(SymbolId),
    Rows(Replaced),
}

impl From<Option<SymbolId>> for Original {
    fn from(replaced: Option<SymbolId>) -> Self {
        replaced.map_or(Self::Nothing, Self::Declaration)
    }
}

#[derive(Clone)]
pub struct Local {
    pub name: Name,
    pub slot: Slot,
    pub value_type: Type,
    pub kind: LocalKind,
    pub used: bool,
    hides: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalKind {
    Let,
    /// Named in text: `{n = 1d6}`.
    Insertion,
    Parameter,
    /// A name that need not be used, and cannot be changed.
    Given,
}

/// Where a value is, and its type.
#[derive(Clone)]
pub struct Typed {
    pub operand: Operand,
    pub value_type: Type,
}

impl Typed {
    /// Stands for a value that a reported mistake kept from being compiled.
    pub const LOST: Typed = Typed { operand: Operand::Nothing, value_type: Type::Unknown };
    pub const NOTHING: Typed = Typed { operand: Operand::Nothing, value_type: Type::Nothing };
}

impl Operand {
    pub(super) fn of(self, value_type: Type) -> Typed {
        Typed { operand: self, value_type }
    }
}

impl<'c, 'a> Emitter<'c, 'a> {
    pub fn new(cx: &'c mut Compiler<'a>) -> Self {
        Self {
            cx,
            name: EcoString::new(),
            blames_caller: false,
            code: Vec::with_capacity(8),
            next_slot: 0,
            slots: 0,
            locals: vec![],
            in_scope: FxHashMap::default(),
            free_instructions: 0,
            party_loops: vec![],
            returns: Returns::Forbidden,
            original: Original::Nothing,
            place: Place::Ruleset,
            warns_of_unused: false,
            percent_from_zero: false,
            captured: vec![],
            dice_read: vec![],
            shown: vec![],
            cast: vec![],
        }
    }

    pub fn finish(mut self, value: Operand, span: Span) -> Function {
        self.emit(Op::Return { value }, span);
        self.close_scope(0);
        self.code.shrink_to_fit();
        Function {
            name: self.name,
            code: self.code,
            slots: self.slots,
            blames_caller: self.blames_caller,
            ..Function::default()
        }
    }

    pub fn fail(&mut self, diagnostic: Diagnostic) -> Typed {
        // What was not compiled may well have used a name.
        self.warns_of_unused &= !diagnostic.is_error();
        self.cx.report(diagnostic);
        Typed::LOST
    }

    pub fn source(&self, span: Span) -> String {
        crate::words::shortened(self.cx.sources.text(span))
    }

    // Instructions

    pub fn emit(&mut self, op: Op, span: Span) -> usize {
        let steps = u8::from(self.free_instructions == 0);
        self.free_instructions = self.free_instructions.checked_sub(1).unwrap_or(11);
        self.code.push(Instruction { op, steps, in_party_loop: !self.party_loops.is_empty(), span });
        self.code.len() - 1
    }

    /// Makes the next instruction cost a step.
    pub fn charge(&mut self) {
        self.free_instructions = 0;
    }

    /// Emits an instruction that writes to a new slot.
    pub fn compute(&mut self, span: Span, op: impl FnOnce(Slot) -> Op) -> Slot {
        let to = self.slot();
        self.emit(op(to), span);
        to
    }

    pub fn apply(&mut self, builtin: Builtin, inputs: &[Operand], span: Span) -> Operand {
        Operand::Slot(self.compute(span, |to| Op::Apply { to, builtin, inputs: inputs.into() }))
    }

    pub fn call(&mut self, function: FunctionId, arguments: &[Operand], span: Span) -> Operand {
        Operand::Slot(self.compute(span, |to| Op::Call { to, function, arguments: arguments.into() }))
    }

    pub fn constant(&mut self, value: Value, span: Span) -> Operand {
        match value {
            Value::Number(number) if i32::try_from(number).is_ok() => Operand::Number(number as i32),
            Value::Bool(holds) => Operand::Bool(holds),
            value => Operand::Slot(self.compute(span, |to| Op::Constant { to, value })),
        }
    }

    pub fn copy(&mut self, to: Slot, from: Operand, span: Span) {
        self.emit(Op::Copy { to, from }, span);
    }

    /// A new slot that starts with this value.
    pub fn variable(&mut self, from: Operand, span: Span) -> Slot {
        self.compute(span, |to| Op::Copy { to, from })
    }

    /// Fails at run time where `condition` is `when`.
    pub fn fail_if(
        &mut self,
        (condition, when): (Operand, bool),
        code: Code,
        [message, help]: [Vec<TextPiece>; 2],
        span: Span,
    ) {
        let passes = self.jump_if(condition, !when, span);
        self.emit(Op::Fail(Box::new(Failure { code, message, help })), span);
        self.land(passes);
    }

    // Jumps

    pub fn here(&self) -> Pc {
        self.code.len() as Pc
    }

    pub fn jump(&mut self, span: Span) -> usize {
        self.emit(Op::Jump { target: 0 }, span)
    }

    pub fn jump_if(&mut self, condition: Operand, when: bool, span: Span) -> usize {
        self.emit(Op::JumpIf { condition, when, target: 0 }, span)
    }

    /// Makes an earlier jump come to the next instruction.
    pub fn land(&mut self, jump: usize) {
        let here = self.here();
        self.targets(jump).fill(here);
    }

    pub fn targets(&mut self, jump: usize) -> &mut [Pc] {
        self.code[jump].op.targets_mut()
    }

    // Slots and names

    pub fn slot(&mut self) -> Slot {
        self.next_slot += 1;
        self.slots = self.slots.max(self.next_slot);
        self.next_slot - 1
    }

    /// Frees the slots taken since `mark`, but for those of names that are still in scope.
    pub fn release(&mut self, mark: Slot) {
        self.next_slot = mark.max(self.locals.last().map_or(0, |local| local.slot + 1));
    }

    /// Runs `inner` with names and slots of its own.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, slots) = (self.locals.len(), self.next_slot);
        let result = crate::limits::with_stack(|| inner(self));
        self.close_scope(locals);
        self.next_slot = slots;
        result
    }

    fn close_scope(&mut self, outer: usize) {
        for Local { name, kind, used, .. } in self.leave_scope(outer) {
            if self.warns_of_unused && !used && matches!(kind, LocalKind::Let | LocalKind::Parameter) {
                let unused = Diagnostic::new(Code::Unused, name.span, format!("`{}` is never used", name.text));
                self.cx.report(unused.help("Take it out, or look for a place where you meant to use it."));
            }
        }
    }

    /// Takes the names since the first `outer` out of scope.
    pub fn leave_scope(&mut self, outer: usize) -> Vec<Local> {
        let inner = self.locals.split_off(outer);
        for local in inner.iter().rev() {
            match local.hides {
                Some(hidden) => self.in_scope.insert(local.name.key.clone(), hidden),
                None => self.in_scope.remove(&local.name.key),
            };
        }
        inner
    }

    pub fn bind(&mut self, name: &Name, slot: Slot, value_type: Type, kind: LocalKind) {
        let hides = self.in_scope.insert(name.key.clone(), self.locals.len());
        self.locals.push(Local { name: name.clone(), slot, value_type, kind, used: false, hides });
    }

    /// Binds a name that the user chose, which must be one that they may choose.
    pub fn declare(&mut self, name: &Name, slot: Slot, value_type: Type, kind: LocalKind) {
        self.check_local_name(name);
        self.bind(name, slot, value_type, kind);
    }

    pub fn check_local_name(&mut self, name: &Name) {
        let catalog = &self.cx.catalog;
        let same = catalog.find(std::slice::from_ref(name)).map(|(symbol, _)| &catalog.symbols[symbol]);
        let stat = same.filter(|symbol| {
            matches!(symbol.kind, SymbolKind::Stat(_)) && catalog.uses(name.span.file, symbol.span.file)
        });
        let reused = stat.map(|stat| {
            Diagnostic::new(Code::DuplicateName, name.span, format!("`{}` is already the name of a stat", name.text))
                .also(stat.span, "the stat")
                .help(format!(
                    "Choose another name here. To change the stat itself, write `{} = …` with no `let`.",
                    name.text
                ))
        });
        if let Some(mistake) = reused.or_else(|| super::declare::unusable(name)) {
            self.fail(mistake);
        }
    }

    /// Binds a name that the language supplies, unless the ruleset has its own use for it.
    pub fn offer(&mut self, word: &str, slot: Slot, value_type: Type, span: Span) {
        let name = Name { text: word.into(), key: word.into(), span };
        let is_own = self.local(&name).is_some_and(|local| self.locals[local].kind != LocalKind::Given);
        if !is_own && self.cx.catalog.find(std::slice::from_ref(&name)).is_none() {
            self.bind(&name, slot, value_type, LocalKind::Given);
        }
    }

    pub fn local(&self, name: &Name) -> Option<usize> {
        self.in_scope.get(&name.key).copied()
    }

    /// Gives the next slots to these parameters, and those slots back as arguments to pass on.
    pub fn take_parameters(&mut self, parameters: &[Parameter], should_be_used: bool) -> Vec<Operand> {
        let kind = if should_be_used { LocalKind::Parameter } else { LocalKind::Given };
        let take = |parameter: &Parameter| {
            let slot = self.slot();
            self.bind(&parameter.name, slot, parameter.value_type.clone(), kind);
            Operand::Slot(slot)
        };
        parameters.iter().map(take).collect()
    }
}
