//! What a game was played by, and whether another ruleset is a version of that.

use ecow::EcoString;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::compile::{Symbol, SymbolKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::game::Ruleset;
use crate::words::{compare, fold};

/// How many names are enough to know a ruleset by.
const NAMES: usize = 12;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// Each is a built-in ruleset's name, or a path from the game's folder.
    pub ruleset: EcoString,
    pub with: Vec<EcoString>,
    title: Option<EcoString>,
    /// The first few that it declares, used files first.
    names: Vec<EcoString>,
}

impl Rules {
    pub fn new(ruleset: &Ruleset, name: EcoString, with: Vec<EcoString>) -> Self {
        let names = telling_names(ruleset).take(NAMES).map(|symbol| symbol.name.clone()).collect();
        Self { ruleset: name, with, title: ruleset.header().title.clone(), names }
    }

    /// Fails unless `ruleset`, which these rules describe, can carry on a game that was played by `old`.
    pub(super) fn follow(&self, old: &Rules, ruleset: &Ruleset, game: &str) -> Result<(), Diagnostic> {
        let same_title = self.title.as_ref().zip(old.title.as_ref()).map(|(new, old)| compare(new, old).is_eq());
        let declared: FxHashSet<EcoString> = telling_names(ruleset).map(|symbol| fold(&symbol.name)).collect();
        let shared = old.names.iter().filter(|name| declared.contains(&fold(name))).count();
        let is_alike = shared > 0 && 2 * shared >= old.names.len().min(declared.len());
        let is_from_old_file =
            |symbol: &Symbol| stem(ruleset.0.sources.file(symbol.span.file).name()) == stem(&old.ruleset);
        let is_related = match same_title {
            Some(true) => true,
            None => is_alike || self.ruleset == old.ruleset,
            // Two games may well have a stat or two in common.
            Some(false) => is_alike && (shared > 2 || telling_names(ruleset).any(is_from_old_file)),
        };
        if is_related {
            return Ok(());
        }
        let message = format!("`{game}` is a game of {}, and {} is another ruleset", old.called(), self.called());
        Err(Diagnostic::unplaced(Code::WrongGame, message)
            .help(format!("Open it with `{}`, or give `--game` a new file name to start another game.", old.ruleset)))
    }

    fn called(&self) -> String {
        self.title.as_ref().map_or_else(|| format!("`{}`", self.ruleset), |title| format!("\"{title}\""))
    }
}

fn telling_names(ruleset: &Ruleset) -> impl Iterator<Item = &Symbol> {
    let tells = |symbol: &&Symbol| !matches!(symbol.kind, SymbolKind::Module(_)) && fold(&symbol.name) != "main";
    ruleset.0.catalog.declared().filter(tells)
}

fn stem(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".tbl")
}
