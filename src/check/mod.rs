//! The checks that need to know what dice can roll: gaps in a table, rows that nothing reaches, and modifiers that run off its end.

use rustc_hash::FxHashMap;

use crate::compile::{Compiled, ModifiedRoll, Purpose, SymbolKind};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::machine::{Party, Survey};
use crate::odds::SURVEYOR;
use crate::program::{Effects, RowSpan, Runs, Script, Table, TableDie, TableId, TableKind};
use crate::words::listed;

/// The steps that one ruleset's dice may take to work out. Past it, gaps are found at run time.
const STEPS: u64 = 20_000_000;

pub fn check(compiled: &Compiled, purpose: Purpose, diagnostics: &mut Diagnostics) {
    let (program, usage) = (&compiled.program, &compiled.usage);
    let mut modified: FxHashMap<TableId, Vec<&ModifiedRoll>> = FxHashMap::default();
    usage.modified.iter().for_each(|roll| modified.entry(roll.table).or_default().push(roll));
    let takes_arguments = |symbol: &&crate::compile::Symbol| !symbol.parameters.is_empty();
    let with_parameters: Vec<SymbolKind> =
        compiled.catalog.declared().filter(takes_arguments).map(|symbol| symbol.kind).collect();
    // Code with a mistake in it cannot be run.
    let mut dice = Dice { compiled, steps_left: STEPS, may_run: diagnostics.errors() == 0 };
    for (index, table) in
        program.tables.iter().enumerate().filter(|(_, table)| table.kind == TableKind::Ranges && !table.incomplete)
    {
        let id = TableId::new(index);
        let is_only_looked_up = table.die_is_inferred && usage.looked_up.contains(&id) && !usage.rolled.contains(&id);
        let depends_on_arguments = matches!(table.die, TableDie::Computed(_))
            && with_parameters.iter().any(|kind| matches!(kind, SymbolKind::Table(own, _) if *own == id));
        let Some(totals) = (!is_only_looked_up && !depends_on_arguments).then(|| dice.totals(table)).flatten() else {
            continue;
        };
        let rolls = modified.get(&id).map_or(&[][..], Vec::as_slice);
        match gap(table, &totals) {
            Some(gap) => diagnostics.push(gap),
            None if purpose == Purpose::Inspect => {
                diagnostics.extend(
                    rolls.iter().filter(|roll| !roll.in_test).filter_map(|roll| past_the_end(table, &totals, roll)),
                );
                diagnostics.extend(unreachable_rows(table, &totals, rolls).filter(|_| !usage.looked_up.contains(&id)));
            }
            None => {}
        }
    }
}

struct Dice<'c> {
    compiled: &'c Compiled,
    steps_left: u64,
    may_run: bool,
}

impl Dice<'_> {
    /// Every total of a table's die, unless it reads the party or is too much work.
    fn totals(&mut self, table: &Table) -> Option<Runs> {
        let program = &self.compiled.program;
        let (totals, steps) = match table.die {
            TableDie::Fixed(ref term) if term.run_of_totals().is_some() => return table.fixed_totals().cloned(),
            _ if self.steps_left == 0 => return None,
            TableDie::Fixed(_) => {
                table.fixed_totals().map_or((None, STEPS / 20), |totals| (Some(totals.clone()), 1_000))
            }
            TableDie::Computed(function)
                if self.may_run
                    && !program.functions[function].effects.intersects(Effects::READS | Effects::CHANGES) =>
            {
                let (script, party) = (&Script::of(program, &self.compiled.sources), &Party::empty(program));
                (SURVEYOR.survey)(Survey { script, function, arguments: &[], party, depth: 0 })
                    .map_or((None, STEPS), |(totals, steps)| (Some(totals), steps))
            }
            _ => return None,
        };
        self.steps_left = self.steps_left.saturating_sub(steps);
        totals
    }
}

