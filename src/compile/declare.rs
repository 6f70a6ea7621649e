//! Gives every name its symbol, and lays each `override` and `amend` over what it changes.

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, FileScope, Header, Symbol, SymbolId, SymbolKind};
use super::load::Loaded;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, FileId, Span};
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
            let unread = loaded.files.iter().any(|file| file.tree.unread_words.contains(&layer.path.last().key));
            diagnostics.extend(
                declared.change(layer).err().filter(|mistake| !unread || mistake.code != Code::NothingToChange),
            );
        }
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

/// The mistake in giving something this name, if it cannot have it.
pub fn unusable(name: &Name) -> Option<Diagnostic> {
    (!is_usable_name(&name.text)).then(|| {
        let reads_as_dice = name.key.starts_with('d') && name.key != "draw";
        let reason = if reads_as_dice { "reads as dice" } else { "is one of the language's own words" };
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

/// Which files share their names.
#[derive(Default)]
struct Namespaces {
    /// For each file, the namespaces that its names join. Its own code looks in the first.
    holding: Vec<Vec<usize>>,
    of_alias: FxHashMap<FileId, usize>,
    /// What a command writes before the names of each namespace.
    prefixes: Vec<EcoString>,
}

impl<'t> Declared<'t> {
    fn lay_out_namespaces(&mut self, loaded: &Loaded) -> Namespaces {
        let mut spaces = Namespaces {
            holding: vec![vec![]; loaded.files.len()],
            prefixes: vec!["".into()],
            ..Namespaces::default()
        };
        let mut starts = vec![loaded.roots.clone()];
        let mut namespace = 0;
        while let Some(file) = starts.get_mut(namespace).map(Vec::pop) {
            match file {
                None => namespace += 1,
                Some(file) if spaces.holding[file as usize].last() == Some(&namespace) => {}
                Some(file) => {
                    spaces.holding[file as usize].push(namespace);
                    for (used, alias) in &loaded.files[file as usize].uses {
                        match alias {
                            None => starts[namespace].push(*used),
                            Some(_) if spaces.of_alias.contains_key(used) => {}
                            Some(alias) => {
                                spaces.of_alias.insert(*used, starts.len());
                                spaces.prefixes.push(eco_format!("{}{}.", spaces.prefixes[namespace], alias.text));
                                starts.push(vec![*used]);
                            }
                        }
                    }
                }
            }
        }
        let scope = |(file, homes): (&super::load::LoadedFile, &Vec<usize>)| FileScope {
            namespace: homes[0],
            reaches: file.reaches.clone(),
        };
        self.catalog.files = loaded.files.iter().zip(&spaces.holding).map(scope).collect();
        self.catalog.namespaces = vec![FxHashMap::default(); starts.len()];
        self.catalog.roots.clone_from(&loaded.roots);
        spaces
    }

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
        for &home in homes {
            let first = *self.catalog.namespaces[home].entry(name.key.clone()).or_insert(symbols.len());
            if let Some(first) = symbols.get(first).filter(|first| layer.is_some() || first.kind != kind) {
                self.catalog
                    .namespaces
                    .iter_mut()
                    .for_each(|namespace| namespace.extract_if(|_, id| *id == symbols.len()).for_each(drop));
                let help = if first.span.file == name.span.file {
                    "Give one of them another name."
                } else {
                    "Give one of them another name, or write `override` before this one to replace the other."
                };
                return Err(twice(format!("`{}` is declared twice", name.text), name.span, first.span).help(help));
            }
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

    fn change(&mut self, layer: Layer<'t>) -> Result<(), Diagnostic> {
        let (name, span) = (layer.path.last(), layer.path.span());
        let verb = if layer.change == Change::Amend { "amend" } else { "override" };
        let found = self
            .catalog
            .find(&layer.path.0)
            .filter(|(id, rest)| rest.is_empty() && !self.definitions[*id].layers.is_empty());
        let Some((id, _)) = found else {
            let names = self.catalog.namespace_of(span.file).into_iter().flat_map(FxHashMap::keys);
            return Err(Diagnostic::new(Code::NothingToChange, span, format!("there is no `{}` to {verb}", name.text))
                .help(format!("`use` the file that declares it, or take away `{verb}` to declare it here."))
                .suggest(&name.key, names));
        };
        let (symbol, definition) = (&mut self.catalog.symbols[id], &mut self.definitions[id]);
        let last = definition.layers[definition.layers.len() - 1];
        if layer.change == Change::Amend && !matches!(last.item, Item::Table(_)) {
            let wrong = Diagnostic::new(
                Code::WrongKind,
                span,
                format!("`{}` is not a table, so it cannot be amended", name.text),
            );
            return Err(wrong.also(last.path.span(), "declared here").help("Replace the whole of it with `override`."));
        }
        if layer.change == Change::Override && last.change != Change::New && last.path.span().file == span.file {
            return Err(twice(format!("this file changes `{}` twice", name.text), span, last.path.span())
                .help("Make both changes in one `override`."));
        }
        let replaced =
            (layer.change == Change::Override && matches!(last.item, Item::Rule(_) | Item::Define(_))).then(|| {
                (
                    Symbol { is_replaced: true, ..symbol.clone() },
                    Definition { layers: vec![last], replaced: definition.replaced },
                )
            });
        symbol.changes.push((layer.change, span));
        if !layer.declaration.docs.is_empty() {
            symbol.docs = layer.declaration.docs.clone();
        }
        definition.layers.push(layer);
        self.definitions[id].replaced = replaced.map(|(symbol, definition)| {
            self.catalog.symbols.push(symbol);
            self.definitions.push(definition);
            self.definitions.len() - 1
        });
        Ok(())
    }

    /// Two changes from files that know nothing of each other, which no later change settles.
    /// Two amendments only clash where their rows meet, which merging finds.
    fn clash(&self, symbol: &Symbol, definition: &Definition) -> Option<Diagnostic> {
        let uses = |user: &Layer, used: &Layer| self.catalog.uses(user.path.span().file, used.path.span().file);
        let mut unsettled: Vec<&Layer> = vec![];
        for layer in definition.layers.iter().skip(1) {
            unsettled.retain(|earlier| !uses(layer, earlier));
            unsettled.push(layer);
        }
        let replacing =
            unsettled.iter().position(|layer| layer.change == Change::Override).filter(|_| unsettled.len() > 1)?;
        let (first, second) = (unsettled[0], unsettled[replacing.max(1)]);
        Some(clash(&format!("`{}`", symbol.name), second.path.span(), first.path.span()))
    }

    fn give_ids(&mut self) {
        let Self { catalog, program, definitions, functions } = self;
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

pub fn clash(what: &str, second: Span, first: Span) -> Diagnostic {
    Diagnostic::new(Code::Clash, second, format!("two house rules both change {what}"))
        .label("one changes it here")
        .also(first, "and the other here")
        .help("Settle it with a change of your own in the file that uses both, or have one of the two `use` the other.")
}
