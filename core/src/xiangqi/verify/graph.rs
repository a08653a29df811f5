//! The suspects of one level as a graph of positions and quiet moves.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::array::{Array, SharedDesk};
use super::levels::NEVER;
use super::shelves;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Room, Stop};
use crate::xiangqi::{Color, Move, Position, Square, Squares};

/// The hashes for each node that the room holds: enough for a graph that has far outgrown it.
const HASHES: usize = 16;

/// A graph is started afresh only if it has no more than so many nodes for each seed.
const NODES_A_SEED: usize = 3;

/// A position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// The winner's pieces, then the loser's.
    sides: [u128; 2],
    pub slot: u64,
    first_edge: u32,
    end_edge: u32,
    /// The number plus one of the node before it that has the same hash, or 0.
    same_hash: u32,
    /// The level of its stored loss.
    pub stored: u16,
    kings: [u8; 2],
    winner_to_move: u32,
    /// Whether it is stored as trapped on this graph's level.
    trapped: u32,
}

impl Node {
    /// A node that has been met, but whose moves are not yet known.
    pub fn winners(slot: Slot) -> Self {
        Self { slot: slot.0, winner_to_move: 1, stored: NEVER, ..Self::zeroed() }
    }

    /// The same, with the loser to move.
    pub fn losers(slot: Slot, stored: u16, trapped: bool) -> Self {
        Self { slot: slot.0, stored, trapped: trapped.into(), ..Self::zeroed() }
    }

    #[inline(always)]
    pub fn is_winners(&self) -> bool {
        self.winner_to_move != 0
    }

    #[inline(always)]
    pub fn is_trapped(&self) -> bool {
        self.trapped != 0
    }

    /// The squares of the winner's pieces, and of the loser's.
    #[inline(always)]
    pub fn sides(&self) -> [Squares; 2] {
        [Squares(self.sides[0]), Squares(self.sides[1])]
    }

    #[inline(always)]
    pub fn kings(&self) -> [Square; 2] {
        [Square(self.kings[0]), Square(self.kings[1])]
    }

    #[inline(always)]
    pub fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.end_edge as usize
    }
}

/// A quiet move. A loser's node has all the moves that have not lost yet, or none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    keeps: u128,
    /// The node that it leads to.
    pub to: u32,
    squares: [u8; 2],
    /// Whether that node is the mirror image of the position after the move.
    mirrored: u8,
    best: [u8; 2],
    unused: [u8; 7],
}

impl Edge {
    /// `best` says whether it can be played, without any progress, against or by a winner that
    /// follows the table: in the position as it is stored, and in its mirror image.
    pub fn new(mv: Move, keeps: Squares, mirrored: bool, best: [bool; 2]) -> Self {
        Self {
            keeps: keeps.bits(),
            squares: [mv.from.0, mv.to.0],
            mirrored: mirrored.into(),
            best: [best[0].into(), best[1].into()],
            ..Self::zeroed()
        }
    }

    /// The victims of fouls that this move keeps going: the enemy pieces that it checks or chases,
    /// the mover's pieces whose chase it answers, and the mover's king.
    #[inline(always)]
    pub fn keeps(&self) -> Squares {
        Squares(self.keeps)
    }

    #[inline(always)]
    pub fn is_best(&self) -> bool {
        self.best[0] != 0
    }

    #[inline(always)]
    fn mv(&self) -> Move {
        Move { from: Square(self.squares[0]), to: Square(self.squares[1]) }
    }

    /// Where a piece stands in the next node.
    #[inline(always)]
    pub fn forward(&self, square: Square) -> Square {
        let square = self.mv().follow(square);
        if self.mirrored != 0 { square.mirrored() } else { square }
    }

    /// Where some pieces of the next node stood before.
    #[inline(always)]
    pub fn back(&self, squares: Squares) -> Squares {
        let Move { from, to } = self.mv();
        let squares = squares.mirrored_if(self.mirrored != 0);
        if squares.contains(to) { squares ^ Squares::of(from) ^ Squares::of(to) } else { squares }
    }
}

/// The positions that some seeds lead to, with the wins of the levels before as known.
pub struct Graph<'a, 'd> {
    pub nodes: Array<'a, 'd, Node>,
    pub node_count: usize,
    pub edges: Array<'a, 'd, Edge>,
    edge_count: usize,
    seeds: usize,
    /// For each hash, the number plus one of the latest node that has it, or 0.
    latest: &'a mut [u32],
    /// Whether some move is best in one image of its position only.
    is_lopsided: bool,
}

