//! From the sieve's suspects to the graph of one level, position by position.

use super::levels::{Levels, NEVER, at, loss_level};
use super::proof::placement_of;
use super::{Defence, Edge, Node, Proof};
use crate::xiangqi::index::{Guide, Location, Placement, Slot};
use crate::xiangqi::{Color, Move, Moves, Position, Squares};

/// The positions that the sieve left, for either foul.
#[derive(Clone, Copy)]
pub struct Explorer<'a> {
    /// The values.
    pub proof: &'a Proof<'a>,
    /// What [`Proof::check_losses`] gave for each row.
    pub defences: &'a [Defence],
    /// The suspects' bounds, with the loser to move.
    pub bounds: &'a [Levels],
    /// The cells that a trap might need, with the winner to move.
    pub fouled: &'a [Squares],
}

fn edge(position: &Position, mv: Move, to: &Location, best: [bool; 2]) -> Edge {
    let (us, them) = (position.turn(), !position.turn());
    let goes_on = |&piece: &_| piece == position.king(us) || position.answers(mv, piece);
    let mut keeps = position.chased(mv) | position.side(us).filter(goes_on).collect();
    if position.after(mv).in_check() {
        keeps |= Squares::of(position.king(them));
    }
    Edge { keeps, to: 0, mv, mirrored: to.mirrored, best }
}

impl Explorer<'_> {
    /// Visits the positions of a row that the graphs start from, each with its graph's level.
    ///
    /// A position stored as trapped is looked at on its own level. If a trap closes too late,
    /// then what is left of it is still a trap one level before the first of its late positions is
    /// stored as lost; so a suspect need be tried on that level only.
    pub fn seeds(&self, number: u64, mut visit: impl FnMut(u16, Slot)) {
        let (bounds, trapped) =
            (&self.bounds[number as usize], self.defences[number as usize].trapped);
        let cells = bounds.cells_where(|bound| bound != 0) | trapped;
        if cells.is_empty() {
            return;
        }
        for cell in cells & self.proof.layout.row(number).stored() {
            let (slot, stored) =
                (Slot::new(number, cell), self.proof.losses[number as usize][cell]);
            // A position that is not lost gets the level `NEVER`, on which every win is known.
            let before = !stored;
            if trapped.contains(cell) {
                visit(loss_level(stored), slot);
            }
            if loss_level(bounds[cell]) < before {
                visit(before, slot);
            }
        }
    }

    /// A position's node in the graph of `level`. Its edges go to `visit`, which must number
    /// their ends.
    pub fn expand(
        &self,
        level: u16,
        slot: Slot,
        turn: Color,
        mut visit: impl FnMut(Slot, Edge),
    ) -> Node {
        let (row, winner) = (self.proof.layout.row(slot.row()), self.proof.winner());
        let position = row.position(slot.square(), turn);
        let placement = placement_of(&row, slot.square());
        let mut node = Node::new(slot, &position, winner);
        if turn == winner {
            self.returns(level, slot, &position, &placement, visit);
            return node;
        }
        node.stored = loss_level(at(self.proof.losses, slot));
        node.trapped = node.stored == level
            && self.defences[slot.row() as usize].trapped.contains(slot.square());
        for mv in self.staying(level, &position, &placement).unwrap_or_default() {
            let to = self.proof.locate_after(&placement, mv);
            visit(to.slot(), edge(&position, mv, &to, [node.trapped; 2]));
        }
        node
    }

    /// The loser's moves that have not lost before `level`, unless one of them is surely safe.
    fn staying(
        &self,
        level: u16,
        position: &Position,
        placement: &Placement,
    ) -> Option<heapless::Vec<Move, { Moves::CAPACITY }>> {
        let mut staying = heapless::Vec::new();
        for &mv in position.moves().iter() {
            if position.is_capture(mv) {
                self.proof
                    .capture(&self.proof.escapes, placement, mv)
                    .filter(|&won| won < level)?;
                continue;
            }
            let Location { row, square, .. } = self.proof.locate_after(placement, mv);
            if self.proof.wins[row as usize][square] >= level {
                self.fouled[row as usize].contains(square).then(|| staying.push(mv).ok())??;
            }
        }
        Some(staying)
    }

    /// Visits the winner's moves to positions that may be trapped at `level`.
    fn returns(
        &self,
        level: u16,
        slot: Slot,
        position: &Position,
        placement: &Placement,
        mut visit: impl FnMut(Slot, Edge),
    ) {
        let guides = self.proof.guides;
        let guide = guides.binary_search_by_key(&slot, |guide| guide.slot).map(|i| guides[i]);
        // A position that is its own mirror image is never looked up as a mirrored one.
        let guided = guide.ok().map(|Guide { mv, mv_mirrored, .. }| {
            [mv, if position.mirrored() == *position { mv.mirrored() } else { mv_mirrored }]
        });
        for &mv in position.moves().iter().filter(|&&mv| !position.is_capture(mv)) {
            let to = self.proof.locate_after(placement, mv);
            let (row, cell) = (to.row as usize, to.square);
            if loss_level(self.bounds[row][cell]) >= level {
                continue;
            }
            let stored = loss_level(self.proof.losses[row][cell]);
            let trapped = stored == level && self.defences[row].trapped.contains(cell);
            if trapped || stored > level || stored == NEVER {
                // With no tie-break, any of the quickest moves is the best in some orientation.
                let best =
                    [0, 1].map(|image| trapped && guided.is_none_or(|moves| moves[image] == mv));
                visit(to.slot(), edge(position, mv, &to, best));
            }
        }
    }
}
