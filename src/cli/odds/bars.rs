//! Turns one report, or two that are compared, into bar charts that fit a screen.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::chart::{Bar, Bars, SIDES};
use super::figures::{decimal, margin, round_step, short_of_certain};
use crate::words::{shortened, thousands};
use crate::{Answer, Likelihood, Odds, RowOdds, Value};

const MOST_BARS: usize = 30;
/// On a long scale, a tail less likely than this becomes one bar.
const TAIL: f64 = 0.0005;

/// The numbers in one bar: the lowest, the highest, and their chances under each set of rules.
type Run<'l> = (i64, i64, Vec<Vec<&'l Likelihood>>);

/// A chart for each number or text, then one for all that is true or false, then one for each table.
pub fn of(sides: &[Odds]) -> Vec<Bars> {
    let (mut charts, mut yes_or_no) = (vec![], vec![]);
    for label in labels(sides) {
        let answers: Vec<Option<&Answer>> = sides.iter().map(|odds| answer(odds, label)).collect();
        let mut known = answers.iter().flatten();
        if known.clone().all(|answer| answer.is_bool) {
            yes_or_no.push(bar(
                label,
                sides.iter().zip(&answers).map(|(odds, answer)| chance_of_true(odds, *answer)).collect(),
            ));
        } else if known.clone().any(|answer| !answer.outcomes.is_empty()) {
            let is_scale = known.all(|answer| {
                answer.unlisted.is_none() && answer.outcomes.iter().all(|outcome| outcome.value.as_number().is_some())
            });
            let summary = answers.iter().zip(SIDES).filter_map(|(answer, side)| {
                Some(if sides.len() > 1 { format!("{side:5}  ") } else { String::new() } + &summary((*answer)?)?)
            });
            let bars = if is_scale { scale(sides, &answers) } else { commonest(sides, &answers) };
            charts.push(Bars { title: label.into(), summary: summary.collect(), bars, is_scale, is_absolute: false });
        }
    }
    charts.extend((!yes_or_no.is_empty()).then(|| plain("How likely", yes_or_no)));
    charts.extend(failures(sides));
    charts.extend(tables(sides));
    charts
}

pub fn labels<'o>(reports: impl IntoIterator<Item = &'o Odds>) -> IndexSet<&'o str> {
    reports
        .into_iter()
        .flat_map(|odds| odds.times.iter().chain(&odds.results))
        .map(|answer| answer.of.as_str())
        .collect()
}

pub fn answer<'o>(odds: &'o Odds, label: &str) -> Option<&'o Answer> {
    odds.results.iter().chain(&odds.times).find(|answer| answer.of == label)
}

pub fn chance_of_true(odds: &Odds, answer: Option<&Answer>) -> Likelihood {
    // It may be true in the part that was cut.
    total(odds, answer.and_then(|answer| answer.chance_of(&Value::Bool(true)).or(answer.unexplored.as_ref())))
}

/// The chance of any of some outcomes that exclude one another.
pub fn total<'l>(odds: &Odds, parts: impl IntoIterator<Item = &'l Likelihood>) -> Likelihood {
    let parts: Vec<&Likelihood> = parts.into_iter().collect();
    let p = parts.iter().fold(0.0, |sum, part| sum + part.p);
    match (&parts[..], odds.trials) {
        ([only], _) => Likelihood::clone(only),
        (_, Some(trials)) => Likelihood::seen((p * trials as f64).round() as u64, trials),
        (_, None) => Likelihood { p: short_of_certain(p), ..Likelihood::default() },
    }
}

fn bar(label: &str, chances: Vec<Likelihood>) -> Bar {
    Bar { label: shortened(&label.replace('\n', " ")), chances, at_least: None, note: String::new() }
}

fn plain(title: &str, bars: Vec<Bar>) -> Bars {
    Bars { title: title.into(), summary: vec![], bars, is_scale: false, is_absolute: true }
}

fn numbers(answer: &Answer) -> impl DoubleEndedIterator<Item = (i64, &Likelihood)> + Clone {
    answer.outcomes.iter().filter_map(|outcome| Some((outcome.value.as_number()?, &outcome.chance)))
}

/// The lowest value that this share of the outcomes do not exceed.
fn percentile(answer: &Answer, share: f64) -> Option<i64> {
    let mut left = share * numbers(answer).map(|(_, chance)| chance.p).sum::<f64>() - 1e-12;
    let found = numbers(answer).find(|(_, chance)| {
        left -= chance.p;
        left <= 0.0
    });
    found.map(|(number, _)| number)
}

