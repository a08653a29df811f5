//! How the passes that build graphs share out a table.
//!
//! The winner's moves keep to a slice, and the loser's fouls mostly do. So the task at the start of
//! a slice takes all of it, and few positions are looked at twice.

use crate::xiangqi::index::Layout;
use crate::xiangqi::work::Blocks;
use crate::xiangqi::{Color, Square, Squares};

/// The pieces of the larger side.
pub fn larger_side(layout: &Layout) -> usize {
    let reds = usize::from(layout.starts[1][0]);
    reds.max(layout.pieces.len() - reds)
}

/// The loser's palace in the block at some place of the winner's order, or its mirror image.
fn slice(blocks: Blocks<'_>, winner: Color, place: usize) -> (Square, u128) {
    let layout = blocks.layout();
    let row = layout.row(blocks.rows_of(blocks.in_order(winner, place)).start);
    let king = row.king(!winner);
    let palace: Squares = row.placement[layout.palace_places(!winner)].iter().copied().collect();
    (king, palace.bits()).min((king.mirrored(), palace.mirrored().bits()))
}

/// The blocks of the slice that starts at some place of the winner's order; none if none does.
pub fn slice_from(blocks: Blocks<'_>, winner: Color, first: usize) -> impl Iterator<Item = usize> {
    let own = slice(blocks, winner, first);
    let starts_here = first == 0 || slice(blocks, winner, first - 1) != own;
    (first..blocks.count())
        .take_while(move |&place| starts_here && slice(blocks, winner, place) == own)
        .map(move |place| blocks.in_order(winner, place))
}
