//! Position IDs, Match IDs, XGIDs and plain chequer counts.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::PositionError::{self, Syntax};
use super::{Board, CubeOwner, Roll, Side};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The bytes that `digits` Base64 digits spell, as a little-endian string of bits.
fn decode(text: &str, digits: usize) -> Option<[u8; 11]> {
    let mut bytes = [0; 11];
    if text.len() != digits {
        return None;
    }
    for (place, digit) in text.bytes().enumerate() {
        let value = BASE64.iter().position(|&known| known == digit)? as u16;
        let [high, low] = (value << (10 - place * 6 % 8)).to_be_bytes();
        bytes[place * 6 / 8] |= high;
        bytes[place * 6 / 8 + 1] |= low;
    }
    Some(bytes)
}

fn bit(bytes: &[u8; 11], place: usize) -> u8 {
    bytes[place / 8] >> (place % 8) & 1
}

impl Board {
    /// Reads a Position ID of GNU Backgammon. A Match ID may follow a colon; it is checked and
    /// dropped, where [`Setup`] would keep it.
    pub fn from_position_id(text: &str) -> Result<Self, PositionError> {
        Setup::from_ids(text.trim()).map(|setup| setup.board)
    }
}

fn position_id(text: &str) -> Result<Board, PositionError> {
    let bytes =
        decode(text, 14).ok_or(Syntax("a Position ID is 14 letters, digits, + and / signs"))?;
    let mut counts = [[0; 25]; 2];
    let mut point = 0;
    let mut stray = bytes[10] != 0;
    for place in 0..80 {
        match (bit(&bytes, place), counts.as_flattened_mut().get_mut(point)) {
            (0, _) => point += 1,
            (_, Some(count)) => *count += 1,
            (_, None) => stray = true,
        }
    }
    let opponent = Side::new(&counts[0])?;
    let roller = Side::new(&counts[1])?;
    if stray {
        return Err(Syntax("the Position ID has stray bits after its last point"));
    }
    Board::new(roller, opponent)
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = [0_u8; 11];
        let mut place = 0;
        for &count in self.opponent().0.iter().chain(&self.roller().0) {
            for _ in 0..count {
                bytes[place / 8] |= 1 << (place % 8);
                place += 1;
            }
            place += 1;
        }
        (0..84).step_by(6).try_for_each(|at| {
            let pair = u16::from_be_bytes([bytes[at / 8], bytes[at / 8 + 1]]);
            f.write_char(BASE64[usize::from(pair >> (10 - at % 8) & 63)].into())
        })
    }
}

/// The state of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchScore {
    /// The points that win the match.
    pub length: u16,
    /// The roller's points.
    pub roller: u16,
    /// The opponent's points.
    pub opponent: u16,
}

/// A board, and whatever else its notation said.
///
/// It parses from a Position ID with or without a Match ID, from an XGID, or from chequers per
/// point, the roller's first: `0,1,0,0,1/0,1,1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The chequers.
    pub board: Board,
    /// Who may double; centred unless the notation says otherwise.
    pub cube: CubeOwner,
    /// The dice, if they have been rolled.
    pub roll: Option<Roll>,
    /// The score, unless it is a money game.
    pub score: Option<MatchScore>,
}

impl From<Board> for Setup {
    fn from(board: Board) -> Self {
        Self { board, cube: CubeOwner::Centred, roll: None, score: None }
    }
}

impl FromStr for Setup {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let text = text.trim();
        let label = |name: &str| {
            let (start, rest) = text.split_at_checked(name.len())?;
            start.eq_ignore_ascii_case(name).then_some(rest)
        };
        // Fourteen digits and slashes could be either, and a person means counts by them.
        let plain = |byte: u8| byte.is_ascii_digit() || b"/ -".contains(&byte);
        if let Some(rest) = label("XGID=") {
            Self::from_xgid(rest)
        } else if let Some(rest) = label("GNUbg ID:") {
            Self::from_ids(rest.trim_start())
        } else if text.split(':').count() > 2 {
            Self::from_xgid(text)
        } else if text.contains(',') || (text.contains('/') && text.bytes().all(plain)) {
            Self::from_counts(text)
        } else {
            Self::from_ids(text)
        }
    }
}

