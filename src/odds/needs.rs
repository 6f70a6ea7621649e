//! Works out which instructions, stats and conditions can affect the answer to a question.

use rustc_hash::{FxHashMap, FxHashSet};

use super::inquiry::Reading;
use super::reach::{Reach, Site, blocks_of};
use crate::dice::{Budget, TooLarge};
use crate::machine::Plan;
use crate::program::{
    ConditionId, Function, FunctionId, Op, Operand, Pc, Program, Script, Slot, StatId, TableDie, TableId,
};

/// What a question asks for.
#[derive(Default, Clone)]
pub struct Criteria<'a> {
    /// Functions whose value matters.
    pub values: Vec<FunctionId>,
    /// Pairs of a function whose value is passed as the first argument of another.
    pub feeds: Vec<(FunctionId, FunctionId)>,
    /// Instructions that must run wherever they would, since they may fail.
    pub risks: &'a [Site],
    /// The tables whose rows are asked about.
    pub tables: &'a [TableId],
    /// Keeps every roll, so that one seed gives the same faces as it does in the whole script.
    pub rolls: bool,
    /// Keeps everything. For checking that slicing changes no answer.
    pub everything: bool,
}

impl Criteria<'_> {
    /// Just what `until` and these readings of a plan depend on.
    pub fn reading(plan: &Plan, readings: &[Reading]) -> Self {
        let readers = || plan.until.into_iter().chain(readings.iter().filter_map(|reading| reading.function()));
        let needs_value = readings.iter().any(|reading| matches!(reading, Reading::Value));
        Self {
            values: readers().chain(needs_value.then_some(plan.command)).collect(),
            feeds: readers().map(|reader| (plan.command, reader)).collect(),
            risks: &[],
            tables: &[],
            rolls: false,
            everything: false,
        }
    }
}

/// What is needed of one function.
#[derive(Default)]
pub struct FunctionNeeds {
    pub value: bool,
    /// Whether it must be called even where its value is not needed.
    pub effect: bool,
    pub needed: Vec<bool>,
    /// For each instruction, the first needed one that it leads to.
    pub next: Vec<Pc>,
    /// For each instruction, `stride` words with a bit for each slot that is read later.
    /// One more bit stands for the current character.
    live: Vec<u64>,
    stride: usize,
    slots: Slot,
}

/// In `next`: the end of a loop that nothing needs, which agrees with any other way on.
const ANYWHERE: Pc = Pc::MAX;

impl FunctionNeeds {
    pub fn is_live(&self, pc: Pc, slot: Slot) -> bool {
        slot < self.slots && self.live[pc as usize * self.stride + slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    /// The slots whose values matter just before an instruction.
    #[inline]
    pub fn live_slots(&self, pc: Pc) -> impl Iterator<Item = usize> {
        let words = self.live.get(pc as usize * self.stride..(pc as usize + 1) * self.stride).unwrap_or_default();
        let bits = |(index, &word): (usize, &u64)| {
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
                .map(move |word| index * 64 + word.trailing_zeros() as usize)
        };
        words.iter().enumerate().flat_map(bits).filter(|&slot| slot < self.slots as usize)
    }
}

/// The parts of the world that the answer depends on.
#[derive(Default)]
pub struct Followed {
    pub stats: FxHashSet<StatId>,
    /// Each with whether its arguments matter too.
    pub conditions: FxHashMap<ConditionId, bool>,
    pub decks: FxHashSet<TableId>,
    /// Tables whose rows must be entered: to be watched, or for a draw to skip.
    pub entered: FxHashSet<TableId>,
    pub watches: FxHashSet<u32>,
}

impl Followed {
    /// The stats, conditions and decks, as a message names them.
    pub fn names(&self, program: &Program) -> Vec<String> {
        let stats = self.stats.iter().map(|&stat| &program.stats[stat].name);
        let conditions = self.conditions.keys().map(|&condition| &program.conditions[condition].name);
        let decks = self.decks.iter().map(|&deck| &program.tables[deck].name);
        let mut names: Vec<String> = stats.chain(conditions).chain(decks).map(|name| format!("`{name}`")).collect();
        names.sort();
        names
    }
}

pub struct Needs<'a> {
    script: &'a Script,
    reach: &'a Reach<'a>,
    everything: bool,
    rolls: bool,
    pub functions: FxHashMap<FunctionId, FunctionNeeds>,
    pub followed: Followed,
    /// Whether some `dice` value is rolled for its total, or has an effect.
    dice_totals: bool,
    dice_effects: bool,
    time: bool,
    changed: bool,
}

impl<'a> Needs<'a> {
    pub fn of(
        script: &'a Script,
        reach: &'a Reach,
        criteria: &Criteria,
        budget: &mut Budget,
    ) -> Result<Self, TooLarge> {
        let (functions, followed) = Default::default();
        let mut needs = Self {
            script,
            reach,
            everything: criteria.everything,
            rolls: criteria.rolls,
            functions,
            followed,
            dice_totals: false,
            dice_effects: false,
            time: false,
            changed: true,
        };
        let mut words = 0;
        for &(id, function) in &reach.functions {
            let (length, stride) = (function.code.len(), function.slots as usize / 64 + 1);
            words += length * stride;
            budget.fits(words * 8)?;
            let (needed, next, live) = (vec![false; length], vec![ANYWHERE; length], vec![0; length * stride]);
            let value = criteria.everything || criteria.values.contains(&id);
            needs
                .functions
                .insert(id, FunctionNeeds { value, effect: false, needed, next, live, stride, slots: function.slots });
        }
        for (id, pc) in criteria.risks {
            needs
                .functions
                .entry(*id)
                .and_modify(|function| (function.needed[*pc as usize], function.effect) = (true, true));
        }
        needs.followed.entered.extend(criteria.tables);
        let mut order: Vec<_> = reach.functions.iter().collect();
        while std::mem::take(&mut needs.changed) {
            budget.spend(30 * words as u64)?;
            // Values are needed from callers down, and effects from callees up.
            order.reverse();
            order.iter().for_each(|(id, function)| needs.sweep(*id, function));
            needs.across_functions(criteria);
        }
        Ok(needs)
    }

