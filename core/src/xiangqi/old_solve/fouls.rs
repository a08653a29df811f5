//! Settling the graph of suspects: passes 2a and 2b for each target on its own, and the winner's
//! own fouls. A trap does not count if the winner can hold it only by a foul that weighs as much.

use super::graph::{Graph, Link, Node};
use crate::xiangqi::Squares;

impl Graph<'_> {
    pub fn target_of(&self, link: &Link) -> &Node {
        &self.nodes[link.to as usize]
    }

    /// A node's links to living nodes; only its choice, once it has one.
    fn live_links(&self, node: &Node) -> impl Iterator<Item = (u32, &Link)> {
        let links = node.choice.map_or(node.links(), |link| link as usize..link as usize + 1);
        links
            .map(|link| (link as u32, &self.links[link]))
            .filter(|(_, link)| self.target_of(link).alive)
    }

    /// Applies `update` to each living node until it changes none, and says whether it changed any.
    fn repeat(&mut self, update: impl Fn(&Self, &Node) -> Option<Node>) -> bool {
        let mut sweeps = 0;
        loop {
            let mut changed = false;
            // Successors mostly come later, so news travels further against that order.
            for id in (0..self.len).rev() {
                if let Some(node) =
                    self.nodes[id].alive.then(|| update(self, &self.nodes[id])).flatten()
                {
                    (self.nodes[id], changed) = (node, true);
                }
            }
            if !changed {
                return sweeps > 0;
            }
            sweeps += 1;
        }
    }

    /// Clears the nodes that are no trap, and gives each of the winner's that remain a choice.
    pub fn settle(&mut self) {
        loop {
            self.clear_escapes();
            self.find_clean();
            if !self.find_stuck() {
                break;
            }
            for node in &mut self.nodes[..self.len] {
                node.alive &= node.stuck.is_empty();
                // What was chosen may lead through a node that has now gone.
                node.clean &= node.links().is_empty();
                node.choice = None;
            }
        }
        self.choose_among_fouls();
    }

    fn clear_escapes(&mut self) {
        self.repeat(|graph, node| {
            let live = graph.live_links(node).count();
            let holds =
                if node.key.turn == graph.winner { live > 0 } else { live == node.links().len() };
            (!holds).then_some(Node { alive: false, ..*node })
        });
    }

    /// A choice is made when its node turns clean, so choices lead to a fair move without looping.
    fn find_clean(&mut self) {
        self.repeat(|graph, node| {
            let mut links = graph.live_links(node);
            if node.clean {
                None
            } else if node.key.turn == graph.winner {
                let (choice, _) =
                    links.find(|(_, link)| link.fouls.is_empty() || graph.target_of(link).clean)?;
                Some(Node { clean: true, choice: Some(choice), ..*node })
            } else {
                links
                    .all(|(_, link)| graph.target_of(link).clean)
                    .then_some(Node { clean: true, ..*node })
            }
        });
    }

    /// The pieces, on their squares before a move, on which a foul can go on for ever after it.
    fn stuck_after(&self, link: &Link) -> Squares {
        let later = self.target_of(link).stuck;
        link.fouls.filter(|&piece| later.contains(link.mv.follow(piece))).collect()
    }

    /// Finds where the loser can make the winner check, or chase one piece, for ever. A winner
    /// that is never clean may still alternate its fouls, and that is no foul.
    fn find_stuck(&mut self) -> bool {
        for node in &mut self.nodes[..self.len] {
            node.stuck = if node.alive && !node.clean { Squares::ALL } else { Squares::EMPTY };
        }
        self.repeat(|graph, node| {
            let after = (!node.clean)
                .then(|| graph.live_links(node).map(|(_, link)| graph.stuck_after(link)))?;
            let stuck = if node.key.turn == graph.winner {
                after.fold(Squares::ALL, |all, pieces| all & pieces)
            } else {
                after.fold(Squares::EMPTY, |any, pieces| any | pieces)
            };
            (stuck != node.stuck).then_some(Node { stuck, ..*node })
        });
        self.nodes[..self.len].iter().any(|node| !node.stuck.is_empty())
    }

    /// Where every move is some foul, fixes the choices one by one, each so that none is stuck.
    fn choose_among_fouls(&mut self) {
        for id in 0..self.len {
            let node = self.nodes[id];
            if !node.alive || node.clean || node.key.turn != self.winner {
                continue;
            }
            let last = self.live_links(&node).last().map(|(link, _)| link);
            for link in node.links() {
                if self.target_of(&self.links[link]).alive {
                    self.nodes[id].choice = Some(link as u32);
                    if self.nodes[id].choice == last || !self.find_stuck() {
                        break;
                    }
                }
            }
        }
    }
}
