//! How hard a position is to win or to hold. docs/opponent.md gives the method.

use crate::xiangqi::advice::{History, Ranking};
use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Move, Position, Rulebook, Rules, Status, Wdl};

/// The plies for which a draw is to be held.
pub const HOLD_PLIES: usize = 20;

/// What a turn adds for the length alone: as much as if half of its moves were wrong.
const POINTS_OF_A_TURN: u32 = 10;

/// How hard it is for the side to move to keep its win or its draw along a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difficulty {
    /// The result that is to be kept.
    pub result: Wdl,
    /// The turns that count: all of a winner's, and those in which a draw can be lost.
    pub turns: u32,
    /// The turns in which just one of several moves is right.
    pub only_moves: u32,
    /// The measure itself. Each turn that counts adds 10, and 10 more for each halving of the share
    /// of its moves that are right. A draw that cannot be lost along the line has 0.
    pub points: u32,
}

impl Difficulty {
    /// That of playing the side to move's part in a `line` of legal moves, which keep the result: a
    /// winning [`line`](probe::line()), or a [`holding_line`]. A lost position has none.
    pub fn along<T: Tables>(
        tables: &mut T,
        start: &Position,
        line: &[Move],
    ) -> Result<Option<Self>, T::Error> {
        let result = probe::wdl(tables, start)?;
        if result == Wdl::Loss {
            return Ok(None);
        }
        let mut difficulty = Self { result, turns: 0, only_moves: 0, points: 0 };
        let mut position = *start;
        for &mv in line {
            if position.turn() == start.turn() {
                difficulty.add_turn(tables, &position)?;
            }
            position = position.after(mv);
        }
        Ok(Some(difficulty))
    }

    fn add_turn<T: Tables>(&mut self, tables: &mut T, position: &Position) -> Result<(), T::Error> {
        let (mut all, mut right) = (0, 0);
        for mv in position.moves() {
            all += 1;
            right += u8::from(probe::wdl(tables, &position.after(mv))?.reversed() >= self.result);
        }
        if self.result == Wdl::Win || right < all {
            self.turns += 1;
            self.only_moves += u32::from(right == 1 && all > 1);
            self.points += POINTS_OF_A_TURN + tenths_of_halvings(all, right);
        }
        Ok(())
    }
}

/// Ten times the binary logarithm of `all / right`, rounded down.
fn tenths_of_halvings(all: u8, right: u8) -> u32 {
    let tenth_power = |count: u8| u128::from(count.max(1)).pow(10);
    (tenth_power(all) / tenth_power(right)).ilog2()
}

/// How a drawn position goes on while each side [presses](Ranking::press) the other: for
/// [`HOLD_PLIES`], or until the game is over. It reads only results.
pub fn holding_line<T: Tables>(
    tables: &mut T,
    start: &Position,
    rules: Rules,
) -> Result<heapless::Vec<Move, HOLD_PLIES>, T::Error> {
    let mut line = heapless::Vec::new();
    while !line.is_full() && !Status::of(start, line.iter().copied(), None).is_over() {
        let history = History::new(start, &line, rules, Rulebook::Axf1);
        let mut ranking = Ranking::of(tables, history.position(), None)?;
        ranking.press(tables, &history);
        line.extend(ranking.best().map(|best| best.mv));
    }
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_halving_of_the_right_moves_is_ten_points() {
        let points = [(8, 8), (8, 4), (8, 1), (3, 2), (120, 1)];
        assert_eq!(points.map(|(all, right)| tenths_of_halvings(all, right)), [0, 10, 30, 5, 69]);
    }
}
