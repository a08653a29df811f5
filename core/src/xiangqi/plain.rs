//! The plain form of a table: one byte for every combination of squares, in an order that
//! depends on no index. docs/cli.md defines it.
//!
//! The pieces are counted through in the order of the name. Those after the index's inner piece
//! make a *stripe* of bytes, and one row of the index gives a byte to each of the inner piece's
//! consecutive stripes, so the index is consulted once a row and never once a cell.

use core::ops::{AddAssign, Range};

use super::index::Orientation;
use super::index::frame::Fold;
use super::index::{IndexError, Layout, Placement, Row};
use super::{Color, Material, Square, Squares};

/// How many legal positions the side to move wins, draws and loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The positions that it wins.
    pub win: u64,
    /// The positions that are drawn.
    pub draw: u64,
    /// The positions that it loses.
    pub loss: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.win += other.win;
        self.draw += other.draw;
        self.loss += other.loss;
    }
}

/// How many legal positions with this side to move a row of the index stands for, counted as the
/// plain form counts them: mirror images apart, and like pieces in one order.
pub fn legal_positions(layout: &Layout, row: u64, turn: Color) -> u64 {
    let row = layout.row(row);
    let cells = u64::from((row.legal(turn) & row.ordered()).len());
    if row.is_symmetric() { cells } else { 2 * cells }
}

/// Gives the won and the lost cells of the row with a number.
pub type Rows<'a> = dyn FnMut(u64) -> [Squares; 2] + 'a;

/// One piece of the name.
struct Digit {
    /// Its place in the stored material's placement.
    place: usize,
    /// Its squares as the table stores them, in the plain form's order.
    squares: heapless::Vec<Square, { Square::COUNT }>,
    /// Whether the piece before it is of its kind, and so must have a lower ordinal.
    follows_twin: bool,
    /// The bytes between one of its squares and the next.
    stride: u64,
}

/// The half of a material's plain form that has one side to move.
pub struct Plain {
    layout: Layout,
    stored_turn: Color,
    digits: heapless::Vec<Digit, 32>,
    /// Which digit is the inner piece.
    inner: usize,
    /// For each ordinal of the inner piece, its squares with lower ordinals.
    below: [Squares; Square::COUNT + 1],
    len: u64,
}

