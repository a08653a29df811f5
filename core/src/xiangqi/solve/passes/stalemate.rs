//! Looking for a stalemate, without which a side that has no attacker wins nothing.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::solve::moves::{Cursor, inner};
use crate::xiangqi::solve::progress::Progress;
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, tuned};
use crate::xiangqi::{Color, Kind, Move, Piece, Squares};

/// Whether a run can find any win. A side that cannot mate needs a stalemate to start from, here or
/// after a capture.
pub fn may_win(host: &mut dyn Host, run: &Run<'_>, progress: &Progress) -> Result<bool, Stop> {
    Ok(run.layout().material().has_attacker(run.winner)
        || progress.wins_below[run.winner as usize] != 0
        || run.pass_in(0, host, "stalemates", run.loser(), in_block)?.any())
}

/// Whether a side has more squares for lawful steps in its palace than other pieces to fill them.
fn has_sure_palace_step(cursor: &Cursor<'_>, mover: Color) -> bool {
    let row = &cursor.row;
    let is_sure = |step: &Move| !may_uncover(row, mover, *step);
    let targets: Squares = cursor.palace_moves(mover).filter(is_sure).map(|step| step.to).collect();
    let may_fill = |piece: &&Piece| {
        !matches!(piece.kind, Kind::King | Kind::Advisor) && !(piece.domain() & targets).is_empty()
    };
    targets.len() as usize > row.layout.pieces.iter().filter(may_fill).count()
}

/// Whether a move may leave the kings facing: that of a king, or one from between them.
#[inline(always)]
fn may_uncover(row: &Row<'_>, mover: Color, Move { from, to }: Move) -> bool {
    let king = row.king(mover);
    let other_king = row.king(!mover);
    from == king && to.file() == other_king.file()
        || geometry::between(king, other_king).contains(from)
}

tuned! {
    /// Counts the first row in which the loser is stalemated. The winner must have no attacker.
    fn in_block(visit: &mut Visit<'_>) -> Result<Rows, Stop> {
        let run = visit.run;
        let mut cursor = Cursor::new(run.layout());
        cursor.seek(visit.row_number(0));
        if has_sure_palace_step(&cursor, run.loser()) {
            return Ok(Rows(0));
        }
        for number in run.blocks.rows_of(visit.block) {
            cursor.seek(number);
            let row = &cursor.row;
            // Only the kings' facing can forbid a move.
            let between = geometry::between(row.king(run.loser()), row.king(run.winner));
            let valid = row.valid();
            let movable = inner::joined(run.layout().inner(), Way::Forward, valid, row.occupied);
            let mut perhaps_stuck = valid.without(movable.without(between));
            if perhaps_stuck.is_empty() {
                continue;
            }
            cursor.each_edge(
                run.loser(),
                #[inline(always)]
                |edge| {
                    let to = edge.step.to;
                    if !may_uncover(row, run.loser(), edge.step) && !row.occupied.contains(to) {
                        perhaps_stuck &= edge.blocked | Squares::of(to);
                    }
                },
            );
            let is_stuck = |cell| row.position(cell, run.loser()).moves().is_empty();
            if !perhaps_stuck.is_empty() && (perhaps_stuck & row.legal(run.loser())).any(is_stuck) {
                return Ok(Rows(1));
            }
        }
        Ok(Rows(0))
    }
}
