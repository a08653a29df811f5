//! Telling what a line of text begins.

use canju_text::notation::LONGEST;
use canju_text::notation::position::resembles_position;
use canju_text::notation::text::strip_word;
use canju_text::notation::word::{is_move, leading_words, read_word};

use super::diagram;
use crate::{dhjhtmlxq, dhtmlxq, pengfei};

/// What a line is, outside any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Blank, a rule across the page, or a comment.
    Nothing,
    Tags,
    Wxf,
    Dhtml,
    Dhj,
    Pengfei,
    /// A row of a board that is drawn in text.
    Diagram,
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
    /// Whether such a line begins a game in a format that has marks of its own.
    pub fn is_marked(self) -> bool {
        matches!(self, Self::Tags | Self::Wxf | Self::Dhtml | Self::Dhj | Self::Pengfei)
    }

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
        } else if dhjhtmlxq::is_mentioned(before_comment(plain)) {
            Self::Dhj
        } else if pengfei::is_mentioned(before_comment(start)) {
            Self::Pengfei
        } else if diagram::is_row(start) {
            Self::Diagram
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
