//! Reading a finished run's memory.

use super::{Cells, Iteration, Sizes};
use crate::xiangqi::index::Layout;
use crate::xiangqi::{Color, Square, Squares};

/// A row of a finished run's `results`: won with the winner to move, which may hold for illegal
/// cells too, and lost with the loser to move.
#[inline(always)]
pub fn won_and_lost(results: &[u8], row: u64) -> [Squares; 2] {
    let (halves, _) = results.as_chunks::<8>();
    let half = |at: usize| u128::from(u64::from_ne_bytes(halves[at + 2 * row as usize]));
    let lost = halves.len() / 2;
    [Squares(half(1) << 64 | half(0)), Squares(half(lost + 1) << 64 | half(lost))]
}

/// A row of Black's wins in a symmetric material, from the `results` of Red's run.
pub fn swapped_wins(layout: &Layout, results: &[u8], row: u64) -> Squares {
    let (row, men) = (layout.row(row), layout.pieces.len());
    let mut image = row.placement.map(Square::flipped);
    image[..men].rotate_left(men / 2);
    let is_won = |cell: &Square| {
        image[(layout.inner + men / 2) % men] = cell.flipped();
        let location = layout.locate_placement(&image);
        won_and_lost(results, location.row)[0].contains(location.square)
    };
    row.legal(Color::Black).filter(is_won).collect()
}

/// The low bytes of a row's distances, and then the high bytes if any can be set.
#[inline(always)]
fn distance_bytes<'a>(
    work: &'a [u8],
    sizes: &Sizes,
    iterations: Iteration,
    row: u64,
) -> impl Iterator<Item = &'a [u8; Square::COUNT]> {
    let planes = work[(sizes.work - 2 * sizes.reserve) as usize..].chunks(sizes.reserve as usize);
    planes
        .take(if iterations > u8::MAX.into() { 2 } else { 1 })
        .map(move |plane| &plane.as_chunks().0[row as usize])
}

/// A row of the losses in a run's `work`, after it has made `iterations` iterations.
#[inline(always)]
pub fn losses(work: &[u8], sizes: &Sizes, iterations: Iteration, row: u64, cells: &mut Cells) {
    let mut planes = distance_bytes(work, sizes, iterations, row);
    if let Some(low) = planes.next() {
        cells.iter_mut().zip(low).for_each(|(cell, &low)| *cell = low.into());
    }
    if let Some(high) = planes.next() {
        cells.iter_mut().zip(high).for_each(|(cell, &high)| *cell |= u16::from(high) << 8);
    }
}

/// After the last iteration, gathers all losses into their plane, which is the second half of
/// `results`. `plane` is the part of it that starts at `first_row`.
pub fn gather_lost(
    work: &[u8],
    sizes: &Sizes,
    iterations: Iteration,
    first_row: u64,
    plane: &mut [u8],
) {
    const LOW_BITS: u64 = u64::MAX / 255 * 127;
    for (row, word) in (first_row..).zip(plane.as_chunks_mut::<16>().0) {
        let mut lost = 0;
        for bytes in distance_bytes(work, sizes, iterations, row) {
            // The last eight bytes overlap those before them.
            for start in (0..Square::COUNT).step_by(8).map(|start| start.min(Square::COUNT - 8)) {
                let eight = u64::from_le_bytes(core::array::from_fn(|i| bytes[start + i]));
                let nonzero = (((eight & LOW_BITS) + LOW_BITS) | eight) & !LOW_BITS;
                lost |=
                    u128::from((nonzero >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) << start;
            }
        }
        word[..8].copy_from_slice(&(lost as u64).to_ne_bytes());
        word[8..].copy_from_slice(&((lost >> 64) as u64).to_ne_bytes());
    }
}

/// A row in which these cells are 1 and the others 0.
#[inline]
pub fn cells_of(set: Squares) -> Cells {
    let mut cells = [0; 96];
    for (part, bits) in cells.chunks_exact_mut(16).zip(set.0.to_le_bytes().as_chunks().0) {
        let bits = u16::from_le_bytes(*bits);
        (0..16).zip(part).for_each(|(bit, cell)| *cell = u16::from(bits & 1 << bit != 0));
    }
    core::array::from_fn(|cell| cells[cell])
}
