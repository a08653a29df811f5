//! The sample from which a section's offsets and code are chosen, once its order is known.
//!
//! Its rows are picked out while all rows are posted to their bands.

use core::cmp::Reverse;

use super::Plan;
use super::anchors::Anchor;
use super::code::Code;
use super::excerpt::{Starts, WINDOWS as WINDOWS_PER_ANCHOR};
use super::orders::{Axes, MOST_OFFSETS, Offsets, Orders, Steps};
use super::windows::{LANE_CELLS, LONGEST_WINDOW, Weighted, Windows};
use crate::xiangqi::codec::memory::{FINDINGS, REPLIES, WINDOWS};
use crate::xiangqi::codec::post::{Outbox, PIECE_BYTES, Post};
use crate::xiangqi::codec::record::Record;
use crate::xiangqi::codec::tiles::{Bands, Tiles};
use crate::xiangqi::codec::transpose::SLACK;
use crate::xiangqi::codec::vector::Cell;
use crate::xiangqi::index::Layout;
use crate::xiangqi::table::codec::OFFSETS;
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally, view};

/// Each anchor has a bit in a word.
pub const MOST_ANCHORS: usize = u64::BITS as usize;
/// The most anchors of one task.
const TASK_ANCHORS: usize = 8;
const TASK_CELLS: usize = TASK_ANCHORS * WINDOWS_PER_ANCHOR * LONGEST_WINDOW + SLACK;
pub const ROOM: usize =
    Room::size::<u16>(TASK_CELLS) + Room::size::<u16>(LANE_CELLS) + 2 * PIECE_BYTES;

/// A section's order, and where its sample lies.
pub struct Sample<'a> {
    layout: &'a Layout,
    pub axes: Axes,
    windows: Windows<'a>,
    /// For each anchor: the first place of its windows, and their first squares.
    anchors: heapless::Vec<(u64, Starts), MOST_ANCHORS>,
    /// Whether there are fewer than were wanted.
    sparse: bool,
}

impl<'a> Sample<'a> {
    /// The sample around the first `wanted` anchors.
    pub fn new(layout: &'a Layout, axes: Axes, anchors: &[Anchor], wanted: usize) -> Self {
        let windows = Windows::new(Tiles::new(layout, &axes), LONGEST_WINDOW);
        let sparse = anchors.len() < wanted;
        let anchors = anchors.iter().take(wanted).map(|anchor| windows.around(anchor)).collect();
        Self { layout, axes, windows, anchors, sparse }
    }

    fn post<C: Cell>(&self, senders: usize) -> Post<C> {
        Post::new(REPLIES, senders, self.anchors.len().div_ceil(TASK_ANCHORS))
    }

    /// The most room that a [`picker`](Self::picker) takes.
    pub const fn picker_room(bands: usize) -> usize {
        (MOST_ANCHORS / TASK_ANCHORS + 1) * PIECE_BYTES + Room::size::<u64>(bands)
    }

