//! A game names its rule files from its own folder, so that they can be moved or sent together.

use std::path::{Component, Path, PathBuf};

use ecow::EcoString;

use crate::Ruleset;
use crate::game::campaign::Rules;

const STDIN: &str = "-";

/// `files` are the ruleset and then its house rules, as the command line names them.
pub fn rules(ruleset: &Ruleset, files: &[String], game: Option<&Path>) -> Rules {
    let folder = folder_of(game).canonicalize().unwrap_or_default();
    let mut names = files.iter().map(|file| from_folder(file, &folder));
    Rules::new(ruleset, names.next().unwrap_or_default(), names.filter(|name| name != STDIN).collect())
}

/// The path by which to load a file that a game names.
pub fn resolve(name: &str, game: Option<&Path>) -> String {
    match folder_of(game) {
        folder if is_no_path(name) || folder == Path::new(".") => name.into(),
        folder => folder.join(name).to_string_lossy().into(),
    }
}

/// Those of `earlier` that are none of `files`.
pub fn missing_from<'e>(files: &[String], earlier: &'e [String]) -> Vec<&'e String> {
    let files: std::collections::HashSet<PathBuf> = files.iter().map(|file| real(file)).collect();
    earlier.iter().filter(|file| !files.contains(&real(file))).collect()
}

pub fn folder_of(file: Option<&Path>) -> &Path {
    file.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn from_folder(file: &str, folder: &Path) -> EcoString {
    if is_no_path(file) {
        return file.into();
    }
    let file = real(file);
    let common = file.components().zip(folder.components()).take_while(|(own, other)| own == other).count();
    if common == 0 {
        return file.to_string_lossy().into();
    }
    let steps = folder.components().skip(common).map(|_| Component::ParentDir).chain(file.components().skip(common));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/").into()
}

fn real(file: &str) -> PathBuf {
    Path::new(file).canonicalize().unwrap_or_else(|_| file.into())
}

fn is_no_path(name: &str) -> bool {
    name == STDIN || Ruleset::built_in_names().any(|own| own == name)
}
