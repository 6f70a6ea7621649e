//! Undo, redo, and the story so far.
//!
//! Both take back an entry, by bringing back the game and the links of the entry before it: `/undo`
//! takes back a command, and `/redo` takes back an `/undo`. Nothing is ever erased.

use ecow::EcoString;

use super::form::Entry;
use super::journal::{Journal, Store};
use super::{CHECKED_BYTES, Campaign, Deed, Links};
use crate::diagnostic::{Code, Diagnostic, Report};

/// A command in the log.
pub struct Told {
    pub command: String,
    /// Who acted by default, in a party of several.
    pub actor: Option<EcoString>,
    pub shown: Vec<String>,
}

impl Campaign {
    /// Gives the command that it took back.
    pub fn undo(&mut self, store: &mut dyn Store) -> Result<String, Report> {
        let step = self.tail.links.undo.ok_or_else(|| nothing_to("undo", "The game is at its start."))?;
        let command = Journal::open(store)?.numbered(step)?.entry.command;
        self.take_back(store, step, "/undo", Some(self.next_number()))?;
        Ok(command)
    }

    /// Gives the command that it brought back.
    pub fn redo(&mut self, store: &mut dyn Store) -> Result<String, Report> {
        let help = "`/redo` brings back what `/undo` took, until another command changes the game.";
        let undoing = self.tail.links.redo.ok_or_else(|| nothing_to("redo", help))?;
        let mut journal = Journal::open(store)?;
        let step = journal.numbered(undoing.saturating_sub(1))?.entry.undo;
        let command = journal.numbered(step.unwrap_or(undoing))?.entry.command;
        self.take_back(store, undoing, "/redo", None)?;
        Ok(command)
    }

    fn take_back(&mut self, store: &mut dyn Store, number: u64, word: &str, redo: Option<u64>) -> Result<(), Report> {
        let mut journal = Journal::open(store)?;
        let before = journal.numbered(number.saturating_sub(1))?;
        let links =
            Links { undo: before.entry.undo, redo: redo.or(before.entry.redo), restores: Some(before.entry.number) };
        let (state, _) = journal.state_after(before)?;
        self.replace(store, Deed { command: word.into(), ..Deed::default() }, links, state)
    }

    /// Every command that has not been taken back, oldest first.
    pub fn story(store: &mut dyn Store) -> Result<Vec<Told>, Diagnostic> {
        let mut entries = vec![];
        Journal::open(store)?.visit_latest(u64::MAX, |Entry { command, actor, shown, restores, undo, .. }| {
            entries.push((undo, (restores.is_none() && !command.is_empty()).then_some(Told { command, actor, shown })));
        })?;
        entries.reverse();
        let mut steps = vec![];
        for (undo, _) in &entries {
            steps.truncate(steps.partition_point(|step| step < undo));
            steps.push(*undo);
        }
        let stands = |undo: &Option<u64>| undo.is_none() || steps.binary_search(undo).is_ok();
        Ok(entries.into_iter().filter(|(undo, _)| stands(undo)).filter_map(|(_, told)| told).collect())
    }

    /// What was typed lately, oldest first.
    pub fn latest_commands(store: &mut dyn Store) -> Result<Vec<String>, Diagnostic> {
        let mut commands = vec![];
        Journal::open(store)?.visit_latest(8 * CHECKED_BYTES, |entry| commands.push(entry.command))?;
        commands.reverse();
        Ok(commands)
    }
}

fn nothing_to(verb: &str, help: &str) -> Diagnostic {
    Diagnostic::unplaced(Code::PromptUse, format!("there is nothing to {verb}")).help(help)
}
