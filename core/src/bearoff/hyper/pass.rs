//! One sweep of a hypergammon table, a *row* at a time: one roller against every opponent.
//!
//! A row keeps the best value after one, two and three steps of each die. A roll's value then needs
//! one look for each chequer that can move, at a row with up to six pips fewer, and the opponents lie
//! in the lanes of a vector. A step may land on a chequer of the opponent. Such a pair of sides is no
//! position, so its place in the row is free, and is given the value after the hit, or
//! [`BLOCKED`] if there are two. So the vectors need to know nothing of hits.

use super::record::left_to_mover;
use super::{Record, Variant};
use crate::bearoff::contact::BAR;
use crate::bearoff::{Goal, Side};
use crate::cpu::tuned;

/// The opponents in one vector.
pub const LANES: usize = 16;

/// The value of steps that cannot be played. It is below every equity.
const BLOCKED: f32 = -100.0;

/// `N` values against each of [`LANES`] opponents.
pub type Block<const N: usize> = [[f32; LANES]; N];

/// What a row keeps for some opponents: the value with no step to make, and then for one, two and
/// three steps that of each die.
pub type Steps<const N: usize> = [Block<N>; 19];

const fn slot(steps: usize, die: usize) -> usize {
    if steps == 0 { 0 } else { 6 * steps - 5 + die }
}

/// One of the two halves of a table, which are swept apart since each has its own best plays.
pub trait Half<const N: usize> {
    /// Its values in a record.
    fn of(record: &Record) -> [f32; N];

    /// Puts its values into one.
    fn put(values: [f32; N], record: &mut Record);

    /// What the side that has just moved has, from the values of the side that is to roll.
    fn for_mover(values: [f32; N]) -> [f32; N];

    /// Keeps the better of two plays against each opponent.
    fn improve(best: &mut Block<N>, other: &Block<N>);

    /// [`solve_row`], with the best instructions that the processor has.
    fn solve(row: Row<'_, N>);
}

/// The four equities with a cube. Each has its own best play.
#[derive(Clone, Copy, Debug)]
pub struct Cubeful;

/// The equity without a cube, and under its best play the chances of the gammons and backgammons.
#[derive(Clone, Copy, Debug)]
pub struct Cubeless;

impl Half<4> for Cubeful {
    fn of(record: &Record) -> [f32; 4] {
        record.equities
    }

    fn put(values: [f32; 4], record: &mut Record) {
        record.equities = values;
    }

    #[inline(always)]
    fn for_mover(values: [f32; 4]) -> [f32; 4] {
        left_to_mover(values)
    }

    #[inline(always)]
    fn improve(best: &mut Block<4>, other: &Block<4>) {
        for (best, other) in best.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
            *best = if *other > *best { *other } else { *best };
        }
    }

    fn solve(row: Row<'_, 4>) {
        cubeful_row(row);
    }
}

impl Half<5> for Cubeless {
    fn of(record: &Record) -> [f32; 5] {
        let [_, gammon, backgammon, lose_gammon, lose_backgammon] = record.chances;
        [record.cubeless(), gammon, backgammon, lose_gammon, lose_backgammon]
    }

    fn put(
        [equity, gammon, backgammon, lose_gammon, lose_backgammon]: [f32; 5],
        record: &mut Record,
    ) {
        let win = (equity + 1.0 - gammon - backgammon + lose_gammon + lose_backgammon) / 2.0;
        record.chances = [win, gammon, backgammon, lose_gammon, lose_backgammon];
    }

    #[inline(always)]
    fn for_mover([equity, gammon, backgammon, lose_gammon, lose_backgammon]: [f32; 5]) -> [f32; 5] {
        [-equity, lose_gammon, lose_backgammon, gammon, backgammon]
    }

    #[inline(always)]
    fn improve(best: &mut Block<5>, other: &Block<5>) {
        let is_better = core::array::from_fn(|lane| other[0][lane] > best[0][lane]);
        replace_where(&is_better, best, other);
    }

    fn solve(row: Row<'_, 5>) {
        cubeless_row(row);
    }
}

tuned! {
    fn cubeful_row(row: Row<'_, 4>) {
        solve_row::<4, Cubeful>(row);
    }
}

tuned! {
    fn cubeless_row(row: Row<'_, 5>) {
        solve_row::<5, Cubeless>(row);
    }
}

#[inline(always)]
fn replace_where<const N: usize>(lanes: &[bool; LANES], values: &mut Block<N>, others: &Block<N>) {
    for (values, others) in values.iter_mut().zip(others) {
        let (old, new) = (*values, *others);
        *values = core::array::from_fn(|lane| if lanes[lane] { new[lane] } else { old[lane] });
    }
}

/// Takes the next best thing against each opponent that blocks the steps.
#[inline(always)]
fn or_else<const N: usize>(values: &mut Block<N>, others: &Block<N>) {
    let is_blocked = core::array::from_fn(|lane| values[0][lane] <= BLOCKED);
    replace_where(&is_blocked, values, others);
}

