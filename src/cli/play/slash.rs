//! The commands that start with `/`: they are about the game, and mean the same under any rules.

use std::path::Path;

use super::{Session, newcomer, story};
use crate::cli::style::{FAINT, GOOD, HEADING, NAME, paint};
use crate::cli::{Done, Failure, odds, sheet};
use crate::game::campaign::{Campaign, Deed};
use crate::words::{nearest, shortened};
use crate::{Code, Diagnostic};

pub struct Slash {
    pub name: &'static str,
    /// What follows the name. Brackets mark it as optional.
    pub takes: &'static str,
    pub about: &'static str,
    run: Run,
}

/// Takes what follows the name, and the whole line.
type Run = fn(&mut Session, &str, &str) -> Done;

const fn slash(name: &'static str, takes: &'static str, about: &'static str, run: Run) -> Slash {
    Slash { name, takes, about, run }
}

pub const SLASHES: &[Slash] = &[
    slash("new", "NAME [STAT=N…]", "Add a character", |play, rest, line| play.join(rest, line)),
    slash("as", "NAME", "Choose who acts when a command names nobody", |play, name, line| play.act_as(name, line)),
    slash("sheet", "[NAME]", "Show stats, conditions and modifiers", |play, name, _| play.sheet(name)),
    slash("away", "NAME", "Leave someone out of `all` and of loops", |play, name, line| {
        play.set_away(name, line, true)
    }),
    slash("back", "NAME", "Bring them back", |play, name, line| play.set_away(name, line, false)),
    slash("remove", "NAME", "Take someone out of the game", |play, name, line| play.remove(name, line)),
    slash("undo", "", "Take back the latest roll or change", |play, _, _| play.undo()),
    slash("redo", "", "Bring back what /undo took", |play, _, _| play.redo()),
    slash("log", "[N or FILE.md]", "Show the story or its last N commands, or write it out", |play, rest, _| {
        play.log(rest)
    }),
    slash("odds", "COMMAND", "Work out a command's odds from here", |play, command, _| play.odds(command)),
    slash("reload", "", "Take in edits to the rules", |play, _, _| play.reload()),
    slash("save", "[FILE]", "Keep the game in a new file from now on", |play, file, _| play.save(file)),
    slash("help", "[NAME]", "Show this, or what a name in the rules means", |play, name, _| play.help(name)),
    slash("quit", "", "Leave", |play, _, _| play.quit()),
];

impl Slash {
    pub fn named(word: &str) -> Option<&'static Self> {
        let word = if word.eq_ignore_ascii_case("exit") { "quit" } else { word };
        SLASHES.iter().find(|slash| slash.name.eq_ignore_ascii_case(word))
    }

    pub fn usage(&self) -> String {
        format!("/{} {}", self.name, self.takes).trim_end().into()
    }
}

