//! Eight floats at once. Compilers do not keep the pass's lanes together by themselves.

use bytemuck::{Pod, cast};
use wide::f32x8;

/// The opponents of a strip.
pub const LANES: usize = 8;

/// A value for each opponent of a strip. A comparison gives a mask.
pub trait Vector: Pod {
    /// The vector of these lanes.
    #[inline(always)]
    fn new(lanes: [f32; LANES]) -> Self {
        cast(lanes)
    }
    /// Its lanes.
    #[inline(always)]
    fn lanes(self) -> [f32; LANES] {
        cast(self)
    }
    /// Where it is greater.
    fn exceeds(self, other: Self) -> Self;
    /// Where it is equal.
    fn equals(self, other: Self) -> Self;
    /// `chosen` in the lanes of this mask, and `other` in the rest.
    fn choose(self, chosen: Self, other: Self) -> Self;
    /// The greater in each lane.
    fn larger(self, other: Self) -> Self;
    /// The sum in each lane.
    fn plus(self, other: Self) -> Self;
}

impl Vector for f32x8 {
    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        self.simd_gt(other)
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.simd_eq(other)
    }
    #[inline(always)]
    fn choose(self, chosen: Self, other: Self) -> Self {
        self & chosen | !self & other
    }
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        self.fast_max(other)
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }
}

/// The `chosen` values in the lanes of a mask, and `others` in the rest.
#[inline(always)]
pub(super) fn choose<const N: usize, V: Vector>(
    mask: V,
    chosen: [V; N],
    mut others: [V; N],
) -> [V; N] {
    for field in 0..N {
        others[field] = mask.choose(chosen[field], others[field]);
    }
    others
}
