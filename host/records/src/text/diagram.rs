//! A board that is drawn in text, as XQStudio and vschess do: ten rows of nine points, with `(车)`
//! for Red and `[车]` for Black.

use canju_core::xiangqi::{Color, Kind, Piece, Position, Square};
use canju_text::language::words;
use canju_text::notation::dhtmlxq::set_up;
use canju_text::notation::moves::{play_main_line, starts_with_black};
use canju_text::notation::tokens::{Token, Tokens};
use canju_text::notation::word::is_move;
use canju_text::notation::{ParseError, Ranks};

use super::source::Line;

const FILES: usize = 9;
const RANKS: usize = 10;
const EMPTY_POINTS: &str = "┌┬┐├┼┤└┴┘┏┯┓┠┨┗┷┛┳┣╋┫┻╔╤╗╟╢╚╧╝╬※";
const FILLING: [char; 5] = ['─', '━', '═', '-', ' '];
/// What the lines between the rows start with.
const UPRIGHTS: [char; 4] = ['│', '┃', '║', '|'];
const BRACKETS: [(char, char, Color); 3] =
    [('(', ')', Color::Red), ('[', ']', Color::Black), ('【', '】', Color::Black)];

/// Without brackets, the character gives the colour. These are Red's.
const RED_GLYPHS: &str = "帅帥仕相砗硨俥伡码碼傌㐷炮兵";
/// Some writers use these for both sides, but not those who have one of the next.
const SHARED_GLYPHS: &str = "车車马馬炮";
const DISTINCT_GLYPHS: &str = "砗硨俥伡码碼傌㐷包砲";

#[derive(Clone, Copy)]
enum Point {
    Empty,
    Bracketed(Piece),
    Bare(char),
}

impl Point {
    /// Takes one off the front of a text.
    fn take(text: &str) -> Option<(Self, &str)> {
        let mut letters = text.trim_start_matches(FILLING).chars();
        let first = letters.next()?;
        let point = match BRACKETS.iter().find(|bracket| bracket.0 == first) {
            Some(&(_, closer, color)) => {
                let kind = Kind::from_glyph(letters.next()?)?;
                (letters.next()? == closer).then_some(Self::Bracketed(Piece::new(color, kind)))?
            }
            None if EMPTY_POINTS.contains(first) => Self::Empty,
            None => Kind::from_glyph(first).map(|_| Self::Bare(first))?,
        };
        Some((point, letters.as_str()))
    }

    fn piece(self) -> Option<Piece> {
        match self {
            Self::Empty => None,
            Self::Bracketed(piece) => Some(piece),
            Self::Bare(glyph) => {
                let color = if RED_GLYPHS.contains(glyph) { Color::Red } else { Color::Black };
                Some(Piece::new(color, Kind::from_glyph(glyph)?))
            }
        }
    }
}

/// The points of a line, after any number of its rank, and the text to the right of them.
fn points(plain: &str) -> (Vec<Point>, &str) {
    let mut rest = plain.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let mut points = Vec::new();
    while let Some((point, after)) = Point::take(rest) {
        if points.len() > FILES || points.len() == FILES && matches!(point, Point::Bare(_)) {
            break;
        }
        points.push(point);
        rest = after;
    }
    (points, rest.trim_start_matches(FILLING))
}

/// Whether a line is a row of a diagram, or is one point short of that.
pub fn is_row(plain: &str) -> bool {
    let is_drawn = |point: &Point| !matches!(point, Point::Bare(_)) || plain.contains('─');
    let points = if plain.is_ascii() { Vec::new() } else { points(plain).0 };
    points.len() >= FILES - 1 && points.iter().any(is_drawn)
}

/// The side that some words say is to move, if they name only one.
fn side_in(text: &str) -> Option<Color> {
    let text = text.replace('紅', "红");
    let has_turn = |side: &str| {
        let is_marked = text.starts_with(side) && text.ends_with("走棋方");
        is_marked
            || ["先", "方先", "方行棋", "方走棋", "走"]
                .iter()
                .any(|verb| text.contains(&format!("{side}{verb}")))
    };
    match (has_turn("红"), has_turn("黑")) {
        (true, false) => Some(Color::Red),
        (false, true) => Some(Color::Black),
        _ => None,
    }
}

/// A line that stands above or below a board.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Caption {
    Player(Color),
    /// The names of the files, which start with this.
    Files(char),
    Turn,
}

impl Caption {
    fn of(plain: &str) -> Option<Self> {
        let letters = || plain.chars().filter(|letter| *letter != ' ');
        let names_file = |letter| "123456789一二三四五六七八九abcdefghiABCDEFGHI".contains(letter);
        let (side, rest) = plain.split_at_checked("红方".len()).unwrap_or_default();
        let is_name = rest.is_empty() || rest.starts_with(' ');
        match side {
            "红方" | "紅方" if is_name => Some(Self::Player(Color::Red)),
            "黑方" if is_name => Some(Self::Player(Color::Black)),
            _ if letters().take(FILES + 1).count() == FILES && letters().all(names_file) => {
                letters().next().map(Self::Files)
            }
            _ if !plain.is_ascii() && letters().nth(6).is_none() => {
                side_in(plain).map(|_| Self::Turn)
            }
            _ => None,
        }
    }
}

