//! The nodes and links of the graph of suspects, as plain bytes.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::index::Slot;
use crate::xiangqi::{Move, Square, Squares};

/// A position, and the square of the piece that the loser is after. Mirror images are told apart,
/// since their guides may have to differ. Keys sort by slot, then image, then target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct NodeKey(pub u64);

impl NodeKey {
    /// The top byte of a slot is 0 in any table that a disk can hold.
    pub fn new(slot: Slot, mirrored: bool, target: Square) -> Self {
        Self(slot.0 << 8 | u64::from(mirrored) << 7 | u64::from(target.0))
    }

    pub fn slot(self) -> Slot {
        Slot(self.0 >> 8)
    }

    /// Whether it is the mirror image of the position as stored.
    pub fn is_mirrored(self) -> bool {
        self.0 & 1 << 7 != 0
    }

    pub fn has_same_position(self, other: Self) -> bool {
        self.0 >> 7 == other.0 >> 7
    }
}

/// A set of squares in twelve bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedSquares([u32; 3]);

impl PackedSquares {
    pub fn new(squares: Squares) -> Self {
        Self([0, 32, 64].map(|shift| (squares.0 >> shift) as u32))
    }

    pub fn get(self) -> Squares {
        Squares(self.0.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word)))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedMove(pub [u8; 2]);

impl PackedMove {
    pub fn new(mv: Move) -> Self {
        Self([mv.from.0, mv.to.0])
    }

    pub fn get(self) -> Move {
        Move { from: Square(self.0[0]), to: Square(self.0[1]) }
    }
}

/// What is known of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct State(u16);

bitflags::bitflags! {
    impl State: u16 {
        const WINNER_TO_MOVE = 1;
        /// Not yet cleared.
        const ALIVE = 1 << 1;
        /// From here the winner can force a move that is no foul of any kind.
        const CLEAN = 1 << 2;
        /// The winner has chosen a link.
        const HAS_CHOICE = 1 << 3;
        /// The winner has a move to a position that is lost in this iteration without any chase.
        const HAS_WAY_OUT = 1 << 4;
        /// The loser is to move, and lost in this iteration without any chase.
        const LOST = 1 << 5;
        /// Its position's guide is taken from it.
        const GUIDES = 1 << 6;
        /// Its position can arise in a trap when the winner follows the guides.
        const IN_PLAY = 1 << 7;
        /// The guides have been shown to win from its position, whatever the target.
        const PROVED = 1 << 8;
        /// The winner must keep its choice.
        const PINNED = 1 << 9;
        /// Play can come here from where the search for other guides has started.
        const REACHED = 1 << 10;
    }
}

/// One node's part of the search for [components](super::components).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Search {
    /// When the node was reached, from 1.
    pub order: u32,
    /// The least `order` that it is known to reach.
    pub low: u32,
    /// The node that it was reached from.
    pub parent: u32,
    /// The node below it on the stack of those whose component is not yet complete.
    pub below: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub key: NodeKey,
    /// The loser's pieces that the winner may be unable to stop checking or chasing.
    pub stuck: PackedSquares,
    pub search: Search,
    pub first_link: u32,
    pub state: State,
    /// The way out, in the position as stored, if there is one.
    pub way_out: PackedMove,
    pub link_count: u8,
    /// Which of its links the winner has chosen, if any.
    pub choice: u8,
    /// How many of its links the search has tried.
    pub links_tried: u8,
    /// Which of its links is the guide, if that is taken from it and is no way out.
    pub guide: u8,
}

impl Node {
    pub fn is(&self, state: State) -> bool {
        self.state.contains(state)
    }

    pub fn links(&self) -> Range<usize> {
        self.first_link as usize..self.first_link as usize + usize::from(self.link_count)
    }

    /// The link that the winner has chosen.
    pub fn chosen(&self) -> Option<usize> {
        self.is(State::HAS_CHOICE).then(|| self.first_link as usize + usize::from(self.choice))
    }

    pub fn choose(&mut self, link: usize) {
        self.state |= State::HAS_CHOICE;
        self.choice = (link - self.first_link as usize) as u8;
    }

    /// The link that is its position's guide, if that is taken from it and is no way out.
    pub fn guiding(&self) -> Option<usize> {
        let is_link = self.is(State::GUIDES) && !self.is(State::HAS_WAY_OUT);
        is_link.then(|| self.first_link as usize + usize::from(self.guide))
    }

    /// Makes the winner's choice the guide.
    pub fn guide_by_choice(&mut self) {
        self.state |= State::GUIDES;
        self.guide = self.choice;
    }
}

/// A move between two nodes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// The key of the node that it leads to; once the graph is built, that node's number.
    pub to: u64,
    /// The loser's pieces on which this move keeps a winner's foul going: those that a winner's
    /// move checks or chases, or the king and those whose chase a loser's move answers.
    pub fouls: PackedSquares,
    pub mv: PackedMove,
    pub unused: [u8; 2],
}

/// The kind of foul that a trap holds the loser to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trap {
    Check,
    Chase,
}
