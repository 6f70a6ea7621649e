//! The declarations of a file, for an editor's outline.

use lsp_types::{DocumentSymbol, DocumentSymbolParams, SymbolKind};

use super::positions;
use super::server::Answer;
use super::workspace::Workspace;
use crate::diagnostic::{Source, line_from};
use crate::syntax::tree::{Declaration, DeclarationKind, Item};
use crate::words::shortened;

pub fn symbols(workspace: &Workspace, params: DocumentSymbolParams) -> Answer<Vec<DocumentSymbol>> {
    let document = workspace.document(&params.text_document.uri)?;
    Ok(Some(document.tree().declarations.iter().map(|declaration| symbol(&document.source, declaration)).collect()))
}

fn symbol(source: &Source, declaration: &Declaration) -> DocumentSymbol {
    let head = source.text()[declaration.span.range()].lines().next().unwrap_or_default();
    let (kind, path) = match &declaration.kind {
        DeclarationKind::Ruleset { .. } | DeclarationKind::Use { .. } => (SymbolKind::MODULE, None),
        DeclarationKind::Time(_) | DeclarationKind::On(_) => (SymbolKind::EVENT, None),
        DeclarationKind::Test { .. } => (SymbolKind::METHOD, None),
        DeclarationKind::Named { path, item, .. } => {
            let kind = match item {
                Item::Stat(_) => SymbolKind::VARIABLE,
                Item::Define(_) | Item::Modifier => SymbolKind::CONSTANT,
                Item::Condition(_) => SymbolKind::PROPERTY,
                Item::Rule(_) => SymbolKind::FUNCTION,
                Item::Table(_) => SymbolKind::ENUM,
            };
            (kind, Some(path.span()))
        }
    };
    let (start, named) = (declaration.span.start as usize, path.unwrap_or(declaration.span));
    #[expect(deprecated, reason = "the field must be given, though it is not used")]
    DocumentSymbol {
        name: path.map_or_else(|| shortened(head), |path| source.text()[path.range()].into()),
        detail: path.map(|path| source.text()[start..path.start as usize].trim().into()),
        kind,
        tags: None,
        deprecated: None,
        range: positions::range(source, start..block_end(source.text(), declaration.span.end as usize)),
        selection_range: positions::range(source, named.range()),
        children: None,
    }
}

/// Where the last indented line under the line that holds `offset` ends.
pub fn block_end(text: &str, offset: usize) -> usize {
    let mut lines =
        std::iter::successors(line_from(text, offset), |line| line_from(text, line.next)).map(|line| line.bytes);
    let own_end = lines.next().map_or(offset, |line| line.end);
    let under = lines.take_while(|line| !text[line.clone()].starts_with(char::is_alphabetic));
    let is_code = |line: &str| !line.trim().is_empty() && !line.starts_with('#');
    under.filter(|line| is_code(&text[line.clone()])).last().map_or(own_end, |line| line.end)
}
