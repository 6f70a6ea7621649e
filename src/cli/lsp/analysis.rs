//! One file, compiled with all that it uses as the editor holds them.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::positions;
use super::workspace::{OWN_FILE, Workspace};
use crate::cli::files::Files;
use crate::compile::{Compiled, Purpose, Symbol};
use crate::diagnostic::{FileId, Source, Span};
use crate::syntax::tree::UseTarget;
use crate::words::compare;
use crate::{Code, Diagnostic, Loader, Location, Report, Ruleset, Unreadable};

/// The text of a file, by its identity, where it is not what the disk holds.
pub type Unsaved<'t> = dyn Fn(&str) -> Option<&'t str> + 't;

pub struct Analysis {
    pub ruleset: Ruleset,
    pub report: Report,
    /// The identity of each source by its name. A built-in ruleset has none.
    identities: FxHashMap<String, String>,
    /// The identity of each file that this one uses, by its path as written.
    used: FxHashMap<String, String>,
    mentions: OnceCell<Vec<Mention>>,
}

/// A name where it is written, and where it is declared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    pub declared: Span,
}

impl Analysis {
    pub fn of<'t>(file: &Location, unsaved: &Unsaved<'t>) -> Self {
        let (files, identities, used) = Default::default();
        let mut loader = Overlay { root: file, unsaved, files, identities, used };
        let (ruleset, report) = Ruleset::compile(&mut loader, &[&file.name], Purpose::Inspect);
        Self { ruleset, report, identities: loader.identities, used: loader.used, mentions: OnceCell::new() }
    }

    pub fn compiled(&self) -> &Compiled {
        &self.ruleset.0
    }

    pub fn source(&self, file: FileId) -> &Source {
        self.report.sources.file(file)
    }

    pub fn text(&self, span: Span) -> &str {
        self.report.sources.text(span)
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.report.diagnostics().iter().find(|diagnostic| diagnostic.is_error())
    }

    pub fn files(&self) -> impl Iterator<Item = Location> {
        self.identities.iter().map(|(name, identity)| Location { name: name.clone(), identity: identity.clone() })
    }

    pub fn has_read(&self, identity: &str) -> bool {
        self.identities.values().any(|own| own == identity)
    }

    /// A file that could not be read may be any file.
    pub fn depends_on(&self, identity: &str) -> bool {
        self.has_read(identity)
            || self.report.diagnostics().iter().any(|diagnostic| diagnostic.code == Code::Unreadable)
    }

    pub fn identity(&self, file: FileId) -> Option<&str> {
        self.identities.get(self.source(file).name()).map(String::as_str)
    }

    /// What stands for a file in every analysis: its identity, or the name of a built-in ruleset.
    pub fn key(&self, file: FileId) -> &str {
        self.identity(file).unwrap_or(self.source(file).name())
    }

    /// The [`Analysis::key`] of the file that a `use` line names.
    pub fn used<'a>(&'a self, target: &'a UseTarget) -> Option<&'a str> {
        match target {
            UseTarget::File(path) => self.used.get(path.as_str()).map(String::as_str),
            UseTarget::BuiltIn(name) => Some(name),
        }
    }

    pub fn range(&self, span: Span) -> lsp_types::Range {
        positions::range(self.source(span.file), span.range())
    }

    /// Where an editor finds a span, unless it is in a built-in ruleset.
    pub fn locate(&self, workspace: &Workspace, span: Span) -> Option<lsp_types::Location> {
        Some(lsp_types::Location::new(workspace.uri(self.identity(span.file)?)?, self.range(span)))
    }

    /// Every name that the compiler resolved, and its declaration too, in the order written.
    pub fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| {
            let compiled = self.compiled();
            let mut pairs = compiled.usage.references.clone();
            // Names such as `rolled` are declared by no word.
            pairs.retain(|&(span, declared)| compare(self.text(span), self.text(declared)).is_eq());
            for symbol in &compiled.catalog.symbols {
                pairs.extend(self.changes(symbol).chain([symbol.span]).map(|span| (span, symbol.span)));
                pairs.extend(symbol.parameters.iter().map(|parameter| (parameter.name.span, parameter.name.span)));
            }
            let both = |(span, declared)| [span, declared].map(|span| Mention { span, declared });
            let mut mentions: Vec<_> = pairs.into_iter().flat_map(both).collect();
            mentions.sort_unstable();
            mentions.dedup();
            mentions
        })
    }

    /// The name in each `override` and `amend`, without the file's name before a dot.
    pub fn changes(&self, symbol: &Symbol) -> impl Iterator<Item = Span> {
        symbol.changes.iter().map(|&(_, path)| {
            let written = self.text(path);
            path.part(written.rfind('.').map_or(0, |dot| dot + 1)..written.len())
        })
    }

    pub fn mention_at(&self, offset: usize) -> Option<Mention> {
        self.mentions().iter().copied().find(|mention| touches(mention.span, offset))
    }

    pub fn symbol(&self, declared: Span) -> Option<&Symbol> {
        self.compiled().catalog.declared().find(|symbol| symbol.span == declared)
    }
}

/// Whether a cursor in the analysed file is in this span, or just after it.
pub fn touches(span: Span, offset: usize) -> bool {
    span.file == OWN_FILE && (span.start as usize..=span.end as usize).contains(&offset)
}

struct Overlay<'a, 't> {
    root: &'a Location,
    unsaved: &'a Unsaved<'t>,
    files: Files,
    identities: FxHashMap<String, String>,
    used: FxHashMap<String, String>,
}

impl Loader for Overlay<'_, '_> {
    fn locate(&mut self, path: &str, from: Option<&Location>) -> Result<Location, Unreadable> {
        let location = if from.is_some() { self.files.locate(path, from)? } else { self.root.clone() };
        self.identities.insert(location.name.clone(), location.identity.clone());
        if from == Some(self.root) {
            self.used.insert(path.into(), location.identity.clone());
        }
        Ok(location)
    }

    fn read(&mut self, location: &Location) -> Result<String, Unreadable> {
        (self.unsaved)(&location.identity).map_or_else(|| self.files.read(location), |text| Ok(text.into()))
    }
}
