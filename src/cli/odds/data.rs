//! A report's numbers as JSON and as CSV.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::bars::{answer, labels};
use super::chart::SIDES;
use super::{Findings, Run};
use crate::cli::console::Console;
use crate::words::printable;
use crate::{Likelihood, Odds, Value};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(skip_serializing_if = "Map::is_empty")]
    vary: Map<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    #[serde(flatten)]
    odds: &'a Odds,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<&'a Odds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    differences: Option<Vec<Json>>,
}

pub fn json(console: &mut Console, findings: &Findings) -> io::Result<()> {
    for Run { point, sides } in &findings.runs {
        let Some((odds, base)) = sides.split_last().map(|(odds, before)| (odds, before.first())) else { continue };
        let value = |text: &String| {
            text.parse::<i64>()
                .map(Json::from)
                .or_else(|_| text.parse::<bool>().map(Json::from))
                .unwrap_or_else(|_| text.as_str().into())
        };
        let vary = findings.vary.iter().zip(point).map(|(vary, text)| (vary.name.clone(), value(text))).collect();
        let differences = base.map(|base| {
            let mean = |odds, label| answer(odds, label)?.mean;
            labels(sides).into_iter().map(|label| json!({ "of": label, "mean": mean(odds, label).zip(mean(base, label)).map(|(house, base)| house - base) })).collect()
        });
        console.json(&Document { vary, seed: findings.seed.map(|seed| seed.to_string()), odds, base, differences })?;
    }
    Ok(())
}

/// A line for each outcome, row and failure.
pub fn csv(console: &mut Console, findings: &Findings) -> io::Result<()> {
    let is_compared = findings.runs.iter().any(|run| run.sides.len() > 1);
    let mut chances = findings.all().flat_map(lines).map(|(.., chance)| chance);
    let extra: &[&str] = match chances.next() {
        Some(Likelihood { interval: Some(_), .. }) => &["low", "high"],
        Some(Likelihood { fraction: Some(_), .. }) => &["fraction"],
        _ => &[],
    };
    let mut writer = csv::Writer::from_writer(console);
    // The writer's own error would hide a closed pipe.
    let mut write = |cells: Vec<String>| {
        writer.write_record(cells).map_err(|error| {
            if let csv::ErrorKind::Io(error) = error.kind() { io::Error::from(error.kind()) } else { error.into() }
        })
    };
    let fixed = is_compared.then_some("rules").into_iter().chain(["of", "value", "p"]).chain(extra.iter().copied());
    write(findings.vary.iter().map(|vary| vary.name.as_str()).chain(fixed).map(as_text).collect())?;
    for run in &findings.runs {
        for (odds, side) in run.sides.iter().zip(SIDES) {
            for (of, value, Likelihood { p, fraction, interval }) in lines(odds) {
                let place = run.point.iter().map(|value| as_text(value)).chain(is_compared.then(|| side.into()));
                let ends = interval.iter().flat_map(|ends| [ends.low, ends.high]).map(|end| format!("{end:?}"));
                write(
                    place
                        .chain([as_text(&of), as_text(&value), format!("{p:?}")])
                        .chain(fraction.clone())
                        .chain(ends)
                        .collect(),
                )?;
            }
        }
    }
    writer.flush()
}

fn lines(odds: &Odds) -> impl Iterator<Item = (String, String, &Likelihood)> {
    let answers = odds.results.iter().chain(&odds.times).flat_map(|answer| {
        let outcomes = answer.outcomes.iter().map(|outcome| (Value::to_string(&outcome.value), &outcome.chance));
        let rest = [("(unexplored)", &answer.unexplored), ("(others)", &answer.unlisted)]
            .into_iter()
            .filter_map(|(what, chance)| Some((what.into(), chance.as_ref()?)));
        outcomes.chain(rest).map(|(value, chance)| (answer.of.to_string(), value, chance))
    });
    let rows = odds.rows.iter().map(|row| (format!("rows of {}", row.table), format!("row {}", row.row), &row.chance));
    let failures = odds
        .failures
        .iter()
        .map(|stop| (if stop.refused { "(refused)" } else { "(error)" }.into(), stop.message.clone(), &stop.chance));
    answers.chain(rows).chain(failures)
}

/// A spreadsheet would run text that starts like a formula.
fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<i64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, printable(cell))
}
