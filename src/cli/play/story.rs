//! `/log`: the story so far, on the screen or as Markdown.

use std::io;
use std::path::Path;

use crate::cli::console::Console;
use crate::cli::files::{read_text, write_file};
use crate::cli::style::{FAINT, HEADING, PLAIN, STRONG, paint};
use crate::game::campaign::Told;
use crate::words::{markdown_escaped, printable};
use crate::{Code, Diagnostic};

/// The last line of a story. A file that ends in anything else is somebody's own work.
const SIGNATURE: &str = "<!-- Written by tablet's /log, which replaces this file while this line is its last. -->";

pub fn show(console: &mut Console, story: &[Told]) -> io::Result<()> {
    if story.is_empty() {
        console.line("Nothing has happened yet.")?;
    }
    for told in story {
        let actor = told.actor.as_deref().unwrap_or_default();
        console.wrapped("", "    ", &(paint(HEADING, format!("{actor}> ")) + &paint(STRONG, &told.command)))?;
        for line in &told.shown {
            let margin = " ".repeat(2 + depth(line));
            let (style, hang) = if is_working(line) { (FAINT, "  ") } else { (PLAIN, "") };
            console.wrapped(&margin, &format!("{margin}{hang}"), &paint(style, line.trim_start()))?;
        }
    }
    Ok(())
}

pub fn write(file: &str, title: &str, story: &[Told]) -> Result<(), Diagnostic> {
    let path = Path::new(file);
    let refuse = |problem, help| Diagnostic::unplaced(Code::Unwritable, format!("`{file}` {problem}")).help(help);
    if path.extension().is_none() {
        return Err(refuse("has no ending", "`/log night.md` writes the story, and `/log 5` shows the end of it."));
    }
    let is_story = |text: String| text.trim().is_empty() || text.trim_end().ends_with(SIGNATURE);
    if path.exists() && !(path.is_file() && read_text(file).is_ok_and(is_story)) {
        return Err(refuse("is there already, and is not a story as `/log` left it", "Choose another name."));
    }
    write_file(path, &markdown(title, story))
}

/// Each command, and under it what came of it. What is said stands plain, and the working is in italics.
fn markdown(title: &str, story: &[Told]) -> String {
    let mut blocks = vec![format!("# {}", escaped(title))];
    for Told { command, actor, shown } in story {
        let actor = actor.as_ref().filter(|_| !command.starts_with('/') && !command.contains(':'));
        blocks.push(actor.map_or(String::new(), |name| format!("**{}** ", escaped(name))) + &code(command));
        let line = |(index, line): (usize, &String)| {
            let is_heading = shown.get(index + 1).is_some_and(|next| depth(next) > depth(line));
            let emphasis = match () {
                _ if line.trim_start().starts_with('»') => "**",
                _ if is_working(line) => "*",
                _ if is_heading => "**",
                _ => "",
            };
            format!("> {emphasis}{}{emphasis}", escaped(line.trim()))
        };
        blocks.extend((!shown.is_empty()).then(|| shown.iter().enumerate().map(line).collect::<Vec<_>>().join("  \n")));
    }
    blocks.push(format!("{SIGNATURE}\n"));
    blocks.join("\n\n")
}

fn depth(line: &str) -> usize {
    (line.len() - line.trim_start().len()).min(32)
}

/// Whether a line starts with one of the trace's marks.
fn is_working(line: &str) -> bool {
    line.trim_start().strip_prefix(['·', '•', '▸', '↳', '»', '+', '−', '…']).is_some_and(|rest| rest.starts_with(' '))
}

fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", printable(text).replace('\n', " "))
}

/// Text that Markdown shows as it is, with no more backslashes than that takes.
fn escaped(text: &str) -> String {
    let mut text = markdown_escaped(&printable(text).replace('\n', " "));
    // At the start of a line, these would begin a list, a quotation or a rule.
    let after_digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    if text[after_digits..].starts_with(if after_digits == 0 { &['-', '+', '=', '>'][..] } else { &['.', ')'] }) {
        text.insert(after_digits, '\\');
    }
    text
}
