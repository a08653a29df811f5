//! From rows on the shelves to a section of cells.

mod lanes;
pub(super) mod parse;

use core::marker::PhantomData;

use super::meaning::Meaning;
use super::memory::{EXTREMES, LANES, ROWS};
use super::post::Post;
use super::record::{Extremes, Record};
use super::section::SectionWriter;
use super::source::{GridSource, PlaneSource, Source};
use super::tiles::{Bands, Coordinates, Tiles};
use super::train::{self, Plan};
use super::vector::{Vector, with_vectors};
use super::{ResultPlanes, memory};
use crate::xiangqi::Color;
use crate::xiangqi::table::codec::{self, MAX_LANES, MAX_MODEL, OFFSETS};
use crate::xiangqi::table::{Holds, Part};
use crate::xiangqi::work::{Blocks, Desk, Grid, Host, Room, Shelf, Stop, Tally};
pub(super) use lanes::band_room;

/// A look-up reads through most of one lane, and a longer lane compresses better. Results are
/// asked for most often, so they get short ones.
const RESULT_LANES: u8 = 14;
const DISTANCE_LANES: u8 = 1;

/// What a token takes, roughly.
const TOKEN_BITS: usize = 11;

/// Encodes the results with one side to move. What the planes say of illegal cells, and of second
/// copies of a position, is ignored.
pub fn encode_results(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    turn: Color,
    planes: ResultPlanes,
) -> Result<(), Stop> {
    let source = PlaneSource { blocks, meaning: Meaning::new(blocks.layout(), turn), planes };
    encode(host, &source, Part { holds: Holds::Results, turn })
}

/// Encodes the distances with the loser to move. The [`Grid`] has plies / 2 + 1, and 0 where it is
/// not lost; `None` says that nothing is. Second copies of a position are ignored.
pub fn encode_losses(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    loser: Color,
    grid: Option<Shelf>,
) -> Result<(), Stop> {
    let part = Part { holds: Holds::Losses, turn: loser };
    match grid {
        Some(shelf) => encode_grid(host, Grid { blocks, shelf }, part),
        None => {
            let plan = train::plan_for_nothing(host, blocks.layout())?;
            write_section(host, part, &plan, MAX_LANES, Data::Constant(1))
        }
    }
}

/// Encodes the optional distances with the winner to move. The [`Grid`] has (plies + 1) / 2, and 0
/// where it is not won. Second copies of a position are ignored.
pub fn encode_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    winner: Color,
    grid: Shelf,
) -> Result<(), Stop> {
    encode_grid(host, Grid { blocks, shelf: grid }, Part { holds: Holds::Wins, turn: winner })
}

fn encode_grid(host: &mut dyn Host, grid: Grid<'_>, part: Part) -> Result<(), Stop> {
    // Nearly every table's distances fit a byte, which halves the work. The section is the same.
    match encode(host, &GridSource { grid, cells: PhantomData::<u8> }, part) {
        Err(Stop::TooLong) => encode(host, &GridSource { grid, cells: PhantomData::<u16> }, part),
        outcome => outcome,
    }
}

fn encode<S: Source>(host: &mut dyn Host, source: &S, part: Part) -> Result<(), Stop> {
    memory::with_clear_shelves(host, |host| {
        let lanes = if part.holds == Holds::Results { RESULT_LANES } else { DISTANCE_LANES };
        let plan = train::plan(host, source, 8 * codec::lane_bytes(lanes) / TOKEN_BITS)?;
        // Every chunk takes a lane, however little it holds.
        let lanes = if plan.sparse { MAX_LANES } else { lanes };

        let tiles = Tiles::new(source.blocks().layout(), &plan.axes);
        let bands = tiles.bands(size_of::<S::Record>());
        let rows = Post::new(ROWS, bands.count().min(source.units()), bands.count());
        let values = post_rows(host, source, &tiles, bands, rows)?;
        if !values.differ() {
            return write_section(host, part, &plan, lanes, Data::Constant(values.highest.max(1)));
        }
        let coded = Post::new(LANES, bands.count(), 1);
        lanes::Coder { tiles: &tiles, bands, plan: &plan, lanes, rows, coded }.run(host)?;
        write_section(host, part, &plan, lanes, Data::Lanes(coded))
    })
}

