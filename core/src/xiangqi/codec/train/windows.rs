//! *Windows*: short runs of a section's cells around anchors, and their tokens.

use bytemuck::{Pod, Zeroable};

use super::anchors::Anchor;
use super::excerpt::{Excerpt, Starts, WINDOWS};
use super::fetch::Requests;
use super::orders::MOST_OFFSETS;
use crate::xiangqi::Square;
use crate::xiangqi::codec::parse::{BEFORE_LANE, Match, Parser, Periods, periods};
use crate::xiangqi::codec::post::Inbox;
use crate::xiangqi::codec::source::Source;
use crate::xiangqi::codec::tiles::{Coordinates, Tiles};
use crate::xiangqi::codec::transpose::SLACK;
use crate::xiangqi::codec::vector::{Cell, Vector, with_vectors};
use crate::xiangqi::table::codec::OFFSETS;
use crate::xiangqi::work::{Desk, Stop};

/// The weight of a token in a window in which a single cell matters.
const UNIT: usize = 1 << 24;
/// The most cells of a window. No offset is as large.
pub const LONGEST_WINDOW: usize = 4000;
const _: () = assert!(LONGEST_WINDOW <= BEFORE_LANE);
/// The cells that parsing a window takes.
pub const LANE_CELLS: usize = BEFORE_LANE + LONGEST_WINDOW + SLACK;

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
    pub places: usize,
    /// They lie within one run of this many.
    span: u64,
    /// The cells between one square and the next.
    width: usize,
    /// A row gives a run of squares to each of its anchor's windows.
    pub excerpt: Excerpt,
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
        let excerpt = Excerpt { runs: WINDOWS.min(Square::COUNT / squares), squares };
        Self { width: tiles.width.min(places), tiles, places, span, excerpt }
    }

    fn window_cells(&self) -> usize {
        self.places * self.excerpt.squares
    }

    /// The cells that the windows of some anchors take, with the slack after them.
    pub fn cells(&self, anchors: usize) -> usize {
        anchors * self.excerpt.runs * self.window_cells() + SLACK
    }

    /// The first place of an anchor's windows, and their first squares.
    pub fn around(&self, anchor: &Anchor) -> (u64, Starts) {
        let own = self.tiles.place(&Coordinates::of(self.tiles.layout, anchor.row));
        let count = self.places as u64;
        let squares = self.excerpt.squares;
        let within_span = (own % self.span / count * count).min(self.span - count);
        let start = |square: usize| (square / squares * squares).min(Square::COUNT - squares) as u8;
        (own - own % self.span + within_span, anchor.squares.map(start))
    }

    /// Where the first cell of one of an anchor's places lies, among a task's windows.
    #[inline(always)]
    pub fn address(&self, anchor: usize, place: usize) -> u32 {
        let tile = if place < self.width { 0 } else { place / self.width * self.width };
        let windows = anchor * self.excerpt.runs * self.window_cells();
        (windows + tile * self.excerpt.squares + (place - tile)) as u32
    }

    /// Asks for the rows around some anchors.
    pub fn ask<S: Source>(
        &self,
        anchors: &[Anchor],
        requests: &mut Requests<'_, S>,
    ) -> Result<(), Stop> {
        let mut cursor = self.tiles.cursor();
        for (number, anchor) in anchors.iter().enumerate() {
            let (first, starts) = self.around(anchor);
            for place in 0..self.places {
                if let Some(row) = cursor.row(first + place as u64) {
                    requests.ask(row, self.address(number, place), self.excerpt, starts)?;
                }
            }
        }
        Ok(())
    }

    /// Lays out the windows of some anchors, from the excerpts of their rows.
    pub fn fill<C: Cell>(
        &self,
        desk: &mut dyn Desk,
        excerpts: Inbox<C>,
        cells: &mut [C],
    ) -> Result<(), Stop> {
        cells.fill(C::default());
        let Excerpt { runs, squares } = self.excerpt;
        self.excerpt.read(desk, excerpts, |address, excerpt| {
            for window in 0..runs {
                for step in 0..squares {
                    let cell =
                        cells.get_mut(address + window * self.window_cells() + step * self.width);
                    *cell.ok_or(Stop::Memory)? = excerpt[window * squares + step];
                }
            }
            Ok(())
        })
    }

    /// Visits the tokens in the windows of each of some anchors, in lanes of `lane_tokens`. `lane`
    /// has [`LANE_CELLS`].
    pub fn parse<C: Cell>(
        &self,
        cells: &[C],
        anchors: usize,
        offsets: &[u32],
        lane_tokens: usize,
        lane: &mut [C],
        mut visit: impl FnMut(usize, Weighted) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let periods: heapless::Vec<Periods, { MOST_OFFSETS.div_ceil(OFFSETS) }> =
            periods::<C>(offsets).collect();
        let mut parser = Parser { lane, periods: &periods };
        let length = self.window_cells();
        for window in 0..anchors * self.excerpt.runs {
            let cells = cells.get(window * length..(window + 1) * length + SLACK);
            let cells = cells.ok_or(Stop::Memory)?;
            let matters = |&cell: &C| u16::from(cell != C::default());
            let mattering: u16 = cells[..length].iter().map(matters).sum();
            // Dense windows are drawn more often, so they weigh less.
            let weight = (UNIT / usize::from(mattering.max(1)) / self.excerpt.runs) as u32;
            let anchor = window / self.excerpt.runs;
            let mut visit = |token| visit(anchor, Weighted { token, unused: 0, weight });
            with_vectors!(V => parse_window::<V, C>(&mut parser, cells, lane_tokens, &mut visit))?;
        }
        Ok(())
    }
}

#[inline(always)]
fn parse_window<V: Vector, C: Cell>(
    parser: &mut Parser<'_, C>,
    mut cells: &[C],
    lane_tokens: usize,
    visit: &mut impl FnMut(Match) -> Result<(), Stop>,
) -> Result<(), Stop> {
    while cells.len() > SLACK {
        let end = cells.len() - SLACK;
        let mut at = 0;
        let mut tokens = 0;
        while at < end && tokens < lane_tokens {
            let token = parser.token::<V>(cells, at, end);
            visit(token)?;
            at += token.cells();
            tokens += 1;
        }
        cells = &cells[at..];
    }
    Ok(())
}
