//! Finding a capture in its smaller table, without indexing each position anew.
//!
//! A *line* is a run of rows that differ only in the last piece's square. Along it, the position
//! after one capture differs in one square too, and so its place in the smaller table moves evenly.

use super::smaller::Smaller;
use crate::xiangqi::Square;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::index::{Layout, Placement, Row};

/// The first row of a row's line, and the place of the piece that moves along it.
#[inline(always)]
fn line_of(row: &Row<'_>) -> Option<(u64, usize)> {
    let group = row.layout.groups.last().filter(|group| group.count == 1)?;
    let place = group.places().start % 32;
    Some((row.number - u64::from(group.ordinal(row.placement[place])), place))
}

/// What the square that changes along a line is, in the smaller table.
#[derive(Clone, Copy)]
enum Course<'a> {
    /// The cell, within this row.
    Cell { row: u64 },
    /// This group's digit, in rows that start from `base`.
    Digit { group: &'a Group, base: u64, cell: Square },
    /// Nothing so simple.
    Uneven,
}

/// One capture, followed from row to row: that of an outer piece by the inner one, or of the inner
/// piece by the outer one that now stands in its stead.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    first_row: Option<u64>,
    course: Course<'a>,
    mirrored: bool,
}

impl<'a> Line<'a> {
    pub const NONE: Self = Self { first_row: None, course: Course::Uneven, mirrored: false };

    /// The row and the cell of the smaller table, once the piece in place `taken` has gone.
    #[inline(always)]
    pub fn locate(
        &mut self,
        smaller: &Smaller,
        layout: &'a Layout,
        row: &Row<'_>,
        taken: usize,
    ) -> (u64, Square) {
        if let Some((first_row, moving)) = line_of(row) {
            if self.first_row != Some(first_row) {
                *self = Self::new(smaller, layout, row, taken, (first_row, moving));
            }
            let square = smaller.image(row.placement[moving], self.mirrored);
            match self.course {
                Course::Cell { row } => return (row, square),
                Course::Digit { group, base, cell } => {
                    return (base + u64::from(group.ordinal(square)) * group.stride, cell);
                }
                Course::Uneven => {}
            }
        }
        let location = smaller.locate(layout, &after_capture(row, taken), taken);
        (location.row, location.square)
    }

    #[inline(never)]
    fn new(
        smaller: &Smaller,
        layout: &'a Layout,
        row: &Row<'_>,
        taken: usize,
        (first_row, moving): (u64, usize),
    ) -> Self {
        let location = smaller.locate(layout, &after_capture(row, taken), taken);
        // If the moving piece is the victim, it is the taker that ends up on its square.
        let moving = if moving == taken { row.layout.inner } else { moving };
        let place = smaller.place_of(layout, moving, taken);
        let square = smaller.image(after_capture(row, taken)[moving], location.mirrored);

        // Twins, and the two images in a symmetric frame, are chosen between by all the squares.
        let is_symmetric = layout.frames.is_symmetric(layout.frames.unfold(location.digits[0]));
        let is_alone = |group: &&Group| group.places() == (place..place + 1);
        let course = if is_symmetric || !layout.twin_places().is_empty() {
            Course::Uneven
        } else if place == layout.inner {
            Course::Cell { row: location.row }
        } else if let Some(group) = layout.groups.iter().find(is_alone) {
            let base = location.row - u64::from(group.ordinal(square)) * group.stride;
            Course::Digit { group, base, cell: location.square }
        } else {
            Course::Uneven
        };
        Self { first_row: Some(first_row), course, mirrored: location.mirrored }
    }
}

/// A row's pieces, with the inner one on the square of the piece in place `taken`.
#[inline(always)]
fn after_capture(row: &Row<'_>, taken: usize) -> Placement {
    let mut placement = row.placement;
    placement[row.layout.inner % 32] = row.placement[taken % 32];
    placement
}
