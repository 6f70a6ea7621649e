//! Boils each report of `--vary` down to one figure for each answer.

use indexmap::IndexSet;

use super::Findings;
use super::bars::{answer, chance_of_true, labels, total};
use super::chart::{Axis, Figure, Series, Sweep, Unit};
use super::figures::{chance, decimal, margin};
use crate::words::shortened;
use crate::{Likelihood, Odds, Value};

/// Text has no mean, so it gets a series for each of this many values.
const MOST_TEXTS: usize = 12;

pub fn of(findings: &Findings) -> Sweep {
    let series = |label: String, unit, figure: &dyn Fn(&Odds) -> Option<Figure>| Series {
        label,
        unit,
        figures: findings.runs.iter().map(|run| run.sides.iter().map(figure).collect()).collect(),
    };
    let share = |likelihood: Likelihood| {
        let interval = likelihood.interval.filter(|_| likelihood.p > 0.0 && likelihood.p < 1.0);
        Some(Figure { number: likelihood.p, text: chance(&likelihood) + &margin(interval, likelihood.p, 100.0) })
    };
    let mut all = vec![];
    for label in labels(findings.all()) {
        let answers = || findings.all().filter_map(|odds| answer(odds, label));
        if answers().all(|answer| answer.is_bool) {
            all.push(series(label.into(), Unit::Chance, &|odds| share(chance_of_true(odds, answer(odds, label)))));
        } else if answers().any(|answer| answer.mean.is_some()) {
            all.push(series(label.into(), Unit::Mean, &|odds| {
                let answer = answer(odds, label)?;
                answer
                    .mean
                    .map(|number| Figure { number, text: decimal(number) + &margin(answer.interval, number, 1.0) })
            }));
        } else {
            let values: IndexSet<&Value> =
                answers().flat_map(|answer| &answer.outcomes).map(|outcome| &outcome.value).collect();
            let of_value = |value: &&Value| {
                series(shortened(&value.to_string()), Unit::Chance, &|odds| {
                    share(total(odds, answer(odds, label)?.chance_of(value)))
                })
            };
            all.extend(values.iter().take(MOST_TEXTS).map(of_value));
        }
    }
    // With nothing else to show, rows are what the command is about.
    let rows: IndexSet<_> = findings
        .all()
        .filter(|_| all.is_empty())
        .flat_map(|odds| &odds.rows)
        .filter(|row| row.chance.p > 0.0)
        .map(|row| (&row.table, &row.row))
        .collect();
    for &(table, row) in rows.iter().take(MOST_TEXTS) {
        let own = |odds: &Odds| {
            share(total(
                odds,
                odds.rows.iter().find(|own| (&own.table, &own.row) == (table, row)).map(|own| &own.chance),
            ))
        };
        all.push(series(shortened(&format!("{table} {row}")), Unit::Chance, &own));
    }
    for (label, refused) in [("refused", true), ("error", false)] {
        if findings.all().flat_map(|odds| &odds.failures).any(|stop| stop.refused == refused) {
            all.push(series(label.into(), Unit::Chance, &|odds| {
                share(total(odds, odds.failures.iter().filter(|stop| stop.refused == refused).map(|stop| &stop.chance)))
            }));
        }
    }
    let axis = |vary: &super::Vary| Axis { name: vary.name.clone(), values: vary.values.clone() };
    Sweep { down: axis(&findings.vary[0]), across: findings.vary.get(1).map(axis), series: all }
}
