//! Finds the next die that a command needs, so that nobody waits on the game while a player rolls it.

use std::collections::VecDeque;
use std::sync::mpsc;

use ecow::EcoString;

use super::Campaign;
use crate::dice::{Die, Face, Roller};
use crate::game::Command;
use crate::machine::{Event, Recorder};

pub struct WantedDie {
    pub die: Die,
    /// Whose it is, unless it is the whole party's.
    pub character: Option<EcoString>,
    /// The line of the rules that rolls it, unless the command itself does.
    pub line: Option<String>,
}

impl Campaign {
    /// Runs a command as far as these faces take it, and changes nothing. `None` if it needs no more.
    pub fn next_die(&mut self, command: &Command, faces: &[Face]) -> Option<WantedDie> {
        let ((tell, wanted), mut faces) = (mpsc::channel(), VecDeque::from(faces.to_vec()));
        let answer = move |die: &Die| faces.pop_front().or_else(|| tell.send(die.clone()).ok().and(None));
        self.game.set_dice(Roller::Asked(Box::new(answer)));
        let mut recorder = Recorder::<true>::default();
        let stop = self.game.perform(command, &mut recorder).err();
        self.reset();
        let (die, stop) = (wanted.try_recv().ok()?, stop?);
        let acting = |event| if let Event::Acting { character } = event { Some(character) } else { None };
        let character = recorder.events.into_iter().rev().find_map(acting);
        let span = stop.diagnostics().first()?.span().filter(|span| span.file < command.plan.span.file);
        let line = span.map(|span| {
            let source = stop.sources.file(span.file);
            source.text()[source.line_at(span.start as usize).1].trim().into()
        });
        Some(WantedDie { die, character: character.unwrap_or_else(|| self.standing.state.acting.clone()), line })
    }
}
