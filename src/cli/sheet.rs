//! The party: in a few lines after a command that changed it, or in full for `/sheet`.

use std::io;
use std::ops::Range;

use ecow::EcoString;
use indexmap::IndexMap;

use super::console::Console;
use super::style::{CHANGE, FAINT, HEADING, STRONG, pad, paint, width};
use crate::game::campaign::{Campaign, CharacterView};
use crate::machine::with_arguments;
use crate::words::counted;
use crate::{CharacterSheet, HeldCondition, Sheet, StatValue};

/// A painted name, and the lines beside it. Each line is a list of painted items.
type Block = (String, Vec<Vec<String>>);

const BETWEEN: &str = " · ";

pub fn show(console: &mut Console, sheet: &Sheet) -> io::Result<()> {
    let block = |own: &CharacterSheet| {
        (paint(HEADING, &own.name), vec![stats(&own.stats), own.conditions.iter().map(condition).collect()])
    };
    draw(console, sheet.characters.iter().map(block).chain(shared(sheet)).collect())
}

/// Also who is away, what each condition means, and the modifiers in force.
pub fn show_in_full(console: &mut Console, campaign: &mut Campaign, who: Range<u32>, all: bool) -> io::Result<()> {
    let (sheet, views) = (campaign.game().sheet_of(who.clone()), campaign.views(who));
    let mut blocks: Vec<Block> = sheet.characters.iter().zip(views).map(|(own, view)| in_full(own, view)).collect();
    line_up_stats(&mut blocks);
    blocks.extend(shared(&sheet).filter(|_| all));
    draw(console, blocks)
}

fn in_full(own: &CharacterSheet, view: CharacterView) -> Block {
    let explained = |(held, text): (&HeldCondition, Option<EcoString>)| {
        vec![condition(held) + &text.map_or(String::new(), |text| paint(FAINT, format!(": {text}")))]
    };
    let modifier = |(name, amount): &(EcoString, i64)| stat(name, format!("{amount:+}"));
    let mut lines = vec![stats(&own.stats)];
    lines.extend(own.conditions.iter().zip(view.condition_texts).map(explained));
    lines.push(view.modifiers.iter().map(modifier).collect());
    if lines.iter().all(Vec::is_empty) {
        lines.push(vec![paint(FAINT, "has no stats")]);
    }
    (paint(HEADING, &own.name) + &paint(FAINT, if view.away { " (away)" } else { "" }), lines)
}

/// Makes each stat as wide for one character as for all, where that takes little room.
fn line_up_stats(blocks: &mut [Block]) {
    let count = blocks.iter().map(|(_, lines)| lines[0].len()).min().unwrap_or(0);
    for index in 0..count {
        let widest = blocks.iter().map(|(_, lines)| width(&lines[0][index])).max().unwrap_or(0);
        for (_, lines) in blocks.iter_mut().filter(|_| widest <= 30) {
            lines[0][index] = pad(&lines[0][index], widest);
        }
    }
}

fn shared(sheet: &Sheet) -> Option<Block> {
    (!sheet.shared.is_empty()).then(|| (paint(HEADING, "Party"), vec![stats(&sheet.shared)]))
}

pub fn draw(console: &mut Console, blocks: Vec<Block>) -> io::Result<()> {
    let column = blocks.iter().map(|(name, _)| width(name)).max().unwrap_or(0).min(20);
    let (indent, room) = (" ".repeat(column + 2), console.columns().saturating_sub(column + 2));
    for (name, lines) in blocks {
        let mut lead = format!("{}  ", pad(&name, column));
        for items in lines.iter().flat_map(|items| fill(items, room)) {
            let lead = std::mem::replace(&mut lead, indent.clone());
            console.wrapped(&lead, &format!("{indent}  "), items.join(&paint(FAINT, BETWEEN)).trim_end())?;
        }
    }
    Ok(())
}

/// Breaks a line between items, so that a stat is never parted from its value.
fn fill(items: &[String], room: usize) -> impl Iterator<Item = &[String]> {
    let mut used = items.first().map_or(0, |first| width(first));
    items.chunk_by(move |_, next| {
        let joined = used + width(BETWEEN) + width(next);
        used = if joined <= room { joined } else { width(next) };
        joined <= room
    })
}

fn stats(stats: &IndexMap<EcoString, StatValue>) -> Vec<String> {
    stats.iter().map(|(name, value)| stat(name, value)).collect()
}

fn stat(name: &str, value: impl std::fmt::Display) -> String {
    format!("{} {}", paint(FAINT, name), paint(STRONG, value))
}

fn condition(held: &HeldCondition) -> String {
    let left =
        held.left.zip(held.clock.as_ref()).map(|(left, clock)| paint(FAINT, format!(" ({})", counted(left, clock))));
    paint(CHANGE, with_arguments(&held.name, &held.args)) + &left.unwrap_or_default()
}
