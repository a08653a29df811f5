//! The few vector instructions that the compiler does not find by itself.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
mod traits;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use portable::Portable;
pub use traits::{Cell, Half, VECTOR, Vector};

/// Evaluates an expression in which a type of this name is the processor's best [`Vector`].
///
/// Only what is inlined into it gains, so all that it calls is `#[inline(always)]`.
macro_rules! with_vectors {
    ($vector:ident => $work:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if $crate::cpu::vectors() != $crate::cpu::Vectors::Baseline => {
                #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
                fn avx2<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }

                type $vector = $crate::xiangqi::codec::vector::Avx2;
                // SAFETY: the processor has just been found to have these features.
                #[allow(unsafe_code, clippy::macro_metavars_in_unsafe)]
                unsafe {
                    avx2(
                        #[inline(always)]
                        || $work,
                    )
                }
            }
            () => {
                type $vector = $crate::xiangqi::codec::vector::Portable;
                $work
            }
        }
    };
}

pub(super) use with_vectors;

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    fn outputs<V: Vector, C: Cell>(seed: u32) -> ([[u8; VECTOR]; 8], u32) {
        let noise = |salt: u32, place: usize| {
            let mixed = (seed * 97 + salt + place as u32).pow(2).wrapping_mul(0x9e37_79b9);
            (mixed >> 24) as u8
        };
        let vector =
            |byte: &dyn Fn(usize) -> u8| V::load(&core::array::from_fn::<_, VECTOR, _>(byte), 0);
        let first = vector(&|place| noise(0, place) & 0x81);
        let second = vector(&|place| noise(40, place) & 0x81);
        let any = vector(&|place| noise(80, place));
        let stays = |place| place >= 16 && noise(0, place) < 128;
        let places = vector(&|place| if stays(place) { 128 } else { noise(40, place) % 16 });
        let [low, high] = any.interleave::<C>(second);
        let vectors = [
            first.equal::<C>(second),
            V::spread::<C>(seed.wrapping_mul(0x9e37_79b9)),
            any.and(first),
            any.or(first),
            any.pick(places),
            low,
            high,
            V::from_halves([any.halves()[1], first.halves()[0]]),
        ];
        (vectors.map(bytemuck::cast), any.signs())
    }

    #[test]
    fn the_best_vectors_agree_with_the_portable_ones() {
        for seed in 0..200 {
            assert_eq!(with_vectors!(V => outputs::<V, u8>(seed)), outputs::<Portable, u8>(seed));
            assert_eq!(with_vectors!(V => outputs::<V, u16>(seed)), outputs::<Portable, u16>(seed));
        }
    }
}