impl Setup {
    fn from_counts(text: &str) -> Result<Self, PositionError> {
        const RULE: PositionError =
            Syntax("chequer counts are two lists of numbers, such as 0,1,0,0,1/0,1,1");
        let side = |list: &str| {
            let mut counts = heapless::Vec::<u8, 25>::new();
            for count in list.split(',').map(str::trim) {
                if count.is_empty() || !count.bytes().all(|byte| byte.is_ascii_digit()) {
                    return Err(RULE);
                }
                let count = count.parse().map_err(|_| PositionError::TooManyChequers)?;
                counts.push(count).map_err(|_| Syntax("a side has only 24 points and the bar"))?;
            }
            Side::new(&counts)
        };
        let (roller, opponent) = text.split_once('/').ok_or(RULE)?;
        Board::new(side(roller)?, side(opponent)?).map(Self::from)
    }

    fn from_ids(text: &str) -> Result<Self, PositionError> {
        let Some((position, state)) = text.split_once([':', ' ']) else {
            return position_id(text).map(Self::from);
        };
        let board = position_id(position)?;
        let bytes = decode(state.trim_start(), 12)
            .ok_or(Syntax("a Match ID is 12 letters, digits, + and / signs"))?;
        let field = |at: usize, width: usize| {
            (0..width).fold(0, |value, n| value | u16::from(bit(&bytes, at + n)) << n)
        };
        let roller = field(6, 1);
        let cube = match field(4, 2) {
            2 | 3 => CubeOwner::Centred,
            owner if owner == roller => CubeOwner::Roller,
            _ => CubeOwner::Opponent,
        };
        let roll = match (field(15, 3) as u8, field(18, 3) as u8) {
            (0, 0) => None,
            (a, b) => Some(Roll::new(a, b).ok_or(Syntax("the Match ID has impossible dice"))?),
        };
        let points = |player: u16| field(36 + 15 * usize::from(player), 15);
        let score = MatchScore {
            length: field(21, 15),
            roller: points(roller),
            opponent: points(1 - roller),
        };
        Ok(Self { board, cube, roll, score: Some(score).filter(|score| score.length > 0) })
    }

    fn from_xgid(text: &str) -> Result<Self, PositionError> {
        const FIELDS: PositionError = Syntax("an XGID has a board and nine more fields");
        let mut fields = heapless::Vec::<&str, 10>::new();
        text.split(':').try_for_each(|field| fields.push(field)).map_err(|_| FIELDS)?;
        // Early releases of eXtreme Gammon leave out the last field, the highest cube.
        let [points, cube, owner, turn, dice, bottom, top, rules, length, ref limit @ ..] =
            fields[..]
        else {
            return Err(FIELDS);
        };
        let number = |field: &str| {
            field.parse::<u16>().map_err(|_| Syntax("an XGID's cube and scores are numbers"))
        };
        [cube, rules].iter().chain(limit).try_for_each(|field| number(field).map(drop))?;
        let mut sides = xgid_sides(points)?;
        let mut scores = [number(bottom)?, number(top)?];
        match turn {
            "1" => {}
            "-1" => _ = (sides.reverse(), scores.reverse()),
            _ => return Err(Syntax("an XGID's turn is 1 or -1")),
        }
        let cube = match owner {
            "0" => CubeOwner::Centred,
            "1" | "-1" if owner == turn => CubeOwner::Roller,
            "1" | "-1" => CubeOwner::Opponent,
            _ => return Err(Syntax("an XGID's cube owner is 0, 1 or -1")),
        };
        let roll = match dice {
            "00" | "D" | "B" | "R" => None,
            _ => Some(dice.parse()?),
        };
        let score = MatchScore { length: number(length)?, roller: scores[0], opponent: scores[1] };
        let board = Board::new(sides[0], sides[1])?;
        Ok(Self { board, cube, roll, score: Some(score).filter(|score| score.length > 0) })
    }
}

/// The bottom player, then the top one.
fn xgid_sides(points: &str) -> Result<[Side; 2], PositionError> {
    const RULE: PositionError = Syntax("an XGID's board is 26 characters: -, A to O and a to o");
    if points.len() != 26 {
        return Err(RULE);
    }
    let [mut bottom, mut top] = [[0; 25]; 2];
    for (place, letter) in points.bytes().enumerate() {
        match letter {
            b'-' => {}
            b'A'..=b'Z' if place > 0 => bottom[place - 1] = letter - b'A' + 1,
            b'a'..=b'z' if place < 25 => top[24 - place] = letter - b'a' + 1,
            b'A'..=b'Z' | b'a'..=b'z' => return Err(Syntax("a chequer is on the wrong bar")),
            _ => return Err(RULE),
        }
    }
    Ok([Side::new(&bottom)?, Side::new(&top)?])
}
