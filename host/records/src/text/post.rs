//! The lines of a forum post that has DhtmlXQ in it.

use canju_text::notation::Ranks;

use super::draft::{Draft, Finished, Fit, Kind};
use super::source::Line;
use crate::dhtmlxq;

#[derive(Default)]
pub struct Post {
    line: usize,
    text: String,
    /// Whether `[DhtmlXQ]` has been opened, and not closed.
    in_block: bool,
    /// The same for a field, which can span lines.
    in_field: bool,
    has_board: bool,
    has_moves: bool,
    /// Whether someone waits for each game as soon as it is whole.
    is_prompt: bool,
}

impl Post {
    pub fn new(line: usize, is_prompt: bool) -> Self {
        Self { line, is_prompt, ..Self::default() }
    }
}

impl Draft for Post {
    fn offer(&mut self, line: &Line) -> Fit {
        let has = |mark| line.plain.contains(mark);
        let is_other = matches!(Kind::of(&line.plain), Kind::Position | Kind::Tags | Kind::Wxf);
        let starts_again =
            line.plain.starts_with("[DhtmlXQ]") && (self.has_board || self.has_moves);
        if starts_again || is_other && !self.in_block && !self.in_field {
            return Fit::Foreign;
        }
        // Tags may have been typed in wide letters, but comments keep theirs.
        let is_wide = dhtmlxq::is_mentioned(&line.plain) && !dhtmlxq::is_mentioned(&line.text);
        self.text.extend([if is_wide { &line.plain } else { &line.text }, "\n"]);
        let is_open =
            |opening, closing, before| match (line.plain.rfind(opening), line.plain.rfind(closing))
            {
                (None, None) => before,
                (opened, closed) => opened > closed,
            };
        self.in_block = is_open("[DhtmlXQ]", "[/DhtmlXQ]", self.in_block);
        self.in_field = is_open("[DhtmlXQ_", "[/DhtmlXQ", self.in_field);
        self.has_board |= has("[DhtmlXQ_binit]") || has("[DhtmlXQ_fen]");
        self.has_moves |= has("[DhtmlXQ_movelist]");
        let is_whole = has("[/DhtmlXQ]") || self.has_board && self.has_moves && !self.in_field;
        if self.is_prompt && is_whole && !self.in_block { Fit::Last } else { Fit::Taken }
    }

    fn finish(self: Box<Self>, _: Option<Ranks>) -> Finished {
        Finished {
            entries: dhtmlxq::read(&self.text, self.line),
            unused: Vec::new(),
            is_game: true,
        }
    }
}
