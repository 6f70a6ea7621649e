//! Lines from a terminal, with editing and history, or from a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use super::completion::Vocabulary;
use crate::cli::Done;
use crate::cli::style::{HEADING, paint, width};
use crate::diagnostic::line_from;
use crate::game::campaign::Campaign;
use crate::limits::FILE_BYTES;
use crate::words::printable;
use crate::{Code, Diagnostic, decode};

/// Whether Ctrl-C was pressed since the latest line was read.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub enum Typed {
    /// Without the space around it.
    Line(String),
    Interrupted,
    End,
}

pub struct Input {
    editor: Option<Editor<Vocabulary, MemHistory>>,
    /// Lines that came together with an earlier one, as when several are pasted.
    waiting: VecDeque<String>,
    lines_read: usize,
}

pub fn check_not_interrupted() -> Result<(), Diagnostic> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(called_off()) } else { Ok(()) }
}

/// What Ctrl-C ends a command with. It is no mistake, and is shown as a plain line.
pub fn called_off() -> Diagnostic {
    Diagnostic::unplaced(Code::PromptUse, "Called off. Nothing has changed.")
}

impl Input {
    pub fn open() -> Done<Self> {
        let editor = io::stdin().is_terminal().then(editor).transpose().map_err(io::Error::other)?;
        Ok(Self { editor, waiting: VecDeque::new(), lines_read: 0 })
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Of the latest line from a pipe.
    pub fn line_number(&self) -> Option<usize> {
        self.editor.is_none().then_some(self.lines_read)
    }

    pub fn remember(&mut self, command: &str) {
        if let Some(editor) = &mut self.editor {
            // A history in memory cannot fail.
            let _ = editor.add_history_entry(printable(command));
        }
    }

    /// Prompts with the name of whoever acts.
    pub fn command(&mut self, campaign: &Campaign, columns: usize) -> Done<Typed> {
        let Some(editor) = &mut self.editor else { return self.answer("") };
        let acting = campaign.acting().map(|own| format!("{}{}", own.name, if own.away { " (away)" } else { "" }));
        let prompt = format!("{}> ", acting.unwrap_or_default());
        editor.set_helper(Some(Vocabulary::of(campaign, columns.saturating_sub(width(&prompt)))));
        let typed = self.read(&prompt)?;
        if let Typed::Line(line) = &typed {
            self.remember(line);
        }
        Ok(typed)
    }

    /// Asks something, with no completion and no place in the history.
    pub fn answer(&mut self, question: &str) -> Done<Typed> {
        self.editor.iter_mut().for_each(|editor| editor.set_helper(Some(Vocabulary::default())));
        self.read(question)
    }

    fn read(&mut self, prompt: &str) -> Done<Typed> {
        if INTERRUPTED.swap(false, Ordering::Relaxed) {
            self.waiting.clear();
        }
        if self.waiting.is_empty() {
            let text = match &mut self.editor {
                Some(editor) => match editor.readline(&(printable(prompt), paint(HEADING, prompt))) {
                    Ok(text) => Some(text),
                    Err(ReadlineError::Interrupted) => return Ok(Typed::Interrupted),
                    Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Some(String::new()),
                    Err(ReadlineError::Eof) => None,
                    Err(error) => return Err(unreadable(error).into()),
                },
                None => piped_text().map_err(unreadable)?,
            };
            let Some(text) = text else { return Ok(Typed::End) };
            let lines = std::iter::successors(line_from(&text, 0), |line| {
                line_from(&text, line.next).filter(|_| line.next < text.len())
            });
            self.waiting.extend(lines.map(|line| text[line.bytes].trim_start_matches('\u{feff}').trim().into()));
        }
        self.lines_read += 1;
        Ok(self.waiting.pop_front().map_or(Typed::End, Typed::Line))
    }
}

fn editor() -> Result<Editor<Vocabulary, MemHistory>, Box<dyn std::error::Error + Send + Sync>> {
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        // Ends the line that the terminal has echoed `^C` on.
        let _ = writeln!(io::stderr());
    })?;
    let is_plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
    let config = Config::builder()
        .max_history_size(1000)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if is_plain { ColorMode::Disabled } else { ColorMode::Enabled })
        .build();
    let history = MemHistory::with_config(&config);
    Ok(Editor::with_history(config, history)?)
}

/// A line as soon as it comes. Another encoding than UTF-8 can only be told from the whole input.
fn piped_text() -> io::Result<Option<String>> {
    let (mut stdin, mut bytes) = (io::stdin().lock().take(FILE_BYTES as u64), vec![]);
    stdin.read_until(b'\n', &mut bytes)?;
    if str::from_utf8(&bytes).is_err() {
        stdin.read_to_end(&mut bytes)?;
    }
    if stdin.limit() == 0 {
        return Err(io::Error::other("a line is longer than 64 MB"));
    }
    Ok((!bytes.is_empty()).then(|| decode(&bytes)))
}

fn unreadable(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::unplaced(Code::Unreadable, format!("the commands cannot be read: {error}"))
        .help("`play` takes one command a line, typed or piped in.")
}
