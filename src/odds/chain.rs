//! A plan as a Markov chain: what one run of the command does to each state is worked out once.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::explorer::{End, Explorer, FailureId, Outcomes, WorldId};
use super::inquiry::Reading;
use crate::diagnostic::Code;
use crate::dice::{Chance, Count, Merger, TooLarge};
use crate::machine::Plan;
use crate::program::{FunctionId, Value};

/// What a reading comes to, over every way that a plan can go.
pub struct Tally<C> {
    pub values: Vec<(Value, Chance<C>)>,
    pub failures: Vec<(FailureId, Chance<C>)>,
    pub cut: Chance<C>,
    /// Whether some of the failures only ended the repeating, and so are counted among the values too.
    pub loses_nothing: bool,
    /// Whether any outcome is free of errors and refusals.
    pub can_succeed: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    /// The world and the value after a run, with more runs to come.
    GoesOn(WorldId, Value),
    /// The same, where `until` holds.
    Stops(WorldId, Value),
    Fails(FailureId),
    Cut,
}

/// Where one run leads from a world. Counts share a denominator, so that a step only multiplies and adds.
struct Step<C> {
    edges: Vec<(usize, C)>,
    whole: C,
    refusals: Vec<(FailureId, Chance<C>)>,
}

pub struct Chain<'e, 'a, C> {
    explorer: &'e mut Explorer<'a, C>,
    plan: &'e Plan,
    reading: Reading,
    nodes: IndexSet<Node, FxBuildHasher>,
    steps: FxHashMap<WorldId, Rc<Step<C>>>,
    /// By node.
    node_steps: Vec<Option<Rc<Step<C>>>>,
    /// The denominator of every step so far.
    step_whole: C,
    values: Merger<Value, C>,
    failures: Merger<FailureId, C>,
    cut: Chance<C>,
    loses_nothing: bool,
    can_succeed: bool,
}

impl<'e, 'a, C: Count> Chain<'e, 'a, C> {
    pub fn follow(explorer: &'e mut Explorer<'a, C>, plan: &'e Plan, reading: Reading) -> Result<Tally<C>, TooLarge> {
        let (nodes, steps, node_steps) = Default::default();
        let (values, failures, cut) = (Merger::new(), Merger::new(), Chance::never());
        let mut chain = Self {
            explorer,
            plan,
            reading,
            nodes,
            steps,
            node_steps,
            step_whole: C::of(1),
            values,
            failures,
            cut,
            loses_nothing: true,
            can_succeed: false,
        };
        let start = match plan.setup {
            Some(setup) => chain.set_up(setup)?,
            None => vec![((0, Value::Nothing), Chance::certain())],
        };
        if plan.most_times() == 1 && plan.until.is_none() { chain.once(start) } else { chain.repeatedly(start) }?;
        let [values, cut] = [Chance::never(), chain.cut];
        Ok(Tally {
            values: chain.values.finish(values).outcomes,
            failures: chain.failures.finish(Chance::never()).outcomes,
            cut,
            loses_nothing: chain.loses_nothing,
            can_succeed: chain.can_succeed,
        })
    }

    /// The worlds that the command can start in.
    fn set_up(&mut self, setup: FunctionId) -> Result<Vec<End<C>>, TooLarge> {
        let made = self.explorer.outcomes(setup, 0, &[])?;
        let made = self.ends_of(&made, &Chance::certain());
        if made.len() < 2 {
            return Ok(made);
        }
        let afterwards = [Some(self.plan.command), self.plan.until, self.reading.function()];
        let (spent, mut starts) =
            (self.explorer.slice.spent_stats(setup, afterwards.into_iter().flatten()), Merger::new());
        for ((world, value), chance) in made {
            starts.add((self.explorer.forgetting(world, &spent)?, value), chance);
        }
        Ok(starts.finish(Chance::never()).outcomes)
    }

    /// Files the failures and the cut of a call that is made with some chance, and gives its other ends.
    fn ends_of(&mut self, outcomes: &Outcomes<C>, chance: &Chance<C>) -> Vec<End<C>> {
        outcomes.failures.iter().for_each(|(failure, own)| self.fail(*failure, chance.times(own)));
        self.cut.add(&chance.times(&outcomes.cut));
        outcomes.ends.iter().map(|(end, own)| (end.clone(), chance.times(own))).collect()
    }

