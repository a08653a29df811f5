//! Set-ups of a defender that hold against every quiet placement of the attacker.

use core::fmt;
use core::ops::ControlFlow;

use super::traits::{Place, is_quiet};
use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Color, Material, Piece, Position, Square, Wdl};

/// The defender's pieces alone, with the attacker to move. It prints as a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetUp(Position);

impl SetUp {
    /// Every piece, by ascending square.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.0.pieces()
    }

    /// The side that is to break it.
    pub fn attacker(&self) -> Color {
        self.0.turn()
    }

    /// The set-up across the middle file.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self(self.0.mirrored())
    }
}

impl fmt::Display for SetUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Puts `pieces` on a board in every way. Like pieces come in ascending order, from `lowest` on.
fn place<B>(
    board: &Position,
    pieces: &[Piece],
    lowest: usize,
    visit: &mut impl FnMut(&Position) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some((&piece, rest)) = pieces.split_first() else { return visit(board) };
    for square in piece.domain().without(board.occupied()).filter(|square| square.index() >= lowest)
    {
        let mut next = *board;
        next.put(square, piece);
        let lowest = if rest.first() == Some(&piece) { square.index() + 1 } else { 0 };
        place(&next, rest, lowest, visit)?;
    }
    ControlFlow::Continue(())
}

/// The stronger side of a material against the weaker. Of equal sides, Red attacks.
#[derive(Clone, Copy, Debug)]
pub struct Siege<'a> {
    /// The pieces of both sides.
    pub material: Material,
    /// Where pieces of either side must stand.
    pub places: &'a [Place],
}

impl Siege<'_> {
    /// The stronger side.
    pub fn attacker(&self) -> Color {
        if self.material == self.material.canonical() { Color::Red } else { Color::Black }
    }

    fn for_each<B>(
        &self,
        board: &Position,
        color: Color,
        mut visit: impl FnMut(&Position) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let army: heapless::Vec<Piece, 16> =
            self.material.pieces().filter(|piece| piece.color == color).collect();
        place(board, &army, 0, &mut |placed| {
            let mut own = self.places.iter().filter(|place| place.piece.color == color);
            if own.all(|place| place.holds_in(placed)) {
                visit(placed)
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// Visits the defender's set-ups in a fixed order, until `visit` breaks off.
    pub fn for_each_set_up<B>(
        &self,
        mut visit: impl FnMut(SetUp) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.for_each(&Position::empty(self.attacker()), !self.attacker(), |board| {
            visit(SetUp(*board))
        })
    }

    /// The number of the attacker's quiet placements, if there are any and none of them wins.
    pub fn withstood<T: Tables>(
        &self,
        tables: &mut T,
        set_up: &SetUp,
    ) -> Result<Option<u64>, T::Error> {
        let mut placements = 0;
        let search = self.for_each(&set_up.0, self.attacker(), |board| {
            let Some(position) = Position::new(board.pieces(), board.turn()).ok().filter(is_quiet)
            else {
                return ControlFlow::Continue(());
            };
            placements += 1;
            match probe::wdl(tables, &position) {
                Ok(Wdl::Win) => ControlFlow::Break(Ok(None)),
                Ok(_) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(Err(error)),
            }
        });
        search.break_value().unwrap_or(Ok((placements > 0).then_some(placements)))
    }
}
