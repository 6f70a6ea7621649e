//! Runs the machine over every outcome of a call. States that meet and are equal become one.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::checks::{Check, check_of};
use super::forks::Forks;
use super::reach::Site;
use super::slice::Slice;
use crate::diagnostic::{Diagnostic, Span};
use crate::dice::{Budget, Chance, Count, Merger, Roller, TooLarge};
use crate::limits::{CALL_DEPTH, with_stack};
use crate::machine::{
    Code, Frame, Machine, Party, Pause, Scratch, Sink, Slots, Stack, Surveyor, World, calls_too_deep, locate,
};
use crate::program::{FunctionId, LoopKind, Op, Pc, TableId, Value};

const WORK_PER_STEP: u64 = 20;

/// A position in [`Explorer::worlds`].
pub type WorldId = u32;
/// A position in [`Explorer::failures`].
pub type FailureId = usize;

/// The ways that a call can end.
pub struct Outcomes<C> {
    pub ends: Vec<((WorldId, Value), Chance<C>)>,
    pub failures: Vec<(FailureId, Chance<C>)>,
    /// The chance of what was cut from endless explosions, loops and recursion.
    pub cut: Chance<C>,
}

/// All that can differ between two states at one instruction: the world, and the slots that are still to be read.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    world: WorldId,
    values: Vec<Value>,
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// A branch that may be endless is cut once its chance is below this.
    pub tolerance: f64,
    pub max_steps: u64,
    /// Whether only what is possible matters, and not how likely it is.
    pub only_possible: bool,
    /// Off only for checking that merging changes no answer.
    pub merges: bool,
    pub surveyor: Surveyor,
}

pub struct Explorer<'a, C> {
    slice: &'a Slice<'a>,
    settings: Settings,
    pub budget: &'a mut Budget,
    pub worlds: IndexSet<World, FxBuildHasher>,
    pub failures: IndexMap<Site, Diagnostic, FxBuildHasher>,
    pub forks: Forks<C>,
    pub entered: Entered,
    /// The most states that one instruction has had, and its place.
    pub widest: (usize, Span),
    /// Each call's outcomes, and how likely the call was taken to be when they were worked out.
    memo: FxHashMap<(FunctionId, State), (f64, Rc<Outcomes<C>>)>,
    checks: FxHashMap<Site, Option<Check>>,
    bytes: usize,
    depth: usize,
    // What the machine works on. `loaded` is the world that `party` holds, if that is unchanged.
    party: Party,
    loaded: Option<WorldId>,
    stack: Stack,
    scratch: Scratch,
    roller: Roller,
    state: State,
}

/// The rows that have come up in any outcome.
#[derive(Default)]
pub struct Entered(pub FxHashSet<(TableId, u32)>);

impl Sink for Entered {
    fn row(&mut self, table: TableId, row: u32) {
        self.0.insert((table, row));
    }
}

/// One call being explored.
struct Call<C> {
    function: FunctionId,
    /// The chance of coming to this call at all.
    weight: f64,
    waiting: BTreeMap<Pc, Waiting<C>>,
    ends: Merger<(WorldId, Value), C>,
    failures: Merger<FailureId, C>,
    cut: Chance<C>,
    bytes: usize,
}

/// The states at one instruction. Unless states merge, a serial number keeps each apart.
struct Waiting<C> {
    states: IndexMap<State, Chance<C>, FxBuildHasher>,
    bytes: usize,
}

impl<'a, C: Count> Explorer<'a, C> {
    /// `start` is world 0.
    pub fn new(slice: &'a Slice, start: &Party, settings: Settings, budget: &'a mut Budget) -> Self {
        let (worlds, party, roller) =
            (IndexSet::from_iter([start.world.clone()]), start.clone(), Roller::Given(Default::default()));
        let (checks, entered, failures, widest, memo, stack, scratch, state) = Default::default();
        let forks = Forks::new(settings);
        Self {
            slice,
            settings,
            budget,
            worlds,
            failures,
            forks,
            entered,
            widest,
            memo,
            checks,
            bytes: 0,
            depth: 0,
            party,
            loaded: Some(0),
            stack,
            scratch,
            roller,
            state,
        }
    }

