//! Finding the positions after a capture in the smaller table.

use bytemuck::Zeroable;

use super::smaller::Smaller;
use super::source::Source;
use super::worths::Worths;
use crate::xiangqi::index::frame::Fold;
use crate::xiangqi::index::{Layout, Placement};
use crate::xiangqi::solve::moves::digit_after;
use crate::xiangqi::work::{Desk, Stop};
use crate::xiangqi::{Color, Square, Squares, geometry};

/// The positions after a capture that differ in one piece's square.
pub struct After<'a> {
    /// The larger table's index, and the squares of its pieces.
    pub larger: &'a Layout,
    pub placement: Placement,
    /// The places there of the piece that has gone, and of the one whose square varies.
    pub taken: usize,
    pub varied: usize,
    /// The latter's squares, on which no other piece stands.
    pub squares: Squares,
}

impl After<'_> {
    /// Those of its squares for which the kings do not face each other.
    fn with_kings_apart(&self) -> Squares {
        let are_apart = |&square: &Square| {
            let mut placement = self.placement;
            placement[self.varied] = square;
            let king = |color: Color| placement[usize::from(self.larger.starts[color as usize][0])];
            let between = geometry::between(king(Color::Red), king(Color::Black));
            let mut left = (0..self.larger.pieces.len()).filter(|&place| place != self.taken);
            king(Color::Red).file() != king(Color::Black).file()
                || left.any(|place| between.contains(placement[place]))
        };
        self.squares.filter(are_apart).collect()
    }
}

impl Smaller {
    /// What the capture is worth for each square of the piece that varies. Other squares than those
    /// asked for have any worth. `table` is `None` for a dead draw.
    #[inline(always)]
    pub fn worths<'a, S: Source<'a>>(
        &self,
        table: Option<&mut S>,
        desk: &mut dyn Desk,
        after: &After<'_>,
    ) -> Result<S::Worths, Stop> {
        let Some(sample) = after.squares.first() else { return Ok(S::Worths::zeroed()) };
        let (Some(layout), Some(table)) = (&self.layout, table) else {
            return Ok(S::of_draw(after.with_kings_apart()));
        };
        let flipped = |square: Square| if self.swap { square.flipped() } else { square };
        let (mut placement, varied) = self.placement(layout, after);
        placement[varied % 32] = flipped(sample);

        // The shelves have both images of a symmetric frame, so only the palaces decide on the mirror.
        let locate = |placement: &Placement| {
            let (frame, fold) = layout.frame_of(placement);
            layout.locate_image(placement, frame, fold == Fold::Mirrored)
        };
        let has_twin = layout.pieces[varied] == layout.inner() && !layout.twin_places().is_empty();
        let group = layout.groups.iter().find(|group| group.places().contains(&varied));
        if has_twin || group.is_none() && varied != layout.inner {
            return table.gather(desk, after.squares, |square| {
                let mut placement = placement;
                placement[varied % 32] = flipped(square);
                let location = locate(&placement);
                (location.row, location.square)
            });
        }

        let location = locate(&placement);
        let Some(group) = group else {
            let mut worths = table.row(desk, location.row)?;
            if location.mirrored {
                worths = worths.mirrored();
            }
            return Ok(if self.swap { worths.flipped() } else { worths });
        };
        let stored = |square: Square| if location.mirrored { square.mirrored() } else { square };
        let squares = &mut placement[group.places()];
        squares.iter_mut().for_each(|square| *square = stored(*square));
        let base = location.row - u64::from(group.digit(squares, false)) * group.stride;
        let which = varied - group.places().start;
        table.gather(
            desk,
            after.squares,
            #[inline(always)]
            |square| {
                let digit = digit_after(group, squares, which, stored(flipped(square)));
                (base + u64::from(digit) * group.stride, location.square)
            },
        )
    }

    /// The pieces that are left, as the table lists them, and the place there of the one that varies.
    #[inline(always)]
    fn placement(&self, layout: &Layout, after: &After<'_>) -> (Placement, usize) {
        let mut placement = after.placement;
        for (place, (square, &next)) in
            (0_u8..).zip(placement.iter_mut().zip(&after.placement[1..]))
        {
            *square = if place < after.taken as u8 { *square } else { next };
        }
        let varied = after.varied - usize::from(after.varied > after.taken);
        if !self.swap {
            return (placement, varied);
        }
        // The smaller table starts with the larger one's Black.
        let men = layout.pieces.len();
        let turn = usize::from(layout.starts[Color::Black as usize][0]);
        let turned =
            |place: usize| if place + turn < men { place + turn } else { place + turn - men };
        let mut swapped = placement;
        for (place, square) in placement[..men].iter().enumerate() {
            swapped[turned(place) % 32] = square.flipped();
        }
        (swapped, turned(varied))
    }
}
