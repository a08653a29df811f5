//! From the sieve's suspects to graphs, a level at a time.
//!
//! A position stored as trapped is looked at on its own level. If a trap closes too late, then
//! what is left of it is still a trap one level before the first of its late positions is stored
//! as lost; so a suspect need be tried on that level only. Either way that is its mark's limit.
//!
//! Each graph has all that its seeds lead to, so its verdicts are final. Two may overlap.

use bytemuck::{Pod, Zeroable};

use super::array::SharedDesk;
use super::explorer::{Explorer, Successors, successors};
use super::findings::Findings;
use super::game::Game;
use super::graph::{Graph, Node};
use super::marks::MarkReader;
use super::sheets::Slots;
use super::sieve::Suspects;
use crate::xiangqi::index::{Layout, Slot};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, Tally};
use crate::xiangqi::{Color, Square, Squares};

/// A suspect that a graph starts from.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Seed {
    /// The level of that graph, and that of the stored loss.
    level: u16,
    stored: u16,
    trapped: u32,
    slot: u64,
}

impl Seed {
    fn node(&self) -> Node {
        Node::losers(Slot(self.slot), self.stored, self.trapped != 0)
    }
}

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

/// The pieces of the larger side.
fn larger_side(layout: &Layout) -> usize {
    let reds = usize::from(layout.starts[1][0]);
    reds.max(layout.pieces.len() - reds)
}

/// How many seeds are sorted at once. They spread over many levels.
const fn seed_count(graph_nodes: usize) -> usize {
    4 * graph_nodes + Square::COUNT
}

pub fn room(layout: &Layout, graph_nodes: usize) -> usize {
    Room::size::<Seed>(seed_count(graph_nodes))
        + Graph::room(graph_nodes)
        + Game::room(graph_nodes, larger_side(layout))
}

impl Traps<'_> {
    pub fn check(&self, host: &mut dyn Host, findings: &mut Findings) -> Result<(), Stop> {
        let room = room(self.blocks.layout(), self.graph_nodes);
        // The winner's moves keep to a slice, and the loser's fouls mostly do. So the task at the
        // start of a slice takes all of it, and few positions are looked at twice.
        let tally = host.pass(
            "verify: traps",
            self.blocks.count(),
            room,
            &|place, desk, room| match place > 0 && self.slice(place - 1) == self.slice(place) {
                true => Ok(Tally::NONE),
                false => self.check_slice(desk, room, place),
            },
        )?;
        findings.collect(host, tally)
    }

    /// The loser's palace in the block at some place of the winner's order, or its mirror image.
    fn slice(&self, place: usize) -> (Square, u128) {
        let layout = self.blocks.layout();
        let row = layout.row(self.blocks.rows_of(self.blocks.in_order(self.winner, place)).start);
        let king = row.king(!self.winner);
        let palace: Squares =
            row.placement[layout.palace_places(!self.winner)].iter().copied().collect();
        (king, palace.bits()).min((king.mirrored(), palace.mirrored().bits()))
    }

    fn check_slice(
        &self,
        desk: &mut dyn Desk,
        room: &mut [u8],
        first: usize,
    ) -> Result<Tally, Stop> {
        let blocks = self.blocks;
        let mut slots = Slots::default();
        let desk = SharedDesk::new(desk, first, slots.take(1));
        let mut marks = MarkReader::new(blocks, self.suspects.losers, &mut slots);
        let mut room = Room::new(room);
        let seeds: &mut [Seed] = room.take(seed_count(self.graph_nodes))?;
        let mut examiner = Examiner {
            pass: self,
            desk: &desk,
            explorer: Explorer::new(blocks, self.winner, self.suspects, &mut slots),
            graph: Graph::new(self.graph_nodes, &mut room, &desk)?,
            game: Game::new(self.graph_nodes, larger_side(blocks.layout()), &mut room, &desk)?,
            moves: Successors::new(),
            findings: Findings::default(),
        };
        let slice = self.slice(first);
        let mut count = 0;
        for place in (first..blocks.count()).take_while(|&place| self.slice(place) == slice) {
            let mut rows = blocks.rows_of(blocks.in_order(self.winner, place));
            while !rows.is_empty() {
                count =
                    self.gather(*desk.desk.borrow_mut(), &mut marks, &mut rows, seeds, count)?;
                if !rows.is_empty() {
                    examiner.examine(&mut seeds[..count])?;
                    count = 0;
                }
            }
        }
        examiner.examine(&mut seeds[..count])?;
        examiner.findings.report(*desk.desk.borrow(), first, 0)
    }

    /// Adds to `count` seeds those of some rows of a block, until there is no room for another
    /// row's. Returns the new count.
    fn gather(
        &self,
        desk: &mut dyn Desk,
        marks: &mut MarkReader<'_>,
        rows: &mut core::ops::Range<u64>,
        seeds: &mut [Seed],
        mut count: usize,
    ) -> Result<usize, Stop> {
        while !rows.is_empty() {
            let sheet = marks.open(desk, rows.start)?;
            let view = MarkReader::view(desk, sheet)?;
            let end = sheet.first + sheet.rows as u64;
            for number in (rows.start..end).take_while(|_| !view.is_empty()) {
                let row = view.row((number - sheet.first) as usize);
                if row.cells.is_empty() {
                    continue;
                } else if count + Square::COUNT > seeds.len() {
                    rows.start = number;
                    return Ok(count);
                }
                let stored = self.blocks.layout().stored(number);
                row.for_each(|cell, mark| {
                    if stored.contains(cell) && mark.limit <= self.last_level {
                        seeds[count] = Seed {
                            level: mark.limit,
                            stored: mark.level,
                            trapped: mark.is_trapped().into(),
                            slot: Slot::new(number, cell).0,
                        };
                        count += 1;
                    }
                });
            }
            rows.start = end;
        }
        Ok(count)
    }
}

