//! The two passes that solve a block of rows.
//!
//! One player's positions are the *rows* of a table, and the other's, each in every state of the
//! cube, its *columns*. The table keeps what the row player has once it has moved. Rows that cannot
//! move to each other make a block, which is solved in two passes: with the row player to roll, a
//! row at a time along the columns; then with the column player to roll, a column at a time with
//! the block's rows in the lanes of a vector. Only the second pass's results are kept.

use super::super::Roll;
use super::sides::Choices;
use super::stakes::{MOST_STATES, Raise, State};
use crate::cpu::tuned;

/// The most rows in a block.
pub(super) const LANES: usize = 16;

/// A value for each row of a block.
pub(super) type Lanes = [f32; LANES];

/// The table is cut into strips of this many columns, so that the rows of one lie close together.
pub(super) const STRIP: usize = 64;

/// One row of one strip.
pub(super) type Cells = [f32; STRIP];

/// Unlike `f32::max`, which minds NaN, this is one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The mean over the rolls of the best value that each can reach.
#[inline(always)]
fn mean_of_best<'v, const N: usize>(
    mut choices: &Choices,
    values: impl Fn(usize) -> &'v [f32],
) -> [f32; N] {
    let mut sum = [0.0; N];
    for roll in Roll::ALL {
        let (list, rest) = choices[1..].split_at(choices[0].into());
        choices = rest;
        let mut best = [0.0; N];
        best.copy_from_slice(&values(list[0].into())[..N]);
        for &position in &list[1..] {
            let values = &values(position.into())[..N];
            for n in 0..N {
                best[n] = larger(best[n], values[n]);
            }
        }
        let ways = f32::from(roll.ways());
        for n in 0..N {
            sum[n] += ways * best[n];
        }
    }
    // A division keeps a certain result exact.
    for value in &mut sum {
        *value /= 36.0;
    }
    sum
}

/// Turns what `player` has without a double, in each state, into what the other player has once
/// `player` has used the cube as well as it can.
#[inline(always)]
fn use_cube(states: &[State], player: usize, no_double: &[Lanes], other: &mut [Lanes]) {
    for ((state, waiting), other) in states.iter().zip(no_double).zip(other) {
        let mut doubled = [f32::MIN; LANES];
        if let Some(double) = &state.doubles[player] {
            doubled = [state.wins[player][0]; LANES];
            for Raise { state, scale } in [double.taken, double.beavered.unwrap_or(double.taken)] {
                for (least, value) in doubled.iter_mut().zip(&no_double[state]) {
                    *least = smaller(*least, scale * value);
                }
            }
        }
        for lane in 0..LANES {
            other[lane] = -larger(waiting[lane], doubled[lane]);
        }
    }
}

/// What the passes work on.
pub(super) struct Work<'m> {
    /// The rows of each strip in turn.
    pub(super) table: &'m mut [Cells],
    pub(super) rows: usize,
    /// For each column and each row of the block, what the column player has once it has moved.
    pub(super) moved: &'m mut [Lanes],
    /// The choices of each of the column player's positions but the first, and where each ends.
    pub(super) choices: &'m Choices,
    pub(super) ends: &'m [u32],
    pub(super) row_player: usize,
}

tuned! {
    /// The row player rolls. Fills `moved`, but for the columns in which the game is over.
    pub(super) fn roll_rows(work: &mut Work<'_>, states: &[State], block: &[&Choices]) {
        let (strips, _) = work.moved.as_chunks_mut::<STRIP>();
        for (strip, moved) in work.table.chunks_exact(work.rows).zip(strips) {
            for (lane, choices) in block.iter().enumerate() {
                let means: Cells = mean_of_best(choices, |row| &strip[row]);
                for (column, mean) in moved.iter_mut().zip(means) {
                    column[lane % LANES] = mean;
                }
            }
        }
        let mut no_double = [[0.0; LANES]; MOST_STATES];
        for position in work.moved.chunks_exact_mut(states.len()) {
            no_double[..states.len()].copy_from_slice(position);
            use_cube(states, work.row_player, &no_double, position);
        }
    }
}

/// Solves `N / LANES` states of one position at once.
#[inline(always)]
fn roll_states<const N: usize>(choices: &Choices, moved: &[f32], stride: usize, into: &mut [f32]) {
    into[..N].copy_from_slice(&mean_of_best::<N>(choices, |position| &moved[position * stride..]));
}

tuned! {
    /// The column player rolls. Fills `count` rows of the table from `first`.
    pub(super) fn roll_columns(work: &mut Work<'_>, states: &[State], first: usize, count: usize) {
        let stride = states.len() * LANES;
        let [mut no_double, mut results] = [[[0.0; LANES]; MOST_STATES]; 2];
        let mut column = states.len();
        for ends in work.ends.windows(2) {
            let choices = &work.choices[ends[0] as usize..ends[1] as usize];
            for state in (0..states.len()).step_by(4) {
                let moved = work.moved[state..].as_flattened();
                let into = no_double[state..].as_flattened_mut();
                match states.len() - state {
                    1 => roll_states::<LANES>(choices, moved, stride, into),
                    2 => roll_states::<{ 2 * LANES }>(choices, moved, stride, into),
                    3 => roll_states::<{ 3 * LANES }>(choices, moved, stride, into),
                    _ => roll_states::<{ 4 * LANES }>(choices, moved, stride, into),
                }
            }
            use_cube(states, 1 - work.row_player, &no_double, &mut results);
            for values in &results[..states.len()] {
                let rows = &mut work.table[column / STRIP * work.rows + first..][..count];
                for (row, &value) in rows.iter_mut().zip(values) {
                    row[column % STRIP] = value;
                }
                column += 1;
            }
        }
    }
}
