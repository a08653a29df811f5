//! Between the index's rows and a section's order of cells.
//!
//! The axes that change faster than the inner piece's span a *tile*: some rows whose cells are
//! consecutive in the section, square by square.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::order::{self, MAX_AXES, PerAxis};

/// The tiles of a table in one order.
pub struct Tiles<'a> {
    layout: &'a Layout,
    radices: PerAxis<u32>,
    /// The axes but for the inner piece's, fastest first.
    axes: Vec<usize>,
    /// The rows of a tile.
    pub width: usize,
    /// How many tiles there are.
    pub count: u64,
}

impl<'a> Tiles<'a> {
    /// The tiles for `axes`, which start with every axis of the layout, fastest first.
    pub fn new(layout: &'a Layout, axes: &[u8]) -> Self {
        let radices = order::radices(layout);
        let axes = axes[..radices.len()].iter().map(|&axis| usize::from(axis));
        let outer = |axis: &usize| *axis != radices.len() - 1;
        let radix = |axis: usize| u64::from(radices[axis]);
        let width: u64 = axes.clone().take_while(outer).map(radix).product();
        let axes: Vec<_> = axes.filter(outer).collect();
        let count = axes.iter().copied().map(radix).product::<u64>() / width;
        Self { layout, radices, axes, width: width as usize, count }
    }

    /// The rows of this tile and all later ones, in order. Some coordinates have no row.
    pub fn rows(&self, tile: u64) -> impl Iterator<Item = Option<u64>> + '_ {
        let (mut coordinates, mut left) = ([0; MAX_AXES], tile * self.width as u64);
        for &axis in &self.axes {
            coordinates[axis] = (left % u64::from(self.radices[axis])) as u32;
            left /= u64::from(self.radices[axis]);
        }
        std::iter::repeat_with(move || {
            let row = order::row(self.layout, &coordinates);
            for &axis in &self.axes {
                coordinates[axis] += 1;
                if coordinates[axis] < self.radices[axis] {
                    break;
                }
                coordinates[axis] = 0;
            }
            row
        })
    }
}
