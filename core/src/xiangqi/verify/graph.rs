//! Endless play among the suspects of one level: the traps, and the cycles of best moves.
//!
//! A foul is described by the square of its victim; the king's stands for check. All three
//! questions then take one form. Follow one piece through the graph, along the edges that keep a
//! foul on it going, and watch some others: can play go on for ever, with the foul on each watched
//! piece interrupted again and again?

use core::ops::Range;

use super::levels::{NEVER, loss_plies};
use super::{Finding, Flaw};
use crate::xiangqi::index::Slot;
use crate::xiangqi::{Color, Move, Position, Square, Squares};

/// A position.
#[derive(Clone)]
pub struct Node {
    /// The winner's pieces, then the loser's.
    sides: [Squares; 2],
    kings: [Square; 2],
    slot: Slot,
    /// The node's part of the graph's edges.
    pub edges: Range<u32>,
    winner_to_move: bool,
    /// The level of its stored loss.
    pub(super) stored: u16,
    /// Whether it is stored as trapped on this graph's level.
    pub(super) trapped: bool,
}

impl Node {
    pub(super) fn new(slot: Slot, position: &Position, winner: Color) -> Self {
        Self {
            sides: [winner, !winner].map(|color| position.side(color)),
            kings: [winner, !winner].map(|color| position.king(color)),
            slot,
            edges: 0..0,
            winner_to_move: position.turn() == winner,
            stored: NEVER,
            trapped: false,
        }
    }
}

/// A quiet move. A loser's node has all the moves that have not lost yet, or none.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The victims of fouls that this move keeps going: the enemy pieces that it checks or chases,
    /// the mover's pieces whose chase it answers, and the mover's king.
    pub(super) keeps: Squares,
    /// The node that it leads to.
    pub to: u32,
    pub(super) mv: Move,
    /// Whether that node is the mirror image of the position after the move.
    pub(super) mirrored: bool,
    /// Whether it can be played, without any progress, against or by a winner that follows the table:
    /// in the position as it is stored, and in its mirror image.
    pub(super) best: [bool; 2],
}

impl Edge {
    /// Whether the move is best in one image of its position only. If any is, the graph must be
    /// checked with each node twice, first all as stored and then all mirrored.
    pub fn is_lopsided(&self) -> bool {
        self.best[0] != self.best[1]
    }

    /// This edge in such a graph, from a node as stored or from its mirror image.
    #[must_use]
    pub fn unfolded(&self, image: bool, nodes: u32) -> Self {
        let to = if image == self.mirrored { self.to } else { self.to + nodes };
        Self { to, best: [self.best[usize::from(image)]; 2], ..*self }
    }

    /// Where a piece stands in the next node.
    fn forward(&self, square: Square) -> Square {
        let square = self.mv.follow(square);
        if self.mirrored { square.mirrored() } else { square }
    }

    /// Where some pieces of the next node stood before.
    fn back(&self, squares: Squares) -> Squares {
        let squares = if self.mirrored { squares.mirrored() } else { squares };
        let moved = Squares::of(self.mv.from) | Squares::of(self.mv.to);
        if squares.contains(self.mv.to) { squares ^ moved } else { squares }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    /// Can the winner keep the loser fouling one piece, without as heavy a foul of its own?
    Trap,
    /// Do the best moves allow play in which the loser keeps up no foul?
    LawfulCycle,
    /// Do the best moves allow perpetual check by the winner, or its perpetual chase without
    /// perpetual check by the loser?
    WinnersFoul,
}

impl Question {
    /// The pieces that may be followed.
    fn followed(self, node: &Node) -> Squares {
        match self {
            Self::Trap => node.sides[0],
            // No foul has to go on here, so any one piece will do.
            Self::LawfulCycle => Squares::of(node.kings[1]),
            Self::WinnersFoul => node.sides[1],
        }
    }

    /// The pieces that can be followed along an edge.
    fn passes(self, edge: &Edge) -> Squares {
        match self {
            Self::Trap => edge.keeps,
            _ if !edge.best[0] => Squares::EMPTY,
            Self::LawfulCycle => Squares::ALL,
            Self::WinnersFoul => edge.keeps,
        }
    }

    /// The pieces on which no foul may go on for ever.
    fn watched(self, node: &Node, followed: Square) -> Squares {
        let [winners_king, losers_king] = node.kings;
        match self {
            Self::Trap if followed == winners_king => Squares::of(losers_king),
            Self::Trap => node.sides[1],
            Self::LawfulCycle => node.sides[0],
            Self::WinnersFoul if followed == losers_king => Squares::EMPTY,
            Self::WinnersFoul => Squares::of(winners_king),
        }
    }

    /// Whether the side to move is the opponent, so that every edge must do, not just one.
    fn is_opposed(self, node: &Node) -> bool {
        self == Self::Trap && !node.winner_to_move
    }
}

/// The suspects of one level, with the wins of the levels before it taken as known.
pub struct Graph<'a> {
    /// The level.
    pub level: u16,
    /// The positions.
    pub nodes: &'a [Node],
    /// The moves.
    pub edges: &'a [Edge],
}

/// One question, as far as it is answered.
struct Game<'a> {
    graph: &'a Graph<'a>,
    question: Question,
    /// For each node, the pieces that can still be followed for ever.
    alive: &'a mut [Squares],
    /// For each node and followed piece, the watched pieces whose foul is not yet interrupted.
    unbroken: &'a mut [Squares],
    /// The entries of `unbroken` for each node.
    stride: usize,
}

