//! A ruleset for people and programs that do not have its files.

mod fold;
mod foundry;
mod glossary;
mod handout;
mod html;
mod markdown;
mod phrases;
mod trees;

use self::handout::Handout;
use super::{Document, Note};
use crate::diagnostic::Span;
use crate::{Diagnostic, Loader, Report, Ruleset};

/// What a ruleset can be exported as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Target {
    /// A handout, with each row's chance
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// The handout as one web page, for a phone or a printer
    Html,
    /// A RollTable file for each table, for Foundry VTT 13
    Foundry,
    /// One ruleset with every `use` and house rule folded in
    Tbl,
}

/// What [`export`] made.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exported {
    /// One file for each table for Foundry, and otherwise one file. Their names have no folder.
    pub files: Vec<Document>,
    /// Whatever the target cannot express, or that had to be renamed.
    pub notes: Vec<Note>,
}

/// Exports a ruleset with any house rules over it. `files` are as for [`Ruleset::load`].
pub fn export(loader: &mut dyn Loader, files: &[&str], target: Target) -> Result<Exported, Report> {
    let one = |name: &str, text| Exported { files: vec![Document { name: name.into(), text }], notes: vec![] };
    Ok(match target {
        Target::Markdown => one("handout.md", markdown::write(&Handout::of(Ruleset::load(loader, files)?))),
        Target::Html => one("handout.html", html::write(Handout::of(Ruleset::load(loader, files)?))?),
        Target::Foundry => foundry::write(&Handout::of(Ruleset::load(loader, files)?)),
        // Only checking records where each name is used.
        Target::Tbl => match Ruleset::check(loader, files) {
            (Some(ruleset), _) => fold::write(ruleset)?,
            (None, mut report) => {
                report.diagnostics.retain(Diagnostic::is_error);
                return Err(report);
            }
        },
    })
}

fn note(ruleset: &Ruleset, span: Span, message: String) -> Note {
    let place = ruleset.0.sources.place(span);
    Note { file: place.file.to_string(), line: Some(place.line), message }
}

/// A file's name without its folder, which is the exporter's own business.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
