//! Reads and parses a ruleset's files, following each `use`.

use ecow::EcoString;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shipped::BUILT_IN_RULESETS;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, FileId, Source, Sources, Span};
use crate::limits::{FILE_BYTES, FILES, with_stack};
use crate::syntax::parse_file;
use crate::syntax::tree::{DeclarationKind, File, Name, UseTarget};
use crate::words::{fold, listed};

/// The only way that the library reaches files.
pub trait Loader {
    /// Finds a file that was named directly or, with `from`, by a `use` in that file.
    fn locate(&mut self, path: &str, from: Option<&Location>) -> Result<Location, Unreadable>;

    /// The text of a file that [`Loader::locate`] found.
    fn read(&mut self, location: &Location) -> Result<String, Unreadable>;
}

/// Where a file is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// What messages call it.
    pub name: String,
    /// The same for every path to one file, so that it is loaded once.
    pub identity: String,
}

/// Why a file cannot be had.
#[derive(Debug, Clone)]
pub struct Unreadable {
    /// What is wrong, naming the file.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

impl From<Unreadable> for Diagnostic {
    fn from(Unreadable { message, help }: Unreadable) -> Self {
        Diagnostic::unplaced(Code::Unreadable, message).help(help)
    }
}

#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    /// By [`FileId`].
    pub files: Vec<LoadedFile>,
    /// Each file comes after those that it uses.
    pub order: Vec<FileId>,
    /// The files that were named directly.
    pub roots: Vec<FileId>,
    /// Whether every file that was named directly could be read.
    pub has_roots: bool,
    /// Whether a `use` failed, which might have brought any name at all.
    lacks_a_file: bool,
    /// The folded words of lines that did not parse.
    unread_words: FxHashSet<EcoString>,
}

impl Loaded {
    /// Whether a mistake that is already reported may be why nothing has this name.
    pub fn may_have_lost(&self, key: &str) -> bool {
        self.lacks_a_file || self.unread_words.contains(key)
    }
}

#[derive(Default)]
pub struct LoadedFile {
    pub tree: File,
    /// The files that it uses, each with its `as` name.
    pub uses: Vec<(FileId, Option<Name>)>,
    /// Itself, and all that it uses at any remove. Empty until those are loaded.
    pub reaches: FixedBitSet,
}

pub fn load(loader: &mut dyn Loader, roots: &[&str], diagnostics: &mut Diagnostics) -> Loaded {
    let loaded = Loaded { has_roots: true, ..Loaded::default() };
    let mut loading = Loading { loader, diagnostics, loaded, known: FxHashMap::default() };
    for root in roots {
        let file = if BUILT_IN_RULESETS.iter().any(|(name, _)| name == root) {
            loading.built_in(root)
        } else {
            loading.file(root, None)
        };
        let Some(file) = loading.keep(file, None).filter(|file| !loading.loaded.roots.contains(file)) else { continue };
        let Loaded { files, roots, .. } = &mut loading.loaded;
        if let Some(&previous) =
            roots.last().filter(|&&previous| !files[previous as usize].reaches.contains(file as usize))
        {
            let before = files[previous as usize].reaches.clone();
            files[file as usize].reaches.union_with(&before);
        }
        roots.push(file);
    }
    loading.loaded
}

struct Loading<'a> {
    loader: &'a mut dyn Loader,
    diagnostics: &'a mut Diagnostics,
    loaded: Loaded,
    /// By identity, and for a built-in ruleset by its name too.
    known: FxHashMap<String, FileId>,
}

