//! Solving one race, with its cube, its score and its gammons.
//!
//! Without a double, a position is worth the mean over the rolls of its best successor. A player
//! who may double gets the larger of that and the least that the other can hold a double to. The
//! solver works this out for every pair of positions that lie ahead, from the end of the game back.
//! The result is exact unless those are a thinned [`Graph`].

mod ahead;
mod passes;
mod sides;
mod stakes;

use core::ops::ControlFlow;

use ahead::Ahead;
use passes::{Cells, LANES, Lanes, STRIP, Work};
use sides::{MOST_CHOICES, Sides};
pub use stakes::{Stakes, UnknownScore};

use super::race::Graph;
use super::{Board, CubeAdvice, Equities, HOME, Play, Roll, Side, Worth};
use crate::xiangqi::work::Room;

/// A race, and what it is played for.
#[derive(Clone, Debug)]
pub struct Problem<'g> {
    stakes: Stakes,
    /// The player with more positions ahead, so that the other's choices are few enough to keep.
    row_player: usize,
    /// The row player's chequers and the column player's.
    starts: [Side; 2],
    /// How many positions each has ahead.
    counts: [usize; 2],
    /// Those positions, unless they are all those of two sides at home.
    graphs: Option<[Graph<'g>; 2]>,
}

/// Why a problem was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// The memory is too small, or not aligned to four bytes.
    Memory,
    /// The caller said to stop.
    Stopped,
}

impl<'g> Problem<'g> {
    /// `None` unless both sides are home and neither has finished.
    pub fn new(board: &Board, stakes: Stakes) -> Option<Self> {
        let mut starts = [*board.roller(), *board.opponent()];
        if board.is_over() || starts.iter().any(|side| usize::from(side.highest()) > HOME) {
            return None;
        }
        let row_player = usize::from(sides::count(&starts[1]) > sides::count(&starts[0]));
        starts.rotate_left(row_player);
        Some(Self {
            stakes,
            row_player,
            starts,
            counts: starts.each_ref().map(sides::count),
            graphs: None,
        })
    }

    /// Any race that is not over, with the graphs of the roller and of the opponent.
    pub fn of_graphs(board: &Board, stakes: Stakes, mut graphs: [Graph<'g>; 2]) -> Self {
        let mut starts = [*board.roller(), *board.opponent()];
        let row_player = usize::from(graphs[1].positions() > graphs[0].positions());
        starts.rotate_left(row_player);
        graphs.rotate_left(row_player);
        Self {
            stakes,
            row_player,
            starts,
            counts: graphs.map(|graph| graph.positions()),
            graphs: Some(graphs),
        }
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
        let sides = || {
            Sides::room(&self.starts[0])
                + Sides::room(&self.starts[1])
                + Room::size::<u16>(self.counts[1] * MOST_CHOICES)
                + Room::size::<u32>(self.counts[1])
        };
        let lists = self.graphs.map_or_else(sides, |_| 0)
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

    /// The rows and the columns, with the choices of the columns and where each one's end.
    fn list<'m>(&'m self, room: &mut Room<'m>) -> Option<([Ahead<'m>; 2], &'m [u16], &'m [u32])> {
        if let Some(graphs @ [_, columns]) = self.graphs {
            return Some((graphs.map(Ahead::Listed), columns.choices, columns.ends));
        }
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
        Some(([Ahead::Home(rows), Ahead::Home(columns)], choices, ends))
    }

    /// Lists the positions, and fills the row in which the row player has won.
    fn prepare<'m>(&'m self, room: &mut Room<'m>) -> Option<Solved<'m>> {
        let ([rows, columns], choices, ends) = self.list(room)?;
        let moved = room.take(self.strips() * STRIP).ok()?;
        let table: &mut [Cells] = room.take(self.strips().checked_mul(rows.len())?).ok()?;
        let states = &self.stakes.states;
        for column in 0..columns.len() * states.len() {
            let loss = columns.loss(column / states.len());
            table[column / STRIP * rows.len()][column % STRIP] =
                states[column % states.len()].wins[self.row_player][loss];
        }
        let work =
            Work { table, rows: rows.len(), moved, choices, ends, row_player: self.row_player };
        Some(Solved { stakes: &self.stakes, problem: self, rows, columns, work, last_block: 0 })
    }
}

