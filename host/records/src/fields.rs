//! A record from named fields: the columns of a table's row, or the keys of a JSON object.

use canju_core::xiangqi::{Color, Position, Wdl};
use canju_text::Game;
use canju_text::language::words;
use canju_text::notation::position::{names_side, read_game, resembles_position, side_named};
use canju_text::notation::text::{fold, quote};
use canju_text::notation::tokens::Tokens;
use canju_text::notation::word::is_move;
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::{Record, result_tag};

use super::entry::{Entry, Sort};
use super::movetext::add_moves;

/// What a field's name says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Position,
    Side,
    Moves,
    Title,
    Result,
    Winner,
    Comment,
    Other,
}

/// The names of each role, in lower case and with letters only. The earlier ones are preferred.
const NAMES: [(Role, &str); 7] = [
    (Role::Position, "fen startfen initialfen initfen position board 局面 fen串 初始局面"),
    (
        Role::Side,
        "sidetomove tomove toplay stm turn side activecolor firstmove first color colour 走子方 \
         行棋方 走棋方 走方 先手 先行 先走 先行方 轮到 輪到",
    ),
    (Role::Moves, "line solution moves movelist pv 着法 著法 招法 走法 解法 棋谱 棋譜"),
    (Role::Title, "title name 标题 標題 名称 名稱 题名 局名"),
    (Role::Result, "result 结果 結果"),
    (Role::Winner, "winner 胜方 勝方"),
    (Role::Comment, "comment note notes remark description 备注 備註 注释 说明 說明"),
];

/// A name in lower case, with its letters and digits only.
pub fn plain(name: &str) -> String {
    fold(name).to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// A name's role, and its place among the names of that.
pub fn role(name: &str) -> (Role, usize) {
    let name = plain(name);
    let find = |&(role, names): &(Role, &str)| {
        Some((role, names.split_whitespace().position(|known| known == name)?))
    };
    NAMES.iter().find_map(find).unwrap_or((Role::Other, 0))
}

pub struct Field<'a> {
    pub name: &'a str,
    pub role: (Role, usize),
    /// `None` for a value that has parts of its own, and so no text.
    pub text: Option<&'a str>,
}

impl Field<'_> {
    fn is_position(&self) -> bool {
        self.text.is_some_and(|text| resembles_position(fold(text).trim()))
    }
}