    fn fail(&mut self, failure: FailureId, chance: Chance<C>) {
        self.loses_nothing = false;
        self.failures.add(failure, chance);
    }

    fn once(&mut self, start: Vec<End<C>>) -> Result<(), TooLarge> {
        for ((world, _), chance) in start {
            let outcomes = self.explorer.outcomes(self.plan.command, world, &[])?;
            self.ends_of(&outcomes, &chance)
                .into_iter()
                .try_for_each(|((world, value), chance)| self.read(world, value, 1, chance))?;
        }
        Ok(())
    }

    fn repeatedly(&mut self, start: Vec<End<C>>) -> Result<(), TooLarge> {
        let mut whole = Chance::common_whole(C::of(1), start.iter().map(|(_, chance)| chance));
        let mut live: Vec<(usize, C)> = start
            .iter()
            .map(|((world, _), chance)| (self.node(Node::GoesOn(*world, Value::Nothing)), chance.part_of(&whole)))
            .collect();
        let (mut sums, is_endless) = (vec![], self.plan.times.is_none());
        let mut times = 0;
        while times < self.plan.most_times() && !live.is_empty() {
            let left = || {
                live.iter()
                    .map(|(_, part)| Chance { part: part.clone(), whole: whole.clone() }.approximate())
                    .sum::<f64>()
            };
            if is_endless && left() < self.explorer.tolerance() {
                break;
            }
            live.iter().try_for_each(|(node, _)| self.prepare(*node))?;
            sums.resize(self.nodes.len(), C::of(0));
            let reached = self.spread(&live, &whole, times, &mut sums)?;
            (whole, times) = (whole.times(&self.step_whole), times + 1);
            live.clear();
            for node in reached {
                let part = std::mem::replace(&mut sums[node], C::of(0));
                let chance = |part| Chance { part, whole: whole.clone() };
                match &self.nodes[node] {
                    Node::GoesOn(..) => live.push((node, part)),
                    Node::Stops(world, value) => self.read(*world, value.clone(), times, chance(part))?,
                    Node::Fails(failure) => self.fail(*failure, chance(part)),
                    Node::Cut => self.cut.add(&chance(part)),
                }
            }
        }
        for (node, part) in live {
            let (Node::GoesOn(world, value), chance) =
                (self.nodes[node].clone(), Chance { part, whole: whole.clone() })
            else {
                continue;
            };
            match (is_endless, times == self.plan.most_times()) {
                (false, _) => self.read(world, value, times, chance)?,
                (true, false) => self.cut.add(&chance),
                (true, true) => {
                    let (never, _) =
                        self.explorer.failures.insert_full((self.plan.command, u32::MAX), self.plan.never_holds());
                    self.fail(never, chance);
                }
            }
        }
        Ok(())
    }

    /// Adds what each live node passes on to `sums`, and gives the nodes that got any.
    fn spread(&mut self, live: &[(usize, C)], whole: &C, times: u64, sums: &mut [C]) -> Result<Vec<usize>, TooLarge> {
        let (mut reached, cost) = (vec![], if C::EXACT { 20 + 2 * whole.words() } else { 2 });
        for (node, part) in live {
            let Some(step) = self.node_steps[*node].clone() else { continue };
            self.explorer.budget.spend(10 + cost * step.edges.len() as u64)?;
            let scaled = (step.whole != self.step_whole)
                .then(|| Chance { part: part.clone(), whole: step.whole.clone() }.part_of(&self.step_whole));
            for (next, count) in &step.edges {
                reached.extend(sums[*next].is_zero().then_some(*next));
                sums[*next].add_product(scaled.as_ref().unwrap_or(part), count);
            }
            for (refusal, own) in &step.refusals {
                let chance = Chance { part: part.clone(), whole: whole.clone() }.times(own);
                match self.nodes[*node].clone() {
                    Node::GoesOn(world, value) if times > 0 => {
                        self.failures.add(*refusal, chance.clone());
                        let could_succeed = self.can_succeed;
                        self.read(world, value, times, chance)?;
                        self.can_succeed = could_succeed;
                    }
                    _ => self.fail(*refusal, chance),
                }
            }
        }
        Ok(reached)
    }

