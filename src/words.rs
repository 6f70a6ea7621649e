//! Names and English: comparing without case, plurals, lists in a sentence, and near misses.

use std::cmp::Ordering;
use std::fmt::Display;

use ecow::EcoString;
use english::{English, Number};
use unicode_normalization::UnicodeNormalization;

/// The form in which names and texts are compared: lower case, with accents composed.
pub fn fold(text: &str) -> EcoString {
    if text.is_ascii() { EcoString::from(text).to_ascii_lowercase() } else { folded_chars(text).collect() }
}

/// Orders two texts as their [`fold`]ed forms would be.
pub fn compare(left: &str, right: &str) -> Ordering {
    if left.is_ascii() && right.is_ascii() {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        left.bytes().map(lower).cmp(right.bytes().map(lower))
    } else {
        folded_chars(left).cmp(folded_chars(right))
    }
}

// Going through upper case makes `ß` match `SS`, and a final sigma match any other.
fn folded_chars(text: &str) -> impl Iterator<Item = char> {
    let upper = text.nfc().flat_map(char::to_uppercase);
    upper.flat_map(char::to_lowercase)
}

/// The English plural of a noun, or of a phrase such as `pair of eyes`.
pub fn plural(phrase: &str) -> String {
    let (head, rest) = phrase.split_at(phrase.find(" of ").unwrap_or(phrase.len()));
    let (before, noun) = head.split_at(head.rfind(' ').map_or(0, |space| space + 1));
    let nouns = match noun {
        "" => String::new(),
        "die" => "dice".into(),
        "Die" => "Dice".into(),
        _ => English::noun(noun, &Number::Plural),
    };
    format!("{before}{nouns}{rest}")
}

/// `1 turn`, `3 turns`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {}", plural(noun)),
    }
}

/// `1,234,567`.
pub fn thousands(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

/// `a, b and c`, with `last` as the closing word.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// The start of a text that may be too long to quote in a message.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The candidate that `word` is most likely a slip for, if any is close enough.
pub fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let word = fold(word);
    let length = word.chars().count();
    let allowed = (length / 3).max(1);
    let slips = |candidate: &str| {
        let comparable = length <= 64 && candidate.chars().count().abs_diff(length) <= allowed;
        let slips = comparable.then(|| strsim::osa_distance(&word, &fold(candidate)))?;
        (slips <= allowed && slips < length).then_some(slips)
    };
    let close = candidates.into_iter().filter_map(|candidate| Some((slips(candidate.as_ref())?, candidate)));
    close.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, candidate)| candidate)
}

/// Whether a character can move a terminal's cursor, restyle it, or reorder what it shows.
pub fn steers(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Shows control characters as visible marks, so that text cannot steer a terminal.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let picture = |c: char| char::from_u32(0x2400 + c as u32).filter(|_| c < ' ');
    let shown = |c| if steers(c) { picture(c).unwrap_or('\u{fffd}') } else { c };
    text.chars().map(shown).collect()
}

/// Text that Markdown shows as it is, with no more backslashes than that takes.
pub fn markdown_escaped(plain: &str) -> String {
    let mut text = String::with_capacity(plain.len());
    for (at, c) in plain.char_indices() {
        let is_in_word =
            || plain[..at].ends_with(char::is_alphanumeric) && plain[at + 1..].starts_with(char::is_alphanumeric);
        match c {
            '\n' => text += "<br>",
            '_' if is_in_word() => text.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '#' | '|' | '~' | '$' | '{' | '}' | '^' => {
                text.extend(['\\', c])
            }
            _ => text.push(c),
        }
    }
    text
}

/// Text that HTML or SVG shows as it is, between tags.
pub fn markup_escaped(plain: &str) -> String {
    plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
