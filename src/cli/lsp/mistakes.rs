//! Diagnostics as an editor shows them, and their fixes.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag,
    NumberOrString, PublishDiagnosticsParams, TextEdit, Uri, WorkspaceEdit,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::positions;
use super::server::Answer;
use super::workspace::{Document, OWN_FILE, Workspace};
use crate::diagnostic::{FileId, Span};
use crate::syntax::tree::DeclarationKind;
use crate::words::shortened;
use crate::{Code, Diagnostic};

/// A file that is closed has none.
pub fn of(workspace: &Workspace, uri: Uri) -> PublishDiagnosticsParams {
    let Ok(document) = workspace.document(&uri) else { return PublishDiagnosticsParams::new(uri, vec![], None) };
    let analysis = workspace.analysis(document);
    let (mut shown, mut marked) = (vec![], FxHashSet::default());
    for mistake in analysis.report.diagnostics() {
        let own = mistake.labels.iter().map(|label| label.span).find(|span| span.file == OWN_FILE);
        match (own, mistake.span()) {
            (None, Some(elsewhere)) if mistake.is_error() && marked.insert(elsewhere.file) => {
                let mut marker = convert(workspace, analysis, mistake, use_line(document, analysis, elsewhere.file));
                let place = analysis.report.sources.place(elsewhere);
                marker.message = format!("`{}` has a mistake on line {}: {}", place.file, place.line, mistake.message);
                shown.push(marker);
            }
            (None, Some(_)) => {}
            _ => shown.push(convert(workspace, analysis, mistake, own)),
        }
    }
    PublishDiagnosticsParams::new(uri, shown, Some(document.version))
}

/// The `use` line that leads to a file. Files are numbered as they are reached, depth first.
fn use_line(document: &Document, analysis: &Analysis, file: FileId) -> Option<Span> {
    let lines = document.tree().declarations.iter().filter_map(|declaration| match &declaration.kind {
        DeclarationKind::Use { target, span, .. } => Some((analysis.used(target)?, *span)),
        _ => None,
    });
    let lines: FxHashMap<&str, Span> = lines.collect();
    (OWN_FILE..=file).rev().find_map(|file| lines.get(analysis.key(file)).copied())
}

fn convert(
    workspace: &Workspace,
    analysis: &Analysis,
    mistake: &Diagnostic,
    at: Option<Span>,
) -> lsp_types::Diagnostic {
    let related = mistake.labels.iter().filter(|label| Some(label.span) != at).filter_map(|label| {
        let message = if label.text.is_empty() { &mistake.message } else { &label.text };
        Some(DiagnosticRelatedInformation {
            location: analysis.locate(workspace, label.span)?,
            message: message.clone(),
        })
    });
    lsp_types::Diagnostic {
        range: at.map(|span| analysis.range(span)).unwrap_or_default(),
        severity: Some(if mistake.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(mistake.code.name().into())),
        source: Some("tablet".into()),
        message: format!("{}\n{}", mistake.message, mistake.help).trim_end().into(),
        related_information: Some(related.collect()),
        tags: matches!(mistake.code, Code::Unused | Code::UnreachableRow).then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

/// The fixes of every mistake on the lines asked about.
pub fn fixes(workspace: &Workspace, params: CodeActionParams) -> Answer<Vec<CodeAction>> {
    let document = workspace.document(&params.text_document.uri)?;
    let (analysis, source) = (workspace.analysis(document), &document.source);
    let line = |position| source.line_at(positions::offset(source, position)).1;
    let (start, end) = (line(params.range.start).start, line(params.range.end).end);
    let is_near = |span: &Span| span.file == OWN_FILE && span.start as usize <= end && start <= span.end as usize;
    let mut actions = vec![];
    for mistake in analysis.report.diagnostics() {
        let Some(span) = mistake.span().filter(is_near) else { continue };
        for fix in &mistake.fixes {
            let Some(place) = analysis.locate(workspace, fix.span) else { continue };
            let title = match (analysis.text(fix.span).trim(), fix.text.trim()) {
                ("", "") => "Mend the spacing".into(),
                (old, "") => format!("Remove `{}`", shortened(old)),
                ("", new) => format!("Add `{}`", shortened(new)),
                (_, new) => format!("Write `{}`", shortened(new)),
            };
            actions.push(CodeAction {
                title: title.replace(['\r', '\n'], " "),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(workspace, analysis, mistake, Some(span))]),
                edit: Some(WorkspaceEdit::new(
                    [(place.uri, vec![TextEdit::new(place.range, fix.text.clone())])].into(),
                )),
                is_preferred: Some(mistake.fixes.len() == 1),
                ..Default::default()
            });
        }
    }
    Ok(Some(actions))
}