fn summary(answer: &Answer) -> Option<String> {
    let mean = answer.mean?;
    let margin = margin(answer.interval, mean, 1.0);
    if answer.unlisted.is_some() {
        return Some(format!("mean {}{margin}", decimal(mean)));
    }
    let weights = numbers(answer).map(|(number, chance)| ((number as f64 - mean).powi(2) * chance.p, chance.p));
    let (squares, total) = weights.fold((0.0, 0.0), |sums, own| (sums.0 + own.0, sums.1 + own.1));
    let [low, median, high] = [0.05, 0.5, 0.95].map(|share| percentile(answer, share));
    Some(format!(
        "mean {}{margin} · spread {} · median {} · 5th to 95th percentile {} to {}",
        decimal(mean),
        decimal((squares / total).sqrt()),
        median?,
        low?,
        high?
    ))
}

/// The first of these numbers and `end`, if it is far likelier than the one beside it.
fn pile<'l>(mut numbers: impl Iterator<Item = (i64, &'l Likelihood)>, end: i8) -> Option<(i64, i8)> {
    let ((number, own), (_, beside)) = (numbers.next()?, numbers.next()?);
    (own.p > 0.01 && own.p > 3.0 * beside.p).then_some((number, end))
}

/// A bar for each number or, where they are many, for each run of them.
fn scale(sides: &[Odds], answers: &[Option<&Answer>]) -> Vec<Bar> {
    let known = || answers.iter().flatten();
    let has_fractions = known().flat_map(|answer| &answer.outcomes).any(|outcome| outcome.chance.fraction.is_some());
    let is_long = !has_fractions && known().any(|answer| answer.outcomes.len() > MOST_BARS);
    let end = |share: f64| known().filter_map(move |answer| percentile(answer, share));
    let (low, high) = end(TAIL).min().zip(end(1.0 - TAIL).max()).filter(|_| is_long).unwrap_or((i64::MIN, i64::MAX));
    let width =
        if is_long { round_step(((high.abs_diff(low) as f64 + 1.0) / MOST_BARS as f64).max(1.0)) as i64 } else { 1 };
    // A bound heaps chance on one number, which should not be lost in a run.
    let piles: Vec<(i64, i8)> =
        known().flat_map(|answer| [pile(numbers(answer), -1), pile(numbers(answer).rev(), 1)]).flatten().collect();
    let mut runs: BTreeMap<(i64, i8), Run> = BTreeMap::new();
    for (side, answer) in answers.iter().enumerate() {
        for (number, chance) in answer.iter().flat_map(|answer| numbers(answer)) {
            let run = runs
                .entry((
                    number.clamp(low, high).div_euclid(width),
                    piles.iter().find(|(own, _)| *own == number).map_or(0, |(_, end)| *end),
                ))
                .or_insert_with(|| (number, number, vec![vec![]; sides.len()]));
            (run.0, run.1) = (run.0.min(number), run.1.max(number));
            run.2[side].push(chance);
        }
    }
    let (mut at_least, last) = (0.0, runs.len().saturating_sub(1));
    // A refusal that only ends the repeating takes nothing from the outcomes. A tiny failure could hide in the rounding.
    let is_whole = |sum: f64| sum > 1.0 - 1e-11 && sides[0].failures.iter().all(|stop| stop.chance.p > 1e-9);
    let bar = |(index, (first, end, parts)): (usize, Run)| {
        let label = match index {
            _ if first == end => first.to_string(),
            0 if first < low => format!("≤ {end}"),
            _ if index == last && end > high => format!("≥ {first}"),
            _ => crate::program::RowSpan::describe((first, end)),
        };
        let chances: Vec<Likelihood> = sides.iter().zip(parts).map(|(odds, parts)| total(odds, parts)).collect();
        at_least += chances[0].p;
        Bar {
            at_least: (sides.len() == 1)
                .then(|| if index == 0 && is_whole(at_least) { 1.0 } else { short_of_certain(at_least) }),
            ..bar(&label, chances)
        }
    };
    let mut bars: Vec<Bar> = runs.into_values().enumerate().rev().map(bar).collect();
    bars.reverse();
    bars
}

