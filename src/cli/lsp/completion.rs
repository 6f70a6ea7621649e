//! The words that could come next. A half-typed line has no tree, so the words before the cursor decide.

use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation, TextDocumentPositionParams};

use super::names::word_at;
use super::scope::Scope;
use super::server::Answer;
use super::workspace::{Cursor, OWN_FILE, Workspace};
use crate::Ruleset;
use crate::compile::{BUILT_INS, Compiled, Symbol, SymbolKind};
use crate::program::Type;
use crate::syntax::QUOTES;
use crate::syntax::tree::{DeclarationKind, Item};
use crate::words::{fold, plural};

const DECLARATIONS: &str =
    "ruleset use time stat shared hidden define modifier condition rule table deck on test override amend";
const STATEMENTS: &str = "say let if else repeat while for roll draw gain lose next shuffle return refuse original";
const TEST_STATEMENTS: &str = "given dice new expect";
const IN_EXPRESSIONS: &str = "and or not if then else in true false roll draw from has for where rolled";

pub fn offer(workspace: &Workspace, at: TextDocumentPositionParams) -> Answer<Vec<CompletionItem>> {
    let Cursor { document, analysis, offset } = workspace.cursor(&at)?;
    let (text, line) = (document.source.text(), document.source.line_at(offset).1);
    let before = text.get(line.start..word_at(text, offset).start).unwrap_or_default();
    let offers = Offers { compiled: analysis.compiled(), scope: Scope::at(document.tree(), offset) };
    let in_table = matches!(offers.within(), Some(DeclarationKind::Named { item: Item::Table(_), .. }));
    let Some(code) = code_in(before, in_table) else { return Ok(None) };
    let (code, is_whole_line) = (fold(code), code.len() == before.len());
    Ok(Some(offers.after(&code, is_whole_line)))
}

/// The part of a line's start that is code, unless it ends in text or a comment.
fn code_in(before: &str, in_table: bool) -> Option<&str> {
    let line = fold(before.trim_start());
    let insertion = before.rfind('{').filter(|&open| !before[open..].contains('}') && !before[..open].ends_with('\\'));
    let code = insertion.map_or(before, |open| &before[open + 1..]);
    let is_row = in_table && !line.is_empty() && (!line.starts_with(char::is_alphabetic) || line.starts_with("else:"));
    let gives_value =
        line.split(':').next().is_some_and(|head| head.contains(" = ")) || line.starts_with('(') && !line.contains(':');
    let is_condition_text = line.split_whitespace().take(2).any(|word| word == "condition")
        && line.rsplit(')').next().is_some_and(|after| after.contains(':') && !after.contains('('));
    let speaks = line.split([' ', ':']).rev().skip(1).any(|word| matches!(word, "say" | "refuse"));
    let in_text = insertion.is_none() && (is_row && !gives_value || is_condition_text || speaks);
    let unquoted: Vec<&str> = code.split(QUOTES).collect();
    let in_comment = line.starts_with('#') || unquoted.iter().step_by(2).any(|part| part.contains('#'));
    (!in_text && !in_comment && unquoted.len() % 2 == 1).then_some(code)
}

struct Offers<'a> {
    compiled: &'a Compiled,
    scope: Scope<'a>,
}

