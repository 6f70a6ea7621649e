//! What a ruleset offers, as plain data.

use ecow::EcoString;
use serde::Serialize;

use super::Ruleset;
use crate::compile::{Choices, Header, Symbol, SymbolKind};
use crate::diagnostic::Span;
use crate::program::{TableKind, Value};
use crate::syntax::tree::Change;

/// Everything that a ruleset declares, in the order written.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Outline {
    #[serde(flatten)]
    pub header: Header,
    pub rules: Vec<Entry>,
    pub tables: Vec<TableOutline>,
    /// Hidden stats are left out.
    pub stats: Vec<Entry>,
    pub defines: Vec<Entry>,
    pub modifiers: Vec<Entry>,
    pub conditions: Vec<Entry>,
    /// Shortest first.
    pub clocks: Vec<EcoString>,
}

/// One declaration.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// As a command would write it.
    pub name: EcoString,
    /// Its `##` lines.
    pub docs: EcoString,
    /// Its parameters.
    pub parameters: Vec<ParameterOutline>,
    /// What follows the name of a stat, define or condition in the declaration in force.
    pub definition: String,
    /// The file that first declares it.
    pub file: String,
    /// Each `override` or `amend` of it, and the file that it is in.
    pub changes: Vec<(&'static str, String)>,
}

/// One parameter.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ParameterOutline {
    /// Its name.
    pub name: EcoString,
    /// As declared, with its type, choices and default.
    pub declared: String,
    /// Whether it has a default.
    pub optional: bool,
    /// The values that it may take, where they are written as a list.
    pub choices: Vec<Value>,
}

/// One table or deck.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TableOutline {
    /// What it has in common with other declarations.
    #[serde(flatten)]
    pub entry: Entry,
    /// Its title, if it has one.
    pub title: Option<EcoString>,
    /// Its die, unless it is a deck, has weights that change, or can only be looked up.
    pub dice: Option<EcoString>,
    /// How many rows it has.
    pub rows: usize,
    /// `ranges`, `list`, `keys` or `deck`.
    pub kind: &'static str,
}

impl Ruleset {
    /// What it offers.
    pub fn outline(&self) -> Outline {
        let program = &self.0.program;
        let mut outline = Outline {
            header: self.header().clone(),
            clocks: program.clocks.iter().map(|clock| clock.name.clone()).collect(),
            ..Outline::default()
        };
        for symbol in self.0.catalog.declared() {
            match symbol.kind {
                SymbolKind::Rule(_) => outline.rules.push(self.entry(symbol)),
                SymbolKind::Stat(stat) if !program.stats[stat].hidden => outline.stats.push(self.entry(symbol)),
                SymbolKind::Define(_) => outline.defines.push(self.entry(symbol)),
                SymbolKind::Modifier(_) => outline.modifiers.push(self.entry(symbol)),
                SymbolKind::Condition(_) => outline.conditions.push(self.entry(symbol)),
                SymbolKind::Table(table, _) => {
                    let table = &program.tables[table];
                    let kind = match table.kind {
                        TableKind::Ranges => "ranges",
                        TableKind::List => "list",
                        TableKind::Keys => "keys",
                        TableKind::Deck => "deck",
                    };
                    outline.tables.push(TableOutline {
                        entry: self.entry(symbol),
                        title: table.title.clone(),
                        dice: table.notation.clone(),
                        rows: table.rows.len(),
                        kind,
                    });
                }
                SymbolKind::Stat(_) | SymbolKind::Module(_) => {}
            }
        }
        outline
    }

    fn entry(&self, symbol: &Symbol) -> Entry {
        let sources = &self.0.sources;
        let file = |span: Span| sources.file(span.file).name().to_string();
        let parameter = |parameter: &crate::compile::Parameter| ParameterOutline {
            name: parameter.name.text.clone(),
            declared: sources.text(parameter.span).into(),
            optional: parameter.default.is_some(),
            choices: if let Some(Choices::List(values)) = &parameter.choices { values.clone() } else { vec![] },
        };
        Entry {
            name: symbol.name.clone(),
            docs: symbol.docs.clone(),
            parameters: symbol.parameters.iter().map(parameter).collect(),
            definition: symbol.definition.map(|span| sources.text(span).into()).unwrap_or_default(),
            file: file(symbol.span),
            changes: symbol
                .changes
                .iter()
                .map(|&(change, span)| (if change == Change::Amend { "amend" } else { "override" }, file(span)))
                .collect(),
        }
    }
}
