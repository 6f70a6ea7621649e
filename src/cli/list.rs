//! `tablet list`.

use std::io;

use clap::Args;
use serde_json::json;

use super::args::HouseRules;
use super::console::Console;
use super::style::{CHANGE, FAINT, HEADING, NAME, PLAIN, STRONG, pad, paint, width};
use super::{Done, Failure};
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
    let credits = [("By", &header.by), ("Source:", &header.source), ("License:", &header.license)];
    let credits =
        credits.into_iter().filter_map(|(label, text)| Some(paint(FAINT, format!("{label} {}", text.as_ref()?))));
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
    let mut entries = groups.into_iter().flatten().chain(outline.tables.iter().map(|table| &table.entry));
    let first_file = entries.clone().next().map(|entry| &entry.file);
    let shows_files = entries.any(|entry| Some(&entry.file) != first_file || !entry.changes.is_empty());
    let row = |entry: &Entry, summary: String| (heading(entry), about(entry, summary, shows_files));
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

fn about(entry: &Entry, summary: String, shows_files: bool) -> String {
    let changes = entry.changes.iter().map(|(change, file)| {
        paint(CHANGE, format!(", {} in {file}", if *change == "amend" { "amended" } else { "overridden" }))
    });
    let origin =
        shows_files.then(|| std::iter::once(paint(FAINT, format!("from {}", entry.file))).chain(changes).collect());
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
