//! Applying the graph's verdicts to the planes, and choosing tie-breaks.
//!
//! Inside a trap the distance stands still, so the quickest move is not enough: a winner could
//! drift between two traps, and a cycle of mixed fouls is a draw. The traps of an iteration are
//! therefore ordered, check traps first, and the winner is guided never to go on to a later one.

use super::edges::{Cursor, Hits};
use super::graph::{Full, Graph, GraphSpace, Key, Node};
use super::planes::Plane;
use super::{Foul, Solver};
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::{Guide, Slot};
use crate::xiangqi::{Move, Squares};

/// A tie-break for one image of a position. If several are given, the first counts.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// The position, with the winner to move.
    pub slot: Slot,
    /// Whether the advice is for the mirror image of the position as stored.
    pub mirrored: bool,
    /// The move, in the position as stored.
    pub mv: Move,
}

impl Advice {
    fn new(Key { slot, mirrored, .. }: Key, mv: Move) -> Self {
        Self { slot, mirrored, mv: if mirrored { mv.mirrored() } else { mv } }
    }

    /// The tie-break to store, from all the advice for one slot in the order given. An image that
    /// has none may play any quickest move, so it shares the other's.
    pub fn merge(advice: &[Self]) -> Option<Guide> {
        let first = advice.first()?;
        let mv = |mirrored| advice.iter().find(|one| one.mirrored == mirrored).unwrap_or(first).mv;
        Some(Guide { slot: first.slot, mv: mv(false), mv_mirrored: mv(true) })
    }
}

impl Solver<'_> {
    /// Clears the suspects that are in no trap, and says whether the planes must settle again.
    /// If not, the trap is final, and its tie-breaks are reported.
    pub(super) fn examine_suspects(
        &self,
        foul: Foul,
        space: GraphSpace<'_>,
        report: &mut impl FnMut(Advice),
    ) -> Result<bool, Full> {
        let mut graph = Graph::build(self, foul, space)?;
        graph.settle();
        let (mut cursor, mut hits, mut unsettled) = (Cursor::new(self.layout), Hits::new(), false);
        for row in self.suspects.rows(0..self.blocks()) {
            cursor.seek(row);
            let is_free = |&cell: &_| {
                let key = Key { slot: cursor.row.slot(cell), mirrored: false, turn: !self.winner };
                !graph.nodes_of(key).any(|node| node.alive)
            };
            let cleared: Squares = self.suspect_cells(&cursor, foul).filter(is_free).collect();
            if foul == Foul::Check {
                // The graph took the rest of the trap on trust, and that may have leant on these.
                self.clear_trapped(&cursor, foul, cleared, &mut hits);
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
    fn guide_away_from_chases(&self, report: &mut impl FnMut(Advice)) {
        let (mut cursor, mut earlier) = (Cursor::new(self.layout), Cursor::new(self.layout));
        for row in self.suspects.rows(0..self.blocks()) {
            cursor.seek(row);
            for cell in self.trapped.get(row).without(self.lost.get(row)) {
                cursor.cell_moves(self.winner, Way::Backward, cell, |_, row, cell| {
                    if self.fouls[Foul::Check as usize].after.get(row).contains(cell) {
                        earlier.seek(row);
                        let slot = earlier.row.slot(cell);
                        if let (Some(mv), _) = self.moves_into(&mut earlier, slot, self.lost) {
                            [false, true]
                                .map(|mirrored| Advice { slot, mirrored, mv })
                                .into_iter()
                                .for_each(&mut *report);
                        }
                    }
                });
            }
        }
    }

    /// Orders the chase traps so that play only ever passes to an earlier one, and gives each
    /// position the winner's choice in the earliest that it is part of.
    fn guide_through_chases(&self, graph: &mut Graph<'_>, report: &mut impl FnMut(Advice)) {
        let mut cursor = Cursor::new(self.layout);
        for node in graph.nodes[..graph.len].iter_mut().filter(|node| node.choice.is_some()) {
            let Key { slot, mirrored, .. } = node.key;
            if let (Some(mv), _) = self.moves_into(&mut cursor, slot, self.lost) {
                report(Advice { slot, mirrored, mv });
                node.choice = None;
            }
        }
        for root in 0..graph.len {
            let Node { key: Key { slot, turn, .. }, alive, .. } = graph.nodes[root];
            if turn == self.winner
                || !alive
                || self.lost.get(slot.row() as usize).contains(slot.square())
            {
                continue;
            }
            graph.visit_sinks_first(root as u32, |graph, id| {
                let Node { key, choice: Some(choice), .. } = graph.nodes[id] else { return };
                if graph.nodes_of(key).all(|node| !node.guides) {
                    graph.nodes[id].guides = true;
                    if self.moves_into(&mut cursor, key.slot, self.trapped).1 > 1 {
                        report(Advice::new(key, graph.links[choice as usize].mv));
                    }
                }
            });
        }
    }
}

/// Where one of the winner's ways to stay in a check trap is a check, another may be needed.
fn guide_past_own_checks(graph: &Graph<'_>, report: &mut impl FnMut(Advice)) {
    for node in &graph.nodes[..graph.len] {
        let links = &graph.links[node.links()];
        if let Some(choice) = node.choice
            && links.len() > 1
            && links.iter().any(|link| !link.fouls.is_empty())
        {
            report(Advice::new(node.key, graph.links[choice as usize].mv));
        }
    }
}
