//! What each instruction reads, writes, calls and jumps to, for the passes that analyse code.

use super::{Effects, FunctionId, Op, Operand, Pc, Slot, TextPiece};
use crate::diagnostic::Code;

impl Op {
    /// Visits each slot whose value decides what this does. What only the trace shows is left out.
    pub fn each_input(&self, mut visit: impl FnMut(Slot)) {
        let mut read = |operands: &[Operand]| operands.iter().filter_map(Operand::slot).for_each(&mut visit);
        let slot = |slot: &Slot| Operand::Slot(*slot);
        match self {
            Op::Copy { from: one, .. }
            | Op::JumpIf { condition: one, .. }
            | Op::Return { value: one }
            | Op::Pick { sides: one, .. }
            | Op::Find { key: one, .. }
            | Op::Restock { hand: one, .. }
            | Op::Become { who: one }
            | Op::Said { text: one, .. } => read(&[*one]),
            Op::Add { left, right, .. }
            | Op::Arithmetic { left, right, .. }
            | Op::Compare { left, right, .. }
            | Op::JumpUnless { left, right, .. } => {
                read(&[*left, *right]);
            }
            Op::Apply { inputs: many, .. }
            | Op::Call { arguments: many, .. }
            | Op::Defer { captures: many, .. }
            | Op::Has { arguments: many, .. }
            | Op::TimeLeft { arguments: many, .. }
            | Op::Lose { arguments: many, .. } => read(many),
            Op::Switch { row: one, .. }
            | Op::Invoke { dice: one, .. }
            | Op::Side { split: one, .. }
            | Op::Extreme { dice: one, .. }
            | Op::Choose { drawn: Some(one), .. }
            | Op::RowValue { row: one, .. }
            | Op::Enter { row: one, .. }
            | Op::TakeCard { face: one, .. } => read(&[slot(one)]),
            Op::Text { pieces, .. } | Op::Say { pieces } => pieces.iter().for_each(|piece| read(&[piece.operand()])),
            Op::Fail(failure) => failure.message.iter().chain(&failure.help).for_each(|piece| read(&[piece.operand()])),
            Op::Split { sides, .. } => read(&sides.map(Operand::Slot)),
            Op::Push { list, item } => read(&[slot(list), *item]),
            Op::Mark { set: drawn, row } | Op::IsRepeat { row, drawn, .. } => read(&[slot(drawn), slot(row)]),
            Op::Roll { roll, .. } => roll.computed.iter().for_each(|(_, part)| read(&[*part])),
            Op::EnsureRow { drawn, inputs, .. } => [&[slot(drawn)], &inputs[..]].into_iter().for_each(read),
            Op::Store { value, low, high, .. } => read(&[*value, *low, *high]),
            Op::Gain(gain) => {
                [&gain.arguments[..], gain.duration.map(|(count, _)| count).as_slice()].into_iter().for_each(read)
            }
            _ => {}
        }
    }

    pub fn output(&self) -> Option<Slot> {
        match self {
            Op::Copy { to, .. }
            | Op::Constant { to, .. }
            | Op::Add { to, .. }
            | Op::Arithmetic { to, .. }
            | Op::Compare { to, .. }
            | Op::Apply { to, .. }
            | Op::Text { to, .. }
            | Op::Push { list: to, .. }
            | Op::Mark { set: to, .. }
            | Op::Call { to, .. }
            | Op::Defer { to, .. }
            | Op::Invoke { to, .. }
            | Op::Split { to, .. }
            | Op::Side { to, .. }
            | Op::Extreme { to, .. }
            | Op::Roll { to, .. }
            | Op::Pick { to, .. }
            | Op::Choose { to, .. }
            | Op::Deal { to, .. }
            | Op::Find { to, .. }
            | Op::RowValue { to, .. }
            | Op::IsRepeat { to, .. }
            | Op::TakeCard { to, .. }
            | Op::CardsLeft { to, .. }
            | Op::Reached { to, .. }
            | Op::Load { to, .. }
            | Op::Has { to, .. }
            | Op::Held { to, .. }
            | Op::TimeLeft { to, .. }
            | Op::Who { to }
            | Op::Members { to, .. }
            | Op::Name { to }
            | Op::Said { to, .. } => Some(*to),
            _ => None,
        }
    }

    /// Where it may jump to.
    pub fn targets_mut(&mut self) -> &mut [Pc] {
        match self {
            Op::Jump { target }
            | Op::JumpIf { target, .. }
            | Op::JumpUnless { target, .. }
            | Op::Loop { target, .. } => std::slice::from_mut(target),
            Op::Switch { targets, .. } => targets,
            _ => &mut [],
        }
    }

    /// The instructions that may run after this one, which stands at `pc`.
    pub fn successors(&self, pc: Pc) -> impl Iterator<Item = Pc> {
        let (targets, goes_on): (&[Pc], bool) = match self {
            Op::Jump { target } | Op::Loop { target, .. } => (std::slice::from_ref(target), false),
            Op::JumpIf { target, .. } | Op::JumpUnless { target, .. } => (std::slice::from_ref(target), true),
            Op::Switch { targets, .. } => (targets, true),
            Op::Return { .. } => (&[], false),
            _ => (&[], true),
        };
        targets.iter().copied().chain(goes_on.then_some(pc + 1))
    }

    /// The function that it calls, or leaves to be called later.
    pub fn callee(&self) -> Option<FunctionId> {
        match self {
            Op::Call { function, .. } | Op::Defer { function, .. } => Some(*function),
            _ => None,
        }
    }

    pub fn is_chance(&self) -> bool {
        matches!(self, Op::Roll { .. } | Op::Pick { .. } | Op::Choose { .. } | Op::Deal { .. })
    }

    /// What it does apart from its calls.
    pub fn effects(&self) -> Effects {
        match self {
            Op::Roll { .. } | Op::Pick { .. } | Op::Choose { .. } | Op::Deal { .. } => Effects::ROLLS,
            Op::Store { .. } | Op::Gain(_) | Op::Lose { .. } | Op::Shuffle { .. } | Op::TakeCard { .. } => {
                Effects::CHANGES
            }
            Op::BeginStep { .. } => Effects::CHANGES | Effects::MOVES_TIME,
            Op::Load { .. }
            | Op::Has { .. }
            | Op::Held { .. }
            | Op::TimeLeft { .. }
            | Op::CardsLeft { .. }
            | Op::Members { .. }
            | Op::Name { .. } => Effects::READS,
            Op::Fail(failure) if failure.code == Code::Refused => Effects::REFUSES,
            _ => Effects::empty(),
        }
    }
}

impl Operand {
    pub fn slot(&self) -> Option<Slot> {
        if let Operand::Slot(slot) = self { Some(*slot) } else { None }
    }
}

impl TextPiece {
    fn operand(&self) -> Operand {
        match self {
            TextPiece::Plain(_) => Operand::Nothing,
            TextPiece::Value(operand) | TextPiece::Quoted(operand) | TextPiece::Columns(operand) => *operand,
        }
    }
}
