//! One [batch](super::batches) of the graph of suspects, put together in one piece of memory.

use core::ops::Range;

use bytemuck::Zeroable;

use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::items::node::{Link, Node, NodeKey, State, Trap};
use crate::xiangqi::solve::items::proposal::Proposal;
use crate::xiangqi::solve::log::LogReader;
use crate::xiangqi::solve::memory::{BATCH_OF, LINKS, NODES, slot};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::work::{Desk, Room, Stop, view};
use crate::xiangqi::{Color, Moves};

/// The bytes for settling some nodes and links. Each node may give a proposal.
pub const fn bytes(nodes: usize, links: usize) -> usize {
    nodes * (size_of::<Node>() + size_of::<Proposal>()) + links * size_of::<Link>()
}

/// The room that a graph takes beyond that: for the node of the outside, and to align three arrays.
pub const SPARE_BYTES: usize = bytes(1, 0) + 3 * Room::size::<u8>(1);

/// Reads the nodes that have been described in a block, with one side to move. It has the desk's slots
/// for the first two readers to itself.
pub struct Described {
    nodes: LogReader<Node>,
    links: LogReader<Link>,
    /// The links of the latest node.
    pub own_links: heapless::Vec<Link, { Moves::CAPACITY }>,
    positions: usize,
    last_slot: Option<Slot>,
}

impl Described {
    pub fn new(turn: Color, block: usize) -> Self {
        Self {
            nodes: LogReader::new(NODES[turn as usize], block, slot::reader(0)),
            links: LogReader::new(LINKS[turn as usize], block, slot::reader(1)),
            own_links: heapless::Vec::new(),
            positions: 0,
            last_slot: None,
        }
    }

    /// The next node, and the number of its position among the block's.
    pub fn next(&mut self, desk: &mut dyn Desk) -> Result<Option<(usize, Node)>, Stop> {
        let Some(node) = self.nodes.next(desk)? else { return Ok(None) };
        self.positions += usize::from(self.last_slot.replace(node.key.slot()) != self.last_slot);
        self.own_links.clear();
        for _ in 0..node.link_count {
            let link = self.links.next(desk)?.ok_or(Stop::Memory)?;
            self.own_links.push(link).or(Err(Stop::Memory))?;
        }
        Ok(Some((self.positions - 1, node)))
    }
}

/// Visits a batch's nodes with one side to move, in order.
fn each_in_batch(
    desk: &mut dyn Desk,
    run: &Run<'_>,
    turn: Color,
    batch: u32,
    mut visit: impl FnMut(Node, &[Link]),
) -> Result<(), Stop> {
    for block in 0..run.blocks.count() {
        desk.open(slot::OWN, BATCH_OF[turn as usize].key(block))?;
        if view(desk.bytes(slot::OWN))?.contains(&batch) {
            let mut described = Described::new(turn, block);
            while let Some((position, node)) = described.next(desk)? {
                if view(desk.bytes(slot::OWN))?.get(position) == Some(&batch) {
                    visit(node, &described.own_links);
                }
            }
        }
    }
    Ok(())
}

pub struct Graph<'a> {
    /// The suspects' nodes, the winner's, and the one for the outside. Both kinds are sorted.
    pub nodes: &'a mut [Node],
    pub links: &'a mut [Link],
    pub suspects: Range<usize>,
    pub replies: Range<usize>,
}

impl<'a> Graph<'a> {
    pub(super) fn build(
        desk: &mut dyn Desk,
        run: &Run<'_>,
        trap: Trap,
        batch: u32,
        room: &mut Room<'a>,
    ) -> Result<Self, Stop> {
        let turns = [run.loser(), run.winner];
        let mut node_counts = [0; 2];
        let mut link_counts = [0; 2];
        for (side, turn) in turns.into_iter().enumerate() {
            each_in_batch(desk, run, turn, batch, |_, links| {
                node_counts[side] += 1;
                link_counts[side] += links.len();
            })?;
        }
        let suspects = 0..node_counts[0];
        let replies = suspects.end..suspects.end + node_counts[1];
        let suspects_links = link_counts[0];
        // One node more stands for all that lies outside.
        let nodes = room.take::<Node>(replies.end + 1)?;
        let links = room.take::<Link>(suspects_links + link_counts[1])?;
        u32::try_from(nodes.len().max(links.len())).or(Err(Stop::Memory))?;

        let mut next_node = 0;
        let mut next_link = 0;
        for turn in turns {
            each_in_batch(desk, run, turn, batch, |node, own_links| {
                nodes[next_node] = Node { first_link: next_link as u32, ..node };
                links[next_link..][..own_links.len()].copy_from_slice(own_links);
                next_node += 1;
                next_link += own_links.len();
            })?;
        }

        let outside = replies.end;
        nodes[outside] = Node::zeroed();
        nodes[outside].state = match trap {
            // No suspect: the winner gets there without a check, and the two sets hold it trapped.
            Trap::Check => State::ALIVE | State::CLEAN,
            // The loser can break off this chase there, though perhaps not another.
            Trap::Chase => State::empty(),
        };

        for (number, link) in links.iter_mut().enumerate() {
            let among = if number < suspects_links { replies.clone() } else { suspects.clone() };
            let found =
                nodes[among.clone()].binary_search_by_key(&NodeKey(link.to), |node| node.key);
            let to = found.map_or(outside, |place| among.start + place);
            if replies.contains(&to) {
                nodes[to].state |= State::ALIVE;
            }
            link.to = to as u64;
        }
        Ok(Self { nodes, links, suspects, replies })
    }

    /// The node that a link leads to.
    pub fn end_of(&self, link: &Link) -> &Node {
        &self.nodes[link.to as usize]
    }

    /// The nodes of the same position as one of them: one for each of its targets.
    pub fn siblings(&self, id: usize) -> Range<usize> {
        let side = if self.suspects.contains(&id) { &self.suspects } else { &self.replies };
        let is_sibling =
            |&other: &usize| self.nodes[other].key.has_same_position(self.nodes[id].key);
        let before = (side.start..id).rev().take_while(is_sibling).count();
        id - before..id + (id..side.end).take_while(is_sibling).count()
    }
}
