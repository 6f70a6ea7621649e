//! `tablet odds` and `tablet sim`.

mod bars;
mod chart;
mod data;
mod figures;
mod findings;
mod plot;
mod prompt;
mod sweep;
mod terminal;
mod vary;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

pub use self::figures::percent;
use self::findings::{Findings, Run};
pub use self::prompt::at_prompt;
use self::vary::Vary;
use super::args::{HouseRules, Setup, Steps, count, fresh_seed};
use super::console::Console;
use super::style::{STRONG, paint};
use super::{Done, Failure};
use crate::words::listed;
use crate::{Code, CommandText, Game, Method, Query, Report, Roller, Ruleset};

/// Work out the exact odds of dice, or of any command
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablet odds 4d6kh3
  tablet odds lotfp_dread dread 20 --vary wisdom=3..18
  tablet odds lotfp_dread dread 20 --with house.tbl --compare
  tablet odds hierarchy_of_terror sanity_check 0/1d4 --times 10 --of 'has cardiac_event'")]
pub struct Odds {
    #[command(flatten)]
    subject: Subject,

    /// Give fractions too
    #[arg(long)]
    exact: bool,
}

/// Estimate the same odds by running many trials
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablet sim '20d10!kh10'
  tablet sim hierarchy_of_terror 'Ada, Bram: sanity_check 1/1d6' --times 20 -n 1000000")]
pub struct Sim {
    #[command(flatten)]
    subject: Subject,

    /// How many trials to run
    #[arg(short = 'n', value_name = "N", default_value = "100000", value_parser = count)]
    trials: u64,

    /// Get the same figures as any other run with this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Args)]
struct Subject {
    /// A `.tbl` file, `-` or a built-in ruleset, unless only dice are rolled; then the command
    #[arg(required = true, value_name = "[RULESET] COMMAND")]
    words: Vec<String>,

    #[command(flatten)]
    house_rules: HouseRules,

    /// Start from a saved game, which is never written
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,

    /// Show the rules with and without the --with files, side by side
    #[arg(long, requires = "with", conflicts_with = "game")]
    compare: bool,

    #[command(flatten)]
    asking: Asking,

    /// Also draw the chart in this SVG file
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// Write the numbers as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Write JSON: one document, or with --vary one a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    steps: Steps,
}

#[derive(Args)]
struct Asking {
    #[command(flatten)]
    setup: Setup,

    /// Report on this, evaluated at the end (repeatable)
    #[arg(long, value_name = "EXPRESSION")]
    of: Vec<String>,

