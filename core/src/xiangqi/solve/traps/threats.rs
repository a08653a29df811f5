//! Where a piece may be threatened, for a whole row at once.
//!
//! This is only a sieve, which must let every real threat through. The rules in `chase.rs` have
//! the last word on each position that ends up in a trap.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::solve::moves::inner;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The squares on which `hunter` can threaten `prey`, going by their kinds alone.
#[inline(always)]
fn huntable(hunter: Piece, prey: Piece) -> Squares {
    match (hunter.kind, prey.kind) {
        (Kind::King | Kind::Pawn, _) | (_, Kind::King) => Squares::EMPTY,
        (_, Kind::Pawn) => geometry::home(hunter.color),
        _ => hunter.domain(),
    }
}

/// Two rooks or two cannons attack each other or not at all, which offers an exchange unless the
/// prey is pinned.
#[inline(always)]
fn is_mutual(hunter: Piece, prey: Piece) -> bool {
    hunter.kind == prey.kind && matches!(prey.kind, Kind::Rook | Kind::Cannon)
}

/// The cells in which `color`'s king is attacked once its piece on `prey` has taken the hunter in
/// that place. If the hunter is the inner piece, the prey is then on the cell.
#[inline(always)]
fn pinned(row: &Row<'_>, color: Color, prey: Square, hunter: usize) -> Squares {
    let mut after = row.clone();
    after.occupied = row.occupied.without(Squares::of(prey));
    let by_inner =
        if hunter == row.layout.inner { Squares::EMPTY } else { after.checked_by_inner(color) };
    after.checked_by_outer(color, Some(hunter)) | by_inner
}

/// The cells, among `legal` ones with `color` to move, in which a piece of `color` may be threatened.
#[inline(always)]
pub fn possible(row: &Row<'_>, color: Color, legal: Squares) -> Squares {
    let inner = row.layout.inner();
    let mut cells = Squares::EMPTY;
    for (_, target, prey) in row.outer(color) {
        for (place, from, hunter) in row.outer(!color) {
            if huntable(hunter, prey).contains(target) {
                let attacks = row.outer_attack(hunter, from, target);
                let exchange = is_mutual(hunter, prey) && !attacks.is_empty();
                cells |=
                    if exchange { attacks & pinned(row, color, target, place) } else { attacks };
            }
        }
        if inner.color != color && huntable(inner, prey).contains(target) {
            cells |= by_inner(row, prey, target, legal);
        }
    }
    if inner.color == color {
        for (place, from, hunter) in row.outer(!color) {
            // On the king's own square the inner piece is in nobody's way.
            if !is_mutual(hunter, inner)
                || row.checked_by_outer(color, Some(place)).contains(row.king(color))
            {
                cells |= geometry::reach(hunter, from, Way::Forward, row.occupied)
                    & huntable(hunter, inner);
            }
        }
    }
    cells & legal
}

#[inline(always)]
fn by_inner(row: &Row<'_>, prey: Piece, target: Square, legal: Squares) -> Squares {
    let inner = row.layout.inner();
    let mut cells = row.inner_attack(target) & legal;
    if is_mutual(inner, prey) {
        cells &= pinned(row, prey.color, target, row.layout.inner);
    }
    // Wherever the inner piece takes from, the same position results. So one cell tells for all
    // whether it is pinned or the prey protected; only a horse's exchange depends on the cell.
    let uniform = inner.kind != prey.kind || is_mutual(inner, prey);
    match cells.first() {
        Some(cell) if uniform && !row.position(cell, prey.color).threatens(cell, target) => {
            Squares::EMPTY
        }
        _ => cells,
    }
}

/// Whether, whatever the other side moves, only the inner piece can threaten a piece of `color`,
/// and it needs no screen. [`aimed`] relies on that.
#[inline(always)]
pub fn inner_hunts_alone(row: &Row<'_>, color: Color) -> bool {
    let inner = row.layout.inner();
    let can_hunt = |(.., hunter): (usize, Square, Piece)| {
        row.outer(color).any(|(_, at, prey)| huntable(hunter, prey).contains(at))
    };
    inner.color != color
        && matches!(inner.kind, Kind::Rook | Kind::Horse)
        && !row.outer(!color).any(can_hunt)
}