    fn node(&mut self, node: Node) -> usize {
        let (index, _) = self.nodes.insert_full(node);
        self.node_steps.resize(self.nodes.len(), None);
        index
    }

    /// Makes sure that a live node's step is known.
    #[inline]
    fn prepare(&mut self, node: usize) -> Result<(), TooLarge> {
        if self.node_steps[node].is_none()
            && let Node::GoesOn(world, _) = self.nodes[node]
        {
            let step = self.steps.get(&world).cloned().map_or_else(|| self.step(world).map(Rc::new), Ok)?;
            self.node_steps[node] = Some(self.steps.entry(world).or_insert(step).clone());
        }
        Ok(())
    }

    fn step(&mut self, world: WorldId) -> Result<Step<C>, TooLarge> {
        let outcomes = self.explorer.outcomes(self.plan.command, world, &[])?;
        let is_refusal = |(failure, _): &(FailureId, _)| self.explorer.failures[*failure].code == Code::Refused;
        let (refusals, errors): (Vec<_>, Vec<_>) = outcomes.failures.iter().cloned().partition(is_refusal);
        let mut edges: Vec<(Node, Chance<C>)> =
            errors.into_iter().map(|(error, chance)| (Node::Fails(error), chance)).collect();
        edges.push((Node::Cut, outcomes.cut.clone()));
        for ((world, value), chance) in &outcomes.ends {
            let Some(until) = self.plan.until else {
                edges.push((Node::GoesOn(*world, value.clone()), chance.clone()));
                continue;
            };
            let current = self.explorer.worlds[*world as usize].current;
            let asked = self.explorer.acting(*world, self.plan.subject.unwrap_or(current))?;
            let answers = self.explorer.outcomes(until, asked, std::slice::from_ref(value))?;
            for ((after, holds), own) in &answers.ends {
                let node = if *holds == Value::Bool(true) { Node::Stops } else { Node::GoesOn };
                edges.push((node(self.explorer.acting(*after, current)?, value.clone()), chance.times(own)));
            }
            edges.extend(answers.failures.iter().map(|(failure, own)| (Node::Fails(*failure), chance.times(own))));
            edges.push((Node::Cut, chance.times(&answers.cut)));
        }
        edges.retain(|(_, chance)| !chance.is_zero());
        self.explorer.hold(200 + edges.iter().map(|(_, chance)| 100 + chance.cost() as usize).sum::<usize>())?;
        self.step_whole = Chance::common_whole(self.step_whole.clone(), edges.iter().map(|(_, chance)| chance));
        let whole = self.step_whole.clone();
        Ok(Step {
            edges: edges.into_iter().map(|(node, chance)| (self.node(node), chance.part_of(&whole))).collect(),
            whole,
            refusals,
        })
    }

    /// Takes the reading in a state where the plan has ended.
    fn read(&mut self, world: WorldId, value: Value, times: u64, chance: Chance<C>) -> Result<(), TooLarge> {
        self.explorer.budget.spend(50 + chance.cost())?;
        let (known, times) = (self.values.len(), Value::Number(times as i64));
        match self.reading {
            Reading::Nothing => {}
            Reading::Value => self.values.add(value, chance),
            Reading::Times => self.values.add(times, chance),
            Reading::Watched(watch) => {
                self.values.add(Value::Bool(self.explorer.worlds[world as usize].reached >> watch & 1 == 1), chance)
            }
            Reading::Question { function, who, .. } => {
                let world = self.explorer.acting(world, who)?;
                let answers = self.explorer.outcomes(function, world, &[value, times])?;
                self.explorer.budget.spend(answers.ends.len() as u64 * (50 + chance.cost()))?;
                self.ends_of(&answers, &chance)
                    .into_iter()
                    .for_each(|((_, answer), chance)| self.values.add(answer, chance));
            }
        }
        self.can_succeed |= self.values.len() > 0 || matches!(self.reading, Reading::Nothing);
        self.explorer.hold(300 * (self.values.len() - known))
    }
}
