//! From rows to data pages.

use canju_core::file::PAGE_SIZE;
use canju_core::tuned;
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::codec::{self, MAX_LANES, OFFSETS};
use canju_core::xiangqi::table::{Holds, Part};
use rayon::prelude::*;

use super::lz::Parser;
use super::tiles::{Source, Tiles};
use super::train::{self, Plan};
use crate::store::sections::{Data, section};

/// A look-up reads through most of one lane, and a longer lane compresses better. Results are
/// asked for most often, so they get short ones.
const RESULT_LANES: u8 = 14;
const DISTANCE_LANES: u8 = 1;

/// What a token takes, roughly.
const TOKEN_BITS: usize = 11;

/// The chunks that are encoded before their lanes move into pages, which bounds the extra memory.
const BATCH: usize = 512;

/// The lanes of one chunk.
#[derive(Default)]
struct Lanes {
    /// Each lane's tokens, padded to the same length.
    bytes: Vec<u8>,
    cells: Vec<u32>,
    /// The lowest and the highest value, if any cell matters.
    values: Option<(u16, u16)>,
}

#[derive(Default)]
struct Scratch {
    cells: Vec<u16>,
    parser: Parser,
    tokens: Vec<(u64, u8)>,
}

impl Scratch {
    #[inline(always)]
    fn lanes(&mut self, plan: &Plan, lane_bytes: usize) -> Lanes {
        let (mut lanes, mut rest) = (Lanes::default(), &self.cells[..]);
        while !rest.is_empty() {
            let (mut at, mut room) = (0, 8 * lane_bytes);
            while at < rest.len() {
                let token = self.parser.token(rest, at, &plan.offsets);
                let (bits, count) = plan.code.bits(token);
                let Some(left) = room.checked_sub(count.into()) else { break };
                self.tokens.push((bits, count));
                (at, room) = (at + token.cells(), left);
            }
            let start = lanes.bytes.len();
            lanes.bytes.resize(start + lane_bytes + 8, 0);
            let (mut byte, mut pending, mut used) = (start, 0, 0);
            for (bits, count) in self.tokens.drain(..).rev() {
                (pending, used) = (pending | bits << used, used + count);
                lanes.bytes[byte..byte + 8].copy_from_slice(&u64::to_le_bytes(pending));
                byte += usize::from(used / 8);
                (pending, used) = (pending >> (used & !7), used % 8);
            }
            lanes.bytes.truncate(start + lane_bytes);
            lanes.cells.push(at as u32);
            rest = &rest[at..];
        }
        lanes
    }

    /// The lowest and the highest value that matters; or, once it is clear that they differ, any two.
    fn values(&self) -> Option<(u16, u16)> {
        let (mut below_lowest, mut highest) = (u16::MAX, 0);
        for cells in self.cells.chunks(1024) {
            below_lowest =
                cells.iter().fold(below_lowest, |low, cell| low.min(cell.wrapping_sub(1)));
            highest = cells.iter().copied().fold(highest, u16::max);
            if below_lowest < highest.saturating_sub(1) {
                break;
            }
        }
        (highest > 0).then(|| (below_lowest + 1, highest))
    }
}

/// A whole section of cells, with no checksums yet. Without a source, no cell matters.
pub fn encode(layout: &Layout, part: Part, source: Option<Source<'_>>) -> Vec<u8> {
    let (is_empty, source) = (source.is_none(), source.unwrap_or(&|_, _| 0));
    let lanes = if part.holds == Holds::Results { RESULT_LANES } else { DISTANCE_LANES };
    let plan = train::plan(layout, source, 8 * codec::lane_bytes(lanes) / TOKEN_BITS);
    // Every chunk takes a lane, however little it holds.
    let lanes = if plan.sparse { MAX_LANES } else { lanes };
    let (tiles, lane_bytes) = (Tiles::new(layout, &plan.axes), codec::lane_bytes(lanes));
    let encode_chunk = |scratch: &mut Scratch, chunk| {
        let (first, count) = tiles.chunk(chunk);
        let any = tiles.fill(source, first, count, &mut scratch.cells);
        Lanes {
            values: any.then(|| scratch.values()).flatten(),
            ..tuned!(scratch.lanes(&plan, lane_bytes))
        }
    };

    let (mut data, mut lane, mut cell) = (Data::default(), 0, 0);
    let (mut lowest, mut highest) = (u16::MAX, 1);
    let chunks = if is_empty { 0 } else { tiles.chunks() };
    for first in (0..chunks).step_by(BATCH) {
        let batch = (first..chunks.min(first + BATCH)).into_par_iter().with_min_len(4);
        for chunk in batch.map_init(Scratch::default, encode_chunk).collect::<Vec<_>>() {
            if let Some((low, high)) = chunk.values {
                (lowest, highest) = (lowest.min(low), highest.max(high));
            }
            for (tokens, cells) in chunk.bytes.chunks(lane_bytes).zip(chunk.cells) {
                if lane == 0 {
                    data.keys.push(cell);
                    data.pages.push([0; PAGE_SIZE]);
                }
                cell += u64::from(cells);
                let last = data.pages.len() - 1;
                let end = (cell - data.keys[last]) as u32;
                codec::put_lane(&mut data.pages[last], lanes, lane, tokens, end);
                lane = (lane + 1) % usize::from(lanes);
            }
        }
    }

    let (constant, data) = if lowest >= highest { (highest, Data::default()) } else { (0, data) };
    let offsets: [u32; OFFSETS] = std::array::from_fn(|i| *plan.offsets.get(i).unwrap_or(&1));
    let model: Vec<u8> =
        codec::model_bytes(lanes, constant, &offsets, &plan.code.symbols).collect();
    section(part, &plan.axes, &model, data)
}
