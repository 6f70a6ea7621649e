//! The code that can run from some entry points, and the places in it where a command can go wrong.

use rustc_hash::FxHashSet;

use crate::machine::World;
use crate::program::{
    Arithmetic, Builtin, ClockId, Finding, Function, FunctionId, Instruction, LoopKind, Op, Operand, Pc, Program,
    Table, TableDie, TableKind, Value,
};

/// An instruction's place in a script.
pub type Site = (FunctionId, Pc);

pub struct Reach<'s> {
    /// Callers tend to come before what they call.
    pub functions: Vec<(FunctionId, &'s Function)>,
    /// The functions of `dice` values.
    pub deferred: Vec<FunctionId>,
    /// The clocks that move.
    pub clocks: Vec<ClockId>,
}

impl<'s> Reach<'s> {
    pub fn new(
        program: &Program,
        function: impl Fn(FunctionId) -> &'s Function,
        entries: impl IntoIterator<Item = FunctionId>,
    ) -> Self {
        let mut reach = Self { functions: vec![], deferred: vec![], clocks: vec![] };
        let (mut pending, mut seen): (Vec<_>, FxHashSet<_>) = (entries.into_iter().collect(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            reach.functions.push((id, function(id)));
            for Instruction { op, .. } in &function(id).code {
                pending.extend(op.callee());
                match *op {
                    Op::Defer { function, .. } => reach.deferred.push(function),
                    Op::Advance { clock } if !reach.clocks.contains(&clock) => {
                        reach.clocks.push(clock);
                        pending.extend(blocks_of(program, clock));
                    }
                    _ => {}
                }
            }
        }
        reach
    }

    pub fn ops(&self) -> impl Iterator<Item = &'s Op> {
        self.functions.iter().flat_map(|(_, function)| &function.code).map(|instruction| &instruction.op)
    }

    /// Every instruction that may fail, be refused, or go on for ever.
    pub fn risks(&self, program: &Program, start: &World) -> Vec<Site> {
        let recursive: FxHashSet<FunctionId> =
            self.functions.iter().filter(|(_, function)| function.recursive).map(|(id, _)| *id).collect();
        let (mut risks, mut small_steps) = (vec![], vec![]);
        let mut may_grow = start.stats.iter().chain(start.held.iter().flat_map(|held| &held.arguments)).any(is_vast);
        for &(id, function) in &self.functions {
            let mut sizes = Sizes::new(function);
            for (pc, Instruction { op, .. }) in (0..).zip(&function.code) {
                let sum = sizes.step(op, pc);
                may_grow |= sum == Sum::Any || brings_vast_number(op, program);
                small_steps.extend((sum == Sum::SmallStep).then_some((id, pc)));
                let is_risky = match op {
                    Op::Add { .. } | Op::Arithmetic { .. } => sum == Sum::Any,
                    Op::Apply { builtin, .. } => builtin.can_fail(),
                    Op::Text { doubles, .. } => *doubles,
                    Op::Roll { roll, .. } => !roll.computed.is_empty(),
                    Op::Pick { sides: operand, .. } | Op::Restock { hand: operand, .. } => operand.slot().is_some(),
                    Op::Store { low, high, .. } => low.slot().or(high.slot()).is_some(),
                    Op::Find { table, how, .. } => !always_finds(&program.tables[*table], *how),
                    Op::Call { function, .. } => recursive.contains(function),
                    Op::Loop { kind, .. } => *kind != LoopKind::Reroll,
                    other => {
                        matches!(other, Op::Fail(_) | Op::EnsureRow { .. } | Op::TimeLeft { .. } | Op::Extreme { .. })
                    }
                };
                risks.extend(is_risky.then_some((id, pc)));
            }
        }
        // Small steps alone run out of steps long before they overflow.
        risks.extend(small_steps.into_iter().filter(|_| may_grow));
        risks
    }
}

/// Below this, no number of steps that can be run adds up to an overflow.
const SMALL: f64 = (1 << 26) as f64;

fn is_vast(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.unsigned_abs() as f64 > SMALL * SMALL,
        Value::Row(row) => row.cells.iter().any(is_vast),
        other => other.items().iter().any(is_vast),
    }
}

