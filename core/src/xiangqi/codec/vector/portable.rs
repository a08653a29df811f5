//! Vectors for any processor, as two of the 16 bytes that nearly all have.

use bytemuck::{Pod, Zeroable, cast};
use wide::{u8x16, u16x8};

use super::{Cell, Half, VECTOR, Vector};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Portable([u8x16; 2]);

impl Portable {
    #[inline(always)]
    fn by_halves(self, other: Self, work: impl Fn(u8x16, u8x16) -> u8x16) -> Self {
        Self([work(self.0[0], other.0[0]), work(self.0[1], other.0[1])])
    }
}

/// Takes pairs of bytes from both in turn, from the pair at `start` on.
#[inline(always)]
fn interleave_pairs(a: u8x16, b: u8x16, start: usize) -> u8x16 {
    let both: [[u16; 8]; 2] = cast([a, b]);
    cast::<[u16; 8], _>(core::array::from_fn(|lane| both[lane % 2][start + lane / 2]))
}

impl Vector for Portable {
    #[inline(always)]
    fn equal<C: Cell>(self, other: Self) -> Self {
        self.by_halves(other, |a, b| match size_of::<C>() {
            1 => a.simd_eq(b),
            _ => cast(cast::<_, u16x8>(a).simd_eq(cast::<_, u16x8>(b))),
        })
    }

    #[inline(always)]
    fn spread<C: Cell>(bits: u32) -> Self {
        let lane = |byte: usize| byte / size_of::<C>();
        let copies: [u8; VECTOR] = core::array::from_fn(|byte| bits.to_le_bytes()[lane(byte) / 8]);
        let own: [u8; VECTOR] = core::array::from_fn(|byte| 1 << (lane(byte) % 8));
        cast::<_, Self>(copies).and(cast(own)).equal::<u8>(cast(own))
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        self.0[0].to_bitmask() | self.0[1].to_bitmask() << 16
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.by_halves(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.by_halves(other, |a, b| a | b)
    }

    #[inline(always)]
    fn pick(self, Self(places): Self) -> Self {
        let [first, second] = self.0;
        let stays = places[1].simd_eq(u8x16::splat(128));
        Self([first.shuffle(places[0]), stays.bitselect(second, first.shuffle(places[1]))])
    }

    #[inline(always)]
    fn from_halves(halves: [Half; 2]) -> Self {
        Self(halves)
    }

    #[inline(always)]
    fn halves(self) -> [Half; 2] {
        self.0
    }

    #[inline(always)]
    fn interleave<C: Cell>(self, other: Self) -> [Self; 2] {
        if size_of::<C>() == 1 {
            [self.by_halves(other, u8x16::unpack_low), self.by_halves(other, u8x16::unpack_high)]
        } else {
            [0, 4].map(|start| self.by_halves(other, |a, b| interleave_pairs(a, b, start)))
        }
    }
}
