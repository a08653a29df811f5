//! Describing the suspects, and the winner's replies to them, as the nodes and links of a graph.
//!
//! This is where the rules have the last word on each move. It is the costly part of examining a
//! trap, and all blocks do it at once.

use bytemuck::Zeroable;

use super::join::Join;
use super::moves_into::MovesInto;
use super::{Trap, aimless};
use crate::xiangqi::index::{Layout, Slot};
use crate::xiangqi::solve::items::node::{Link, Node, NodeKey, PackedMove, PackedSquares, State};
use crate::xiangqi::solve::log::Log;
use crate::xiangqi::solve::memory::{
    LINKS, NEWLY_LOST, NODES, PERPETUATE, SUSPECTS, TRAPPED, slot,
};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::report::Report;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Desk, Host, Stop, Tally};
use crate::xiangqi::{Color, Move, Moves, Position, Squares};

/// How many positions have been described.
#[derive(Clone, Copy, Default)]
pub struct Count {
    pub positions: u64,
    /// With one side to move.
    pub most_in_a_block: u64,
}

impl Report for Count {
    fn into_tally(self) -> Tally {
        Tally { count: self.positions, least: Some(!self.most_in_a_block) }
    }

    fn from_tally(tally: Tally) -> Self {
        Self { positions: tally.count, most_in_a_block: tally.least.map_or(0, |least| !least) }
    }
}

/// Writes the logs of nodes and links, each in the order of its keys, and counts the positions.
pub(super) fn describe(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<Count, Stop> {
    let suspects =
        run.pass(host, "describe suspects", run.loser(), |visit| describe_suspects(visit, trap))?;
    let replies =
        run.pass(host, "describe replies", run.winner, |visit| describe_replies(visit, trap))?;
    Ok(Count::from_tally(suspects.into_tally().merge(replies.into_tally())))
}

fn describe_suspects(visit: &mut Visit<'_>, trap: Trap) -> Result<Count, Stop> {
    let run = visit.run;
    let suspects = visit.take_list(SUSPECTS)?;
    if suspects.is_empty() {
        return Ok(Count::default());
    }
    let mut writer = Writer::new(visit, run.loser())?;
    let mut cursor = Cursor::new(run.layout());
    let mut moves = MovesInto::new(&run, run.loser(), PERPETUATE, 0);
    let mut lost = Reader::new(run.blocks, NEWLY_LOST, slot::reader(1));
    for entry in suspects.entries() {
        cursor.seek(visit.row_number(entry.place()));
        moves.find(visit.desk, &cursor)?;
        let lost = lost.in_list(visit.desk, cursor.row.number)?;
        for (cell, slot) in cursor.own_slots(entry.cells()) {
            let position = cursor.row.position(cell, run.loser());
            let targets = match trap {
                Trap::Check => Squares::of(position.king(run.winner)),
                Trap::Chase => aimless::common_targets(&position, moves.from(&cursor, cell)),
            };
            let king = Squares::of(position.king(run.loser()));
            let hunted = if trap == Trap::Chase { threatened(&position) } else { Squares::EMPTY };
            for mv in moves.from(&cursor, cell) {
                let answered: Squares =
                    hunted.filter(|&piece| position.answers(mv, piece)).collect();
                writer.add_move(&position, mv, targets, king | answered);
            }
            let mut node = Node { state: State::ALIVE, ..Node::zeroed() };
            node.state.set(State::LOST, lost.contains(cell));
            writer.add_nodes(visit.desk, &position, slot, targets, node)?;
        }
    }
    writer.flush(visit.desk)
}

fn describe_replies(visit: &mut Visit<'_>, trap: Trap) -> Result<Count, Stop> {
    let run = visit.run;
    let replying = Join::after(run.loser(), SUSPECTS).in_list(visit, PERPETUATE)?;
    if replying.is_empty() {
        return Ok(Count::default());
    }
    let mut writer = Writer::new(visit, run.winner)?;
    let mut cursor = Cursor::new(run.layout());
    let mut moves = MovesInto::new(&run, run.winner, TRAPPED, 0);
    let mut ways_out = MovesInto::new(&run, run.winner, NEWLY_LOST, 1);
    for entry in replying.entries() {
        cursor.seek(visit.row_number(entry.place()));
        moves.find(visit.desk, &cursor)?;
        if trap == Trap::Chase {
            ways_out.find(visit.desk, &cursor)?;
        }
        for (cell, slot) in cursor.own_slots(entry.cells()) {
            let position = cursor.row.position(cell, run.winner);
            let targets = match trap {
                Trap::Check => Squares::of(position.king(run.winner)),
                Trap::Chase => threatened(&position),
            };
            for mv in moves.from(&cursor, cell) {
                let is_answered = |&target: &_| trap == Trap::Check || position.answers(mv, target);
                let answered: Squares = targets.filter(is_answered).collect();
                if !answered.is_empty() {
                    writer.add_move(&position, mv, answered, winners_fouls(&position, mv, trap));
                }
            }
            // It comes alive if a suspect's move leads to it.
            let mut node = Node { state: State::WINNER_TO_MOVE, ..Node::zeroed() };
            if let Some(mv) = ways_out.from(&cursor, cell).next() {
                node.state |= State::HAS_WAY_OUT;
                node.way_out = PackedMove::new(mv);
            }
            writer.add_nodes(visit.desk, &position, slot, targets, node)?;
        }
    }
    writer.flush(visit.desk)
}

/// The pieces of the side to move that are threatened.
fn threatened(position: &Position) -> Squares {
    let hunters = position.side(!position.turn());
    let is_threatened = |&piece: &_| { hunters }.any(|hunter| position.threatens(hunter, piece));
    position.side(position.turn()).filter(is_threatened).collect()
}

/// The loser's pieces that a winner's move checks or chases. Against a perpetual check, a chase is
/// the lighter foul and no matter.
fn winners_fouls(position: &Position, mv: Move, trap: Trap) -> Squares {
    let chased = if trap == Trap::Chase { position.chased(mv) } else { Squares::EMPTY };
    let next = position.after(mv);
    if next.in_check() { chased | Squares::of(next.king(next.turn())) } else { chased }
}

/// A move that stays in the trap, in the position as stored.
struct Staying {
    mv: Move,
    /// The targets for which it does.
    targets: Squares,
    fouls: Squares,
    /// Where the next position is stored, and whether its mirror image is, for each image of this.
    slot: Slot,
    mirrored: [bool; 2],
}

/// Turns one side's positions into nodes: one for each image and each target.
struct Writer<'a> {
    layout: &'a Layout,
    nodes: Log<'a, Node>,
    links: Log<'a, Link>,
    moves: heapless::Vec<Staying, { Moves::CAPACITY }>,
    positions: u64,
}

