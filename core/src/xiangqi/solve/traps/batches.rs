//! Dividing the graph of suspects into *batches* that no link joins.
//!
//! A table's traps are many and small. Settling them batch by batch takes little memory, and all
//! threads. Finding the batches takes 16 bytes for each position, a thirteenth of the graph or less.

use super::describe::Count;
use super::graph::{self, Described};
use crate::xiangqi::Color;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::items::node::NodeKey;
use crate::xiangqi::solve::items::parts::{Bond, Member};
use crate::xiangqi::solve::log::{self, Log};
use crate::xiangqi::solve::memory::{self, BATCH_OF, BONDS, LOG_PART_BYTES, MEMBERS, slot};
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Desk, Host, Room, Stop, view};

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

/// The suspects and then the winner's replies, each in the order of their slots.
struct Forest<'a> {
    members: &'a mut [Member],
    suspects: usize,
    /// The first member of each block, for the suspects and then for the replies.
    starts: &'a mut [u32],
}

/// Puts the batch of each position that has been described on its shelf. All threads read the graph,
/// so that only the joining of its parts is left to one.
pub fn divide(host: &mut dyn Host, run: &Run<'_>, count: Count) -> Result<Batches, Stop> {
    let positions = u32::try_from(count.positions).or(Err(Stop::Memory))? as usize;
    let most = count.most_in_a_block as usize;
    run.pass_in(Room::size::<Member>(most), host, "list members", run.winner, |visit| {
        let room = visit.room.take(most)?;
        Color::ALL.into_iter().try_for_each(|turn| list_members(visit, turn, room))
    })?;
    run.pass_in(2 * LOG_PART_BYTES, host, "find bonds", run.winner, |visit| {
        Color::ALL.into_iter().try_for_each(|turn| find_bonds(visit, turn))
    })?;

    let mut batches = Batches::default();
    let starts = 2 * run.blocks.count();
    let room = Room::size::<Member>(positions)
        .saturating_add(Room::size::<u32>(starts) + Room::size::<u32>(most));
    host.alone("divide the graph", room, &mut |desk, room| {
        let mut room = Room::new(room);
        let mut forest = Forest::plant(desk, run, room.take(positions)?, room.take(starts)?)?;
        forest.join_bonded(desk, run)?;
        batches = forest.number_batches(memory::room_for_graphs(run.layout()));
        forest.write_batches(desk, run, room.take(most)?)
    })?;
    MEMBERS.into_iter().for_each(|shelf| shelf.clear(host));
    BONDS.into_iter().for_each(|shelf| shelf.clear(host));
    Ok(batches)
}

fn list_members(visit: &mut Visit<'_>, turn: Color, room: &mut [Member]) -> Result<(), Stop> {
    let mut described = Described::new(turn, visit.block);
    let mut len = 0;
    while let Some((position, node)) = described.next(visit.desk)? {
        let member = room.get_mut(position).ok_or(Stop::Memory)?;
        if position == len {
            *member = Member { slot: node.key.slot().0, parent: 0, weight: 0 };
            len += 1;
        }
        member.weight += graph::bytes(1, described.own_links.len()).div_ceil(WEIGHT_UNIT) as u32;
    }
    visit.write(MEMBERS[turn as usize], &room[..len])
}

fn find_bonds(visit: &mut Visit<'_>, turn: Color) -> Result<(), Stop> {
    let blocks = visit.run.blocks;
    let mut described = Described::new(turn, visit.block);
    let mut others = Reader::new(blocks, MEMBERS[!turn as usize], slot::reader(2));
    let mut bonds = Log::new(&mut visit.room, BONDS[turn as usize], visit.block)?;
    while let Some((position, node)) = described.next(visit.desk)? {
        // A mirror image's links lead to the same slots.
        for link in described.own_links.iter().filter(|_| !node.key.is_mirrored()) {
            let slot = NodeKey(link.to).slot();
            let (among, _) = others.block_of(visit.desk, slot.row())?;
            if let Ok(other) = among.binary_search_by_key(&slot.0, |other| other.slot) {
                let other_block = blocks.find(slot.row()).0 as u32;
                bonds.push(
                    visit.desk,
                    Bond { own: position as u32, other_block, other: other as u32 },
                )?;
            }
        }
    }
    bonds.flush(visit.desk)
}

impl<'a> Forest<'a> {
    /// Makes each position a part of its own.
    fn plant(
        desk: &mut dyn Desk,
        run: &Run<'_>,
        room: &'a mut [Member],
        starts: &'a mut [u32],
    ) -> Result<Self, Stop> {
        let mut len = 0;
        for (turn, starts) in
            [run.loser(), run.winner].into_iter().zip(starts.chunks_mut(run.blocks.count()))
        {
            for (block, start) in starts.iter_mut().enumerate() {
                *start = len as u32;
                desk.open(slot::OWN, MEMBERS[turn as usize].key(block))?;
                for &member in view::<Member>(desk.bytes(slot::OWN))? {
                    *room.get_mut(len).ok_or(Stop::Memory)? =
                        Member { parent: len as u32, ..member };
                    len += 1;
                }
            }
        }
        Ok(Self {
            members: &mut room[..len],
            suspects: starts[run.blocks.count()] as usize,
            starts,
        })
    }

    fn join_bonded(&mut self, desk: &mut dyn Desk, run: &Run<'_>) -> Result<(), Stop> {
        let blocks = run.blocks.count();
        for (side, turn) in [run.loser(), run.winner].into_iter().enumerate() {
            for block in 0..blocks {
                log::each_part(desk, BONDS[turn as usize], block, |bonds| {
                    for bond in bonds {
                        let own = self.starts[side * blocks + block] + bond.own;
                        let other = self.starts[(1 - side) * blocks + bond.other_block as usize]
                            + bond.other;
                        self.join(own as usize, other as usize);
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
