//! Solving one bearoff exactly, with its cube, its score and its gammons.
//!
//! Without a double, a position is worth the mean over the rolls of its best successor. A player
//! who may double gets the larger of that and the least that the other can hold a double to. The
//! solver works this out for every pair of positions that lie ahead, from the end of the game back.

mod passes;
mod sides;
mod stakes;

use core::ops::ControlFlow;

use passes::{Cells, LANES, Lanes, STRIP, Work};
use sides::{MOST_CHOICES, Sides};
use stakes::Raise;
pub use stakes::{Stakes, UnknownScore};

use super::{Board, CubeAdvice, Equities, HOME, Play, Roll, Side, Worth};
use crate::xiangqi::work::Room;

/// A game in which both sides are home, and what it is played for.
#[derive(Clone, Debug)]
pub struct Problem {
    stakes: Stakes,
    /// The player with more positions ahead, so that the other's choices are few enough to keep.
    row_player: usize,
    /// The row player's chequers and the column player's.
    starts: [Side; 2],
    /// How many positions each has ahead.
    counts: [usize; 2],
}

/// Why a problem was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// The memory is too small, or not aligned to four bytes.
    Memory,
    /// The caller said to stop.
    Stopped,
}

impl Problem {
    /// `None` unless both sides are home and neither has finished.
    pub fn new(board: &Board, stakes: Stakes) -> Option<Self> {
        let mut starts = [*board.roller(), *board.opponent()];
        if board.is_over() || starts.iter().any(|side| usize::from(side.highest()) > HOME) {
            return None;
        }
        let row_player = usize::from(sides::count(&starts[1]) > sides::count(&starts[0]));
        starts.rotate_left(row_player);
        Some(Self { stakes, row_player, starts, counts: starts.each_ref().map(sides::count) })
    }

    /// The pairs of positions that are solved.
    pub fn pairs(&self) -> u64 {
        self.counts[0] as u64 * self.counts[1] as u64
    }

    /// The values that are worked out: one for each pair in each state of the cube.
    pub fn values(&self) -> u64 {
        self.pairs() * self.stakes.states.len() as u64
    }

    fn strips(&self) -> usize {
        (self.counts[1] * self.stakes.states.len()).div_ceil(STRIP)
    }

    /// The bytes that [`solve`](Self::solve) needs. It is fastest if they start on a cache line.
    pub fn memory(&self) -> u64 {
        let lists = Sides::room(&self.starts[0])
            + Sides::room(&self.starts[1])
            + Room::size::<u16>(self.counts[1] * MOST_CHOICES)
            + Room::size::<u32>(self.counts[1])
            + Room::size::<[u16; MOST_CHOICES]>(LANES)
            + Room::size::<Lanes>(self.strips() * STRIP);
        lists as u64 + self.strips() as u64 * self.counts[0] as u64 * size_of::<Cells>() as u64
    }

    /// Solves the game in `memory`, whatever that holds. `progress` is told how many of the
    /// [`values`](Self::values) are done.
    pub fn solve<'m>(
        &'m self,
        memory: &'m mut [u8],
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Solved<'m>, Unsolved> {
        let room = &mut Room::new(memory);
        let mut solved = self.prepare(room).ok_or(Unsolved::Memory)?;
        let block = room.take(LANES).or(Err(Unsolved::Memory))?;
        let mut first = 1;
        while first < self.counts[0] {
            solved.last_block = first;
            first += solved.solve_block(first, block);
            if progress(self.values() / self.counts[0] as u64 * first as u64).is_break() {
                return Err(Unsolved::Stopped);
            }
        }
        Ok(solved)
    }

    /// Lists the positions, and fills the row in which the row player has won.
    fn prepare<'m>(&'m self, room: &mut Room<'m>) -> Option<Solved<'m>> {
        let rows = Sides::new(&self.starts[0], room)?;
        let mut columns = Sides::new(&self.starts[1], room)?;
        let choices = room.take(columns.len() * MOST_CHOICES).ok()?;
        let ends: &mut [u32] = room.take(columns.len()).ok()?;
        ends[0] = 0;
        for position in 1..columns.len() {
            let start = ends[position - 1];
            ends[position] =
                start + columns.choices(position, &mut choices[start as usize..]) as u32;
        }
        let moved = room.take(self.strips() * STRIP).ok()?;
        let table: &mut [Cells] = room.take(self.strips().checked_mul(rows.len())?).ok()?;
        let states = &self.stakes.states;
        for column in 0..columns.len() * states.len() {
            let gammon = columns.can_lose_gammon(column / states.len());
            table[column / STRIP * rows.len()][column % STRIP] =
                states[column % states.len()].wins[self.row_player][usize::from(gammon)];
        }
        let work =
            Work { table, rows: rows.len(), moved, choices, ends, row_player: self.row_player };
        Some(Solved { stakes: &self.stakes, problem: self, rows, columns, work, last_block: 0 })
    }
}

