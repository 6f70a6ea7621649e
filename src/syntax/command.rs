//! What is typed at the prompt: parts, who acts, and the short form of a call.

use std::ops::Range;

use super::grammar::{Parsed, Rule, Snippet, is_usable_name};
use super::layout::{Indent, Layout};
use super::mistakes::{command_slip, first_word};
use super::parser::Parser;
use super::text::QUOTES;
use super::tree::{CommandPart, Name, Path, Setting, StatementKind, Word};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, FileId, Span};

/// What a command cannot be read without.
pub struct CommandContext<'a> {
    /// What a name is, if a command can start with it.
    pub callable: &'a dyn Fn(&Path) -> Option<Callable>,
    /// Whether a character has this name.
    pub is_character: &'a dyn Fn(&str) -> bool,
    /// Whether a clock has this name, in the singular or the plural.
    pub is_clock: &'a dyn Fn(&str) -> bool,
    /// The bytes of each shell word, if the command came as several.
    pub shell_words: &'a [Range<usize>],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callable {
    Rule { parameters: usize },
    Table,
}

pub fn parse_command(
    text: &str,
    file: FileId,
    context: &CommandContext,
    diagnostics: &mut Diagnostics,
) -> Vec<CommandPart> {
    let mut parser = Parser::new(Layout::new("", file), diagnostics);
    parser.command = Some(context);
    let mut parts: Vec<CommandPart> = vec![];
    let mut rest = Snippet::new(text, Span::new(file, 0..text.len()));
    loop {
        let end = context.part_end(rest);
        let (actors, code) = context.actors(rest.part(0..end).trimmed());
        if !actors.is_empty() || parts.is_empty() {
            parts.push(CommandPart { actors, statements: vec![] });
        }
        if let Some(part) = parts.last_mut().filter(|_| !code.text.is_empty() && !code.text.starts_with('#')) {
            parser.statement(code, Indent::default(), &mut part.statements);
        }
        if end == rest.text.len() {
            return parts;
        }
        rest = rest.part(end + 1..rest.text.len());
    }
}

/// `wisdom=14`, as `--set` takes it.
pub fn parse_setting(text: &str, file: FileId) -> Parsed<Setting> {
    let snippet = Snippet::new(text, Span::new(file, 0..text.len()));
    snippet.setting(snippet.parse(Rule::setting_line)?)
}

