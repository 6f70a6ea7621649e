//! The instruction loop, and calls and returns.

use std::sync::Arc;

use ecow::EcoVec;

use super::{Code, Frame, Machine, Pause, Sink, Slots, Stack};
use crate::diagnostic::{self, Diagnostic};
use crate::limits::{CALL_DEPTH, VALUE_BYTES};
use crate::program::{
    Arithmetic, Builtin, Effects, Function, FunctionId, LoopKind, Op, Operand, Slot, Unrolled, Value, too_big,
};

/// How the running frame stops being the one that runs.
enum Transfer<'a> {
    Call { function: FunctionId, arguments: Arguments<'a>, result: Option<Slot> },
    Return(Value),
    Pause(Pause),
}

enum Arguments<'a> {
    Operands(&'a [Operand]),
    Captured(Arc<Unrolled>),
    Held(EcoVec<Value>),
}

impl<'a, C: Code, S: Sink> Machine<'a, C, S> {
    /// Runs until the bottom frame returns, or the machine has to pause.
    /// If `resumed`, the next instruction runs even though it is one to pause at.
    ///
    /// After a failure, the stack is as it was when the failing instruction had been read.
    #[inline(always)]
    pub fn run(&mut self, stack: &mut Stack, mut resumed: bool) -> Result<Pause, Diagnostic> {
        let Some(mut frame) = stack.frames.pop() else { return Ok(Pause::Done(Value::Nothing)) };
        let mut function = self.code.function(frame.function);
        stack.reach(frame.base + function.slots as usize);
        let stop = loop {
            let slots = Slots(&mut stack.slots[frame.base..]);
            let at_bottom = stack.frames.is_empty();
            match self.run_frame(function, &mut frame.pc, slots, std::mem::take(&mut resumed), at_bottom) {
                Ok(Transfer::Return(value)) => {
                    let Some(caller) = stack.frames.pop() else { return Ok(Pause::Done(value)) };
                    if let Some(slot) = frame.result {
                        stack.slots[caller.base + slot as usize].replace(value);
                    }
                    (frame, function) = (caller, self.code.function(caller.function));
                }
                Ok(Transfer::Call { .. }) if stack.frames.len() >= CALL_DEPTH => break Err(calls_too_deep()),
                Ok(Transfer::Call { function: id, arguments, result }) => {
                    let base = frame.base + function.slots as usize;
                    function = self.code.function(id);
                    pass(arguments, stack, frame.base, base, function.slots as usize);
                    stack.frames.push(std::mem::replace(&mut frame, Frame { function: id, pc: 0, base, result }));
                    if C::FORKS && function.effects.contains(Effects::ROLLS) {
                        break Ok(Pause::Called);
                    }
                }
                Ok(Transfer::Pause(pause)) => break Ok(pause),
                Err(failure) => break Err(failure),
            }
        };
        stack.frames.push(frame);
        stop
    }

