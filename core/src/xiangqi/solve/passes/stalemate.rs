//! Looking for a stalemate, without which a side that has no attacker wins nothing.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::solve::moves::{Cursor, inner};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Stop, Tally, tuned};
use crate::xiangqi::{Move, Squares};

tuned! {
    /// Counts 1 if the loser is stalemated anywhere in the block. The winner must have no attacker.
    pub fn find_stalemate(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
        let run = visit.run;
        let mut cursor = Cursor::new(run.layout());
        for number in run.blocks.rows_of(visit.block) {
            cursor.seek(number);
            let row = &cursor.row;
            let king = row.king(run.loser());
            let other_king = row.king(run.winner);
            // Only the kings' facing can forbid a move: that of a king, or one from between them.
            let between = geometry::between(king, other_king);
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
                    let Move { from, to } = edge.step;
                    let may_face = from == king && to.file() == other_king.file();
                    if !may_face && !between.contains(from) && !row.occupied.contains(to) {
                        perhaps_stuck &= edge.blocked | Squares::of(to);
                    }
                },
            );
            let is_stuck = |cell| row.position(cell, run.loser()).moves().is_empty();
            if !perhaps_stuck.is_empty() && (perhaps_stuck & row.legal(run.loser())).any(is_stuck) {
                return Ok(Tally::of(1));
            }
        }
        Ok(Tally::NONE)
    }
}