/// A solved game, as the side that is about to roll sees it.
pub struct Solved<'m> {
    problem: &'m Problem,
    stakes: &'m Stakes,
    rows: Sides<'m>,
    columns: Sides<'m>,
    work: Work<'m>,
    /// The first row of the block that `work` was last used for.
    last_block: usize,
}

impl Solved<'_> {
    /// Solves a block of rows from `first`, and returns how many it has.
    fn solve_block(&mut self, first: usize, block: &mut [[u16; MOST_CHOICES]]) -> usize {
        // A roll that does not end the game takes two pips or more.
        let most_pips = self.rows.pips(first) + 1;
        let rows = (first..self.rows.len()).take(LANES);
        let count = rows.take_while(|&row| self.rows.pips(row) <= most_pips).count();
        for (lane, choices) in block[..count].iter_mut().enumerate() {
            self.rows.choices(first + lane, choices);
        }
        let states = &self.stakes.states;
        passes::roll_rows(&mut self.work, states, &block[..count]);
        for (state, won) in states.iter().zip(&mut *self.work.moved) {
            for (lane, won) in won[..count].iter_mut().enumerate() {
                let gammon = self.rows.can_lose_gammon(first + lane);
                *won = state.wins[1 - self.work.row_player][usize::from(gammon)];
            }
        }
        passes::roll_columns(&mut self.work, states, first, count);
        count
    }

    /// The roller's equity after a play, in a state of the cube.
    fn after(&self, play: &Play, state: usize) -> f64 {
        let states = self.stakes.states.len();
        f64::from(if self.work.row_player == 0 {
            let column = (self.columns.len() - 1) * states + state;
            let row = self.rows.number_of(play.after());
            self.work.table[column / STRIP * self.rows.len() + row][column % STRIP]
        } else {
            let column = self.columns.number_of(play.after()) * states + state;
            self.work.moved[column][self.rows.len() - 1 - self.last_block]
        })
    }

    /// The roller's equity without a double, in a state of the cube.
    fn no_double(&self, state: usize) -> f64 {
        let roller = self.problem.starts[self.work.row_player];
        let best = |roll: Roll| {
            let mut best = f64::MIN;
            roller.for_each_play(roll, |play| best = best.max(self.after(play, state)));
            best * f64::from(roll.ways())
        };
        Roll::ALL.map(best).iter().sum::<f64>() / 36.0
    }

    /// What the roller has after one of its plays, with the cube as it stands.
    pub fn worth_of(&self, play: &Play) -> Worth {
        self.stakes.worth(self.after(play, self.stakes.present))
    }

    /// What to do with the cube.
    pub fn advice(&self) -> CubeAdvice {
        let double = self.stakes.states[self.stakes.present].doubles[0];
        let raised =
            |raise: Raise| self.stakes.worth(f64::from(raise.scale) * self.no_double(raise.state));
        CubeAdvice {
            no_double: self.stakes.worth(self.no_double(self.stakes.present)),
            double_take: double.map(|double| raised(double.taken)),
            double_pass: double.map(|_| self.stakes.worth(1.0)),
            double_beaver: double.and_then(|double| double.beavered).map(raised),
            redouble: self.stakes.redouble,
        }
    }

    /// What a two-sided table would hold for the game, or only its cubeless field for the position
    /// after a play. The stakes must be [those of the tables](Stakes::of_tables).
    pub fn equities(&self, play: Option<&Play>) -> Equities {
        match play {
            Some(play) => Equities::rounded(-self.after(play, 0), None),
            None => {
                Equities::rounded(self.no_double(0), Some([1, 2, 3].map(|n| self.no_double(n))))
            }
        }
    }
}