    #[inline(always)]
    fn run_frame(
        &mut self,
        function: &'a Function,
        pc: &mut u32,
        mut slots: Slots,
        mut resumed: bool,
        at_bottom: bool,
    ) -> Result<Transfer<'a>, Diagnostic> {
        loop {
            let instruction = &function.code[*pc as usize];
            if C::FORKS && !std::mem::take(&mut resumed) && at_bottom && self.forks_at(&instruction.op) {
                return Ok(Transfer::Pause(Pause::Fork));
            }
            *pc += 1;
            self.spend(instruction.steps.into())?;
            match instruction.op {
                Op::Copy { to, from } => slots.set(to, slots.value(from)),
                Op::Constant { to, ref value } => slots.set(to, value.clone()),
                Op::Add { to, left, right } => {
                    slots.set(to, Arithmetic::Add.apply(slots.number(left), slots.number(right))?.into())
                }
                Op::Arithmetic { to, operator, left, right } => {
                    slots.set(to, operator.apply(slots.number(left), slots.number(right))?.into())
                }
                Op::Jump { target } | Op::Loop { target, .. } => *pc = target,
                Op::JumpIf { condition, when, target } => {
                    if slots.holds(condition) == when {
                        *pc = target;
                    }
                }
                Op::JumpUnless { comparison, left, right, target } => {
                    if !comparison.holds(slots.number(left).cmp(&slots.number(right))) {
                        *pc = target;
                    }
                }
                Op::Switch { row, ref targets, .. } => {
                    *pc = targets.get(slots.row(row) as usize).copied().unwrap_or(*pc)
                }
                Op::Call { to, function, ref arguments } => {
                    return Ok(Transfer::Call {
                        function,
                        arguments: Arguments::Operands(arguments),
                        result: Some(to),
                    });
                }
                Op::Return { value } => return Ok(Transfer::Return(slots.value(value))),
                Op::Invoke { to, dice } => {
                    if let Value::Dice(dice) = slots.at(dice) {
                        return Ok(Transfer::Call {
                            function: dice.function,
                            arguments: Arguments::Captured(dice.clone()),
                            result: Some(to),
                        });
                    }
                }
                Op::Advance { .. } => {
                    if let Some((function, arguments)) = self.advance()? {
                        *pc -= 1;
                        return Ok(Transfer::Call { function, arguments: Arguments::Held(arguments), result: None });
                    }
                }
                Op::Test(_) => return Ok(Transfer::Pause(Pause::Test)),
                Op::Roll { to, ref roll } => slots.set(to, self.roll(roll, &slots)?),
                Op::Choose { to, table, .. } => slots.set(to, self.choose(table)?.into()),
                Op::Find { to, table, key, how } => {
                    slots.set(to, i64::from(self.find(table, key, how, &slots)?).into())
                }
                Op::RowValue { to, table, row } => {
                    slots.set(to, self.program().tables[table].rows[slots.row(row) as usize].value.clone())
                }
                Op::Enter { table, row, key, how } => self.enter(table, slots.row(row), || slots.value(key), how),
                Op::Leave { table, value } => self.leave(table, || slots.value(value)),
                Op::Load { to, stat } => slots.set(to, self.load(stat)?),
                Op::Store { stat, value, low, high } => self.store(
                    stat,
                    slots.value(value),
                    slots.number_or(low, i64::MIN),
                    slots.number_or(high, i64::MAX),
                )?,
                Op::Has { to, condition, ref arguments } => {
                    slots.set(to, Value::Bool(!self.matching(condition, arguments, &slots)?.is_empty()))
                }
                Op::Say { ref pieces } => self.say(pieces, &slots)?,
                Op::Note(ref note) => {
                    if S::TRACES {
                        self.note(note, &slots);
                    }
                }
                ref rare => self.step(rare, &mut slots)?,
            }
        }
    }

    /// The instructions that are not worth a place in the loop itself.
    #[inline(never)]
    fn step(&mut self, op: &Op, slots: &mut Slots) -> Result<(), Diagnostic> {
        let (to, value) = match *op {
            Op::Compare { to, comparison, left, right } => {
                let (left, right) = (slots.value(left), slots.value(right));
                self.spend_on(left.size())?;
                (to, Value::Bool(comparison.holds(left.compare(&right))))
            }
            Op::Apply { to, builtin, ref inputs } => (to, self.apply(builtin, inputs, slots)?),
            Op::Text { to, ref pieces, .. } => (to, Value::Text(self.text(pieces, slots)?)),
            Op::Push { list, item } => return self.push(list, item, slots),
            Op::Fail(ref failure) => return Err(self.failure(failure, slots)),
            Op::Defer { to, function, ref captures } => {
                (to, Value::Dice(Arc::new(Unrolled { function, captured: slots.values(captures) })))
            }
            Op::Extreme { to, dice, end } => (to, self.extreme(slots.at(dice), end)?.into()),
            Op::Pick { to, sides } => (to, self.pick(slots.number(sides))?.into()),
            Op::Said { to, text } => (to, Value::Bool(self.sink.has_said(&slots.value(text).text()))),
            Op::Reached { to, watch } => (to, Value::Bool(self.party.world.reached >> watch & 1 == 1)),
            Op::Held { .. }
            | Op::TimeLeft { .. }
            | Op::Gain(_)
            | Op::Lose { .. }
            | Op::Who { .. }
            | Op::Become { .. }
            | Op::Members { .. }
            | Op::Name { .. } => {
                return self.character_step(op, slots);
            }
            Op::BeginStep { clock } => return self.begin_step(clock),
            _ => return self.table_step(op, slots),
        };
        slots.set(to, value);
        Ok(())
    }

    fn forks_at(&self, op: &Op) -> bool {
        match op {
            Op::Call { function, .. } => self.code.function(*function).effects.contains(Effects::ROLLS),
            Op::Invoke { .. } | Op::Advance { .. } => true,
            Op::Loop { kind, .. } => self.pauses_at_loops || *kind == LoopKind::Reroll,
            op => op.is_chance(),
        }
    }

    fn apply(&mut self, builtin: Builtin, inputs: &[Operand], slots: &Slots) -> Result<Value, Diagnostic> {
        let values = &mut self.scratch.inputs;
        values.extend(inputs.iter().map(|&input| slots.value(input)));
        let read = if matches!(builtin, Builtin::Len | Builtin::Item | Builtin::At | Builtin::Cell) {
            0
        } else {
            Value::size_of_all(values)
        };
        let result = if read > 2 * VALUE_BYTES { Err(too_big()) } else { builtin.apply(values) };
        values.clear();
        let result = result?;
        let made = result.size();
        self.spend_on(read.max(made))?;
        if made > VALUE_BYTES { Err(too_big()) } else { Ok(result) }
    }

    fn push(&mut self, list: Slot, item: Operand, slots: &mut Slots) -> Result<(), Diagnostic> {
        let item = slots.value(item);
        self.spend_on(item.size())?;
        if let Value::List(items) = &mut slots.0[list as usize] {
            items.push(item);
            // Measuring only as the list doubles keeps the measuring linear.
            if items.len().is_power_of_two() && Value::size_of_all(items) > VALUE_BYTES {
                return Err(too_big());
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Diagnostic> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(out_of_steps)?;
        Ok(())
    }

    /// Pays for handling this many bytes: a step for each list item or short piece of text.
    #[inline]
    pub(super) fn spend_on(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.spend(bytes as u64 / 10)
    }
}

#[inline(always)]
fn pass(arguments: Arguments, stack: &mut Stack, caller: usize, callee: usize, slots: usize) {
    let values: &[Value] = match &arguments {
        Arguments::Operands(operands) => {
            stack.reach(callee + slots.max(operands.len()));
            let (below, own) = stack.slots.split_at_mut(callee);
            let callers = Slots(&mut below[caller..]);
            return own.iter_mut().zip(*operands).for_each(|(slot, &operand)| slot.replace(callers.value(operand)));
        }
        Arguments::Captured(dice) => &dice.captured,
        Arguments::Held(arguments) => arguments,
    };
    stack.reach(callee + slots.max(values.len()));
    stack.slots[callee..callee + values.len()].clone_from_slice(values);
}

#[cold]
fn out_of_steps() -> Diagnostic {
    Diagnostic::unplaced(diagnostic::Code::TooManySteps, "this command takes too many steps, and may never end")
        .help("Look for a `while` whose condition stays true. If the work is real, allow more with `--max-steps`.")
}

#[cold]
pub fn calls_too_deep() -> Diagnostic {
    Diagnostic::unplaced(diagnostic::Code::CallDepth, "rules and tables call one another more than 1,000 deep")
        .help("A rule or table that calls itself needs a way out: an `if`, or a row that does not call it again.")
}
