//! Puts the code of small functions in the place of their calls, which cost more than they do.

use crate::program::{Function, Instruction, Op, Operand, Pc, Slot};

const MOST_INSTRUCTIONS: usize = 24;

/// `functions` are by id.
pub fn with_helpers_inline(caller: &Function, functions: &[Function]) -> Function {
    let (mut code, mut starts, mut own, mut slots) = (Vec::<Instruction>::new(), vec![], vec![], caller.slots);
    for instruction in &caller.code {
        starts.push(code.len() as Pc);
        let body = match &instruction.op {
            Op::Call { to, function, arguments } => {
                let (callee, place) = (
                    &functions[function.index()],
                    Place { start: code.len() as Pc, first_slot: caller.slots, arguments, result: *to },
                );
                place.body(callee, instruction).inspect(|_| slots = slots.max(caller.slots + callee.slots))
            }
            _ => None,
        };
        own.extend(body.is_none().then_some(code.len()));
        code.extend(body.unwrap_or_else(|| vec![instruction.clone()]));
    }
    own.into_iter()
        .for_each(|pc| code[pc].op.targets_mut().iter_mut().for_each(|target| *target = starts[*target as usize]));
    Function { name: caller.name.clone(), code, slots, ..*caller }
}

/// Where a function's code is going.
struct Place<'a> {
    start: Pc,
    first_slot: Slot,
    arguments: &'a [Operand],
    result: Slot,
}

impl Place<'_> {
    /// Nothing, unless the function is short, returns only at its end, and does nothing but plain sums.
    fn body(&self, callee: &Function, call: &Instruction) -> Option<Vec<Instruction>> {
        let (last, before) = callee.code.split_last().filter(|_| callee.code.len() <= MOST_INSTRUCTIONS)?;
        let Op::Return { value } = last.op else { return None };
        let end = match value {
            Operand::Nothing if callee.blames_caller => Op::Jump { target: self.start + callee.code.len() as Pc },
            value => Op::Copy { to: self.result, from: self.operand(value) },
        };
        let moved = |instruction: &Instruction| {
            let span = if callee.blames_caller { call.span } else { instruction.span };
            Some(Instruction { op: self.op(&instruction.op)?, span, ..*instruction })
        };
        before.iter().map(moved).chain([Some(Instruction { op: end, ..*call })]).collect()
    }

    /// No function writes to its parameters, so the arguments can stand in for them.
    fn operand(&self, operand: Operand) -> Operand {
        operand.slot().map_or(operand, |slot| {
            self.arguments.get(slot as usize).copied().unwrap_or(Operand::Slot(self.first_slot + slot))
        })
    }

    fn op(&self, op: &Op) -> Option<Op> {
        let (own, read) = (|slot: Slot| self.first_slot + slot, |operand| self.operand(operand));
        let mut op = match *op {
            Op::Copy { to, from } => Op::Copy { to: own(to), from: read(from) },
            Op::Add { to, left, right } => Op::Add { to: own(to), left: read(left), right: read(right) },
            Op::Arithmetic { to, operator, left, right } => {
                Op::Arithmetic { to: own(to), operator, left: read(left), right: read(right) }
            }
            Op::Load { to, stat } => Op::Load { to: own(to), stat },
            Op::Store { stat, value, low, high } => {
                Op::Store { stat, value: read(value), low: read(low), high: read(high) }
            }
            Op::Has { to, condition, ref arguments } if arguments.is_empty() => {
                Op::Has { to: own(to), condition, arguments: [].into() }
            }
            Op::Jump { target } => Op::Jump { target },
            Op::JumpIf { condition, when, target } => Op::JumpIf { condition: read(condition), when, target },
            _ => return None,
        };
        op.targets_mut().iter_mut().for_each(|target| *target += self.start);
        Some(op)
    }
}
