//! The best capture of every cell of a row, from the smaller tables.

use super::Levels;
use super::levels::NEVER;
use super::quiet::destinations;
use crate::xiangqi::index::{Layout, Placement, Row};
use crate::xiangqi::{Color, Kind, Piece, Square, Squares, geometry};

/// The table that one kind of capture leads to.
#[derive(Clone, Copy)]
pub struct Smaller<'a> {
    /// Its index.
    pub layout: &'a Layout,
    /// Whether it has the colours the other way round.
    pub swap: bool,
    /// What each of its positions is worth to the side that captures.
    pub levels: &'a [Levels],
}

impl Smaller<'_> {
    /// The value of a placement of this table's pieces, in the larger table's colours.
    #[inline(always)]
    pub(super) fn value(&self, mut placement: Placement) -> u16 {
        if self.swap {
            let (men, reds) = (self.layout.pieces.len(), self.layout.starts[1][0].into());
            placement[..men].rotate_right(reds);
            placement[..men].iter_mut().for_each(|square| *square = square.flipped());
        }
        let location = self.layout.locate_placement(&placement);
        self.levels[location.row as usize][location.square]
    }
}

/// Where one side's captures lead.
#[derive(Clone, Copy)]
pub struct Captures<'a> {
    /// The side that captures.
    pub by: Color,
    /// Whether that is the side whose wins are being proved.
    pub by_winner: bool,
    /// For each kind of victim. There is no table once the last attacker is taken.
    pub smaller: [Option<Smaller<'a>>; 7],
}

/// The empty squares on which a piece would take the inner piece.
#[inline(always)]
pub(super) fn attacked(piece: Piece, from: Square, occupied: Squares) -> Squares {
    let mut cells = Squares::EMPTY;
    if piece.kind != Kind::Cannon {
        destinations(piece, from, occupied, |to, _| cells |= Squares::of(to));
        return cells;
    }
    for (delta, length) in geometry::rays(from) {
        let (mut square, mut screens) = (from, 0);
        for _ in 0..length {
            square.0 = square.0.wrapping_add_signed(delta);
            if occupied.contains(square) {
                screens += 1;
            } else if screens == 1 {
                cells |= Squares::of(square);
            }
        }
    }
    cells
}

impl Captures<'_> {
    /// What it is worth for the piece in one place of a placement to take that in another.
    /// An illegal capture is worth 0.
    #[inline(always)]
    pub(super) fn value(
        &self,
        layout: &Layout,
        mut placement: Placement,
        taker: usize,
        victim: usize,
    ) -> u16 {
        placement[taker] = placement[victim];
        if let Some(smaller) = &self.smaller[layout.pieces[victim].kind as usize] {
            placement.copy_within(victim + 1.., victim);
            return smaller.value(placement);
        }
        // With no attacker left, only facing kings could make the capture illegal.
        let occupied = placement[..layout.pieces.len()].iter().copied().collect();
        let [red, black] = layout.starts.map(|starts| placement[usize::from(starts[0])]);
        let facing = geometry::attacks(Piece::new(Color::Red, Kind::Rook), red, black, occupied);
        if facing || self.by_winner { 0 } else { NEVER }
    }

    /// For each of the `legal` cells of a row, the value of its best capture.
    pub(super) fn best(&self, row: &Row, legal: Squares) -> Levels {
        let (layout, inner) = (row.layout, row.layout.inner);
        let mut best = Levels::ZERO;
        let mut each_cell = |cells: Squares, taker: usize, victim: usize| {
            let mut placement = row.placement;
            for cell in cells & legal {
                placement[inner] = cell;
                best[cell] = best[cell].max(self.value(layout, placement, taker, victim));
            }
        };
        let victims = || row.outer(!self.by).filter(|(_, _, piece)| piece.kind != Kind::King);
        for (taker, from, piece) in row.outer(self.by) {
            for (victim, to, _) in victims() {
                each_cell(row.outer_attack(piece, from, to), taker, victim);
            }
            if layout.inner().color != self.by {
                each_cell(attacked(piece, from, row.occupied), taker, inner);
            }
        }
        if layout.inner().color == self.by {
            // Wherever the inner piece comes from, the capture leaves the same position.
            for (victim, to, _) in victims() {
                let cells = row.inner_attack(to) & legal;
                if !cells.is_empty() {
                    let value = self.value(layout, row.placement, inner, victim);
                    best.raise(&Levels::splat(value).0, cells);
                }
            }
        }
        best
    }
}
