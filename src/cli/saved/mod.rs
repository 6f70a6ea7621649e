//! Saved games: opening one with the rules that it was made with, and taking turns on its file.

mod paths;
mod played;
mod store;

use std::path::{Path, PathBuf};

use clap::Args;

pub use self::played::{Played, as_typed};
use self::store::{Access, Locked};
use super::Done;
use super::args::fresh_seed;
use super::console::Console;
use super::files::Files;
use super::style::{CHANGE, paint};
use crate::game::campaign::{Campaign, Rules, Store};
use crate::limits::STEPS;
use crate::{Code, Diagnostic, Game, Report, Ruleset};

#[derive(Args)]
pub struct GameFile {
    /// Keep the game in this file, which is made if it is missing
    #[arg(long, value_name = "FILE")]
    pub game: Option<PathBuf>,

    /// Go on without the house rules that the game was last played with
    #[arg(long, requires = "game", conflicts_with = "with")]
    no_house_rules: bool,
}

/// A game, and where it is kept.
pub struct Saved {
    pub campaign: Campaign,
    home: Home,
    /// The ruleset, and then its house rules.
    files: Vec<String>,
}

enum Home {
    File(PathBuf),
    Memory(Vec<u8>),
}

/// The game in a file, which is never written. With no house rules given, it has those it was last played with.
pub fn read_game(console: &mut Console, path: &Path, ruleset: &str, with: &[String]) -> Done<Game> {
    if !path.exists() {
        let missing = Diagnostic::unplaced(Code::Unreadable, format!("there is no saved game `{}`", path.display()));
        return Err(missing.help("Check the name and the folder. `tablet run` and `tablet play` make one.").into());
    }
    let mut saved = Saved::open(&GameFile { game: Some(path.into()), no_house_rules: false }, ruleset, with, STEPS)?;
    saved.read(console, |_, _| Ok(()))?;
    Ok(saved.campaign.into_game())
}

impl Saved {
    /// Loads the rules. The game itself is read at the start of each turn.
    pub fn open(flags: &GameFile, ruleset: &str, with: &[String], max_steps: u64) -> Done<Self> {
        let path = flags.game.as_deref();
        let last_rules = path.map(|path| Campaign::rules_in(&mut Locked::open(path, Access::Read)?)).transpose()?;
        let last_with: Vec<String> =
            last_rules.iter().flatten().flat_map(|rules| &rules.with).map(|file| paths::resolve(file, path)).collect();
        let inherits = with.is_empty() && !flags.no_house_rules;
        let with = if inherits { &last_with } else { with };
        let files: Vec<String> = std::iter::once(ruleset.into()).chain(with.iter().cloned()).collect();
        let ruleset = load(&files).map_err(|report| {
            if !inherits || with.is_empty() {
                return report;
            }
            report.with_note(&format!(
                "The game was last played with the house rules {}. `--with FILE` names others, \
                 and `--no-house-rules` leaves them out.",
                quoted(with)
            ))
        })?;
        let mut campaign = Campaign::new(&ruleset, paths::rules(&ruleset, &files, path), fresh_seed()?, max_steps);
        let dropped = paths::missing_from(&files, &last_with);
        campaign.notices.extend((!dropped.is_empty()).then(|| format!("Playing without {}.", quoted(&dropped))));
        Ok(Self { campaign, home: flags.game.clone().map_or(Home::Memory(vec![]), Home::File), files })
    }

    pub fn path(&self) -> Option<&Path> {
        if let Home::File(path) = &self.home { Some(path) } else { None }
    }

    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// Looks at the game as it now stands.
    pub fn read<T>(&mut self, console: &mut Console, look: impl Act<T>) -> Done<T> {
        self.turn(console, Access::Read, look)
    }

    /// Changes the game, while nobody else can. `act` may be called again, and must only change the game.
    pub fn write<T>(&mut self, console: &mut Console, act: impl Act<T>) -> Done<T> {
        self.turn(console, Access::Write, act)
    }

    fn turn<T>(&mut self, console: &mut Console, access: Access, mut act: impl Act<T>) -> Done<T> {
        let done = loop {
            match &mut self.home {
                Home::Memory(bytes) => break self.campaign.turn(bytes, &mut act),
                Home::File(path) => {
                    let mut file = Locked::open(path, access)?;
                    let done = self.campaign.turn(&mut file, &mut act);
                    if !file.was_made_meanwhile {
                        break done;
                    }
                }
            }
        };
        self.campaign.notices.drain(..).for_each(|notice| console.aside(&paint(CHANGE, notice)));
        Ok(done?)
    }

    /// Reads the rules again. If they have a mistake, the game goes on by the old ones.
    pub fn reload(&mut self, console: &mut Console) -> Done {
        let ruleset = load(&self.files)?;
        self.adopt(console, &ruleset)
    }

    /// Copies the game to a new file, and goes on there.
    pub fn move_to(&mut self, console: &mut Console, path: &Path) -> Done {
        let bytes = self.read(console, |_, store| Ok(store.read(0..store.size())?))?;
        Locked::missing(path).write_from(0, &bytes)?;
        self.home = Home::File(path.into());
        self.adopt(console, &self.campaign.game().ruleset().clone())
    }

    fn adopt(&mut self, console: &mut Console, ruleset: &Ruleset) -> Done {
        let rules: Rules = paths::rules(ruleset, &self.files, self.path());
        self.write(console, |campaign, store| campaign.adopt(store, ruleset, rules.clone()))
    }
}

/// Something to do with a game, once it is up to date with its store.
pub trait Act<T>: FnMut(&mut Campaign, &mut dyn Store) -> Result<T, Report> {}

impl<T, F: FnMut(&mut Campaign, &mut dyn Store) -> Result<T, Report>> Act<T> for F {}

fn load(files: &[String]) -> Result<Ruleset, Report> {
    Ruleset::load(&mut Files::default(), &files.iter().map(String::as_str).collect::<Vec<_>>())
}

fn quoted(files: &[impl AsRef<str>]) -> String {
    crate::words::listed(files.iter().map(|file| format!("`{}`", file.as_ref())), "and")
}
