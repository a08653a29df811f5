//! The order in which a section lists its cells.
//!
//! A position has one coordinate on each *axis*: Red's palace, Black's palace, each group of the
//! index, and the inner piece's square. A section counts through them in an order of its own
//! choosing, which decides what stands side by side and so how well the values compress.

use super::super::Square;
use super::super::index::frame::Fold;
use super::super::index::{Layout, Location, MAX_DIGITS, Placement};
use super::directory::KEY_LIMIT;
use crate::file::Damage;

/// The most axes that a table has.
pub const MAX_AXES: usize = MAX_DIGITS + 2;

/// The most cells between one square of the inner piece and the next. It bounds the memory that
/// turning cells back into rows takes.
pub const MAX_TILE: u64 = 1 << 13;

/// One number for each axis.
pub type PerAxis<T> = heapless::Vec<T, MAX_AXES>;

/// How many coordinates each axis has. The inner piece's axis is the last.
pub fn radices(layout: &Layout) -> PerAxis<u32> {
    let palaces = layout.frames.extents().into_iter();
    palaces.chain(layout.radices().skip(1)).chain([Square::COUNT as u32]).collect()
}

/// The row with these coordinates. There is none where the palaces are stored as their image.
#[inline(always)]
pub fn row(layout: &Layout, coordinates: &[u32]) -> Option<u64> {
    let frame = layout.frames.stored([coordinates[0], coordinates[1]])?;
    let groups = layout.groups.iter().zip(&coordinates[2..]);
    let rest: u64 = groups.map(|(group, &digit)| u64::from(digit) * group.stride).sum();
    Some(u64::from(frame) * layout.frame_stride + rest)
}

/// The coordinates of a row: the inverse of [`row`].
pub fn coordinates(layout: &Layout, row: u64) -> PerAxis<u32> {
    let palaces = layout.frames.unfold((row / layout.frame_stride) as u32);
    let digits = layout.groups.iter().map(|group| row / group.stride % u64::from(group.radix));
    palaces.into_iter().chain(digits.map(|digit| digit as u32)).collect()
}

/// An order of the axes.
#[derive(Clone, Debug)]
pub struct Order {
    /// The cells between one coordinate and the next on each of a row's axes.
    strides: [u64; MAX_AXES],
    square_stride: u64,
}

impl Order {
    /// The order of no cells.
    pub const EMPTY: Self = Self { strides: [0; MAX_AXES], square_stride: 0 };

    /// The order in which the first of `axes` changes fastest. They must name every axis once.
    pub fn new(layout: &Layout, axes: &[u8]) -> Result<Self, Damage> {
        const MALFORMED: Damage = Damage::Malformed("order of axes");
        let radices = radices(layout);
        let mut order = Self::EMPTY;
        let mut cells = 1_u64;
        for &axis in axes.get(..radices.len()).ok_or(MALFORMED)? {
            let axis = usize::from(axis);
            let radix = radices.get(axis).filter(|_| order.strides[axis] == 0).ok_or(MALFORMED)?;
            order.strides[axis] = cells;
            cells = cells.saturating_mul((*radix).into());
        }
        order.square_stride = core::mem::take(&mut order.strides[radices.len() - 1]);
        let fits = cells < KEY_LIMIT && order.square_stride <= MAX_TILE;
        if fits { Ok(order) } else { Err(MALFORMED) }
    }

    /// The number of a placement's cell. Most need no [`Location`], which takes twice the work.
    #[inline(always)]
    pub fn cell_of(&self, layout: &Layout, placement: &Placement) -> u64 {
        let (frame, fold) = layout.frame_of(placement);
        if fold == Fold::Symmetric || !layout.twin_places().is_empty() {
            return self.cell(layout, &layout.locate_placement(placement));
        }
        let is_mirrored = fold == Fold::Mirrored;
        let [red, black] = layout.frames.unfold(frame);
        let inner = placement[layout.inner];
        let square = if is_mirrored { inner.mirrored() } else { inner };
        let mut cell = u64::from(red) * self.strides[0]
            + u64::from(black) * self.strides[1]
            + square.index() as u64 * self.square_stride;
        for (group, stride) in layout.groups.iter().zip(&self.strides[2..]) {
            cell += u64::from(group.digit(&placement[group.places()], is_mirrored)) * stride;
        }
        cell
    }

    /// The number of a location's cell.
    #[inline]
    pub fn cell(&self, layout: &Layout, location: &Location) -> u64 {
        let [red, black] = layout.frames.unfold(location.digits[0]);
        let digits = location.digits[1..].iter().take(layout.groups.len());
        let start = u64::from(red) * self.strides[0]
            + u64::from(black) * self.strides[1]
            + location.square.index() as u64 * self.square_stride;
        digits.zip(&self.strides[2..]).fold(start, |cell, (&n, step)| cell + u64::from(n) * step)
    }
}