/// The preferred one of the fields that have a role and are not blank.
fn find(fields: &[Field<'_>], role: Role) -> Option<usize> {
    let is_filled = |field: &Field<'_>| field.text.is_none_or(|text| !text.trim().is_empty());
    let places =
        (0..fields.len()).filter(|&at| fields[at].role.0 == role && is_filled(&fields[at]));
    places.min_by_key(|&at| (fields[at].text.is_none(), fields[at].role.1))
}

/// Whether any of the fields is a position, or is named as one.
pub fn has_position(fields: &[Field<'_>]) -> bool {
    fields.iter().any(|field| {
        field.is_position() || field.role == (Role::Position, 0) && field.text.is_some()
    })
}

/// Whether any of the fields is the text of some moves.
pub fn has_moves(fields: &[Field<'_>]) -> bool {
    find(fields, Role::Moves).is_some_and(|at| fields[at].text.is_some())
}

/// The field with the position: by its name, or else the only one that looks like one.
fn position_field(fields: &[Field<'_>]) -> Result<Option<usize>, ParseError> {
    let named = find(fields, Role::Position);
    let alike: Vec<_> = (0..fields.len()).filter(|&at| fields[at].is_position()).collect();
    let has_twin =
        |at: usize| alike.iter().any(|&other| other != at && fields[other].role == fields[at].role);
    match (named, &alike[..]) {
        (Some(at), _) if alike.contains(&at) && !has_twin(at) => Ok(Some(at)),
        (_, [only]) => Ok(Some(*only)),
        (_, []) => Ok(named),
        (_, [first, second, ..]) => Err(ParseError::new(words!(
            "there are two positions, in {} and in {}: name only one of them fen",
            "{} 和 {} 里各有一个局面：请只把其中一个命名为 fen",
            quote(fields[*first].name),
            quote(fields[*second].name)
        ))),
    }
}

/// The side to move, if a field gives it.
fn side(fields: &[Field<'_>], position: &str) -> Result<Option<Color>, ParseError> {
    let named = |field: &Field<'_>| side_named(fold(field.text?).trim());
    let side = find(fields, Role::Side).map(|at| &fields[at]);
    let color = side.and_then(named);
    if color.is_some() || names_side(position) {
        return Ok(color);
    }
    let hints_at_side = |field: &&Field<'_>| {
        let name = plain(field.name);
        let is_hint =
            ["tomove", "turn", "side", "first", "先"].iter().any(|word| name.contains(word));
        field.role.0 == Role::Other && (is_hint || named(field) == Some(Color::Black))
    };
    match side.or(fields.iter().find(hints_at_side)) {
        None => Ok(None),
        Some(field) => Err(ParseError::new(words!(
            "the side to move is unclear from {} in {}: put w or b after the board, or in a field named side",
            "从 {1} 里的 {0} 看不出哪一方走：请在棋盘之后或 side 字段里写 w 或 b",
            quote(field.text.unwrap_or_default()),
            quote(field.name)
        ))),
    }
}

fn add_remarks(record: &mut Record, fields: &[Field<'_>], used: [Option<usize>; 2]) {
    let title = find(fields, Role::Title);
    for (at, field) in fields.iter().enumerate().filter(|(at, _)| !used.contains(&Some(*at))) {
        let Some(text) = field.text else { continue };
        let winner = side_named(fold(text).trim());
        match field.role.0 {
            Role::Side if winner.is_some() => {}
            Role::Title if title == Some(at) => record.add_tag("Title", text),
            Role::Result => record.add_tag("Result", text),
            Role::Winner if winner.is_some() && find(fields, Role::Result).is_none() => {
                let for_red = if winner == Some(Color::Red) { Wdl::Win } else { Wdl::Loss };
                record.add_tag("Result", result_tag(Some(for_red)));
            }
            Role::Comment => record.add_comment(0, text),
            _ => record.add_tag(field.name, text),
        }
    }
}

pub fn no_position() -> ParseError {
    ParseError::new(words!(
        "there is no position: put a FEN in a field named fen",
        "没有局面：请把 FEN 放在名为 fen 的字段里"
    ))
}

/// The record of some fields. With `may_open`, moves without a position start from the opening.
pub fn entry(
    fields: &[Field<'_>],
    may_open: bool,
    line: Option<usize>,
    ranks: Option<Ranks>,
) -> Entry {
    // A name such as `line` is in many a table that has nothing to do with xiangqi.
    let has_a_move = |field: &Field<'_>| {
        let text = fold(field.text.unwrap_or_default());
        field.role.0 == Role::Moves && text.split([' ', ',', ';', '{', '(', '\n']).any(is_move)
    };
    let is_xiangqi = has_position(fields) || fields.iter().any(has_a_move);
    match read(fields, may_open, line, ranks) {
        Ok(record) if is_xiangqi || record.cut().is_none() && record.nodes().len() > 1 => {
            Entry::new(line, Ok(record))
        }
        Ok(_) => Entry::new(line, Err(no_position())).of_sort(Sort::Fruitless),
        Err(error) if is_xiangqi => Entry::new(line, Err(error)),
        Err(error) => Entry::new(line, Err(error)).of_sort(Sort::Fruitless),
    }
}

fn read(
    fields: &[Field<'_>],
    may_open: bool,
    line: Option<usize>,
    ranks: Option<Ranks>,
) -> Result<Record, ParseError> {
    let position = position_field(fields)?;
    let game = match position.and_then(|at| fields[at].text) {
        Some(text) => read_game(text, ranks, side(fields, text)?)?,
        None if may_open && position.is_none() && has_moves(fields) => {
            Game::new(Position::opening())
        }
        None => return Err(no_position()),
    };
    let mut record = Record::from(&game);
    let moves = find(fields, Role::Moves);
    add_remarks(&mut record, fields, [position, moves]);
    match moves.map(|at| &fields[at]) {
        Some(Field { text: Some(text), .. }) => {
            let mut tokens = Tokens::default();
            text.lines().for_each(|text| tokens.feed(line.unwrap_or(0), text));
            add_moves(&mut record, &tokens, ranks.into())?;
        }
        Some(Field { name, .. }) => {
            let reason = words!(
                "{} is not a list of moves, each a string",
                "{} 不是由字符串组成的着法列表",
                quote(name)
            );
            record.cut_after(record.end(), line, reason);
        }
        None => {}
    }
    Ok(record)
}
