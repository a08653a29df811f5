//! Closing the chase traps among what the sieve has left, on graphs and by the exact rule.

use super::super::array::SharedDesk;
use super::super::explorer::{Successors, attacked, keeps};
use super::super::game::Game;
use super::super::graph::{Edge, Graph, Node};
use super::super::levels::NEVER;
use super::super::links::{Link, Links, group_links, inner_destinations, palace_links};
use super::super::slices::{larger_side, slice_from};
use super::cells::{Cells, Strip, indexes};
use super::run::Shape;
use super::sets::{OpenBlocks, SetBlock, SetWriter};
use super::shelves::{CLOSED, TRAP};
use super::within::Moving;
use crate::xiangqi::index::{Row, Slot};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, Tally, tuned};
use crate::xiangqi::{Color, Move, Moves, Position, Square, Squares};

pub fn room(blocks: Blocks<'_>, graph_nodes: usize) -> usize {
    let graph = Graph::room(graph_nodes) + Game::room(graph_nodes, larger_side(blocks.layout()));
    SetWriter::room(Shape::new(blocks)).saturating_add(graph)
}

/// The pass from the two sets on [`TRAP`] to the one on [`CLOSED`].
pub struct Chases<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    pub graph_nodes: usize,
}

const OWN_SLOT: usize = 0;
const SETS_SLOT: usize = 1;
const GRAPH_SLOT: usize = SETS_SLOT + 2 * OpenBlocks::SLOTS;

impl Chases<'_> {
    /// Says whether there is any trap.
    pub fn close(&self, host: &mut dyn Host) -> Result<bool, Stop> {
        host.clear(CLOSED);
        let room = room(self.blocks, self.graph_nodes);
        let tally =
            host.pass("prove: graphs", self.blocks.count(), room, &|place, desk, room| {
                self.close_slice(desk, room, place)
            })?;
        Ok(tally.count > 0)
    }

    fn close_slice(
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
        let shape = Shape::new(blocks);
        let desk = SharedDesk::new(desk, first, GRAPH_SLOT);
        let room = &mut Room::new(room);
        let writers_room: &mut [u8] = room.take(SetWriter::room(shape))?;
        let mut examiner = Examiner {
            desk: &desk,
            explorer: Explorer {
                blocks,
                shape,
                winner: self.winner,
                sets: [0, 1]
                    .map(|it| OpenBlocks::new(TRAP[it], SETS_SLOT + it * OpenBlocks::SLOTS)),
            },
            graph: Graph::new(self.graph_nodes, room, &desk)?,
            game: Game::new(self.graph_nodes, larger_side(blocks.layout()), room, &desk)?,
            moves: Successors::new(),
        };
        let mut count = 0;
        let mut strip = Strip::EMPTY;
        for block in slice {
            let mut closed = SetWriter::new(shape, &mut Room::new(writers_room))?;
            desk.desk.borrow_mut().open(OWN_SLOT, TRAP[0].key(block))?;
            for run in 0..shape.runs {
                let listed = {
                    let desk = desk.desk.borrow();
                    let suspects = SetBlock::in_slot(*desk, OWN_SLOT, shape)?.run(run);
                    if suspects.listed == 0 {
                        continue;
                    }
                    suspects.spread(&mut strip);
                    suspects.listed
                };
                let (place, len) = shape.extent(run);
                for index in indexes(listed) {
                    let row =
                        blocks.layout().row(blocks.rows_of(block).start + (place + index) as u64);
                    for cell in strip.0[index].squares() {
                        if examiner.graph.is_crowded() {
                            examiner.graph.clear();
                        }
                        if !examiner.is_trapped(row.slot(cell))? {
                            strip.0[index] = strip.0[index].without(Cells::of(Squares::of(cell)));
                        }
                    }
                }
                closed.push(run, len, &strip);
            }
            count += closed.rows();
            closed.write(*desk.desk.borrow(), CLOSED.key(block))?;
        }
        Ok(Tally::of(count))
    }
}

/// One task's graph, which keeps its verdicts from one position to the next.
struct Examiner<'a, 'd> {
    desk: &'a SharedDesk<'d>,
    explorer: Explorer<'a>,
    graph: Graph<'a, 'd>,
    game: Game<'a, 'd>,
    moves: Successors,
}

