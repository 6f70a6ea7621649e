//! Reads what follows `/new`: a name, which may have spaces, and then values such as `wisdom=14`.

use crate::syntax::{QUOTES, is_usable_name};
use crate::words::compare;
use crate::{Code, Diagnostic, Request, Ruleset};

pub fn request(text: &str) -> Request {
    let starts: Vec<usize> = setting_starts(text).chain([text.len()]).collect();
    let tidy = |part: &str| part.trim().trim_end_matches(',').trim_end().to_string();
    Request {
        newcomer: Some(name(&tidy(&text[..starts[0]]))),
        set: starts.windows(2).map(|ends| tidy(&text[ends[0]..ends[1]])).collect(),
        ..Request::default()
    }
}

/// `/new Ada wisdom 14` would otherwise make someone of that whole name.
pub fn check_name(request: &Request, typed: &str, ruleset: &Ruleset) -> Result<(), Diagnostic> {
    let words: Vec<&str> =
        request.newcomer.iter().flat_map(|name| name.split([' ', ':'])).filter(|word| !word.is_empty()).collect();
    let is_stat = |word: &str| ruleset.0.program.stats.iter().any(|stat| compare(&stat.name, word).is_eq());
    match words.windows(2).skip(1).find(|pair| is_stat(pair[0])) {
        Some([stat, value]) if !typed.starts_with(QUOTES) => Err(Diagnostic::unplaced(
            Code::PromptUse,
            format!("`{stat} {value}` could be a value, or part of the name"),
        )
        .help(format!("Write `{stat}={value}` for a value, or put the whole name in quotes."))),
        _ => Ok(()),
    }
}

/// A character's name without any quotes around it, and with single spaces.
pub fn name(text: &str) -> String {
    unquoted(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn unquoted(text: &str) -> &str {
    let inside = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inside.filter(|inside| !inside.contains(QUOTES)).unwrap_or(text)
}

/// Where each `stat=` or `stat[name]=` starts that stands outside quotes and brackets.
fn setting_starts(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut in_quotes, mut word, mut is_between_words) = (0usize, false, None, true);
    text.char_indices().filter_map(move |(at, c)| {
        let is_bare = depth == 0 && !in_quotes;
        match c {
            _ if QUOTES.contains(&c) => in_quotes = !in_quotes,
            '(' | '[' | '{' if !in_quotes => depth += 1,
            ')' | ']' | '}' if !in_quotes => depth = depth.saturating_sub(1),
            _ => {}
        }
        if is_bare && c == '=' {
            let start: usize = word.take()?;
            let stat = text[start..at].split('[').next()?.trim_end();
            is_between_words = false;
            return (stat.split('.').all(is_usable_name) && !text[at..].starts_with("==")).then_some(start);
        }
        let parts_words = is_bare && (c.is_whitespace() || c == ',');
        if is_between_words && !parts_words {
            word = Some(at);
        }
        is_between_words = parts_words;
        None
    })
}