impl Graph<'_> {
    /// The size of the scratch space that [`check`](Self::check) needs.
    pub fn scratch_len(&self) -> usize {
        let sides = self.nodes.first().map_or([0; 2], |node| node.sides.map(Squares::len));
        self.nodes.len() * (1 + sides[0].max(sides[1]) as usize)
    }

    fn edges_of(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    /// Checks that this level's traps are just those stored, and that the best moves win in them.
    pub fn check(&self, scratch: &mut [Squares]) -> Option<Finding> {
        let plies = loss_plies(self.level);
        let traps =
            self.first(Question::Trap, scratch, |node, alive| match (node.trapped, alive) {
                (true, false) => Some(Flaw::NotTrapped(plies)),
                (false, true) if node.stored == NEVER => Some(Flaw::TrapAmongDraws),
                (false, true) => Some(Flaw::TrapClosesEarlier(plies, loss_plies(node.stored))),
                _ => None,
            });
        let mut cycle = |question, flaw| self.first(question, scratch, |_, on| on.then_some(flaw));
        traps
            .or_else(|| cycle(Question::LawfulCycle, Flaw::LawfulCycle))
            .or_else(|| cycle(Question::WinnersFoul, Flaw::WinnersFoul))
    }

    /// Answers a question, and gives the first of the loser's nodes that `judge` finds fault with.
    fn first(
        &self,
        question: Question,
        scratch: &mut [Squares],
        judge: impl Fn(&Node, bool) -> Option<Flaw>,
    ) -> Option<Finding> {
        let (alive, unbroken) = scratch.split_at_mut(self.nodes.len());
        let stride = unbroken.len().checked_div(self.nodes.len())?;
        alive.iter_mut().zip(self.nodes).for_each(|(alive, node)| *alive = question.followed(node));
        let mut game = Game { graph: self, question, alive, unbroken, stride };
        game.drop_dead_ends();
        while game.drop_unbroken() {
            game.drop_dead_ends();
        }
        let losers = self.nodes.iter().zip(game.alive).filter(|(node, _)| !node.winner_to_move);
        let findings = losers.filter_map(|(node, alive)| {
            let flaw = judge(node, !alive.is_empty())?;
            Some(Finding { level: self.level, winner_to_move: false, slot: node.slot, flaw })
        });
        findings.min()
    }
}

impl Game<'_> {
    /// Updates the living nodes, backwards and forwards in turn, until none changes.
    fn settle(&mut self, update: impl Fn(&mut Self, usize) -> bool) {
        let count = self.alive.len();
        for backwards in [true, false].into_iter().cycle() {
            let mut changed = false;
            for i in (0..count).map(|i| if backwards { count - 1 - i } else { i }) {
                changed |= !self.alive[i].is_empty() && update(self, i);
            }
            if !changed {
                return;
            }
        }
    }

    /// Stops following a piece wherever play with it must come to an end.
    fn drop_dead_ends(&mut self) {
        self.settle(|game, i| {
            let (node, before) = (&game.graph.nodes[i], game.alive[i]);
            let onward =
                game.graph.edges_of(node).iter().map(|edge| {
                    game.question.passes(edge) & edge.back(game.alive[edge.to as usize])
                });
            let opposed = game.question.is_opposed(node);
            let onward = onward.reduce(|a, b| if opposed { a & b } else { a | b });
            game.alive[i] &= onward.unwrap_or_default();
            game.alive[i] != before
        });
    }

    fn entry(&self, node: usize, followed: Square) -> usize {
        let below = Squares::from_bits(Squares::of(followed).bits() - 1);
        node * self.stride
            + (self.question.followed(&self.graph.nodes[node]) & below).len() as usize
    }

    /// The watched pieces whose foul stays unbroken for one more move.
    fn still_unbroken(&self, node: &Node, followed: Square) -> Squares {
        let onward = self.graph.edges_of(node).iter().filter_map(|edge| {
            let (to, next) = (edge.to as usize, edge.forward(followed));
            (self.question.passes(edge).contains(followed) && self.alive[to].contains(next))
                .then(|| edge.keeps & edge.back(self.unbroken[self.entry(to, next)]))
        });
        let opposed = self.question.is_opposed(node);
        onward.reduce(|a, b| if opposed { a | b } else { a & b }).unwrap_or(Squares::ALL)
    }

    /// Stops following a piece wherever a watched foul cannot be interrupted, and says whether
    /// there was such a place.
    fn drop_unbroken(&mut self) -> bool {
        for (i, node) in self.graph.nodes.iter().enumerate() {
            for followed in self.alive[i] {
                self.unbroken[self.entry(i, followed)] = self.question.watched(node, followed);
            }
        }
        self.settle(|game, i| {
            let mut changed = false;
            for followed in game.alive[i] {
                let entry = game.entry(i, followed);
                let before = game.unbroken[entry];
                if !before.is_empty() {
                    game.unbroken[entry] &= game.still_unbroken(&game.graph.nodes[i], followed);
                    changed |= game.unbroken[entry] != before;
                }
            }
            changed
        });
        let mut dropped = false;
        for i in 0..self.alive.len() {
            let before = self.alive[i];
            self.alive[i] =
                before.filter(|&f| self.unbroken[self.entry(i, f)].is_empty()).collect();
            dropped |= self.alive[i] != before;
        }
        dropped
    }
}
