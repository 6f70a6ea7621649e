//! Events as lines that a game master can read aloud: what is said stands plain, and the working is marked.

use std::io;

use ecow::EcoString;

use super::console::Console;
use super::style::{BAD, CHANGE, FAINT, GOOD, HEADING, NAME, PLAIN, STRONG, paint};
use super::working::{Working, Workings};
use crate::machine::with_arguments;
use crate::{Event, Value};

/// Whether an event changes a sheet. A first value does not.
pub fn is_change(event: &Event) -> bool {
    match event {
        Event::Stat { hidden, stat, from, .. } => !hidden && (*from != Value::Nothing || stat.contains('[')),
        other => {
            matches!(other, Event::Gained { .. } | Event::Lost { .. } | Event::Expired { .. } | Event::Clock { .. })
        }
    }
}

/// Shows a command's events and then its value. Characters are named only in a party of several.
pub fn show(console: &mut Console, events: &[Event], value: Option<&Value>, names_characters: bool) -> io::Result<()> {
    for Line { depth, mark, text } in lines(events, value, names_characters) {
        let margin = "  ".repeat(depth.min(16));
        let (lead, indent) =
            if mark.is_empty() { (margin.clone(), margin) } else { (format!("{margin}{mark} "), margin + "  ") };
        if text.is_empty() { console.line("") } else { console.wrapped(&lead, &indent, &text) }?;
    }
    Ok(())
}

/// The mark and the text are painted.
pub struct Line {
    pub depth: usize,
    pub mark: String,
    pub text: String,
}

pub fn lines(events: &[Event], value: Option<&Value>, names_characters: bool) -> Vec<Line> {
    let mut trace = Trace { names_characters, ..Trace::default() };
    let mut rest = events;
    while let Some((event, after)) = rest.split_first() {
        rest = match (event, after) {
            // A number that is only looked up shows in the sum that uses it.
            (
                Event::Row { looked_up: true, .. },
                [Event::RowEnd { value: Value::Number(_) | Value::Bool(_) }, after @ ..],
            ) => after,
            _ => {
                trace.event(event);
                after
            }
        };
    }
    let last = value.and_then(|value| trace.workings.take(value.as_number()?));
    trace.flush();
    trace.acting = None;
    match (last, value) {
        (Some(working), _) => trace.line(String::new(), working.with_total()),
        (None, Some(value)) => trace.line(String::new(), paint(STRONG, value)),
        (None, None) => {}
    }
    trace.lines
}

#[derive(Default)]
struct Trace {
    lines: Vec<Line>,
    workings: Workings,
    /// For each row under way: its line, and whether anything has been said in it.
    open_rows: Vec<(usize, bool)>,
    names_characters: bool,
    /// Who acts, and who the latest heading names.
    acting: Option<EcoString>,
    headed: Option<EcoString>,
}