    /// Every outcome of calling a function in a world.
    pub fn outcomes(
        &mut self,
        function: FunctionId,
        world: WorldId,
        arguments: &[Value],
    ) -> Result<Rc<Outcomes<C>>, TooLarge> {
        let values = self
            .slice
            .needs(function)
            .live_slots(0)
            .map(|slot| arguments.get(slot).cloned().unwrap_or_default())
            .collect();
        self.call(function, State { world, values }, 1.0)
    }

    pub fn tolerance(&self) -> f64 {
        self.settings.tolerance
    }

    /// The same world with another current character.
    pub fn acting(&mut self, world: WorldId, who: u32) -> Result<WorldId, TooLarge> {
        if self.worlds[world as usize].current == who {
            return Ok(world);
        }
        self.party.world.clone_from(&self.worlds[world as usize]);
        (self.party.world.current, self.loaded) = (who, None);
        self.world_id()
    }

    /// Counts memory that is held until the question is answered.
    pub fn hold(&mut self, bytes: usize) -> Result<(), TooLarge> {
        self.bytes += bytes;
        self.budget.fits(self.bytes)
    }

    fn call(&mut self, function: FunctionId, start: State, weight: f64) -> Result<Rc<Outcomes<C>>, TooLarge> {
        let key = (function, start);
        if let Some((_, known)) =
            self.memo.get(&key).filter(|(known_weight, known)| known.cut.is_zero() || weight <= 4.0 * known_weight)
        {
            return Ok(known.clone());
        }
        let is_recursive = self.slice.function(function).recursive;
        if is_recursive && weight < self.settings.tolerance {
            return Ok(Rc::new(Outcomes { ends: vec![], failures: vec![], cut: Chance::certain() }));
        }
        self.budget.spend(1000)?;
        self.depth += 1;
        let explored = if self.depth < 16 {
            self.explore(function, &key.1, weight)
        } else {
            with_stack(|| self.explore(function, &key.1, weight))
        };
        self.depth -= 1;
        let mut outcomes = explored?;
        if is_recursive && !outcomes.cut.is_zero() {
            outcomes.trim(self.settings.tolerance / weight);
        }
        let outcomes = Rc::new(outcomes);
        // Running out of depth says nothing about the same call made from higher up.
        if self.settings.merges
            && outcomes
                .failures
                .iter()
                .all(|(failure, _)| self.failures[*failure].code != crate::diagnostic::Code::CallDepth)
        {
            self.hold(
                400 + outcomes
                    .ends
                    .iter()
                    .map(|((_, value), chance)| 60 + value.size() + chance.cost() as usize)
                    .sum::<usize>(),
            )?;
            self.memo.insert(key, (weight, outcomes.clone()));
        }
        Ok(outcomes)
    }

    /// Always goes on with the states that are least far along, so that all which can meet do.
    fn explore(&mut self, function: FunctionId, start: &State, weight: f64) -> Result<Outcomes<C>, TooLarge> {
        let mut call = Call {
            function,
            weight,
            waiting: BTreeMap::new(),
            ends: Merger::new(),
            failures: Merger::new(),
            cut: Chance::never(),
            bytes: 0,
        };
        self.load(function, 0, start, start.world);
        self.go_on(&mut call, Chance::certain())?;
        let (mut rerolled, mut lone_rounds) = (false, 0);
        while let Some((pc, Waiting { states, bytes })) = call.waiting.pop_first() {
            let instruction = &self.slice.function(function).code[pc as usize];
            self.widest = self.widest.max((states.len(), instruction.span));
            lone_rounds =
                if states.len() == 1 && matches!(instruction.op, Op::Loop { .. }) { lone_rounds + 1 } else { 0 };
            match instruction.op {
                Op::Loop { kind: LoopKind::Reroll, .. } => rerolled = true,
                Op::Loop { kind: LoopKind::While, .. }
                    if weight * states.values().map(Chance::approximate).sum::<f64>() < self.settings.tolerance =>
                {
                    call.cut.add(&Chance::sum(states.values()));
                }
                ref op if op.is_chance() => {
                    states.iter().try_for_each(|(state, chance)| self.fork(&mut call, pc, op, state, chance))?
                }
                // A lone state that only goes round and round has nobody to wait for.
                _ => states
                    .into_iter()
                    .try_for_each(|(state, chance)| self.resume(&mut call, pc, &state, chance, lone_rounds < 100))?,
            }
            (self.bytes, call.bytes) = (self.bytes - bytes, call.bytes - bytes);
        }
        self.bytes -= call.bytes;
        let mut outcomes = Outcomes {
            ends: call.ends.finish(Chance::never()).outcomes,
            failures: call.failures.finish(Chance::never()).outcomes,
            cut: call.cut,
        };
        if rerolled {
            outcomes.share_out();
        }
        Ok(outcomes)
    }

