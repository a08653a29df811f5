//! Proving on the graph of chase traps that its guides win.
//!
//! Every node of the winner's is *pinned* to its position's guide, and the graph is settled again.
//! From a node that lives, the loser chases that one piece for ever and the winner keeps up no
//! foul, so its position is *proved*. Play that comes to a proved position is won, whichever piece
//! was hunted before. So the next round takes those for granted, and may prove more.

use bytemuck::Zeroable;

use super::graph::Graph;
use crate::xiangqi::Move;
use crate::xiangqi::solve::items::node::{Search, State};

impl Graph<'_> {
    /// Whether any node of a node's position is in some state.
    pub fn position_is(&self, id: usize, state: State) -> bool {
        self.nodes[self.siblings(id)].iter().any(|sibling| sibling.is(state))
    }

    /// Notes which positions the proof is about, in a settled graph that has been given guides.
    /// Those that are lost or won without any chase are proved already.
    pub fn start_proof(&mut self) {
        for id in 0..self.replies.end {
            let node = self.nodes[id];
            let sign = if node.is(State::WINNER_TO_MOVE) { State::GUIDES } else { State::ALIVE };
            if node.is(State::LOST) || node.is(State::HAS_WAY_OUT) {
                self.nodes[id].state |= State::PROVED;
            } else if self.position_is(id, sign) {
                self.nodes[id].state |= State::IN_PLAY;
            }
        }
    }

    /// Whether a node's position can arise, and is not yet proved.
    pub fn awaits_proof(&self, id: usize) -> bool {
        self.nodes[id].is(State::IN_PLAY) && !self.nodes[id].is(State::PROVED)
    }

    /// Proves all that the guides win, and says whether that is every position.
    pub fn prove_guides(&mut self) -> bool {
        while self.suspects.clone().any(|id| self.awaits_proof(id)) {
            self.reopen();
            for id in self.replies.clone() {
                if self.awaits_proof(id)
                    && let Some(link) = self.nodes[id].guiding()
                {
                    self.pin(id, self.links[link].mv.get());
                }
            }
            self.settle();
            let mut any_proved = false;
            for id in 0..self.replies.end {
                if self.awaits_proof(id) && self.position_is(id, State::ALIVE) {
                    self.nodes[id].state |= State::PROVED;
                    any_proved = true;
                }
            }
            if !any_proved {
                return false;
            }
        }
        true
    }

    /// Makes the graph ready to be settled again. It keeps the guides, and what is proved.
    pub fn reopen(&mut self) {
        for node in &mut self.nodes[..self.replies.end] {
            let is_proved = node.is(State::PROVED);
            node.state -= State::HAS_CHOICE | State::PINNED | State::REACHED;
            node.state.set(State::ALIVE, is_proved || node.is(State::IN_PLAY));
            node.state.set(State::CLEAN, is_proved);
            node.search = Search::zeroed();
            node.links_tried = 0;
        }
    }

    /// Holds the winner to one move in a node's position. That clears the nodes of the targets
    /// whose chase it does not answer.
    pub fn pin(&mut self, id: usize, mv: Move) {
        for sibling in self.siblings(id) {
            let node = &mut self.nodes[sibling];
            match node.links().find(|&link| self.links[link].mv.get() == mv) {
                Some(link) => {
                    node.choose(link);
                    node.state |= State::PINNED;
                }
                None => node.state -= State::ALIVE,
            }
        }
    }
}
