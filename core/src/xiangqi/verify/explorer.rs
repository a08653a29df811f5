//! The moves of one suspect, and the fouls that each keeps going, by the exact rules.

use super::graph::{Edge, Node};
use super::guides;
use super::links::{Link, Links, group_links, palace_links, inner_destinations};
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
}

/// The enemy pieces that a piece which may chase attacks. No other is under a threat.
#[inline(always)]
fn attacked(position: &Position, by: Color) -> Squares {
    let targets = position.side(!by).without(Squares::of(position.king(!by)));
    let occupied = position.occupied();
    let mut attacked = Squares::EMPTY;
    for (from, hunter) in position.pieces_on(position.side(by)) {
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
#[inline(always)]
fn keeps(position: &Position, mv: Move, hunted: Squares) -> Squares {
    let us = position.turn();
    let next = position.after(mv);
    let mut keeps = Squares::of(position.king(us));
    keeps |= hunted.filter(|&piece| position.answers(mv, piece)).collect();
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
        }
    }

    /// The quiet moves to marked positions that pass a test. Only legal positions have marks.
    #[inline(always)]
    fn marked_moves(
        &mut self,
        desk: &mut dyn Desk,
        (row, cell): (&Row<'_>, Square),
        turn: Color,
        wanted: impl Fn(&Mark) -> bool,
        moves: &mut MarkedMoves,
    ) -> Result<(), Stop> {
        let next = if turn == self.winner { &mut self.losers } else { &mut self.winners };
        let mut add = |mv, mark: Option<&Mark>| {
            if let Some(&mark) = mark.filter(|mark| wanted(mark)) {
                _ = moves.push((mv, mark));
            }
        };
        if row.layout.inner().color == turn {
            let marks = next.row(desk, row.number)?;
            for to in inner_destinations(row, cell) & marks.cells {
                add(Move { from: cell, to }, marks.get(to));
            }
        }
        let mut links = Links::new();
        let mut add_link = |link: Link| {
            if !link.path.contains(cell) {
                _ = links.push(link);
            }
        };
        palace_links(row, turn, &mut add_link);
        for group in row.layout.groups.iter().filter(|group| group.piece.color == turn) {
            group_links(row, group, &mut add_link);
        }
        for link in &links {
            let to = if link.mirrored { cell.mirrored() } else { cell };
            add(link.mv, next.row(desk, link.row)?.get(to));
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
        let locate = |mv: Move| layout.locate_placement(&placement.map(|square| mv.follow(square)));
        let hunted = attacked(&position, !turn);
        let mut moves = MarkedMoves::new();
        successors.clear();

        if turn != winner {
            let is_staying = |mark: &Mark| mark.level >= level;
            explorer.marked_moves(desk, (&row, slot.square()), turn, is_staying, &mut moves)?;
            let mut victims = position.side(winner);
            for &(mv, _) in &moves {
                let keeps = keeps(&position, mv, hunted);
                victims &= keeps;
                if victims.is_empty() && !node.is_trapped() {
                    successors.clear();
                    break;
                }
                let to = locate(mv);
                let edge = Edge::new(mv, keeps, to.mirrored, [node.is_trapped(); 2]);
                _ = successors.push((edge, Node::winners(to.slot())));
            }
            return Ok(position);
        }

        let may_be_trapped = |mark: &Mark| mark.bound() < level && level <= mark.limit;
        explorer.marked_moves(desk, (&row, slot.square()), turn, may_be_trapped, &mut moves)?;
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
            // With no tie-break, any of the quickest moves is the best in some orientation.
            let best = [0, 1].map(|image| trapped && guided.is_none_or(|moves| moves[image] == *mv));
            let answers = || hunted.into_iter().any(|piece| position.answers(*mv, piece));
            if best != [false; 2] || in_check || answers() {
                let to = locate(*mv);
                let edge = Edge::new(*mv, keeps(&position, *mv, hunted), to.mirrored, best);
                _ = successors.push((edge, Node::losers(to.slot(), mark.level, trapped)));
            }
        }
        Ok(position)
    }
}