    fn fork(&mut self, call: &mut Call<C>, pc: Pc, op: &Op, state: &State, chance: &Chance<C>) -> Result<(), TooLarge> {
        self.load(call.function, pc, state, state.world);
        let span = self.slice.function(call.function).code[pc as usize].span;
        let found = self.forks.of(op, &Slots(&mut self.stack.slots), &self.party.world, self.slice, self.budget);
        let rolled = match found.inspect_err(|_| self.widest = (0, span))? {
            Ok(rolled) => rolled,
            Err(failure) => {
                self.stack.frames[0].pc += 1;
                self.fail(call, failure, chance.clone());
                return Ok(());
            }
        };
        self.widest = self.widest.max((rolled.outcomes.len(), span));
        if !rolled.cut.is_zero() {
            call.cut.add(&chance.times(&rolled.cut));
        }
        let to = op.output().unwrap_or_default() as usize;
        let check = if rolled.outcomes.len() > 4 && self.settings.merges {
            self.sides(call.function, pc, state, to, &rolled.outcomes)?
        } else {
            None
        };
        for (value, own) in
            check.as_ref().map_or(&rolled.outcomes[..], |sides| &sides[..]).iter().filter(|(_, own)| !own.is_zero())
        {
            self.roll(call.function, pc, state, to, value);
            self.go_on(call, chance.times(own))?;
        }
        Ok(())
    }

    /// Sets the machine just after a roll that gave this value.
    #[inline]
    fn roll(&mut self, function: FunctionId, pc: Pc, state: &State, to: usize, value: &Value) {
        self.load(function, pc, state, state.world);
        self.stack.frames[0].pc += 1;
        self.stack.slots[to].set_to(value);
    }

    /// If a roll only decides a comparison: one total for each answer, with the chance of all that give it.
    #[allow(clippy::type_complexity, reason = "two of a distribution's outcomes")]
    fn sides(
        &mut self,
        function: FunctionId,
        pc: Pc,
        state: &State,
        to: usize,
        totals: &[(Value, Chance<C>)],
    ) -> Result<Option<[(Value, Chance<C>); 2]>, TooLarge> {
        let Some(check) = *self.checks.entry((function, pc)).or_insert_with(|| check_of(self.slice, function, pc))
        else {
            return Ok(None);
        };
        self.roll(function, pc, state, to, &totals[0].0);
        self.scratch.pauses_at = Some(check.at);
        let pause = self.run(false, true);
        (self.scratch.pauses_at, self.loaded) =
            (None, self.loaded.filter(|&world| self.worlds[world as usize] == self.party.world));
        let [left, right] = check.sides.map(|side| Slots(&mut self.stack.slots).number(side));
        // Near the ends of the numbers, other totals may overflow where this one did not.
        let is_small = |number: i64| number.unsigned_abs() < 1 << 60;
        if pause?.is_err()
            || ![left, right, totals[0].0.number(), totals[totals.len() - 1].0.number()].into_iter().all(is_small)
        {
            return Ok(None);
        }
        self.budget.spend(totals.len() as u64 * totals[0].1.cost())?;
        let mut sides = [(); 2].map(|()| (Value::Nothing, Chance::never()));
        for (total, chance) in totals {
            let moved = left + check.slope * (total.number() - totals[0].0.number());
            let (example, sum) = &mut sides[usize::from(check.comparison.holds(moved.cmp(&right)))];
            example.set_to(total);
            sum.add(chance);
        }
        Ok(Some(sides))
    }

