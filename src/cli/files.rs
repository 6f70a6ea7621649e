//! Reads rulesets from the disk and from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::limits::FILE_BYTES;
use crate::words::{listed, nearest};
use crate::{Loader, Location, Ruleset, Unreadable, decode};

const STDIN: &str = "-";

#[derive(Default)]
pub struct Files {
    /// Standard input can be read only once, but may be loaded again.
    stdin: Option<String>,
}

impl Loader for Files {
    fn locate(&mut self, path: &str, from: Option<&Location>) -> Result<Location, Unreadable> {
        if path == STDIN && from.is_none() {
            return Ok(Location { name: "stdin".into(), identity: STDIN.into() });
        }
        let folder = from.and_then(|from| Path::new(&from.name).parent()).unwrap_or(Path::new(""));
        let joined = folder.join(path);
        let name = joined.to_string_lossy().into_owned();
        let kind = joined.metadata().map_err(|error| unreadable(&name, &error))?.file_type();
        let real = joined.canonicalize().unwrap_or(joined);
        let is_ruleset =
            kind.is_file() && real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tbl"));
        let (problem, help) = match from {
            _ if kind.is_dir() => ("is a folder", "Name one of the `.tbl` files in it."),
            Some(_) if !is_ruleset => (
                "leads to something that is not a ruleset",
                "A ruleset can only use ordinary files whose names end in `.tbl`.",
            ),
            _ => return Ok(Location { name, identity: real.to_string_lossy().into() }),
        };
        Err(Unreadable { message: format!("`{name}` {problem}"), help: help.into() })
    }

    fn read(&mut self, location: &Location) -> Result<String, Unreadable> {
        match (location.identity.as_str(), &self.stdin) {
            (STDIN, Some(text)) => Ok(text.clone()),
            (STDIN, None) => Ok(self.stdin.insert(read_text(STDIN)?).clone()),
            _ => read_text(&location.name),
        }
    }
}

/// The text of a file or, for `-`, of standard input.
pub fn read_text(path: &str) -> Result<String, Unreadable> {
    let mut bytes = vec![];
    let limit = FILE_BYTES as u64 + 1;
    let read = if path == STDIN {
        io::stdin().take(limit).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes))
    };
    if read.map_err(|error| unreadable(path, &error))? > FILE_BYTES {
        return Err(Unreadable {
            message: format!("`{path}` is larger than 64 MB"),
            help: "Split it into smaller files.".into(),
        });
    }
    Ok(decode(&bytes))
}

fn unreadable(name: &str, error: &io::Error) -> Unreadable {
    if error.kind() != io::ErrorKind::NotFound {
        return Unreadable {
            message: format!("`{name}` cannot be read: {error}"),
            help: "Check that you are allowed to open it.".into(),
        };
    }
    let path = Path::new(name);
    let folder = path.parent().unwrap_or(Path::new(""));
    let beside = Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .take(10_000)
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let (beside, file): (Vec<String>, _) = (beside.collect(), path.file_name().unwrap_or_default().to_string_lossy());
    let near_file = beside
        .iter()
        .find(|other| other.strip_prefix(&*file).is_some_and(|rest| rest.starts_with('.')))
        .or_else(|| nearest(&file, &beside));
    let help = match (near_file, nearest(file.trim_end_matches(".tbl"), Ruleset::built_in_names())) {
        (Some(near), _) => format!("Did you mean `{}`?", folder.join(near).display()),
        (None, Some(near)) => format!("Did you mean the built-in ruleset `{near}`?"),
        (None, None) => format!(
            "Check the name and the folder. The built-in rulesets are {}.",
            listed(Ruleset::built_in_names(), "and")
        ),
    };
    Unreadable { message: format!("there is no file `{name}`"), help }
}
