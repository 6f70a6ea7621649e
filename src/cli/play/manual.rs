//! `play --manual`: asks for the face of each real die.

use std::io::Write;

use super::Session;
use super::input::{Typed, called_off, check_not_interrupted};
use crate::cli::Done;
use crate::cli::args::fresh_seed;
use crate::cli::style::{BAD, FAINT, paint};
use crate::game::campaign::WantedDie;
use crate::words::shortened;
use crate::{Code, Diagnostic, Die, Face, Request, Roller};

/// Each die is found by running the command again, and nobody rolls more by hand.
const MOST_DICE: usize = 1_000;

impl Session<'_> {
    /// Every face that a command needs. The game is not locked, or changed, meanwhile.
    pub(super) fn ask_for_dice(&mut self, request: &Request) -> Done<Vec<Face>> {
        let command = self.saved.read(self.console, |campaign, _| {
            request.newcomer.iter().try_for_each(|name| campaign.check_new_name(name))?;
            campaign.game().compile(request)
        })?;
        let (mut faces, mut typed_ahead, mut shown_line) = (vec![], vec![], None);
        while let Some(wanted) = self.saved.campaign.next_die(&command, &faces) {
            check_not_interrupted()?;
            if faces.len() == MOST_DICE {
                let many = Diagnostic::unplaced(Code::TooManyDice, "this needs more than 1,000 real dice");
                return Err(many.help("Run it without `--manual`.").into());
            }
            if self.input.is_terminal() && typed_ahead.is_empty() && wanted.line != shown_line {
                shown_line.clone_from(&wanted.line);
                wanted.line.iter().try_for_each(|line| self.console.wrapped("  ", "    ", &paint(FAINT, line)))?;
            }
            faces.push(self.face_of(&wanted, &mut typed_ahead)?);
        }
        // The command reports faces that are left over.
        faces.extend(typed_ahead.iter().rev().filter_map(|word| word.parse::<Face>().ok()));
        Ok(faces)
    }

    /// `typed_ahead` holds the words of the latest answer that no die has taken, last first.
    fn face_of(&mut self, WantedDie { die, character, .. }: &WantedDie, typed_ahead: &mut Vec<String>) -> Done<Face> {
        let whose = character.as_ref().filter(|_| self.saved.campaign.members().len() > 1);
        let question = format!("  {}{die}? ", whose.map_or(String::new(), |name| format!("{name}'s ")));
        loop {
            let Some(word) = typed_ahead.pop() else {
                self.console.flush()?;
                let line = match self.input.answer(&question)? {
                    Typed::Line(line) => line,
                    Typed::End if !self.input.is_terminal() => {
                        let ended = format!("the input ends before the face of a {die}");
                        let help = "With `--manual`, the faces of a command's dice follow it, on lines of their own.";
                        return Err(Diagnostic::unplaced(Code::GivenDice, ended).help(help).into());
                    }
                    Typed::Interrupted | Typed::End => return Err(called_off().into()),
                };
                let words = line.split('#').next().unwrap_or_default().split([' ', '\t', ',']);
                typed_ahead.extend(words.rev().filter(|word| !word.is_empty()).map(String::from));
                continue;
            };
            if word.eq_ignore_ascii_case("roll") && typed_ahead.is_empty() {
                return random_face(die);
            }
            if let Some(face) = word.parse().ok().filter(|&face| die.read(face).is_some()) {
                return Ok(face);
            }
            typed_ahead.clear();
            let (word, faces) = (shortened(&word), die.describe_faces());
            self.console
                .aside(&paint(BAD, format!("  A {die} has no `{word}`. Type {faces}, or `roll` to have it rolled.")));
        }
    }
}

fn random_face(die: &Die) -> Done<Face> {
    let mut face = die.lowest();
    Roller::seeded(fresh_seed()?).roll(die, 1, |rolled| face = rolled)?;
    Ok(face.into())
}
