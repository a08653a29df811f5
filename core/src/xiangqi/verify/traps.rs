//! From the sieve's suspects to graphs, a level at a time.
//!
//! A position stored as trapped is looked at on its own level. If a trap closes too late, then
//! what is left of it is still a trap one level before the first of its late positions is stored
//! as lost; so a suspect need be tried on that level only. Either way that is its mark's limit.
//!
//! Each graph has all that its seeds lead to, so its verdicts are final. Two may overlap.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::array::{Array, SharedDesk};
use super::explorer::{Explorer, Successors, successors};
use super::findings::Findings;
use super::game::Game;
use super::graph::{Graph, Node};
use super::marks::{Mark, MarkReader};
use super::sheets::Slots;
use super::shelves;
use super::sieve::Suspects;
use super::slices::{larger_side, slice_from};
use crate::xiangqi::index::{Layout, Slot};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, Tally};
use crate::xiangqi::{Color, Square};

/// A suspect that a graph starts from. Those of one level make a list.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Seed {
    slot: u64,
    /// The number plus one of the seed before it on its level, or 0.
    earlier: u32,
    /// The level of the stored loss.
    stored: u16,
    trapped: u16,
}

impl Seed {
    fn node(&self) -> Node {
        Node::losers(Slot(self.slot), self.stored, self.trapped != 0)
    }
}

const LEVELS: usize = 1 << u16::BITS;

/// The pass over the suspects.
pub struct Traps<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    pub suspects: Suspects,
    /// The last level that is looked at.
    pub last_level: u16,
    /// The nodes that a task has room for: a power of two.
    pub graph_nodes: usize,
}

pub fn room(layout: &Layout, graph_nodes: usize) -> usize {
    Array::<Seed>::room(4 * graph_nodes)
        + Room::size::<u32>(LEVELS)
        + Graph::room(graph_nodes)
        + Game::room(graph_nodes, larger_side(layout))
}

impl Traps<'_> {
    pub fn check(&self, host: &mut dyn Host, findings: &mut Findings) -> Result<(), Stop> {
        let room = room(self.blocks.layout(), self.graph_nodes);
        let tally =
            host.pass("verify: traps", self.blocks.count(), room, &|place, desk, room| {
                self.check_slice(desk, room, place)
            })?;
        findings.collect(host, tally)
    }

    fn check_slice(
        &self,
        desk: &mut dyn Desk,
        room: &mut [u8],
        first: usize,
    ) -> Result<Tally, Stop> {
        let blocks = self.blocks;
        let mut slice = slice_from(blocks, self.winner, first).peekable();
        if slice.peek().is_none() {
            return Ok(Tally::NONE);
        }
        let mut slots = Slots::default();
        let mut marks = MarkReader::new(blocks, self.suspects.losers, &mut slots);
        let explorer = Explorer::new(blocks, self.winner, self.suspects, &mut slots);
        let desk = SharedDesk::new(desk, first, slots.take(0));
        let room = &mut Room::new(room);
        let mut examiner = Examiner {
            pass: self,
            desk: &desk,
            explorer,
            seeds: Array::new(4 * self.graph_nodes, shelves::GRAPH[4], room, &desk)?,
            seed_count: 0,
            latest: room.take(LEVELS)?,
            graph: Graph::new(self.graph_nodes, room, &desk)?,
            game: Game::new(self.graph_nodes, larger_side(blocks.layout()), room, &desk)?,
            moves: Successors::new(),
        };
        examiner.latest.fill(0);
        for block in slice {
            examiner.gather(&mut marks, blocks.rows_of(block))?;
        }
        let mut findings = Findings::default();
        for level in 0..=self.last_level {
            examiner.examine(level, &mut findings)?;
        }
        findings.report(*desk.desk.borrow(), first, 0)
    }
}

/// One task's graphs.
struct Examiner<'a, 'd> {
    pass: &'a Traps<'a>,
    desk: &'a SharedDesk<'d>,
    explorer: Explorer<'a>,
    seeds: Array<'a, 'd, Seed>,
    seed_count: u32,
    /// For each level, the number plus one of its latest seed, or 0.
    latest: &'a mut [u32],
    graph: Graph<'a, 'd>,
    game: Game<'a, 'd>,
    moves: Successors,
}

impl Examiner<'_, '_> {
    /// Makes seeds of the suspects in a block's rows.
    fn gather(&mut self, marks: &mut MarkReader<'_>, mut rows: Range<u64>) -> Result<(), Stop> {
        let mut found = heapless::Vec::<(Square, Mark), { Square::COUNT }>::new();
        while let Some(number) = rows.next() {
            found.clear();
            {
                let mut desk = self.desk.desk.borrow_mut();
                let sheet = marks.open(*desk, number)?;
                let view = MarkReader::view(*desk, sheet)?;
                if view.is_empty() {
                    rows.start = sheet.first + sheet.rows as u64;
                }
                let row = view.row((number - sheet.first) as usize);
                row.for_each(|cell, mark| _ = found.push((cell, mark)));
            }
            if found.is_empty() {
                continue;
            }
            let stored = self.pass.blocks.layout().stored(number);
            for &(cell, mark) in &found {
                if stored.contains(cell) && mark.limit <= self.pass.last_level {
                    self.add_seed(Slot::new(number, cell), mark)?;
                }
            }
        }
        Ok(())
    }

    fn add_seed(&mut self, slot: Slot, mark: Mark) -> Result<(), Stop> {
        let latest = &mut self.latest[usize::from(mark.limit)];
        let trapped = mark.is_trapped().into();
        let seed = Seed { slot: slot.0, earlier: *latest, stored: mark.level, trapped };
        // Most suspects fall at a first look, which is quickest while they are in the table's order.
        if !mark.is_trapped() {
            let mut desk = self.desk.desk.borrow_mut();
            successors(*desk, &mut self.explorer, mark.limit, &seed.node(), &mut self.moves)?;
            if self.moves.is_empty() {
                return Ok(());
            }
        }
        self.seeds.set(self.seed_count as usize, seed);
        self.seed_count = self.seed_count.checked_add(1).ok_or(Stop::Memory)?;
        *latest = self.seed_count;
        Ok(())
    }

    /// Builds and checks the graphs of one level.
    fn examine(&mut self, level: u16, findings: &mut Findings) -> Result<(), Stop> {
        let mut next = self.latest[usize::from(level)];
        while let Some(number) = next.checked_sub(1) {
            let seed = self.seeds.get(number as usize);
            next = seed.earlier;
            self.explore(level, &seed)?;
            if next == 0 || self.graph.is_crowded() {
                self.graph.unfold();
                let finding = self.game.check(&self.graph, level);
                self.graph.clear();
                self.desk.status()?;
                finding.inspect(|&finding| findings.add(finding));
            }
        }
        Ok(())
    }

    /// Adds a seed to the graph, with all that it leads to.
    fn explore(&mut self, level: u16, seed: &Seed) -> Result<(), Stop> {
        let mut number = self.graph.node_count;
        self.graph.sow(seed.node());
        while number < self.graph.node_count {
            let node = self.graph.nodes.get(number);
            self.desk.status()?;
            let position = {
                let mut desk = self.desk.desk.borrow_mut();
                successors(*desk, &mut self.explorer, level, &node, &mut self.moves)?
            };
            self.graph.expand(number, &position, self.pass.winner, &self.moves);
            number += 1;
        }
        Ok(())
    }
}
