//! `tablet play`: the prompt for a game night.

mod completion;
mod help;
mod input;
mod manual;
mod newcomer;
mod slash;
mod story;

use std::io::Write;

use clap::Args;

use self::input::{Input, Typed};
use super::args::{HouseRules, Steps, assignment};
use super::console::Console;
use super::run::unsaid_value;
use super::saved::{GameFile, Played, Saved, as_typed};
use super::style::{FAINT, paint};
use super::{Done, Failure, trace};
use crate::game::campaign::Campaign;
use crate::{Code, Diagnostic, Request};

/// Open the prompt for a game night
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablet play lotfp_dread --game crypt.game     Every command is saved as you go
  tablet play lotfp_dread --manual              The players roll real dice
  tablet play lotfp_dread < scene.txt           Commands from a file, one a line

At the prompt, `/help` lists what you can type.")]
pub struct Play {
    /// A `.tbl` file, or the name of a built-in ruleset
    ruleset: String,

    #[command(flatten)]
    house_rules: HouseRules,

    #[command(flatten)]
    saving: GameFile,

    /// Make the character with this value, or change a saved one's (repeatable)
    #[arg(long, value_name = "STAT=VALUE", value_parser = assignment)]
    set: Vec<String>,

    /// Roll the same as any other game with this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Ask for the face of each die, so that players roll their own
    #[arg(long)]
    manual: bool,

    #[command(flatten)]
    steps: Steps,
}

struct Session<'c> {
    console: &'c mut Console,
    saved: Saved,
    input: Input,
    is_manual: bool,
    is_over: bool,
}

impl Play {
    pub fn run(self, console: &mut Console) -> Done {
        if self.house_rules.over(&self.ruleset).contains(&"-") {
            return Err(Failure::Usage("play reads commands from standard input, so its rules must be files".into()));
        }
        let mut saved = Saved::open(&self.saving, &self.ruleset, &self.house_rules.with, self.steps.max_steps)?;
        let is_new = saved.write(console, |campaign, store| {
            let is_new = campaign.is_new();
            self.seed.iter().for_each(|&seed| campaign.reseed(seed));
            campaign.settle(store).map(|()| is_new)
        })?;
        let drawn_seed = (is_new && self.seed.is_none() && !self.manual).then(|| saved.campaign.seed().to_string());
        let mut session = Session { console, saved, input: Input::open()?, is_manual: self.manual, is_over: false };
        if !self.set.is_empty() {
            let request = Request { set: self.set, ..Request::default() };
            session.perform(&request, &as_typed(&request))?;
        }
        if session.input.is_terminal() {
            let history = session.saved.read(session.console, |_, store| Ok(Campaign::latest_commands(store)?))?;
            history.iter().for_each(|command| session.input.remember(command));
            session.welcome(drawn_seed)?;
        } else if let Some(seed) = drawn_seed {
            session.console.aside(&paint(FAINT, format!("seed {seed}")));
        }
        session.play()
    }
}

impl Session<'_> {
    fn play(&mut self) -> Done {
        let mut any_failed = false;
        while !self.is_over {
            self.console.flush()?;
            let done = match self.input.command(&self.saved.campaign, self.console.columns())? {
                Typed::Line(line) if line.is_empty() || line.starts_with('#') => continue,
                Typed::Line(line) => {
                    if self.input.is_terminal() {
                        self.console.measure();
                    }
                    self.obey(&line)
                }
                Typed::Interrupted => Ok(self.console.line(&paint(FAINT, "/quit or Ctrl-D leaves the game."))?),
                Typed::End => self.quit(),
            };
            any_failed |= !self.has_succeeded(done)?;
            if self.input.is_terminal() && !self.is_over {
                self.console.line("")?;
            }
        }
        if any_failed && !self.input.is_terminal() { Err(Failure::Shown) } else { Ok(()) }
    }

    /// Shows a failure that the game can go on from.
    fn has_succeeded(&mut self, done: Done) -> Done<bool> {
        let report = match done {
            Ok(()) => return Ok(true),
            Err(Failure::Report(report)) if report.diagnostics() == [input::called_off()] => {
                return self.tell(&paint(FAINT, report)).map(|()| false);
            }
            Err(Failure::Report(report)) => report,
            Err(Failure::Usage(problem)) => Diagnostic::unplaced(Code::PromptUse, problem).into(),
            Err(Failure::Shown) => return Ok(false),
            Err(failure) => return Err(failure),
        };
        self.console.report(&match self.input.line_number() {
            Some(number) => report.with_note(&format!("This is at line {number} of the input.")),
            None => report,
        });
        Ok(false)
    }

    fn obey(&mut self, line: &str) -> Done {
        if let Some(rest) = line.strip_prefix('/') {
            return self.slash(rest, line);
        }
        self.perform(&Request::new(line), line).map_err(|failure| slash::offer_slash(failure, line))
    }

    /// Runs a command and saves it, and only then shows what it did.
    fn perform(&mut self, request: &Request, typed: &str) -> Done {
        let faces = if self.is_manual { Some(self.ask_for_dice(request)?) } else { None };
        let Played { command, outcome } = self.saved.write(self.console, |campaign, store| {
            request.newcomer.iter().try_for_each(|name| campaign.check_new_name(name))?;
            let played = Played::run(campaign, request, faces.as_deref())?;
            input::check_not_interrupted()?;
            campaign.save(store, played.deed(campaign, typed.into()))?;
            Ok(played)
        })?;
        let is_party = self.saved.campaign.members().len() > 1;
        Ok(trace::show(self.console, &outcome.events, unsaid_value(&command, &outcome), is_party)?)
    }

    /// Leaves, once an unsaved game on a terminal has had its chance to be saved.
    fn quit(&mut self) -> Done {
        if self.input.is_terminal() && self.saved.path().is_none() && self.saved.campaign.has_history() {
            let name = self.unused_file_name();
            self.console.line(&format!("This game is not saved. Enter saves it as {}.", paint(FAINT, &name)))?;
            self.console.flush()?;
            match self.input.answer("Save it? (yes, no, or a file name) ")? {
                Typed::Line(answer) => match answer.to_lowercase().as_str() {
                    "n" | "no" => {}
                    "" | "y" | "yes" => self.save_as(&name)?,
                    _ if answer == "/quit" => return Ok(()),
                    _ => self.save_as(&answer)?,
                },
                Typed::Interrupted => return Ok(()),
                Typed::End => {}
            }
        }
        self.is_over = true;
        Ok(())
    }

    fn unused_file_name(&self) -> String {
        let stem = std::path::Path::new(&self.saved.files()[0]).file_stem().unwrap_or_default().to_string_lossy();
        let names = std::iter::once(format!("{stem}.game")).chain((2..).map(|number| format!("{stem}-{number}.game")));
        names.into_iter().find(|name| !std::path::Path::new(name).exists()).unwrap_or_default()
    }

    fn tell(&mut self, painted: &str) -> Done {
        Ok(self.console.wrapped("", "", painted)?)
    }
}
