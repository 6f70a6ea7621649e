//! A game with a history: each command is appended to a [`Store`], and can be taken back.

mod fitting;
mod form;
mod history;
mod journal;
mod party;
mod rehearsal;
mod rules;
mod standing;

use std::mem::take;

use rand::SeedableRng;

pub use self::history::Told;
pub use self::journal::Store;
pub use self::party::CharacterView;
pub use self::rehearsal::WantedDie;
pub use self::rules::Rules;

use self::form::{Dice, Entry, State};
use self::journal::Journal;
use self::standing::Standing;
use super::{Command, Game, Outcome, Ruleset};
use crate::diagnostic::{Diagnostic, Report};
use crate::dice::{Face, Generator, Roller};
use crate::machine::Party;
use crate::program::Effects;

/// How much of a game's end is checked for damage whenever it is read.
const CHECKED_BYTES: u64 = 32 << 10;
/// Every entry of a party this small holds all of it.
const SMALL_PARTY: usize = 12;

pub struct Campaign {
    /// What commands change. It is put back to `standing` unless they are saved.
    game: Game,
    standing: Standing,
    tail: Tail,
    /// What the game master has yet to be told.
    pub notices: Vec<String>,
}

/// What is known of the end of the store.
#[derive(Default)]
struct Tail {
    /// The number of the last entry, or 0.
    number: u64,
    links: Links,
    /// Where the next entry goes, and whether a line break must come first.
    end: u64,
    lacks_line_break: bool,
    /// The store's size and last bytes. While they stay the same, nobody else has written.
    seen: Option<(u64, Vec<u8>)>,
    /// The entries and characters written since an entry held the whole party.
    since_whole: usize,
    /// Whether new rules or a new seed have changed the game since the last entry.
    is_behind: bool,
}

#[derive(Clone, Copy, Default)]
struct Links {
    undo: Option<u64>,
    redo: Option<u64>,
    restores: Option<u64>,
}

/// What the log says of something that was done.
#[derive(Default)]
pub struct Deed {
    pub command: String,
    pub shown: Vec<String>,
    /// Whether `/undo` takes it back even if it changed nothing this time. It passes over a mere question.
    pub is_step: bool,
}

impl Command {
    /// Whether it can roll or change anything.
    pub(crate) fn is_step(&self) -> bool {
        let effects = self.script.function(self.plan.command).effects;
        self.plan.has_settings || effects.intersects(Effects::ROLLS | Effects::CHANGES | Effects::MOVES_TIME)
    }
}

impl Campaign {
    /// A game with nobody in it, until a [`Campaign::turn`] finds one in its store.
    pub fn new(ruleset: &Ruleset, rules: Rules, seed: u64, max_steps: u64) -> Self {
        let (dice, (characters, shared, cards_out, kept)) = (Dice(Generator::seed_from_u64(seed)), Default::default());
        let mut game = Game::new(ruleset, Roller::Random(dice.0.clone()));
        game.set_max_steps(max_steps);
        let seed = seed.to_string().into();
        let state = State { acting: None, partial: false, characters, shared, cards_out, kept, seed, dice, rules };
        let standing = Standing { state, party: Party::empty(&ruleset.0.program) };
        Self { game, standing, tail: Tail::default(), notices: vec![] }
    }