/// One task's graphs.
struct Examiner<'a, 'd> {
    pass: &'a Traps<'a>,
    desk: &'a SharedDesk<'d>,
    explorer: Explorer<'a>,
    graph: Graph<'a, 'd>,
    game: Game<'a, 'd>,
    moves: Successors,
    findings: Findings,
}

impl Examiner<'_, '_> {
    fn examine(&mut self, seeds: &mut [Seed]) -> Result<(), Stop> {
        // Most suspects fall at a first look, which is quickest while they are in the table's order.
        let mut kept = 0;
        for number in 0..seeds.len() {
            let seed = seeds[number];
            if seed.trapped != 0 || self.has_edges(&seed)? {
                seeds[kept] = seed;
                kept += 1;
            }
        }
        let seeds = &mut seeds[..kept];
        seeds.sort_unstable_by_key(|seed| (seed.level, seed.slot));
        for seeds in seeds.chunk_by(|a, b| a.level == b.level) {
            for (number, seed) in seeds.iter().enumerate() {
                self.explore(seed)?;
                // The rest of the room is for what the last seed leads to, and for unfolding.
                if number + 1 == seeds.len() || self.graph.node_count >= self.pass.graph_nodes / 2 {
                    self.graph.unfold();
                    let finding = self.game.check(&self.graph, seed.level);
                    self.graph.clear();
                    self.desk.status()?;
                    finding.inspect(|&finding| self.findings.add(finding));
                }
            }
        }
        Ok(())
    }

    fn has_edges(&mut self, seed: &Seed) -> Result<bool, Stop> {
        let mut desk = self.desk.desk.borrow_mut();
        successors(*desk, &mut self.explorer, seed.level, &seed.node(), &mut self.moves)?;
        Ok(!self.moves.is_empty())
    }

    /// Adds a seed to the graph, with all that it leads to.
    fn explore(&mut self, seed: &Seed) -> Result<(), Stop> {
        let mut number = self.graph.node_count;
        self.graph.meet(seed.node());
        while number < self.graph.node_count {
            let node = self.graph.nodes.get(number);
            self.desk.status()?;
            let position = {
                let mut desk = self.desk.desk.borrow_mut();
                successors(*desk, &mut self.explorer, seed.level, &node, &mut self.moves)?
            };
            self.graph.expand(number, &position, self.pass.winner, &self.moves);
            number += 1;
        }
        Ok(())
    }
}