/// Each bit of a byte in a byte of its own.
static SPREAD: [u64; 256] = {
    let mut spread = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        spread[bits] = spread[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    spread
};

impl Plain {
    /// The form of a material in either colour order.
    pub fn new(material: Material, turn: Color) -> Result<Self, IndexError> {
        let layout = Layout::new(material.canonical())?;
        let swap = Orientation::of_results(material, turn).is_swapped;
        let mut next = layout.starts;
        let mut previous = None;
        let mut digits: heapless::Vec<Digit, 32> = (material.pieces())
            .map(|piece| {
                let stored = if swap { piece.swapped() } else { piece };
                let place = &mut next[stored.color as usize][stored.kind as usize];
                *place += 1;
                Digit {
                    place: usize::from(*place - 1),
                    squares: piece
                        .domain()
                        .map(|at| if swap { at.flipped() } else { at })
                        .collect(),
                    follows_twin: previous.replace(piece) == Some(piece),
                    stride: 0,
                }
            })
            .collect();
        let mut len = 1_u64;
        for digit in digits.iter_mut().rev() {
            digit.stride = len;
            let radix = digit.squares.len() as u64;
            len = len.checked_mul(radix).ok_or(IndexError::TooLarge(material))?;
        }
        let inner = digits.iter().take_while(|digit| digit.place != layout.inner).count();
        let mut below = [Squares::EMPTY; Square::COUNT + 1];
        for (ordinal, &square) in digits[inner].squares.iter().enumerate() {
            below[ordinal + 1] = below[ordinal] | Squares::of(square);
        }
        Ok(Self { layout, stored_turn: if swap { !turn } else { turn }, digits, inner, below, len })
    }

    /// The side to move of the stored rows that [`fill`](Self::fill) reads.
    pub fn stored_turn(&self) -> Color {
        self.stored_turn
    }

    /// The number of bytes.
    pub fn bytes(&self) -> u64 {
        self.len
    }

    /// The least that can be filled at once.
    pub fn stripe(&self) -> u64 {
        self.digits[self.inner].stride
    }

    /// The bytes that share their rows. Filling less than this at once reads those rows again.
    pub fn block(&self) -> u64 {
        self.stripe() * self.digits[self.inner].squares.len() as u64
    }

    /// Fills `out` with the bytes from `offset` on, both in whole stripes, and counts them.
    /// `rows` gives the won and the lost cells of a stored row.
    pub fn fill(&self, rows: &mut Rows<'_>, mut offset: u64, mut out: &mut [u8]) -> Counts {
        out.fill(0);
        let stripe = self.stripe();
        let block = self.block();
        let mut walk = Walk {
            plain: self,
            rows,
            placement: [Square(0); 32],
            ordinals: [0; 32],
            stripes: 0..0,
            counts: Counts::default(),
        };
        while !out.is_empty() {
            let within = offset % block;
            let (part, rest) = out.split_at_mut((block - within).min(out.len() as u64) as usize);
            let end = within + part.len() as u64;
            walk.stripes = (within / stripe) as usize..(end / stripe) as usize;
            if let Some(occupied) = walk.place_prefix(offset / block) {
                walk.place_from(self.inner + 1, occupied, part);
            }
            (offset, out) = (offset + part.len() as u64, rest);
        }
        walk.counts
    }
}

/// The state of one [`Plain::fill`].
struct Walk<'a, 'r> {
    plain: &'a Plain,
    rows: &'a mut Rows<'r>,
    placement: Placement,
    ordinals: [usize; 32],
    /// The inner piece's ordinals that are being filled.
    stripes: Range<usize>,
    counts: Counts,
}

impl<'a> Walk<'a, '_> {
    /// Places the pieces before the inner one, unless they clash or twins are out of order.
    fn place_prefix(&mut self, mut block: u64) -> Option<Squares> {
        let digits = &self.plain.digits;
        let mut occupied = Squares::EMPTY;
        for (at, digit) in digits[..self.plain.inner].iter().enumerate().rev() {
            let radix = digit.squares.len() as u64;
            let ordinal = (block % radix) as usize;
            let square = digit.squares[ordinal];
            let disordered = digits[at + 1].follows_twin && ordinal > self.ordinals[at + 1];
            if disordered || occupied.contains(square) {
                return None;
            }
            (self.ordinals[at], self.placement[digit.place]) = (ordinal, square);
            occupied |= Squares::of(square);
            block /= radix;
        }
        Some(occupied)
    }

    /// Places the pieces from `at` on in every way. `out` starts at the first byte they decide.
    fn place_from(&mut self, at: usize, occupied: Squares, out: &mut [u8]) {
        let Some(digit) = self.plain.digits.get(at) else { return self.scatter(out) };
        let least = if digit.follows_twin { self.ordinals[at - 1] + 1 } else { 0 };
        for (ordinal, &square) in digit.squares.iter().enumerate().skip(least) {
            if !occupied.contains(square) {
                (self.ordinals[at], self.placement[digit.place]) = (ordinal, square);
                let out = &mut out[ordinal * digit.stride as usize..];
                self.place_from(at + 1, occupied | Squares::of(square), out);
            }
        }
    }

    /// The stored row of the outer pieces, and whether it is their mirror image.
    fn row(&self) -> (Row<'a>, bool) {
        let layout = &self.plain.layout;
        let (frame, fold) = layout.frame_of(&self.placement);
        let rest = |mirrored: bool| -> u64 {
            let groups = layout.groups.iter();
            groups
                .map(|group| {
                    u64::from(group.digit(&self.placement[group.places()], mirrored)) * group.stride
                })
                .sum()
        };
        let (rest, mirrored) = match fold {
            Fold::Plain => (rest(false), false),
            Fold::Mirrored => (rest(true), true),
            Fold::Symmetric => (rest(false), false).min((rest(true), true)),
        };
        (layout.row(u64::from(frame) * layout.frame_stride + rest), mirrored)
    }

    /// The won and the lost among some legal cells of a row. A cell above one of the inner
    /// piece's twins is stored in the row where the two have changed places.
    fn results(&mut self, row: &Row<'_>, cells: Squares) -> [Squares; 2] {
        let layout = &self.plain.layout;
        let ordered = row.ordered();
        let mut results = (self.rows)(row.number()).map(|set| set & cells & ordered);
        if let Some(group) = layout.groups.iter().find(|group| group.piece == layout.inner()) {
            let mut placement = row.placement;
            let twins = &mut placement[group.places()];
            let first = row.number() - u64::from(group.digit(twins, false)) * group.stride;
            let lowest = twins[0];
            for cell in cells.without(ordered) {
                twins[0] = cell;
                let other = first + u64::from(group.digit(twins, false)) * group.stride;
                for (set, stored) in results.iter_mut().zip((self.rows)(other)) {
                    if stored.contains(lowest) {
                        *set |= Squares::of(cell);
                    }
                }
            }
        }
        results
    }

    /// Writes one byte in each stripe, for the outer pieces as they stand.
    fn scatter(&mut self, out: &mut [u8]) {
        let plain = self.plain;
        let mut wanted = plain.below[self.stripes.end].without(plain.below[self.stripes.start]);
        if plain.digits.get(plain.inner + 1).is_some_and(|next| next.follows_twin) {
            wanted &= plain.below[self.ordinals[plain.inner + 1]];
        }
        let (row, mirrored) = self.row();
        let legal = row.legal(plain.stored_turn) & wanted.mirrored_if(mirrored);
        if legal.is_empty() {
            return;
        }
        let [won, lost] = self.results(&row, legal);
        let win = u64::from(won.len());
        let loss = u64::from(lost.len());
        self.counts += Counts { win, draw: u64::from(legal.len()) - win - loss, loss };

        // A loss is 1, a draw 2 and a win 3.
        let [low, high] = [won | lost, legal.without(lost)]
            .map(|set| set.mirrored_if(mirrored).bits().to_le_bytes());
        let mut values = [0; 128];
        for (at, eight) in values.chunks_exact_mut(8).take(12).enumerate() {
            let spread = SPREAD[usize::from(low[at])] | SPREAD[usize::from(high[at])] << 1;
            eight.copy_from_slice(&spread.to_le_bytes());
        }
        let inner = &plain.digits[plain.inner];
        for (stripe, square) in inner.squares[self.stripes.clone()].iter().enumerate() {
            out[stripe * inner.stride as usize] = values[square.index() & 127];
        }
    }
}
