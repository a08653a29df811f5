//! The positions with one number of chequers, some of which are outside the home board.
//!
//! None of those can bear off, so a layer needs only itself and the home board's table. A *block*
//! is one arrangement of the outside chequers with every arrangement of the others. A *wave* is the
//! blocks with one count of pips outside. A die either stays in its block or leads to one of the six
//! waves before, so a wave's blocks can be solved at once, and older steps can be forgotten.

use core::ops::Range;

use super::home::{lowering, raising};
use super::steps::{Best, settle};
use super::{Steps, Value};
use crate::bearoff::{HOME, Shape, Side, rank};

/// The most points outside the home board.
const OUTSIDE: usize = 18;

/// One arrangement of the chequers outside the home board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    /// The pips that bring them to the 6-point: the number of the block's wave.
    pub wave: u16,
    rank: u32,
    /// Where the block starts among the layer's values.
    pub start: u32,
    /// Its positions.
    pub length: u32,
}

/// The steps of a solved wave.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wave<'a> {
    /// The place of its first position among the layer's values.
    pub start: u32,
    /// The steps of each position.
    pub steps: &'a [Steps],
}

/// The order of a layer's values: the home board's table up to this many chequers, which is wave 0,
/// then each wave.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    points: usize,
    most_outside: u8,
    chequers: u8,
}

/// A first step by a chequer outside.
#[derive(Clone, Copy, Default)]
struct Exit<'a> {
    from: usize,
    /// The home point that it reaches, or 0 if it stays outside.
    lands: usize,
    block: &'a [Steps],
}

impl Layer {
    /// The layer of a table with more than six points.
    pub fn new(shape: &Shape, chequers: u8) -> Self {
        let most_outside = shape.most_outside().min(chequers);
        Self { points: usize::from(shape.points()) - HOME, most_outside, chequers }
    }

    /// The number of blocks, with the one that has no chequer outside.
    pub fn blocks(&self) -> usize {
        rank::at_most(self.points, self.most_outside) as usize
    }

    /// Lists the blocks in the order of solving, notes in `starts` where each arrangement's block
    /// starts, and returns the number of values.
    pub fn arrange(&self, blocks: &mut [Block], starts: &mut [u32]) -> usize {
        let counts = &mut [0; OUTSIDE][..self.points];
        for (block, rank) in blocks.iter_mut().zip(0..) {
            let wave = counts.iter().zip(1..).map(|(&count, pips)| u16::from(count) * pips).sum();
            let length = rank::exactly(HOME, self.chequers - counts.iter().sum::<u8>());
            *block = Block { wave, rank, start: 0, length };
            rank::advance(counts);
        }
        blocks.sort_unstable();
        blocks[0].start = rank::first(HOME, self.chequers);
        let mut next = rank::at_most(HOME, self.chequers);
        for block in &mut blocks[1..] {
            block.start = next;
            next += block.length;
        }
        blocks.iter().for_each(|block| starts[block.rank as usize] = block.start);
        next as usize
    }

    /// The place of a side of this layer among its values.
    #[inline]
    pub fn place(&self, starts: &[u32], side: &Side) -> usize {
        let (home, outside) = side.0.split_at(HOME);
        let offset = rank::rank(home) - rank::first(HOME, home.iter().sum());
        (starts[rank::rank(&outside[..self.points]) as usize] + offset) as usize
    }

    /// The places of a run of blocks.
    pub fn span(blocks: &[Block]) -> Range<usize> {
        let first = blocks[0];
        let last = blocks[blocks.len() - 1];
        first.start as usize..(last.start + last.length) as usize
    }

    /// Solves one block into `values` and `steps`. `earlier` is the six waves before its own, the
    /// latest first, and `solved` the values of every wave before its own.
    pub fn solve<V: Value>(
        &self,
        block: &Block,
        starts: &[u32],
        earlier: &[Wave<'_>; 6],
        solved: &[V],
        values: &mut [V],
        steps: &mut [Steps],
    ) {
        let outside = &mut [0; OUTSIDE][..self.points];
        rank::unrank(block.rank, outside);
        let at_home = self.chequers - outside.iter().sum::<u8>();
        let (exits, sources) = Self::exits(outside, starts, earlier);

        let mut home = [0; HOME];
        home[0] = at_home;
        for offset in 0..block.length as usize {
            let lowered = lowering(&home);
            // One more chequer at home means a longer block, whose ranks start a block later.
            let (raised, mut shift) = (raising(&home), [0; HOME + 1]);
            for point in 1..HOME + 1 {
                shift[point] = (raised[point] - block.length) as usize;
            }
            let occupied = (0..HOME).fold(0_u32, |set, at| set | u32::from(home[at] > 0) << at);
            let mut best = [Best::NONE; 6];
            for (die, slot) in best.iter_mut().enumerate() {
                let mut best = Best::NONE;
                for exit in &exits[die][..sources] {
                    best.offer(die, exit.from, &exit.block[offset + shift[exit.lands]]);
                }
                // Bit n is set if a chequer can move to point n + 1.
                let mut targets = occupied >> (die + 1);
                while targets != 0 {
                    let to = targets.trailing_zeros() as usize + 1;
                    let from = to + die + 1;
                    best.offer(die, from, &steps[offset - (lowered[from] - lowered[to]) as usize]);
                    targets &= targets - 1;
                }
                *slot = best;
            }
            // Indexing in place of a branch, which would be taken at random.
            let stores = [(solved, 0), (&*values, block.start)];
            let value_at = |place: u32| {
                let (store, start) = stores[usize::from(place >= block.start)];
                &store[place.wrapping_sub(start) as usize]
            };
            (values[offset], steps[offset]) = settle(&best, block.start + offset as u32, value_at);
            rank::advance(&mut home);
        }
    }

    /// For each die, the steps by chequers outside; and how many each die has.
    fn exits<'a>(
        outside: &mut [u8],
        starts: &[u32],
        earlier: &[Wave<'a>; 6],
    ) -> ([[Exit<'a>; 7]; 6], usize) {
        // Thirteen points have seven outside, and a wider table has at most three stragglers.
        let mut exits = [[Exit::default(); 7]; 6];
        let mut sources = 0;
        for place in 0..outside.len() {
            if outside[place] == 0 {
                continue;
            }
            outside[place] -= 1;
            for (die, exits) in exits.iter_mut().enumerate() {
                let stays = place.checked_sub(die + 1);
                stays.inspect(|&to| outside[to] += 1);
                let start = starts[rank::rank(outside) as usize];
                stays.inspect(|&to| outside[to] -= 1);
                let wave = earlier[die.min(place)];
                let from = HOME + place + 1;
                exits[sources] = Exit {
                    from,
                    lands: if stays.is_some() { 0 } else { from - die - 1 },
                    block: &wave.steps[(start - wave.start) as usize..],
                };
            }
            outside[place] += 1;
            sources += 1;
        }
        (exits, sources)
    }
}
