//! What a one-sided table stores for a position, in GNU Backgammon's arithmetic.

use bytemuck::cast;
use wide::{f32x4, i32x4, u32x4};

use crate::bearoff::{Distribution, Roll};

/// The rolls that a position needs, in some representation.
pub trait Value: Copy + PartialEq + Send + Sync {
    /// No roll is needed.
    const DONE: Self;

    /// A number below 2³¹ that grows with the mean. Plays are chosen to make it least.
    fn score(&self) -> u32;

    /// The value of a position, from that of the best play of each of [`Roll::ALL`].
    fn before(chosen: &[&Self; 21]) -> Self;
}

/// A whole distribution, on a cache line of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Exact(pub Distribution);

impl Value for Exact {
    const DONE: Self = Self(Distribution::DONE);

    #[inline(always)]
    fn score(&self) -> u32 {
        self.0.total_rolls()
    }

    #[inline(never)]
    fn before(chosen: &[&Self; 21]) -> Self {
        const DOUBLES: [usize; 6] = [0, 2, 5, 9, 14, 20];
        const OTHERS: [usize; 15] = [1, 3, 4, 6, 7, 8, 10, 11, 12, 13, 15, 16, 17, 18, 19];
        // Neighbouring weights are added as one number. The upper ones are also added alone, and
        // taking their sum away leaves that of the lower ones.
        let (mut both, mut upper) = ([u32x4::ZERO; 4], [u32x4::ZERO; 4]);
        let mut add = |rolls: &[usize], doubling: u32| {
            for &roll in rolls {
                let pairs: [u32x4; 4] = cast(chosen[roll].0.0);
                for lane in 0..4 {
                    both[lane] += pairs[lane];
                    upper[lane] += pairs[lane] >> 16;
                }
            }
            for lane in 0..4 {
                (both[lane], upper[lane]) = (both[lane] << doubling, upper[lane] << doubling);
            }
        };
        add(&OTHERS, 1);
        add(&DOUBLES, 0);
        // A float holds these sums exactly, and its quotient never rounds up to a whole number.
        let rounded = |total: u32x4| -> u32x4 {
            let total = cast::<_, i32x4>(total + u32x4::splat(18)).round_float();
            cast((total / f32x4::splat(36.0)).fast_trunc_int())
        };
        for lane in 0..4 {
            both[lane] = rounded(both[lane] - (upper[lane] << 16)) | rounded(upper[lane]) << 16;
        }
        let mut weights = [0; 32];
        weights[1..].copy_from_slice(&cast::<_, [u16; 32]>(both)[..31]);
        Self(Distribution::balanced(weights))
    }
}

/// The normal approximation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// The mean number of rolls.
    pub mean: f32,
    /// Their standard deviation.
    pub deviation: f32,
}

impl Value for Moments {
    const DONE: Self = Self { mean: 0.0, deviation: 0.0 };

    #[inline(always)]
    fn score(&self) -> u32 {
        // Floats without a sign order as their bits do.
        self.mean.to_bits()
    }

    fn before(chosen: &[&Self; 21]) -> Self {
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (roll, next) in Roll::ALL.iter().zip(chosen) {
            let ways = f32::from(roll.ways());
            let rolls = 1.0 + next.mean;
            sum += ways * rolls;
            squares += ways * (next.deviation * next.deviation + rolls * rolls);
        }
        // Debian's build multiplies by the reciprocal, which rounds otherwise than a division.
        let mean = sum * (1.0 / 36.0);
        Self { mean, deviation: libm::sqrtf(squares * (1.0 / 36.0) - mean * mean) }
    }
}

impl Moments {
    /// The normal density at each number of rolls, scaled to add up to one.
    pub fn distribution(self) -> Distribution {
        let mean = f64::from(self.mean);
        let deviation = f64::from(self.deviation).max(0.05);
        let density: [f64; 32] = core::array::from_fn(|rolls| {
            let z = (rolls as f64 - mean) / deviation;
            // A side with anything left to do needs at least one roll.
            if rolls == 0 && mean > 0.0 { 0.0 } else { libm::exp(-0.5 * z * z) }
        });
        let scale = f64::from(u16::MAX) / density.iter().sum::<f64>();
        Distribution::balanced(density.map(|height| (height * scale + 0.5) as u16))
    }
}
