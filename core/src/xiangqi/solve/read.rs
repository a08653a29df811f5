//! Reading a finished run's memory.

use super::{Cells, Iteration, Sizes};
use crate::xiangqi::index::Layout;
use crate::xiangqi::{Color, Square, Squares};

/// A row of a finished run's `results`: won with the winner to move, which holds for illegal cells
/// too, and lost with the loser to move.
#[inline]
pub fn won_and_lost(results: &[u8], row: u64) -> [Squares; 2] {
    let (halves, _) = results.as_chunks::<8>();
    [0, halves.len() / 2].map(|plane| {
        let half = |i| u128::from(u64::from_ne_bytes(halves[plane + 2 * row as usize + i]));
        Squares(half(1) << 64 | half(0))
    })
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

/// A row of the losses in a run's `work`, after it has made `iterations` iterations.
#[inline]
pub fn losses(work: &[u8], sizes: &Sizes, iterations: Iteration, row: u64, cells: &mut Cells) {
    let plane = |from_end: u64| {
        let start = (sizes.work - from_end * sizes.reserve) as usize;
        &work[start + row as usize * Square::COUNT..][..Square::COUNT]
    };
    cells.iter_mut().zip(plane(2)).for_each(|(cell, &low)| *cell = low.into());
    if iterations > u8::MAX.into() {
        cells.iter_mut().zip(plane(1)).for_each(|(cell, &high)| *cell |= u16::from(high) << 8);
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
