//! OGIDs, as OpenGammon and AnkiGammon write them:
//! `white:black:cube:dice:colour:state:white's score:black's score:length:move number`.

use super::PositionError::{self, Syntax};
use super::{Board, CubeOwner, MatchScore, Setup, Side};

/// Whether a text without a label has an OGID's cube as its third field.
pub(super) fn is_ogid(text: &str) -> bool {
    let cube = text.split(':').nth(2).unwrap_or_default().as_bytes();
    matches!(cube, [b'W' | b'B' | b'N', b'0'..=b'9', .., b'A'..=b'Z']) && cube.len() <= 4
}

/// A character is a chequer, on a point that Black counts from its own home board.
fn side(text: &str, is_white: bool) -> Result<Side, PositionError> {
    let mut counts = [0_u8; 25];
    for letter in text.chars() {
        let point =
            letter.to_digit(26).ok_or(Syntax("an OGID's chequers are 0 to 9 and a to p"))? as usize;
        let own = if is_white { 25 - point } else { point };
        let count =
            counts.get_mut(own.wrapping_sub(1)).ok_or(Syntax("a chequer is on the wrong bar"))?;
        *count = count.saturating_add(1);
    }
    Side::new(&counts)
}

impl Setup {
    /// Reads an OGID without its label.
    pub(super) fn from_ogid(text: &str) -> Result<Self, PositionError> {
        if text.split(':').count() > 11 || !is_ogid(text) {
            return Err(Syntax(
                "an OGID has two lists of chequers, a cube such as N0N, and up to eight more fields",
            ));
        }
        let field = |place: usize| text.split(':').nth(place).unwrap_or_default();
        let number = |text: &str| match text {
            "" => Ok(0),
            _ => text.parse::<u16>().or(Err(Syntax("an OGID's cube and scores are numbers"))),
        };
        let (owner, cube) = field(2).split_at(1);
        let (turns, action) = cube.split_at(cube.len() - 1);
        let doubled = action == "O";
        // The colour is that of the last to act, and a double is an act.
        let white_rolls = match field(4) {
            "W" => doubled,
            "B" => !doubled,
            _ => {
                return Err(Syntax(
                    "an OGID's fifth field is W or B, for the side that moved last",
                ));
            }
        };
        let mut sides = [side(field(0), true)?, side(field(1), false)?];
        let mut points = [number(field(6))?, number(field(7))?];
        if !white_rolls {
            sides.reverse();
            points.reverse();
        }
        // A letter may follow the length: C in the Crawford game, L after it.
        let (length, stage) =
            field(8).split_at(field(8).find(['C', 'L']).unwrap_or(field(8).len()));
        let score = MatchScore { length: number(length)?, roller: points[0], opponent: points[1] };
        Ok(Self {
            cube: match owner {
                "N" => CubeOwner::Centred,
                _ if (owner == "W") == white_rolls => CubeOwner::Roller,
                _ => CubeOwner::Opponent,
            },
            roll: Some(field(3))
                .filter(|dice| !matches!(*dice, "" | "00"))
                .map(str::parse)
                .transpose()?,
            score: (score.length > 0).then_some(score),
            cube_value: 1_u16
                .checked_shl(number(turns)?.into())
                .ok_or(Syntax("an OGID's cube is a power of 2, 0 to 15"))?,
            doubled,
            crawford: score.length > 0 && stage.starts_with('C'),
            roller_is_player_0: white_rolls,
            ..Board::new(sides[0], sides[1])?.into()
        })
    }
}
