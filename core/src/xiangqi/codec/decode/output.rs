//! What decoding fills.

use crate::xiangqi::codec::meaning::image_distance;
use crate::xiangqi::codec::tiles::Coordinates;
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::Shelf;

/// The results with one side to move, as two [planes](crate::xiangqi::work::Blocks).
#[derive(Clone, Copy, Debug)]
pub struct ResultPlanes {
    /// The cells that it wins.
    pub won: Shelf,
    /// The cells that it loses.
    pub lost: Shelf,
}

/// Which cells are decoded in the frames that are their own mirror image, and so hold every
/// position twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Copies {
    /// Only those that the file stores.
    Stored,
    /// Their mirror images too. Where the inner piece has a twin, it is still only the cells in
    /// which that stands on a higher square.
    All,
}

/// The row that is to get a stored row's mirror image, if there is one.
#[inline(always)]
pub(super) fn image_to_fill(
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
