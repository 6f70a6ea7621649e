//! Brackets and quotes that a line opens and never closes.

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::QUOTES;
use crate::syntax::grammar::Snippet;

/// The innermost bracket or quote that is open where parsing stopped, if the line never closes it.
pub fn find(code: Snippet, stop: usize) -> Option<Diagnostic> {
    let mut open: Vec<(usize, char)> = vec![];
    let mut chars = code.text.char_indices();
    while let Some((at, c)) = chars.next() {
        let innermost = open.last().map(|&(_, c)| c);
        let quoted = innermost.is_some_and(|c| QUOTES.contains(&c));
        match (innermost, c) {
            (_, '\\') => drop(chars.next()),
            (Some('{'), '}') | (Some('('), ')') | (Some('['), ']') => drop(open.pop()),
            _ if quoted && QUOTES.contains(&c) => drop(open.pop()),
            (_, '{') => open.push((at, c)),
            _ if !quoted && (matches!(c, '(' | '[') || QUOTES.contains(&c)) => open.push((at, c)),
            _ => {}
        }
    }
    let &(at, opener) = open.iter().rfind(|&&(at, _)| at <= stop)?;
    let help = match opener {
        '(' => "Add the `)` where the part in parentheses ends.",
        '[' => "Add the `]` where the list ends.",
        '{' => "End the insertion with `}`, as in `{1d6} jars`. For a plain brace, write `\\{`.",
        '"' if code.text.contains(['“', '”']) => {
            "Text that starts with a straight `\"` ends with one too, not a curly one."
        }
        _ => "End the text with `\"`. For a quote inside it, write `\\\"`.",
    };
    let span = code.span.part(at..at + opener.len_utf8());
    Some(
        Diagnostic::new(Code::Unclosed, span, format!("this `{opener}` is never closed"))
            .label("opened here")
            .help(help),
    )
}
