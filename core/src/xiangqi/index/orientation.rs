//! Which colour a table stores.

use crate::xiangqi::{Color, Material, Position};

/// How a question about a material is put to its table, which may have the colours exchanged.
///
/// A table is stored in its material's [canonical](Material::canonical) order. If both sides have
/// the same pieces it holds only half: results and losses with Black to move, and Red's wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    /// The table's material.
    pub material: Material,
    /// Whether the table has the colours exchanged.
    pub is_swapped: bool,
}

impl Orientation {
    /// For a question about the side `asked`, where a symmetric table has only the side `stored`.
    #[inline]
    pub fn new(given: Material, asked: Color, stored: Color) -> Self {
        let material = given.canonical();
        let is_swapped = if given.is_symmetric() { asked != stored } else { material != given };
        Self { material, is_swapped }
    }

    /// For results and the distances of losses, with this side to move.
    #[inline]
    pub fn of_results(given: Material, turn: Color) -> Self {
        Self::new(given, turn, Color::Black)
    }

    /// For the distances, guides and summary of this side's wins.
    #[inline]
    pub fn of_wins(given: Material, winner: Color) -> Self {
        Self::new(given, winner, Color::Red)
    }

    /// A colour of the question as the table has it, or the other way round.
    #[inline]
    pub fn color(self, color: Color) -> Color {
        if self.is_swapped { !color } else { color }
    }

    /// The same for a position.
    #[inline]
    pub fn position(self, position: Position) -> Position {
        if self.is_swapped { position.swapped() } else { position }
    }

    /// The sides whose wins a table stores.
    pub fn winners(material: Material) -> &'static [Color] {
        if material.is_symmetric() { &[Color::Red] } else { &Color::ALL }
    }

    /// The sides to move for which a table stores results.
    pub fn turns(material: Material) -> &'static [Color] {
        if material.is_symmetric() { &[Color::Black] } else { &Color::ALL }
    }
}