    fn need_value(&mut self, id: FunctionId) {
        if let Some(function) = self.functions.get_mut(&id) {
            self.changed |= !std::mem::replace(&mut function.value, true);
        }
    }

    fn has_effect(&self, id: FunctionId) -> bool {
        self.functions.get(&id).is_some_and(|function| function.effect)
    }

    fn follow(&mut self, condition: ConditionId, with_arguments: bool) {
        let before = self.followed.conditions.get(&condition).copied();
        if before < Some(with_arguments) {
            self.followed.conditions.insert(condition, with_arguments);
            self.changed = true;
        }
    }

    /// The needs that no single call shows: those of `dice` values, of clocks, and between entry points.
    fn across_functions(&mut self, criteria: &Criteria) {
        let (program, reach, before) = (&self.script.program, self.reach, (self.dice_effects, self.time));
        for &(from, to) in &criteria.feeds {
            if self.functions[&to].is_live(0, 0) {
                self.need_value(from);
            }
        }
        for &dice in &reach.deferred {
            self.dice_effects |= self.has_effect(dice);
            if self.dice_totals {
                self.need_value(dice);
            }
        }
        for &clock in &reach.clocks {
            for (id, condition) in program.conditions.iter().enumerate() {
                if condition
                    .blocks_on(clock)
                    .chain(condition.on_expiry.iter().copied())
                    .any(|block| self.has_effect(block))
                {
                    self.follow(ConditionId::new(id), true);
                }
            }
            self.time |=
                !self.followed.conditions.is_empty() || blocks_of(program, clock).any(|block| self.has_effect(block));
        }
        self.changed |= before != (self.dice_effects, self.time);
    }

    /// One backward pass over a function.
    fn sweep(&mut self, id: FunctionId, function: &Function) {
        let Some(own) = self.functions.get_mut(&id) else { return };
        let (stride, current) = (own.stride, function.slots);
        let (mut needed, mut next, mut live) =
            (std::mem::take(&mut own.needed), std::mem::take(&mut own.next), own.live.clone());
        let (gives_value, mut effect, mut after) = (own.value, own.effect, vec![0u64; stride]);
        for (pc, instruction) in function.code.iter().enumerate().rev() {
            let op = &instruction.op;
            after.fill(0);
            let (mut onward, mut parts) = (ANYWHERE, false);
            for successor in op.successors(pc as Pc).map(|successor| successor as usize) {
                after.iter_mut().zip(&live[successor * stride..]).for_each(|(word, live)| *word |= live);
                if successor <= pc {
                    continue;
                }
                parts |= onward != ANYWHERE && next[successor] != ANYWHERE && next[successor] != onward;
                onward = onward.min(next[successor]);
            }
            let output = if matches!(op, Op::Become { .. }) { Some(current) } else { op.output() };
            let is_read = output.is_some_and(|slot| after[slot as usize / 64] >> (slot % 64) & 1 == 1);
            let is_effect = self.is_effect(op);
            let matters = match *op {
                Op::Return { .. } => gives_value,
                Op::Loop { target, .. } => needed[pc] || needed[target as usize..pc].contains(&true),
                _ => is_read || is_effect || parts,
            };
            effect |= is_effect;
            self.changed |= matters && !std::mem::replace(&mut needed[pc], true);
            let is_return = matches!(op, Op::Return { .. });
            next[pc] = if needed[pc] {
                pc as Pc
            } else if is_return {
                function.code.len() as Pc - 1
            } else {
                onward
            };
            let mut set = |slot: Slot, is_live: bool| {
                after[slot as usize / 64] =
                    after[slot as usize / 64] & !(1 << (slot % 64)) | u64::from(is_live) << (slot % 64)
            };
            if needed[pc] {
                set(current, true);
                output.into_iter().for_each(|slot| set(slot, false));
                self.take_needs(op, is_read);
                self.needed_inputs(op, |slot| set(slot, true));
            } else if is_return {
                set(current, true);
            }
            let before = &mut live[pc * stride..(pc + 1) * stride];
            self.changed |= before
                .iter_mut()
                .zip(&after)
                .fold(false, |grew, (word, new)| (std::mem::replace(word, *word | new) != *word) | grew);
        }
        self.changed |= effect != self.has_effect(id);
        self.functions
            .entry(id)
            .and_modify(|own| (own.needed, own.next, own.live, own.effect) = (needed, next, live, effect));
    }

