//! Builds one function: its instructions, its slots, and the names in scope.

use std::rc::Rc;

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::catalog::SymbolId;
use super::compiler::Compiler;
use super::original::Replaced;
use super::scope::Local;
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
    pub slots: Slot,
    pub locals: Vec<Local>,
    /// The innermost local of each name.
    pub in_scope: FxHashMap<EcoString, usize>,
    /// The `let`s and parameters whose scope has ended with no use of them.
    pub unused: Vec<Name>,
    /// Whether this statement has had a value of the wrong type, so that its others prove nothing.
    pub mistyped: bool,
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
    pub captured: FxHashMap<SymbolId, Slot>,
    /// The `dice` parameters read so far on this path, as written, with where.
    pub dice_read: Vec<(EcoString, Span)>,
    /// In an `expect`: where each compared value is to be kept.
    pub shown: Vec<(Span, Slot)>,
    /// In a test: the name of each character so far, by its folded form.
    pub cast: Option<Rc<IndexMap<EcoString, EcoString>>>,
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
            unused: vec![],
            mistyped: false,
            free_instructions: 0,
            party_loops: vec![],
            returns: Returns::Forbidden,
            original: Original::Nothing,
            place: Place::Ruleset,
            warns_of_unused: false,
            percent_from_zero: false,
            captured: FxHashMap::default(),
            dice_read: vec![],
            shown: vec![],
            cast: None,
        }
    }

    pub fn finish(mut self, value: Operand, span: Span) -> Function {
        self.emit(Op::Return { value }, span);
        self.close_scope(0);
        self.warn_of_unused();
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
        if diagnostic.code == Code::TypeMismatch && std::mem::replace(&mut self.mistyped, true) {
            self.cx.mistakes += 1;
        } else {
            self.cx.report(diagnostic);
        }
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

    /// Starts a statement, a row or a round of a loop: its first instruction costs a step.
    pub fn charge(&mut self) {
        (self.free_instructions, self.mistyped) = (0, false);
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
}
