//! Gives every name its symbol.

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashSet;

use super::catalog::{Catalog, Header, Symbol, SymbolId, SymbolKind};
use super::load::Loaded;
use super::namespaces::Namespaces;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Span};
use crate::program::{Condition, ConditionId, FunctionId, Program, Stat, StatId, Table, TableId, Type};
use crate::syntax::is_usable_name;
use crate::syntax::tree::{self, Change, Declaration, DeclarationKind, Item, Name, Path};

/// The catalog and program with everything named, and nothing compiled yet.
#[derive(Default)]
pub struct Declared<'t> {
    pub catalog: Catalog,
    pub program: Program,
    /// By symbol.
    pub definitions: Vec<Definition<'t>>,
    /// How many function ids the symbols have taken.
    pub functions: usize,
    /// The folded names that are declared twice. Nobody can tell which is meant, so their uses are not checked.
    pub ambiguous: FxHashSet<EcoString>,
}

#[derive(Default, Clone)]
pub struct Definition<'t> {
    /// The first declaration, then each change to it.
    pub layers: Vec<Layer<'t>>,
    /// What `original` calls.
    pub replaced: Option<SymbolId>,
}

#[derive(Clone, Copy)]
pub struct Layer<'t> {
    pub declaration: &'t Declaration,
    pub path: &'t Path,
    pub change: Change,
    pub parameters: &'t [tree::Parameter],
    pub item: &'t Item,
}

impl<'t> Definition<'t> {
    /// The declaration in force, followed by its amendments.
    pub fn in_force(&self) -> &[Layer<'t>] {
        &self.layers[self.layers.iter().rposition(|layer| layer.change != Change::Amend).unwrap_or(0)..]
    }

    /// Each layer that declares a stat, latest first.
    pub fn stats(&self) -> impl Iterator<Item = &'t tree::Stat> {
        self.layers.iter().rev().filter_map(|layer| if let Item::Stat(stat) = layer.item { Some(stat) } else { None })
    }
}

pub fn declare<'t>(loaded: &'t Loaded, diagnostics: &mut Diagnostics) -> Declared<'t> {
    let mut declared = Declared::default();
    let spaces = declared.lay_out_namespaces(loaded);
    for &file in &loaded.order {
        let own = &loaded.files[file as usize];
        let homes = &spaces.holding[file as usize];
        for (used, alias) in own.uses.iter().filter_map(|(used, alias)| Some((used, alias.as_ref()?))) {
            diagnostics.keep(declared.add(alias, homes, &spaces, SymbolKind::Module(spaces.of_alias[used]), None));
        }
        let (new, changes): (Vec<_>, Vec<_>) =
            own.tree.declarations.iter().filter_map(layer).partition(|layer| layer.change == Change::New);
        for layer in new {
            let added = declared_name(layer.path)
                .and_then(|name| declared.add(name, homes, &spaces, SymbolKind::Module(0), Some(layer)));
            diagnostics.keep(added);
        }
        for layer in changes {
            let key = &layer.path.last().key;
            let is_excused = loaded.may_have_lost(key)
                && declared.catalog.find(&layer.path.0).is_none_or(|(_, rest)| !rest.is_empty());
            if !is_excused && !declared.ambiguous.contains(key) && !diagnostics.is_full() {
                diagnostics.extend(declared.change(layer).err());
            }
        }
    }
    if !declared.ambiguous.is_empty() {
        let Declared { catalog, ambiguous, .. } = &mut declared;
        catalog.namespaces.iter_mut().for_each(|namespace| namespace.retain(|key, _| !ambiguous.contains(key)));
    }
    diagnostics.extend(
        declared
            .definitions
            .iter()
            .zip(&declared.catalog.symbols)
            .filter(|(_, symbol)| !symbol.is_replaced)
            .filter_map(|(definition, symbol)| declared.clash(symbol, definition)),
    );
    declared.catalog.header = header(loaded, diagnostics);
    declared.give_ids();
    super::clocks::declare(loaded, &mut declared, diagnostics);
    declared
}

fn layer(declaration: &Declaration) -> Option<Layer<'_>> {
    let DeclarationKind::Named { path, change, parameters, item } = &declaration.kind else { return None };
    Some(Layer { declaration, path, change: *change, parameters, item })
}

fn declared_name(path: &Path) -> Result<&Name, Diagnostic> {
    let dotted = || {
        Diagnostic::new(Code::Syntax, path.span(), "a new name cannot have a dot in it")
            .help("Join words with `_`, as in `names_first`.")
    };
    (path.0.len() == 1).then(|| path.last()).ok_or_else(dotted)
}

pub fn reads_as_dice(name: &Name) -> bool {
    name.key.starts_with('d') && name.key != "draw" && !is_usable_name(&name.text)
}

/// The mistake in giving something this name, if it cannot have it.
pub fn unusable(name: &Name) -> Option<Diagnostic> {
    (!is_usable_name(&name.text)).then(|| {
        let reason = if reads_as_dice(name) { "reads as dice" } else { "is one of the language's own words" };
        Diagnostic::new(Code::ReservedName, name.span, format!("`{}` {reason}, so it cannot be a name", name.text))
            .help(format!("Choose another name, such as `my_{}`.", name.text))
    })
}

