//! A side in one number, for quick steps.

use bytemuck::{Pod, Zeroable};

use crate::bearoff::{CHEQUERS, HOME, Side, rank};

const HOME_BITS: u32 = 4 * HOME as u32;

/// Four bits for each point, from the 1-point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Packed([u64; 2]);

impl From<&Side> for Packed {
    fn from(side: &Side) -> Self {
        Self::new(side.counts().iter().rev().fold(0, |bits, &count| bits << 4 | u128::from(count)))
    }
}

impl Packed {
    pub const FINISHED: Self = Self([0; 2]);

    #[inline(always)]
    fn new(bits: u128) -> Self {
        Self([bits as u64, (bits >> 64) as u64])
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }

    pub fn hash(self) -> usize {
        let mixed = (self.0[0] ^ self.0[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> 40) as usize
    }

    #[inline(always)]
    pub fn count(self, point: u8) -> u8 {
        (self.bits() >> (4 * (point - 1))) as u8 & 15
    }

    /// The highest point with a chequer on it, or 0.
    #[inline(always)]
    pub fn highest(self) -> u8 {
        (u128::BITS - self.bits().leading_zeros()).div_ceil(4) as u8
    }

    #[inline(always)]
    pub fn is_home(self) -> bool {
        self.bits() >> HOME_BITS == 0
    }

    /// The counts on the lowest points, up to 16 of them.
    #[inline(always)]
    pub fn lowest<const N: usize>(self) -> [u8; N] {
        core::array::from_fn(|at| (self.0[0] >> (4 * at)) as u8 & 15)
    }

    /// The rank of the chequers that are home.
    #[inline(always)]
    pub fn home_rank(self) -> usize {
        rank::rank(&self.lowest::<HOME>()) as usize
    }

    /// The points from `lowest` to `highest` that have chequers, downwards, each with its count.
    #[inline(always)]
    pub fn points(self, lowest: u8, highest: u8) -> impl Iterator<Item = (u8, u8)> {
        let below = |point: u8| (1_u128 << (4 * point)) - 1;
        let mut left = self.bits() & below(highest) & !below(lowest - 1);
        core::iter::from_fn(move || {
            let point = Self::new(left).highest().checked_sub(1)?;
            let count = (left >> (4 * point)) as u8;
            left &= below(point);
            Some((point + 1, count))
        })
    }

    #[inline(always)]
    pub fn chequers(self) -> u8 {
        // No sum exceeds fifteen, so none carries, and the product's top four bits have them all.
        ((self.0[0] + self.0[1]).wrapping_mul(u64::MAX / 15) >> 60) as u8
    }

    #[inline(always)]
    pub fn pips(self) -> usize {
        // In a product with all ones, each four bits hold the chequers up to that point.
        let sum_of_running = |word: u64| {
            let running = word.wrapping_mul(u64::MAX / 15);
            let bytes = (running & (u64::MAX / 17)) + (running >> 4 & (u64::MAX / 17));
            (bytes.wrapping_mul(u64::MAX / 255) >> 56, running >> 60)
        };
        let [(low_sum, low), (high_sum, high)] = self.0.map(sum_of_running);
        (17 * low - low_sum + 33 * high - high_sum) as usize
    }

    /// What losing now would be: 0 for a plain loss, 1 for a gammon and 2 for a backgammon.
    #[inline(always)]
    pub fn loss(self) -> usize {
        if self.chequers() < CHEQUERS { 0 } else { 1 + usize::from(self.highest() > 18) }
    }

    /// The side after a die has moved a chequer from an occupied point, if it may.
    #[inline(always)]
    pub fn step(self, from: u8, die: u8) -> Option<Self> {
        let lifted = self.bits() - (1 << (4 * (from - 1)));
        if from > die {
            Some(Self::new(lifted + (1 << (4 * (from - die - 1)))))
        } else {
            (self.is_home() && (from == die || from == self.highest())).then_some(Self::new(lifted))
        }
    }

    /// Calls `each` with the side after the dice, played in their order from the points that
    /// `sources` allows: the lowest and the highest, for a side and a die.
    #[inline]
    pub fn for_each_play(
        self,
        dice: &[u8],
        sources: &impl Fn(Self, u8) -> [u8; 2],
        each: &mut impl FnMut(Self),
    ) {
        self.play_from(25, dice, sources, each);
    }

    fn play_from(
        self,
        limit: u8,
        dice: &[u8],
        sources: &impl Fn(Self, u8) -> [u8; 2],
        each: &mut impl FnMut(Self),
    ) {
        let Some((&die, rest)) = dice.split_first() else { return each(self) };
        let [lowest, highest] = sources(self, die);
        // The steps of a double commute, so one order of them is enough. A lone source is no choice.
        let is_free = lowest < highest;
        for (from, _) in self.points(lowest, if is_free { highest.min(limit) } else { highest }) {
            match self.step(from, die) {
                Some(next) if rest.is_empty() || next == Self::FINISHED => each(next),
                Some(next) if rest[0] == die && is_free => {
                    next.play_from(from, rest, sources, each)
                }
                Some(next) => next.play_from(25, rest, sources, each),
                None => {}
            }
        }
    }

    /// The same for a whole roll, in either order where that can matter.
    #[inline]
    pub fn for_each_roll_play(
        self,
        [high, low]: [u8; 2],
        sources: &impl Fn(Self, u8) -> [u8; 2],
        each: &mut impl FnMut(Self),
    ) {
        if high == low {
            return self.for_each_play(&[high; 4], sources, each);
        }
        self.for_each_play(&[high, low], sources, each);
        // With two chequers outside, none comes off in this roll, and the order changes nothing.
        if Self::new(self.bits() >> HOME_BITS).chequers() < 2 {
            self.for_each_play(&[low, high], sources, each);
        }
    }
}
