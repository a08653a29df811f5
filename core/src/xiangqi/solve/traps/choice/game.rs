//! For the tests: made-up traps, and a judge of their guides that knows nothing of the solver.

extern crate std;

use std::vec::Vec;

use bytemuck::Zeroable;

use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::items::node::{Link, Node, NodeKey, PackedMove, PackedSquares, State};
use crate::xiangqi::solve::traps::graph::Graph;
use crate::xiangqi::{Move, Square, Squares};

/// The loser's king, and a piece that the winner can chase. Neither ever moves.
pub const KING: u8 = 0b01;
pub const PIECE: u8 = 0b10;

/// A move. The winner has three like pieces, which stand on squares 0 to 2 in every position.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The number of the position that it leads to.
    pub to: usize,
    /// For each of those squares, where its piece is in that position.
    pub places: [u8; 3],
    /// A bit for each of those squares on which it makes or answers a chase.
    pub targets: u8,
    /// The loser's pieces on which it keeps a winner's foul going.
    pub fouls: u8,
}

/// A position. The loser's come first in a game.
#[derive(Clone, Debug)]
pub struct Stand {
    pub winner_to_move: bool,
    /// It is lost without any chase, or the winner has a way out.
    pub is_decided: bool,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Game(pub Vec<Stand>);

/// For each position, the number of the step that is its guide, or [`WAY_OUT`].
pub type Guides = Vec<Option<usize>>;
pub const WAY_OUT: usize = 9;

/// A step's number is told by the square that it goes to.
fn move_of(number: usize) -> PackedMove {
    PackedMove::new(Move { from: Square(80), to: Square(70 + number as u8) })
}

pub fn number_of(mv: PackedMove) -> usize {
    usize::from(mv.get().to.0 - 70)
}

/// A step that can be played, between two positions in which the like pieces are told apart.
struct Edge {
    from: usize,
    to: usize,
    /// A bit for each piece, by its name, whose chase it keeps going.
    chased: u8,
    fouls: u8,
}

/// For each position, a bit for each that some edges lead to, in one step or more.
fn closure<'a>(edges: impl Iterator<Item = &'a Edge>, count: usize) -> Vec<u128> {
    let mut reach = std::vec![0; count];
    edges.for_each(|edge| reach[edge.from] |= 1 << edge.to);
    for by in 0..count {
        for from in 0..count {
            if reach[from] >> by & 1 != 0 {
                reach[from] |= reach[by];
            }
        }
    }
    reach
}

impl Game {
    /// The number and the target of each node, in the graph's order.
    fn keys(&self) -> Vec<(usize, u8)> {
        let all = (0..self.0.len()).flat_map(|number| [0, 1, 2].map(|target| (number, target)));
        all.filter(|&(number, target)| {
            let stand = &self.0[number];
            stand.winner_to_move || stand.steps.iter().all(|step| step.targets >> target & 1 != 0)
        })
        .collect()
    }