/// Posts every row that matters to its band. Gives the extremes of the values, or any two that
/// differ.
fn post_rows<S: Source>(
    host: &mut dyn Host,
    source: &S,
    tiles: &Tiles<'_>,
    bands: Bands,
    rows: Post<S::Record>,
) -> Result<Extremes, Stop> {
    let reports = Post::<Extremes>::new(EXTREMES, rows.senders(), 1).in_pieces_of(1);
    host.pass("encode: post rows", rows.senders(), rows.room() + reports.room(), &|task, desk, room| {
        let room = &mut Room::new(room);
        let values = with_vectors!(V => post_units::<V, S>(desk, room, source, tiles, bands, rows, task))?;
        let mut outbox = reports.outbox(task, room)?;
        outbox.send(desk, 0, values)?;
        outbox.finish(desk).map(|()| Tally::NONE)
    })?;
    let mut values = Extremes::NONE;
    host.alone("encode: extremes", 0, &mut |desk, _| {
        reports.inbox(0, 0).for_each(desk, |report| {
            values = values.merge(*report);
            Ok(())
        })
    })?;
    Ok(values)
}

#[inline(always)]
fn post_units<V: Vector, S: Source>(
    desk: &mut dyn Desk,
    room: &mut Room<'_>,
    source: &S,
    tiles: &Tiles<'_>,
    bands: Bands,
    post: Post<S::Record>,
    sender: usize,
) -> Result<Extremes, Stop> {
    let mut outbox = post.outbox(sender, room)?;
    let mut values = Extremes::NONE;
    let first_unit =
        |sender| (source.units() as u64 * sender as u64 / post.senders() as u64) as usize;
    for unit in first_unit(sender)..first_unit(sender + 1) {
        source.open(desk, 0, unit)?;
        let strings = [desk.bytes(0), desk.bytes(1)];
        if S::SPARSE && strings[0].is_empty() {
            continue;
        }
        let rows = source.rows_of(unit);
        let count = (rows.end - rows.start) as usize;
        let mut coordinates = Coordinates::of(tiles.layout, rows.start);
        let mut within = 0;
        while within < count {
            let run = source.run(&coordinates);
            let mut place = tiles.place(&coordinates);
            for _ in 0..coordinates.left_in_run(tiles.layout).min(count - within) {
                if let Some(record) =
                    source.record::<V>(strings, count, within, &coordinates, Some(&run))?
                {
                    if !values.differ() {
                        values = values.merge(record.extremes());
                    }
                    let (band, address) = bands.find(place);
                    outbox.send_row(desk, band, address, &record)?;
                }
                coordinates.advance(tiles.layout, 1);
                place += tiles.run_stride();
                within += 1;
            }
        }
    }
    outbox.finish(desk).map(|()| values)
}

/// What a section's data pages are made from.
#[derive(Clone, Copy)]
enum Data {
    /// There are none, since all cells that matter have this value.
    Constant(u16),
    Lanes(Post<u8>),
}

fn write_section(
    host: &mut dyn Host,
    part: Part,
    plan: &Plan,
    lanes: u8,
    data: Data,
) -> Result<(), Stop> {
    let constant = if let Data::Constant(value) = data { value } else { 0 };
    let offsets: [u32; OFFSETS] = core::array::from_fn(|i| *plan.offsets.get(i).unwrap_or(&1));
    let model: heapless::Vec<u8, MAX_MODEL> =
        codec::model_bytes(lanes, constant, &offsets, &plan.code.symbols).collect();
    SectionWriter::run(host, part, 0, &mut |desk, _, mut writer| {
        if let Data::Lanes(coded) = data {
            lanes::fill_pages(desk, coded, lanes, &mut writer)?;
        }
        writer.finish(desk, &plan.axes, &model)
    })
}
