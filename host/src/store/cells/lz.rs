//! Finding tokens, and playing them back.
//!
//! A cell that does not matter matches anything. It takes whatever value the token gives it, and
//! later tokens copy that, so the parser keeps the lane as a reader will see it.

use canju_core::xiangqi::table::codec::MAX_TOKEN;

/// The cells that are copied or compared at once.
const BLOCK: usize = 16;

type Block = [u16; BLOCK];

/// A token, with its offset as a place in the parser's list.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub value: u16,
    pub copies: u16,
    pub offset: u8,
}

impl Match {
    pub fn cells(self) -> usize {
        usize::from(self.copies) + 1
    }
}

#[inline(always)]
fn block(cells: &[u16], at: usize) -> Block {
    *cells[at..].first_chunk().expect("a whole block is left")
}

/// Copies into `lane[start..]` from `offset` before, as far as `fits` and `all_fit` allow, and
/// gives the first cell that was not copied.
#[inline(always)]
fn copy_while(
    lane: &mut [u16],
    start: usize,
    offset: usize,
    fits: impl Fn(usize, u16) -> bool,
    all_fit: impl Fn(usize, &Block) -> bool,
) -> usize {
    let singly = |lane: &mut [u16], mut at: usize, end: usize| {
        while at < end && fits(at, lane[at - offset]) {
            lane[at] = lane[at - offset];
            at += 1;
        }
        at
    };
    let mut at = singly(lane, start, lane.len().min(start + BLOCK));
    if at < start + BLOCK {
        return at;
    }
    // What has been copied repeats, so any multiple of the offset serves. Reaching well back avoids
    // waiting for the stores just made.
    let mut back = BLOCK.next_multiple_of(offset);
    while at + BLOCK <= lane.len() {
        let copied = block(lane, at - back);
        if !all_fit(at, &copied) {
            break;
        }
        lane[at..at + BLOCK].copy_from_slice(&copied);
        at += BLOCK;
        if back < 8 * BLOCK && at - start >= 2 * back {
            back *= 2;
        }
    }
    singly(lane, at, lane.len())
}

/// Fills `lane[start..]`, each cell from `offset` before it.
#[inline(always)]
pub fn copy(lane: &mut [u16], start: usize, offset: usize) {
    copy_while(lane, start, offset, |_, _| true, |_, _| true);
}

/// Copies into `lane[start..]` for as long as that agrees with `cells`.
#[inline(always)]
fn reach(cells: &[u16], lane: &mut [u16], start: usize, offset: usize) -> usize {
    let fits = |at: usize, value: u16| (cells[at] == 0) | (cells[at] == value);
    copy_while(
        lane,
        start,
        offset,
        fits,
        #[inline(always)]
        |at, copied| {
            let (wanted, mut clash) = (block(cells, at), 0);
            for i in 0..BLOCK {
                clash |= if wanted[i] == copied[i] { 0 } else { wanted[i] };
            }
            clash == 0
        },
    )
}

/// A greedy parser: each token is the longest that any offset gives.
#[derive(Default)]
pub struct Parser {
    /// The lane so far, as a reader will see it, and then scraps.
    lane: Vec<u16>,
}

impl Parser {
    /// The token at `cells[at]`, in a lane that starts with `cells[0]`. The lane's earlier tokens
    /// must have come from this parser. The first of the offsets is 1; among equals the first wins.
    #[inline(always)]
    pub fn token(&mut self, cells: &[u16], at: usize, offsets: &[u32]) -> Match {
        let cells = &cells[..cells.len().min(at + MAX_TOKEN)];
        if self.lane.len() < cells.len() {
            self.lane.resize(cells.len(), 0);
        }
        let (lane, start) = (&mut self.lane[..cells.len()], at + 1);
        let value = if cells[at] != 0 { cells[at] } else { first_value(&cells[at..]) };
        lane[at] = value;

        let (mut end, mut best, mut last) = (reach(cells, lane, start, 1), 0, 0);
        for (place, &offset) in offsets.iter().enumerate().skip(1) {
            let Some(source) = start.checked_sub(offset as usize) else { continue };
            let Some(&stopper) = cells.get(end) else { break };
            // A longer match must have the cell that stopped the best so far, and few do.
            if lane[source + ((end - start) as u32 % offset) as usize] == stopper {
                let reached = reach(cells, lane, start, offset as usize);
                last = place;
                if reached > end {
                    (end, best) = (reached, place);
                }
            }
        }
        if last != best {
            copy(&mut lane[..end], start, offsets[best] as usize);
        }
        Match { value, copies: (end - start) as u16, offset: best as u8 }
    }
}

/// The first value that matters, or else any.
fn first_value(cells: &[u16]) -> u16 {
    let mut blocks = cells.chunks(4 * BLOCK);
    let block = blocks.find(|block| block.iter().fold(0, |any, cell| any | cell) != 0);
    block.and_then(|block| block.iter().copied().find(|&cell| cell != 0)).unwrap_or(1)
}
