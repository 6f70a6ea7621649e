//! Finds the lines that hold code, their indentation, their `##` docs, and where they go on.

use std::ops::Range;

use ecow::EcoString;

use super::grammar::{Snippet, composed};
use super::mistakes::first_word;
use super::text::QUOTES;
use crate::diagnostic::{FileId, Span};

/// A line with code on it, including the lines that a closing `\` joins to it.
#[derive(Clone)]
pub struct Line<'s> {
    pub indent: Indent<'s>,
    pub code: Snippet<'s>,
    pub docs: EcoString,
}

/// The spaces and tabs before a line.
#[derive(Clone, Copy, Default)]
pub struct Indent<'s>(pub &'s str);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Shallower,
    Same,
    Deeper,
    /// One has a tab where the other has a space, so the answer would depend on the editor.
    Unclear,
}

impl Indent<'_> {
    pub fn beside(self, other: Indent) -> Depth {
        let (mut own, mut others) = (self.0.chars(), other.0.chars());
        loop {
            match (own.next(), others.next()) {
                (None, None) => return Depth::Same,
                (None, Some(_)) => return Depth::Shallower,
                (Some(_), None) => return Depth::Deeper,
                (Some(own), Some(others)) if (own == '\t') != (others == '\t') => return Depth::Unclear,
                _ => {}
            }
        }
    }
}

/// A cursor over a file's lines of code.
#[derive(Clone)]
pub struct Layout<'s> {
    text: &'s str,
    file: FileId,
    /// Where the line after `ahead` starts.
    offset: usize,
    ahead: Option<Line<'s>>,
}

impl<'s> Layout<'s> {
    /// How many lines an open bracket may reach over.
    const REACH: usize = 100_000;

    pub fn new(text: &'s str, file: FileId) -> Self {
        let offset = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut layout = Self { text, file, offset, ahead: None };
        layout.ahead = layout.read();
        layout
    }

    pub fn peek(&self) -> Option<&Line<'s>> {
        self.ahead.as_ref()
    }

    pub fn advance(&mut self) -> Option<Line<'s>> {
        let next = self.read();
        std::mem::replace(&mut self.ahead, next)
    }

    /// `code`, the line just taken, with the lines up to where its brackets close, and the cursor after them.
    pub fn closing_brackets(&self, code: Snippet<'s>) -> Option<(Snippet<'s>, Self)> {
        let mut open = open_brackets(code.text);
        let mut after = self.clone();
        for _ in 0..if open > 0 { Self::REACH } else { 0 } {
            let line = after.advance()?;
            open += open_brackets(line.code.text);
            if open <= 0 {
                return Some((Snippet::new(self.text, code.span.to(line.code.span)), after));
            }
        }
        None
    }

    fn read(&mut self) -> Option<Line<'s>> {
        let mut docs = EcoString::new();
        loop {
            let line = self.physical_line()?;
            let whole = &self.text[line.clone()];
            let code = whole.trim();
            if let Some(doc) = code.strip_prefix("##").filter(|doc| !doc.starts_with('#')) {
                docs.push_str(if docs.is_empty() { "" } else { "\n" });
                docs.push_str(&composed(doc.trim()));
            } else if code.is_empty() {
                docs.clear();
            } else if !code.starts_with('#') {
                let indent = &whole[..whole.len() - whole.trim_start().len()];
                let start = line.start + indent.len();
                let mut end = start + code.len();
                let (mut last, mut comments) = (code, Comments::new(code));
                while goes_on(last) && !comments.is_in(last) {
                    let Some(next) = self.physical_line().filter(|next| !self.text[next.clone()].trim().is_empty())
                    else {
                        break;
                    };
                    last = self.text[next.clone()].trim_end();
                    end = next.start + last.len();
                }
                return Some(Line {
                    indent: Indent(indent),
                    code: Snippet::new(self.text, Span::new(self.file, start..end)),
                    docs,
                });
            }
        }
    }

    fn physical_line(&mut self) -> Option<Range<usize>> {
        let line = crate::diagnostic::line_from(self.text, self.offset)?;
        self.offset = line.next;
        Some(line.bytes)
    }
}

/// Whether a line ends in a backslash that is not itself escaped.
fn goes_on(code: &str) -> bool {
    code.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Tells a comment from a `#` in text, over the lines that `\` joins, before their kind is known.
struct Comments {
    quoted: bool,
    /// From here on, only a `#` between spaces counts, which text may not hold.
    may_be_text: bool,
}

impl Comments {
    fn new(code: &str) -> Self {
        let speaks = ["say", "refuse"].iter().any(|word| word.eq_ignore_ascii_case(first_word(code)));
        Self { quoted: false, may_be_text: speaks || !code.starts_with(char::is_alphabetic) }
    }

    /// Whether the next of those lines has one.
    fn is_in(&mut self, line: &str) -> bool {
        let is_spaced =
            |at: usize| line[..at].ends_with(char::is_whitespace) && line[at + 1..].starts_with(char::is_whitespace);
        let mut chars = line.char_indices();
        while let Some((at, c)) = chars.next() {
            match c {
                '\\' => drop(chars.next()),
                ':' | '{' => self.may_be_text = true,
                '#' if !self.quoted && (!self.may_be_text || is_spaced(at)) => return true,
                _ => self.quoted ^= QUOTES.contains(&c),
            }
        }
        false
    }
}

/// How many more brackets this code opens than it closes, outside quotes and comments.
fn open_brackets(code: &str) -> isize {
    let (mut open, mut quoted, mut chars) = (0, false, code.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '"' | '“' | '”' | '„' => quoted = !quoted,
            '#' if !quoted => break,
            '(' | '[' if !quoted => open += 1,
            ')' | ']' if !quoted => open -= 1,
            _ => {}
        }
    }
    open
}
