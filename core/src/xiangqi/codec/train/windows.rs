//! *Windows*: short runs of a section's cells around anchors, and their tokens.

use bytemuck::{Pod, Zeroable};

use super::anchors::{Anchor, WINDOWS};
use super::fetch::Requests;
use super::orders::MOST_OFFSETS;
use crate::xiangqi::Square;
use crate::xiangqi::codec::encode::parse::{Match, Parser, Periods, periods};
use crate::xiangqi::codec::post::Inbox;
use crate::xiangqi::codec::record::Record;
use crate::xiangqi::codec::source::Source;
use crate::xiangqi::codec::tiles::{Coordinates, Tiles};
use crate::xiangqi::codec::transpose::SLACK;
use crate::xiangqi::codec::vector::{Cell, with_vectors};
use crate::xiangqi::table::codec::OFFSETS;
use crate::xiangqi::work::{Desk, Stop};

/// The weight of a token in a window in which a single cell matters.
const UNIT: usize = 1 << 24;
/// A row's address has its anchor from this bit on, and below that its first cell in a window.
const ANCHOR_SHIFT: u32 = 16;

/// A token of a sample, and how many of the section's it stands for, on any scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weighted {
    pub token: Match,
    unused: u16,
    pub weight: u32,
}

/// The shape of the windows in one order: whole tiles if those are small, and otherwise some
/// squares of a stretch of one tile.
pub struct Windows<'a> {
    tiles: Tiles<'a>,
    /// The places that an anchor's windows are taken from.
    places: usize,
    /// They lie within one run of this many.
    span: u64,
    /// The cells between one square and the next.
    width: usize,
    /// The squares of each window.
    squares: usize,
    per_anchor: usize,
}

impl<'a> Windows<'a> {
    /// Windows of at most `length` cells.
    pub fn new(tiles: Tiles<'a>, length: usize) -> Self {
        let whole_tiles = length / Square::COUNT / tiles.width * tiles.width;
        let (span, places, squares) = if whole_tiles > 0 {
            (tiles.places, tiles.places.min(whole_tiles as u64) as usize, Square::COUNT)
        } else {
            let places = tiles.width.min(length);
            (tiles.width as u64, places, (length / places).min(Square::COUNT))
        };
        let per_anchor = WINDOWS.min(Square::COUNT / squares);
        Self { width: tiles.width.min(places), tiles, places, span, squares, per_anchor }
    }

    fn window_cells(&self) -> usize {
        self.places * self.squares
    }

    /// The cells that the windows of some anchors take, with the slack after them.
    pub fn cells(&self, anchors: usize) -> usize {
        anchors * self.per_anchor * self.window_cells() + SLACK
    }

    /// Asks for the rows around some anchors.
    pub fn ask<S: Source>(
        &self,
        anchors: &[Anchor],
        requests: &mut Requests<'_, S>,
    ) -> Result<(), Stop> {
        let (mut cursor, count) = (self.tiles.cursor(), self.places as u64);
        for (number, anchor) in anchors.iter().enumerate() {
            let own = self.tiles.place(&Coordinates::of(self.tiles.layout, anchor.row));
            let mut place =
                own - own % self.span + (own % self.span / count * count).min(self.span - count);
            for tile in (0..self.window_cells()).step_by(self.width * self.squares) {
                for first_cell in tile..tile + self.width {
                    if let Some(row) = cursor.row(place) {
                        requests.ask(row, number << ANCHOR_SHIFT | first_cell)?;
                    }
                    place += 1;
                }
            }
        }
        Ok(())
    }

    /// Lays out the windows of some anchors, from the rows that were asked for.
    pub fn fill<R: Record>(
        &self,
        desk: &mut dyn Desk,
        anchors: &[Anchor],
        replies: Inbox<R>,
        cells: &mut [R::Cell],
    ) -> Result<(), Stop> {
        cells.fill(R::Cell::default());
        let first_square: [usize; Square::COUNT] = core::array::from_fn(|square| {
            (square / self.squares * self.squares).min(Square::COUNT - self.squares)
        });
        replies.for_each(desk, |row| {
            let (number, first_cell) =
                (row.address() >> ANCHOR_SHIFT, row.address() % (1 << ANCHOR_SHIFT));
            let anchor = anchors.get(number).ok_or(Stop::Memory)?;
            for (window, &square) in anchor.squares[..self.per_anchor].iter().enumerate() {
                let start = (number * self.per_anchor + window) * self.window_cells() + first_cell;
                for step in 0..self.squares {
                    cells[start + step * self.width] = row.cell(first_square[square] + step);
                }
            }
            Ok(())
        })
    }

    /// Visits the tokens in the windows of some anchors, in lanes of `lane_tokens`. `lane` is the
    /// parser's.
    pub fn parse<C: Cell>(
        &self,
        cells: &[C],
        anchors: usize,
        offsets: &[u32],
        lane_tokens: usize,
        lane: &mut [C],
        mut visit: impl FnMut(Weighted) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let periods: heapless::Vec<Periods, { MOST_OFFSETS.div_ceil(OFFSETS) }> =
            periods::<C>(offsets).collect();
        let mut parser = Parser { lane, periods: &periods };
        let length = self.window_cells();
        with_vectors!(V => {
            for window in 0..anchors * self.per_anchor {
                let mut rest = cells.get(window * length..(window + 1) * length + SLACK).ok_or(Stop::Memory)?;
                // Dense windows are drawn more often, so they weigh less.
                let mattering: u16 = rest[..length].iter().map(|&cell| u16::from(cell != C::default())).sum();
                let weight = (UNIT / usize::from(mattering.max(1)) / self.per_anchor) as u32;
                while rest.len() > SLACK {
                    let (mut at, mut tokens, end) = (0, 0, rest.len() - SLACK);
                    while at < end && tokens < lane_tokens {
                        let token = parser.token::<V>(rest, at, end);
                        visit(Weighted { token, unused: 0, weight })?;
                        at += token.cells();
                        tokens += 1;
                    }
                    rest = &rest[at..];
                }
            }
            Ok(())
        })
    }
}