impl<'a, 'd> Graph<'a, 'd> {
    /// The room for about so many nodes, which is a power of two.
    pub const fn room(nodes: usize) -> usize {
        Array::<Node>::room(nodes)
            + Array::<Edge>::room(2 * nodes)
            + Room::size::<u32>(HASHES * nodes)
    }

    pub fn new(nodes: usize, room: &mut Room<'a>, desk: &'a SharedDesk<'d>) -> Result<Self, Stop> {
        let latest = room.take(HASHES * nodes)?;
        latest.fill(0);
        Ok(Self {
            nodes: Array::new(nodes, shelves::GRAPH[0], room, desk)?,
            node_count: 0,
            edges: Array::new(2 * nodes, shelves::GRAPH[1], room, desk)?,
            edge_count: 0,
            seeds: 0,
            latest,
            is_lopsided: false,
        })
    }

    #[inline(always)]
    fn hash(&self, node: &Node) -> usize {
        let key = 2 * node.slot + u64::from(node.winner_to_move);
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (self.latest.len() - 1)
    }

    /// The number of a seed's node, which is added if it is new.
    pub fn sow(&mut self, seed: Node) -> u32 {
        self.seeds += 1;
        self.meet(seed)
    }

    /// Whether to take no more seeds, so that the rest of the room is left for unfolding.
    ///
    /// A graph goes on growing while its seeds are few for its size. They then share most of what
    /// they lead to, and each new graph would have to find all of that again.
    pub fn is_crowded(&self) -> bool {
        let room = self.latest.len() / HASHES;
        (room / 2..=NODES_A_SEED * self.seeds).contains(&self.node_count)
    }

    /// Forgets all nodes.
    pub fn clear(&mut self) {
        for number in 0..self.node_count {
            self.latest[self.hash(&self.nodes.get(number))] = 0;
        }
        self.node_count = 0;
        self.edge_count = 0;
        self.seeds = 0;
        self.is_lopsided = false;
    }

    /// The number of a position's node, which is added if it is new.
    #[inline(always)]
    fn meet(&mut self, mut node: Node) -> u32 {
        let hash = self.hash(&node);
        let mut link = self.latest[hash];
        while let Some(number) = link.checked_sub(1) {
            let met = self.nodes.get(number as usize);
            if met.slot == node.slot && met.winner_to_move == node.winner_to_move {
                return number;
            }
            link = met.same_hash;
        }
        node.same_hash = self.latest[hash];
        self.nodes.set(self.node_count, node);
        self.node_count += 1;
        // The shelves refuse an array long before it has 2^31 entries.
        self.latest[hash] = self.node_count as u32;
        self.latest[hash] - 1
    }

    /// Gives a node its pieces and its moves, each with the node that it leads to.
    #[inline(always)]
    pub fn expand(
        &mut self,
        number: usize,
        position: &Position,
        winner: Color,
        moves: &[(Edge, Node)],
    ) {
        let mut node = self.nodes.get(number);
        node.sides = [position.side(winner).bits(), position.side(!winner).bits()];
        node.kings = [position.king(winner).0, position.king(!winner).0];
        node.first_edge = self.edge_count as u32;
        for &(edge, successor) in moves {
            let to = self.meet(successor);
            self.edges.set(self.edge_count, Edge { to, ..edge });
            self.edge_count += 1;
            self.is_lopsided |= edge.best[0] != edge.best[1];
        }
        node.end_edge = self.edge_count as u32;
        self.nodes.set(number, node);
    }

    /// If some move is best in one image of its position only, lists each node twice: first all as
    /// they are stored, and then all mirrored. No node can be met after that.
    pub fn unfold(&mut self) {
        if !self.is_lopsided {
            return;
        }
        let nodes = self.node_count as u32;
        let edges = self.edge_count as u32;
        for number in 0..self.node_count {
            let mut image = self.nodes.get(number);
            image.first_edge += edges;
            image.end_edge += edges;
            self.nodes.set(self.node_count + number, image);
        }
        for number in 0..self.edge_count {
            let edge = self.edges.get(number);
            for image in [0, 1] {
                let to = if image == edge.mirrored { edge.to } else { edge.to + nodes };
                let best = [edge.best[usize::from(image)]; 2];
                let place = number + usize::from(image) * self.edge_count;
                self.edges.set(place, Edge { to, best, ..edge });
            }
        }
        self.node_count *= 2;
        self.edge_count *= 2;
    }
}
