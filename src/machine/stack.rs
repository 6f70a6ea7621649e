//! Frames and their slots. They live on the heap, so no ruleset can overflow the native stack.

use crate::program::{FunctionId, Operand, Pc, Slot, Value};

#[derive(Debug, Clone, Default)]
pub struct Stack {
    pub frames: Vec<Frame>,
    /// May run on past the top frame. Code writes a slot before reading it, so stale values do no harm.
    pub slots: Vec<Value>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Frame {
    pub function: FunctionId,
    /// The next instruction.
    pub pc: Pc,
    /// Where its slots start.
    pub base: usize,
    /// The caller's slot for what it returns.
    pub result: Option<Slot>,
}

impl Stack {
    /// Makes this the start of a call to `function`.
    #[inline]
    pub fn start(&mut self, function: FunctionId, arguments: &[Value]) {
        self.frames.clear();
        self.frames.push(Frame { function, ..Frame::default() });
        if !arguments.is_empty() {
            self.reach(arguments.len());
            self.slots[..arguments.len()].clone_from_slice(arguments);
        }
    }

    /// Makes sure that there are this many slots.
    #[inline(always)]
    pub fn reach(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.grow(slots);
        }
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        self.slots.resize(slots, Value::Nothing);
    }
}

/// The slots of the running frame.
pub struct Slots<'s>(pub &'s mut [Value]);

impl Slots<'_> {
    #[inline(always)]
    pub fn at(&self, slot: Slot) -> &Value {
        &self.0[slot as usize]
    }

    #[inline(always)]
    pub fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Slot(slot) => match self.at(slot) {
                Value::Number(number) => Value::Number(*number),
                other => other.clone(),
            },
            Operand::Number(number) => Value::Number(number.into()),
            Operand::Bool(holds) => Value::Bool(holds),
            Operand::Nothing => Value::Nothing,
        }
    }

    pub fn values<T: FromIterator<Value>>(&self, operands: &[Operand]) -> T {
        operands.iter().map(|&operand| self.value(operand)).collect()
    }

    #[inline(always)]
    pub fn number_or(&self, operand: Operand, default: i64) -> i64 {
        match operand {
            Operand::Slot(slot) => self.at(slot).as_number().unwrap_or(default),
            Operand::Number(number) => number.into(),
            _ => default,
        }
    }

    #[inline(always)]
    pub fn number(&self, operand: Operand) -> i64 {
        self.number_or(operand, 0)
    }

    #[inline(always)]
    pub fn holds(&self, operand: Operand) -> bool {
        match operand {
            Operand::Slot(slot) => matches!(self.at(slot), Value::Bool(true)),
            other => other == Operand::Bool(true),
        }
    }

    /// The position of a row.
    #[inline(always)]
    pub fn row(&self, slot: Slot) -> u32 {
        self.at(slot).number() as u32
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Value) {
        self.0[slot as usize].replace(value);
    }
}

impl Value {
    /// Assigns, without a call to drop the old value where it owns nothing.
    #[inline(always)]
    pub(crate) fn replace(&mut self, value: Value) {
        if matches!(self, Value::Nothing | Value::Number(_) | Value::Bool(_)) {
            std::mem::forget(std::mem::replace(self, value));
        } else {
            *self = value;
        }
    }
}