/// Those of `cells`, with the hunter's side to move, in which one piece of `color` may be chased by
/// all the moves that do not lose. The inner piece's such moves end on `ends`, and `waiting` are
/// the cells in which another piece has one.
#[inline(always)]
pub fn aimed(
    row: &Row<'_>,
    color: Color,
    cells: Squares,
    ends: Squares,
    waiting: Squares,
) -> Squares {
    let inner = row.layout.inner();
    let mut aimed = Squares::EMPTY;
    for (_, target, prey) in
        row.outer(color).filter(|&(_, at, prey)| huntable(inner, prey).contains(at))
    {
        let in_reach = geometry::reach(inner, target, Way::Backward, Squares::EMPTY);
        let mut left = cells.without(aimed | waiting.without(in_reach));
        if !left.is_empty() {
            left = left.without(idle_moves(row, target, ends));
            aimed |= left.without(standing(row, prey, target, left & waiting));
        }
    }
    aimed
}

/// The cells from which the inner piece can move to one of `ends` and not chase `target`. A rook's
/// new threat must come across the line of its move.
#[inline(always)]
fn idle_moves(row: &Row<'_>, target: Square, ends: Squares) -> Squares {
    let inner = row.layout.inner();
    let attacks = row.inner_attack(target);
    if inner.kind != Kind::Rook {
        return inner::joined(inner, Way::Forward, ends.without(attacks), row.occupied);
    }
    inner::along_ranks(ends.without(attacks & geometry::file_of(target)), row.occupied)
        | inner::along_files(ends.without(attacks & geometry::rank_of(target)), row.occupied)
}

/// Those of `cells` in which the inner piece surely threatens the prey. No other piece's move can
/// then make that threat new.
#[inline(always)]
fn standing(row: &Row<'_>, prey: Piece, target: Square, cells: Squares) -> Squares {
    let inner = row.layout.inner();
    let mut threatening = Squares::EMPTY;
    if cells.is_empty() || inner.kind == prey.kind && !is_mutual(inner, prey) {
        return threatening;
    }
    // Whether a capture is pinned depends on the checks that stand. They are the same in all
    // cells away from the king's approaches, and in all with no check.
    let near = cells & geometry::king_approaches(row.king(inner.color));
    let checked = if near.is_empty() { near } else { near & row.checked(inner.color) };
    let alike = [cells.without(near), near.without(checked)].into_iter();
    for class in alike.chain(checked.map(Squares::of)).filter(|class| !class.is_empty()) {
        threatening |= by_inner(row, prey, target, class);
    }
    threatening
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::xiangqi::index::Layout;

    /// Every kind of hunter, as the inner piece and as an outer one, against every kind of prey.
    const MATERIALS: [&str; 12] = [
        "KRKR", "KRKN", "KNKN", "KNKP", "KCKC", "KARKAB", "KBRKAP", "KRCKR", "KRKNC", "KNCKNP",
        "KACKBC", "KRPKAR",
    ];

    /// Visits some hundreds of rows of each material, for each colour of the prey.
    fn for_sampled_rows(mut visit: impl FnMut(&Row<'_>, Color)) {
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
    fn every_real_chase_is_aimed() {
        let mut chases = 0;
        for_sampled_rows(|row, color| {
            let legal = row.legal(!color) & row.stored();
            for cell in legal.filter(|_| inner_hunts_alone(row, color)) {
                let position = row.position(cell, !color);
                let here = Squares::of(cell);
                for mv in position.moves() {
                    if position.is_capture(mv) || position.chased(mv).is_empty() {
                        continue;
                    }
                    // As if this were the only move that does not lose.
                    let (ends, waiting) = match mv.from == cell {
                        true => (Squares::of(mv.to), Squares::EMPTY),
                        false => (Squares::EMPTY, here),
                    };
                    assert_eq!(aimed(row, color, here, ends, waiting), here, "{position} {mv}");
                    chases += 1;
                }
            }
        });
        assert!(chases > 10_000, "{chases}");
    }
}