/// The sides that each die can take a side to, if no opponent is in the way.
pub fn steps_of(side: &Side) -> [heapless::Vec<Side, 3>; 6] {
    let highest = side.highest();
    let lowest = if highest == BAR { BAR } else { 1 };
    core::array::from_fn(|die| {
        let step = |from| {
            Some(side.moved(from, side.target(Goal::Bearoff, from, die as u8 + 1, highest)?))
        };
        (lowest..=highest).rev().filter_map(step).collect()
    })
}

/// An opponent that has a chequer on a point of the roller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// Its number.
    pub opponent: u16,
    /// Its number after the hit, or `None` if it holds the point.
    pub after_hit: Option<u16>,
}

/// The opponents that a chequer of the roller's meets on a point, 1 to 24.
pub fn overlaps(variant: Variant, point: u8) -> impl Iterator<Item = Overlap> {
    let theirs = BAR - point;
    (0..).zip(variant.all_sides()).filter_map(move |(opponent, side)| {
        let after_hit = match side.counts()[usize::from(theirs) - 1] {
            0 => return None,
            1 => variant.number(&side.moved(theirs, BAR)).map(|number| number as u16),
            _ => None,
        };
        Some(Overlap { opponent, after_hit })
    })
}

/// The work on one roller.
pub struct Row<'a, const N: usize> {
    /// Its number.
    pub roller: usize,
    /// The values of the side to roll, for each roller in turn and each opponent.
    pub table: &'a [[f32; N]],
    /// The number of sides.
    pub sides: usize,
    /// For each die, the rows of its [steps](steps_of).
    pub next: [heapless::Vec<&'a [Steps<N>], 3>; 6],
    /// The [overlaps] of each point that it has a chequer on.
    pub overlaps: heapless::Vec<&'a [Overlap], 3>,
    /// What is kept for the rollers with more pips.
    pub steps: &'a mut [Steps<N>],
    /// Its new values.
    pub values: &'a mut [Block<N>],
}

/// Fills a row's `steps` and `values`.
#[inline(always)]
pub fn solve_row<const N: usize, H: Half<N>>(row: Row<'_, N>) {
    let Row { roller, table, sides, next, overlaps, steps, values } = row;
    for (opponent, replies) in table.chunks_exact(sides).enumerate() {
        let unmoved = &mut steps[opponent / LANES][0];
        for (field, value) in unmoved.iter_mut().zip(H::for_mover(replies[roller])) {
            field[opponent % LANES] = value;
        }
    }
    for (block, (steps, values)) in steps.iter_mut().zip(values).enumerate() {
        if roller == 0 {
            // The last chequer is off, and the other steps are not needed.
            *steps = [steps[0]; 19];
        } else {
            *values = solve_block::<N, H>(&next, block, steps);
        }
    }
    for &Overlap { opponent, after_hit } in overlaps.into_iter().flatten() {
        let (block, lane) = (usize::from(opponent) / LANES, usize::from(opponent) % LANES);
        let Some(after_hit) = after_hit.map(usize::from) else {
            steps[block].as_flattened_mut().iter_mut().for_each(|field| field[lane] = BLOCKED);
            continue;
        };
        let hit: [[f32; N]; 19] = core::array::from_fn(|slot| {
            core::array::from_fn(|field| steps[after_hit / LANES][slot][field][after_hit % LANES])
        });
        for (field, &value) in steps[block].as_flattened_mut().iter_mut().zip(hit.as_flattened()) {
            field[lane] = value;
        }
    }
}

/// The best of one slot over the rows that a die leads to.
#[inline(always)]
fn best<const N: usize, H: Half<N>>(rows: &[&[Steps<N>]], block: usize, slot: usize) -> Block<N> {
    let Some((first, others)) = rows.split_first() else { return [[BLOCKED; LANES]; N] };
    let mut best = first[block][slot];
    for other in others {
        H::improve(&mut best, &other[block][slot]);
    }
    best
}

/// Fills the steps of one block but the first, and gives the mean over the rolls.
#[inline(always)]
fn solve_block<const N: usize, H: Half<N>>(
    next: &[heapless::Vec<&[Steps<N>], 3>; 6],
    block: usize,
    steps: &mut Steps<N>,
) -> Block<N> {
    let mut sum = [[0.0; LANES]; N];
    let mut add = |values: &Block<N>, ways: f32| {
        for (sum, value) in sum.as_flattened_mut().iter_mut().zip(values.as_flattened()) {
            *sum += ways * value;
        }
    };
    for high in 0..6 {
        for count in 1..4 {
            steps[slot(count, high)] = best::<N, H>(&next[high], block, slot(count - 1, high));
        }
        // As many steps of a double as can be played must be.
        let mut double = best::<N, H>(&next[high], block, slot(3, high));
        for count in (0..4).rev() {
            or_else(&mut double, &steps[slot(count, high)]);
        }
        add(&double, 1.0);
        for low in 0..high {
            // Both dice if they can be played, or else the higher, or else the lower.
            let mut both = best::<N, H>(&next[high], block, slot(1, low));
            H::improve(&mut both, &best::<N, H>(&next[low], block, slot(1, high)));
            for fewer in [slot(1, high), slot(1, low), 0] {
                or_else(&mut both, &steps[fewer]);
            }
            add(&both, 2.0);
        }
    }
    sum.map(|field| field.map(|sum| sum / 36.0))
}
