//! Joins a roll, the sum that it is part of, and what it is compared with into one line of working.

use ecow::EcoString;

use super::style::{FAINT, GOOD, STRONG, STRUCK, paint};
use crate::{Event, Fate, RolledDie, SumTerm, Term};

const FACES_SHOWN: usize = 100;

pub struct Working {
    /// Painted.
    pub text: String,
    pub total: i64,
    stage: Stage,
}

#[derive(PartialEq)]
enum Stage {
    /// A die with one face, which is not worth a line of its own.
    Certain,
    /// One die, whose face is its total.
    Face,
    Roll,
    Sum,
    /// Its text is complete.
    Closed,
}

impl Working {
    pub fn with_total(&self) -> String {
        format!("{} {} {}", self.text, paint(FAINT, "="), paint(STRONG, self.total))
    }

    pub fn with_total_if_needed(&self) -> String {
        if matches!(self.stage, Stage::Certain | Stage::Face | Stage::Closed) {
            self.text.clone()
        } else {
            self.with_total()
        }
    }
}

/// The working that has not been given a line yet.
#[derive(Default)]
pub struct Workings {
    pending: Vec<Working>,
    /// What conditions have added to modifiers: the modifier, and the words for it.
    adjustments: Vec<(EcoString, String)>,
}

impl Workings {
    pub fn add(&mut self, event: &Event) {
        let (text, total, stage) = match event {
            Event::Roll { notation, dice, total } => {
                let faces: Vec<String> = dice
                    .iter()
                    .take(FACES_SHOWN)
                    .map(face)
                    .chain((dice.len() > FACES_SHOWN).then(|| "…".into()))
                    .collect();
                let stage = if *notation == Term::one(1) {
                    Stage::Certain
                } else if matches!(dice[..], [only] if only.face == *total && !notation.counts_successes()) {
                    Stage::Face
                } else {
                    Stage::Roll
                };
                (
                    format!(
                        "{}{}{}",
                        paint(FAINT, format!("{notation} [")),
                        faces.join(&paint(FAINT, ", ")),
                        paint(FAINT, "]")
                    ),
                    *total,
                    stage,
                )
            }
            Event::Sum { terms, total } => {
                let mut parts: Vec<String> =
                    terms.iter().enumerate().rev().map(|(index, term)| self.term(term, index == 0)).collect();
                parts.reverse();
                (parts.concat(), *total, Stage::Sum)
            }
            Event::Check { left, comparison, right, holds } => {
                let [right, left] = [right, left].map(|side| {
                    let working = side.rolled.then(|| self.take(side.value)).flatten();
                    working
                        .map_or_else(|| self.named(side.value, &side.label), |working| working.with_total_if_needed())
                });
                let symbol = comparison.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("==", "=");
                (
                    format!(
                        "{left} {} {right}{} {}",
                        paint(FAINT, symbol),
                        paint(FAINT, "?"),
                        paint(STRONG, if *holds { "yes" } else { "no" })
                    ),
                    0,
                    Stage::Closed,
                )
            }
            Event::Adjustment { modifier, condition, amount } => {
                return self.adjustments.push((modifier.clone(), format!("{condition} {amount:+}")));
            }
            _ => {
                let Some(repeat) = self.take_last() else { return };
                (repeat.with_total_if_needed() + &paint(FAINT, ", a repeat, so it is rolled again"), 0, Stage::Closed)
            }
        };
        self.pending.push(Working { text, total, stage });
    }

    /// The latest working, if it came to this total.
    pub fn take(&mut self, total: i64) -> Option<Working> {
        self.pending.pop_if(|last| last.total == total && last.stage != Stage::Closed)
    }

    pub fn take_last(&mut self) -> Option<Working> {
        self.pending.pop_if(|last| last.stage != Stage::Closed)
    }

    pub fn finish(&mut self) -> Vec<Working> {
        self.adjustments.clear();
        self.pending.drain(..).filter(|working| working.stage != Stage::Certain).collect()
    }

    fn term(&mut self, term: &SumTerm, is_first: bool) -> String {
        let is_own_roll = |working: &Working| {
            matches!(working.stage, Stage::Certain | Stage::Face | Stage::Roll) && working.total == term.value
        };
        let recent = self.pending.len().saturating_sub(32);
        let rolled = term
            .rolled
            .then(|| self.pending[recent..].iter().rposition(is_own_roll))
            .flatten()
            .map(|index| self.pending.remove(recent + index));
        // `+ -2` reads better as `- 2`.
        let flips = rolled.is_none() && !is_first && term.value < 0;
        let text = rolled.map_or_else(
            || self.named(if flips { term.value.saturating_neg() } else { term.value }, &term.label),
            |rolled| rolled.text,
        );
        if is_first { text } else { paint(FAINT, if term.subtracted != flips { " - " } else { " + " }) + &text }
    }

    /// A number with the name that the ruleset has for it, and the conditions behind that.
    fn named(&mut self, value: i64, label: &str) -> String {
        let behind: Vec<String> = self
            .adjustments
            .extract_if(.., |(modifier, _)| label.eq_ignore_ascii_case(modifier))
            .map(|(_, words)| words)
            .collect();
        let behind = if behind.is_empty() { String::new() } else { format!(" ({})", behind.join(", ")) };
        let is_name = label.starts_with(char::is_alphabetic) && !label.contains(' ') || label.starts_with('(');
        let label = if is_name || label.is_empty() { label.into() } else { format!("({label})") };
        if label.is_empty() {
            value.to_string()
        } else {
            format!("{value} {}", paint(FAINT, format!("{label}{behind}")))
        }
    }
}

fn face(die: &RolledDie) -> String {
    let bang = if die.exploded { "!" } else { "" };
    let shown = if die.value == die.face {
        format!("{}{bang}", die.face)
    } else {
        format!("{}{bang}→{}", die.face, die.value)
    };
    match die.fate {
        Fate::Kept => paint(if die.exploded { GOOD } else { STRONG }, shown),
        Fate::Dropped => paint(STRUCK, format!("({shown})")),
        Fate::Rerolled => paint(STRUCK, format!("{shown}↻")),
        Fate::Compounded => paint(FAINT, format!("+{shown}")),
    }
}
