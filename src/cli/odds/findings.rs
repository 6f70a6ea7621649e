//! All the reports of one command, and what is said above and below their charts.

use super::vary::Vary;
use super::{chart, figures, terminal};
use crate::cli::console::Console;
use crate::cli::style::{BAD, CHANGE, FAINT, STRONG, paint};
use crate::cli::{Done, Failure};
use crate::words::{listed, thousands};

/// The odds at one point of `--vary`: by the rules in force, after those of the base rules if they are compared.
pub struct Run {
    pub point: Vec<String>,
    pub sides: Vec<crate::Odds>,
}

pub struct Findings<'a> {
    /// The command, with how often it runs.
    pub title: String,
    pub vary: &'a [Vary],
    pub runs: Vec<Run>,
    pub seed: Option<u64>,
}

impl Findings<'_> {
    pub fn all(&self) -> impl Iterator<Item = &crate::Odds> {
        self.runs.iter().flat_map(|run| &run.sides)
    }

    pub fn method(&self) -> String {
        match (
            self.all().find_map(|odds| odds.trials).zip(self.seed),
            self.all().map(|odds| odds.unexplored).fold(0.0, f64::max),
        ) {
            (Some((trials, seed)), _) => {
                format!("estimated from {} trials with 95% intervals, seed {seed}", thousands(trials))
            }
            (None, 0.0) => "exact odds".into(),
            (None, cut) => format!("exact odds, but for {cut:.0e} cut from what has no end"),
        }
    }

    pub fn draw(&self, console: &mut Console) -> std::io::Result<()> {
        console.wrapped(
            "",
            "",
            &format!("{} {}", paint(STRONG, &self.title), paint(FAINT, format!("· {}", self.method()))),
        )?;
        let charts = chart::charts(self);
        if charts.is_empty() && self.all().all(|odds| odds.too_large.is_none()) {
            console.wrapped("", "", "\nIt gives no value, changes nothing, and rolls on no table.")?;
        }
        charts.iter().try_for_each(|chart| terminal::draw(console, chart))
    }

    /// Shows the diagnostic of each failure. An error, or a part left unanswered, fails the command.
    pub fn conclude(&self, console: &mut Console) -> Done {
        let mut shown = vec![];
        for stop in self.all().flat_map(|odds| &odds.failures) {
            let Some(failure) = stop.report.diagnostics().first() else { continue };
            let place = stop.report.place(failure);
            // Every `--of` has the same name, so only the span tells them apart.
            let question = failure.span().filter(|_| place.as_ref().is_some_and(|place| place.file == "--of"));
            let key = (place, question, stop.code);
            if !shown.contains(&key) {
                shown.push(key);
                let (style, what) = if stop.refused { (CHANGE, "is refused") } else { (BAD, "ends in an error") };
                let chance = if self.runs.len() == 1 {
                    figures::chance(&stop.chance) + " of the time"
                } else {
                    "Sometimes".into()
                };
                let subject = if question.is_some() { "this question" } else { "the command" };
                console.aside(&paint(style, format!("\n{chance}, {subject} {what}:")));
                console.report(&stop.report);
            }
        }
        if let Some((too_large, odds)) = self.all().find_map(|odds| Some((odds.too_large.clone()?, odds))) {
            console.aside(&paint(
                BAD,
                format!("\nLeft out of this report: {}.", listed(odds.unanswered.iter().take(12), "and")),
            ));
            return Err(too_large.into());
        }
        if self.all().flat_map(|odds| &odds.failures).any(|stop| !stop.refused) { Err(Failure::Shown) } else { Ok(()) }
    }
}
