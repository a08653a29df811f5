//! Where a piece may be threatened, for a whole line at once.
//!
//! This is only a sieve, which must let every real threat through. The rules in `chase.rs` have
//! the last word on each position that ends up in a trap.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::solve::line::Line;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The squares on which `hunter` can threaten `prey`, going by their kinds alone.
#[inline(always)]
pub fn huntable(hunter: Piece, prey: Piece) -> Squares {
    match (hunter.kind, prey.kind) {
        (Kind::King | Kind::Pawn, _) | (_, Kind::King) => Squares::EMPTY,
        (_, Kind::Pawn) => geometry::home(hunter.color),
        _ => hunter.domain(),
    }
}

/// Two rooks or two cannons attack each other or not at all, which offers an exchange unless the
/// prey is pinned.
#[inline(always)]
pub fn is_mutual(hunter: Piece, prey: Piece) -> bool {
    hunter.kind == prey.kind && matches!(prey.kind, Kind::Rook | Kind::Cannon)
}

/// The cells in which `color`'s king is attacked once its piece on `prey` has taken the hunter in
/// that place. If the hunter is the inner piece, the prey is then on the cell.
#[inline(always)]
pub fn pinned(row: &Row<'_>, color: Color, prey: Square, hunter: usize) -> Squares {
    let mut after = row.clone();
    after.occupied = row.occupied.without(Squares::of(prey));
    let by_inner =
        if hunter == row.layout.inner { Squares::EMPTY } else { after.checked_by_inner(color) };
    after.checked_by_outer(color, Some(hunter)) | by_inner
}

/// The cells in which the piece in place `prey` can be avenged, once that in place `hunter` has taken it.
#[inline(always)]
fn protected(row: &Row<'_>, prey: usize, hunter: usize) -> Squares {
    let layout = row.layout;
    let color = layout.pieces[prey].color;
    let target = row.placement[prey % 32];
    let hunter_is_inner = hunter == layout.inner;
    let mut taken = row.clone();
    if !hunter_is_inner {
        taken.occupied = row.occupied.without(Squares::of(row.placement[hunter % 32]));
    }
    let mut cells = Squares::EMPTY;
    for (place, from, piece) in row.outer(color) {
        if place == prey || !piece.domain().contains(target) {
            continue;
        }
        let attacks = taken.outer_attack(piece, from, target);
        if attacks.is_empty() {
            continue;
        }
        let mut avenged = taken.clone();
        avenged.placement[place % 32] = target;
        avenged.occupied = taken.occupied.without(Squares::of(from));
        let exposed = avenged.checked_by_outer(color, Some(hunter));
        if !hunter_is_inner {
            cells |= attacks.without(exposed | avenged.checked_by_inner(color));
        } else if attacks.contains(target) && !exposed.contains(avenged.king(color)) {
            // The inner piece has gone, and at the end of a line it is in nobody's way.
            return Squares::ALL;
        }
    }
    if layout.inner().color == color
        && !taken.checked_by_outer(color, Some(hunter)).contains(row.king(color))
    {
        cells |= taken.inner_attack(target);
    }
    cells
}

/// Those of the cells in which a hunter `attacks` an outer piece that may be threats.
#[inline(always)]
fn threatening(row: &Row<'_>, prey: usize, hunter: usize, attacks: Squares) -> Squares {
    let [hunter_piece, prey_piece] = [hunter, prey].map(|place| row.layout.pieces[place]);
    let target = row.placement[prey % 32];
    let mut cells = attacks;
    if cells.is_empty() || !huntable(hunter_piece, prey_piece).contains(target) {
        return Squares::EMPTY;
    } else if prey_piece.kind == Kind::Rook
        && matches!(hunter_piece.kind, Kind::Horse | Kind::Cannon)
    {
        return cells;
    } else if is_mutual(hunter_piece, prey_piece) {
        if !geometry::king_approaches(row.king(prey_piece.color)).contains(target) {
            return Squares::EMPTY;
        }
        cells &= pinned(row, prey_piece.color, target, hunter);
    }
    if cells.is_empty() { cells } else { cells.without(protected(row, prey, hunter)) }
}

/// Some cells of a row in which one piece may threaten another.
pub struct Threat {
    /// The runner's square in that row.
    pub square: Square,
    pub cells: Squares,
    /// The places of the two pieces.
    pub prey: usize,
    pub hunter: usize,
}

