//! The graph of suspects, put together in one piece of memory.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Trap;
use super::node::{Link, Node, NodeKey, State};
use crate::xiangqi::solve::log;
use crate::xiangqi::solve::memory::{LINKS, NODES};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::work::{Desk, Room, Shelf, Stop};

/// How many nodes and links have been described.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub nodes: usize,
    pub links: usize,
}

impl Size {
    pub fn measure(desk: &mut dyn Desk, run: &Run<'_>) -> Result<Self, Stop> {
        // One node more stands for all that lies outside.
        let mut size = Self { nodes: 1, links: 0 };
        for block in 0..run.blocks.count() {
            for (nodes, links) in NODES.into_iter().zip(LINKS) {
                size.nodes += log::length::<Node>(desk, nodes, block)?;
                size.links += log::length::<Link>(desk, links, block)?;
            }
        }
        u32::try_from(size.nodes.max(size.links)).map(|_| size).or(Err(Stop::Memory))
    }

    /// The room that the graph takes.
    pub fn room(self) -> usize {
        Room::size::<Node>(self.nodes).saturating_add(Room::size::<Link>(self.links))
    }
}

pub struct Graph<'a> {
    /// The suspects' nodes, the winner's, and the one for the outside. Both kinds are sorted.
    pub nodes: &'a mut [Node],
    pub links: &'a mut [Link],
    pub suspects: Range<usize>,
    pub replies: Range<usize>,
}

/// Copies the logs of all blocks to `room` from `start` on, and gives where they end.
fn read_logs<T: Pod>(
    desk: &mut dyn Desk,
    run: &Run<'_>,
    shelf: Shelf,
    room: &mut [T],
    start: usize,
) -> Result<usize, Stop> {
    let mut blocks = 0..run.blocks.count();
    blocks.try_fold(start, |end, block| {
        Ok(end + log::read_into(desk, shelf, block, &mut room[end..])?)
    })
}

impl<'a> Graph<'a> {
    pub(super) fn build(
        desk: &mut dyn Desk,
        run: &Run<'_>,
        trap: Trap,
        size: Size,
        room: &mut Room<'a>,
    ) -> Result<Self, Stop> {
        let nodes = room.take::<Node>(size.nodes)?;
        let links = room.take::<Link>(size.links)?;
        let suspects = 0..read_logs(desk, run, NODES[run.loser() as usize], nodes, 0)?;
        let replies =
            suspects.end..read_logs(desk, run, NODES[run.winner as usize], nodes, suspects.end)?;
        let suspects_links = read_logs(desk, run, LINKS[run.loser() as usize], links, 0)?;
        read_logs(desk, run, LINKS[run.winner as usize], links, suspects_links)?;

        let outside = replies.end;
        nodes[outside] = Node::zeroed();
        nodes[outside].state = match trap {
            // No suspect: the winner gets there without a check, and the two sets hold it trapped.
            Trap::Check => State::ALIVE | State::CLEAN,
            // The loser can break off this chase there, though perhaps not another.
            Trap::Chase => State::empty(),
        };

        let mut first_link = 0;
        for node in nodes.iter_mut() {
            node.first_link = first_link;
            first_link += u32::from(node.link_count);
        }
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

    /// The nodes of the same position as one of the winner's: one for each of its targets.
    pub fn siblings(&self, id: usize) -> impl Iterator<Item = &Node> {
        let key = self.nodes[id].key;
        let is_sibling = move |node: &&Node| node.key.has_same_position(key);
        let before = self.nodes[self.replies.start..id].iter().rev().take_while(is_sibling);
        before.chain(self.nodes[id..self.replies.end].iter().take_while(is_sibling))
    }
}
