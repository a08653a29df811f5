//! A move that is proposed as a guide.

use bytemuck::{Pod, Zeroable};

use super::node::{NodeKey, PackedMove};
use crate::xiangqi::Move;
use crate::xiangqi::index::Slot;

/// Why a move is proposed. Of several for one position, the first in this order counts.
#[derive(Clone, Copy)]
pub enum Reason {
    /// Another way to stay in a check trap is a check.
    PastOwnChecks,
    /// It keeps the winner out of the chase traps.
    AwayFromChases,
    /// It is the winner's choice in the earliest chase trap that the position is part of.
    ThroughChases,
}

/// A guide for one image of a position with the winner to move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Proposal {
    pub slot: u64,
    pub reason: u8,
    /// 1 if it is for the mirror image of the position as stored.
    pub mirrored: u8,
    /// The move, in the position as stored.
    pub mv: PackedMove,
    unused: [u8; 4],
}

impl Proposal {
    pub fn new(slot: Slot, mirrored: bool, reason: Reason, mv: Move) -> Self {
        let mv = PackedMove::new(mv);
        Self { slot: slot.0, reason: reason as u8, mirrored: mirrored.into(), mv, unused: [0; 4] }
    }

    /// From a node's own move, which is mirrored if the node is.
    pub fn of_node(key: NodeKey, reason: Reason, mv: Move) -> Self {
        let mv = if key.is_mirrored() { mv.mirrored() } else { mv };
        Self::new(key.slot(), key.is_mirrored(), reason, mv)
    }

    pub fn order(&self) -> (u64, u8, u8, [u8; 2]) {
        (self.slot, self.reason, self.mirrored, self.mv.0)
    }
}
