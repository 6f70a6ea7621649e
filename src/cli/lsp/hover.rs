//! What to say of the name, the dice or the row under the cursor.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};

use super::analysis::{Analysis, touches};
use super::chances;
use super::outline::block_end;
use super::scope::Scope;
use super::server::Answer;
use super::workspace::Workspace;
use crate::compile::{BUILT_INS, Symbol, SymbolKind};
use crate::diagnostic::Span;
use crate::program::Type;
use crate::syntax::tree::{Change, ExprKind};
use crate::words::{counted, printable};

/// How much of a built-in declaration is shown, since there is no file to go to.
const LINES: usize = 40;

pub fn describe(workspace: &Workspace, at: TextDocumentPositionParams) -> Answer<Hover> {
    let cursor = workspace.cursor(&at)?;
    let (analysis, offset) = (cursor.analysis, cursor.offset);
    let scope = Scope::at(cursor.document.tree(), offset);
    let found = name(analysis, offset)
        .or_else(|| built_in(&scope, offset))
        .or_else(|| chances::of_dice(&scope, cursor.document.source.text()))
        .or_else(|| chances::of_row(analysis, offset));
    Ok(found.map(|(span, markdown)| Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: printable(&markdown).into(),
        }),
        range: Some(super::positions::range(&cursor.document.source, span.range())),
    }))
}

fn name(analysis: &Analysis, offset: usize) -> Option<(Span, String)> {
    let mention = analysis.mention_at(offset)?;
    let local = || fenced(line(analysis, mention.declared).1.trim());
    Some((mention.span, analysis.symbol(mention.declared).map_or_else(local, |own| symbol(analysis, own))))
}

fn symbol(analysis: &Analysis, symbol: &Symbol) -> String {
    let overridden = symbol.changes.iter().rfind(|(change, _)| *change == Change::Override);
    let in_force = overridden.map_or(symbol.span, |&(_, span)| span);
    let (start, head) = line(analysis, in_force);
    let text = analysis.source(in_force.file).text();
    let shown = if analysis.identity(in_force.file).is_some() { head } else { &text[start..block_end(text, start)] };
    let mut lines: Vec<&str> = shown.lines().take(LINES).collect();
    lines.extend(shown.lines().nth(LINES).map(|_| "  …"));

    let mut facts = vec![];
    if let SymbolKind::Table(table, _) = symbol.kind {
        let table = &analysis.compiled().program.tables[table];
        let die = table.notation.as_ref().map_or(String::new(), |die| format!(", rolled with {die}"));
        facts.push(format!("{}{die}.", counted(table.rows.len(), "row")));
    }
    if !matches!(symbol.value_type, Type::Nothing | Type::Unknown) {
        facts.push(format!("Gives {}.", symbol.value_type));
    }
    let file =
        |span: Span| analysis.source(span.file).name().rsplit(std::path::is_separator).next().unwrap_or_default();
    if symbol.span.file != super::workspace::OWN_FILE {
        facts.push(format!("From {}.", file(symbol.span)));
    }
    facts.extend(symbol.changes.iter().map(|&(change, span)| {
        format!("{} in {}.", if change == Change::Amend { "Amended" } else { "Overridden" }, file(span))
    }));
    let mut parts = vec![fenced(&lines.join("\n")), prose(&symbol.docs), prose(&facts.join(" "))];
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn built_in(scope: &Scope, offset: usize) -> Option<(Span, String)> {
    let called = scope.outermost(
        |value| matches!(&value.kind, ExprKind::Reference(reference) if touches(reference.path.0[0].span, offset)),
    )?;
    let ExprKind::Reference(reference) = &called.kind else { return None };
    let name = &reference.path.0[0];
    let (_, example) = BUILT_INS.iter().find(|(own, _)| name.key == *own)?;
    Some((name.span, format!("Built in. It is written like this:\n\n{}", fenced(example))))
}

/// The line that a span starts on, and where that line starts.
fn line(analysis: &Analysis, span: Span) -> (usize, &str) {
    let source = analysis.source(span.file);
    let bytes = source.line_at(span.start as usize).1;
    (bytes.start, &source.text()[bytes])
}

/// In a fence that no backticks in the code can close.
fn fenced(code: &str) -> String {
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}tablet\n{code}\n{fence}")
}

/// A ruleset's own words, which may have emphasis and code but no links, images or HTML.
pub fn prose(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace('<', "\\<")
}