/// Points one who typed `help` or `undo` to the slash.
pub fn offer_slash(failure: Failure, line: &str) -> Failure {
    let is_misread = |mistake: &Diagnostic| matches!(mistake.code, Code::UnknownName | Code::Syntax | Code::Misplaced);
    match (failure, Slash::named(first_word(line).0)) {
        (Failure::Report(mut report), Some(slash)) if report.diagnostics().iter().all(is_misread) => {
            let help = format!("`{}` starts with a slash.", slash.usage());
            report.diagnostics = report.diagnostics.into_iter().map(|mistake| mistake.help(&help)).collect();
            report.into()
        }
        (failure, _) => failure,
    }
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl Session<'_> {
    pub(super) fn slash(&mut self, after_slash: &str, line: &str) -> Done {
        let (word, rest) = first_word(after_slash);
        let slash = Slash::named(word).ok_or_else(|| {
            let near = nearest(word, SLASHES.iter().map(|slash| slash.name));
            Diagnostic::unplaced(Code::PromptUse, format!("there is no command `/{}`", shortened(word)))
                .help(near.map_or("`/help` lists them.".into(), |near| format!("Did you mean `/{near}`?")))
        })?;
        let problem = match (slash.takes.chars().next(), rest) {
            (None, "") | (Some('['), _) => None,
            (None, _) => Some("takes nothing after it"),
            (Some(_), _) => rest.is_empty().then_some("needs more after it"),
        };
        if let Some(problem) = problem {
            let misuse = Diagnostic::unplaced(Code::PromptUse, format!("`/{}` {problem}", slash.name));
            return Err(misuse.help(format!("Write it like this: `{}`", slash.usage())).into());
        }
        (slash.run)(self, rest, line)
    }

    fn join(&mut self, rest: &str, line: &str) -> Done {
        let request = newcomer::request(rest);
        newcomer::check_name(&request, rest, self.saved.campaign.game().ruleset())?;
        self.perform(&request, line)?;
        let party = self.saved.campaign.members().len() as u32;
        Ok(sheet::show_in_full(self.console, &mut self.saved.campaign, party - 1..party, false)?)
    }

    fn act_as(&mut self, name: &str, line: &str) -> Done {
        self.change(name, line, "acts from now on", Campaign::set_acting)
    }

    fn set_away(&mut self, name: &str, line: &str, away: bool) -> Done {
        self.change(name, line, if away { "is away" } else { "is back" }, |campaign, who| campaign.set_away(who, away))
    }

    fn change(&mut self, name: &str, line: &str, result: &str, change: impl Fn(&mut Campaign, u32)) -> Done {
        let name = self.saved.write(self.console, |campaign, store| {
            let who = campaign.position_of(&newcomer::name(name))?;
            change(campaign, who);
            campaign.save(store, Deed { command: line.into(), ..Deed::default() })?;
            Ok(campaign.members()[who as usize].name.clone())
        })?;
        self.tell(&format!("{} {result}.", paint(HEADING, name)))
    }

    fn remove(&mut self, name: &str, line: &str) -> Done {
        let name = self.saved.write(self.console, |campaign, store| {
            let who = campaign.position_of(&newcomer::name(name))?;
            let name = campaign.members()[who as usize].name.clone();
            campaign.remove(store, who, Deed { command: line.into(), ..Deed::default() }).map(|()| name)
        })?;
        self.tell(&format!("{} has left the game. {}", paint(HEADING, name), paint(FAINT, "/undo brings them back.")))
    }

    fn sheet(&mut self, name: &str) -> Done {
        let shown = self.saved.read(self.console, |campaign, _| match name {
            "" => Ok(0..campaign.members().len() as u32),
            _ => Ok(campaign.position_of(&newcomer::name(name)).map(|who| who..who + 1)?),
        })?;
        if shown.is_empty() {
            self.tell(&format!("Nobody is here yet. {} adds someone.", paint(NAME, "/new Ada")))?;
        }
        Ok(sheet::show_in_full(self.console, &mut self.saved.campaign, shown, true)?)
    }

    fn undo(&mut self) -> Done {
        let command = self.saved.write(self.console, |campaign, store| campaign.undo(store))?;
        self.tell(&format!("Took back {}", paint(NAME, command)))
    }

    fn redo(&mut self) -> Done {
        let command = self.saved.write(self.console, |campaign, store| campaign.redo(store))?;
        self.tell(&format!("Brought back {}", paint(NAME, command)))
    }

    fn log(&mut self, rest: &str) -> Done {
        let told = self.saved.read(self.console, |_, store| Ok(Campaign::story(store)?))?;
        if let Some(count) = if rest.is_empty() { Some(told.len()) } else { rest.parse().ok() } {
            return Ok(story::show(self.console, &told[told.len().saturating_sub(count)..])?);
        }
        let (file, ruleset) = (newcomer::unquoted(rest), self.saved.campaign.game().ruleset());
        story::write(file, ruleset.header().title.as_deref().unwrap_or("The story so far"), &told)?;
        self.tell(&format!("The story is in {}.", paint(NAME, file)))
    }

    fn odds(&mut self, command: &str) -> Done {
        self.saved.read(self.console, |_, _| Ok(()))?;
        odds::at_prompt(self.console, self.saved.campaign.game(), command)
    }

    fn reload(&mut self) -> Done {
        self.saved.reload(self.console).map_err(|failure| match failure {
            Failure::Report(report) => {
                self.console.report(&report);
                self.console.aside("The game goes on by the rules as they were.");
                Failure::Shown
            }
            failure => failure,
        })?;
        self.tell(&paint(GOOD, "The rules are reloaded."))
    }

    fn save(&mut self, file: &str) -> Done {
        match (newcomer::unquoted(file), self.saved.path()) {
            (file, Some(path)) if file.is_empty() || Path::new(file) == path => {
                self.tell(&format!("Every command is saved in {} as you go.", paint(NAME, path.display())))
            }
            ("", None) => self.save_as(&self.unused_file_name()),
            (file, _) => self.save_as(file),
        }
    }

    pub(super) fn save_as(&mut self, file: &str) -> Done {
        self.saved.move_to(self.console, Path::new(file))?;
        let word = |word: &str| shlex::try_quote(word).map_or(word.into(), String::from);
        let again = format!("tablet play {} --game {}", word(&self.saved.files()[0]), word(file));
        self.tell(&format!("Saved in {}. To come back to it:", paint(NAME, file)))?;
        Ok(self.console.line(&format!("  {}", paint(NAME, again)))?)
    }
}