    /// What one of some senders shows its rows to.
    pub fn picker<'r, C: Cell>(
        &'r self,
        sender: usize,
        senders: usize,
        bands: Bands,
        room: &mut Room<'r>,
    ) -> Result<Picker<'r, C>, Stop> {
        let by_band = room.take::<u64>(bands.count())?;
        by_band.fill(0);
        for (anchor, &(first, _)) in self.anchors.iter().enumerate() {
            let last = first + self.windows.places as u64 - 1;
            (bands.find(first).0..=bands.find(last).0)
                .for_each(|band| by_band[band] |= 1 << anchor);
        }
        Ok(Picker { sample: self, by_band, outbox: self.post(senders).outbox(sender, room)? })
    }

    /// Plans lanes of about `lane_tokens`, from the rows that so many senders have picked.
    pub fn plan<C: Cell>(
        &self,
        host: &mut dyn Host,
        senders: usize,
        lane_tokens: usize,
    ) -> Result<Plan, Stop> {
        let picked = self.post::<C>(senders);
        let count = self.anchors.len();
        host.pass("train: windows", picked.receivers(), ROOM, &|task, desk, room| {
            let anchors = TASK_ANCHORS.min(count - task * TASK_ANCHORS);
            let cells = Room::new(room).take(self.windows.cells(anchors))?;
            self.windows.fill(desk, picked.collect(task, 0), cells)?;
            desk.write(WINDOWS.key(task), bytemuck::cast_slice(cells)).map(|()| Tally::NONE)
        })?;
        let mut offsets =
            Orders::new(self.layout).offsets(&self.axes, LONGEST_WINDOW, Steps::AlsoOfTwo);
        for (anchors, kept) in [(count.div_ceil(2), 2 * OFFSETS), (count, OFFSETS)] {
            let tokens = self.tokens::<C>(host, anchors, &offsets, lane_tokens)?;
            offsets = most_used(host, tokens, &offsets, kept)?;
        }
        let tokens = self.tokens::<C>(host, count, &offsets, lane_tokens)?;
        let code = Code::train(host, tokens, offsets.len())?;
        Ok(Plan { axes: self.axes.clone(), offsets, code, sparse: self.sparse })
    }

    /// The tokens in the shelved windows of the first few anchors.
    fn tokens<C: Cell>(
        &self,
        host: &mut dyn Host,
        anchors: usize,
        offsets: &[u32],
        lane_tokens: usize,
    ) -> Result<Post<Weighted>, Stop> {
        let tokens = Post::new(FINDINGS, anchors.div_ceil(TASK_ANCHORS), 1);
        host.pass("train: sample", tokens.senders(), ROOM, &|task, desk, room| {
            let room = &mut Room::new(room);
            desk.open(0, WINDOWS.key(task))?;
            let cells = view::<C>(desk.bytes(0))?;
            let anchors = TASK_ANCHORS.min(anchors - task * TASK_ANCHORS);
            let lane = room.take(LANE_CELLS)?;
            let mut outbox = tokens.outbox(task, room)?;
            let send = |_, token| outbox.send(desk, 0, token);
            self.windows.parse(cells, anchors, offsets, lane_tokens, lane, send)?;
            outbox.finish(desk).map(|()| Tally::NONE)
        })?;
        Ok(tokens)
    }
}

/// Picks a sample's rows out of those that pass by. It must be [`finish`](Self::finish)ed.
pub struct Picker<'a, C> {
    sample: &'a Sample<'a>,
    /// The anchors whose windows lie in each band.
    by_band: &'a [u64],
    outbox: Outbox<'a, C>,
}

impl<C: Cell> Picker<'_, C> {
    #[inline(always)]
    pub fn show<R: Record<Cell = C>>(
        &mut self,
        desk: &dyn Desk,
        band: usize,
        place: u64,
        row: &R,
    ) -> Result<(), Stop> {
        let Sample { windows, anchors, .. } = self.sample;
        let mut near = self.by_band[band];
        while near != 0 {
            let anchor = near.trailing_zeros() as usize;
            near &= near - 1;
            let (first, starts) = anchors[anchor];
            if place.wrapping_sub(first) < windows.places as u64 {
                let address = windows.address(anchor % TASK_ANCHORS, (place - first) as usize);
                windows.excerpt.write(
                    desk,
                    &mut self.outbox,
                    anchor / TASK_ANCHORS,
                    address,
                    row,
                    starts,
                )?;
            }
        }
        Ok(())
    }

    pub fn finish(self, desk: &dyn Desk) -> Result<(), Stop> {
        self.outbox.finish(desk)
    }
}

/// Offset 1, and the others that a sample uses most: `count` in all.
fn most_used(
    host: &mut dyn Host,
    sample: Post<Weighted>,
    offsets: &[u32],
    count: usize,
) -> Result<Offsets, Stop> {
    let mut uses = [0_u64; MOST_OFFSETS];
    host.alone("train: offsets", 0, &mut |desk, _| {
        sample.collect(0, 0).for_each(desk, |weighted| {
            let uses = uses.get_mut(usize::from(weighted.token.offset)).ok_or(Stop::Memory)?;
            *uses += u64::from(weighted.weight);
            Ok(())
        })
    })?;
    let mut places: heapless::Vec<usize, MOST_OFFSETS> = (0..offsets.len()).collect();
    places[1..].sort_unstable_by_key(|&place| (Reverse(uses[place]), place));
    Ok(places.iter().take(count).map(|&place| offsets[place]).collect())
}