    /// Runs a waiting call or loop.
    fn resume(
        &mut self,
        call: &mut Call<C>,
        pc: Pc,
        state: &State,
        chance: Chance<C>,
        pauses_at_loops: bool,
    ) -> Result<(), TooLarge> {
        self.load(call.function, pc, state, state.world);
        let pause = self.run(true, pauses_at_loops)?;
        let (Ok(Pause::Called), &[caller, callee]) = (&pause, &self.stack.frames[..]) else {
            return self.settle(call, pause, chance);
        };
        if self.depth > CALL_DEPTH {
            self.stack.frames.pop();
            self.fail(call, calls_too_deep(), chance);
            return Ok(());
        }
        let values = self
            .slice
            .needs(callee.function)
            .live_slots(0)
            .map(|slot| self.stack.slots[callee.base + slot].clone())
            .collect();
        let start = State { world: self.world_id()?, values };
        let called = self.call(callee.function, start, call.weight * chance.approximate())?;
        if !called.cut.is_zero() {
            call.cut.add(&chance.times(&called.cut));
        }
        called.failures.iter().for_each(|(failure, own)| call.failures.add(*failure, chance.times(own)));
        for ((world, value), own) in &called.ends {
            self.load(call.function, pc, state, *world);
            self.stack.frames[0].pc = caller.pc;
            callee.result.into_iter().for_each(|slot| self.stack.slots[slot as usize].set_to(value));
            self.go_on(call, chance.times(own))?;
        }
        Ok(())
    }

    #[inline]
    fn go_on(&mut self, call: &mut Call<C>, chance: Chance<C>) -> Result<(), TooLarge> {
        let pause = self.run(false, true)?;
        self.settle(call, pause, chance)
    }

    fn run(&mut self, resumed: bool, pauses_at_loops: bool) -> Result<Result<Pause, Diagnostic>, TooLarge> {
        // Stopping for want of budget overdraws it, and so never passes for running out of steps.
        let max_steps = self.settings.max_steps.min(self.budget.work_left() / WORK_PER_STEP + 1);
        let surveyor = &self.settings.surveyor;
        (self.scratch.steps_left, self.scratch.pauses_at_loops) = (max_steps, pauses_at_loops);
        let (party, roller, sink, scratch) = (&mut self.party, &mut self.roller, &mut self.entered, &mut self.scratch);
        let frame = self.stack.frames.pop().unwrap_or_default();
        let pause =
            Machine { code: self.slice, party, roller, sink, scratch, surveyor }.run(&mut self.stack, frame, resumed);
        let ran_out = pause.as_ref().is_err_and(|failure| failure.code == crate::diagnostic::Code::TooManySteps);
        let steps = max_steps - if ran_out { 0 } else { self.scratch.steps_left };
        self.budget.spend(120 + steps.saturating_mul(WORK_PER_STEP) + 4 * self.party.world.stats.len() as u64)?;
        Ok(pause)
    }

