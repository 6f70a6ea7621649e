//! Where a name is declared, and where it is used.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use lsp_types::{DocumentHighlight, ReferenceParams, TextDocumentPositionParams};

use super::analysis::{Analysis, touches};
use super::server::Answer;
use super::workspace::{Cursor, OWN_FILE, Workspace};
use crate::Location;
use crate::cli::files::read_text;
use crate::diagnostic::Span;
use crate::syntax::tree::DeclarationKind;
use crate::words::fold;

/// The `override` in force, if there is one, comes before the declaration that it replaced.
pub fn definition(workspace: &Workspace, at: TextDocumentPositionParams) -> Answer<Vec<lsp_types::Location>> {
    let Cursor { document, analysis, offset } = workspace.cursor(&at)?;
    let Some(mention) = analysis.mention_at(offset) else {
        let used = document.tree().declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Use { target, span, .. } if touches(*span, offset) => {
                workspace.uri(analysis.used(target)?)
            }
            _ => None,
        });
        return Ok(used.map(|uri| vec![lsp_types::Location::new(uri, Default::default())]));
    };
    let mut places = vec![mention.declared];
    places.extend(analysis.symbol(mention.declared).into_iter().flat_map(|symbol| analysis.changes(symbol)));
    places.retain(|&place| place != mention.span || place == mention.declared);
    Ok(Some(places.into_iter().rev().filter_map(|place| analysis.locate(workspace, place)).collect()))
}

pub fn highlights(workspace: &Workspace, at: TextDocumentPositionParams) -> Answer<Vec<DocumentHighlight>> {
    let Cursor { analysis, offset, .. } = workspace.cursor(&at)?;
    let Some(wanted) = analysis.mention_at(offset) else { return Ok(None) };
    let alike = analysis.mentions().iter().filter(|own| own.declared == wanted.declared && own.span.file == OWN_FILE);
    Ok(Some(alike.map(|own| DocumentHighlight { range: analysis.range(own.span), kind: None }).collect()))
}

pub fn references(workspace: &Workspace, params: ReferenceParams) -> Answer<Vec<lsp_types::Location>> {
    let cursor = workspace.cursor(&params.text_document_position)?;
    let Some(mention) = cursor.analysis.mention_at(cursor.offset) else { return Ok(None) };
    let search = Search::new(workspace, &cursor, mention.declared);
    let wanted = search.places().into_values().filter(|place| params.context.include_declaration || !place.declares);
    Ok(Some(wanted.filter_map(|place| place.analysis.locate(workspace, place.span)).collect()))
}

/// The file and the start of a span, in a form that is the same in every analysis.
type Key<'a> = (&'a str, u32);

fn key(analysis: &Analysis, span: Span) -> Key<'_> {
    (analysis.key(span.file), span.start)
}

/// Every ruleset that mentions one declaration, or may do so in a line that has a mistake.
///
/// Each is compiled on its own, since what a house rule replaces is not compiled with that house rule.
pub struct Search {
    pub rulesets: Vec<(Location, Analysis)>,
    declared: (String, u32),
}

pub struct Place<'a> {
    pub analysis: &'a Analysis,
    pub span: Span,
    declares: bool,
}

impl Search {
    pub fn new(workspace: &Workspace, cursor: &Cursor, declared: Span) -> Self {
        let (home, start) = key(cursor.analysis, declared);
        let name = fold(cursor.analysis.text(declared));
        let has_name = |file: &Location| match workspace.text(&file.identity) {
            Some(text) => fold(text).contains(&*name),
            None => read_text(&file.name).is_ok_and(|text| fold(&text).contains(&*name)),
        };
        let mut pending = workspace.rulesets(&[&cursor.document.location.identity, home]);
        let mut seen: BTreeSet<String> = pending.iter().map(|file| file.identity.clone()).collect();
        let mut rulesets = vec![];
        while let Some(file) = pending.pop() {
            if !has_name(&file) {
                continue;
            }
            let analysis = Analysis::of(&file, &|identity| workspace.text(identity));
            if analysis.mentions().iter().any(|mention| key(&analysis, mention.declared) == (home, start))
                || analysis.first_error().is_some() && analysis.has_read(home)
            {
                pending.extend(analysis.files().filter(|used| seen.insert(used.identity.clone())));
                rulesets.push((file, analysis));
            }
        }
        Self { rulesets, declared: (home.into(), start) }
    }

    /// Each mention once, by file and in the order written.
    pub fn places(&self) -> BTreeMap<Key<'_>, Place<'_>> {
        let mut places = BTreeMap::new();
        for (_, analysis) in &self.rulesets {
            let is_wanted = |declared| key(analysis, declared) == (self.declared.0.as_str(), self.declared.1);
            for mention in analysis.mentions().iter().filter(|mention| is_wanted(mention.declared)) {
                let (span, declares) = (mention.span, mention.span == mention.declared);
                places.insert(key(analysis, span), Place { analysis, span, declares });
            }
        }
        places
    }
}

/// The bytes of the word that a cursor is in or just after, which may be none.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c);
    text[..offset].trim_end_matches(is_in_name).len()..text.len() - text[offset..].trim_start_matches(is_in_name).len()
}
