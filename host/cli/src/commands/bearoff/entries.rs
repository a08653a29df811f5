//! The positions in a batch: one to a line, but for GNU Backgammon's two-line heading.

use std::io;

use canju_text::notation::Lines;

/// The number of its first line, and its text or why that cannot be read.
type Entry = (usize, Result<String, String>);

pub(super) struct Entries<'a> {
    lines: Lines<'a>,
    number: usize,
    /// A line that was read in the hope of a Match ID, and was something else.
    ahead: Option<Entry>,
}

fn has_label(entry: &Entry, label: &str) -> bool {
    entry.1.as_ref().is_ok_and(|text| text.to_ascii_lowercase().contains(label))
}

impl<'a> Entries<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        Self { lines, number: 0, ahead: None }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Entry>> {
        let Some(mut entry) = self.line()? else { return Ok(None) };
        if has_label(&entry, "position id") && !has_label(&entry, "match id") {
            self.ahead = self.line()?;
            let is_rest =
                |next: &mut Entry| has_label(next, "match id") && !has_label(next, "position id");
            if let (Ok(text), Some((_, Ok(rest)))) = (&mut entry.1, self.ahead.take_if(is_rest)) {
                *text += &format!("\n{rest}");
            }
        }
        Ok(Some(entry))
    }

    /// The next line that has more than a comment.
    fn line(&mut self) -> io::Result<Option<Entry>> {
        if self.ahead.is_some() {
            return Ok(self.ahead.take());
        }
        while let Some(line) = self.lines.next_line()? {
            self.number += 1;
            match line.as_ref().map(|line| line.split('#').next().unwrap_or_default().trim()) {
                Ok("") => {}
                Ok(text) => return Ok(Some((self.number, Ok(text.to_owned())))),
                Err(error) => return Ok(Some((self.number, Err(error.to_string())))),
            }
        }
        Ok(None)
    }
}
