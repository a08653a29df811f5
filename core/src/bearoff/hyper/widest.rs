//! The pass of each half, in the widest instructions that the processor has.

use wide::f32x8;

use super::halves::{Cubeful, Cubeless, Half};
use super::pass::{Strip, solve_strip};

/// Fills the `values` and `kept` of a strip of the [`Cubeful`] half.
pub fn cubeful(strip: Strip<'_, 4>) {
    solve::<4, Cubeful>(strip);
}

/// The same for the [`Cubeless`] half.
pub fn cubeless(strip: Strip<'_, 6>) {
    solve::<6, Cubeless>(strip);
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx {
    use core::arch::x86_64::*;

    use super::{Half, Strip, solve_strip};
    use crate::bearoff::hyper::vector::Vector;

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
fn solve<const N: usize, H: Half<N>>(strip: Strip<'_, N>) {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::vectors() != crate::cpu::Vectors::Baseline {
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { avx::solve::<N, H>(strip) };
    }
    solve_strip::<N, H, f32x8>(strip);
}