fn brings_vast_number(op: &Op, program: &Program) -> bool {
    match op {
        Op::Constant { value, .. } => is_vast(value),
        Op::RowValue { table, .. } => program.tables[*table].rows.iter().any(|row| is_vast(&row.value)),
        Op::Roll { roll, .. } => !roll.computed.is_empty() || roll.term.largest_total() > SMALL * SMALL,
        Op::Apply { builtin, .. } => *builtin == Builtin::Sum,
        _ => false,
    }
}

/// Every function that a step of this clock may call.
pub fn blocks_of(program: &Program, id: ClockId) -> impl Iterator<Item = FunctionId> {
    let clock = &program.clocks[id];
    let conditions = program
        .conditions
        .iter()
        .flat_map(move |condition| condition.blocks_on(id).chain(condition.on_expiry.iter().copied()));
    conditions.chain(clock.each_character.iter().chain(&clock.shared).copied()).chain([program.settle])
}

fn always_finds(table: &Table, how: Finding) -> bool {
    let covers = |run: &(i64, i64)| table.rows_of(*run).all(|(_, row)| row.is_some());
    match (how, table.spans.first().zip(table.spans.last())) {
        _ if table.otherwise.is_some() => true,
        _ if table.kind == TableKind::Keys => false,
        (Finding::Rolled, _) if matches!(table.die, TableDie::Fixed(_)) => {
            table.fixed_totals().is_some_and(|runs| runs.iter().all(covers))
        }
        (Finding::Modified, Some((first, last))) => covers(&(first.low, last.high)),
        _ => covers(&(i64::MIN, i64::MAX)),
    }
}

/// How far an instruction's arithmetic can go.
#[derive(Clone, Copy, PartialEq)]
enum Sum {
    Safe,
    /// Adds something small to something unknown.
    SmallStep,
    Any,
}

/// How large each slot's number can be, within a straight run of code. It proves most sums safe
/// from overflow, so that no question has to follow them.
struct Sizes {
    /// Each slot's bound, and the instruction that set it.
    bounds: Vec<(f64, Pc)>,
    is_jumped_to: Vec<bool>,
    run_start: Pc,
}

impl Sizes {
    fn new(function: &Function) -> Self {
        let mut is_jumped_to = vec![false; function.code.len() + 1];
        for (pc, instruction) in (0..).zip(&function.code) {
            instruction
                .op
                .successors(pc)
                .filter(|&next| next != pc + 1)
                .for_each(|target| is_jumped_to[target as usize] = true);
        }
        Self { bounds: vec![(f64::INFINITY, 0); function.slots as usize], is_jumped_to, run_start: 0 }
    }

    fn step(&mut self, op: &Op, pc: Pc) -> Sum {
        self.run_start = if self.is_jumped_to[pc as usize] { pc } else { self.run_start };
        let size = |operand: &Operand| match *operand {
            Operand::Number(number) => f64::from(number).abs(),
            Operand::Slot(slot) if self.bounds[slot as usize].1 >= self.run_start => self.bounds[slot as usize].0,
            _ => f64::INFINITY,
        };
        let bound = match op {
            Op::Copy { from, .. } => size(from),
            Op::Constant { value: Value::Number(number), .. } => (*number as f64).abs(),
            Op::Roll { roll, .. } if roll.computed.is_empty() => roll.term.largest_total(),
            Op::Add { left, right, .. } | Op::Arithmetic { operator: Arithmetic::Subtract, left, right, .. } => {
                size(left) + size(right)
            }
            Op::Arithmetic { operator: Arithmetic::Multiply, left, right, .. } => size(left) * size(right),
            Op::Arithmetic { left, right: Operand::Number(divisor @ 1..), .. } => {
                (size(left) + f64::from(*divisor)).min(8.9e18)
            }
            _ => f64::INFINITY,
        };
        let sum = match op {
            Op::Arithmetic {
                operator: Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::DivideUp | Arithmetic::DivideNearest,
                ..
            } if bound.is_finite() => Sum::Safe,
            Op::Add { .. } | Op::Arithmetic { .. } if bound <= SMALL * SMALL => Sum::Safe,
            Op::Add { left, right, .. } | Op::Arithmetic { operator: Arithmetic::Subtract, left, right, .. }
                if size(left).min(size(right)) <= SMALL =>
            {
                Sum::SmallStep
            }
            Op::Add { .. } | Op::Arithmetic { .. } => Sum::Any,
            _ => Sum::Safe,
        };
        op.output().into_iter().for_each(|slot| self.bounds[slot as usize] = (bound, pc));
        sum
    }
}
