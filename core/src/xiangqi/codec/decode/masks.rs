//! The first pass over distances: finding the cells that have one, which only the results tell.

use super::decode_results;
use super::results::ResultBands;
use crate::xiangqi::codec::meaning::Meaning;
use crate::xiangqi::codec::memory::{LOST, MASKS, WON};
use crate::xiangqi::codec::post::Post;
use crate::xiangqi::codec::record::Set;
use crate::xiangqi::codec::tiles::{Bands, Coordinates, Tiles};
use crate::xiangqi::codec::{Copies, ResultPlanes};
use crate::xiangqi::table::{Holds, Part};
use crate::xiangqi::work::{Blocks, Host, Room, Stop, Tally, view};
use crate::xiangqi::{Squares, Wdl};

/// The blocks that a task holds open while it looks up colour-swapped positions.
const OPEN_BLOCKS: usize = 32;

/// Posts each row's cells that have a distance to its band. `None` if there is no such cell.
pub fn post_masks(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    part: Part,
    tiles: &Tiles<'_>,
    bands: Bands,
) -> Result<Option<Post<Set>>, Stop> {
    let result = if part.holds == Holds::Wins { Wdl::Win } else { Wdl::Loss };
    if result == Wdl::Win && blocks.layout().material().is_symmetric() {
        return post_swapped_wins(host, blocks, part, tiles, bands).map(Some);
    }
    let Some(results) = ResultBands::open(host, blocks.layout(), part.turn, [result; 2])? else {
        return Ok(None);
    };
    let post = Post::new(MASKS, results.bands.count(), bands.count());
    let room = post.room() + results.room();
    let posted = host.pass("decode: masks", post.senders(), room, &|sender, desk, room| {
        let room = &mut Room::new(room);
        let mut outbox = post.outbox(sender, room)?;
        let mut rows = 0;
        results.visit(
            desk,
            room,
            sender,
            #[inline(always)]
            |desk, found| {
                let cells =
                    if result == Wdl::Win { found.results.won() } else { found.results.lost() };
                let (band, address) = bands.find(tiles.place(found.coordinates));
                rows += 1;
                outbox.send(desk, band, Set::new(cells, address))
            },
        )?;
        outbox.finish(desk).map(|()| Tally::of(rows))
    })?;
    Ok((posted.count > 0).then_some(post))
}

/// A symmetric material has results only with the other side to move, so each cell is looked up.
fn post_swapped_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    part: Part,
    tiles: &Tiles<'_>,
    bands: Bands,
) -> Result<Post<Set>, Stop> {
    decode_results(
        host,
        blocks,
        !part.turn,
        Copies::Stored,
        ResultPlanes { won: WON, lost: LOST },
    )?;
    let layout = blocks.layout();
    let meaning = Meaning::new(layout, part.turn);
    let blocks_each = blocks.count().div_ceil(bands.count());
    let post = Post::new(MASKS, blocks.count().div_ceil(blocks_each), bands.count());
    host.pass("decode: swapped masks", post.senders(), post.room(), &|sender, desk, room| {
        let mut outbox = post.outbox(sender, &mut Room::new(room))?;
        let mut open = [None; OPEN_BLOCKS];
        let own_blocks = (sender * blocks_each..blocks.count()).take(blocks_each);
        for number in own_blocks.flat_map(|block| blocks.rows_of(block)) {
            let row = layout.row(number);
            let coordinates = Coordinates::of(layout, number);
            let mut won = Squares::EMPTY;
            for cell in meaning.cells(&coordinates) {
                let image = layout.locate_swapped(&row.position(cell, part.turn));
                let (block, place) = blocks.find(image.row);
                let slot = block % OPEN_BLOCKS;
                if open[slot].replace(block) != Some(block) {
                    desk.open(slot, WON.key(block))?;
                }
                let cells = view::<u128>(desk.bytes(slot))?.get(place).copied().unwrap_or(0);
                if Squares::from_bits(cells).contains(image.square) {
                    won |= Squares::of(cell);
                }
            }
            if !won.is_empty() {
                let (band, address) = bands.find(tiles.place(&coordinates));
                outbox.send(desk, band, Set::new(won, address))?;
            }
        }
        outbox.finish(desk).map(|()| Tally::NONE)
    })?;
    Ok(post)
}