impl CommandContext<'_> {
    /// Where the first `;` or line break stands that is not escaped, quoted or inside a shell word.
    fn part_end(&self, code: Snippet) -> usize {
        let mut chars = code.text.char_indices();
        while let Some((at, c)) = chars.next() {
            match c {
                ';' if self.shell_word_at(code, at).is_some_and(|word| word.end > at + 1)
                    && self.called_by(self.actors(code.trimmed()).1).is_some() => {}
                ';' | '\n' => return at,
                '\\' => drop(chars.next()),
                _ if QUOTES.contains(&c) => {
                    if let Some(length) = quoted_length(&code.text[at..]) {
                        chars.find(|(next, c)| next + c.len_utf8() == at + length);
                    }
                }
                _ => {}
            }
        }
        code.text.len()
    }

    /// Splits `Ada, Bram:` from the code after it.
    fn actors<'s>(&self, code: Snippet<'s>) -> (Vec<Name>, Snippet<'s>) {
        let Some(colon) = code.text.find(':') else { return (vec![], code) };
        let mut start = 0;
        let names: Vec<Name> = (code.text[..colon].split(','))
            .map(|name| {
                start += name.len() + 1;
                code.part(start - name.len() - 1..start - 1).trimmed().as_name()
            })
            .collect();
        let could_be_a_name = |name: &Name| {
            is_usable_name(first_word(&name.text))
                && name.text.chars().all(|c| c.is_alphanumeric() || " '’-._".contains(c))
        };
        let is_call = self.called_by(code).is_some();
        if names.iter().all(|name| (self.is_character)(&name.text) || !is_call && could_be_a_name(name)) {
            (names, code.part(colon + 1..code.text.len()).trimmed())
        } else {
            (vec![], code)
        }
    }

    /// The rule or table that this code's first word names, and the code after that word.
    fn called_by<'s>(&self, code: Snippet<'s>) -> Option<(Path, Callable, Snippet<'s>)> {
        let word =
            code.part(0..code.text.find(char::is_whitespace).filter(|_| code.text.starts_with(char::is_alphabetic))?);
        let path = word.matches(Rule::path)?.next().filter(|path| path.as_str() == word.text)?;
        let path = word.path(path);
        let callable = (self.callable)(&path)?;
        Some((path, callable, code.part(word.text.len()..code.text.len()).trimmed()))
    }

    /// `dread 20`, unless the words after the rule's name make an ordinary statement of it.
    pub(super) fn short_form(&self, code: Snippet) -> Option<Parsed<StatementKind>> {
        let Some((path, callable, rest)) = self.called_by(code) else {
            return command_slip(self, code).map(Err).or_else(|| unknown_call(code).map(Ok));
        };
        let Callable::Rule { parameters } = callable else {
            let (table, number) = (code.text_of(path.span()), rest.text);
            let readings = [
                (format!("{table}[{number}]"), "to look up that row"),
                (format!("{table} + {number}"), "to add it to the roll"),
            ];
            let is_number = number.starts_with(|c: char| c.is_ascii_digit());
            let unclear = || Err(Diagnostic::two_readings(Code::ReadingTableNumber, code.span, code.text, readings));
            return is_number.then(unclear).or_else(|| unknown_call(code).map(Ok));
        };
        let first = rest.part(0..self.word_length(rest));
        let operator =
            first.matches(Rule::operator).and_then(|mut found| found.next()).map(|operator| operator.as_str());
        let goes_on = match operator {
            Some(operator) => {
                operator == first.text || parameters == 0 || first.matches(Rule::expression_line).is_none()
            }
            None => {
                first.text.starts_with(['#', '='])
                    || first.text.starts_with('(') && code.matches(Rule::statement_line).is_some()
            }
        };
        if goes_on && (operator.is_none() || code.matches(Rule::statement_line).is_some()) {
            return None;
        }
        Some(Ok(StatementKind::Words(path, self.words(rest))))
    }

    /// Each word, with the `name=` before it, which may have spaces around its sign.
    fn words(&self, mut rest: Snippet) -> Vec<Word> {
        let mut words = vec![];
        while !rest.text.is_empty() {
            let name = rest.part(0..first_word(rest.text).len());
            let after = rest.part(name.text.len()..rest.text.len()).trimmed();
            let is_named = after.text.starts_with('=') && !after.text.starts_with("==") && is_usable_name(name.text);
            let mut end = self.word_length(rest);
            if is_named {
                let value = after.part(1..after.text.len()).trimmed();
                let start = (value.span.start - rest.span.start) as usize;
                end = if start < end { end - start } else { self.word_length(value) };
                rest = value;
            }
            words.push(Word { name: is_named.then(|| name.as_name()), value: rest.part(0..end).span });
            rest = rest.part(end..rest.text.len()).trimmed();
        }
        words
    }

    /// A word ends at a space, unless that is quoted, bracketed or inside a shell word.
    fn word_length(&self, code: Snippet) -> usize {
        if let Some(word) = self
            .shell_word_at(code, 0)
            .filter(|_| self.shell_words.iter().any(|word| word.start == code.span.start as usize))
        {
            return word.end.min(code.text.len());
        }
        let (mut open, mut skip_to) = (0usize, 0);
        for (at, c) in code.text.char_indices() {
            match c {
                _ if at < skip_to => {}
                '(' | '[' | '{' => open += 1,
                ')' | ']' | '}' => open = open.saturating_sub(1),
                _ if QUOTES.contains(&c) => skip_to = at + quoted_length(&code.text[at..]).unwrap_or(0),
                _ if c.is_whitespace() && open == 0 => return at,
                _ => {}
            }
        }
        code.text.len()
    }

    /// The part of `code` from `at` to the end of the shell word that holds it.
    fn shell_word_at(&self, code: Snippet, at: usize) -> Option<Range<usize>> {
        let start = code.span.start as usize;
        self.shell_words.iter().find(|word| word.contains(&(start + at))).map(|word| at..word.end - start)
    }
}

/// `dred 20`: a short form but for its first word, so that the mistake is reported as one of that name.
fn unknown_call(code: Snippet) -> Option<StatementKind> {
    let (name, rest) = code.text.split_once(' ').filter(|(name, _)| is_usable_name(name))?;
    let is_value = rest.starts_with(|c: char| c.is_alphanumeric() || QUOTES.contains(&c));
    let is_call = is_value && code.matches(Rule::statement_line).is_none();
    is_call.then(|| StatementKind::Words(Path(vec![code.part(0..name.len()).as_name()]), vec![]))
}

/// The length of the quoted text that this starts with, if its quote is ever closed.
fn quoted_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            _ if QUOTES.contains(&c) => return Some(at + c.len_utf8()),
            _ => {}
        }
    }
    None
}