fn gap(table: &Table, totals: &Runs) -> Option<Diagnostic> {
    let gaps: Vec<(i64, i64)> = totals
        .iter()
        .flat_map(|&run| table.rows_of(run))
        .filter(|(_, row)| row.is_none())
        .map(|(gap, _)| gap)
        .collect();
    let (&first, &last) = gaps.first().zip(gaps.last())?;
    let missing = listed(
        gaps.iter().take(6).map(|&gap| RowSpan::describe(gap)).chain((gaps.len() > 6).then(|| "more".into())),
        "or",
    );
    let (die, after) =
        (table.notation.as_deref().unwrap_or_default(), table.spans.partition_point(|span| span.high < first.0));
    let before = after.checked_sub(1).map(|before| table.spans[before]);
    let neighbour = before.or(table.spans.get(after).copied());
    let widened = neighbour.map(|span| RowSpan::describe((span.low.min(first.0), span.high.max(first.1))));
    let help = match (table.spans.first(), table.spans.last()) {
        (Some(RowSpan { low: 1, .. }), Some(top)) if first.0 > top.high && last.1 != i64::MAX && totals[0].0 == 1 => {
            format!(
                "The rows stop at {0}. Roll a `d{0}` on them, or add rows for the rest, as in `{1}: …`.",
                top.high,
                RowSpan::describe(first)
            )
        }
        _ => format!(
            "Add a row that starts `{}:`, or widen the one beside it to `{}:`.",
            RowSpan::describe(first),
            widened.as_deref().unwrap_or_default()
        ),
    };
    let whose = if table.parent.is_some() {
        format!("these rows in `{}` have none", table.name)
    } else {
        format!("`{}` has no row", table.name)
    };
    let gap = Diagnostic::new(Code::Gap, table.span, format!("{whose} for {missing}"))
        .label(format!("rolled with {die}"))
        .help(help);
    Some(match neighbour.zip(widened) {
        Some((span, widened)) => {
            let row = &table.rows[span.row as usize];
            let gap = gap
                .also(row.span, format!("the gap is {} this row", if before.is_some() { "after" } else { "before" }));
            if row.label.contains(',') { gap } else { gap.fix(row.span, widened) }
        }
        None => gap,
    })
}

fn shifted(totals: &Runs, (least, most): (i64, i64)) -> (i64, i64) {
    let shift = |total: i64, by: i64| if by == i64::MIN || by == i64::MAX { by } else { total.saturating_add(by) };
    totals.first().zip(totals.last()).map_or((0, 0), |(first, last)| (shift(first.0, least), shift(last.1, most)))
}

fn past_the_end(table: &Table, totals: &Runs, roll: &ModifiedRoll) -> Option<Diagnostic> {
    let ((first, last), (lowest, highest)) = (
        table.spans.first().zip(table.spans.last()).filter(|_| table.otherwise.is_none())?,
        shifted(totals, roll.modifier),
    );
    let (span, end, open) = match () {
        () if highest > last.high => (last, last.high, (last.low, i64::MAX)),
        () if lowest < first.low => (first, first.low, (i64::MIN, first.high)),
        () => return None,
    };
    let (row, open) = (table.rows[span.row as usize].span, RowSpan::describe(open));
    let warning = Diagnostic::new(
        Code::PastTheEnd,
        roll.span,
        format!("this roll can go past {end}, where `{}` ends", table.name),
    );
    Some(
        warning
            .also(row, "such a total takes this row")
            .help(format!("If that is meant, say so: write the row as `{open}:`."))
            .fix(row, open),
    )
}

fn unreachable_rows(table: &Table, totals: &Runs, rolls: &[&ModifiedRoll]) -> Option<Diagnostic> {
    let mut reached = vec![false; table.rows.len()];
    let modified =
        rolls.iter().map(|roll| shifted(totals, roll.modifier)).reduce(|all, run| (all.0.min(run.0), all.1.max(run.1)));
    totals
        .iter()
        .copied()
        .chain(modified)
        .flat_map(|run| table.rows_of(run))
        .filter_map(|(_, row)| row)
        .for_each(|row| reached[row as usize] = true);
    let mut rows = table.rows.iter().zip(reached).filter(|(_, reached)| !reached).map(|(row, _)| row);
    let (first, others, die) = (rows.next()?, rows.count(), table.notation.as_deref().unwrap_or_default());
    let which = if others == 0 { "this row".into() } else { format!("this row and {others} more") };
    let warning =
        Diagnostic::new(Code::UnreachableRow, first.span, format!("{which} of `{}` can never come up", table.name));
    let range = shifted(totals, (0, 0));
    Some(
        warning
            .also(table.span, format!("{die} rolls {}", RowSpan::describe(range)))
            .help("Change the die, roll it with a modifier, or take out what cannot come up."),
    )
}
