//! What Tab offers, and the hint of what comes next.

use std::borrow::Cow;

use ecow::EcoString;
use rustyline::Context;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;

use super::slash::{SLASHES, Slash, first_word};
use crate::cli::style::{FAINT, paint, width};
use crate::compile::{Choices, Parameter, Symbol, SymbolKind};
use crate::game::campaign::Campaign;
use crate::words::{fold, printable};
use crate::{Ruleset, Value};

const STATEMENTS: [&str; 7] = ["next ", "gain ", "lose ", "roll ", "draw ", "shuffle ", "say "];
/// A range of choices that is any longer is left to the hint.
const MOST_NUMBERS: i64 = 30;

/// The names that can be typed. The default has none.
#[derive(Default)]
pub struct Vocabulary {
    ruleset: Option<Ruleset>,
    characters: Vec<EcoString>,
    /// The columns to the right of the prompt.
    room: usize,
}

/// Words, each of which could take the place of the last `typed` bytes before the cursor.
struct Offer {
    typed: usize,
    words: Vec<String>,
}

fn offer(typed: &str, words: impl IntoIterator<Item = String>) -> Offer {
    let start = fold(typed);
    let fits =
        |word: &String| fold(word).starts_with(&*start) || fold(word.trim_start_matches('"')).starts_with(&*start);
    Offer { typed: typed.len(), words: words.into_iter().filter(fits).collect() }
}

impl Vocabulary {
    pub fn of(campaign: &Campaign, room: usize) -> Self {
        let characters = campaign.members().iter().map(|member| member.name.clone()).collect();
        Self { ruleset: Some(campaign.game().ruleset().clone()), characters, room }
    }

    fn complete_line(&self, ruleset: &Ruleset, line: &str) -> Offer {
        let slashes = |lead| SLASHES.iter().map(move |slash| format!("{lead}{} ", slash.name));
        let Some(after_slash) = line.strip_prefix('/') else { return self.complete_command(ruleset, line) };
        let (word, rest) = first_word(after_slash);
        match Slash::named(word).map(|slash| slash.name) {
            _ if word == after_slash => offer(line, slashes("/")),
            Some("odds") => self.complete_command(ruleset, rest),
            Some("help") => offer(rest, names(ruleset, "", |_| true).chain(slashes("/"))),
            Some("as" | "sheet" | "away" | "back" | "remove") => offer(rest, self.characters.iter().map(String::from)),
            Some("new") if rest.contains(' ') => {
                let (before, typed) = split_last_word(rest);
                choices_after(ruleset, before, None)
                    .map_or_else(|| offer(typed, names(ruleset, "=", is_stat)), |choices| offer(typed, choices))
            }
            _ => offer("", []),
        }
    }

    fn complete_command(&self, ruleset: &Ruleset, line: &str) -> Offer {
        let part = line.rsplit(';').next().unwrap_or(line).trim_start();
        let code = self.after_prefix(part);
        if code.len() == part.len() {
            let (earlier, name) = part.rsplit_once(',').unwrap_or(("", part));
            let prefixes = self.characters.iter().map(EcoString::as_str).chain(["all"]).map(|name| format!("{name}: "));
            let mut prefixes = offer(name.trim_start(), prefixes);
            if split_last_word(part).0.is_empty() {
                prefixes.words.extend(complete_code(ruleset, code).words);
                return prefixes;
            }
            if !prefixes.words.is_empty() && (earlier.is_empty() || self.are_characters(earlier)) {
                return prefixes;
            }
        }
        complete_code(ruleset, code)
    }

    fn after_prefix<'p>(&self, part: &'p str) -> &'p str {
        let prefix = part.split_once(':').filter(|(names, _)| self.characters.is_empty() || self.are_characters(names));
        prefix.map_or(part, |(_, code)| code.trim_start())
    }

    fn are_characters(&self, names: &str) -> bool {
        let is_character = |name: EcoString| name == "all" || self.characters.iter().any(|own| fold(own) == name);
        names.split(',').map(|name| fold(name.trim())).all(is_character)
    }

    /// What may still follow a slash command or the name of a rule.
    fn hint_for(&self, ruleset: &Ruleset, line: &str) -> Option<String> {
        let room = self.room.saturating_sub(width(line) + 2);
        let line = match line.strip_prefix('/').map(first_word) {
            Some((word, "")) => return Some(Slash::named(word)?.takes.into()),
            Some((word, command)) => Some(command).filter(|_| word.eq_ignore_ascii_case("odds"))?,
            None => line,
        };
        let code = self.after_prefix(line.rsplit(';').next()?.trim_start());
        let open: Vec<&Parameter> = open_parameters(rule_at_start(ruleset, code)?, first_word(code).1).collect();
        // A hint stays on its line: parameters shrink to their names, all but the next one first.
        let with_declarations = |declared: usize| {
            let show = |(index, parameter): (usize, &&Parameter)| {
                format!(
                    "‹{}›",
                    ruleset.0.sources.text(if index < declared { parameter.span } else { parameter.name.span })
                )
            };
            open.iter().enumerate().map(show).collect::<Vec<_>>().join(" ")
        };
        [open.len(), 1, 0].into_iter().map(with_declarations).find(|hint| width(hint) <= room)
    }
}

