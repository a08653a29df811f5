//! Settling the graph of suspects: passes 2a and 2b for each target on its own, and the winner's
//! own fouls. A trap does not count if the winner can hold it only by a foul that weighs as much.

use super::graph::Graph;
use crate::xiangqi::Squares;
use crate::xiangqi::solve::items::node::{Link, Node, PackedSquares, State};

impl Graph<'_> {
    /// Clears the nodes that are no trap, and gives each of the winner's clean ones a choice.
    /// Proved nodes stay as they are, and pinned ones keep their choice.
    pub fn settle(&mut self) {
        loop {
            self.clear_escapes();
            self.find_clean();
            if !self.find_stuck() {
                break;
            }
            for node in self.nodes.iter_mut().filter(|node| !node.is(State::PROVED)) {
                if !node.stuck.get().is_empty() {
                    node.state -= State::ALIVE;
                }
                // What was chosen may lead through a node that has now gone.
                if node.link_count > 0 {
                    node.state -= State::CLEAN;
                    node.state.set(State::HAS_CHOICE, node.is(State::PINNED));
                }
            }
        }
    }

    /// A node's links to living nodes, with their numbers; only its choice, once it has one.
    fn live_links(&self, node: &Node) -> impl Iterator<Item = (usize, &Link)> {
        let numbers = node.chosen().map_or(node.links(), |link| link..link + 1);
        let links = numbers.map(|number| (number, &self.links[number]));
        links.filter(|(_, link)| self.end_of(link).is(State::ALIVE))
    }

    /// Offers each living node that is not proved to `change`, until that gives no changed one.
    fn repeat(&mut self, change: impl Fn(&Self, Node) -> Option<Node>) {
        let mut any_changed = true;
        while core::mem::take(&mut any_changed) {
            for id in (0..self.nodes.len()).rev() {
                if self.nodes[id].is(State::ALIVE)
                    && !self.nodes[id].is(State::PROVED)
                    && let Some(changed) = change(self, self.nodes[id])
                {
                    self.nodes[id] = changed;
                    any_changed = true;
                }
            }
        }
    }

    fn clear_escapes(&mut self) {
        self.repeat(|graph, node| {
            let living = graph.live_links(&node).count();
            let needed = if node.is(State::WINNER_TO_MOVE) { 1 } else { node.links().len() };
            (living < needed).then_some(Node { state: node.state - State::ALIVE, ..node })
        });
    }

    /// A choice is made when its node turns clean, so choices lead to a fair move without looping.
    fn find_clean(&mut self) {
        self.repeat(|graph, mut node| {
            let leads_to_clean = |link| graph.end_of(link).is(State::CLEAN);
            if node.is(State::CLEAN) {
                return None;
            } else if node.is(State::WINNER_TO_MOVE) {
                let is_fair = |link: &Link| link.fouls.get().is_empty();
                let found =
                    graph.live_links(&node).find(|(_, link)| is_fair(link) || leads_to_clean(link));
                node.choose(found?.0);
            } else if !graph.live_links(&node).all(|(_, link)| leads_to_clean(link)) {
                return None;
            }
            node.state |= State::CLEAN;
            Some(node)
        });
    }

    /// The pieces, on their squares before a move, on which a foul can go on for ever after it.
    fn stuck_after(&self, link: &Link) -> Squares {
        let later = self.end_of(link).stuck.get();
        link.fouls.get().filter(|&piece| later.contains(link.mv.get().follow(piece))).collect()
    }

    /// Finds where the loser can make the winner check, or chase one piece, for ever, and says
    /// whether it can anywhere. A winner that is never clean may still alternate its fouls, and
    /// that is no foul.
    fn find_stuck(&mut self) -> bool {
        for node in self.nodes.iter_mut() {
            let may_be_stuck = node.is(State::ALIVE) && !node.is(State::CLEAN);
            node.stuck =
                PackedSquares::new(if may_be_stuck { Squares::ALL } else { Squares::EMPTY });
        }
        self.repeat(|graph, node| {
            if node.is(State::CLEAN) {
                return None;
            }
            let after = graph.live_links(&node).map(|(_, link)| graph.stuck_after(link));
            let stuck = match node.is(State::WINNER_TO_MOVE) {
                true => after.fold(Squares::ALL, |all, pieces| all & pieces),
                false => after.fold(Squares::EMPTY, |any, pieces| any | pieces),
            };
            (stuck != node.stuck.get()).then_some(Node { stuck: PackedSquares::new(stuck), ..node })
        });
        self.nodes.iter().any(|node| !node.stuck.get().is_empty())
    }

    /// Where every move is some foul, fixes the choices one by one, each so that none is stuck.
    /// That can fail, since a winner that is not stuck may still have to vary its move.
    pub fn choose_among_fouls(&mut self) {
        for id in self.replies.clone() {
            let node = self.nodes[id];
            if !node.is(State::ALIVE) || node.is(State::CLEAN) {
                continue;
            }
            let last = self.live_links(&node).last().map(|(number, _)| number);
            for number in node.links() {
                if self.end_of(&self.links[number]).is(State::ALIVE) {
                    self.nodes[id].choose(number);
                    if Some(number) == last || !self.find_stuck() {
                        break;
                    }
                }
            }
        }
    }
}