/// Visits the threats that there may be to the pieces of `color`, in a line's cells of the plane
/// `wanted`. Those are legal with that side to move.
#[inline(always)]
pub fn each_possible(
    line: &Line<'_>,
    color: Color,
    wanted: &[u128],
    mut visit: impl FnMut(Threat),
) {
    let rest = &line.rest;
    let (inner, inner_piece) = (rest.layout.inner, rest.layout.inner());
    let squares: Squares = line.squares.filter(|&square| wanted[line.place(square)] != 0).collect();
    if squares.is_empty() {
        return;
    }
    let mut add = |prey: usize, hunter: usize, square: Square, cells: Squares| {
        let cells = cells & Squares(wanted[line.place(square)]);
        if !cells.is_empty() {
            visit(Threat { square, cells, prey, hunter });
        }
    };
    // The runner matters to another piece's fate only where it bears on that piece or on the king.
    let telling = |place: usize| match place == line.runner {
        true => Squares::ALL,
        false => line.bearing_on(rest.placement[place % 32]) | line.bearing_on(rest.king(color)),
    };

    for (prey, _, prey_piece) in rest.outer(color) {
        for (hunter, _, hunter_piece) in rest.outer(!color) {
            if (huntable(hunter_piece, prey_piece) & prey_piece.domain()).is_empty() {
                continue;
            }
            for square in line.with_sight(hunter, prey) & squares {
                let row = line.row(square);
                let [from, to] = [hunter, prey].map(|place| row.placement[place % 32]);
                add(
                    prey,
                    hunter,
                    square,
                    threatening(&row, prey, hunter, row.outer_attack(hunter_piece, from, to)),
                );
            }
        }
        let hunting_ground = huntable(inner_piece, prey_piece);
        if inner_piece.color != color && !hunting_ground.is_empty() {
            let mut squares = squares;
            if prey == line.runner {
                squares &= hunting_ground;
                if is_mutual(inner_piece, prey_piece) {
                    squares &= geometry::king_approaches(rest.king(color));
                }
            } else if !hunting_ground.contains(rest.placement[prey % 32]) {
                continue;
            }
            line.each_set(
                squares,
                telling(prey),
                #[inline(always)]
                |row| threatening(row, prey, inner, row.inner_attack(row.placement[prey % 32])),
                #[inline(always)]
                |square, cells| add(prey, inner, square, cells),
            );
        }
    }

    for (hunter, _, hunter_piece) in rest.outer(!color).filter(|_| inner_piece.color == color) {
        // A piece of its own kind threatens the inner one only if that is pinned.
        let may_be_pinned =
            |row: &Row<'_>| row.checked_by_outer(color, Some(hunter)).contains(row.king(color));
        let hunting_ground = match is_mutual(hunter_piece, inner_piece) {
            true => geometry::king_approaches(rest.king(color)),
            false => huntable(hunter_piece, inner_piece),
        };
        if hunting_ground.is_empty() {
            continue;
        }
        line.each_set(
            squares,
            telling(hunter),
            #[inline(always)]
            |row| match !is_mutual(hunter_piece, inner_piece) || may_be_pinned(row) {
                true => {
                    geometry::reach(
                        hunter_piece,
                        row.placement[hunter % 32],
                        Way::Forward,
                        row.occupied,
                    ) & hunting_ground
                }
                false => Squares::EMPTY,
            },
            #[inline(always)]
            |square, cells| add(inner, hunter, square, cells),
        );
    }
}

/// Those of the `wanted` cells of one row in which a piece of `color` may be threatened.
#[inline(always)]
pub fn possible(row: &Row<'_>, color: Color, wanted: Squares) -> Squares {
    let mut found = Squares::EMPTY;
    each_possible(&Line::of_row(row, 0), color, &[wanted.0], |threat| found |= threat.cells);
    found
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::xiangqi::index::Layout;
    use crate::xiangqi::solve::line::Lines;
    use crate::xiangqi::work::Blocks;

    /// Every kind of hunter, as the inner piece and as an outer one, against every kind of prey.
    const MATERIALS: [&str; 12] = [
        "KRKR", "KRKN", "KNKN", "KNKP", "KCKC", "KARKAB", "KBRKAP", "KRCKR", "KRKNC", "KNCKNP",
        "KACKBC", "KRPKAR",
    ];

    /// Visits some hundreds of rows of each material, for each colour of the prey.
    pub fn for_sampled_rows(mut visit: impl FnMut(&Row<'_>, Color)) {
        for name in MATERIALS {
            let layout = Layout::new(name.parse().unwrap()).unwrap();
            for sample in 0..400 {
                let row = layout.row(sample * 1_000_003 % layout.rows());
                Color::ALL.into_iter().for_each(|color| visit(&row, color));
            }
        }
    }

    #[test]
    fn every_real_threat_is_possible() {
        let mut threats = 0;
        for_sampled_rows(|row, color| {
            let legal = row.legal(color) & row.stored();
            let sieved = possible(row, color, legal);
            for cell in legal {
                let position = row.position(cell, color);
                let hunts =
                    |hunter| position.side(color).any(|prey| position.threatens(hunter, prey));
                if position.side(!color).any(hunts) {
                    assert!(sieved.contains(cell), "{position}");
                    threats += 1;
                }
            }
        });
        assert!(threats > 10_000, "{threats}");
    }

    #[test]
    fn a_line_has_the_threats_of_its_rows() {
        extern crate std;

        for name in MATERIALS {
            let layout = Layout::new(name.parse().unwrap()).unwrap();
            let blocks = Blocks::new(&layout);
            for (sample, color) in (0..4).zip(Color::ALL.into_iter().cycle()) {
                let block = (7 + sample * 13) % blocks.count();
                let [mut legal, mut found] = [(); 2].map(|()| std::vec![0; blocks.rows()]);
                for line in Lines::new(&blocks, block) {
                    line.fill_legal(color, &mut legal);
                    each_possible(&line, color, &legal, |threat| {
                        found[line.place(threat.square)] |= threat.cells.0
                    });
                }
                for (place, number) in blocks.rows_of(block).enumerate() {
                    let alone = possible(&layout.row(number), color, Squares(legal[place]));
                    assert_eq!(Squares(found[place]), alone, "{name} {color} {number}");
                }
            }
        }
    }
}
