//! From a section of cells to rows on the shelves.

mod batches;
mod cells;
mod distances;
mod masks;
mod results;

use batches::Batches;
use cells::CellReader;
use distances::DistanceBands;
use results::{Found, ResultBands};

use super::file::OpenSection;
use super::meaning::image_distance;
use super::memory::{ROWS, with_clear_shelves};
use super::post::Post;
use super::record::{Numbers, Results, Set};
use super::tiles::{Coordinates, MOST_CHUNK, Tiles, share};
use super::vector::Cell;
use super::{Copies, ResultPlanes};
use crate::xiangqi::index::Layout;
use crate::xiangqi::table::{Content, Holds, Part};
use crate::xiangqi::work::{Blocks, Host, Room, Shelf, Stop, TableFile, Tally};
use crate::xiangqi::{Color, Metric, Squares, Wdl};

/// The row that is to get a stored row's mirror image, if there is one.
#[inline(always)]
fn image_to_fill(
    layout: &Layout,
    row: u64,
    coordinates: &Coordinates,
    copies: Copies,
) -> Option<u64> {
    if copies == Copies::Stored {
        return None;
    }
    let distance = image_distance(layout, coordinates)?;
    (distance > 0).then(|| row + distance as u64)
}

/// Decodes the results with one side to move. An illegal cell is neither won nor lost.
pub fn decode_results(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    turn: Color,
    copies: Copies,
    into: ResultPlanes,
) -> Result<(), Stop> {
    host.clear(into.won);
    host.clear(into.lost);
    let Some(results) = ResultBands::open(host, blocks.layout(), turn, [Wdl::Win, Wdl::Loss])?
    else {
        return Ok(());
    };
    let batches = Batches::new(blocks, results.bands.count());
    let room = batches.post.room() + results.room();
    let posted = host.pass("decode: results", results.bands.count(), room, &|band, desk, room| {
        let room = &mut Room::new(room);
        let mut outbox = batches.post.outbox(band, room)?;
        results.visit(
            desk,
            room,
            band,
            #[inline(always)]
            |desk, Found { row, coordinates, results }| {
                if let Some(image) = image_to_fill(blocks.layout(), row, coordinates, copies) {
                    let (won, lost) = (results.won().mirrored(), results.lost().mirrored());
                    batches.send(
                        desk,
                        &mut outbox,
                        image,
                        &Results::new(won, lost, Squares::ALL),
                    )?;
                }
                batches.send(desk, &mut outbox, row, &results)
            },
        )?;
        outbox.finish(desk).map(|()| Tally::NONE)
    });
    let written = posted.and_then(|_| batches.write_planes(host, into));
    host.clear(ROWS);
    written.map(drop)
}

/// Decodes the distances with the loser to move, into a [`Grid`](crate::xiangqi::work::Grid) of
/// plies / 2 + 1, and 0 where it is not lost. It reads the file of results too.
pub fn decode_losses(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    loser: Color,
    copies: Copies,
    into: Shelf,
) -> Result<(), Stop> {
    let part = Part { holds: Holds::Losses, turn: loser };
    decode_distances(host, blocks, metric, part, copies, into).map(drop)
}

/// Decodes the optional distances with the winner to move, and tells whether the file has them. The
/// [`Grid`](crate::xiangqi::work::Grid) gets (plies + 1) / 2, and 0 where it is not won.
pub fn decode_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    winner: Color,
    copies: Copies,
    into: Shelf,
) -> Result<bool, Stop> {
    let part = Part { holds: Holds::Wins, turn: winner };
    decode_distances(host, blocks, metric, part, copies, into)
}

fn decode_distances(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    part: Part,
    copies: Copies,
    into: Shelf,
) -> Result<bool, Stop> {
    host.clear(into);
    let material = blocks.layout().material();
    let file = TableFile { material, content: Content::Distances(metric) };
    let Some(open) = OpenSection::open_if_there(host, file, part)? else { return Ok(false) };
    // Nearly every table's distances fit a byte, which halves the work.
    match decode_cells::<u8>(host, blocks, &open, copies, into) {
        Err(Stop::TooLong) => decode_cells::<u16>(host, blocks, &open, copies, into)?,
        outcome => outcome?,
    }
    Ok(true)
}

fn decode_cells<C: Cell>(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    open: &OpenSection,
    copies: Copies,
    into: Shelf,
) -> Result<(), Stop> {
    with_clear_shelves(host, |host| {
        let tiles = &Tiles::new(blocks.layout(), &open.head.axes);
        let bands = tiles.bands(size_of::<Numbers<C>>());
        if let Some(masks) = masks::post_masks(host, blocks, open.head.part, tiles, bands)? {
            let batches = Batches::<Numbers<C>>::new(blocks, bands.count());
            DistanceBands { open, tiles, bands, masks, copies, batches }.run(host)?;
            batches.write_grid(host, into)?;
        }
        Ok(())
    })
}

/// The most room for decoding a section of a table that has so many places, in any order.
pub(super) fn most_room(blocks: Blocks<'_>, places: u64) -> usize {
    let planes = Batches::<Results>::new(blocks, 1);
    let grid = Batches::<Numbers<u16>>::new(blocks, 1);
    let least_band = share(places, size_of::<Numbers<u16>>());
    let most_band = share(places, size_of::<Numbers<u8>>()) + MOST_CHUNK;
    let masks = Post::<Set>::new(ROWS, 1, places.div_ceil(least_band as u64) as usize);
    let rooms = [
        planes.planes_room(),
        grid.grid_room(),
        CellReader::<u8>::room(places, MOST_CHUNK) + masks.room().max(planes.post.room()),
        distances::band_room::<u16>(places, most_band, MOST_CHUNK) + grid.post.room(),
    ];
    rooms.into_iter().max().unwrap_or(0)
}
