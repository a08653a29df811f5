//! Which threats a step of the hunter's king may have made.
//!
//! A side that is checked again and again often has a piece that attacks another all the while. Each
//! step of its king then leads to a threat, but chases nothing, as the threat is not new. Like
//! [`threats`](super::threats) this is only a sieve, which must let every real chase through.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::solve::line::sight;
use crate::xiangqi::{Kind, Piece, Square, Squares};

/// The cells in which the piece in place `hunter`, if it threatens that in place `prey`, may not have
/// done so before its own king's last step.
#[inline(always)]
pub fn may_be_new(row: &Row<'_>, prey: usize, hunter: usize) -> Squares {
    let [hunter_piece, prey_piece] = [hunter, prey].map(|place| row.layout.pieces[place]);
    // Two of a kind may have been offering an exchange.
    if hunter_piece.kind == prey_piece.kind {
        return Squares::ALL;
    }
    let king = row.king(hunter_piece.color);
    let origins = sight(Piece::new(hunter_piece.color, Kind::King), king, Way::Backward);
    let origins = origins.without(row.occupied);
    past_the_king(row, prey, hunter, origins | Squares::of(king))
        | perhaps_protected(row, prey)
        | perhaps_pinned(row, hunter, origins)
}

#[inline(always)]
fn all_if(condition: bool) -> Squares {
    if condition { Squares::ALL } else { Squares::EMPTY }
}

/// The cells in which the attack passes one of the king's squares.
#[inline(always)]
fn past_the_king(row: &Row<'_>, prey: usize, hunter: usize, squares: Squares) -> Squares {
    let mut piece = row.layout.pieces[hunter];
    if piece.kind == Kind::Cannon {
        piece.kind = Kind::Rook;
    }
    let [from, to] = [hunter, prey].map(|place| row.placement[place % 32]);
    if hunter == row.layout.inner {
        return !geometry::reach(piece, to, Way::Backward, squares);
    }
    let clear = geometry::reach(piece, from, Way::Forward, squares);
    if prey == row.layout.inner { !clear } else { all_if(!clear.contains(to)) }
}

/// The cells in which a piece of its own side could protect the prey on some board.
#[inline(always)]
fn perhaps_protected(row: &Row<'_>, prey: usize) -> Squares {
    let color = row.layout.pieces[prey].color;
    let mut covered = Squares::EMPTY;
    for (_, from, piece) in row.outer(color).filter(|&(place, ..)| place != prey) {
        covered |= sight(piece, from, Way::Forward);
    }
    if prey == row.layout.inner {
        return covered;
    }
    let (inner, target) = (row.layout.inner(), row.placement[prey % 32]);
    let by_inner =
        if inner.color == color { sight(inner, target, Way::Backward) } else { Squares::EMPTY };
    by_inner | all_if(covered.contains(target))
}

/// The cells in which the hunter could be pinned, with its king on one of the `origins`.
#[inline(always)]
fn perhaps_pinned(row: &Row<'_>, hunter: usize, origins: Squares) -> Squares {
    let layout = row.layout;
    let other = !layout.pieces[hunter].color;
    let if_met = |line: Squares| line & all_if(!(line & origins).is_empty());
    let lines_to_king =
        |square: Square| if_met(geometry::file_of(square)) | if_met(geometry::rank_of(square));
    let slides = |piece: Piece| matches!(piece.kind, Kind::Rook | Kind::Cannon | Kind::King);

    let mut pinning = Squares::EMPTY;
    for (_, from, _) in row.outer(other).filter(|&(.., piece)| slides(piece)) {
        pinning |= lines_to_king(from);
    }
    if layout.material().count(Piece::new(other, Kind::Horse)) > 0 {
        origins.for_each(|origin| pinning |= geometry::legs_to(origin));
    }
    if hunter == layout.inner {
        return pinning;
    }
    let from = row.placement[hunter % 32];
    let inner_pins = layout.inner().color == other && slides(layout.inner());
    all_if(pinning.contains(from)) | lines_to_king(from) & all_if(inner_pins)
}

#[cfg(test)]
mod tests {
    use super::super::threats::each_possible;
    use super::super::threats::tests::for_sampled_rows;
    use super::*;
    use crate::xiangqi::Move;
    use crate::xiangqi::solve::line::Line;

    #[test]
    fn every_real_chase_by_a_step_of_the_king_may_be_new() {
        let (mut chases, mut ruled_out) = (0, 0);
        for_sampled_rows(|row, color| {
            let legal = row.legal(color) & row.stored();
            let (mut threats, mut new) = (Squares::EMPTY, Squares::EMPTY);
            each_possible(&Line::of_row(row, 0), color, &[legal.0], |found| {
                threats |= found.cells;
                new |= found.cells & may_be_new(row, found.prey, found.hunter);
            });
            ruled_out += threats.without(new).len();
            let to = row.king(!color);
            for cell in legal {
                let after = row.position(cell, !color);
                for from in sight(Piece::new(!color, Kind::King), to, Way::Backward) {
                    if after.piece_at(from).is_some() {
                        continue;
                    }
                    let mut before = row.clone();
                    before.placement[usize::from(row.layout.starts[!color as usize][0])] = from;
                    let before = before.position(cell, !color);
                    if !before.chased(Move { from, to }).is_empty() {
                        assert!(new.contains(cell), "{before} {from}{to}");
                        chases += 1;
                    }
                }
            }
        });
        assert!(chases > 300 && ruled_out > 3000, "{chases} {ruled_out}");
    }
}