impl Examiner<'_, '_> {
    /// Whether one of the loser's positions is in a trap. All that it leads to joins the graph.
    fn is_trapped(&mut self, slot: Slot) -> Result<bool, Stop> {
        let known = self.graph.node_count;
        let seed = self.graph.sow(Node::losers(slot, NEVER, false));
        let mut number = known;
        while number < self.graph.node_count {
            let node = self.graph.nodes.get(number);
            self.desk.status()?;
            let position = {
                let mut desk = self.desk.desk.borrow_mut();
                successors(*desk, &mut self.explorer, &node, &mut self.moves)?
            };
            self.graph.expand(number, &position, self.explorer.winner, &self.moves);
            number += 1;
        }
        self.game.close_traps(&self.graph, known);
        let is_trapped = self.game.is_in_trap(seed as usize);
        self.desk.status().map(|()| is_trapped)
    }
}

/// Reads the two sets in any order.
struct Explorer<'a> {
    blocks: Blocks<'a>,
    shape: Shape,
    winner: Color,
    sets: [OpenBlocks; 2],
}

impl Explorer<'_> {
    /// The cells of a row that are left with one side to move.
    #[inline(always)]
    fn left(&mut self, desk: &mut dyn Desk, turn: Color, row: u64) -> Result<Squares, Stop> {
        let (block, place) = self.blocks.find(row);
        let slot = self.sets[usize::from(turn == self.winner)].slot(desk, block)?;
        let (run, index) = self.shape.find(place);
        Ok(SetBlock::in_slot(desk, slot, self.shape)?.run(run).row(index).squares())
    }

    /// The reversible moves to positions that are left.
    #[inline(always)]
    fn moves(
        &mut self,
        desk: &mut dyn Desk,
        row: &Row<'_>,
        cell: Square,
        turn: Color,
    ) -> Result<heapless::Vec<Move, { Moves::CAPACITY }>, Stop> {
        let mut moves = heapless::Vec::new();
        let inner = row.layout.inner();
        if inner.color == turn {
            for to in inner_destinations(row, cell) & self.left(desk, !turn, row.number)? {
                if Moving::of(inner, cell, to) == Moving::Reversibly {
                    _ = moves.push(Move { from: cell, to });
                }
            }
        }
        let mut links = Links::new();
        for group in row.layout.groups.iter().rev().filter(|group| group.piece.color == turn) {
            group_links(row, group, |link: Link| {
                if Moving::of(group.piece, link.mv.from, link.mv.to) == Moving::Reversibly {
                    _ = links.push(link);
                }
            });
        }
        palace_links(row, turn, |link| _ = links.push(link));
        for link in links.iter().filter(|link| !link.path.contains(cell)) {
            let to = if link.mirrored { cell.mirrored() } else { cell };
            if self.left(desk, !turn, link.row)?.contains(to) {
                _ = moves.push(link.mv);
            }
        }
        Ok(moves)
    }
}

tuned! {
    /// Lists a node's edges, and gives its position. The loser has none unless all its moves chase
    /// one piece, and the winner has only those that answer a chase.
    fn successors(
        desk: &mut dyn Desk,
        explorer: &mut Explorer<'_>,
        node: &Node,
        successors: &mut Successors,
    ) -> Result<Position, Stop> {
        let layout = explorer.blocks.layout();
        let winner = explorer.winner;
        let turn = if node.is_winners() { winner } else { !winner };
        let slot = Slot(node.slot);
        let row = layout.row(slot.row());
        let position = row.position(slot.square(), turn);
        let mut placement = row.placement;
        placement[layout.inner] = slot.square();
        let hunted = attacked(&position, !turn);
        let mut victims = position.side(winner).without(Squares::of(position.king(winner)));
        successors.clear();
        for mv in explorer.moves(desk, &row, slot.square(), turn)? {
            if turn == winner && !hunted.into_iter().any(|piece| position.answers(mv, piece)) {
                continue;
            }
            let keeps = keeps(&position, mv, hunted);
            if turn != winner {
                victims &= keeps;
                if victims.is_empty() {
                    successors.clear();
                    break;
                }
            }
            let to = layout.locate_placement(&placement.map(|square| mv.follow(square)));
            let next = match turn == winner {
                true => Node::losers(to.slot(), NEVER, false),
                false => Node::winners(to.slot()),
            };
            _ = successors.push((Edge::new(mv, keeps, to.mirrored, [false; 2]), next));
        }
        Ok(position)
    }
}
