//! Finds rules and tables that lead back to themselves whichever way they go.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::{Compiled, SymbolKind, groups};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Effects, FunctionId, Op, Pc, Program};
use crate::words::listed;

pub fn endless(compiled: &Compiled) -> Vec<Diagnostic> {
    let (program, functions) = (&*compiled.program, &compiled.program.functions);
    if !functions.iter().any(|function| function.recursive) {
        return vec![];
    }
    // A cycle through anything else is a mistake of another kind, and is already reported.
    let is_worked_out =
        |kind| if let SymbolKind::Define(id) | SymbolKind::Modifier(id) = kind { Some(id) } else { None };
    let mut excused: FxHashSet<FunctionId> =
        compiled.catalog.symbols.iter().filter_map(|symbol| is_worked_out(symbol.kind)).collect();
    excused.extend(program.stats.iter().map(|stat| stat.assign).chain(compiled.usage.flawed.iter().copied()));
    let callees = |function: usize| {
        let code = if functions[function].recursive { &functions[function].code[..] } else { &[] };
        code.iter().filter_map(|instruction| instruction.op.callee()).map(FunctionId::index)
    };
    let cycles = groups(functions.len(), callees).filter(|(_, is_cycle)| *is_cycle);
    let cycles = cycles.map(|(group, _)| group.into_iter().map(FunctionId::new).collect::<Vec<_>>());
    let may_refuse = |id: &FunctionId| functions[*id].effects.contains(Effects::REFUSES);
    cycles
        .filter(|group| !group.iter().any(|id| excused.contains(id) || may_refuse(id)))
        .filter_map(|group| report(program, &group, &stuck_calls(program, &group)))
        .collect()
}

/// For each member of a cycle that cannot return, a call that it cannot get past, and where that stands.
fn stuck_calls(program: &Program, group: &[FunctionId]) -> FxHashMap<FunctionId, (FunctionId, Span)> {
    // For each member not yet known to return, the calls that wait for it.
    let mut waiting: FxHashMap<FunctionId, Vec<(FunctionId, Pc)>> = group.iter().map(|&id| (id, vec![])).collect();
    let mut pending: Vec<(FunctionId, Pc)> = group.iter().map(|&id| (id, 0)).collect();
    let mut seen = FxHashSet::default();
    while let Some((id, pc)) = pending.pop() {
        if !waiting.contains_key(&id) || !seen.insert((id, pc)) {
            continue;
        }
        match &program.functions[id].code[pc as usize].op {
            Op::Return { .. } => {
                pending.extend(waiting.remove(&id).into_iter().flatten().map(|(caller, call)| (caller, call + 1)))
            }
            Op::Call { function, .. } if waiting.contains_key(function) => {
                waiting.entry(*function).or_default().push((id, pc))
            }
            Op::Switch { table, targets, .. } if targets.len() == program.tables[*table].rows.len() => {
                pending.extend(targets.iter().map(|&target| (id, target)))
            }
            op => pending.extend(op.successors(pc).map(|next| (id, next))),
        }
    }
    let mut calls: Vec<_> =
        waiting.iter().flat_map(|(&callee, calls)| calls.iter().map(move |&call| (call, callee))).collect();
    // The map keeps the last for each caller, which is to be its first call.
    calls.sort_unstable_by(|a, b| b.cmp(a));
    let stuck = calls.into_iter().filter(|((caller, _), _)| waiting.contains_key(caller));
    stuck.map(|((caller, pc), callee)| (caller, (callee, program.functions[caller].code[pc as usize].span))).collect()
}

fn report(
    program: &Program,
    group: &[FunctionId],
    stuck: &FxHashMap<FunctionId, (FunctionId, Span)>,
) -> Option<Diagnostic> {
    const SHOWN: usize = 4;
    let next = |id: &FunctionId| stuck.get(id).map(|(callee, _)| *callee);
    // Enough steps from any of them end up on the circle itself.
    let start =
        std::iter::successors(group.iter().copied().find(|id| stuck.contains_key(id)), next).nth(group.len())?;
    let mut circle: Vec<FunctionId> =
        std::iter::successors(Some(start), |id| next(id).filter(|&id| id != start)).collect();
    circle.retain(|&id| !program.functions[id].name.is_empty());
    circle.sort_unstable();
    let mut names: Vec<&str> = circle.iter().take(SHOWN).map(|&id| program.functions[id].name.as_str()).collect();
    names.dedup();
    let message = match names[..] {
        [only] => format!("{only} always leads back to itself, so it can never end"),
        _ => format!("{} always lead back to one another, so they can never end", listed(&names, "and")),
    };
    let mut places = circle.iter().take(SHOWN).map(|id| stuck[id].1);
    let endless = Diagnostic::new(Code::Endless, places.next()?, message).label("round again here").help(
        "Recursion needs a way out. Give a table a row that does not lead back, \
         or put a rule's call under an `if` that will one day be false.",
    );
    Some(places.fold(endless, |endless, span| endless.also(span, "and here")))
}
