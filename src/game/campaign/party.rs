//! Who is in the party, who acts, and what weighs on each.

use ecow::EcoString;

use super::{Campaign, Deed, Store};
use crate::compile::SymbolKind;
use crate::diagnostic::{Code, Diagnostic, Report};
use crate::machine::Member;
use crate::words::{fold, listed, shortened};

const LONGEST_NAME: usize = 60;

/// What a sheet shows of a character besides stats and conditions.
pub struct CharacterView {
    pub away: bool,
    /// Those that are not 0.
    pub modifiers: Vec<(EcoString, i64)>,
    /// For each condition held.
    pub condition_texts: Vec<Option<EcoString>>,
}

impl Campaign {
    pub fn members(&self) -> &[Member] {
        &self.game.party.members
    }

    /// Who acts where a command names nobody.
    pub fn acting(&self) -> Option<&Member> {
        self.members().get(self.game.party.world.current as usize)
    }

    pub fn position_of(&self, name: &str) -> Result<u32, Diagnostic> {
        self.game.party.position_of(name).ok_or_else(|| {
            let names = self.members().iter().map(|member| &member.name);
            let help = match listed(names.clone().take(12), "and") {
                party if party.is_empty() => "The party is empty. `/new Ada` adds someone.".into(),
                party => format!("The party is {party}."),
            };
            let unknown = Diagnostic::unplaced(Code::UnknownName, format!("nobody is called {}", shortened(name)));
            unknown.help(help).suggest(name, names)
        })
    }

    /// Fails unless a prefix could name a new character by this.
    pub fn check_new_name(&self, name: &str) -> Result<(), Diagnostic> {
        let is_unusable = |c: char| ":;,=\\".contains(c) || crate::words::steers(c);
        let (code, problem, help) = if self.game.party.position_of(name).is_some() {
            (Code::DuplicateName, "is in the party already", "Give the new character another name.")
        } else if fold(name) == "all" {
            (Code::ReservedName, "stands for the whole party", "Give the character another name.")
        } else if name.chars().count() > LONGEST_NAME {
            (Code::PromptUse, "is too long for a name", "A name has at most 60 characters.")
        } else if !name.starts_with(char::is_alphanumeric) || name.contains(is_unusable) {
            let help =
                "A name starts with a letter or a digit, and has none of `: ; , = \\`. Add one character at a time.";
            (Code::PromptUse, "cannot be a name", help)
        } else {
            return Ok(());
        };
        Err(Diagnostic::unplaced(code, format!("`{}` {problem}", shortened(name))).help(help))
    }

    /// [`Campaign::save`] makes it last.
    pub fn set_acting(&mut self, who: u32) {
        self.game.party.world.current = who;
    }

    /// [`Campaign::save`] makes it last.
    pub fn set_away(&mut self, who: u32, away: bool) {
        self.game.party.members.make_mut()[who as usize].away = away;
    }

    pub fn remove(&mut self, store: &mut dyn Store, who: u32, deed: Deed) -> Result<(), Report> {
        let mut state = self.standing.state.clone();
        state.characters.remove(who as usize);
        self.replace(store, deed, self.step(), state)
    }

    /// A view of each of these characters.
    pub fn views(&mut self, positions: std::ops::Range<u32>) -> Vec<CharacterView> {
        let ruleset = self.game.ruleset.clone();
        let modifiers: Vec<_> = (ruleset.0.catalog.declared())
            .filter_map(|own| if let SymbolKind::Modifier(sum) = own.kind { Some((&own.name, sum)) } else { None })
            .collect();
        let game = &mut self.game;
        let view = |who| {
            let amounts = modifiers.iter().filter_map(|&(name, sum)| {
                Some((name.clone(), game.peek(who, sum, &[])?.as_number().filter(|&amount| amount != 0)?))
            });
            CharacterView {
                modifiers: amounts.collect(),
                condition_texts: (game.party.world.held_by(who).to_vec().iter())
                    .map(|held| game.text_of(who, &ruleset.0.program.conditions[held.condition], &held.arguments))
                    .collect(),
                away: game.party.members[who as usize].away,
            }
        };
        positions.map(view).collect()
    }
}