impl Trace {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Roll { .. } | Event::Sum { .. } | Event::Check { .. } | Event::Adjustment { .. } | Event::Repeat => {
                self.workings.add(event)
            }
            Event::Said { text } => {
                self.open_rows.last_mut().into_iter().for_each(|(_, said)| *said = true);
                self.after_workings(String::new(), paint(PLAIN, text));
            }
            Event::Row { .. } => self.row(event),
            Event::RowEnd { value } => {
                self.flush();
                if let Some((line, false)) = self.open_rows.pop() {
                    self.lines[line].text += &paint(FAINT, format!(" → {}", crate::words::shortened(&value.text())));
                }
            }
            Event::Stat { .. } => self.stat(event),
            Event::Gained { character, condition, arguments, text, duration, was_held } => {
                let rolled = duration.as_ref().and_then(|duration| self.workings.take(duration.left));
                let duration = duration.as_ref().map_or(String::new(), |duration| format!(" for {duration}"));
                let mut line = self.whose(Some(character))
                    + &paint(
                        CHANGE,
                        format!(
                            "{}{}{duration}",
                            if *was_held { "still " } else { "" },
                            with_arguments(condition, arguments)
                        ),
                    );
                line.extend(rolled.map(|rolled| format!(" {}{}{}", paint(FAINT, "("), rolled.text, paint(FAINT, ")"))));
                line.extend(text.iter().filter(|_| !was_held).map(|text| paint(FAINT, format!(": {text}"))));
                self.after_workings(paint(BAD, "+"), line);
            }
            Event::Lost { character, condition, arguments } => {
                self.ending(character, &with_arguments(condition, arguments), "is over")
            }
            Event::Expired { character, condition, arguments, early } => self.ending(
                character,
                &with_arguments(condition, arguments),
                if *early { "ends early" } else { "runs out" },
            ),
            Event::Shuffled { deck, ran_out } => self.after_workings(
                paint(FAINT, "·"),
                paint(
                    FAINT,
                    format!("{deck} {}", if *ran_out { "has run out, and is reshuffled" } else { "is shuffled" }),
                ),
            ),
            Event::Clock { clock } => {
                self.flush();
                self.acting = None;
                self.line(paint(HEADING, "»"), paint(HEADING, format!("next {clock}")));
            }
            Event::Acting { character } => {
                self.flush();
                self.acting.clone_from(character);
            }
            Event::Time { number } => {
                self.flush();
                self.lines.extend((!self.lines.is_empty()).then(|| Line {
                    depth: 0,
                    mark: String::new(),
                    text: String::new(),
                }));
                self.lines.push(Line { depth: 0, mark: String::new(), text: paint(FAINT, format!("#{number}")) });
                self.headed = None;
            }
            Event::Truncated => {
                self.after_workings(paint(FAINT, "…"), paint(FAINT, "the working is too long to show from here on"));
                self.open_rows.clear();
            }
        }
    }

    fn row(&mut self, event: &Event) {
        let Event::Row { table, title, row, key, looked_up, listed, sub_table, past_the_end } = event else { return };
        let working = match key {
            Value::Nothing => self.workings.take_last(),
            _ => key.as_number().and_then(|total| self.workings.take(total)),
        };
        let how = working.map_or_else(|| paint(STRONG, key.quoted()), |working| working.with_total_if_needed());
        let mut text = if *sub_table {
            how
        } else {
            format!("{} {how}", paint(NAME, format!("{}:", title.as_ref().unwrap_or(table))))
        };
        if !listed && (!row.eq_ignore_ascii_case(&key.text()) || *past_the_end) {
            text += &paint(FAINT, format!(", {}row {row}", if *past_the_end { "past the end, so " } else { "" }));
        } else if *looked_up {
            text += &paint(FAINT, ", looked up");
        }
        self.after_workings(paint(NAME, if *sub_table { "↳" } else { "▸" }), text);
        self.open_rows.push((self.lines.len() - 1, false));
    }

    fn stat(&mut self, event: &Event) {
        let Event::Stat { character, stat, from, to, limited_from, .. } = event else { return };
        if !is_change(event) {
            // A first value is only worth a line if dice made it.
            if let Some(rolled) = (*from == Value::Nothing).then(|| self.workings.take_last()).flatten() {
                let more = if Some(rolled.total) == to.as_number() {
                    String::new()
                } else {
                    format!(" → {}", paint(STRONG, to))
                };
                self.after_workings(
                    paint(FAINT, "·"),
                    format!("{} {}{more}", paint(FAINT, format!("{stat}:")), rolled.with_total()),
                );
            }
            return;
        }
        let change = match (from, to) {
            (Value::Nothing, _) => format!("{stat} {to}"),
            (_, Value::Nothing) => format!("{stat} is gone"),
            _ if from == to => format!("{stat} stays at {to}"),
            _ => format!("{stat} {from} → {to}"),
        };
        let limit = limited_from.map(|wanted| paint(FAINT, format!(" (its bounds stop it short of {wanted})")));
        self.after_workings(
            paint(CHANGE, "•"),
            self.whose(character.as_ref()) + &paint(CHANGE, change) + &limit.unwrap_or_default(),
        );
    }

    fn ending(&mut self, character: &EcoString, condition: &str, how: &str) {
        self.flush();
        self.acting = self.acting.take().filter(|acting| acting == character);
        self.after_workings(paint(GOOD, "−"), self.whose(Some(character)) + &paint(GOOD, format!("{condition} {how}")));
    }

    /// The name of a character whom the heading above does not name.
    fn whose(&self, character: Option<&EcoString>) -> String {
        let other = character.filter(|character| self.names_characters && self.acting.as_ref() != Some(character));
        other.map_or(String::new(), |character| paint(HEADING, format!("{character}: ")))
    }

    fn after_workings(&mut self, mark: String, text: String) {
        self.flush();
        self.line(mark, text);
    }

    fn flush(&mut self) {
        self.workings
            .finish()
            .iter()
            .map(Working::with_total_if_needed)
            .for_each(|working| self.line(paint(FAINT, "·"), working));
    }

    fn line(&mut self, mark: String, text: String) {
        let mut depth = self.open_rows.len();
        if self.names_characters {
            if let Some(name) = self.acting.as_ref().filter(|_| self.headed != self.acting) {
                self.lines.push(Line { depth, mark: String::new(), text: paint(HEADING, name) });
            }
            self.headed.clone_from(&self.acting);
            depth += usize::from(self.acting.is_some());
        }
        self.lines.push(Line { depth, mark, text });
    }
}
