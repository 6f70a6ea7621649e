//! The starter for house rules, whose examples change the base ruleset's own stats, tables and rules.

use std::path::{Component, Path};

use super::unwritable;
use crate::cli::args::HouseRules;
use crate::cli::{Done, Failure};
use crate::compile::{Compiled, Symbol, SymbolKind};
use crate::program::{TableKind, Type};
use crate::syntax::QUOTES;
use crate::{Code, Diagnostic, Ruleset};

const OPENING: &str = "\
ruleset \"{TITLE}\"

# Everything in the ruleset below is in play, except what this file changes. Try:
#   tablet list {FILE}
#   tablet run {FILE}
#   tablet check {FILE}

";

/// A change to this declaration, if it is of a kind that makes a plain example.
type Example = fn(&Compiled, &Symbol) -> Option<String>;

/// The text of house rules for `base`, to be saved as `file`.
pub fn over(base: &str, file: &Path) -> Done<String> {
    if base == "-" {
        return Err(Failure::Usage("`--from` needs a file or a built-in ruleset, for the new file to `use`".into()));
    }
    let ruleset = HouseRules::default().load(base)?;
    let is_built_in = Ruleset::built_in_names().any(|name| name == base);
    let used = if is_built_in { base.into() } else { format!("\"{}\"", path_from(file, base)?) };
    let mut text =
        format!("{OPENING}use {used}\n\n# To try one of the changes below, take the # off its lines, and edit it.\n");
    let compiled = &*ruleset.0;
    let lessons: [(&str, Example); 3] = [
        ("`override` replaces a stat, table, condition or rule:", stat),
        ("`amend` changes or adds some rows of a table, and keeps the rest:", table),
        ("In a rule, `original` runs the one that it replaces:", rule),
    ];
    for (lesson, example) in lessons {
        if let Some(example) = compiled.catalog.declared().find_map(|symbol| example(compiled, symbol)) {
            text += &format!("\n# {lesson}\n");
            text.extend(example.lines().map(|line| format!("# {line}\n")));
        }
    }
    Ok(text)
}

fn stat(compiled: &Compiled, symbol: &Symbol) -> Option<String> {
    let SymbolKind::Stat(stat) = symbol.kind else { return None };
    let (stat, definition) = (&compiled.program.stats[stat], compiled.sources.text(symbol.definition?));
    (stat.value_type == Type::Number && !stat.is_scores && !stat.hidden && !stat.shared && !symbol.name.contains('.'))
        .then(|| format!("override stat {} = {}", symbol.name, definition.trim()))
}

fn table(compiled: &Compiled, symbol: &Symbol) -> Option<String> {
    let SymbolKind::Table(table, _) = symbol.kind else { return None };
    let table = &compiled.program.tables[table];
    let (head, under) = match table.kind {
        TableKind::List | TableKind::Deck => ("-".into(), ""),
        _ => (format!("{}:", compiled.sources.text(table.rows.first()?.span)), "\n    original"),
    };
    let noun = if table.kind == TableKind::Deck { "deck" } else { "table" };
    (symbol.value_type == Type::Text && symbol.parameters.is_empty())
        .then(|| format!("amend {noun} {}\n  {head} Something of your own.{under}", symbol.name))
}

fn rule(_: &Compiled, symbol: &Symbol) -> Option<String> {
    (matches!(symbol.kind, SymbolKind::Rule(_)) && symbol.parameters.is_empty() && symbol.value_type == Type::Nothing)
        .then(|| format!("override rule {}\n  say The candle gutters.\n  original", symbol.name))
}

/// The way to `base` from the folder of `file`, so that the two can be moved together.
fn path_from(file: &Path, base: &str) -> Result<String, Diagnostic> {
    let real_folder = |path: &Path| {
        Path::new(".").join(path).with_file_name("").canonicalize().map_err(|error| unwritable(file, &error))
    };
    let from = real_folder(file)?;
    let to = real_folder(Path::new(base))?.join(Path::new(base).file_name().unwrap_or_default());
    let shared = from.components().zip(to.components()).take_while(|(own, other)| own == other).count();
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    let steps: Vec<_> = steps.map(|step| step.as_os_str().to_string_lossy()).collect();
    // On Windows there is no relative way to another drive.
    let path = if shared == 0 { to.to_string_lossy().into() } else { steps.join("/") };
    if path.contains(QUOTES) || path.contains(char::is_control) || !path.to_lowercase().ends_with(".tbl") {
        return Err(Diagnostic::unplaced(Code::Unreadable, format!("`{base}` cannot be named in a `use` line"))
            .help("Give it a name that ends in `.tbl` and has no quotes in it."));
    }
    Ok(path)
}