    /// The rules that a stored game was last played by, unless the store has no game yet.
    pub fn rules_in(store: &mut dyn Store) -> Result<Option<Rules>, Diagnostic> {
        Ok(Journal::open(store)?.last()?.map(|found| found.entry.game.rules))
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn into_game(self) -> Game {
        self.game
    }

    /// The seed that the dice last started from.
    pub fn seed(&self) -> &str {
        &self.standing.state.seed
    }

    /// Whether the store has yet to hold an entry.
    pub fn is_new(&self) -> bool {
        self.tail.number == 0
    }

    /// Whether there is anything to undo or redo.
    pub fn has_history(&self) -> bool {
        self.tail.links.undo.or(self.tail.links.redo).is_some()
    }

    /// Takes in whatever others have written, and then acts. If that fails, nothing unsaved is left of it.
    pub fn turn<T>(
        &mut self,
        store: &mut dyn Store,
        act: impl FnOnce(&mut Self, &mut dyn Store) -> Result<T, Report>,
    ) -> Result<T, Report> {
        self.catch_up(store)?;
        act(self, store).inspect_err(|_| self.reset())
    }

    pub fn reseed(&mut self, seed: u64) {
        let state = &mut self.standing.state;
        (state.seed, state.dice) = (seed.to_string().into(), Dice(Generator::seed_from_u64(seed)));
        self.tail.is_behind = true;
        self.reset();
    }

    /// Runs a command with the game's own dice, or with given faces. [`Campaign::save`] makes it last.
    pub fn execute(&mut self, command: &Command, faces: Option<&[Face]>) -> Result<Outcome, Report> {
        let own_dice = faces.map(|faces| self.game.set_dice(Roller::given(faces.iter().copied())));
        let outcome = self.game.execute(command);
        own_dice.map(|dice| self.game.set_dice(dice));
        outcome
    }

    /// Appends an entry for what has been done to the game.
    pub fn save(&mut self, store: &mut dyn Store, deed: Deed) -> Result<(), Report> {
        let changes = self.standing.changes(&self.game);
        let is_step = deed.is_step || self.game.party != self.standing.party;
        let since_whole = self.tail.since_whole + 1 + changes.positions.len();
        // Writing all of a large party only now and then keeps the file, and the part of it to read, linear.
        let state = if self.tail.is_behind || since_whole + SMALL_PARTY > self.game.party.members.len() {
            changes.clone().over(self.standing.state.characters.clone())
        } else {
            changes.state.clone()
        };
        self.append(store, deed, if is_step { self.step() } else { self.aside() }, state)?;
        self.standing.state = changes.over(take(&mut self.standing.state.characters));
        self.standing.party.clone_from(&self.game.party);
        Ok(())
    }

    /// Saves a game that is new, or that its rules or seed have changed.
    pub fn settle(&mut self, store: &mut dyn Store) -> Result<(), Report> {
        if self.is_new() || self.tail.is_behind { self.save(store, Deed::default()) } else { Ok(()) }
    }

    /// Goes on by other rules.
    pub fn adopt(&mut self, store: &mut dyn Store, ruleset: &Ruleset, rules: Rules) -> Result<(), Report> {
        let (standing, notices) = Standing::new(State { rules, ..self.standing.state.clone() }, ruleset)?;
        if standing.state != self.standing.state || self.tail.is_behind {
            self.append(store, Deed::default(), self.aside(), standing.state.clone())?;
        }
        self.game.ruleset = ruleset.clone();
        self.notices.extend(notices);
        self.stand(standing);
        Ok(())
    }

    /// Saves, and goes on from, a game that was not reached by running a command.
    fn replace(&mut self, store: &mut dyn Store, deed: Deed, links: Links, state: State) -> Result<(), Report> {
        let state = State { rules: self.standing.state.rules.clone(), ..state };
        let (standing, _) = Standing::new(state, &self.game.ruleset)?;
        self.append(store, deed, links, standing.state.clone())?;
        self.stand(standing);
        Ok(())
    }

    fn catch_up(&mut self, store: &mut dyn Store) -> Result<(), Report> {
        let size = store.size();
        if let Some((_, last)) = self.tail.seen.as_ref().filter(|(seen, _)| *seen == size)
            && store.read(size - last.len() as u64..size)? == *last
        {
            return Ok(());
        }
        let name = store.name();
        let mut journal = Journal::open(store)?;
        journal.visit_latest(CHECKED_BYTES, drop)?;
        let (end, is_torn) = (journal.entries.end, journal.is_torn);
        let Some(last) = journal.last()? else {
            self.notices.extend((!self.is_new()).then(|| format!("`{name}` is gone. It starts again from here.")));
            self.tail = Tail::default();
            return Ok(());
        };
        let (&Entry { number, undo, redo, .. }, line) = (&last.entry, last.line.clone());
        let ((saved, since_whole), rules) = (journal.state_after(last)?, self.standing.state.rules.clone());
        rules.follow(&saved.rules, &self.game.ruleset, &name)?;
        let (standing, notices) = Standing::new(State { rules, ..saved.clone() }, &self.game.ruleset)?;
        self.tail = Tail {
            number,
            links: Links { undo, redo, restores: None },
            end,
            lacks_line_break: !store.read(end - 1..end)?.iter().all(journal::is_line_break),
            seen: Some((size, store.read(line.start..size)?)),
            since_whole,
            is_behind: standing.state != saved,
        };
        self.notices.extend(is_torn.then(|| format!("A command that was cut off as `{name}` was saved is left out.")));
        self.notices.extend(notices);
        self.stand(standing);
        Ok(())
    }

    fn append(&mut self, store: &mut dyn Store, deed: Deed, links: Links, game: State) -> Result<(), Diagnostic> {
        let entry = |number, Deed { command, shown, .. }, Links { undo, redo, restores }, game: State| {
            let is_one_of_several = self.standing.party.members.len() > 1;
            let actor = self.standing.state.acting.clone().filter(|_| is_one_of_several && !command.is_empty());
            journal::line_of(&Entry { number, command, actor, shown, restores, undo, redo, game })
        };
        let mut bytes = if self.tail.lacks_line_break { vec![b'\n'] } else { vec![] };
        if self.is_new() {
            // The first command needs an entry to go back to.
            bytes = journal::heading();
            bytes.extend(entry(1, Deed::default(), Links::default(), self.standing.state.clone()));
        }
        let since_whole = if game.partial { self.tail.since_whole + 1 + game.characters.len() } else { 0 };
        let is_only_the_start = self.is_new() && deed.command.is_empty() && game == self.standing.state;
        let number = if is_only_the_start { 1 } else { self.next_number() };
        if !is_only_the_start {
            bytes.extend(entry(number, deed, links, game));
        }
        store.write_from(self.tail.end, &bytes)?;
        let end = self.tail.end + bytes.len() as u64;
        self.tail = Tail { number, links, end, seen: Some((end, bytes)), since_whole, ..Tail::default() };
        Ok(())
    }

    fn next_number(&self) -> u64 {
        self.tail.number.max(1).saturating_add(1)
    }

    /// The links of an entry that `/undo` takes back.
    fn step(&self) -> Links {
        Links { undo: Some(self.next_number()), ..Links::default() }
    }

    /// The links of an entry that `/undo` and `/redo` pass over.
    fn aside(&self) -> Links {
        Links { restores: None, ..self.tail.links }
    }

    fn stand(&mut self, standing: Standing) {
        self.standing = standing;
        self.reset();
    }

    fn reset(&mut self) {
        self.game.party.clone_from(&self.standing.party);
        self.game.set_dice(Roller::Random(self.standing.state.dice.0.clone()));
    }
}
