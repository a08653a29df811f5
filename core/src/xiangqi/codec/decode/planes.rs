//! From a section of results to planes.

use super::batches::Batches;
use super::output::{Copies, ResultPlanes, image_to_fill};
use super::results::{Found, ResultBands};
use crate::xiangqi::codec::memory::ROWS;
use crate::xiangqi::codec::record::Results;
use crate::xiangqi::work::{Blocks, Host, Room, Stop, Tally};
use crate::xiangqi::{Color, Squares, Wdl};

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
                    let won = results.won().mirrored();
                    let lost = results.lost().mirrored();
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
