//! Match equity tables: the chance of winning a match from each score.

mod kazaross;

pub use kazaross::NOTICE;

/// A table's values. Scores are given by the points that each player still needs, from 1.
#[derive(Clone, Copy, Debug)]
pub struct MatchEquities<'a> {
    /// The rows of `before`, and the values in each.
    pub length: usize,
    /// Player 0's chance up to the Crawford game: a row for each of its scores, and a column for
    /// each of player 1's.
    pub before: &'a [f64],
    /// Each player's chance as the trailer, after the Crawford game.
    pub after: [&'a [f64]; 2],
}

impl MatchEquities<'_> {
    /// The table that GNU Backgammon and eXtreme Gammon use by default.
    pub const KAZAROSS_XG2: MatchEquities<'static> =
        MatchEquities { length: 25, before: &kazaross::BEFORE, after: [&kazaross::AFTER; 2] };

    /// Player 0's chance once `winner` has won `points` in a game that began at `away`. `None` if
    /// the table does not reach the new score.
    pub fn after_game(&self, mut away: [u16; 2], winner: usize, points: u32) -> Option<f64> {
        let crawford_is_over = away.contains(&1);
        away[winner] = u32::from(away[winner]).saturating_sub(points) as u16;
        match away.map(usize::from) {
            [0, _] => Some(1.0),
            [_, 0] => Some(0.0),
            [1, second] if crawford_is_over => Some(1.0 - self.after[1].get(second - 1)?),
            [first, 1] if crawford_is_over => self.after[0].get(first - 1).copied(),
            [first, second] if first.max(second) > self.length => None,
            [first, second] => self.before.get((first - 1) * self.length + second - 1).copied(),
        }
    }
}
