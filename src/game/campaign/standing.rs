//! One moment of a game, both by name as it is saved and by position as it is run.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::fitting::Fitting;
use super::form::{Cards, Character, Condition, Dice, State, Stats, Stored};
use crate::diagnostic::Report;
use crate::dice::Roller;
use crate::game::{Game, Ruleset};
use crate::machine::{Event, Held, NOBODY, Party, Recorder, World};
use crate::program::{Script, StatId, Table, Value};

pub struct Standing {
    pub state: State,
    pub party: Party,
}

/// The game after a command, with only the characters that it changed, and their positions.
#[derive(Clone)]
pub struct Changes {
    pub state: State,
    pub positions: Vec<u32>,
}

impl Standing {
    /// Fits a saved game to a ruleset, which may have changed since. Also gives what that did, in words.
    pub fn new(mut state: State, ruleset: &Ruleset) -> Result<(Self, Vec<String>), Report> {
        let mut game = Game::new(ruleset, Roller::Random(state.dice.0.clone()));
        let mut notices = Fitting::fill(ruleset, &mut game.party, &mut state);
        let (script, mut recorder) = (Script::of(&ruleset.0.program, &ruleset.0.sources), Recorder::<true>::default());
        let acting = state.acting.as_ref().and_then(|name| game.party.position_of(name));
        for who in 0..game.party.members.len() as u32 {
            game.party.world.current = who;
            game.runner.refill();
            let made = game.runner.call(&script, script.program.make, &[], &mut game.party, &mut recorder);
            made.map_err(|failure| script.sources.report(failure.note("while fitting the saved game to these rules")))?;
        }
        notices.extend(recorder.events.iter().filter_map(stat_notice));
        game.party.world.current = acting.or(game.party.first_to_act()).unwrap_or(NOBODY);
        let mut standing = Self { state, party: Party::empty(&script.program) };
        standing.state.cards_out.clear();
        let changes = standing.changes(&game);
        Ok((Self { state: changes.state, party: game.party }, notices))
    }

    pub fn changes(&self, game: &Game) -> Changes {
        let (program, old, new) = (&game.ruleset.0.program, &self.party, &game.party);
        let has_changed = |&who: &u32| {
            let first = program.shared_stats + who as usize * program.own_stats;
            let own = first..first + program.own_stats;
            old.members.get(who as usize) != new.members.get(who as usize)
                || old.world.stats[own.clone()] != new.world.stats[own]
                || old.world.held_by(who) != new.world.held_by(who)
        };
        let positions: Vec<u32> = (0..new.members.len() as u32).filter(has_changed).collect();
        let state = State {
            acting: new.name_of(new.world.current),
            partial: positions.len() < new.members.len(),
            characters: positions.iter().map(|&who| self.character(game, who)).collect(),
            shared: stats(game, NOBODY),
            cards_out: if old.world.cards_out == new.world.cards_out {
                self.state.cards_out.clone()
            } else {
                cards_out(game)
            },
            kept: self.state.kept.clone(),
            seed: self.state.seed.clone(),
            dice: if let Roller::Random(generator) = &game.runner.roller {
                Dice(generator.clone())
            } else {
                self.state.dice.clone()
            },
            rules: self.state.rules.clone(),
        };
        Changes { state, positions }
    }

    fn character(&self, game: &Game, who: u32) -> Character {
        let (program, member) = (&game.ruleset.0.program, &game.party.members[who as usize]);
        let condition = |held: &Held| Condition {
            name: program.conditions[held.condition].name.clone(),
            args: held.arguments.iter().filter_map(Stored::of).collect(),
            left: held.duration(program).map(|duration| (duration.left, duration.clock)),
        };
        Character {
            name: member.name.clone(),
            away: member.away,
            stats: stats(game, who),
            conditions: game.party.world.held_by(who).iter().map(condition).collect(),
            kept: self.state.characters.get(who as usize).map(|own| own.kept.clone()).unwrap_or_default(),
        }
    }
}

impl Changes {
    /// The whole game, given the characters as they were.
    pub fn over(self, mut characters: Vec<Character>) -> State {
        for (who, character) in self.positions.into_iter().zip(self.state.characters) {
            match characters.get_mut(who as usize) {
                Some(old) => *old = character,
                None => characters.push(character),
            }
        }
        State { partial: false, characters, ..self.state }
    }
}

impl Party {
    fn first_to_act(&self) -> Option<u32> {
        self.present().next().or((!self.members.is_empty()).then_some(0))
    }
}

/// A character's stats or, for nobody, the shared ones.
fn stats(game: &Game, who: u32) -> Stats {
    let program = &game.ruleset.0.program;
    let own = program.stats.iter().enumerate().filter(|(_, stat)| stat.shared == (who == NOBODY));
    own.filter_map(|(id, stat)| {
        Some((stat.name.clone(), Stored::of(&game.party.world.stats[World::place(program, who, StatId::new(id))?])?))
    })
    .collect()
}

fn cards_out(game: &Game) -> Vec<Cards> {
    let decks = game.party.world.cards_out.chunk_by(|((one, _), _), ((other, _), _)| one == other);
    decks
        .flat_map(|rows| {
            let deck = &game.ruleset.0.program.tables[rows[0].0.0];
            let names: Vec<_> = card_names(&game.ruleset, deck).collect();
            rows.iter().map(move |&((_, row), out)| {
                let (card, nth) = names[row as usize];
                Cards { deck: deck.name.clone(), card: card.into(), nth, out }
            })
        })
        .collect()
}

/// Each row's text, and which of the rows with that text it is. Neither changes when other rows are added.
pub fn card_names<'r>(ruleset: &'r Ruleset, deck: &'r Table) -> impl Iterator<Item = (&'r str, u32)> {
    let mut seen = FxHashMap::default();
    deck.rows.iter().map(move |row| {
        let text = ruleset.0.sources.text(row.content).trim();
        (text, *seen.entry(text).and_modify(|nth| *nth += 1).or_insert(1))
    })
}

fn stat_notice(event: &Event) -> Option<String> {
    let Event::Stat { character, stat, hidden: false, from, to, .. } = event else { return None };
    let whose = character.as_ref().map_or("The party", EcoString::as_str);
    Some(match from {
        Value::Nothing => format!("{whose}'s `{stat}` starts at {}.", to.quoted()),
        _ => format!("{whose}'s `{stat}` goes from {from} to {to}, to stay within its bounds."),
    })
}