impl Offers<'_> {
    fn within(&self) -> Option<&DeclarationKind> {
        self.scope.declaration.map(|declaration| &declaration.kind)
    }

    fn after(&self, code: &str, is_whole_line: bool) -> Vec<CompletionItem> {
        if let Some(whole) = code.strip_suffix('.').filter(|whole| !whole.ends_with('.')) {
            return self.after_dot(&whole[word_at(whole, whole.len())]);
        }
        let words: Vec<&str> = code.rsplit(": ").next().unwrap_or_default().split_whitespace().collect();
        let at_margin = is_whole_line && !code.starts_with(char::is_whitespace);
        match words[..] {
            [] if at_margin && code.is_empty() => keywords(DECLARATIONS),
            ["use"] if at_margin => {
                Ruleset::built_in_names().map(|name| item(name, Kind::MODULE, "built in")).collect()
            }
            ["override"] if at_margin => keywords("stat define modifier condition rule table deck"),
            ["amend"] if at_margin => keywords("table deck"),
            ["shared" | "hidden"] if at_margin => keywords("stat on"),
            ["override" | "amend", "deck"] | [.., "roll" | "from" | "shuffle"] => self.symbols("table"),
            ["override" | "amend", .., noun @ ("stat" | "define" | "modifier" | "condition" | "rule" | "table")] => {
                self.symbols(noun)
            }
            ["on"] | ["shared", "on"] => [self.clocks(false), keywords(if at_margin { "" } else { "expiry" })].concat(),
            // A new name is being made up.
            [_] | ["shared" | "hidden", _] | ["time", ..] if at_margin => vec![],
            ["let"] => vec![],
            ["next"] | ["gain", .., "for", "1"] => self.clocks(false),
            ["next", _] | ["gain", .., "for", _] => self.clocks(true),
            ["lose"] => [self.symbols("condition"), self.symbols("stat")].concat(),
            ["gain"] => self.symbols("condition"),
            [.., last] if last.rsplit('(').next() == Some("has") => self.symbols("condition"),
            ["given"] => self.symbols("stat"),
            ["for"] => keywords("everyone others one"),
            [] if is_whole_line && !code.contains('(') => self.line_starts(),
            _ if code.ends_with(": ") && code.contains('(') => keywords(&Type::NAMED.map(|(name, _)| name).join(" ")),
            _ => {
                let built_ins = BUILT_INS.iter().map(|(name, example)| item(name, Kind::FUNCTION, example));
                [self.names(), built_ins.collect(), keywords(IN_EXPRESSIONS)].concat()
            }
        }
    }

    fn line_starts(&self) -> Vec<CompletionItem> {
        let own = match self.within() {
            Some(DeclarationKind::Ruleset { .. }) => return keywords("about by source license"),
            Some(DeclarationKind::Test { .. }) => TEST_STATEMENTS,
            Some(DeclarationKind::Named { item: Item::Condition(_), .. }) => "on",
            Some(DeclarationKind::Named { item: Item::Table(_), .. }) => "columns",
            _ => "",
        };
        [self.names(), keywords(own), keywords(STATEMENTS)].concat()
    }

    /// The names of a used file, or else any column: the type of what stands before the dot is not known yet.
    fn after_dot(&self, whole: &str) -> Vec<CompletionItem> {
        let catalog = &self.compiled.catalog;
        let symbol = catalog.namespace_of(OWN_FILE).and_then(|names| names.get(whole)).map(|&id| &catalog.symbols[id]);
        if let Some(SymbolKind::Module(namespace)) = symbol.map(|symbol| symbol.kind) {
            return catalog.module(namespace).values().map(|&id| symbol_item(&catalog.symbols[id])).collect();
        }
        let mut parameters = catalog.symbols.iter().flat_map(|symbol| symbol.parameters.iter());
        if parameters.any(|parameter| parameter.name.key == whole && parameter.value_type == Type::Split) {
            return ["pass", "fail"].map(|side| item(side, Kind::FIELD, "dice")).into();
        }
        let mut columns = indexmap::IndexMap::new();
        for symbol in catalog.declared().filter(|_| !whole.starts_with(|c: char| c.is_ascii_digit())) {
            if let (SymbolKind::Table(..), Type::Row(own)) = (symbol.kind, &symbol.value_type) {
                columns.extend(own.iter().map(|(name, _)| (name, &symbol.name)));
            }
        }
        columns.into_iter().map(|(name, table)| item(name, Kind::FIELD, &format!("column of {table}"))).collect()
    }

    fn names(&self) -> Vec<CompletionItem> {
        let locals = self.scope.locals.iter().map(|name| item(&name.text, Kind::VARIABLE, ""));
        locals.chain(self.visible().map(symbol_item)).collect()
    }

    fn symbols(&self, noun: &str) -> Vec<CompletionItem> {
        let fits = |symbol: &&Symbol| symbol.kind.noun() == noun || matches!(symbol.kind, SymbolKind::Module(_));
        self.visible().filter(fits).map(symbol_item).collect()
    }

    fn visible(&self) -> impl Iterator<Item = &Symbol> {
        self.compiled.catalog.declared().filter(|symbol| !symbol.name.contains('.'))
    }

    fn clocks(&self, several: bool) -> Vec<CompletionItem> {
        let form = |name: &str| if several { plural(name) } else { name.into() };
        self.compiled.program.clocks.iter().map(|clock| item(&form(&clock.name), Kind::UNIT, "clock")).collect()
    }
}

fn symbol_item(symbol: &Symbol) -> CompletionItem {
    let kind = match symbol.kind {
        SymbolKind::Stat(_) => Kind::VARIABLE,
        SymbolKind::Define(_) | SymbolKind::Modifier(_) => Kind::CONSTANT,
        SymbolKind::Condition(_) => Kind::PROPERTY,
        SymbolKind::Rule(_) => Kind::FUNCTION,
        SymbolKind::Table(..) => Kind::ENUM,
        SymbolKind::Module(_) => Kind::MODULE,
    };
    let parameters: Vec<&str> = symbol.parameters.iter().map(|parameter| &*parameter.name.text).collect();
    let parameters = if parameters.is_empty() { String::new() } else { format!(" ({})", parameters.join(", ")) };
    CompletionItem {
        documentation: (!symbol.docs.is_empty()).then(|| Documentation::String(symbol.docs.to_string())),
        ..item(symbol.name.rsplit('.').next().unwrap_or_default(), kind, &format!("{}{parameters}", symbol.kind.noun()))
    }
}

fn keywords(words: &str) -> Vec<CompletionItem> {
    words.split_whitespace().map(|word| item(word, Kind::KEYWORD, "")).collect()
}

fn item(label: &str, kind: Kind, detail: &str) -> CompletionItem {
    let detail = (!detail.is_empty()).then(|| detail.into());
    CompletionItem { label: label.into(), kind: Some(kind), detail, ..Default::default() }
}
