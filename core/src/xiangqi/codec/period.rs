//! The cells that a token copies, a vector at a time.
//!
//! Each repeats the one an offset before it, so together they are the `offset` cells before the
//! first, again and again. Only those are read, and never the copies that have just been stored.

use super::vector::{Cell, VECTOR, Vector};

/// For each period in bytes: the places for [`Vector::pick`] that fill a vector with its first bytes.
static PLACES: [[u8; VECTOR]; VECTOR + 1] = {
    let mut places = [[0; VECTOR]; VECTOR + 1];
    let mut entry = VECTOR;
    while entry < (VECTOR + 1) * VECTOR {
        let period = entry / VECTOR;
        let byte = entry % VECTOR;
        places[period][byte] = if byte % period < VECTOR / 2 { (byte % period) as u8 } else { 128 };
        entry += 1;
    }
    places
};

/// An offset, ready for copying.
#[derive(Clone, Copy)]
pub struct Period {
    pub offset: usize,
    /// The offset, or if several periods fit in a vector, all of them together.
    cycle: usize,
    places: [u8; VECTOR],
}

impl Period {
    /// The period of an offset, which is not 0.
    pub fn new<C: Cell>(offset: u32) -> Self {
        let offset = offset as usize;
        let cycle = offset.max(C::LANES / offset * offset);
        Self { offset, cycle, places: PLACES[offset.min(C::LANES) * size_of::<C>()] }
    }

    /// The first vector of copies, where the cells that are repeated start at `source`.
    #[inline(always)]
    pub fn first<V: Vector, C: Cell>(&self, lane: &[C], source: usize) -> V {
        V::load(lane, source).pick(bytemuck::cast(self.places))
    }

    /// Fills `count` cells from `start` on, and spoils up to a vector more.
    #[inline(always)]
    pub fn copy<V: Vector, C: Cell>(&self, lane: &mut [C], start: usize, count: usize) {
        let first = self.first::<V, C>(lane, start - self.offset);
        self.copy_from::<V, C>(first, lane, start, count);
    }

    /// The same, where the [`first`](Self::first) vector is at hand.
    #[inline(always)]
    pub fn copy_from<V: Vector, C: Cell>(
        &self,
        first: V,
        lane: &mut [C],
        start: usize,
        count: usize,
    ) {
        let source = start - self.offset;
        first.store(lane, start);
        if count <= C::LANES {
            return;
        }
        let mut done = self.cycle.min(C::LANES);
        if self.cycle <= C::LANES {
            while done < count {
                first.store(lane, start + done);
                done += self.cycle;
            }
            return;
        }
        let mut phase = done;
        while done < count {
            V::load(lane, source + phase).store(lane, start + done);
            let step = C::LANES.min(self.cycle - phase);
            done += step;
            phase = if phase + step == self.cycle { 0 } else { phase + step };
        }
    }

    /// How many copies from `start` on agree with the first `most` of `cells`.
    #[inline(always)]
    pub fn reach<V: Vector, C: Cell>(
        &self,
        lane: &[C],
        cells: &[C],
        start: usize,
        most: usize,
    ) -> usize {
        let source = start - self.offset;
        let mut done = 0;
        if self.cycle <= C::LANES {
            let copies = self.first::<V, C>(lane, source);
            loop {
                let agreeing = agreeing::<V, C>(copies, V::load(cells, done));
                if agreeing < C::LANES || done + C::LANES >= most {
                    return most.min(done + agreeing);
                }
                done += self.cycle;
            }
        }
        let mut phase = 0;
        loop {
            let copies = V::load(lane, source + phase);
            let agreeing = agreeing::<V, C>(copies, V::load(cells, done));
            let step = C::LANES.min(self.cycle - phase);
            if agreeing < step || done + step >= most {
                return most.min(done + agreeing);
            }
            done += step;
            phase = if phase + step == self.cycle { 0 } else { phase + step };
        }
    }
}

/// How many of the first copies are as wanted. A wanted cell of 0 does not matter.
#[inline(always)]
pub fn agreeing<V: Vector, C: Cell>(copies: V, wanted: V) -> usize {
    let agree = copies.equal::<C>(wanted).or(wanted.equal::<C>(V::zeroed()));
    agree.signs().trailing_ones() as usize / size_of::<C>()
}