/// A solved game, as the side that is about to roll sees it.
pub struct Solved<'m> {
    problem: &'m Problem<'m>,
    stakes: &'m Stakes,
    rows: Ahead<'m>,
    columns: Ahead<'m>,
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
        let mut choices: [&[u16]; LANES] = [&[]; LANES];
        for (lane, room) in block[..count].iter_mut().enumerate() {
            choices[lane] = self.rows.choices(first + lane, room);
        }
        let states = &self.stakes.states;
        passes::roll_rows(&mut self.work, states, &choices[..count]);
        for (state, won) in states.iter().zip(&mut *self.work.moved) {
            for (lane, won) in won[..count].iter_mut().enumerate() {
                *won = state.wins[1 - self.work.row_player][self.rows.loss(first + lane)];
            }
        }
        passes::roll_columns(&mut self.work, states, first, count);
        count
    }

    /// What the row player has in a state of the cube, once it has moved.
    fn stored(&self, row: usize, position: usize, state: usize) -> f64 {
        let column = position * self.stakes.states.len() + state;
        self.work.table[column / STRIP * self.rows.len() + row][column % STRIP].into()
    }

    /// The roller's equity in a state of the cube, once it has moved to the position with this number.
    fn after(&self, number: usize, state: usize) -> f64 {
        if self.work.row_player == 0 {
            return self.stored(number, self.columns.len() - 1, state);
        }
        self.work.moved[number * self.stakes.states.len() + state]
            [self.rows.len() - 1 - self.last_block]
            .into()
    }

    fn roller(&self) -> &Ahead<'_> {
        if self.work.row_player == 0 { &self.rows } else { &self.columns }
    }

    /// The roller's equity without a double, in a state of the cube.
    fn no_double(&self, state: usize) -> f64 {
        let Ahead::Listed(graph) = self.roller() else {
            let after =
                |play: &Play| Some(self.after(self.roller().number_of(play.after())?, state));
            return mean_of_best(&self.problem.starts[self.work.row_player], after);
        };
        let mut choices = graph.choices_of(graph.positions() - 1);
        let best = |roll: Roll| {
            let (own, rest) = choices[1..].split_at(choices[0].into());
            choices = rest;
            let values = own.iter().map(|&number| self.after(number.into(), state));
            values.fold(f64::MIN, f64::max) * f64::from(roll.ways())
        };
        Roll::ALL.map(best).iter().sum::<f64>() / 36.0
    }

    /// What the roller has after one of its plays, with the cube as it stands. `None` if a thinned
    /// graph has left the play out.
    pub fn worth_of(&self, play: &Play) -> Option<Worth> {
        let number = self.roller().number_of(play.after())?;
        Some(self.stakes.worth(self.after(number, self.stakes.present)))
    }

    /// What to do with the cube.
    pub fn advice(&self) -> CubeAdvice {
        self.stakes.advice(|state| self.no_double(state))
    }

    /// The same for a later position of the game, with the cube as it stands, and what the roller has
    /// after each play there. Only the player with more positions ahead can be that roller, or at a
    /// tie the one of the start. `None` if the game cannot come to the position.
    pub fn later(&self, board: &Board) -> Option<(CubeAdvice, impl Fn(&Play) -> Option<Worth>)> {
        let opponent =
            self.columns.number_of(board.opponent()).filter(|_| self.work.row_player == 0)?;
        self.rows.number_of(board.roller())?;
        let after = move |play: &Play, state| {
            Some(self.stored(self.rows.number_of(play.after())?, opponent, state))
        };
        let advice =
            self.stakes.advice(|state| mean_of_best(board.roller(), |play| after(play, state)));
        Some((advice, move |play: &Play| {
            Some(self.stakes.worth(after(play, self.stakes.present)?))
        }))
    }

    /// What a two-sided table would hold for the game. The stakes must be
    /// [those of the tables](Stakes::of_tables).
    pub fn equities(&self) -> Equities {
        Equities::rounded(self.no_double(0), Some([1, 2, 3].map(|state| self.no_double(state))))
    }

    /// The cubeless field of the same, for the position after a play.
    pub fn equities_after(&self, play: &Play) -> Option<Equities> {
        Some(Equities::rounded(-self.after(self.roller().number_of(play.after())?, 0), None))
    }
}

/// The mean over the rolls of what a side's best play is worth.
fn mean_of_best(side: &Side, worth: impl Fn(&Play) -> Option<f64>) -> f64 {
    let best = |roll: Roll| {
        let mut best = f64::MIN;
        side.for_each_play(roll, |play| best = best.max(worth(play).unwrap_or(f64::MIN)));
        best * f64::from(roll.ways())
    };
    Roll::ALL.map(best).iter().sum::<f64>() / 36.0
}
