//! A command as it was typed.

use std::ops::Range;

/// A command as it was typed: at a prompt, or as the words that a shell split it into.
#[derive(Debug, Clone, Default)]
pub struct CommandText {
    pub(super) text: String,
    pub(super) shell_words: Vec<Range<usize>>,
}

impl CommandText {
    /// A command from a shell. One word is read as if typed at the prompt; of several, each stays one argument.
    pub fn from_words(words: &[impl AsRef<str>]) -> Self {
        let mut command = Self::default();
        for word in words.iter().map(AsRef::as_ref) {
            command.text += if command.text.is_empty() { "" } else { " " };
            let start = command.text.len();
            command.text += if word.is_empty() && words.len() > 1 { "\"\"" } else { word };
            // The first word may hold a whole command of its own.
            command.shell_words.extend((start > 0).then_some(start..command.text.len()));
        }
        command
    }

    /// The command on one line.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl<T: AsRef<str>> From<T> for CommandText {
    fn from(text: T) -> Self {
        Self { text: text.as_ref().into(), shell_words: vec![] }
    }
}
