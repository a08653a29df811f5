//! From a section of cells to rows on the shelves.

mod batches;
mod cells;
mod distances;
mod masks;
mod output;
mod planes;
mod results;

use batches::Batches;
use cells::CellReader;
use distances::DistanceBands;
pub use output::{Copies, ResultPlanes};
pub use planes::decode_results;

use super::file::OpenSection;
use super::memory::{ROWS, with_clear_shelves};
use super::post::Post;
use super::record::{Numbers, Results, Set};
use super::tiles::{MOST_CHUNK, Tiles, share};
use super::vector::Cell;
use crate::xiangqi::table::{Content, Holds, Part};
use crate::xiangqi::work::{Blocks, Host, Shelf, Stop, TableFile};
use crate::xiangqi::{Color, Metric};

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

/// The most room for decoding results, in a table that has so many places.
pub(super) fn results_room(blocks: Blocks<'_>, places: u64) -> usize {
    let planes = Batches::<Results>::new(blocks, 1);
    planes.planes_room().max(CellReader::<u8>::room(places, MOST_CHUNK) + planes.post.room())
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
