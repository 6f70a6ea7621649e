//! The handout as Markdown, in forms that `import` reads back.

use super::glossary;
use super::handout::{Handout, Line};
use super::phrases::Phrase;
use crate::words::markdown_escaped as escaped;

pub fn write(handout: &Handout) -> String {
    let about = handout.ruleset.header().about.as_deref().map(glossary::one_line);
    let mut out = format!("# {}\n", text(&handout.title()));
    out.extend(about.into_iter().chain(glossary::credits(&handout.ruleset)).map(|line| format!("\n{}\n", text(&line))));
    for (heading, terms) in glossary::sections(&handout.ruleset) {
        out += &format!("\n## {heading}\n\n");
        for term in terms {
            out +=
                &format!("- `{}`{}{}\n", term.name, if term.about.is_empty() { "" } else { ": " }, prose(&term.about));
        }
    }
    out += if handout.order.is_empty() { "" } else { "\n## Tables\n" };
    handout.order.iter().for_each(|&index| table(&mut out, handout, index));
    out
}

fn table(out: &mut String, handout: &Handout, index: usize) {
    let heading = &handout.tables[index];
    *out += &format!("\n{} {}\n\n", if heading.depth > 0 { "####" } else { "###" }, text(&heading.title));
    out.extend(heading.docs.lines().chain(heading.usage.lines()).map(|paragraph| format!("{}\n\n", prose(paragraph))));
    let mut lines = handout.lines(index).peekable();
    let has_chances = lines.peek().is_some_and(|line| line.chance.is_some());
    let mut header: Vec<String> = std::iter::once(&heading.keys).chain(&heading.columns).map(|own| text(own)).collect();
    header.extend(heading.has_effects.then(|| "Effect".into()));
    let rule = format!("|:-:|{}{}\n", "---|".repeat(header.len() - 1), if has_chances { "--:|" } else { "" });
    header.extend(has_chances.then(|| "Chance".into()));
    out.extend([row(&header), rule]);
    for Line { head, mut wording, chance, sub_table } in lines {
        if let (Some(sub_table), Some(first)) = (sub_table, wording.cells.first_mut()) {
            first.extend([Phrase::Plain(Phrase::joint_after(first).into()), Phrase::Table(sub_table)]);
        }
        let cells = wording.cells.iter().chain(heading.has_effects.then_some(&wording.effect));
        let cells = cells.map(|cell| cell.iter().map(|own| phrase(handout, own)).collect());
        *out += &row(&std::iter::once(escaped(&head))
            .chain(cells)
            .chain(chance.as_deref().map(escaped))
            .collect::<Vec<_>>());
    }
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn phrase(handout: &Handout, phrase: &Phrase) -> String {
    match phrase {
        Phrase::Plain(words) => escaped(words),
        Phrase::Dice(dice) => format!("`dice: {dice}`"),
        Phrase::Table(index) => {
            let table = &handout.tables[*index];
            format!(
                "[{}](#{} \"roll\")",
                if table.depth > 0 { format!("roll {}", escaped(&table.keys)) } else { escaped(&table.title) },
                table.anchor
            )
        }
        Phrase::Name(_, name) => escaped(name),
        Phrase::Code(code) => format!("⟨{}⟩", escaped(code)),
        Phrase::Choice(mark) => escaped(mark),
    }
}

/// Docs, in which backticks mark names.
fn prose(docs: &str) -> String {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    let parts: Vec<&str> = docs.split('`').collect();
    if parts.len().is_multiple_of(2) || !parts.iter().skip(1).step_by(2).all(|part| is_name(part)) {
        return text(docs);
    }
    (0..).zip(parts).map(|(index, part)| if index % 2 == 1 { format!("`{part}`") } else { text(part) }).collect()
}

/// Text that starts a line, where more characters have a meaning.
fn text(plain: &str) -> String {
    let mut text = escaped(plain);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_signed = text.starts_with(['-', '+']) && text[1..].starts_with(char::is_numeric);
    if !is_signed && text[digits..].starts_with(if digits > 0 { &['.', ')'][..] } else { &['-', '+', '=', '>'] }) {
        text.insert(digits, '\\');
    }
    text
}
