//! A whole game between two players, as a record of a match replays it.

use core::fmt;

use super::contact::{self, StepError};
use super::{Board, CubeOwner, MatchScore, PositionError, Roll, Setup, Side};

/// What a game is played for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// The points that win the match, or 0 for money.
    pub length: u16,
    /// Each player's points before the game.
    pub points: [u16; 2],
    /// Whether it is the Crawford game.
    pub crawford: bool,
    /// Whether the Jacoby rule is played, for money.
    pub jacoby: bool,
    /// Whether beavers are, for money.
    pub beavers: bool,
    /// The most that the cube may show.
    pub cube_limit: Option<u16>,
}

/// Why something cannot happen next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameError {
    /// A chequer cannot go there.
    Step(StepError),
    /// The sides are no position.
    Position(PositionError),
    /// It breaks the rule that is given here.
    Rule(&'static str),
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(error) => error.fmt(f),
            Self::Position(error) => error.fmt(f),
            Self::Rule(rule) => f.write_str(rule),
        }
    }
}

impl core::error::Error for GameError {}

/// The chequers and the cube. The players are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    /// What it is played for.
    pub terms: Terms,
    /// Each player's chequers.
    pub sides: [Side; 2],
    /// What the cube shows.
    pub cube: u16,
    /// Who owns it.
    pub owner: Option<usize>,
    /// Who has doubled, while the other has yet to answer.
    pub doubler: Option<usize>,
}

impl Game {
    /// Each side at the start of backgammon.
    pub const START: Side =
        Side([0, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0]);
    /// And of Nackgammon.
    pub const NACKGAMMON: Side =
        Side([0, 0, 0, 0, 0, 4, 0, 3, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 0]);

    /// A game in which both sides start so, with a centred cube.
    pub fn new(terms: Terms, start: Side) -> Self {
        Self { terms, sides: [start; 2], cube: 1, owner: None, doubler: None }
    }

    /// The game as a player sees it who is about to roll.
    pub fn setup(&self, player: usize) -> Result<Setup, GameError> {
        let Terms { length, points, crawford, jacoby, beavers, cube_limit } = self.terms;
        let board =
            Board::new(self.sides[player], self.sides[1 - player]).map_err(GameError::Position)?;
        let score = MatchScore::new(length, points[player], points[1 - player]);
        if length > 0 && score.is_none() {
            return Err(GameError::Rule("the score says that the match is over"));
        }
        Ok(Setup {
            cube: match self.owner {
                None => CubeOwner::Centred,
                Some(owner) if owner == player => CubeOwner::Roller,
                Some(_) => CubeOwner::Opponent,
            },
            score,
            cube_value: self.cube,
            cube_limit,
            crawford,
            jacoby: jacoby && length == 0,
            beavers: beavers && length == 0,
            roller_is_player_0: player == 0,
            ..board.into()
        })
    }

    /// Moves a player's chequers, from and to its own points, and says whether that is a legal play of
    /// the roll. One that is not still stands, as it does over the board if nobody notices.
    pub fn play(
        &mut self,
        player: usize,
        roll: Roll,
        steps: &[(u8, u8)],
    ) -> Result<bool, GameError> {
        let board = self.setup(player)?.board;
        if board.is_over() {
            return Err(GameError::Rule("the game is over"));
        } else if self.doubler.is_some() {
            return Err(GameError::Rule("a double has not been answered"));
        }
        let mut sides = [*board.roller(), *board.opponent()];
        // A chequer may go on from where a later step brings it, so the highest go first.
        for point in (0..=u8::MAX).rev().filter(|point| steps.iter().any(|step| step.0 == *point)) {
            for &(from, to) in steps.iter().filter(|step| step.0 == point) {
                contact::step(&mut sides, from, to).map_err(GameError::Step)?;
            }
        }
        let mut is_legal = false;
        contact::for_each_turn(&board, roll, |turn| is_legal |= turn.sides == sides);
        sides.rotate_left(player);
        self.sides = sides;
        Ok(is_legal)
    }

    /// A player doubles.
    pub fn double(&mut self, player: usize) -> Result<(), GameError> {
        if self.owner == Some(1 - player) || self.doubler.is_some() {
            return Err(GameError::Rule("the player who doubles does not have the cube"));
        }
        self.doubler = Some(player);
        Ok(())
    }

    /// Takes the pending double, and with it so many immediate redoubles: one for a beaver.
    pub fn take(&mut self, player: usize, redoubles: u32) -> Result<(), GameError> {
        if self.doubler.take() != Some(1 - player) {
            return Err(GameError::Rule("there is no double to answer"));
        }
        let cube = 2_u16
            .checked_pow(redoubles.saturating_add(1))
            .and_then(|factor| self.cube.checked_mul(factor));
        self.cube = cube.ok_or(GameError::Rule("the cube is too high"))?;
        self.owner = Some(player);
        Ok(())
    }
}
