//! What a row gives: text, a value, or a cell for each column.

use std::sync::Arc;

use ecow::{EcoString, EcoVec};
use rustc_hash::FxHashMap;

use super::emitter::{Emitter, Typed};
use super::expression::{literal, type_of};
use super::shape::Columns;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Builtin, Operand, RowValue, TextPiece, Type, Value};
use crate::syntax::parse_expression;
use crate::syntax::tree::{Piece, Row, RowContent, StatementKind, Text, TextContent};
use crate::words::counted;

/// The pieces and the place of each cell of a text.
fn cells(text: &Text) -> Vec<(Vec<Piece>, Span)> {
    let pieces = match &text.content {
        TextContent::Plain(plain) => return vec![(vec![Piece::Plain(plain.clone())], text.span)],
        TextContent::Pieces(pieces) => pieces,
    };
    let (mut cells, mut own, mut start) = (vec![], vec![], text.span.start);
    for piece in pieces {
        match piece {
            Piece::Bar(bar) => cells.push((
                std::mem::take(&mut own),
                Span { start: std::mem::replace(&mut start, bar.end), end: bar.start, ..*bar },
            )),
            piece => own.push(piece.clone()),
        }
    }
    cells.push((own, Span { start, ..text.span }));
    cells
}

fn trimmed(mut pieces: Vec<Piece>) -> Vec<Piece> {
    if let Some(Piece::Plain(first)) = pieces.first_mut() {
        *first = first.trim_start().into();
    }
    if let Some(Piece::Plain(last)) = pieces.last_mut() {
        *last = last.trim_end().into();
    }
    pieces
}

impl Emitter<'_, '_> {
    /// What a row gives, unless that takes code or holds a mistake.
    pub fn fixed_value(&mut self, row: &Row, columns: Option<(&Columns, &EcoVec<EcoString>)>) -> Option<Value> {
        match (&row.content, columns) {
            (RowContent::Value(value), None) => literal(value),
            (RowContent::Value(_), Some(_)) => None,
            (RowContent::Text(Text { content: TextContent::Plain(plain), .. }), None) => {
                Some(Value::Text(plain.clone()))
            }
            (RowContent::Text(text), None) => self.fixed_text(text.pieces()),
            (RowContent::Text(text), Some((columns, names))) => {
                let cells = Some(cells(text)).filter(|cells| cells.len() == columns.len())?;
                let cell = |((pieces, span), (_, cell_type)): ((Vec<Piece>, Span), &(EcoString, Type))| match cell_type
                {
                    Type::Text => self.fixed_text(&trimmed(pieces)),
                    _ => literal(&parse_expression(self.cx.sources.file(span.file).text(), span).ok()?)
                        .filter(|value| type_of(value) == *cell_type),
                };
                let cells = cells.into_iter().zip(columns.iter()).map(cell).collect::<Option<_>>()?;
                Some(Value::Row(Arc::new(RowValue { columns: names.clone(), cells })))
            }
        }
    }

    fn fixed_text(&mut self, pieces: &[Piece]) -> Option<Value> {
        match pieces {
            [only] => self.plain(only).map(Value::Text),
            _ => pieces
                .iter()
                .map(|piece| self.plain(piece).map(String::from))
                .collect::<Option<String>>()
                .map(|text| Value::Text(text.into())),
        }
    }

    pub fn row_content(&mut self, row: &Row, columns: Option<&Columns>) -> Typed {
        let (text, columns) = match (&row.content, columns) {
            (RowContent::Value(value), None) => return self.value(value),
            (RowContent::Text(text), None) => return self.text_value(text).of(Type::Text),
            (RowContent::Text(text), Some(columns)) => (text, columns),
            (RowContent::Value(value), Some(_)) => {
                let wrong =
                    Diagnostic::new(Code::Columns, value.span, "this table has columns, so a row cannot be one value");
                return self
                    .fail(wrong.help("Write a `:` in place of the `=`, and then each cell, with `|` between them."));
            }
        };
        let cells = cells(text);
        if cells.len() != columns.len() {
            let names = columns.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" | ");
            let wrong = Diagnostic::new(
                Code::Columns,
                text.span,
                format!(
                    "this row has {}, but its table has {}",
                    counted(cells.len(), "cell"),
                    counted(columns.len(), "column")
                ),
            );
            return self.fail(
                wrong.help(format!("Write one cell for each of `{names}`. For a plain bar in text, write `\\|`.")),
            );
        }
        let mut inputs =
            vec![self.constant(Value::list(columns.iter().map(|(name, _)| Value::Text(name.clone()))), text.span)];
        inputs.extend(
            cells
                .into_iter()
                .zip(columns.iter())
                .map(|((pieces, span), (_, cell_type))| self.cell(pieces, span, cell_type)),
        );
        self.apply(Builtin::Row, &inputs, text.span).of(Type::Row(columns.clone()))
    }

    /// Warns of a row that reads out one roll of a table, and gains a condition with another.
    pub fn check_gains(&mut self, row: &Row) {
        let RowContent::Text(text) = &row.content else { return };
        if row.statements().is_empty() {
            return;
        }
        // A name that is inserted again, or whose value is kept, has no place here.
        let mut inserted = FxHashMap::default();
        for piece in text.pieces() {
            let Piece::Insertion(kept, value) = piece else { continue };
            let Some(name) = value.bare_name() else { continue };
            inserted.entry(&name.key).and_modify(|place| *place = None).or_insert(kept.is_none().then_some(name.span));
        }
        for statement in row.statements() {
            let StatementKind::Gain { condition, .. } = &statement.kind else { continue };
            for argument in condition.arguments.iter().flatten() {
                let Some(name) = argument.value.bare_name() else { continue };
                let Some(&Some(first)) = inserted.get(&name.key) else { continue };
                if self.as_table(&argument.value).is_some() {
                    let (table, short) = (&name.text, name.key.chars().take(1).collect::<String>());
                    let again = format!("`{table}` is rolled again here, and may come out differently");
                    self.fail(
                        Diagnostic::new(Code::RolledTwice, name.span, again)
                            .label("a second roll")
                            .also(first, "the first roll")
                            .help(format!(
                                "To roll once, write `{{{short} = {table}}}` in the row's text, and `{short}` here."
                            )),
                    );
                }
            }
        }
    }

    fn cell(&mut self, pieces: Vec<Piece>, span: Span, cell_type: &Type) -> Operand {
        if *cell_type == Type::Text {
            let pieces: Vec<TextPiece> = self.pieces(&trimmed(pieces));
            return self.join(pieces, false, span);
        }
        match parse_expression(self.cx.sources.file(span.file).text(), span) {
            Ok(value) => self.expect(&value, cell_type),
            Err(unread) if unread.code == Code::Syntax => {
                let wrong = Diagnostic::new(
                    Code::Columns,
                    span,
                    format!("this cell is not {cell_type}, as its column says it must be"),
                );
                self.fail(
                    wrong.help("Write a value such as `3`, `1d6` or `true`. For words, take the type off the column."),
                )
                .operand
            }
            Err(other) => self.fail(other).operand,
        }
    }
}