/// The likeliest values, and one bar for all the others.
fn commonest(sides: &[Odds], answers: &[Option<&Answer>]) -> Vec<Bar> {
    let mut values: IndexMap<&Value, Vec<Option<&Likelihood>>> = IndexMap::new();
    for (side, answer) in answers.iter().enumerate() {
        answer.iter().flat_map(|answer| &answer.outcomes).for_each(|outcome| {
            values.entry(&outcome.value).or_insert_with(|| vec![None; sides.len()])[side] = Some(&outcome.chance)
        });
    }
    // Rounded, so that equal chances keep the order of their values.
    values.sort_by_cached_key(|_, chances| {
        -(chances.iter().flatten().map(|chance| chance.p).sum::<f64>().ln() * 1e9).round() as i64
    });
    let others = values.split_off(if values.len() > MOST_BARS { MOST_BARS / 2 } else { values.len() });
    let label = |value: &Value| if *value == Value::Nothing { "(no value)".into() } else { value.to_string() };
    let mut bars: Vec<Bar> = values
        .iter()
        .map(|(value, chances)| {
            bar(&label(value), sides.iter().zip(chances).map(|(odds, chance)| total(odds, *chance)).collect())
        })
        .collect();
    let unlisted = |side: usize| answers[side].and_then(|answer| answer.unlisted.as_ref());
    let rest = |(side, odds)| total(odds, others.values().filter_map(|chances| chances[side]).chain(unlisted(side)));
    let count = if (0..sides.len()).any(|side| unlisted(side).is_some()) {
        "all".into()
    } else {
        thousands(others.len() as u64)
    };
    bars.extend(
        (!others.is_empty()).then(|| bar(&format!("({count} others)"), sides.iter().enumerate().map(rest).collect())),
    );
    bars
}

fn failures(sides: &[Odds]) -> Option<Bars> {
    let messages: IndexSet<(bool, &str)> =
        sides.iter().flat_map(|odds| &odds.failures).map(|stop| (stop.refused, stop.message.as_str())).collect();
    let bar = |&(refused, message): &(bool, &str)| {
        let chance = |odds: &Odds| {
            total(odds, odds.failures.iter().filter(|stop| stop.message == message).map(|stop| &stop.chance))
        };
        Bar {
            note: message.into(),
            ..bar(if refused { "refused" } else { "error" }, sides.iter().map(chance).collect())
        }
    };
    (!messages.is_empty()).then(|| plain("Does not finish", messages.iter().map(bar).collect()))
}

/// A row and its chance under each set of rules. A repeated label gets a number, to stay a row of its own.
type Rows<'o> = IndexMap<(&'o str, usize), (&'o RowOdds, Vec<Option<&'o Likelihood>>)>;

fn tables(sides: &[Odds]) -> Vec<Bars> {
    const MOST_ROWS: usize = 120;
    let mut tables: IndexMap<&str, Rows> = IndexMap::new();
    for (side, odds) in sides.iter().enumerate() {
        let mut seen: IndexMap<(&str, &str), usize> = IndexMap::new();
        for row in &odds.rows {
            let repeat = *seen.entry((&row.table, &row.row)).and_modify(|count| *count += 1).or_default();
            let entry = tables
                .entry(&row.table)
                .or_default()
                .entry((&row.row, repeat))
                .or_insert_with(|| (row, vec![None; sides.len()]));
            (entry.0, entry.1[side]) = (row, Some(&row.chance));
        }
    }
    let chart = |(table, mut rows): (&str, Rows)| {
        rows.retain(|_, (_, chances)| chances.iter().flatten().any(|chance| chance.p > 0.0));
        // A table that always gives the same row is only being consulted.
        if rows.values().all(|(_, chances)| chances.iter().flatten().all(|chance| chance.p == 1.0)) {
            return None;
        }
        let bar = |(row, chances): &(&RowOdds, Vec<Option<&Likelihood>>)| {
            let own = if row.depth == 0 { &row.row } else { row.row.rsplit(" > ").next().unwrap_or_default() };
            let bar = bar(
                &format!("{}{own}", "  ".repeat(row.depth)),
                sides.iter().zip(chances).map(|(odds, chance)| total(odds, *chance)).collect(),
            );
            Bar { note: if own == row.text { String::new() } else { row.text.replace("\n", " ").into() }, ..bar }
        };
        let summary = (rows.len() > MOST_ROWS)
            .then(|| format!("the first {MOST_ROWS} of {} rows; `--csv` has them all", thousands(rows.len() as u64)));
        Some(Bars {
            summary: summary.into_iter().collect(),
            is_absolute: false,
            ..plain(&format!("Rows of {table}, at least once"), rows.values().take(MOST_ROWS).map(bar).collect())
        })
    };
    tables.into_iter().filter_map(chart).collect()
}
