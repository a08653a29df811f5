//! The suspects of a trap as an explicit graph, whose nodes are positions with one target each.

use core::ops::Range;

use super::components::Search;
use super::edges::Cursor;
use super::{Foul, Solver};
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::Slot;
use crate::xiangqi::{Color, Move, Position, Square, Squares};

/// The graph has outgrown its space.
pub(super) struct Full;

/// A position. Mirror images are told apart, since their tie-breaks may have to differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub slot: Slot,
    pub mirrored: bool,
    pub turn: Color,
}

/// A node of the graph. The caller supplies the room for them.
#[derive(Clone, Copy)]
pub struct Node {
    pub(super) key: Key,
    /// The square of the piece that the loser is after.
    pub(super) target: Square,
    pub(super) first_link: u32,
    pub(super) end_link: u32,
    /// Not yet cleared.
    pub(super) alive: bool,
    /// From here the winner can force a move that is no foul of any kind.
    pub(super) clean: bool,
    /// The link that the winner takes.
    pub(super) choice: Option<u32>,
    /// The loser's pieces that the winner may be unable to stop checking or chasing.
    pub(super) stuck: Squares,
    pub(super) search: Search,
    /// Whether its position's tie-break is taken from it.
    pub(super) guides: bool,
}

impl Node {
    /// A value to fill the room with.
    pub const BLANK: Self = Self {
        key: Key { slot: Slot(0), mirrored: false, turn: Color::Red },
        target: Square(0),
        first_link: 0,
        end_link: 0,
        alive: true,
        clean: false,
        choice: None,
        stuck: Squares::EMPTY,
        search: Search::UNSEEN,
        guides: false,
    };

    pub(super) fn links(&self) -> Range<usize> {
        self.first_link as usize..self.end_link as usize
    }
}

/// A move between two nodes. The caller supplies the room for them.
#[derive(Clone, Copy)]
pub struct Link {
    pub(super) to: u32,
    pub(super) mv: Move,
    /// The loser's pieces on which this move keeps a winner's foul going: those that a winner's
    /// move checks or chases, or the king and those whose chase a loser's move answers.
    pub(super) fouls: Squares,
}

impl Link {
    /// A value to fill the room with.
    pub const BLANK: Self =
        Self { to: 0, mv: Move { from: Square(0), to: Square(0) }, fouls: Squares::EMPTY };
}

/// Room for a graph.
pub struct GraphSpace<'a> {
    /// The nodes.
    pub nodes: &'a mut [Node],
    /// Their moves.
    pub links: &'a mut [Link],
    /// A hash table of zeros, longer than `nodes`.
    pub table: &'a mut [u32],
}

pub(super) struct Graph<'a> {
    pub winner: Color,
    pub nodes: &'a mut [Node],
    pub links: &'a mut [Link],
    table: &'a mut [u32],
    pub len: usize,
    link_count: usize,
}

