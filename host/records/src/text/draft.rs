//! A game whose lines are still coming, and how to tell what a line begins.

use canju_text::notation::position::resembles_position;
use canju_text::notation::text::strip_word;
use canju_text::notation::tokens::{is_move, leading_words, read_word};
use canju_text::notation::{LONGEST, Ranks};

use super::source::Line;
use crate::dhtmlxq;
use crate::entry::Entry;

/// How a line stands to a draft.
pub enum Fit {
    Taken,
    /// It is taken, and ends the game.
    Last,
    /// The game ended before it.
    Foreign,
}

/// What a draft comes to.
pub struct Finished {
    pub entries: Vec<Entry>,
    /// Lines that it took, and that turned out not to be its own.
    pub unused: Vec<Line>,
    /// Whether it was a game, which prose may follow, and not just a position in a list.
    pub is_game: bool,
}

pub trait Draft {
    fn offer(&mut self, line: &Line) -> Fit;

    /// The answer that someone who converses is waiting for, as soon as the lines so far decide it.
    fn early(&mut self, _ranks: Option<Ranks>) -> Option<Entry> {
        None
    }

    fn finish(self: Box<Self>, ranks: Option<Ranks>) -> Finished;
}

/// What a line is, outside any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Blank, a rule across the page, or a comment.
    Nothing,
    Tags,
    Wxf,
    Dhtml,
    Json,
    Position,
    Moves,
    Prose,
}

pub fn is_tag(plain: &str) -> bool {
    let Some(tag) = plain.strip_prefix('[') else { return false };
    let value = tag.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    value.len() < tag.trim_start().len() && value.trim_start().starts_with('"')
}

pub fn is_comment(plain: &str) -> bool {
    // As in "#12,FEN": an id, and then a position in the next column.
    let is_row = plain.split_once([',', '\t', ';']).is_some_and(|(id, rest)| {
        id.starts_with('#') && !id.contains([' ', '/']) && resembles_position(rest)
    });
    !is_row && ["#", ";", "//", "%", "--", "<!--"].iter().any(|start| plain.starts_with(start))
}

fn is_json(plain: &str) -> bool {
    let mut signs = plain.chars().filter(|letter| !letter.is_whitespace());
    matches!(
        (signs.next(), signs.next()),
        (Some('{'), Some('"')) | (Some('['), None | Some('{' | '"' | '[' | ']'))
    )
}

/// Whether a line starts with a move, after any number.
fn is_moves(plain: &str) -> bool {
    let mut words = leading_words(plain).peekable();
    let is_blank = |word: &&str| read_word(word).is_ok_and(|moves| moves.is_empty());
    let is_numbered = std::iter::from_fn(|| words.next_if(is_blank)).count() > 0;
    words.next().is_some_and(|word| {
        matches!(word, "moves" | "START") || is_move(word) || is_numbered && read_word(word).is_ok()
    })
}

impl Kind {
    pub fn of(plain: &str) -> Self {
        // What is in a comment, or too far along to be a position, says nothing of the line.
        let start = plain.char_indices().nth(LONGEST).map_or(plain, |(end, _)| &plain[..end]);
        let before_comment = |text| str::split(text, '{').next().unwrap_or_default();
        if is_comment(start) {
            Self::Nothing
        } else if dhtmlxq::is_mentioned(before_comment(plain)) && !is_tag(start) && !is_json(start)
        {
            Self::Dhtml
        } else if is_tag(start) {
            Self::Tags
        } else if is_json(start) {
            Self::Json
        } else if strip_word(start, "FORMAT").is_some_and(|rest| rest.trim() == "WXF") {
            Self::Wxf
        } else if resembles_position(before_comment(start)) {
            Self::Position
        } else if is_moves(start) {
            Self::Moves
        } else if start.contains(|letter: char| letter.is_alphanumeric() || "/?*{".contains(letter))
        {
            Self::Prose
        } else {
            Self::Nothing
        }
    }
}
