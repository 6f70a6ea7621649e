//! The code that a simulation runs: every roll of the whole script, but nothing that is only said or never asked about.

use super::inline::with_helpers_inline;
use super::inquiry::{Inquiry, Reading};
use super::needs::Criteria;
use super::reach::Reach;
use super::slice::Slice;
use crate::diagnostic::{self, Diagnostic};
use crate::dice::Budget;
use crate::machine::Code;
use crate::program::{Function, FunctionId, Instruction, Op, Pc, Script};

pub struct Pruned<'s> {
    script: &'s Script,
    /// By id.
    functions: Vec<Function>,
}

impl Code for Pruned<'_> {
    #[inline]
    fn script(&self) -> &Script {
        self.script
    }

    #[inline]
    fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id]
    }
}

impl<'s> Pruned<'s> {
    pub fn new(Inquiry { script, plan, measures, tables, start, .. }: &'s Inquiry) -> Result<Self, Diagnostic> {
        let readings: Vec<Reading> = measures.iter().map(|measure| measure.reading).collect();
        let questions = readings.iter().filter_map(|reading| reading.function());
        let reach = Reach::new(&script.program, |id| script.function(id), plan.functions().chain(questions));
        let risks = &reach.risks(&script.program, &start.world);
        let criteria = Criteria { risks, tables, rolls: true, ..Criteria::reading(plan, &readings) };
        let slice =
            Slice::new(script, &reach, &criteria, &mut Budget::new(20_000_000_000, 500 << 20)).map_err(|_| {
                Diagnostic::new(diagnostic::Code::TooBig, plan.span, "this runs a rule that is too long to simulate")
                    .help("Split it into shorter rules.")
            })?;
        let ids = (0..script.program.functions.len() + script.functions.len()).map(FunctionId::new);
        let mut functions: Vec<Function> = ids.map(|id| close_up(slice.function(id))).collect();
        // Twice, since a bound often calls a define.
        for &(id, _) in [&reach.functions, &reach.functions].into_iter().flatten() {
            functions[id] = close_up(&with_helpers_inline(&functions[id], &functions));
        }
        Ok(Self { script, functions })
    }
}

/// A slice keeps every instruction in its place, with jumps between. This leaves out the jumps that it can.
fn close_up(function: &Function) -> Function {
    let code = &function.code;
    let mut is_reached = vec![false; code.len()];
    is_reached[0] = true;
    // Only a loop jumps backward, to where it has already been.
    for (pc, instruction) in (0..).zip(code) {
        if is_reached[pc as usize] {
            instruction.op.successors(pc).for_each(|next| is_reached[next as usize] = true);
        }
    }
    let reached: Vec<usize> = (0..code.len()).filter(|&pc| is_reached[pc]).collect();
    let is_idle = |index: usize| matches!(code[reached[index]].op, Op::Jump { target } if reached.get(index + 1) == Some(&(target as usize)));
    let kept: Vec<usize> = (0..reached.len()).filter(|&index| !is_idle(index)).map(|index| reached[index]).collect();
    let moved = |&pc: &usize| {
        let mut instruction: Instruction = code[pc].clone();
        instruction
            .op
            .targets_mut()
            .iter_mut()
            .for_each(|target| *target = kept.partition_point(|&own| own < *target as usize) as Pc);
        instruction
    };
    Function { name: function.name.clone(), code: kept.iter().map(moved).collect(), ..*function }
}