    /// Files the state that the machine has paused in.
    fn settle(
        &mut self,
        call: &mut Call<C>,
        pause: Result<Pause, Diagnostic>,
        chance: Chance<C>,
    ) -> Result<(), TooLarge> {
        self.budget.spend(chance.cost())?;
        let bytes = match pause {
            Err(failure) => {
                self.fail(call, failure, chance);
                return Ok(());
            }
            Ok(Pause::Done) => {
                let value = self.stack.result.take();
                let (known, bytes) = (call.ends.len(), 140 + value.size() + chance.cost() as usize);
                call.ends.add((self.world_id()?, value), chance);
                bytes * (call.ends.len() - known)
            }
            Ok(_) => {
                let (pc, world) = (self.stack.frames[0].pc, self.world_id()?);
                let waiting =
                    call.waiting.entry(pc).or_insert_with(|| Waiting { states: IndexMap::default(), bytes: 0 });
                self.state.world = world;
                self.state.values.clear();
                self.state
                    .values
                    .extend(self.slice.needs(call.function).live_slots(pc).map(|slot| self.stack.slots[slot].clone()));
                self.state.values.extend((!self.settings.merges).then(|| Value::Number(waiting.states.len() as i64)));
                if let Some(sum) = waiting.states.get_mut(&self.state) {
                    sum.add(&chance);
                    return Ok(());
                }
                let bytes = 160
                    + 24 * self.state.values.len()
                    + Value::size_of_all(&self.state.values)
                    + chance.cost() as usize;
                waiting.states.insert(self.state.clone(), chance);
                waiting.bytes += bytes;
                bytes
            }
        };
        call.bytes += bytes;
        self.budget.spend(bytes as u64)?;
        self.hold(bytes)
    }

    fn fail(&mut self, call: &mut Call<C>, failure: Diagnostic, chance: Chance<C>) {
        self.loaded = None;
        let top = self.stack.frames.last().copied().unwrap_or_default();
        let entry = self.failures.entry((top.function, top.pc.saturating_sub(1)));
        call.failures.add(entry.index(), chance);
        entry.or_insert_with(|| locate(failure, &self.stack.frames, self.slice));
    }

    /// Sets the machine at an instruction, with a state's slots, in a world.
    #[inline]
    fn load(&mut self, function: FunctionId, pc: Pc, state: &State, world: WorldId) {
        if self.loaded.replace(world) != Some(world) {
            self.party.world.clone_from(&self.worlds[world as usize]);
        }
        self.stack.frames.clear();
        self.stack.frames.push(Frame { function, pc, ..Frame::default() });
        self.stack.reach(self.slice.function(function).slots as usize);
        self.slice
            .needs(function)
            .live_slots(pc)
            .zip(&state.values)
            .for_each(|(slot, value)| self.stack.slots[slot].set_to(value));
    }

    /// The id of the world that the machine has left.
    #[inline]
    fn world_id(&mut self) -> Result<WorldId, TooLarge> {
        let world = &self.party.world;
        if let Some(unchanged) = self.loaded.filter(|&loaded| self.worlds[loaded as usize] == *world) {
            return Ok(unchanged);
        }
        let id = match self.worlds.get_index_of(world) {
            Some(known) => known,
            None => {
                let (bytes, (id, _)) = (2 * world.size(), self.worlds.insert_full(world.clone()));
                self.budget.spend(bytes as u64)?;
                self.hold(bytes)?;
                id
            }
        };
        Ok(*self.loaded.insert(id as WorldId))
    }
}

impl<C: Count> Outcomes<C> {
    fn chances(&mut self) -> impl Iterator<Item = &mut Chance<C>> {
        self.ends.iter_mut().map(|(_, chance)| chance).chain(self.failures.iter_mut().map(|(_, chance)| chance))
    }

    /// Shares the chance of a reroll among the other outcomes, as rerolling would.
    fn share_out(&mut self) {
        let mut kept = self.cut.clone();
        self.chances().for_each(|chance| kept.add(chance));
        if !kept.is_zero() {
            self.chances().for_each(|chance| *chance = chance.given(&kept));
            self.cut = self.cut.given(&kept);
        }
    }

    /// Cuts the least likely ends of a recursion that was cut anyway. Both their number and their
    /// denominators would otherwise square with each level.
    fn trim(&mut self, least: f64) {
        let mut cut = std::mem::replace(&mut self.cut, Chance::never());
        self.ends.extract_if(.., |(_, chance)| chance.approximate() < least).for_each(|(_, chance)| cut.add(&chance));
        C::coarsen(self.chances(), &mut cut);
        self.cut = cut;
    }
}
