//! The lines of a forum post that has DhtmlXQ or DHJHtmlXQ in it.

use canju_text::language::words;
use canju_text::notation::Ranks;

use super::draft::{Draft, Finished, Fit};
use super::kind::Kind;
use super::source::Line;
use crate::entry::Entry;
use crate::{dhjhtmlxq, dhtmlxq};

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
    /// The first line outside the tags that has moves.
    loose_moves: Option<usize>,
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
        let kind = Kind::of(&line.plain);
        let is_other = kind != Kind::Dhtml && kind.is_marked()
            || matches!(kind, Kind::Position | Kind::Diagram);
        let starts_again =
            line.plain.starts_with("[DhtmlXQ]") && (self.has_board || self.has_moves);
        if starts_again || is_other && !self.in_block && !self.in_field {
            return Fit::Foreign;
        }
        if kind == Kind::Moves && !self.in_block && !self.in_field {
            self.loose_moves.get_or_insert(line.number);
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
        let mut entries = dhtmlxq::read(&self.text, self.line);
        let note = words!(
            "the moves outside the DhtmlXQ tags are passed over",
            "DhtmlXQ 标签以外的着法已略过"
        );
        entries.extend(self.loose_moves.map(|line| Entry::note(line, note)));
        Finished { entries, unused: Vec::new(), is_game: true }
    }
}

/// The same for DHJHtmlXQ.
pub struct DhjPost {
    line: usize,
    text: String,
    /// Whether a tag has been opened, and not closed.
    in_field: bool,
}

impl DhjPost {
    pub fn new(line: usize) -> Self {
        Self { line, text: String::new(), in_field: false }
    }
}

impl Draft for DhjPost {
    fn offer(&mut self, line: &Line) -> Fit {
        let plain = &line.plain;
        let is_own = matches!(Kind::of(plain), Kind::Dhj | Kind::Prose | Kind::Nothing)
            || plain.contains("comment_");
        let starts_again = plain.starts_with(dhjhtmlxq::OPENING) && !self.text.is_empty();
        if starts_again || !is_own && !self.in_field {
            return Fit::Foreign;
        }
        // Tags may have been typed in wide letters, but comments keep theirs.
        let is_wide =
            plain.contains("[/") && !line.text.contains("[/") || line.text.contains("［Ｄ");
        self.text.extend([if is_wide { plain } else { &line.text }, "\n"]);
        let opened = plain.rfind("[DHJHtmlXQ_").max(plain.rfind("[game_comment_"));
        let closed = plain.rfind("[/");
        self.in_field = opened > closed || self.in_field && closed.is_none();
        let is_closed = plain.rfind(dhjhtmlxq::CLOSING) > plain.rfind(dhjhtmlxq::OPENING);
        if is_closed { Fit::Last } else { Fit::Taken }
    }

    fn finish(self: Box<Self>, _: Option<Ranks>) -> Finished {
        let entries = dhjhtmlxq::read(&self.text, self.line);
        Finished { entries, unused: Vec::new(), is_game: true }
    }
}
