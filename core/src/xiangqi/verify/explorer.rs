//! The moves of one suspect, and the fouls that each keeps going, by the exact rules.

use super::graph::{Edge, Node};
use super::guides;
use super::links::{Links, group_links, inner_destinations, palace_links};
use super::marks::{Mark, MarkReader};
use super::sheets::Slots;
use super::sieve::Suspects;
use crate::xiangqi::index::{Row, Slot};
use crate::xiangqi::work::{Blocks, Desk, Stop, tuned};
use crate::xiangqi::{Color, Kind, Move, Moves, Position, Square, Squares, geometry};

/// A position's edges, each with the node that it leads to.
pub type Successors = heapless::Vec<(Edge, Node), { Moves::CAPACITY }>;

type MarkedMoves = heapless::Vec<(Move, Mark), { Moves::CAPACITY }>;

/// Reads the marks that the sieve left.
pub struct Explorer<'a> {
    blocks: Blocks<'a>,
    winner: Color,
    losers: MarkReader<'a>,
    winners: MarkReader<'a>,
    guides_slot: usize,
    links: Links,
}

/// The enemy pieces that a piece which may chase attacks. No other is under a threat.
#[inline(always)]
pub fn attacked(position: &Position, by: Color) -> Squares {
    let targets = position.side(!by).without(Squares::of(position.king(!by)));
    let occupied = position.occupied();
    let mut attacked = Squares::EMPTY;
    for from in position.side(by) {
        let Some(hunter) = position.piece_at(from) else { continue };
        let near = match hunter.kind {
            Kind::King | Kind::Pawn => continue,
            Kind::Rook | Kind::Cannon => geometry::file_of(from) | geometry::rank_of(from),
            _ => hunter.domain(),
        };
        for to in targets & near {
            if geometry::attacks(hunter, from, to, occupied) {
                attacked |= Squares::of(to);
            }
        }
    }
    attacked
}

/// What [`Edge::keeps`] gives for a move. `hunted` has the mover's pieces that are [`attacked`].
pub fn keeps(position: &Position, mv: Move, hunted: Squares) -> Squares {
    let us = position.turn();
    let next = position.after(mv);
    let mut keeps = Squares::of(position.king(us));
    for piece in hunted {
        if position.answers(mv, piece) {
            keeps |= Squares::of(piece);
        }
    }
    let targets = attacked(&next, us);
    if !targets.is_empty() {
        keeps |= position.chased_among(mv, targets);
    }
    if next.in_check() {
        keeps |= Squares::of(position.king(!us));
    }
    keeps
}

impl<'a> Explorer<'a> {
    pub fn new(blocks: Blocks<'a>, winner: Color, suspects: Suspects, slots: &mut Slots) -> Self {
        Self {
            blocks,
            winner,
            losers: MarkReader::new(blocks, suspects.losers, slots),
            winners: MarkReader::new(blocks, suspects.winners, slots),
            guides_slot: slots.take(1),
            links: Links::new(),
        }
    }

    /// Visits the quiet moves to marked positions, for as long as `visit` says to go on. Only legal
    /// positions have marks.
    #[inline(always)]
    fn marked_moves(
        &mut self,
        desk: &mut dyn Desk,
        row: &Row<'_>,
        cell: Square,
        turn: Color,
        visit: &mut dyn FnMut(Move, &Mark) -> bool,
    ) -> Result<(), Stop> {
        let next = if turn == self.winner { &mut self.losers } else { &mut self.winners };
        if row.layout.inner().color == turn {
            let marks = next.row(desk, row.number)?;
            for to in inner_destinations(row, cell) & marks.cells {
                if marks.get(to).is_some_and(|mark| !visit(Move { from: cell, to }, mark)) {
                    return Ok(());
                }
            }
        }
        // The last groups come first, as their moves lead to the nearest rows.
        let groups = row.layout.groups.iter().rev().filter(|group| group.piece.color == turn);
        for group in groups.map(Some).chain([None]) {
            let links = &mut self.links;
            links.clear();
            match group {
                Some(group) => group_links(row, group, |link| _ = links.push(link)),
                None => palace_links(row, turn, |link| _ = links.push(link)),
            }
            for link in &self.links {
                let to = if link.mirrored { cell.mirrored() } else { cell };
                if !link.path.contains(cell)
                    && next.row(desk, link.row)?.get(to).is_some_and(|mark| !visit(link.mv, mark))
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

tuned! {
    /// Lists a node's edges in the graph of `level`, and gives its position.
    ///
    /// A loser's node has a bound below that level, so all its moves that have not lost yet are
    /// quiet ones to marked positions. Edges that no question could follow are left out.
    pub fn successors(
        desk: &mut dyn Desk,
        explorer: &mut Explorer<'_>,
        level: u16,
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
        let locate = |mv: Move| {
            let mut after = placement;
            for square in &mut after {
                *square = mv.follow(*square);
            }
            layout.locate_placement(&after)
        };
        let hunted = attacked(&position, !turn);
        successors.clear();

        if turn != winner {
            let mut victims = position.side(winner);
            explorer.marked_moves(desk, &row, slot.square(), turn, &mut |mv, mark| {
                if mark.level < level {
                    return true;
                }
                let keeps = keeps(&position, mv, hunted);
                victims &= keeps;
                if victims.is_empty() && !node.is_trapped() {
                    successors.clear();
                    return false;
                }
                let to = locate(mv);
                let edge = Edge::new(mv, keeps, to.mirrored, [node.is_trapped(); 2]);
                successors.push((edge, Node::winners(to.slot()))).is_ok()
            })?;
            return Ok(position);
        }

        let mut moves = MarkedMoves::new();
        explorer.marked_moves(desk, &row, slot.square(), turn, &mut |mv, mark| {
            let may_be_trapped = mark.bound() < level && level <= mark.limit;
            !may_be_trapped || moves.push((mv, *mark)).is_ok()
        })?;
        let is_trapped = |mark: &Mark| mark.is_trapped() && mark.level == level;
        let mut guided = None;
        if moves.iter().any(|(_, mark)| is_trapped(mark)) {
            guided = guides::find(desk, explorer.guides_slot, explorer.blocks, slot)?;
        }
        // A position that is its own mirror image is never looked up as a mirrored one.
        if let Some([mv, mv_mirrored]) = &mut guided
            && position.mirrored() == position
        {
            *mv_mirrored = mv.mirrored();
        }
        let in_check = position.in_check();
        for (mv, mark) in &moves {
            let trapped = is_trapped(mark);
            // With no guide, any of the quickest moves is the best in some orientation.
            let best = guided.map_or([trapped; 2], |[plain, image]| [trapped && plain == *mv, trapped && image == *mv]);
            let answers = || hunted.into_iter().any(|piece| position.answers(*mv, piece));
            let [may_check, may_chase] = mark.bounds.map(|bound| bound < level);
            if best != [false; 2] || in_check && may_check || may_chase && answers() {
                let to = locate(*mv);
                let edge = Edge::new(*mv, keeps(&position, *mv, hunted), to.mirrored, best);
                _ = successors.push((edge, Node::losers(to.slot(), mark.level, trapped)));
            }
        }
        Ok(position)
    }
}
