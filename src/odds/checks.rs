//! Finds rolls that only decide a comparison, such as `d20 + bonus >= 10`. However many totals such a roll
//! has, only two outcomes need to be run.

use super::needs::FunctionNeeds;
use super::slice::Slice;
use crate::dice::Comparison;
use crate::machine::Code;
use crate::program::{Arithmetic, Effects, FunctionId, Op, Operand, Pc, Slot};

const MOST_INSTRUCTIONS: usize = 24;

/// The comparison that a roll goes into.
#[derive(Clone, Copy)]
pub struct Check {
    pub at: Pc,
    pub comparison: Comparison,
    pub sides: [Operand; 2],
    /// How much the left side gains on the right for each point of the roll: 1 or -1.
    pub slope: i64,
}

/// The check of the roll at `pc`, if its total is only added to other numbers, compared, and then forgotten.
pub fn check_of(slice: &Slice, function: FunctionId, mut pc: Pc) -> Option<Check> {
    let (code, needs) = (&slice.function(function).code, slice.needs(function));
    let Op::Roll { to, ref roll } = code[pc as usize].op else { return None };
    // The one slot that depends on the roll, and its slope.
    let (mut rolled, mut slope) = (Some(to).filter(|_| !roll.gives_faces)?, 1);
    for _ in 0..MOST_INSTRUCTIONS {
        pc = code[pc as usize].op.successors(pc).next()?;
        let (op, is_rolled) = (&code[pc as usize].op, |operand: Operand| operand.slot() == Some(rolled));
        let mut reads = 0;
        op.each_input(|slot| reads += usize::from(slot == rolled));
        let is_last_read = reads == 1 && (op.output() == Some(rolled) || is_dead_after(needs, op, pc, rolled));
        match *op {
            Op::JumpUnless { comparison, left, right, .. } if is_last_read => {
                return Some(Check {
                    at: pc,
                    comparison,
                    sides: [left, right],
                    slope: if is_rolled(left) { slope } else { -slope },
                });
            }
            Op::Add { to, .. } | Op::Copy { to, .. } if is_last_read => rolled = to,
            Op::Arithmetic { to, operator: Arithmetic::Subtract, left, .. } if is_last_read => {
                (rolled, slope) = (to, if is_rolled(left) { slope } else { -slope })
            }
            _ if reads > 0 || op.output() == Some(rolled) => return None,
            Op::Call { function, .. } if !slice.function(function).effects.contains(Effects::ROLLS) => {}
            Op::Jump { .. }
            | Op::Load { .. }
            | Op::Add { .. }
            | Op::Arithmetic { .. }
            | Op::Find { .. }
            | Op::RowValue { .. } => {}
            _ => return None,
        }
    }
    None
}

fn is_dead_after(needs: &FunctionNeeds, op: &Op, pc: Pc, slot: Slot) -> bool {
    op.successors(pc).all(|next| !needs.is_live(next, slot))
}
