//! Sets a die's totals beside a table's rows: gaps, rows that nothing reaches, and modifiers that run off an end.

use crate::compile::ModifiedRoll;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{RowSpan, Runs, Table};
use crate::words::listed;

pub fn gap(table: &Table, totals: &Runs) -> Option<Diagnostic> {
    let mut gaps: Vec<(i64, i64)> = totals
        .iter()
        .flat_map(|&run| table.rows_of(run))
        .filter(|(_, row)| row.is_none())
        .map(|(gap, _)| gap)
        .collect();
    // Gaps with no row between them take one row to fill.
    let rows_below = |gap: &(i64, i64)| table.spans.partition_point(|span| span.high < gap.0);
    gaps.dedup_by(|later, earlier| {
        let is_same = rows_below(later) == rows_below(earlier);
        earlier.1 = if is_same { later.1 } else { earlier.1 };
        is_same
    });
    let (&first, &last) = gaps.first().zip(gaps.last())?;
    let missing = listed(
        gaps.iter().take(6).map(|&gap| RowSpan::describe(gap)).chain((gaps.len() > 6).then(|| "more".into())),
        "or",
    );
    let (die, after) = (table.notation.as_deref().unwrap_or_default(), rows_below(&first));
    let before = after.checked_sub(1).map(|before| table.spans[before]);
    let neighbour = before.or(table.spans.get(after).copied());
    let widened = neighbour.map(|span| RowSpan::describe((span.low.min(first.0), span.high.max(first.1))));
    let help = match (table.spans.first(), table.spans.last()) {
        (Some(RowSpan { low: 1, .. }), Some(top))
            if first.0 > top.high && last.1 != i64::MAX && totals[0].0 == 1 && (top.high < 20 || first.1 > first.0) =>
        {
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
    // A house rule that adds rows past the end also sets the die that they imply.
    let above = table.spans.get(after).map(|span| table.rows[span.row as usize].span);
    let place = above.filter(|row| table.die_is_inferred && row.file != table.span.file).unwrap_or(table.span);
    let gap = Diagnostic::new(Code::Gap, place, format!("{whose} for {missing}"))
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

pub fn past_the_end(table: &Table, totals: &Runs, roll: &ModifiedRoll) -> Option<Diagnostic> {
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

pub fn unreachable_rows(table: &Table, totals: &Runs, rolls: &[&ModifiedRoll]) -> Option<Diagnostic> {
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
    let help = match (table.spans.first(), table.spans.last()) {
        (Some(RowSpan { low: 1, .. }), Some(top))
            if top.high < i64::MAX && (top.high > range.1 || range.0 == range.1) =>
        {
            format!("The rows run from 1 to {0}, so a `d{0}` would reach them all.", top.high)
        }
        _ => "Change the die, roll it with a modifier, or take out what cannot come up.".into(),
    };
    Some(warning.also(table.span, format!("{die} rolls {}", RowSpan::describe(range))).help(help))
}
