//! Counting a table's results from its planes, a row at a time.

use core::ops::AddAssign;

use super::index::{Layout, Row};
use super::plain::Counts;
use super::{Color, Kind, Material, Piece, Square, Squares};

/// The squares that are their own mirror image.
const MIDDLE_FILE: Squares = {
    let (mut bits, mut square) = (0, 4);
    while square < Square::COUNT {
        bits |= 1 << square;
        square += 9;
    }
    Squares::from_bits(bits)
};

/// The group of pieces on which chessdb.cn folds the mirror. In its statistics a position counts 1
/// if this group stands as its own mirror image, and otherwise a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pivot {
    /// Whose pieces they are.
    pub color: Color,
    /// The kind of its attackers, or `None` if it is the king with all its advisors and elephants.
    pub attackers: Option<Kind>,
}

/// A group that a side may have.
#[derive(Clone, Copy)]
enum Candidate {
    /// Exactly so many advisors and elephants.
    Defenders(u8, u8),
    /// At least so many of the first of these kinds that it has so many of.
    Attackers(&'static [Kind], u8),
}

/// The groups in the order in which they are preferred.
const CANDIDATES: [Candidate; 11] = {
    use Candidate::{Attackers, Defenders};
    // These have the same squares, so none is preferred to the other side's.
    const ROVING: &[Kind] = &[Kind::Rook, Kind::Horse, Kind::Cannon];
    [
        Defenders(1, 1),
        Defenders(1, 2),
        Defenders(2, 1),
        Defenders(2, 2),
        Attackers(ROVING, 2),
        Defenders(0, 1),
        Defenders(0, 2),
        Defenders(1, 0),
        Defenders(2, 0),
        Attackers(ROVING, 1),
        Attackers(&[Kind::Pawn], 1),
    ]
};

impl Candidate {
    /// This group of one side, if a material has it.
    fn pivot(self, material: Material, color: Color) -> Option<Pivot> {
        let count = |kind| material.count(Piece::new(color, kind));
        match self {
            Self::Defenders(advisors, elephants) => {
                let has_them = [Kind::Advisor, Kind::Elephant].map(count) == [advisors, elephants];
                has_them.then_some(Pivot { color, attackers: None })
            }
            Self::Attackers(kinds, least) => {
                let kind = kinds.iter().find(|&&kind| count(kind) >= least)?;
                Some(Pivot { color, attackers: Some(*kind) })
            }
        }
    }
}

impl Pivot {
    /// The first group that either side of a material has, Red's before Black's.
    pub fn of(material: Material) -> Self {
        let of_either =
            |it: Candidate| Color::ALL.into_iter().find_map(|color| it.pivot(material, color));
        let bare_king = Self { color: Color::Red, attackers: None };
        CANDIDATES.into_iter().find_map(of_either).unwrap_or(bare_king)
    }

    /// The cells of a row in which the group is its own mirror image.
    fn symmetric_cells(self, layout: &Layout, row: &Row<'_>) -> Squares {
        // The squares on which an outer piece lacks its counterpart.
        let gaps = |kind| {
            let squares = row.squares_of(self.color, kind);
            squares.mirrored().without(squares)
        };
        let is_symmetric = match self.attackers {
            Some(kind) if Piece::new(self.color, kind) == layout.inner() => {
                return match gaps(kind).len() {
                    0 => MIDDLE_FILE,
                    1 => gaps(kind),
                    _ => Squares::EMPTY,
                };
            }
            Some(kind) => gaps(kind).is_empty(),
            None => {
                [Kind::King, Kind::Advisor, Kind::Elephant].iter().all(|&it| gaps(it).is_empty())
            }
        };
        if is_symmetric { Squares::ALL } else { Squares::EMPTY }
    }
}

/// The legal positions of some rows with one side to move, with mirror images apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    /// All of them.
    pub all: Counts,
    /// Those in which the [`Pivot`] is its own mirror image.
    pub symmetric: Counts,
}

impl Sums {
    /// Counts a row from its won and its lost cells. A row whose palaces are symmetric must have
    /// been decoded with [all copies](super::codec::Copies::All).
    #[inline]
    pub fn of_row(
        layout: &Layout,
        number: u64,
        turn: Color,
        results: [Squares; 2],
        pivot: Pivot,
    ) -> Self {
        let row = layout.row(number);
        let legal = row.legal(turn) & row.ordered();
        if legal.is_empty() {
            return Self::default();
        }
        let images = if row.is_symmetric() { 1 } else { 2 };
        let count = |cells: Squares| {
            let [win, loss] = results.map(|set| images * u64::from((set & cells).len()));
            Counts { win, draw: images * u64::from(cells.len()) - win - loss, loss }
        };
        Self { all: count(legal), symmetric: count(legal & pivot.symmetric_cells(layout, &row)) }
    }

    /// The counts with the mirror folded on the pivot.
    pub fn folded(&self) -> Counts {
        let Self { all, symmetric } = self;
        Counts {
            win: (all.win + symmetric.win) / 2,
            draw: (all.draw + symmetric.draw) / 2,
            loss: (all.loss + symmetric.loss) / 2,
        }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.all += other.all;
        self.symmetric += other.symmetric;
    }
}