impl<'a> Graph<'a> {
    /// Where a slot's chain starts in the hash table. All its nodes share the chain.
    fn chain(&self, slot: Slot) -> impl Iterator<Item = usize> + use<> {
        let len = self.table.len();
        let start = (u128::from(slot.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * len as u128) >> 64;
        (start as usize..len).chain(0..len)
    }

    /// The nodes of one position: one for each of its targets.
    pub fn nodes_of(&self, key: Key) -> impl Iterator<Item = &Node> {
        let ids = self.chain(key.slot).map_while(|place| self.table[place].checked_sub(1));
        ids.map(|id| &self.nodes[id as usize]).filter(move |node| node.key == key)
    }

    fn add(&mut self, key: Key, target: Square) -> Result<u32, Full> {
        for place in self.chain(key.slot) {
            match self.table[place].checked_sub(1) {
                Some(id)
                    if (self.nodes[id as usize].key, self.nodes[id as usize].target)
                        == (key, target) =>
                {
                    return Ok(id);
                }
                Some(_) => {}
                None => {
                    *self.nodes.get_mut(self.len).ok_or(Full)? =
                        Node { key, target, ..Node::BLANK };
                    self.len += 1;
                    self.table[place] = self.len as u32;
                    return Ok(self.len as u32 - 1);
                }
            }
        }
        Err(Full)
    }

    /// Builds the graph of the suspects and of all that they can reach while they stay trapped.
    pub fn build(solver: &Solver<'_>, foul: Foul, space: GraphSpace<'a>) -> Result<Self, Full> {
        let GraphSpace { nodes, links, table } = space;
        let mut graph = Self { winner: solver.winner, nodes, links, table, len: 0, link_count: 0 };
        let (mut cursor, turn) = (Cursor::new(solver.layout), !solver.winner);
        for row in solver.suspects.rows(0..solver.blocks()) {
            cursor.seek(row);
            for cell in solver.suspect_cells(&cursor, foul) {
                let slot = Slot::new(row as u64, cell);
                if cursor.row.slot(cell) != slot {
                    continue;
                }
                let targets = match foul {
                    Foul::Check => Squares::of(cursor.row.king(solver.winner)),
                    Foul::Chase => solver.targets(&cursor, cell),
                };
                let position = cursor.row.position(cell, turn);
                let image = position.mirrored() != position;
                for target in targets {
                    graph.add(Key { slot, mirrored: false, turn }, target)?;
                    if image {
                        graph.add(Key { slot, mirrored: true, turn }, target.mirrored())?;
                    }
                }
            }
        }
        let (roots, mut id) = (graph.len, 0);
        while id < graph.len {
            let key = graph.nodes[id].key;
            if key.turn == solver.winner || id < roots {
                cursor.seek(key.slot.row() as usize);
                graph.expand(solver, &cursor, foul, id)?;
            } else if foul == Foul::Check {
                // No suspect: the winner gets here without a check, and the planes hold it trapped.
                graph.nodes[id].clean = true;
            } else {
                // The loser can break off this chase here, though not another.
                graph.nodes[id].alive = false;
            }
            id += 1;
        }
        Ok(graph)
    }

    fn expand(
        &mut self,
        solver: &Solver<'_>,
        cursor: &Cursor<'_>,
        foul: Foul,
        id: usize,
    ) -> Result<(), Full> {
        let Node { key: Key { slot, mirrored, turn }, target, .. } = self.nodes[id];
        let stored = cursor.row.position(slot.square(), turn);
        let position = if mirrored { stored.mirrored() } else { stored };
        let mut moves = heapless::Vec::<Move, { crate::xiangqi::Moves::CAPACITY }>::new();
        cursor.cell_moves(turn, Way::Forward, slot.square(), |mv, row, cell| {
            let mv = if mirrored { mv.mirrored() } else { mv };
            let stays = if turn == self.winner {
                solver.trapped.get(row).contains(cell)
                    && (foul == Foul::Check || position.answers(mv, target))
            } else {
                !solver.won.get(row).contains(cell)
            };
            moves.extend(stays.then_some(mv));
        });
        self.nodes[id].first_link = self.link_count as u32;
        for mv in moves {
            let next = position.after(mv);
            let location = solver.layout.locate(&next, false);

            let to = self.add(
                Key { slot: location.slot(), mirrored: location.mirrored, turn: !turn },
                mv.follow(target),
            )?;
            let fouls = self.fouls_kept_up(&position, mv, &next, foul);
            *self.links.get_mut(self.link_count).ok_or(Full)? = Link { to, mv, fouls };
            self.link_count += 1;
        }
        self.nodes[id].end_link = self.link_count as u32;
        Ok(())
    }

    /// See [`Link::fouls`]. Against a perpetual check, a chase is the lighter foul and no matter.
    fn fouls_kept_up(&self, position: &Position, mv: Move, next: &Position, foul: Foul) -> Squares {
        let king = Squares::of(position.king(!self.winner));
        let pieces = if foul == Foul::Chase {
            position.side(!self.winner).without(king)
        } else {
            Squares::EMPTY
        };
        if position.turn() == self.winner {
            let chased = position.chased_among(mv, pieces);
            if next.in_check() { chased | king } else { chased }
        } else {
            king | pieces.filter(|&piece| position.answers(mv, piece)).collect()
        }
    }
}
