//! Distributions over rolls, and the chance that one ends before another.

use core::fmt;

use bytemuck::cast;
use wide::{i8x16, i16x8, i16x16, i32x4};

/// The sum of a distribution's weights.
const WHOLE: u16 = u16::MAX;

/// How likely a side is to need exactly 0, 1, … 31 rolls: weights that add up to 65,535.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distribution(pub(super) [u16; 32]);

impl Distribution {
    /// No roll is needed.
    pub const DONE: Self = {
        let mut weights = [0; 32];
        weights[0] = WHOLE;
        Self(weights)
    };

    /// The distribution with these weights, if they add up to 65,535.
    #[inline]
    pub fn new(weights: [u16; 32]) -> Option<Self> {
        (weights.iter().map(|&weight| u32::from(weight)).sum::<u32>() == WHOLE.into())
            .then_some(Self(weights))
    }

    /// Makes rounded weights add up, by changing the first of the largest.
    #[inline(always)]
    pub(super) fn balanced(weights: [u16; 32]) -> Self {
        let mut balanced = Self(weights);
        let mode = &mut balanced.0[mode(&weights)];
        *mode = mode.wrapping_add(WHOLE.wrapping_sub(dot(&weights, &[1; 32]) as u16));
        balanced
    }

    /// The weight of each number of rolls.
    #[inline]
    pub const fn weights(&self) -> &[u16; 32] {
        &self.0
    }

    /// The probability of each number of rolls.
    pub fn probabilities(&self) -> [f64; 32] {
        self.0.map(|weight| f64::from(weight) / f64::from(WHOLE))
    }

    /// The mean number of rolls.
    pub fn mean(&self) -> f64 {
        f64::from(self.total_rolls()) / f64::from(WHOLE)
    }

    /// The standard deviation of the number of rolls.
    pub fn deviation(&self) -> f64 {
        let mean = self.mean();
        let square =
            |(p, rolls): (f64, u8)| p * (f64::from(rolls) - mean) * (f64::from(rolls) - mean);
        libm::sqrt(self.probabilities().into_iter().zip(0..).map(square).sum())
    }

    /// The mean, times 65,535.
    #[inline(always)]
    pub(super) fn total_rolls(&self) -> u32 {
        const ROLLS: [i16; 32] = {
            let (mut rolls, mut slot) = ([0; 32], 0);
            while slot < 32 {
                (rolls[slot], slot) = (slot as i16, slot + 1);
            }
            rolls
        };
        dot(&self.0, &ROLLS)
    }

    /// The slots from the first weight that is not 0 to the last.
    #[inline]
    pub(super) fn span(&self) -> core::ops::Range<usize> {
        let used = !slots_equal(&signed(&self.0), i16::MIN);
        used.trailing_zeros() as usize..32 - used.leading_zeros() as usize
    }
}

/// The weights less 32,768, since the vector instructions that every processor has are signed.
#[inline(always)]
fn signed(weights: &[u16; 32]) -> [i16x8; 4] {
    let [a, b, c, d]: [i16x8; 4] = cast(*weights);
    let sign = i16x8::splat(i16::MIN);
    [a ^ sign, b ^ sign, c ^ sign, d ^ sign]
}

/// The sum of the weights, each times its factor.
#[inline(always)]
fn dot(weights: &[u16; 32], factors: &[i16; 32]) -> u32 {
    let (weights, vectors) = (signed(weights), cast::<_, [i16x8; 4]>(*factors));
    let sums = (0..4).fold(i32x4::ZERO, |sums, lane| sums + weights[lane].dot(vectors[lane]));
    (sums.reduce_add() + 32768 * factors.iter().map(|&factor| i32::from(factor)).sum::<i32>())
        as u32
}

/// A bit for each slot that has this signed weight.
#[inline(always)]
fn slots_equal(weights: &[i16x8; 4], weight: i16) -> u32 {
    let equal = |lane: usize| weights[lane].simd_eq(i16x8::splat(weight));
    let half = |lane: usize| {
        i8x16::from_i16x16_saturate(cast::<_, i16x16>([equal(lane), equal(lane + 1)])).to_bitmask()
    };
    half(0) | half(2) << 16
}

/// The first slot with the largest weight.
#[inline(always)]
pub(super) fn mode(weights: &[u16; 32]) -> usize {
    let signed @ [a, b, c, d] = signed(weights);
    slots_equal(&signed, a.max(b).max(c.max(d)).reduce_max()).trailing_zeros() as usize % 32
}

/// A probability in whole parts of 65,535², which holds every answer of a table exactly.
/// It prints with six decimals, by integer arithmetic alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Chance(u32);

impl Chance {
    /// It cannot happen.
    pub const ZERO: Self = Self(0);
    /// It must happen.
    pub const ONE: Self = Self::of_weight(WHOLE);

    pub(super) const fn of_weight(weight: u16) -> Self {
        Self(weight as u32 * WHOLE as u32)
    }

    /// The nearest to a probability from 0 to 1.
    pub(super) fn nearest(probability: f64) -> Self {
        Self(libm::round(probability.clamp(0.0, 1.0) * f64::from(Self::ONE.0)) as u32)
    }

    /// The chance that it does not happen.
    #[must_use]
    pub const fn complement(self) -> Self {
        Self(Self::ONE.0 - self.0)
    }

    /// The nearest number of millionths.
    pub const fn millionths(self) -> u32 {
        let one = Self::ONE.0 as u64;
        ((self.0 as u64 * 1_000_000 + one / 2) / one) as u32
    }

    /// The probability, from 0 to 1.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / f64::from(Self::ONE.0)
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millionths = self.millionths();
        write!(f, "{}.{:06}", millionths / 1_000_000, millionths % 1_000_000)
    }
}

/// Which of two racers rolls first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnRoll {
    /// The one whose chance is wanted.
    Us,
    /// The other.
    Them,
}

/// The chance that we reach our goal before they reach theirs.
pub fn finishes_first(us: &Distribution, them: &Distribution, on_roll: OnRoll) -> Chance {
    // `slower` is their weight on more rolls than the slot in hand.
    let mut slower = u32::from(WHOLE);
    let mut chance = 0;
    for (&ours, &theirs) in us.0.iter().zip(&them.0) {
        slower -= u32::from(theirs);
        let tie = if on_roll == OnRoll::Us { theirs } else { 0 };
        chance += u32::from(ours) * (slower + u32::from(tie));
    }
    Chance(chance)
}