    /// Whether an instruction changes something that is followed.
    fn is_effect(&self, op: &Op) -> bool {
        let followed = &self.followed;
        match op {
            Op::Say { .. } | Op::Note(_) | Op::Jump { .. } => false,
            _ if self.everything || self.rolls && op.is_chance() => true,
            Op::Store { stat, .. } => followed.stats.contains(stat),
            Op::Gain(gain) => followed.conditions.contains_key(&gain.condition),
            Op::Lose { condition, .. } => followed.conditions.contains_key(condition),
            Op::Shuffle { deck } | Op::Restock { deck, .. } | Op::TakeCard { deck, .. } => {
                followed.decks.contains(deck)
            }
            Op::Enter { table, .. } | Op::Leave { table, .. } => followed.entered.contains(table),
            Op::BeginStep { .. } | Op::Advance { .. } => self.time,
            Op::Call { function, .. } => self.has_effect(*function),
            Op::Invoke { .. } => self.dice_effects,
            _ => false,
        }
    }

    /// Follows whatever a needed instruction reads.
    fn take_needs(&mut self, op: &Op, is_read: bool) {
        let followed = &mut self.followed;
        self.changed |= match *op {
            Op::Load { stat, .. } => followed.stats.insert(stat),
            Op::Deal { deck, .. }
            | Op::TakeCard { deck, .. }
            | Op::CardsLeft { deck, .. }
            | Op::Restock { deck, .. } => followed.decks.insert(deck),
            Op::IsRepeat { table, .. } | Op::EnsureRow { table, .. } => {
                self.script.program.tables[table].has_code && followed.entered.insert(table)
            }
            Op::Reached { watches, .. } => {
                let watched = (0..).zip(&self.script.watched).filter(|(watch, _)| watches >> watch & 1 == 1);
                watched.fold(false, |grew, (watch, (table, _))| {
                    grew | followed.watches.insert(watch) | followed.entered.insert(*table)
                })
            }
            Op::Invoke { .. } if is_read => !std::mem::replace(&mut self.dice_totals, true),
            Op::Extreme { .. } => !std::mem::replace(&mut self.dice_totals, true),
            _ => false,
        };
        match *op {
            Op::Has { condition, ref arguments, .. }
            | Op::TimeLeft { condition, ref arguments, .. }
            | Op::Lose { condition, ref arguments } => self.follow(condition, !arguments.is_empty()),
            Op::Held { condition, .. } => self.follow(condition, true),
            Op::Gain(ref gain) => self.follow(gain.condition, self.everything),
            Op::Call { function, .. } if is_read => self.need_value(function),
            Op::EnsureRow { table, .. } => {
                if let TableDie::Computed(die) = self.script.program.tables[table].die {
                    self.need_value(die);
                }
            }
            _ => {}
        }
    }

    fn needed_inputs(&self, op: &Op, visit: impl FnMut(Slot)) {
        self.trimmed(op).as_ref().unwrap_or(op).each_input(visit);
    }

    /// The instruction without the arguments that cannot affect the answer, if it has arguments.
    pub fn trimmed(&self, op: &Op) -> Option<Op> {
        let trim = |function: &FunctionId, arguments: &[Operand]| {
            let callee = &self.functions[function];
            (0..)
                .zip(arguments)
                .map(|(slot, &argument)| if callee.is_live(0, slot) { argument } else { Operand::Nothing })
                .collect()
        };
        Some(match op {
            Op::Call { to, function, arguments } => {
                Op::Call { to: *to, function: *function, arguments: trim(function, arguments) }
            }
            Op::Defer { to, function, captures } => {
                Op::Defer { to: *to, function: *function, captures: trim(function, captures) }
            }
            Op::Gain(gain) if self.followed.conditions.get(&gain.condition) != Some(&true) => {
                Op::Gain(Box::new(crate::program::Gain { arguments: [].into(), ..**gain }))
            }
            _ => return None,
        })
    }
}
