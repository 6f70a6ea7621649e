//! The files that are open in the editor, and the folders around them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{TextDocumentPositionParams, Uri};
use url::Url;

use super::analysis::Analysis;
use super::positions;
use crate::Location;
use crate::diagnostic::{Diagnostics, FileId, Source};
use crate::syntax::parse_file;
use crate::syntax::tree::File;

/// The file that an analysis or a tree is of. It is always loaded first.
pub const OWN_FILE: FileId = 0;

/// How many files and folders are looked at to find rulesets, so that a home folder is no trouble.
const ENTRIES: usize = 50_000;

pub struct Workspace {
    folders: Vec<PathBuf>,
    /// By [`Location::identity`].
    documents: BTreeMap<String, Document>,
    /// Those whose mistakes may no longer be the ones that the editor shows.
    changed: BTreeSet<String>,
    closed: Vec<Uri>,
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub location: Location,
    pub source: Source,
    analysis: OnceCell<Analysis>,
    tree: OnceCell<File>,
}

/// A place in an open file.
pub struct Cursor<'w> {
    pub document: &'w Document,
    pub analysis: &'w Analysis,
    pub offset: usize,
}

impl Document {
    pub fn tree(&self) -> &File {
        self.tree.get_or_init(|| parse_file(self.source.text(), OWN_FILE, &mut Diagnostics::default()))
    }
}

impl Workspace {
    pub fn new<'u>(folders: impl Iterator<Item = &'u Uri>) -> Self {
        let folders = folders.filter_map(path_of).collect();
        Self { folders, documents: BTreeMap::new(), changed: BTreeSet::new(), closed: vec![] }
    }

    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        let location = location_of(&uri);
        self.forget(|analysis| analysis.depends_on(&location.identity));
        self.changed.insert(location.identity.clone());
        let (source, analysis, tree) = (Source::new(&location.name, text), OnceCell::new(), OnceCell::new());
        self.documents.insert(location.identity.clone(), Document { uri, version, location, source, analysis, tree });
    }

    pub fn close(&mut self, uri: Uri) {
        let identity = location_of(&uri).identity;
        self.documents.remove(&identity);
        self.forget(|analysis| analysis.depends_on(&identity));
        self.closed.push(uri);
    }

    pub fn forget(&mut self, is_stale: impl Fn(&Analysis) -> bool) {
        for (identity, document) in &mut self.documents {
            if document.analysis.get().is_some_and(&is_stale) {
                document.analysis.take();
                self.changed.insert(identity.clone());
            }
        }
    }

    pub fn take_changed(&mut self) -> Vec<Uri> {
        let changed = std::mem::take(&mut self.changed);
        let changed = changed.iter().filter_map(|identity| Some(self.documents.get(identity)?.uri.clone()));
        self.closed.drain(..).chain(changed).collect()
    }

    pub fn open(&self, identity: &str) -> Option<&Document> {
        self.documents.get(identity)
    }

    pub fn document(&self, uri: &Uri) -> Result<&Document, String> {
        self.open(&location_of(uri).identity).ok_or_else(|| format!("`{}` is not open", uri.as_str()))
    }

    pub fn analysis<'w>(&'w self, document: &'w Document) -> &'w Analysis {
        document.analysis.get_or_init(|| Analysis::of(&document.location, &|identity| self.text(identity)))
    }

    pub fn cursor(&self, at: &TextDocumentPositionParams) -> Result<Cursor<'_>, String> {
        let document = self.document(&at.text_document.uri)?;
        let offset = positions::offset(&document.source, at.position);
        Ok(Cursor { document, analysis: self.analysis(document), offset })
    }

    /// What the editor holds of a file, which may not be saved.
    pub fn text(&self, identity: &str) -> Option<&str> {
        self.open(identity).map(|document| document.source.text())
    }

    /// The editor's own spelling, if it has the file open.
    pub fn uri(&self, identity: &str) -> Option<Uri> {
        if let Some(document) = self.open(identity) {
            return Some(document.uri.clone());
        }
        // `Url` leaves these as they are, and `Uri` refuses them.
        let url = Url::from_file_path(identity).ok()?.to_string();
        url.replace('[', "%5B").replace(']', "%5D").replace('|', "%7C").replace('^', "%5E").parse().ok()
    }

    /// Every ruleset that is open, in the editor's folders, or beside one of `near`.
    pub fn rulesets(&self, near: &[&str]) -> Vec<Location> {
        let mut found: BTreeMap<_, _> =
            self.documents.iter().map(|(identity, open)| (identity.clone(), open.location.clone())).collect();
        let beside = near.iter().filter_map(|file| Some((Path::new(file).parent()?.to_owned(), false)));
        let mut pending: std::collections::VecDeque<_> =
            beside.chain(self.folders.iter().map(|folder| (folder.clone(), true))).collect();
        let mut left = ENTRIES;
        while let Some((folder, goes_deeper)) = pending.pop_front().filter(|_| left > 0) {
            for entry in folder.read_dir().into_iter().flatten().flatten().take(left) {
                left -= 1;
                let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
                if goes_deeper && !is_hidden && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push_back((path, true));
                } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tbl")) && path.is_file() {
                    let location = location_at(&path);
                    found.entry(location.identity.clone()).or_insert(location);
                }
            }
        }
        found.into_values().collect()
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

fn location_of(uri: &Uri) -> Location {
    let unsaved = || Location { name: uri.to_string(), identity: uri.to_string() };
    path_of(uri).map_or_else(unsaved, |path| location_at(&path))
}

/// A file keeps its identity when it is first saved.
fn location_at(path: &Path) -> Location {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let real = path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.into());
    Location { name: path.to_string_lossy().into(), identity: real.to_string_lossy().into() }
}
