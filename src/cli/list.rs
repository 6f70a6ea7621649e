//! `tablet list`.

use std::cmp::Reverse;
use std::io;

use clap::Args;
use indexmap::IndexMap;
use serde_json::json;

use super::args::HouseRules;
use super::console::Console;
use super::style::{CHANGE, FAINT, GOOD, HEADING, NAME, PLAIN, STRONG, pad, paint, width};
use super::{Done, Failure};
use crate::interop::some_of;
use crate::words::counted;
use crate::{Entry, Outline, Ruleset, TableOutline};

/// Show what a ruleset offers, or name the built-in rulesets
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablet list
  tablet list lotfp_dread
  tablet list lotfp_dread --with house.tbl     Also what the house rules change")]
pub struct List {
    /// A `.tbl` file, `-` for standard input, or the name of a built-in ruleset
    ruleset: Option<String>,

    #[command(flatten)]
    house_rules: HouseRules,

    /// Write one JSON document
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self, console: &mut Console) -> Done {
        match &self.ruleset {
            Some(ruleset) if self.json => console.json(&self.house_rules.load(ruleset)?.outline())?,
            Some(ruleset) => show(console, &self.house_rules.load(ruleset)?.outline())?,
            None if self.house_rules.with.is_empty() => self.built_in(console)?,
            None => return Err(Failure::Usage("--with needs a ruleset to lay the house rules over".into())),
        }
        Ok(())
    }

    fn built_in(&self, console: &mut Console) -> Done {
        let rulesets = Ruleset::built_in_names()
            .map(|name| Ok((name, self.house_rules.load(name)?.header().clone())))
            .collect::<Done<Vec<_>>>()?;
        if self.json {
            let entry = |(name, header): &(&str, crate::Header)| json!({ "name": name, "title": header.title, "about": header.about });
            return Ok(console.json(&json!({ "rulesets": rulesets.iter().map(entry).collect::<Vec<_>>() }))?);
        }
        let about = |header: &crate::Header| {
            format!(
                "{}\n{}",
                paint(STRONG, header.title.as_deref().unwrap_or_default()),
                paint(PLAIN, header.about.as_deref().unwrap_or_default())
            )
        };
        section(
            console,
            "Built-in rulesets",
            rulesets.iter().map(|(name, header)| (paint(NAME, name), about(header))).collect(),
        )?;
        Ok(console
            .line(&paint(FAINT, "\n`tablet list NAME` shows what one offers, and `tablet run NAME` plays it."))?)
    }
}

pub fn show(console: &mut Console, outline: &Outline) -> io::Result<()> {
    let header = &outline.header;
    let credits = header.credits().map(|credit| paint(FAINT, credit));
    let mut any_above = false;
    for line in header
        .title
        .iter()
        .map(|title| paint(STRONG, title))
        .chain(header.about.iter().map(|about| paint(PLAIN, about)))
        .chain(credits)
    {
        console.wrapped("", "", &line)?;
        any_above = true;
    }
    let groups = [&outline.rules, &outline.stats, &outline.defines, &outline.modifiers, &outline.conditions];
    let files = files(groups.into_iter().flatten().chain(outline.tables.iter().map(|table| &table.entry)));
    let base = files.first().map_or("", |(file, _)| file);
    let row = |entry: &Entry, summary: String| (heading(entry), about(entry, summary, base));
    let defined = |entries: &[Entry], lead: &str| {
        entries
            .iter()
            .map(|entry| {
                row(
                    entry,
                    if entry.definition.is_empty() { String::new() } else { format!("{lead}{}", entry.definition) },
                )
            })
            .collect::<Vec<_>>()
    };
    let clocks = (!outline.clocks.is_empty()).then(|| (paint(NAME, outline.clocks.join(" < ")), String::new()));
    let sections = [
        (
            "Files",
            files.iter().filter(|_| files.len() > 1).map(|(file, does)| (paint(STRONG, file), does.clone())).collect(),
        ),
        ("Rules", defined(&outline.rules, "")),
        ("Tables", outline.tables.iter().map(|table| row(&table.entry, table_summary(table))).collect()),
        ("Stats", defined(&outline.stats, "starts at ")),
        ("Worked out", [defined(&outline.defines, "= "), defined(&outline.modifiers, "")].concat()),
        ("Conditions", defined(&outline.conditions, "")),
        ("Clocks", clocks.into_iter().collect()),
    ];
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        if std::mem::replace(&mut any_above, true) {
            console.line("")?;
        }
        section(console, title, rows)?;
    }
    Ok(())
}

