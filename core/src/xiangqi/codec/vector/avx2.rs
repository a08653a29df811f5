//! Vectors for processors with AVX2.
#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use super::{Cell, Half, Vector};

/// Only `with_vectors!` may name this type, since it tests the processor first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Avx2(__m256i);

macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: these change no memory, and the type is used only where the processor has AVX2.
        unsafe { $instructions }
    };
}

impl Vector for Avx2 {
    #[inline(always)]
    fn equal<C: Cell>(self, other: Self) -> Self {
        Self(avx2!(match size_of::<C>() {
            1 => _mm256_cmpeq_epi8(self.0, other.0),
            _ => _mm256_cmpeq_epi16(self.0, other.0),
        }))
    }

    #[inline(always)]
    fn spread<C: Cell>(bits: u32) -> Self {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        // Each cell gets a copy of the bits that include its own, and tests that one.
        let (copies, own) = if size_of::<C>() == 1 {
            let bytes = bytemuck::cast([0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE]);
            let copies = avx2!(_mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), bytes));
            (Self(copies), bytemuck::cast([0x8040_2010_0804_0201_u64; 4]))
        } else {
            let own: [u16; 16] = core::array::from_fn(|lane| 1 << lane);
            (Self::splat(bits as u16), bytemuck::cast(own))
        };
        copies.and(own).equal::<C>(own)
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        avx2!(_mm256_movemask_epi8(self.0)) as u32
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(avx2!(_mm256_and_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(avx2!(_mm256_or_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn pick(self, places: Self) -> Self {
        let first_half = avx2!(_mm256_broadcastsi128_si256(_mm256_castsi256_si128(self.0)));
        Self(avx2!(_mm256_blendv_epi8(_mm256_shuffle_epi8(first_half, places.0), self.0, places.0)))
    }

    #[inline(always)]
    fn from_halves([low, high]: [Half; 2]) -> Self {
        Self(avx2!(_mm256_set_m128i(bytemuck::cast(high), bytemuck::cast(low))))
    }

    #[inline(always)]
    fn halves(self) -> [Half; 2] {
        let low = avx2!(_mm256_castsi256_si128(self.0));
        let high = avx2!(_mm256_extracti128_si256::<1>(self.0));
        [bytemuck::cast(low), bytemuck::cast(high)]
    }

    #[inline(always)]
    fn prefetch(byte: &u8) {
        avx2!(_mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(byte).cast()));
    }

    #[inline(always)]
    fn interleave<C: Cell>(self, other: Self) -> [Self; 2] {
        let a = self.0;
        let b = other.0;
        avx2!(match size_of::<C>() {
            1 => [Self(_mm256_unpacklo_epi8(a, b)), Self(_mm256_unpackhi_epi8(a, b))],
            _ => [Self(_mm256_unpacklo_epi16(a, b)), Self(_mm256_unpackhi_epi16(a, b))],
        })
    }
}