pub fn is_caption(plain: &str) -> bool {
    Caption::of(plain).is_some()
}

#[derive(Default)]
pub struct Diagram {
    rows: Vec<(usize, Vec<Point>)>,
    captions: Vec<Caption>,
    /// The side to move by a caption, and by the title.
    turn: Option<Color>,
    likely_turn: Option<Color>,
    /// Names and legends.
    pub remarks: Vec<String>,
}

impl Diagram {
    /// `title` is the last line of prose before it.
    pub fn new(title: &str) -> Self {
        Self { likely_turn: side_in(title), ..Self::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.rows.len() == RANKS
    }

    /// Says whether a line is a part of it.
    pub fn take(&mut self, line: &Line) -> bool {
        let plain = line.plain.as_str();
        let (points, legend) = points(plain);
        if !self.is_whole() && (is_row(plain) || !self.rows.is_empty() && points.len() > 1) {
            self.rows.push((line.number, points));
            self.add_remark(legend);
        } else if !self.is_whole() && (plain.is_empty() || plain.starts_with(UPRIGHTS)) {
            self.add_remark(plain.rsplit(UPRIGHTS).next().unwrap_or_default());
        } else if let Some(caption) = Caption::of(plain).filter(|it| !self.captions.contains(it)) {
            self.captions.push(caption);
            let is_bare = plain.trim_end_matches("走棋方").trim().chars().count() == 2;
            match caption {
                Caption::Files(_) => {}
                Caption::Player(_) if is_bare => self.turn = self.turn.or(side_in(plain)),
                _ => self.add_remark(plain),
            }
        } else {
            return false;
        }
        true
    }

    fn add_remark(&mut self, text: &str) {
        if text.contains(char::is_alphabetic) {
            self.turn = self.turn.or(side_in(text));
            self.remarks.push(text.trim().to_owned());
        }
    }

    fn pieces(&self) -> Result<Vec<(Square, Piece)>, ParseError> {
        if let Some((line, _)) = self.rows.iter().find(|(_, row)| row.len() != FILES) {
            return Err(ParseError::new(words!(
                "the diagram's row on line {line} does not have {FILES} points",
                "文字棋盘在第 {line} 行不是 {FILES} 个点"
            )));
        } else if !self.is_whole() {
            let count = self.rows.len();
            return Err(ParseError::new(words!(
                "the diagram has {count} rows, and should have {RANKS}",
                "文字棋盘有 {count} 行，应有 {RANKS} 行"
            )));
        }
        let points = || self.rows.iter().flat_map(|(_, row)| row);
        let has_bare = |glyphs: &str| {
            points().any(|it| matches!(it, Point::Bare(glyph) if glyphs.contains(*glyph)))
        };
        if has_bare(SHARED_GLYPHS) && !has_bare(DISTINCT_GLYPHS) {
            return Err(ParseError::new(words!(
                "the diagram's colours are ambiguous: write (车) for Red and [车] for Black",
                "文字棋盘分不清红黑：请把红子写作 (车)，黑子写作 [车]"
            )));
        }
        let mut placed: Vec<_> = points().map(|point| point.piece()).collect();
        // A board that was turned round has Red's king at the top.
        if placed[..3 * FILES].contains(&Some(Piece::new(Color::Red, Kind::King))) {
            placed.reverse();
        }
        let on_square = |(place, piece): (u8, Option<Piece>)| {
            Some((Square::new(place % 9, 9 - place / 9)?, piece?))
        };
        Ok((0..).zip(placed).filter_map(on_square).collect())
    }

    /// The position. If no caption names the side to move, it is the one that can play the moves.
    pub fn position(&self, moves: &Tokens, ranks: Option<Ranks>) -> Result<Position, ParseError> {
        let pieces = self.pieces()?;
        if let Some(turn) = self.turn {
            return Position::new(pieces, turn).map_err(ParseError::illegal);
        }
        let likely = set_up(&pieces, None, self.likely_turn.or(side_by_style(moves)))?;
        let plies = |start| play_main_line(start, moves, ranks.into()).moves.len();
        Ok(match Position::new(pieces, !likely.turn()) {
            Ok(other) if plies(other) > plies(likely) => other,
            _ => likely,
        })
    }
}

/// Black, if the moves start with dots, or with a Chinese move in Arabic numerals.
fn side_by_style(moves: &Tokens) -> Option<Color> {
    let first = moves.list().iter().find_map(|(_, token)| match token {
        Token::Word(word) if is_move(word) => Some(word),
        _ => None,
    })?;
    let first = first.trim_start_matches(|letter: char| letter.is_ascii());
    let is_arabic = first.chars().nth(3).is_some_and(|target| target.is_ascii_digit());
    (starts_with_black(moves) || is_arabic).then_some(Color::Black)
}
