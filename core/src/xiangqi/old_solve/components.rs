//! Tarjan's search for the strongly connected components of the graph of suspects, with its two
//! stacks threaded through the nodes.

use core::ops::Range;

use super::graph::Graph;

/// One node's part of the search.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// When the node was reached, from 1; `DONE` once its component is.
    order: u32,
    /// The least `order` that it is known to reach.
    low: u32,
    links_tried: u32,
    parent: Option<u32>,
    below: Option<u32>,
}

impl Search {
    pub const UNSEEN: Self = Self { order: 0, low: 0, links_tried: 0, parent: None, below: None };
}

const DONE: u32 = u32::MAX;

impl Graph<'_> {
    /// The links that can be played: all the loser's, and the winner's choice.
    fn played(&self, id: u32) -> Range<usize> {
        let node = &self.nodes[id as usize];
        match node.choice {
            Some(link) => link as usize..link as usize + 1,
            None if node.key.turn == self.winner => 0..0,
            None => node.links(),
        }
    }

    fn search(&mut self, id: u32) -> &mut Search {
        &mut self.nodes[id as usize].search
    }

    /// Visits the nodes that play can reach from `root` and that no earlier call has visited, each
    /// after all that it can reach but not come back from.
    pub fn visit_sinks_first(&mut self, root: u32, mut visit: impl FnMut(&mut Self, usize)) {
        if self.search(root).order != 0 {
            return;
        }
        *self.search(root) = Search { order: 1, low: 1, ..Search::UNSEEN };
        let (mut current, mut top, mut clock) = (Some(root), Some(root), 1);
        while let Some(id) = current {
            let here = *self.search(id);
            if let Some(link) = self.played(id).nth(here.links_tried as usize) {
                let to = self.links[link].to;
                let there = *self.search(to);
                if there.order == 0 {
                    // The link is tried again on the way back, and then passes `low` on.
                    clock += 1;
                    *self.search(to) =
                        Search { order: clock, low: clock, parent: current, below: top, ..there };
                    (current, top) = (Some(to), Some(to));
                } else {
                    let low = if there.order == DONE { here.low } else { here.low.min(there.low) };
                    *self.search(id) = Search { low, links_tried: here.links_tried + 1, ..here };
                }
                continue;
            }
            while let Some(member) =
                top.filter(|_| here.low == here.order && self.search(id).order != DONE)
            {
                top = self.search(member).below;
                self.search(member).order = DONE;
                visit(self, member as usize);
            }
            current = here.parent;
        }
    }
}
