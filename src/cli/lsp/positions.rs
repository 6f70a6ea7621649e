//! Between bytes of a source and an editor's positions, which count UTF-16 units.

use lsp_types::{Position, Range, TextEdit};

use crate::diagnostic::Source;

/// The byte at a position. One past the end of its line, or of the file, is at that end.
pub fn offset(source: &Source, position: Position) -> usize {
    let Some(line) = source.lines().nth(position.line as usize) else { return source.text().len() };
    let mut units = 0;
    let reaches_it = |&(_, c): &(usize, char)| {
        units += c.len_utf16();
        units > position.character as usize
    };
    source.text()[line.clone()].char_indices().find(reaches_it).map_or(line.end, |(at, _)| line.start + at)
}

pub fn range(source: &Source, bytes: std::ops::Range<usize>) -> Range {
    let position = |offset| {
        let (number, line) = source.line_at(offset);
        let before = source.text().get(line.start..offset.min(line.end)).unwrap_or_default();
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Position::new(number as u32, units as u32)
    };
    Range::new(position(bytes.start), position(bytes.end))
}

/// Replaces the lines from the first that differs to the last, so that the cursor and marks elsewhere stay put.
pub fn edit(source: &Source, wanted: &str) -> Option<TextEdit> {
    fn same<'t>(old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let start = same(source.text().split_inclusive('\n'), wanted.split_inclusive('\n'));
    let (old, new) = (&source.text()[start..], &wanted[start..]);
    let end = same(old.split_inclusive('\n').rev(), new.split_inclusive('\n').rev());
    (old != new).then(|| TextEdit::new(range(source, start..start + old.len() - end), new[..new.len() - end].into()))
}
