//! What a distance file says of one winner's wins as a whole.

use canju_core::xiangqi::index::Slot;
use canju_core::xiangqi::table::guides::take_varint;

/// The counts by distance and the longest win of one winner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The positions at each distance, mirror images apart: at odd ones the winner is to move, at
    /// even ones the loser.
    pub by_plies: Vec<u64>,
    /// The lowest slot among the longest wins, with the winner to move.
    pub longest: Option<Slot>,
}

impl Summary {
    pub(super) fn parse(mut bytes: &[u8]) -> Option<Self> {
        let longest = take_varint(&mut bytes)?.checked_sub(1).map(Slot);
        let by_plies = std::iter::from_fn(|| take_varint(&mut bytes)).collect();
        bytes.is_empty().then_some(Self { by_plies, longest })
    }
}
