//! Renaming, which is tried out first and refused if it would change what any name means.

use std::collections::BTreeMap;

use lsp_types::{Range, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use super::analysis::{Analysis, Mention};
use super::names::{Place, Search};
use super::server::Answer;
use super::workspace::{Cursor, Workspace};
use crate::compile::SymbolKind;
use crate::syntax::is_usable_name;

pub fn prepare(workspace: &Workspace, at: TextDocumentPositionParams) -> Answer<Range> {
    let cursor = workspace.cursor(&at)?;
    Ok(Some(cursor.analysis.range(renamable(&cursor)?.span)))
}

fn renamable(&Cursor { analysis, offset, .. }: &Cursor) -> Result<Mention, String> {
    let is_module = |declared| analysis.symbol(declared).is_some_and(|own| matches!(own.kind, SymbolKind::Module(_)));
    let mention = analysis.mention_at(offset).filter(|mention| !is_module(mention.declared));
    let mention =
        mention.ok_or("Only a stat, define, modifier, condition, rule, table, parameter or `let` can be renamed.")?;
    if analysis.identity(mention.declared.file).is_none() {
        let (name, home) = (analysis.text(mention.span), analysis.key(mention.declared.file));
        return Err(format!("`{name}` belongs to the built-in ruleset `{home}`, which cannot be changed."));
    }
    Ok(mention)
}

pub fn rename(workspace: &Workspace, params: RenameParams) -> Answer<WorkspaceEdit> {
    let (cursor, name) = (workspace.cursor(&params.text_document_position)?, params.new_name.trim());
    let declared = renamable(&cursor)?.declared;
    if !is_usable_name(name) {
        return Err(format!("`{name}` cannot be a name. A name is one word, and is neither a keyword nor dice."));
    }
    let search = Search::new(workspace, &cursor, declared);
    let mut by_file: BTreeMap<&str, Vec<Place>> = BTreeMap::new();
    for ((file, _), place) in search.places() {
        by_file.entry(file).or_default().push(place);
    }
    let renamed: BTreeMap<&str, String> =
        by_file.iter().map(|(file, places)| (*file, replaced(places, name))).collect();
    for (file, before) in &search.rulesets {
        if let Some(mistake) = before.first_error() {
            return Err(format!("Mend `{}` first, so that no use is missed: {}.", file.name, mistake.message));
        }
        let after = Analysis::of(file, &|file| renamed.get(file).map(String::as_str).or_else(|| workspace.text(file)));
        if let Some(mistake) = after.first_error() {
            return Err(format!("That would make a mistake in `{}`: {}.", file.name, mistake.message));
        }
        if meanings(before) != meanings(&after) {
            return Err(format!("`{name}` already means something else in `{}`.", file.name));
        }
    }
    let edits = by_file.into_iter().map(|(file, places)| {
        let edits = places.iter().map(|place| TextEdit::new(place.analysis.range(place.span), name.into()));
        Ok((
            workspace.uri(file).ok_or_else(|| format!("`{file}` uses this name, and cannot be changed."))?,
            edits.collect(),
        ))
    });
    Ok(Some(WorkspaceEdit::new(edits.collect::<Result<_, String>>()?)))
}

/// The text of one file, with `name` at each of these places in it.
fn replaced(places: &[Place], name: &str) -> String {
    let text = places.first().map_or("", |place| place.analysis.source(place.span.file).text());
    let (mut renamed, mut done) = (String::new(), 0);
    for Place { span, .. } in places {
        renamed.extend([text.get(done..span.start as usize).unwrap_or_default(), name]);
        done = span.end as usize;
    }
    renamed + text.get(done..).unwrap_or_default()
}

/// For each mention, which mention declares it.
fn meanings(analysis: &Analysis) -> Vec<usize> {
    let mentions = analysis.mentions();
    mentions.iter().map(|mention| mentions.partition_point(|other| other.span < mention.declared)).collect()
}
