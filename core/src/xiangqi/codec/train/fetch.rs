//! Fetching scattered rows, such that each string of the source is opened at most once.
//!
//! Some *askers* post their requests to the *clerks* that have those rows, who post excerpts back.

use bytemuck::{Pod, Zeroable};

use super::excerpt::{Excerpt, MOST_POSTED, Starts};
use crate::xiangqi::codec::memory::{REPLIES, REQUESTS};
use crate::xiangqi::codec::post::{Outbox, Post};
use crate::xiangqi::codec::record::Record;
use crate::xiangqi::codec::source::Source;
use crate::xiangqi::codec::tiles::Coordinates;
use crate::xiangqi::codec::vector::{Vector, with_vectors};
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally};

/// The most units that a clerk holds open.
pub const OPEN_UNITS: usize = 120;
/// A clerk has about this many rows, unless there would be too many clerks.
pub const CLERK_ROWS: usize = 30_000;
const MOST_CLERKS: usize = 4096;
/// The bytes that a task keeps for the pieces of all its receivers, roughly.
pub const OUTBOX_BYTES: usize = 1 << 20;
/// The rows that a clerk has on their way into the processor's cache.
const AHEAD: usize = 12;
/// The most requests of a piece.
const MOST_REQUESTS: usize = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Request {
    /// The row's place in its unit.
    place: u32,
    address: u32,
    starts: Starts,
    asker: u16,
    /// Which of the clerk's units has the row.
    unit: u16,
    runs: u16,
    squares: u16,
}

/// The cells of a source.
type CellOf<S> = <<S as Source>::Record as Record>::Cell;

/// Takes one asker's requests.
pub struct Requests<'a, S> {
    source: &'a S,
    desk: &'a dyn Desk,
    outbox: Outbox<'a, Request>,
    asker: u16,
    units_per_clerk: usize,
}

impl<S: Source> Requests<'_, S> {
    /// Asks for an excerpt of a row, which will come with this address.
    #[inline(always)]
    pub fn ask(
        &mut self,
        row: u64,
        address: u32,
        excerpt: Excerpt,
        starts: Starts,
    ) -> Result<(), Stop> {
        let (unit, place) = self.source.find(row);
        let request = Request {
            place: place as u32,
            address,
            starts,
            asker: self.asker,
            unit: (unit % self.units_per_clerk) as u16,
            runs: excerpt.runs as u16,
            squares: excerpt.squares as u16,
        };
        self.outbox.send(self.desk, unit / self.units_per_clerk, request)
    }
}

/// Fetches the rows that each asker asks for. Those in which no cell matters do not come.
pub fn fetch<S: Source>(
    host: &mut dyn Host,
    source: &S,
    askers: usize,
    ask: impl Fn(usize, &mut Requests<'_, S>) -> Result<(), Stop> + Sync,
) -> Result<Post<CellOf<S>>, Stop> {
    let units_per_clerk = (CLERK_ROWS / source.unit_rows()).clamp(1, OPEN_UNITS);
    let units_per_clerk =
        units_per_clerk.max(source.units().div_ceil(MOST_CLERKS)).min(1 << u16::BITS);
    let clerks = source.units().div_ceil(units_per_clerk);
    let piece = (OUTBOX_BYTES / size_of::<Request>() / clerks).clamp(1, MOST_REQUESTS);
    let requests = Post::new(REQUESTS, askers, clerks).in_pieces_of(piece);
    host.pass("train: ask for rows", askers, requests.room(), &|asker, desk, room| {
        let outbox = requests.outbox(asker, &mut Room::new(room))?;
        let mut requests = Requests { source, desk, outbox, asker: asker as u16, units_per_clerk };
        ask(asker, &mut requests)?;
        requests.outbox.finish(desk).map(|()| Tally::NONE)
    })?;

    let piece = (OUTBOX_BYTES / size_of::<CellOf<S>>() / askers).clamp(MOST_POSTED, 8192);
    let replies = Post::new(REPLIES, clerks, askers).in_pieces_of(piece);
    let room = replies.room() + Room::size::<Request>(MOST_REQUESTS);
    host.pass("train: fetch rows", clerks, room, &|number, desk, room| {
        let clerk =
            Clerk { source, number, first_unit: number * units_per_clerk, requests, replies };
        with_vectors!(V => clerk.reply::<V>(desk, &mut Room::new(room))).map(|()| Tally::NONE)
    })?;
    Ok(replies)
}

struct Clerk<'a, S: Source> {
    source: &'a S,
    number: usize,
    first_unit: usize,
    requests: Post<Request>,
    replies: Post<CellOf<S>>,
}