impl<'a> Writer<'a> {
    fn new(visit: &mut Visit<'a>, turn: Color) -> Result<Self, Stop> {
        Ok(Self {
            layout: visit.run.layout(),
            nodes: Log::new(&mut visit.room, NODES[turn as usize], visit.block)?,
            links: Log::new(&mut visit.room, LINKS[turn as usize], visit.block)?,
            moves: heapless::Vec::new(),
            positions: 0,
        })
    }

    fn add_move(&mut self, position: &Position, mv: Move, targets: Squares, fouls: Squares) {
        let next = position.after(mv);
        let location = self.layout.locate(&next);
        let mirrored = [location.mirrored, !location.mirrored && next.mirrored() != next];
        self.moves.extend([Staying { mv, targets, fouls, slot: location.slot(), mirrored }]);
    }

    /// Writes the nodes of the position whose moves have just been added.
    fn add_nodes(
        &mut self,
        desk: &mut dyn Desk,
        position: &Position,
        slot: Slot,
        targets: Squares,
        pattern: Node,
    ) -> Result<(), Stop> {
        let images: &[bool] =
            if position.mirrored() == *position { &[false] } else { &[false, true] };
        for &mirrored in images {
            for target in targets.mirrored_if(mirrored) {
                let mut node = Node { key: NodeKey::new(slot, mirrored, target), ..pattern };
                let is_for_target =
                    |one: &&Staying| one.targets.mirrored_if(mirrored).contains(target);
                for staying in self.moves.iter().filter(is_for_target) {
                    let mv = if mirrored { staying.mv.mirrored() } else { staying.mv };
                    let image = staying.mirrored[usize::from(mirrored)];
                    let link = Link {
                        to: NodeKey::new(staying.slot, image, mv.follow(target)).0,
                        fouls: PackedSquares::new(staying.fouls.mirrored_if(mirrored)),
                        mv: PackedMove::new(mv),
                        unused: [0; 2],
                    };
                    self.links.push(desk, link)?;
                    node.link_count += 1;
                }
                self.nodes.push(desk, node)?;
            }
        }
        self.moves.clear();
        self.positions += 1;
        Ok(())
    }

    /// Counts the positions.
    fn flush(mut self, desk: &mut dyn Desk) -> Result<Count, Stop> {
        self.nodes.flush(desk)?;
        self.links
            .flush(desk)
            .map(|()| Count { positions: self.positions, most_in_a_block: self.positions })
    }
}
