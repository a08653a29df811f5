//! What is kept of a solved race.

use std::collections::HashMap;

use canju_core::bearoff::solver::Solved;

use super::plays::distinct_plays;
use super::{Board, CubeAdvice, Play, Roll, Side, Worth};

/// How far a solution's equities may be from the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Accuracy {
    /// Only by rounding.
    Exact,
    /// It is an estimate, and nine in ten of its kind are off by less than this.
    Usually(f64),
}

/// The cube decision of a solved game, and the worth of its plays.
#[derive(Clone, Debug)]
pub struct Solution {
    board: Board,
    cube: CubeAdvice,
    /// By the roller's chequers afterwards.
    plays: HashMap<Side, Worth>,
    accuracy: Accuracy,
}

impl Solution {
    pub(super) fn new(
        board: &Board,
        solved: &Solved<'_>,
        rolls: &[Roll],
        accuracy: Accuracy,
    ) -> Self {
        let mut plays = HashMap::new();
        for &roll in rolls {
            board.roller().for_each_play(roll, |play| {
                if !plays.contains_key(play.after()) {
                    plays.extend(solved.worth_of(play).map(|worth| (*play.after(), worth)));
                }
            });
        }
        Self { board: *board, cube: solved.advice(), plays, accuracy }
    }

    /// What to do with the cube before the roll.
    pub fn cube(&self) -> &CubeAdvice {
        &self.cube
    }

    /// Whether it is exact.
    pub fn accuracy(&self) -> Accuracy {
        self.accuracy
    }

    /// What the roller has after a play, with the cube as it stands. `None` if it is not its play. An
    /// estimate has only the plays of the roll that it was asked for.
    pub fn worth_of(&self, play: &Play) -> Option<Worth> {
        self.plays.get(play.after()).copied()
    }

    /// The distinct plays of a roll, best first.
    pub fn plays(&self, roll: Roll) -> Vec<(Play, Worth)> {
        let plays = distinct_plays(&self.board, roll).into_iter();
        let mut plays: Vec<_> =
            plays.filter_map(|found| Some((found.play, self.worth_of(&found.play)?))).collect();
        plays.sort_by_key(|(play, worth)| (worth.order(), play.after().chequers()));
        plays
    }
}
