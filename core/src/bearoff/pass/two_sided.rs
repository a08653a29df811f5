//! Two-sided equities in GNU Backgammon's arithmetic, sixteen opponents at a time.
//!
//! Sides are put in *rows* by their pips. Those with equal pips cannot move to each other, so a
//! *strip* of sixteen of them can be the opponents of one roller at once. A strip has two arrays
//! with a [`Lanes`] for each row: the *results* with that row to roll, and what is *left* to a side
//! that has just moved to that row. The second is the first seen from across the table.

use core::ops::Range;

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, u32x4};

use crate::bearoff::{Goal, Roll, Shape, Side};

/// The opponents in a strip.
pub const WIDTH: usize = 16;

/// `F` fields of signed equity, 1 or 4, against each opponent of a strip.
pub type Lanes<const F: usize> = [[i16; WIDTH]; F];

/// The distinct rows that each row can move to with each roll.
#[derive(Clone, Copy, Debug)]
pub struct Successors<'a> {
    /// Where each list starts in `rows`, at `21 * row + roll`, and where the last ends.
    pub starts: &'a [u32],
    /// The lists.
    pub rows: &'a [u32],
}

impl Successors<'_> {
    /// The list for a row and one of [`Roll::ALL`].
    #[inline(always)]
    pub fn of(&self, row: usize, roll: usize) -> &[u32] {
        let at = Roll::ALL.len() * row + roll;
        &self.rows[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}

/// Calls `each` with the rank after every play of a roll; some come more than once.
pub fn successors(shape: &Shape, side: &Side, roll: Roll, each: &mut dyn FnMut(u32)) {
    debug_assert!(shape.index(Goal::Bearoff, side).is_some());
    let points = usize::from(shape.points());
    side.for_each_play(roll, |play| each(crate::bearoff::rank::rank(&play.after().0[..points])));
}

/// Fills in one strip's `results` for `rollers`, from what is `left` at the rows with fewer pips.
/// Row 0 is the side with every chequer off, and it is alone in the strip whose `first` row it is.
pub fn solve<const F: usize>(
    successors: &Successors<'_>,
    first: usize,
    rollers: Range<usize>,
    left: &[Lanes<F>],
    results: &mut [Lanes<F>],
) {
    for row in rollers {
        if row == 0 || first == 0 {
            results[row] = [[if row == 0 { i16::MAX } else { i16::MIN }; WIDTH]; F];
            continue;
        }
        // Neighbouring equities are added as one number. The upper ones are also added alone, and
        // taking their sum away leaves that of the lower ones, as unsigned numbers.
        let (mut both, mut upper) = ([[u32x4::ZERO; 2]; F], [[u32x4::ZERO; 2]; F]);
        for (number, roll) in Roll::ALL.iter().enumerate() {
            let best = highest(successors.of(row, number), left);
            let doubling = u32::from(roll.ways() / 2);
            for field in 0..F {
                for half in 0..2 {
                    let pairs: u32x4 = cast(best[field][half] ^ i16x8::splat(i16::MIN));
                    both[field][half] += pairs << doubling;
                    upper[field][half] += pairs >> 16 << doubling;
                }
            }
        }
        // A float holds these sums exactly, and its quotient never rounds up to a whole number.
        let mean = |total: u32x4| -> u32x4 {
            let total = cast::<_, i32x4>(total) - i32x4::splat(36 << 15);
            cast((total.round_float() / f32x4::splat(36.0)).fast_trunc_int())
        };
        for field in 0..F {
            let half = |half: usize| {
                let both = both[field][half];
                let upper = upper[field][half];
                mean(both - (upper << 16)) & u32x4::splat(0xffff) | mean(upper) << 16
            };
            results[row][field] = cast([half(0), half(1)]);
        }
    }
}

#[inline(always)]
fn highest<const F: usize>(rows: &[u32], left: &[Lanes<F>]) -> [[i16x8; 2]; F] {
    let mut best = [[i16x8::splat(i16::MIN); 2]; F];
    for &row in rows {
        for (best, &next) in best.iter_mut().zip(&left[row as usize]) {
            let next: [i16x8; 2] = cast(next);
            *best = [best[0].max(next[0]), best[1].max(next[1])];
        }
    }
    best
}

/// Turns a tile round. `results` has one strip's rows against another strip; `left` receives that
/// other strip's rows against the first.
pub fn hand_over<const F: usize>(results: &[Lanes<F>], left: &mut [Lanes<F>]) {
    for (lane, result) in results.iter().enumerate().take(WIDTH) {
        let mut turned = [[0; WIDTH]; F];
        for at in 0..WIDTH {
            let fields = left_to_mover::<F>(core::array::from_fn(|field| result[field][at]));
            (0..F).for_each(|field| turned[field][at] = fields[field]);
        }
        for (at, left) in left.iter_mut().enumerate().take(WIDTH) {
            (0..F).for_each(|field| left[field][lane] = turned[field][at]);
        }
    }
}

/// The equities of the side that has just moved, from those of the side that rolls next. The fields
/// are: cubeless, own cube, centred cube, other's cube.
#[inline(always)]
pub fn left_to_mover<const F: usize>(next: [i16; F]) -> [i16; F] {
    let may_double = |keep: i16, given: i16| match given {
        _ if given < keep / 2 => keep,
        16383.. => i16::MAX,
        _ => given.wrapping_mul(2),
    };
    // `!e` is `-1 - e`, which swaps the ends of the range.
    core::array::from_fn(|field| match field {
        0 => !next[0],
        1 => !next[F - 1],
        _ => !may_double(next[F - field], next[F - 1]),
    })
}

/// A signed equity as files store it.
#[inline(always)]
pub const fn stored(equity: i16) -> u16 {
    equity as u16 ^ 0x8000
}
