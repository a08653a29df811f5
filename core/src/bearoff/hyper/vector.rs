//! Eight floats at once, in the widest instructions that the processor has. Compilers do not keep the
//! pass's lanes together by themselves.

use bytemuck::{Pod, cast};
use wide::f32x8;

use super::halves::Half;
use super::pass::{LANES, Strip, solve_strip};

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

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx {
    use core::arch::x86_64::*;

    use super::{Half, Strip, Vector, solve_strip};

    /// Only [`solve`] names this type, so its instructions run only where the processor has them.
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(transparent)]
    struct Avx(__m256);

    macro_rules! methods {
        ($($name:ident($this:ident $(, $other:ident)*) = $body:expr;)*) => {
            $(#[inline(always)]
            fn $name(self $(, $other: Self)*) -> Self {
                let $this = self;
                // SAFETY: the processor has AVX, or there would be no value of this type.
                Self(unsafe { $body })
            })*
        };
    }

    impl Vector for Avx {
        methods! {
            exceeds(a, b) = _mm256_cmp_ps::<_CMP_GT_OQ>(a.0, b.0);
            equals(a, b) = _mm256_cmp_ps::<_CMP_EQ_OQ>(a.0, b.0);
            choose(mask, chosen, other) = _mm256_blendv_ps(other.0, chosen.0, mask.0);
            larger(a, b) = _mm256_max_ps(a.0, b.0);
            plus(a, b) = _mm256_add_ps(a.0, b.0);
        }
    }

    #[target_feature(enable = "avx2")]
    pub fn solve<const N: usize, H: Half<N>>(strip: Strip<'_, N>) {
        solve_strip::<N, H, Avx>(strip);
    }
}

/// Solves a strip with the best instructions that the processor has.
#[allow(unsafe_code)]
pub(super) fn solve<const N: usize, H: Half<N>>(strip: Strip<'_, N>) {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::vectors() != crate::cpu::Vectors::Baseline {
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { avx::solve::<N, H>(strip) };
    }
    solve_strip::<N, H, f32x8>(strip);
}
