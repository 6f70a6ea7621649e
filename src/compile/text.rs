//! Text with insertions and choices.

use ecow::EcoString;

use super::catalog::SymbolKind;
use super::emitter::{Emitter, LocalKind};
use super::names::Meaning;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dice::Comparison;
use crate::program::{Op, Operand, TextPiece, Value};
use crate::syntax::tree::{Name, Piece, Text, TextContent};

impl Emitter<'_, '_> {
    pub fn text_value(&mut self, text: &Text) -> Operand {
        let mut inserted: Vec<&EcoString> = vec![];
        text.each_insertion(&mut |_, value| inserted.extend(value.bare_name().map(|name| &name.key)));
        inserted.sort_unstable();
        let is_variable =
            |key: &EcoString| self.is_variable(&Name { text: key.clone(), key: key.clone(), span: text.span });
        let doubles = inserted.windows(2).any(|pair| pair[0] == pair[1] && is_variable(pair[0]));
        let pieces = self.text(text);
        self.join(pieces, doubles, text.span)
    }

    fn is_variable(&self, name: &Name) -> bool {
        match self.meaning(std::slice::from_ref(name)) {
            Some((Meaning::Local(local), _)) => {
                matches!(self.locals[local].kind, LocalKind::Let | LocalKind::Parameter)
            }
            Some((Meaning::Symbol(symbol), _)) => matches!(self.cx.catalog.symbols[symbol].kind, SymbolKind::Stat(_)),
            _ => false,
        }
    }

    pub fn join(&mut self, pieces: Vec<TextPiece>, doubles: bool, span: Span) -> Operand {
        match &pieces[..] {
            [TextPiece::Plain(plain)] => self.constant(Value::Text(plain.clone()), span),
            _ => Operand::Slot(self.compute(span, |to| Op::Text { to, doubles, pieces: pieces.into() })),
        }
    }

    /// Makes a text's rolls and calls, and gives what is left to be joined.
    pub fn text(&mut self, text: &Text) -> Vec<TextPiece> {
        match &text.content {
            TextContent::Plain(plain) => vec![TextPiece::Plain(plain.clone())],
            TextContent::Pieces(pieces) => self.pieces(pieces),
        }
    }

    pub fn pieces(&mut self, pieces: &[Piece]) -> Vec<TextPiece> {
        let mut joined = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let piece = match piece {
                Piece::Insertion(name, value) => {
                    let (inserted, span) = (self.value(value), value.span);
                    if let Some(name) = name {
                        let slot = self.variable(inserted.operand, span);
                        self.declare(name, slot, inserted.value_type, LocalKind::Insertion);
                    }
                    TextPiece::Value(inserted.operand)
                }
                Piece::Choice(choices, span) => TextPiece::Value(self.choice(choices, *span)),
                plain => TextPiece::Plain(self.plain(plain).unwrap_or_default()),
            };
            match (joined.last_mut(), piece) {
                (Some(TextPiece::Plain(before)), TextPiece::Plain(plain)) => before.push_str(&plain),
                (_, piece) => joined.push(piece),
            }
        }
        joined
    }

    /// What a piece stands for, unless that takes code.
    pub fn plain(&mut self, piece: &Piece) -> Option<EcoString> {
        Some(match piece {
            Piece::Plain(plain) => plain.clone(),
            Piece::Bar(_) => "|".into(),
            Piece::Bracketed(word) => {
                let catalog = &self.cx.catalog;
                if catalog
                    .find(std::slice::from_ref(word))
                    .is_some_and(|(symbol, _)| matches!(catalog.symbols[symbol].kind, SymbolKind::Table(..)))
                {
                    let (span, name) =
                        (Span { start: word.span.start - 1, end: word.span.end + 1, ..word.span }, &word.text);
                    let warning = Diagnostic::new(
                        Code::TableInBrackets,
                        span,
                        format!("`[{name}]` is plain text, and does not roll on the table `{name}`"),
                    );
                    self.fail(
                        warning
                            .help(format!("Write `{{{name}}}` to roll on it, or `\\[{name}]` to keep the brackets."))
                            .fix(span, format!("{{{name}}}")),
                    );
                }
                ecow::eco_format!("[{}]", word.text)
            }
            Piece::Insertion(..) | Piece::Choice(..) => return None,
        })
    }

    fn choice(&mut self, choices: &[Vec<Piece>], span: Span) -> Operand {
        let (result, read_before) = (self.slot(), self.dice_read.len());
        let sides = Operand::Number(choices.len() as i32);
        let face = Operand::Slot(self.compute(span, |to| Op::Pick { to, sides }));
        let mut exits = vec![];
        for (number, choice) in (1..).zip(choices) {
            let other = (number < choices.len() as i32).then(|| {
                self.emit(
                    Op::JumpUnless {
                        comparison: Comparison::Equal,
                        left: face,
                        right: Operand::Number(number),
                        target: 0,
                    },
                    span,
                )
            });
            self.scoped(|emitter| {
                let pieces = emitter.pieces(choice);
                let text = emitter.join(pieces, false, span);
                emitter.copy(result, text, span);
            });
            self.dice_read.truncate(read_before);
            if let Some(other) = other {
                exits.push(self.jump(span));
                self.land(other);
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        Operand::Slot(result)
    }
}