impl Loading<'_> {
    fn keep(&mut self, file: Result<FileId, Diagnostic>, used_at: Option<Span>) -> Option<FileId> {
        self.loaded.has_roots &= file.is_ok() || used_at.is_some();
        self.loaded.lacks_a_file |= file.is_err();
        self.diagnostics.keep(file.map_err(|mistake| used_at.into_iter().fold(mistake, Diagnostic::at)))
    }

    fn built_in(&mut self, name: &str) -> Result<FileId, Diagnostic> {
        let names = BUILT_IN_RULESETS.iter().map(|(name, _)| *name);
        let Some((name, text)) = BUILT_IN_RULESETS.iter().find(|(own, _)| *own == name) else {
            let unknown = Diagnostic::unplaced(Code::UnknownName, format!("no ruleset called `{name}` is built in"));
            let help = format!(
                "The built-in rulesets are {}. A file's name goes in quotes: `use \"{name}.tbl\"`.",
                listed(names.clone(), "and")
            );
            return Err(unknown.help(help).suggest(name, names));
        };
        match self.known.get(&built_in_identity(name)) {
            Some(&file) => self.again(file),
            None => self.add(Location { name: (*name).into(), identity: built_in_identity(name) }, (*text).into()),
        }
    }

    fn file(&mut self, path: &str, from: Option<&Location>) -> Result<FileId, Diagnostic> {
        if from.is_some() && !fold(path).ends_with(".tbl") {
            let other = Diagnostic::unplaced(
                Code::Unreadable,
                format!("`{path}` cannot be used, because its name does not end in `.tbl`"),
            );
            return Err(other.help("Only rulesets can be used. `tablet import` turns other tables into one."));
        }
        let location = self.loader.locate(path, from)?;
        if let Some(&file) = self.known.get(&location.identity) {
            return self.again(file);
        }
        let text = self.loader.read(&location)?;
        if text.len() > FILE_BYTES {
            return Err(Diagnostic::unplaced(Code::TooBig, format!("`{path}` is larger than 64 MB"))
                .help("Split it into files that `use` one another."));
        }
        if text.trim_start_matches('\u{feff}').trim_start().is_empty() {
            return Err(Diagnostic::unplaced(Code::EmptyFile, format!("`{}` is empty", location.name)).help(
                "If you have typed something in it, save it in your editor. `tablet new FILE` starts a ruleset.",
            ));
        }
        // A copy of a built-in ruleset stands in for it, so that house rules for the one apply to the other.
        let is_copy = |(_, own): &&(&str, &str)| own.lines().eq(text.lines());
        let is_edited_copy = |(name, _): &&(&str, &str)| {
            from.is_none() && path.rsplit(['/', '\\']).next().and_then(|file| file.strip_suffix(".tbl")) == Some(name)
        };
        let copied = BUILT_IN_RULESETS.iter().find(is_copy).map(|(name, _)| built_in_identity(name));
        if let Some(&file) = copied.as_ref().and_then(|identity| self.known.get(identity)) {
            return self.again(file);
        }
        let edited = BUILT_IN_RULESETS.iter().find(is_edited_copy).map(|(name, _)| built_in_identity(name));
        let file = self.add(location, text)?;
        if let Some(identity) = copied.or(edited) {
            self.known.entry(identity).or_insert(file);
        }
        Ok(file)
    }

    fn again(&self, file: FileId) -> Result<FileId, Diagnostic> {
        if !self.loaded.files[file as usize].reaches.is_empty() {
            return Ok(file);
        }
        let name = self.loaded.sources.file(file).name();
        Err(Diagnostic::unplaced(Code::UseCycle, format!("`{name}` ends up using itself, in a circle"))
            .help("Move what both files need into a third file, and have each of them use that."))
    }

    fn add(&mut self, location: Location, text: String) -> Result<FileId, Diagnostic> {
        if self.loaded.files.len() >= FILES {
            return Err(Diagnostic::unplaced(Code::TooBig, "a ruleset can have no more than 10,000 files")
                .help("Join some of them into one."));
        }
        let file = self.loaded.sources.add(Source::new(&location.name, text));
        self.known.insert(location.identity.clone(), file);
        self.loaded.files.push(LoadedFile::default());
        let mut tree = parse_file(self.loaded.sources.file(file).text(), file, self.diagnostics);
        self.loaded.lacks_a_file |= tree.unread_use;
        self.loaded.unread_words.extend(tree.unread_words.drain());
        let (mut uses, mut reaches) = (vec![], FixedBitSet::new());
        reaches.grow_and_insert(file as usize);
        for declaration in &tree.declarations {
            let DeclarationKind::Use { target, span, alias } = &declaration.kind else { continue };
            let used = with_stack(|| match target {
                UseTarget::File(path) => self.file(path, Some(&location)),
                UseTarget::BuiltIn(name) => self.built_in(name),
            });
            if let Some(used) = self.keep(used, Some(*span)) {
                reaches.union_with(&self.loaded.files[used as usize].reaches);
                uses.push((used, alias.clone()));
            }
        }
        self.loaded.files[file as usize] = LoadedFile { tree, uses, reaches };
        self.loaded.order.push(file);
        Ok(file)
    }
}

fn built_in_identity(name: &str) -> String {
    format!("\0built-in {name}")
}
