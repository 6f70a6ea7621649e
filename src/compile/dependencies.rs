//! Which stats depend on which, and the order that this gives them.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::Compiler;
use super::stats::StatCode;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{FunctionId, Op, StatId};
use crate::words::listed;

/// What a function reads, through all that it calls.
#[derive(Default, PartialEq)]
pub struct Reads {
    pub stats: Vec<StatId>,
    pub conditions: bool,
    /// Whether it goes through the characters.
    pub party: bool,
}

impl Compiler<'_> {
    /// The stats in the order declared, but each after those that it reads; and what each one's bounds read.
    pub(super) fn order_stats(&mut self, code: &[StatCode]) -> (Vec<StatId>, Vec<Reads>) {
        let assigned = self.program.stats.iter().enumerate().map(|(index, stat)| (stat.assign, StatId::new(index)));
        let mut own = Summaries { assigned: assigned.collect(), known: FxHashMap::default() };
        let (mut bounds, mut needs) = (vec![], vec![]);
        for (stat, code) in code.iter().enumerate() {
            let span = self.program.stats[StatId::new(stat)].span;
            let [first_value, bound] =
                [code.first_value, code.store].map(|function| self.reads(function, &mut own, span));
            let mut needed = [&first_value.stats[..], &bound.stats].concat();
            needed.sort_unstable_by(|a, b| b.cmp(a));
            needs.push(needed);
            bounds.push(bound);
        }
        for cycle in cycles(code.len(), |stat| needs[stat].iter().map(|other| other.index())) {
            let stats = cycle.iter().map(|&stat| &self.program.stats[StatId::new(stat)]);
            self.report(cycle_of(stats.map(|stat| (stat.name.as_str(), stat.span)).collect()));
        }
        let (mut order, mut seen) = (vec![], vec![false; code.len()]);
        for start in (0..code.len()).map(StatId::new) {
            let mut path: Vec<StatId> =
                (!std::mem::replace(&mut seen[start.index()], true)).then_some(start).into_iter().collect();
            while let Some(&stat) = path.last() {
                match needs[stat.index()].pop() {
                    Some(needed) => {
                        path.extend((!std::mem::replace(&mut seen[needed.index()], true)).then_some(needed))
                    }
                    None => order.extend(path.pop()),
                }
            }
        }
        (order, bounds)
    }

    fn reads(&mut self, start: FunctionId, own: &mut Summaries, span: Span) -> Reads {
        let (mut reads, mut pending, mut seen) = (Reads::default(), vec![start], FxHashSet::default());
        while let Some(function) = pending.pop() {
            let (direct, callees) = own.of(function, self);
            // Each stat that is read is kept, and so costs room as well as time.
            if !self.may_spend(1 + callees.len() + 10 * direct.stats.len(), span) {
                break;
            }
            reads.stats.extend(&direct.stats);
            reads.conditions |= direct.conditions;
            reads.party |= direct.party;
            pending.extend(callees.iter().filter(|&&callee| seen.insert(callee)));
        }
        reads
    }
}

/// What each function itself reads and calls, so that a long one is gone through only once.
struct Summaries {
    /// The stat that each assigning function is for.
    assigned: FxHashMap<FunctionId, StatId>,
    known: FxHashMap<FunctionId, (Reads, Vec<FunctionId>)>,
}

impl Summaries {
    fn of(&mut self, function: FunctionId, cx: &Compiler) -> &(Reads, Vec<FunctionId>) {
        self.known.entry(function).or_insert_with(|| {
            let (mut reads, mut callees) = (Reads::default(), vec![]);
            // A stat must have its first value before anything changes it.
            reads.stats.extend(self.assigned.get(&function));
            for instruction in &cx.function(function).code {
                match instruction.op {
                    Op::Load { stat, .. } => reads.stats.push(stat),
                    Op::Has { .. } | Op::Held { .. } | Op::TimeLeft { .. } => reads.conditions = true,
                    Op::Members { .. } => reads.party = true,
                    ref other => callees.extend(other.callee()),
                }
            }
            reads.stats.sort_unstable();
            reads.stats.dedup();
            callees.sort_unstable();
            callees.dedup();
            (reads, callees)
        })
    }
}

/// The groups of nodes that reach one another, each after the groups that it reaches, and whether each is a cycle.
pub fn groups<I: Iterator<Item = usize>>(
    nodes: usize,
    next: impl Fn(usize) -> I,
) -> impl Iterator<Item = (Vec<usize>, bool)> {
    let mut graph = DiGraph::<(), ()>::with_capacity(nodes, nodes);
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(
        (0..nodes).flat_map(|from| next(from).map(move |to| (NodeIndex::new(from), NodeIndex::new(to)))),
    );
    // Kosaraju's method, unlike Tarjan's here, does not recurse.
    petgraph::algo::kosaraju_scc(&graph).into_iter().map(move |group| {
        let is_cycle = group.len() > 1 || graph.contains_edge(group[0], group[0]);
        let mut group: Vec<usize> = group.iter().map(|node| node.index()).collect();
        group.sort_unstable();
        (group, is_cycle)
    })
}

fn cycles<I: Iterator<Item = usize>>(nodes: usize, next: impl Fn(usize) -> I) -> Vec<Vec<usize>> {
    groups(nodes, next).filter(|(_, is_cycle)| *is_cycle).map(|(group, _)| group).collect()
}

/// The mistake of values that need one another. There is at least one.
pub fn cycle_of(mut members: Vec<(&str, Span)>) -> Diagnostic {
    members.truncate(6);
    let names = listed(members.iter().map(|(name, _)| format!("`{name}`")), "and");
    let message = if members.len() == 1 {
        format!("{names} depends on itself")
    } else {
        format!("{names} depend on one another")
    };
    let cycle = Diagnostic::new(Code::Cycle, members[0].1, message)
        .help("Nothing can be worked out from itself. Give one of them a plain value that does not lead back to it.");
    members[1..].iter().fold(cycle, |cycle, (_, span)| cycle.also(*span, ""))
}