fn heading(entry: &Entry) -> String {
    let parameters: Vec<&str> = entry.parameters.iter().map(|parameter| parameter.declared.as_str()).collect();
    paint(NAME, &entry.name)
        + &if parameters.is_empty() { String::new() } else { paint(FAINT, format!("({})", parameters.join(", "))) }
}

/// Each file, with what it adds and changes. The first is the base, which changes nothing and declares the most.
fn files<'o>(entries: impl Iterator<Item = &'o Entry>) -> Vec<(&'o str, String)> {
    let mut files: IndexMap<&str, [Vec<String>; 3]> = IndexMap::new();
    for entry in entries {
        files.entry(&entry.file).or_default()[2].push(entry.name.to_string());
        for change in &entry.changes {
            files.entry(&change.file).or_default()[usize::from(change.kind == "amend")].push(entry.name.to_string());
        }
    }
    files.sort_by_cached_key(|_, [overrides, amends, adds]| {
        (!overrides.is_empty() || !amends.is_empty(), Reverse(adds.len()))
    });
    let describe = |(index, (file, names)): (usize, (&'o str, [Vec<String>; 3]))| {
        let verbs = [("overrides", CHANGE), ("amends", CHANGE), ("adds", PLAIN)].into_iter().zip(names);
        let lines = verbs.filter(|(_, names)| !names.is_empty()).map(|((verb, style), names)| match verb {
            "adds" if index == 0 => paint(PLAIN, "everything below that names no other file"),
            _ => paint(style, format!("{verb} {}", some_of(names))),
        });
        (file, lines.collect::<Vec<_>>().join("\n"))
    };
    files.into_iter().enumerate().map(describe).collect()
}

fn about(entry: &Entry, summary: String, base: &str) -> String {
    let changes = entry.changes.iter().map(|change| {
        let (kind, file, rows) = (&change.kind, &change.file, &change.rows);
        let rows = if rows.is_empty() {
            String::new()
        } else {
            format!(": {}", some_of(rows.iter().map(ToString::to_string)))
        };
        paint(CHANGE, format!("{} in {file}{rows}", if *kind == "amend" { "amended" } else { "overridden" }))
    });
    let origin = (entry.file != base).then(|| paint(GOOD, format!("from {}", entry.file))).into_iter().chain(changes);
    let lines =
        [(PLAIN, entry.docs.replace("\n\n", "\0").replace("\n", " ").replace("\0", "\n").into()), (FAINT, summary)];
    lines
        .iter()
        .filter(|(_, line)| !line.is_empty())
        .map(|(style, line)| paint(*style, line))
        .chain(origin)
        .collect::<Vec<_>>()
        .join("\n")
}

fn table_summary(table: &TableOutline) -> String {
    let rolled = match (&table.dice, table.kind) {
        (Some(dice), _) => dice,
        (None, "deck") => "a deck",
        (None, "list") => "weighted",
        (None, _) => "looked up",
    };
    format!(
        "{}{rolled}, {}",
        table.title.as_ref().map_or(String::new(), |title| format!("{title}: ")),
        counted(table.rows, "row")
    )
}

/// Painted names down the left, and what is said of each beside it or, for a long name, under it.
pub fn section(console: &mut Console, title: &str, rows: Vec<(String, String)>) -> io::Result<()> {
    console.line(&paint(HEADING, title))?;
    let column = rows.iter().map(|(name, _)| width(name)).filter(|&width| width <= 22).max().unwrap_or(4);
    let indent = " ".repeat(column + 4);
    for (name, about) in rows {
        if width(&name) > column || about.is_empty() {
            console.wrapped("  ", "      ", &name)?;
        }
        if !about.is_empty() {
            console.wrapped(
                &if width(&name) > column { indent.clone() } else { format!("  {}  ", pad(&name, column)) },
                &indent,
                &about,
            )?;
        }
    }
    Ok(())
}