/// Completes a statement, after any prefix.
fn complete_code(ruleset: &Ruleset, code: &str) -> Offer {
    let (before, typed) = split_last_word(code);
    let rule = rule_at_start(ruleset, before);
    if let Some(choices) = choices_after(ruleset, before, rule) {
        return offer(typed, choices);
    }
    if let Some(rule) = rule.filter(|_| before.ends_with(' ')) {
        let open: Vec<&Parameter> = open_parameters(rule, first_word(before).1).collect();
        let choices = open.first().into_iter().flat_map(|next| choices_of(next.choices.as_ref()));
        let arguments = offer(typed, choices.chain(open.iter().map(|parameter| format!("{}=", parameter.name.text))));
        if !arguments.words.is_empty() || typed.is_empty() {
            return arguments;
        }
    }
    let is_table = |kind| matches!(kind, SymbolKind::Table(..));
    let is_condition = |kind| matches!(kind, SymbolKind::Condition(_));
    let words: Vec<String> = before.split_whitespace().map(str::to_lowercase).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => offer(typed, names(ruleset, " ", |kind| !is_condition(kind)).chain(STATEMENTS.map(String::from))),
        [.., "next"] | [.., "next" | "for", _] => {
            offer(typed, ruleset.0.program.clocks.iter().map(|own| own.name.to_string()))
        }
        [.., "gain" | "lose" | "has"] => offer(typed, names(ruleset, "", is_condition)),
        [.., "roll" | "from" | "shuffle"] => offer(typed, names(ruleset, "", is_table)),
        _ => offer(typed, names(ruleset, "", |_| true)),
    }
}

fn names(ruleset: &Ruleset, ending: &str, wanted: impl Fn(SymbolKind) -> bool) -> impl Iterator<Item = String> {
    let is_shown = |kind| match kind {
        SymbolKind::Stat(stat) => !ruleset.0.program.stats[stat].hidden,
        kind => !matches!(kind, SymbolKind::Module(_)),
    };
    let symbols = ruleset.0.catalog.declared().filter(move |symbol| wanted(symbol.kind) && is_shown(symbol.kind));
    symbols.map(move |symbol| format!("{}{ending}", symbol.name))
}

fn is_stat(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Stat(_))
}

fn rule_at_start<'r>(ruleset: &'r Ruleset, code: &str) -> Option<&'r Symbol> {
    ruleset.0.catalog.named(first_word(code).0).filter(|symbol| matches!(symbol.kind, SymbolKind::Rule(_)))
}

/// The parameters that these words have not given yet.
fn open_parameters<'r>(rule: &'r Symbol, arguments: &str) -> impl Iterator<Item = &'r Parameter> {
    let words = shlex::split(arguments).unwrap_or_else(|| arguments.split_whitespace().map(String::from).collect());
    let named: Vec<EcoString> = words.iter().filter_map(|word| Some(fold(word.split_once('=')?.0))).collect();
    let by_position = words.len() - named.len();
    rule.parameters.iter().filter(move |parameter| !named.contains(&parameter.name.key)).skip(by_position)
}

/// The choices of the parameter or stat that `before` ends by giving a value to.
fn choices_after(ruleset: &Ruleset, before: &str, rule: Option<&Symbol>) -> Option<Vec<String>> {
    let name = fold(split_last_word(before.trim_end().strip_suffix('=')?.trim_end()).1);
    if let Some(parameter) = rule.and_then(|rule| rule.parameters.iter().find(|own| own.name.key == name)) {
        return Some(choices_of(parameter.choices.as_ref()));
    }
    let SymbolKind::Stat(stat) = ruleset.0.catalog.named(&name)?.kind else { return None };
    Some(ruleset.0.program.stats[stat].choices.iter().map(Value::quoted).collect())
        .filter(|all: &Vec<_>| !all.is_empty())
}

fn choices_of(choices: Option<&Choices>) -> Vec<String> {
    let word = |value: &Value| match value {
        Value::Text(text) if text.chars().all(char::is_alphanumeric) => format!("{text} "),
        value => format!("{} ", value.quoted()),
    };
    match choices {
        Some(Choices::List(values)) => values.iter().map(word).collect(),
        Some(&Choices::Range(low, high)) if high.saturating_sub(low) < MOST_NUMBERS => {
            (low..=high).map(|number| word(&number.into())).collect()
        }
        _ => vec![],
    }
}

/// The word under the cursor starts at an open quote, or else after the last character that no name has.
fn split_last_word(text: &str) -> (&str, &str) {
    let open_quote = text.rfind('"').filter(|_| text.matches('"').count() % 2 == 1);
    text.split_at(open_quote.unwrap_or(text.trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c)).len()))
}

impl Completer for Vocabulary {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let Some(ruleset) = &self.ruleset else { return Ok((cursor, vec![])) };
        let Offer { typed, words } = self.complete_line(ruleset, line[..cursor].trim_start());
        let pair =
            |word: &String| Pair { display: printable(word.trim_end()).into(), replacement: printable(word).into() };
        Ok((cursor - typed, words.iter().map(pair).collect()))
    }
}

/// A hint that is only to be read: the right arrow does not type it.
pub struct Reminder(String);

impl rustyline::hint::Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Vocabulary {
    type Hint = Reminder;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        let hint = self.hint_for(self.ruleset.as_ref().filter(|_| cursor == line.len())?, line.trim_start())?;
        Some(Reminder(format!("{}{}", if line.ends_with(' ') { "" } else { " " }, printable(&hint))))
    }
}

impl Highlighter for Vocabulary {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(FAINT, hint).into()
    }
}

impl Validator for Vocabulary {}

impl rustyline::Helper for Vocabulary {}