/// The ruleset's own header, or else that of the nearest file it uses. House rules leave it alone.
fn header(loaded: &Loaded, diagnostics: &mut Diagnostics) -> Header {
    let mut header = Header::default();
    for &file in &loaded.order {
        let declarations = loaded.files[file as usize].tree.declarations.iter();
        let mut headers =
            declarations.filter(|declaration| matches!(declaration.kind, DeclarationKind::Ruleset { .. }));
        let Some(first @ Declaration { kind: DeclarationKind::Ruleset { title, fields }, .. }) = headers.next() else {
            continue;
        };
        diagnostics.extend(headers.map(|again| {
            twice("this file has two `ruleset` headers", again.span, first.span).help("Keep one of them.")
        }));
        if loaded.files[loaded.roots[0] as usize].reaches.contains(file as usize) {
            let field = |key| fields.iter().rfind(|(name, _)| name.key == key).map(|(_, text)| text.clone());
            header = Header {
                title: title.clone(),
                about: field("about"),
                by: field("by"),
                source: field("source"),
                license: field("license"),
            };
        }
    }
    header
}

pub fn twice(message: impl Into<String>, again: Span, first: Span) -> Diagnostic {
    Diagnostic::new(Code::DuplicateName, again, message).label("again here").also(first, "first here")
}

impl<'t> Declared<'t> {
    /// Adds a symbol. For a declaration, `kind` is only settled once every change to it is known.
    fn add(
        &mut self,
        name: &Name,
        homes: &[usize],
        spaces: &Namespaces,
        kind: SymbolKind,
        layer: Option<Layer<'t>>,
    ) -> Result<(), Diagnostic> {
        let symbols = &mut self.catalog.symbols;
        let taken = homes.iter().filter_map(|&home| self.catalog.namespaces[home].get(&name.key));
        if let Some(first) = taken.map(|&first| &symbols[first]).find(|first| layer.is_some() || first.kind != kind) {
            let help = if first.span.file == name.span.file {
                "Give one of them another name."
            } else {
                "Give one of them another name, or write `override` before this one to replace the other."
            };
            self.ambiguous.insert(name.key.clone());
            return Err(twice(format!("`{}` is declared twice", name.text), name.span, first.span).help(help));
        }
        for &home in homes {
            self.catalog.namespaces[home].entry(name.key.clone()).or_insert(symbols.len());
        }
        symbols.push(Symbol {
            name: eco_format!("{}{}", spaces.prefixes[homes[0]], name.text),
            kind,
            span: name.span,
            docs: layer.map(|layer| layer.declaration.docs.clone()).unwrap_or_default(),
            definition: None,
            changes: vec![],
            is_replaced: false,
            parameters: Arc::default(),
            value_type: Type::Unknown,
            may_give_nothing: false,
        });
        self.definitions.push(Definition { layers: layer.into_iter().collect(), replaced: None });
        unusable(name).map_or(Ok(()), Err)
    }

    fn give_ids(&mut self) {
        let Self { catalog, program, definitions, functions, .. } = self;
        let mut function = || {
            *functions += 1;
            FunctionId::new(*functions - 1)
        };
        (program.make, program.settle) = (function(), function());
        for (symbol, definition) in catalog.symbols.iter_mut().zip(definitions) {
            let Some(layer) = definition.in_force().first() else { continue };
            let (name, span) = (symbol.name.clone(), layer.path.span());
            symbol.definition = match layer.item {
                Item::Define(value) => Some(value.span),
                Item::Stat(stat) => {
                    let parts = || stat.first_value.iter().chain(&stat.choices).map(|part| part.span);
                    parts().next().zip(parts().next_back()).map(|(first, last)| first.to(last))
                }
                Item::Condition(condition) => condition.text.as_ref().map(|text| text.span),
                _ => None,
            };
            symbol.kind = match layer.item {
                Item::Rule(_) => SymbolKind::Rule(function()),
                Item::Define(_) => SymbolKind::Define(function()),
                Item::Modifier => SymbolKind::Modifier(function()),
                Item::Table(_) => {
                    program.tables.push(Table { name, span, ..Table::default() });
                    SymbolKind::Table(TableId::new(program.tables.len() - 1), function())
                }
                Item::Condition(_) => {
                    program.conditions.push(Condition { name, ..Condition::default() });
                    SymbolKind::Condition(ConditionId::new(program.conditions.len() - 1))
                }
                Item::Stat(stat) => {
                    let (shared, hidden) =
                        (definition.stats().any(|stat| stat.shared), definition.stats().any(|stat| stat.hidden));
                    let count = if shared { &mut program.shared_stats } else { &mut program.own_stats };
                    let (position, is_scores) = (std::mem::replace(count, *count + 1), stat.first_value.is_none());
                    program.stats.push(Stat {
                        name,
                        span,
                        shared,
                        hidden,
                        is_scores,
                        position,
                        assign: function(),
                        ..Stat::default()
                    });
                    SymbolKind::Stat(StatId::new(program.stats.len() - 1))
                }
            };
        }
    }
}
