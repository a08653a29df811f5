//! From rows on the shelves to a section of cells.

mod lanes;
mod pages;
mod rows;

use core::marker::PhantomData;

use super::meaning::Meaning;
use super::memory::{LANES, ROWS};
use super::post::Post;
use super::record::Record;
use super::section::SectionWriter;
use super::source::{GridSource, PlaneSource, Source};
use super::tiles::{Bands, Tiles};
use super::train::{self, Plan};
use super::{ResultPlanes, memory};
use crate::xiangqi::Color;
use crate::xiangqi::table::codec::{self, MAX_LANES, MAX_MODEL, OFFSETS};
use crate::xiangqi::table::{Holds, Part};
use crate::xiangqi::work::{Blocks, Grid, Host, Shelf, Stop};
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
        let lane_tokens = 8 * codec::lane_bytes(lanes) / TOKEN_BITS;
        let sample = train::choose_order(host, source, lane_tokens)?;
        let tiles = Tiles::new(source.blocks().layout(), &sample.axes);
        let bands = tiles.bands(size_of::<S::Record>());
        let rows = Post::new(ROWS, bands.count().min(source.units()), bands.count());
        let values =
            rows::Sender { source, tiles: &tiles, bands, rows, sample: &sample }.run(host)?;

        let plan = sample.plan::<<S::Record as Record>::Cell>(host, rows.senders(), lane_tokens)?;
        // Every chunk takes a lane, however little it holds.
        let lanes = if plan.sparse { MAX_LANES } else { lanes };
        if !values.differ() {
            return write_section(host, part, &plan, lanes, Data::Constant(values.highest.max(1)));
        }
        let coded = Post::new(LANES, bands.count(), 1);
        lanes::Coder { tiles: &tiles, bands, plan: &plan, lanes, rows, coded }.run(host)?;
        write_section(host, part, &plan, lanes, Data::Lanes(coded, bands))
    })
}

/// What a section's data pages are made from.
#[derive(Clone, Copy)]
enum Data {
    /// There are none, since all cells that matter have this value.
    Constant(u16),
    Lanes(Post<u8>, Bands),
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
    host.clear(memory::section_shelf(part));
    let data_pages = match data {
        Data::Lanes(coded, bands) => pages::Pager { part, bands, lanes, coded }.run(host)?,
        Data::Constant(_) => 0,
    };
    SectionWriter::complete(host, part, data_pages, 0, &mut |desk, _, writer| {
        writer.finish(desk, &plan.axes, &model)
    })
}