/// A unit that a clerk has open.
#[derive(Clone, Copy)]
struct OpenUnit {
    unit: u16,
    rows: usize,
    first_coordinates: Coordinates,
}

impl<S: Source> Clerk<'_, S> {
    #[inline(always)]
    fn reply<V: Vector>(&self, desk: &mut dyn Desk, room: &mut Room<'_>) -> Result<(), Stop> {
        let mut outbox = self.replies.outbox(self.number, room)?;
        let copy = room.take::<Request>(MOST_REQUESTS)?;
        let mut open = [None::<OpenUnit>; OPEN_UNITS];
        let mut inbox = self.requests.collect(self.number, OPEN_UNITS * S::SLOTS);
        while inbox.advance(desk)? {
            // Opening a unit needs the desk, so the requests cannot stay borrowed from it.
            let piece = inbox.records(desk)?;
            let copy = copy.get_mut(..piece.len()).ok_or(Stop::Memory)?;
            copy.copy_from_slice(piece);
            for (number, request) in copy.iter().enumerate() {
                // The rows lie far apart in memory, so several are on their way at any time.
                let ahead = if number == 0 { 0..AHEAD } else { number + AHEAD - 1..number + AHEAD };
                for later in copy.iter().take(ahead.end).skip(ahead.start) {
                    let (slot, _) = self.find(desk, &mut open, later.unit)?;
                    S::prefetch::<V>(
                        [desk.bytes(slot), desk.bytes(slot + 1)],
                        later.place as usize,
                    );
                }
                let (slot, &OpenUnit { rows, first_coordinates: mut coordinates, .. }) =
                    self.find(desk, &mut open, request.unit)?;
                let strings = [desk.bytes(slot), desk.bytes(slot + 1)];
                let within = request.place as usize;
                coordinates.advance(self.source.blocks().layout(), within as u32);
                if let Some(row) =
                    self.source.record::<V>(strings, rows, within, &coordinates, None)?
                {
                    let excerpt =
                        Excerpt { runs: request.runs.into(), squares: request.squares.into() };
                    excerpt.write(
                        desk,
                        &mut outbox,
                        request.asker.into(),
                        request.address,
                        &row,
                        request.starts,
                    )?;
                }
            }
        }
        outbox.finish(desk)
    }

    /// Opens a unit unless it is open, and gives its first slot.
    #[inline(always)]
    fn find<'o>(
        &self,
        desk: &mut dyn Desk,
        open: &'o mut [Option<OpenUnit>; OPEN_UNITS],
        unit: u16,
    ) -> Result<(usize, &'o OpenUnit), Stop> {
        let place = usize::from(unit) % OPEN_UNITS;
        let slot = place * S::SLOTS;
        if open[place].as_ref().is_none_or(|open| open.unit != unit) {
            open[place] = Some(self.open(desk, slot, unit)?);
        }
        Ok((slot, open[place].as_ref().ok_or(Stop::Memory)?))
    }

    fn open(&self, desk: &mut dyn Desk, slot: usize, unit: u16) -> Result<OpenUnit, Stop> {
        let number = self.first_unit + usize::from(unit);
        self.source.open(desk, slot, number)?;
        let rows = self.source.rows_of(number);
        Ok(OpenUnit {
            unit,

            rows: (rows.end - rows.start) as usize,
            first_coordinates: Coordinates::of(self.source.blocks().layout(), rows.start),
        })
    }
}
