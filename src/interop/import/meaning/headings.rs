//! What the words over a column or a table say about it.

use super::die;
use crate::interop::import::cell::{self, has_word};
use crate::interop::import::found::{GridRow, Label};

fn is_one_of(heading: &str, words: &[&str]) -> bool {
    words.contains(&cell::heading(heading).to_lowercase().trim_matches([':', '.', ' ']))
}

pub fn names_a_roll(heading: &str) -> bool {
    let words = ["roll", "rolls", "die", "dice", "range", "wurf", "würfel", "dé", "jet", "dado", "tirada", "rzut"];
    heading.len() < 60 && (die::is_named_in(&cell::words(heading)) || has_word(heading, &words))
}

/// Whether a heading could stand over the results of any table.
pub fn is_generic(heading: &str) -> bool {
    let words = [
        "roll",
        "die",
        "dice",
        "range",
        "result",
        "results",
        "text",
        "entry",
        "outcome",
        "value",
        "name",
        "item",
        "description",
        "effect",
        "option",
        "notes",
        "no",
        "number",
        "id",
        "table",
        "tables",
    ];
    let rest = die::without_dice(heading).to_lowercase();
    rest.split(|c: char| !c.is_alphanumeric()).all(|word| word.is_empty() || words.contains(&word))
}

/// Whether numbers under this heading are looked up rather than rolled.
pub fn names_a_statistic(heading: &str) -> bool {
    let words = [
        "level",
        "levels",
        "lvl",
        "xp",
        "cr",
        "hd",
        "score",
        "rank",
        "tier",
        "year",
        "age",
        "page",
        "ac",
        "dc",
        "step",
        "qty",
        "quantity",
        "strength",
        "str",
        "dexterity",
        "intelligence",
        "wisdom",
        "constitution",
        "charisma",
    ];
    !names_a_roll(heading) && (has_word(heading, &words) || names_a_price(heading))
}

pub fn names_a_price(heading: &str) -> bool {
    has_word(heading, &["price", "prices", "cost", "costs", "gp"])
}

pub fn names_a_weight(heading: &str) -> bool {
    names_a_chance(heading)
        || names_cards(heading)
        || is_one_of(heading, &["weight", "weights", "weighting", "frequency", "freq"])
}

pub fn names_a_chance(heading: &str) -> bool {
    is_one_of(heading, &["chance", "odds", "probability", "likelihood", "percent", "%", "chance (%)", "chance %"])
}

pub fn names_cards(heading: &str) -> bool {
    is_one_of(heading, &["cards", "copies"])
}

pub fn names_a_lookup(heading: &str) -> bool {
    is_one_of(heading, &["look up"])
}

/// Whether a numbered list is introduced as steps or contents.
pub fn introduces_steps(label: &Label) -> bool {
    let words = ["steps", "overview", "procedure", "contents", "sequence", "instructions", "references", "footnotes"];
    has_word(&label.title, &words)
        || has_word(&label.lead, &["steps"])
        || label.title.to_lowercase().starts_with("how to")
}

/// Takes a title and notes from the rows above a table's header.
pub fn take_titles(label: &mut Label, rows: &[GridRow]) {
    for (index, row) in rows.iter().enumerate() {
        let text = cell::heading(row.text().trim_start_matches('#'));
        label.nearby_dice.splice(0..0, die::named_in(&text).into_iter().filter(|_| index < 10));
        if label.is_borrowed && !is_generic(&text) {
            (label.title, label.is_borrowed) = (text, false);
        } else if text != label.title && !is_generic(&text) {
            label.docs += &format!("{text}\n");
        }
    }
}

/// The label of one of several tables that stand in one grid.
pub fn part_of(whole: &Label, heading: &str, is_first: bool) -> Label {
    let heading = cell::heading(heading);
    let title = if is_generic(&heading) { whole.title.clone() } else { format!("{}: {heading}", whole.title) };
    if is_first {
        return Label { title, ..whole.clone() };
    }
    let (parent, nearby_dice) = (whole.parent.clone(), whole.nearby_dice.clone());
    Label { line: whole.line, title, is_borrowed: whole.is_borrowed, parent, nearby_dice, ..Label::default() }
}
