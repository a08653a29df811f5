//! Applying the graph's verdicts to the planes, and choosing tie-breaks.
//!
//! Inside a trap the distance stands still, so the quickest move is not enough: a winner could
//! drift between two traps, and a cycle of mixed fouls is a draw. The traps of an iteration are
//! therefore ordered, check traps first, and the winner is guided never to go on to a later one.

use super::edges::Cursor;
use super::graph::{Full, Graph, GraphSpace};
use super::planes::Plane;
use super::{Foul, Solver};
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::{Guide, Slot};
use crate::xiangqi::{Move, Squares};

impl Solver<'_> {
    /// Clears the suspects that are in no trap, and says whether the planes must settle again.
    /// If not, the trap is final, and its tie-breaks are reported.
    pub(super) fn examine_suspects(
        &self,
        foul: Foul,
        space: GraphSpace<'_>,
        report: &mut impl FnMut(Guide),
    ) -> Result<bool, Full> {
        let mut graph = Graph::build(self, foul, space)?;
        graph.settle();
        let (mut cursor, mut unsettled) = (Cursor::new(self.layout), false);
        for row in self.suspects.rows(0..self.blocks()) {
            cursor.seek(row);
            let is_free = |&cell: &_| {
                !graph.nodes_of(cursor.row.slot(cell), !self.winner).any(|node| node.alive)
            };
            let cleared: Squares = self.suspect_cells(&cursor, foul).filter(is_free).collect();
            if foul == Foul::Check {
                // The graph took the rest of the trap on trust, and that may have leant on these.
                self.clear_trapped(&cursor, foul, cleared);
                unsettled |= !cleared.is_empty();
            } else {
                self.trapped.set(row, self.trapped.get(row).without(cleared));
            }
        }
        match foul {
            Foul::Check if unsettled => {}
            Foul::Check => guide_past_own_checks(&graph, report),
            Foul::Chase => {
                self.guide_away_from_chases(report);
                self.guide_through_chases(&mut graph, report);
            }
        }
        Ok(unsettled)
    }

    /// The winner's first move into a plane, and how many there are.
    fn moves_into(
        &self,
        cursor: &mut Cursor<'_>,
        slot: Slot,
        plane: Plane<'_>,
    ) -> (Option<Move>, usize) {
        let (mut first, mut count) = (None, 0);
        cursor.seek(slot.row() as usize);
        cursor.cell_moves(self.winner, Way::Forward, slot.square(), |mv, row, cell| {
            if plane.get(row).contains(cell) {
                (first, count) = (first.or(Some(mv)), count + 1);
            }
        });
        (first, count)
    }

    /// A winner in check that can go on to a chase trap must rather stay in its check trap.
    /// So far `lost` holds this iteration's ordinary losses and check traps.
    fn guide_away_from_chases(&self, report: &mut impl FnMut(Guide)) {
        let (mut cursor, mut earlier) = (Cursor::new(self.layout), Cursor::new(self.layout));
        for row in self.suspects.rows(0..self.blocks()) {
            cursor.seek(row);
            for cell in self.trapped.get(row).without(self.lost.get(row)) {
                cursor.cell_moves(self.winner, Way::Backward, cell, |_, row, cell| {
                    if self.fouls[Foul::Check as usize].after.get(row).contains(cell) {
                        earlier.seek(row);
                        let slot = earlier.row.slot(cell);
                        if let (Some(mv), _) = self.moves_into(&mut earlier, slot, self.lost) {
                            report(Guide { slot, mv });
                        }
                    }
                });
            }
        }
    }

    /// Takes the chase traps in turn. Each is followed from one member until it closes or runs
    /// into an earlier one, whose guides stand.
    fn guide_through_chases(&self, graph: &mut Graph<'_>, report: &mut impl FnMut(Guide)) {
        let mut cursor = Cursor::new(self.layout);
        for root in 0..graph.len {
            let node = graph.nodes[root];
            let is_safe =
                self.lost.get(node.key.slot.row() as usize).contains(node.key.slot.square());
            if node.key.turn == self.winner || !node.alive || node.visited || is_safe {
                continue;
            }
            graph.nodes[root].visited = true;
            let mut top = Some(root as u32);
            while let Some(id) = top {
                top = graph.nodes[id as usize].below;
                for link in graph.nodes[id as usize].links() {
                    let reply = graph.links[link].to as usize;
                    let Some(next) = self.guide_reply(graph, reply, &mut cursor, report) else {
                        continue;
                    };
                    let node = &mut graph.nodes[next as usize];
                    if !node.visited {
                        (node.visited, node.below, top) = (true, top, Some(next));
                    }
                }
            }
        }
    }

    /// Guides a winner's node unless its position is guided already, and gives the node of the
    /// same trap that it goes on to.
    fn guide_reply(
        &self,
        graph: &mut Graph<'_>,
        id: usize,
        cursor: &mut Cursor<'_>,
        report: &mut impl FnMut(Guide),
    ) -> Option<u32> {
        let slot = graph.nodes[id].key.slot;
        if graph.nodes_of(slot, self.winner).any(|node| node.visited) {
            return None;
        }
        graph.nodes[id].visited = true;
        if let (Some(mv), _) = self.moves_into(cursor, slot, self.lost) {
            report(Guide { slot, mv });
            return None;
        }
        let link = graph.links[graph.nodes[id].choice? as usize];
        if self.moves_into(cursor, slot, self.trapped).1 > 1 {
            report(Guide { slot, mv: link.mv });
        }
        Some(link.to)
    }
}

/// Where one of the winner's ways to stay in a check trap is a check, another may be needed.
fn guide_past_own_checks(graph: &Graph<'_>, report: &mut impl FnMut(Guide)) {
    for node in &graph.nodes[..graph.len] {
        let links = &graph.links[node.links()];
        if let Some(choice) = node.choice
            && links.len() > 1
            && links.iter().any(|link| !link.fouls.is_empty())
        {
            report(Guide { slot: node.key.slot, mv: graph.links[choice as usize].mv });
        }
    }
}