    /// Gives the game's graph, as the solver would build it, to `visit`.
    pub fn with_graph<T>(&self, visit: impl FnOnce(&mut Graph<'_>) -> T) -> T {
        let keys = self.keys();
        let mut nodes = std::vec![Node::zeroed(); keys.len() + 1];
        let mut links = Vec::new();
        for (id, &(number, target)) in keys.iter().enumerate() {
            let stand = &self.0[number];
            let first_link = links.len();
            for (place, step) in stand.steps.iter().enumerate() {
                if step.targets >> target & 1 == 0 {
                    continue;
                }
                let key = (step.to, step.places[usize::from(target)]);
                let to = keys.iter().position(|&other| other == key);
                to.inspect(|&to| nodes[to].state |= State::ALIVE);
                links.push(Link {
                    to: to.unwrap_or(keys.len()) as u64,
                    fouls: PackedSquares::new(Squares(u128::from(step.fouls) << 10)),
                    mv: move_of(place),
                    ..Link::zeroed()
                });
            }
            let node = &mut nodes[id];
            node.key = NodeKey::new(Slot(number as u64), false, Square(target));
            node.first_link = first_link as u32;
            node.link_count = (links.len() - first_link) as u8;
            node.way_out = move_of(WAY_OUT);
            node.state |= if stand.winner_to_move { State::WINNER_TO_MOVE } else { State::ALIVE };
            let decided = if stand.winner_to_move { State::HAS_WAY_OUT } else { State::LOST };
            node.state.set(decided, stand.is_decided);
        }
        let suspects = keys.iter().filter(|key| !self.0[key.0].winner_to_move).count();
        let (nodes, links) = (&mut nodes[..], &mut links[..]);
        visit(&mut Graph { nodes, links, suspects: 0..suspects, replies: suspects..keys.len() })
    }

    /// All that can be played from the trapped positions, and between how many positions. There is
    /// nothing if a guide leaves the trap. Without a guide, any step that stays can be played.
    fn play(&self, trapped: &[bool], guides: &Guides) -> Option<(Vec<Edge>, usize)> {
        // A position, and the square of each piece by its name.
        let starts = (0..self.0.len()).filter(|&number| trapped[number]);
        let mut met: Vec<(usize, [u8; 3])> = starts.map(|number| (number, [0, 1, 2])).collect();
        let mut edges = Vec::new();
        let mut from = 0;
        while let Some(&(number, squares)) = met.get(from) {
            let stand = &self.0[number];
            let stays = |step: &&Step| trapped[step.to] || self.0[step.to].is_decided;
            let steps: Vec<&Step> = match (stand.winner_to_move, guides[number]) {
                (false, _) if stand.is_decided => Vec::new(),
                (false, _) => stand.steps.iter().collect(),
                (true, None) => stand.steps.iter().filter(stays).collect(),
                (true, Some(WAY_OUT)) => stand.is_decided.then(Vec::new)?,
                (true, Some(guide)) => std::vec![Some(&stand.steps[guide]).filter(stays)?],
            };
            for step in steps {
                let next = (step.to, squares.map(|square| step.places[usize::from(square)]));
                if !met.contains(&next) {
                    met.push(next);
                }
                let to = met.iter().position(|&other| other == next)?;
                let chased = (0..3).map(|name| (step.targets >> squares[name] & 1) << name).sum();
                edges.push(Edge { from, to, chased, fouls: step.fouls });
            }
            from += 1;
        }
        Some((edges, met.len()))
    }

    /// Whether in all endless play the loser chases one piece, and the winner keeps up no foul.
    pub fn is_won_by(&self, trapped: &[bool], guides: &Guides) -> bool {
        let Some((edges, count)) = self.play(trapped, guides) else { return false };
        let reach = closure(edges.iter(), count);
        let leads = |from: usize, to: usize| reach[from] >> to & 1 != 0;
        // The loser does best to go round by all the edges that lead back.
        let always_chases = (0..count).all(|start| {
            let round =
                edges.iter().filter(|edge| leads(start, edge.from) && leads(edge.to, start));
            round.fold(0b111, |chased, edge| chased & edge.chased) != 0
        });
        let is_fouled_for_ever = |piece: u8| {
            let reach = closure(edges.iter().filter(|edge| edge.fouls & piece != 0), count);
            (0..count).any(|start| reach[start] >> start & 1 != 0)
        };
        always_chases && !is_fouled_for_ever(KING) && !is_fouled_for_ever(PIECE)
    }

    /// Tries all guides that the graph can show: ways out, and steps that go on with some chase.
    pub fn can_be_guided(&self, trapped: &[bool]) -> bool {
        let keys = self.keys();
        let is_link = |step: &Step| {
            (0..3)
                .any(|at| step.targets >> at & 1 != 0 && keys.contains(&(step.to, step.places[at])))
        };
        let mut all: Vec<Guides> = std::vec![Vec::new()];
        for stand in &self.0 {
            let numbers = (0..stand.steps.len()).filter(|&number| is_link(&stand.steps[number]));
            let mut options: Guides = numbers.map(Some).collect();
            if stand.winner_to_move && stand.is_decided {
                options = std::vec![Some(WAY_OUT)];
            } else if !stand.winner_to_move || options.is_empty() {
                options = std::vec![None];
            }
            let longer = |guides: &Guides, option| [&guides[..], &[option]].concat();
            all = all
                .iter()
                .flat_map(|guides| options.iter().map(|&one| longer(guides, one)))
                .collect();
        }
        all.iter().any(|guides| self.is_won_by(trapped, guides))
    }
}