    /// Report for each value of a stat, or of a name in the command; twice makes a grid
    #[arg(long, value_name = "NAME=3..18")]
    vary: Vec<Vary>,
}

impl Odds {
    pub fn run(self, console: &mut Console) -> Done {
        let (games, mut query) = self.subject.load(console)?;
        query.method = if self.exact { Method::Fractions } else { Method::Decimals };
        let findings = self.subject.asking.find(&games, &query, |game, query| game.odds(query));
        match findings.map_err(Failure::Report).and_then(|findings| self.subject.show(console, &findings)) {
            Err(Failure::Report(report))
                if report.diagnostics().iter().any(|own| own.code == Code::TooManyOutcomes) =>
            {
                console.report(&report);
                console.aside(&format!("For an estimate, run:\n  {}", paint(STRONG, sim_command())));
                Err(Failure::Shown)
            }
            done => done,
        }
    }
}

impl Sim {
    pub fn run(self, console: &mut Console) -> Done {
        let (games, query) = self.subject.load(console)?;
        let (seed, runs) =
            (self.seed.map_or_else(fresh_seed, Ok)?, games.len() * vary::points(&self.subject.asking.vary).len());
        let style = ProgressStyle::with_template("{wide_bar} {percent}% · {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            ProgressBar::with_draw_target(Some(self.trials.saturating_mul(runs as u64)), ProgressDrawTarget::hidden())
                .with_style(style);
        let (started, shown) = (Instant::now(), std::sync::Once::new());
        let progress = |trials| {
            // Short work is over before a bar could be read.
            if started.elapsed() > Duration::from_millis(400) {
                shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            bar.inc(trials);
        };
        let findings =
            self.subject.asking.find(&games, &query, |game, query| game.simulate(query, self.trials, seed, &progress));
        bar.finish_and_clear();
        self.subject.show(console, &Findings { seed: Some(seed), ..findings? })
    }
}

impl Subject {
    fn load(&self, console: &mut Console) -> Done<(Vec<Game>, Query)> {
        let is_ruleset = |word: &String| {
            word == "-" || word.to_lowercase().ends_with(".tbl") || Ruleset::built_in_names().any(|name| name == word)
        };
        let (ruleset, words) = self
            .words
            .split_first()
            .filter(|(first, _)| is_ruleset(first))
            .map_or((None, &self.words[..]), |(first, rest)| (Some(first), rest));
        if self
            .plot
            .as_ref()
            .is_some_and(|plot| !plot.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")))
        {
            return Err(Failure::Usage("--plot writes SVG, so its file's name must end in `.svg`".into()));
        }
        let fresh = |ruleset: Ruleset| Game::new(&ruleset, Roller::seeded(0));
        let mut games = match (ruleset, &self.game) {
            (None, None) if self.house_rules.with.is_empty() => vec![fresh(Ruleset::none())],
            (None, _) => return Err(Failure::Usage("--with and --game need a ruleset before the command".into())),
            (Some(ruleset), Some(game)) => {
                vec![super::saved::read_game(console, game, ruleset, &self.house_rules.with)?]
            }
            (Some(ruleset), None) => {
                let (mut files, all) = (super::files::Files::default(), self.house_rules.over(ruleset));
                let sides = self.compare.then_some(&all[..1]).into_iter().chain([&all[..]]);
                sides.map(|side| Ruleset::load(&mut files, side).map(fresh)).collect::<Result<_, _>>()?
            }
        };
        games.iter_mut().for_each(|game| game.set_max_steps(self.steps.max_steps));
        let query = self.asking.query(games[games.len() - 1].ruleset(), words)?;
        Ok((games, query))
    }

    fn show(&self, console: &mut Console, findings: &Findings) -> Done {
        if let Some(path) = &self.plot {
            let svg = plot::svg(&findings.title, &findings.method(), &chart::charts(findings));
            super::files::write_file(path, &svg)?;
        }
        match (self.json, self.csv) {
            (true, _) => data::json(console, findings),
            (_, true) => data::csv(console, findings),
            _ => findings.draw(console),
        }?;
        findings.conclude(console)
    }
}

impl Asking {
    fn query(&self, ruleset: &Ruleset, words: &[String]) -> Done<Query> {
        if self.vary.len() > 2 || self.vary.iter().map(|vary| vary.values.len()).product::<usize>() > vary::MOST_POINTS
        {
            return Err(Failure::Usage("--vary can be given twice, for up to 10,000 reports in all".into()));
        }
        if let [first, second] = &self.vary[..]
            && crate::words::compare(&first.name, &second.name).is_eq()
        {
            return Err(Failure::Usage(format!("--vary names `{}` twice. List all its values in one", first.name)));
        }
        Ok(Query {
            of: self.of.iter().map(|of| of.trim().into()).collect(),
            ..Query::new(self.setup.request(ruleset, words)?)
        })
    }

    fn find(
        &self,
        games: &[impl std::borrow::Borrow<Game>],
        query: &Query,
        solve: impl Fn(&Game, &Query) -> Result<crate::Odds, Report>,
    ) -> Result<Findings<'_>, Report> {
        let run = |point: Vec<String>| {
            let query = Query {
                varied: self.vary.iter().zip(&point).map(|(vary, value)| format!("{}={value}", vary.name)).collect(),
                ..query.clone()
            };
            let sides: Vec<_> = games.iter().map(|game| solve(game.borrow(), &query)).collect::<Result<_, _>>()?;
            // Each further point would only run out of budget in the same way.
            sides
                .iter()
                .find_map(|odds| odds.too_large.clone().filter(|_| !self.vary.is_empty()))
                .map_or(Ok(Run { point, sides }), Err)
        };
        let runs = vary::points(&self.vary).into_iter().map(run).collect::<Result<_, Report>>()?;
        Ok(Findings { title: title(&query.request.command, &self.setup), vary: &self.vary, runs, seed: None })
    }
}

fn title(command: &CommandText, Setup { set, times, until }: &Setup) -> String {
    let times = times.map(|times| {
        format!("{}{}", if until.is_some() { "up to " } else { "" }, crate::words::counted(times, "time"))
    });
    let details = times
        .into_iter()
        .chain(until.iter().map(|until| format!("until {until}")))
        .chain((!set.is_empty()).then(|| format!("with {}", listed(set, "and"))));
    std::iter::once(command.as_str().trim().into()).chain(details).collect::<Vec<String>>().join(", ")
}

/// The running `odds` command as a `sim` command, ready to paste into a shell.
fn sim_command() -> String {
    let mut words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .filter(|word| word != "--exact")
        .collect();
    words.iter_mut().filter(|word| *word == "odds").take(1).for_each(|word| *word = "sim".into());
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=,+:%".contains(c));
    let quoted =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', "'\\''")) };
    format!("tablet {}", words.iter().map(quoted).collect::<Vec<_>>().join(" "))
}
