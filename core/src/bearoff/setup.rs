//! A board with its cube, its dice and its score.

use core::fmt;

use super::{Board, CubeOwner, Roll};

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

impl MatchScore {
    /// The score of a match that is still being played.
    pub fn new(length: u16, roller: u16, opponent: u16) -> Option<Self> {
        Some(Self { length, roller, opponent }).filter(|score| !score.is_over())
    }

    /// The points that the roller and the opponent still need.
    pub const fn away(&self) -> [u16; 2] {
        [self.length.saturating_sub(self.roller), self.length.saturating_sub(self.opponent)]
    }

    /// Whether a side has the points that win.
    pub fn is_over(&self) -> bool {
        self.away().contains(&0)
    }
}

/// A board, and whatever else its notation said.
///
/// It parses from a Position ID with or without a Match ID, from an XGID or an OGID, or from chequers per
/// point, the roller's first: `0,1,0,0,1/0,1,1`. The IDs may stand in other text, as GNU Backgammon
/// and eXtreme Gammon copy them.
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
    /// What the cube shows, before any pending double: 1, 2, 4 and so on.
    pub cube_value: u16,
    /// The most that the cube may show, if there is a limit.
    pub cube_limit: Option<u16>,
    /// Whether the roller has doubled, and the opponent has yet to answer.
    pub doubled: bool,
    /// Whether the game is marked as the Crawford game. See [`is_crawford`](Self::is_crawford).
    pub crawford: bool,
    /// For money: whether a gammon counts as one point while the cube is centred.
    pub jacoby: bool,
    /// For money: whether a player who is doubled may redouble at once and keep the cube.
    pub beavers: bool,
    /// Whether the roller is GNU Backgammon's player 0, or the top player of an XGID. It matters
    /// only to a match equity table for players of unequal strength.
    pub roller_is_player_0: bool,
}

impl From<Board> for Setup {
    fn from(board: Board) -> Self {
        Self {
            board,
            cube: CubeOwner::Centred,
            roll: None,
            score: None,
            cube_value: 1,
            cube_limit: None,
            doubled: false,
            crawford: false,
            jacoby: false,
            beavers: false,
            roller_is_player_0: false,
        }
    }
}

/// Why a player has no double to consider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ban {
    /// Nobody may double in the Crawford game.
    Crawford,
    /// The other player owns the cube.
    Owned,
    /// A win with the present cube wins the match, so a double cannot gain.
    Dead,
    /// The cube is at its limit.
    Limit,
}

impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Crawford => "it is the Crawford game",
            Self::Owned => "the opponent owns the cube",
            Self::Dead => "the cube is dead, since a win takes the match already",
            Self::Limit => "the cube is at its limit",
        })
    }
}

impl Setup {
    /// Whether the game is marked as the Crawford game, at a score where it can be.
    pub fn is_crawford(&self) -> bool {
        self.crawford && self.score.is_some_and(|score| score.away().contains(&1))
    }

    /// Why the roller has no double to consider, if it has none.
    pub fn ban(&self) -> Option<Ban> {
        self.ban_on(0, self.cube != CubeOwner::Opponent, self.cube_value.into())
    }

    /// The same for the roller (0) or the opponent (1) later in the game, when the cube shows
    /// `value`.
    pub(super) fn ban_on(&self, player: usize, has_access: bool, value: u32) -> Option<Ban> {
        if self.is_crawford() {
            Some(Ban::Crawford)
        } else if !has_access {
            Some(Ban::Owned)
        } else if self.score.is_some_and(|score| value >= score.away()[player].into()) {
            Some(Ban::Dead)
        } else {
            (!self.has_room_for(2 * value)).then_some(Ban::Limit)
        }
    }

    /// Whether a double of a cube that shows `value` may be beavered.
    pub(super) fn may_beaver(&self, value: u32) -> bool {
        self.beavers && self.score.is_none() && self.has_room_for(4 * value)
    }

    fn has_room_for(&self, value: u32) -> bool {
        self.cube_limit.is_none_or(|limit| value <= limit.into())
    }

    /// Whether a two-sided table's equities are the whole truth: it is a money game, with no gammon
    /// left and no limit. Beavers change nothing then, since a side that is behind never doubles.
    pub fn is_plain_money(&self) -> bool {
        self.score.is_none() && self.cube_limit.is_none() && !self.board.has_gammons()
    }
}
