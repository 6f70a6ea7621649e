//! The text being written: its indentation, line breaks and blank lines.

const INDENT: &str = "  ";

pub struct Page {
    text: String,
    line_break: &'static str,
    wants_gap: bool,
}

impl Page {
    /// An empty page whose lines end as the first line of `original` does.
    pub fn like(original: &str) -> Self {
        let from_windows = original.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let line_break = if from_windows { "\r\n" } else { "\n" };
        Self { text: String::with_capacity(original.len()), line_break, wants_gap: false }
    }

    pub fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Asks for one blank line before the next line, if there is to be one.
    pub fn leave_gap(&mut self) {
        self.wants_gap = true;
    }

    pub fn start_line(&mut self, depth: usize) {
        let breaks = 1 + usize::from(std::mem::take(&mut self.wants_gap));
        if !self.text.is_empty() {
            self.text.extend(std::iter::repeat_n(self.line_break, breaks));
        }
        self.text.extend(std::iter::repeat_n(INDENT, depth));
    }

    pub fn finish(mut self) -> String {
        self.wants_gap = false;
        self.start_line(0);
        self.text
    }
}
