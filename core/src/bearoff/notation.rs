//! Position IDs, Match IDs, XGIDs and plain chequer counts.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::PositionError::{self, Syntax};
use super::{Board, CubeOwner, MatchScore, Roll, Setup, Side, ogid, paste};

/// The limit that eXtreme Gammon writes when none was chosen, as a power of two.
const USUAL_LIMIT: u16 = 10;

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

impl FromStr for Setup {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let setup =
            Self::from_bare(text.trim()).or_else(|error| paste::find(text).ok_or(error)?)?;
        match setup.score {
            Some(score) if score.roller.max(score.opponent) > score.length => {
                Err(Syntax("a player has more points than the match is long"))
            }
            _ => Ok(setup),
        }
    }
}

impl Setup {
    /// Reads a text that is a position and nothing else.
    fn from_bare(text: &str) -> Result<Self, PositionError> {
        let label = |name: &str| {
            let (start, rest) = text.split_at_checked(name.len())?;
            start.eq_ignore_ascii_case(name).then_some(rest)
        };
        // Fourteen digits and slashes could be either, and a person means counts by them.
        let plain = |byte: u8| byte.is_ascii_digit() || b"/ -".contains(&byte);
        if let Some(rest) = label("XGID=") {
            Self::from_xgid(rest)
        } else if let Some(rest) = label("OGID=").or(ogid::is_ogid(text).then_some(text)) {
            Self::from_ogid(rest)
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
        match text.split_once([':', ' ']) {
            Some((position, state)) => Self::from_id_pair(position, Some(state)),
            None => Self::from_id_pair(text, None),
        }
    }

    /// Reads a Position ID, and a Match ID if there is one.
    pub(super) fn from_id_pair(position: &str, state: Option<&str>) -> Result<Self, PositionError> {
        let board = position_id(position)?;
        let Some(state) = state else { return Ok(board.into()) };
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
        let is_match = score.length > 0;
        Ok(Self {
            cube,
            roll,
            score: is_match.then_some(score),
            cube_value: 1 << field(0, 4),
            doubled: field(12, 1) == 1,
            crawford: is_match && field(7, 1) == 1,
            jacoby: !is_match && field(66, 1) == 0,
            roller_is_player_0: roller == 0,
            ..board.into()
        })
    }

    /// Reads an XGID without its label.
    pub(super) fn from_xgid(text: &str) -> Result<Self, PositionError> {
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
        let (turns, rules) = (number(cube)?, number(rules)?);
        let limit = limit.first().map(|&field| number(field)).transpose()?;
        let power = |turns: u16| 1_u16.checked_shl(turns.into());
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
        let is_match = score.length > 0;
        Ok(Self {
            board: Board::new(sides[0], sides[1])?,
            cube,
            roll,
            score: is_match.then_some(score),
            cube_value: power(turns).ok_or(Syntax("an XGID's cube is a power of 2, 0 to 15"))?,
            // The usual limit stands for none, until the cube comes near it.
            cube_limit: limit.filter(|&limit| limit < USUAL_LIMIT || turns >= 5).and_then(power),
            doubled: matches!(dice, "D" | "B" | "R"),
            crawford: is_match && rules & 1 != 0,
            jacoby: !is_match && rules & 1 != 0,
            beavers: !is_match && rules & 2 != 0,
            roller_is_player_0: turn == "-1",
        })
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
