//! Finds each saved stat, condition and card its place in a ruleset, and keeps aside those that have none.

use std::mem::take;

use ecow::{EcoString, EcoVec};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::form::{Cards, Condition, Item, State, Stats, Stored};
use super::standing::card_names;
use crate::compile::SymbolKind;
use crate::game::Ruleset;
use crate::machine::{Held, NOBODY, Party, World};
use crate::program::{ClockId, TableId, TableKind, Type, Value};
use crate::words::{compare, fold, listed, plural};

pub struct Fitting<'r> {
    ruleset: &'r Ruleset,
    party: &'r mut Party,
    /// By folded name.
    declared: FxHashMap<EcoString, SymbolKind>,
    rows: FxHashMap<TableId, FxHashMap<(EcoString, u32), u32>>,
    set_aside: IndexSet<String>,
    brought_back: IndexSet<String>,
}

impl<'r> Fitting<'r> {
    /// Moves all that fits from `state` to an empty party, and the rest to its `kept` lists. Says what moved.
    pub fn fill(ruleset: &'r Ruleset, party: &'r mut Party, state: &mut State) -> Vec<String> {
        let declared = ruleset.0.catalog.declared().map(|symbol| (fold(&symbol.name), symbol.kind)).collect();
        let (rows, set_aside, brought_back) = Default::default();
        let mut fitting = Self { ruleset, party, declared, rows, set_aside, brought_back };
        let items = |stats: &mut Stats| take(stats).into_iter().map(|(name, value)| Item::Stat { name, value });
        let cards = take(&mut state.cards_out).into_iter().map(Item::Cards);
        fitting.sort(NOBODY, items(&mut state.shared).chain(cards), &mut state.kept);
        for character in &mut state.characters {
            let who = fitting.party.join(&ruleset.0.program, &character.name);
            fitting.party.members.make_mut()[who as usize].away = character.away;
            let conditions = take(&mut character.conditions).into_iter().map(Item::Condition);
            fitting.sort(who, items(&mut character.stats).chain(conditions), &mut character.kept);
        }
        let notices = [
            ("Kept in the game until the rules have a place for it again", fitting.set_aside),
            ("Back in the game", fitting.brought_back),
        ];
        let notices = notices.into_iter().filter(|(_, items)| !items.is_empty());
        notices.map(|(what, items)| format!("{what}: {}.", listed(items, "and"))).collect()
    }

    /// What is in play has the first claim to a place, and then what was set aside last.
    fn sort(&mut self, who: u32, in_play: impl Iterator<Item = Item>, kept: &mut Vec<Item>) {
        let misfits: Vec<Item> = in_play.filter(|item| self.place(who, item).is_none()).collect();
        let (back, mut still_kept): (Vec<Item>, _) =
            take(kept).into_iter().rev().partition(|item| self.place(who, item).is_some());
        self.set_aside.extend(misfits.iter().map(Item::describe));
        self.brought_back.extend(back.iter().rev().map(Item::describe));
        still_kept.reverse();
        still_kept.extend(misfits);
        *kept = still_kept;
    }

    fn place(&mut self, who: u32, item: &Item) -> Option<()> {
        match item {
            Item::Stat { name, value } => self.stat(who, name, value),
            Item::Condition(condition) if who != NOBODY => self.condition(who, condition),
            Item::Condition(_) => None,
            Item::Cards(cards) => self.cards(cards),
        }
    }

    fn stat(&mut self, who: u32, name: &str, stored: &Stored) -> Option<()> {
        let &SymbolKind::Stat(id) = self.declared.get(&fold(name))? else { return None };
        let (program, value) = (&self.ruleset.0.program, stored.value());
        let stat = &program.stats[id];
        let is_allowed =
            |value: &Value| stat.choices.is_empty() || stat.choices.iter().any(|own| own.compare(value).is_eq());
        let fits = match stored {
            Stored::Scores(scores) => stat.is_scores && scores.values().all(|&score| is_allowed(&score.into())),
            _ => !stat.is_scores && is_of_type(stored, &stat.value_type) && is_allowed(&value),
        };
        let place = &mut self.party.world.stats[World::place(program, who, id)?];
        (fits && stat.shared == (who == NOBODY) && *place == Value::Nothing).then(|| *place = value)
    }

    fn condition(&mut self, who: u32, Condition { name, args, left }: &Condition) -> Option<()> {
        let &SymbolKind::Condition(condition) = self.declared.get(&fold(name))? else { return None };
        let types = &self.ruleset.0.program.conditions[condition].parameters;
        let fits = args.len() == types.len() && args.iter().zip(types).all(|(value, own)| is_of_type(value, own));
        let left = match left {
            Some((count, clock)) => Some((self.clock(clock).filter(|_| *count > 0)?, *count)),
            None => None,
        };
        let arguments: EcoVec<Value> = args.iter().map(Stored::value).collect();
        fits.then(|| {
            if let Err(index) = self.party.world.find(who, condition, &arguments) {
                self.party.world.held.insert(index, Held { who, condition, arguments, left, due: false });
            }
        })
    }

    fn clock(&self, name: &str) -> Option<ClockId> {
        let (clocks, same) = (&self.ruleset.0.program.clocks, |one: &str, other: &str| compare(one, other).is_eq());
        let exact = clocks.iter().position(|clock| same(&clock.name, name));
        let in_other_number =
            || clocks.iter().position(|clock| same(&clock.name, &plural(name)) || same(&plural(&clock.name), name));
        exact.or_else(in_other_number).map(ClockId::new)
    }

    fn cards(&mut self, cards: &Cards) -> Option<()> {
        let &SymbolKind::Table(id, _) = self.declared.get(&fold(&cards.deck))? else { return None };
        let deck = Some(&self.ruleset.0.program.tables[id]).filter(|table| table.kind == TableKind::Deck)?;
        let rows = self
            .rows
            .entry(id)
            .or_insert_with(|| card_names(self.ruleset, deck).map(|(text, nth)| (text.into(), nth)).zip(0..).collect());
        let row = *rows.get(&(cards.card.clone(), cards.nth))?;
        let span = deck.spans[deck.spans.binary_search_by_key(&row, |span| span.row).ok()?];
        let out = &mut self.party.world.cards_out;
        if let Err(index) = out.binary_search_by_key(&(id, row), |(card, _)| *card) {
            out.insert(index, ((id, row), cards.out.min(span.width())));
        }
        Some(())
    }
}

fn is_of_type(value: &Stored, wanted: &Type) -> bool {
    matches!(
        (value, wanted),
        (Stored::Number(_), Type::Number) | (Stored::Bool(_), Type::Bool) | (Stored::Text(_), Type::Text)
    )
}
