//! The party in a few lines, after a command that changed it.

use std::io;

use super::console::Console;
use super::style::{CHANGE, FAINT, HEADING, STRONG, pad, paint, width};
use crate::machine::with_arguments;
use crate::words::counted;
use crate::{HeldCondition, Sheet, StatValue};

pub fn show(console: &mut Console, sheet: &Sheet) -> io::Result<()> {
    let shared = (!sheet.shared.is_empty()).then(|| ("Party", &sheet.shared, &[][..]));
    let rows = sheet.characters.iter().map(|own| (own.name.as_str(), &own.stats, &own.conditions[..])).chain(shared);
    let column = rows.clone().map(|(name, ..)| width(name)).max().unwrap_or(0).min(20);
    let indent = " ".repeat(column + 2);
    for (name, stats, conditions) in rows {
        let lines = [
            stats.iter().map(|(name, value)| stat(name, value)).collect::<Vec<_>>(),
            conditions.iter().map(condition).collect(),
        ];
        let mut lead = format!("{}  ", pad(&paint(HEADING, name), column));
        for line in lines.iter().filter(|line| !line.is_empty()) {
            console.wrapped(
                &std::mem::replace(&mut lead, indent.clone()),
                &indent,
                &line.join(&paint(FAINT, " · ")),
            )?;
        }
    }
    Ok(())
}

fn stat(name: &str, value: &StatValue) -> String {
    format!("{} {}", paint(FAINT, name), paint(STRONG, value))
}

pub fn condition(held: &HeldCondition) -> String {
    let left =
        held.left.zip(held.clock.as_ref()).map(|(left, clock)| paint(FAINT, format!(" ({})", counted(left, clock))));
    paint(CHANGE, with_arguments(&held.name, &held.args)) + &left.unwrap_or_default()
}
