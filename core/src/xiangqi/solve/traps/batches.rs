//! Dividing the graph of suspects into *batches* that no link joins.
//!
//! A table's traps are many and small. Settling them batch by batch takes little memory, and all
//! threads. Finding the batches takes 16 bytes for each position, a thirteenth of the graph or less.

use bytemuck::{Pod, Zeroable};

use super::graph::{self, each_node};
use super::node::NodeKey;
use crate::xiangqi::Color;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::memory::{self, BATCH_OF};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::work::{Desk, Host, Room, Stop};

/// A graph is cut into about this many batches, unless they would be smaller than the least, or
/// larger than the room that was foreseen.
const USUAL_BATCHES: u64 = 16;
const LEAST_BYTES: u64 = 64 << 10;

/// Weights are counted in so many bytes.
const WEIGHT_UNIT: usize = 8;

/// How a graph has been divided.
#[derive(Clone, Copy, Default)]
pub struct Batches {
    pub count: usize,
    /// The room that the largest takes.
    pub room: usize,
}

/// A position with all of its nodes, in a forest whose trees are the parts of the graph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Member {
    slot: u64,
    /// An earlier member of its part, or itself if it is the first.
    parent: u32,
    /// The room for its nodes; for the first of a part, that for all. In the end, its batch.
    weight: u32,
}

/// The suspects and then the winner's replies, each in the order of their slots.
struct Forest<'a> {
    members: &'a mut [Member],
    suspects: usize,
}

/// Puts the batch of each position that has been described on its shelf. There are at most so many.
pub fn divide(host: &mut dyn Host, run: &Run<'_>, positions: u64) -> Result<Batches, Stop> {
    let positions = u32::try_from(positions).or(Err(Stop::Memory))? as usize;
    let mut batches = Batches::default();
    let room = Room::size::<Member>(positions).saturating_add(Room::size::<u32>(positions));
    host.alone("divide the graph", room, &mut |desk, room| {
        let mut room = Room::new(room);
        let mut forest = Forest::plant(desk, run, room.take(positions)?)?;
        forest.join_linked(desk, run)?;
        batches = forest.number_batches(memory::room_for_graphs(run.layout()));
        forest.write_batches(desk, run, room.take(positions)?)
    })?;
    Ok(batches)
}

impl<'a> Forest<'a> {
    /// Makes each position a part of its own.
    fn plant(desk: &mut dyn Desk, run: &Run<'_>, room: &'a mut [Member]) -> Result<Self, Stop> {
        let mut len = 0;
        let mut ends = [0; 2];
        for (end, turn) in ends.iter_mut().zip([run.loser(), run.winner]) {
            for block in 0..run.blocks.count() {
                let first = len;
                each_node(desk, turn, block, |position, node, links| {
                    if first + position == len {
                        let member = room.get_mut(len).ok_or(Stop::Memory)?;
                        *member = Member { slot: node.key.slot().0, parent: len as u32, weight: 0 };
                        len += 1;
                    }
                    room[len - 1].weight +=
                        graph::bytes(1, links.len()).div_ceil(WEIGHT_UNIT) as u32;
                    Ok(())
                })?;
            }
            *end = len;
        }
        Ok(Self { members: &mut room[..len], suspects: ends[0] })
    }

    fn join_linked(&mut self, desk: &mut dyn Desk, run: &Run<'_>) -> Result<(), Stop> {
        let sides = [0..self.suspects, self.suspects..self.members.len()];
        for (side, turn) in [run.loser(), run.winner].into_iter().enumerate() {
            let others = &sides[1 - side];
            let mut end = sides[side].start;
            for block in 0..run.blocks.count() {
                let first = end;
                each_node(desk, turn, block, |position, node, links| {
                    end = first + position + 1;
                    // A mirror image's links lead to the same slots.
                    for link in if node.key.is_mirrored() { &[] } else { links } {
                        let slot = NodeKey(link.to).slot().0;
                        let among = &self.members[others.clone()];
                        if let Ok(place) = among.binary_search_by_key(&slot, |other| other.slot) {
                            self.join(first + position, others.start + place);
                        }
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// The first member of a member's part. The way there is halved for the next time.
    fn first_of(&mut self, mut member: usize) -> usize {
        while let parent = self.members[member].parent as usize
            && parent != member
        {
            self.members[member].parent = self.members[parent].parent;
            member = self.members[member].parent as usize;
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let firsts = [self.first_of(one), self.first_of(other)];
        let earlier = firsts[0].min(firsts[1]);
        let later = firsts[0].max(firsts[1]);
        if earlier != later {
            self.members[later].parent = earlier as u32;
            let weight = self.members[earlier].weight.saturating_add(self.members[later].weight);
            self.members[earlier].weight = weight;
        }
    }

    /// Fills one batch after another with whole parts. A part above `most_bytes` is a batch alone.
    fn number_batches(&mut self, most_bytes: u64) -> Batches {
        let bytes = |member: &Member| u64::from(member.weight) * WEIGHT_UNIT as u64;
        let firsts = self.members.iter().zip(0..).filter(|&(member, own)| member.parent == own);
        let total: u64 = firsts.map(|(first, _)| bytes(first)).sum();
        let full = (total / USUAL_BATCHES).min(most_bytes / 2).max(LEAST_BYTES);

        let mut count = 0;
        let mut filled = full;
        let mut largest = 0;
        for number in 0..self.members.len() {
            let member = self.members[number];
            self.members[number].weight = if member.parent as usize == number {
                if filled + bytes(&member) > full {
                    count += 1;
                    filled = 0;
                }
                filled += bytes(&member);
                largest = largest.max(filled);
                count - 1
            } else {
                self.members[member.parent as usize].weight
            };
        }
        let largest = usize::try_from(largest).unwrap_or(usize::MAX);
        Batches { count: count as usize, room: largest.saturating_add(graph::SPARE_BYTES) }
    }

    fn write_batches(&self, desk: &dyn Desk, run: &Run<'_>, room: &mut [u32]) -> Result<(), Stop> {
        let block_of = |member: &Member| run.blocks.find(Slot(member.slot).row()).0;
        let (suspects, replies) = self.members.split_at(self.suspects);
        let sides: [(Color, _); 2] = [(run.loser(), suspects), (run.winner, replies)];
        for (turn, members) in sides {
            for share in members.chunk_by(|a, b| block_of(a) == block_of(b)) {
                let batches = &mut room[..share.len()];
                batches.iter_mut().zip(share).for_each(|(batch, member)| *batch = member.weight);
                let key = BATCH_OF[turn as usize].key(block_of(&share[0]));
                desk.write(key, bytemuck::cast_slice(batches))?;
            }
        }
        Ok(())
    }
}
