//! Endless play among the suspects of one level: the traps, and the cycles of best moves.
//!
//! A foul is described by the square of its victim; the king's stands for check. All three
//! questions then take one form. Follow one piece through the graph, along the edges that keep a
//! foul on it going, and watch some others: can play go on for ever, with the foul on each watched
//! piece interrupted again and again?

use super::array::{Array, SharedDesk};
use super::findings::{Finding, Findings};
use super::graph::{Edge, Graph, Node};
use super::levels::{NEVER, loss_plies};
use super::{Flaw, shelves};
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Room, Stop};
use crate::xiangqi::{Square, Squares};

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
    #[inline(always)]
    fn followed(self, node: &Node) -> Squares {
        match self {
            Self::Trap => node.sides()[0],
            // No foul has to go on here, so any one piece will do.
            Self::LawfulCycle => Squares::of(node.kings()[1]),
            Self::WinnersFoul => node.sides()[1],
        }
    }

    /// The pieces that can be followed along an edge.
    #[inline(always)]
    fn passes(self, edge: &Edge) -> Squares {
        match self {
            Self::Trap => edge.keeps(),
            _ if !edge.is_best() => Squares::EMPTY,
            Self::LawfulCycle => Squares::ALL,
            Self::WinnersFoul => edge.keeps(),
        }
    }

    /// The pieces on which no foul may go on for ever.
    #[inline(always)]
    fn watched(self, node: &Node, followed: Square) -> Squares {
        let [winners_king, losers_king] = node.kings();
        match self {
            Self::Trap if followed == winners_king => Squares::of(losers_king),
            Self::Trap => node.sides()[1],
            Self::LawfulCycle => node.sides()[0],
            Self::WinnersFoul if followed == losers_king => Squares::EMPTY,
            Self::WinnersFoul => Squares::of(winners_king),
        }
    }

    /// Whether the side to move is the opponent, so that every edge must do, not just one.
    #[inline(always)]
    fn is_opposed(self, node: &Node) -> bool {
        self == Self::Trap && !node.is_winners()
    }
}

/// The answer to one question, as far as it is known.
pub struct Game<'a, 'd> {
    question: Question,
    /// The first node that it is asked of. Those before lead to no later one, and have their answer.
    first: usize,
    /// For each node, the pieces that can still be followed for ever.
    alive: Array<'a, 'd, u128>,
    /// For each node and followed piece, the watched pieces whose foul is not yet interrupted.
    unbroken: Array<'a, 'd, u128>,
    /// The entries of `unbroken` for each node: the pieces of the larger side.
    stride: usize,
}

impl<'a, 'd> Game<'a, 'd> {
    pub const fn room(nodes: usize, stride: usize) -> usize {
        Array::<u128>::room(nodes) + Array::<u128>::room(nodes * stride)
    }

    pub fn new(
        nodes: usize,
        stride: usize,
        room: &mut Room<'a>,
        desk: &'a SharedDesk<'d>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            question: Question::Trap,
            first: 0,
            alive: Array::new(nodes, shelves::GRAPH[2], room, desk)?,
            unbroken: Array::new(nodes * stride, shelves::GRAPH[3], room, desk)?,
            stride,
        })
    }

    /// Checks that a level's traps are just those stored, and that the best moves win in them.
    pub fn check(&mut self, graph: &Graph<'_, '_>, level: u16) -> Option<Finding> {
        let plies = loss_plies(level);
        let traps = self.first_flaw(graph, level, Question::Trap, |node, alive| {
            match (node.is_trapped(), alive) {
                (true, false) => Some(Flaw::NotTrapped(plies)),
                (false, true) if node.stored == NEVER => Some(Flaw::TrapAmongDraws),
                (false, true) => Some(Flaw::TrapClosesEarlier(plies, loss_plies(node.stored))),
                _ => None,
            }
        });
        let mut cycle = |question, flaw| {
            self.first_flaw(graph, level, question, |_, alive| alive.then_some(flaw))
        };
        traps
            .or_else(|| cycle(Question::LawfulCycle, Flaw::LawfulCycle))
            .or_else(|| cycle(Question::WinnersFoul, Flaw::WinnersFoul))
    }

    /// Finds which nodes are in a trap, given that this is done for those before `first`.
    pub fn close_traps(&mut self, graph: &Graph<'_, '_>, first: usize) {
        self.answer(graph, Question::Trap, first);
    }

    /// What [`close_traps`](Self::close_traps) has found for a node.
    pub fn is_in_trap(&self, number: usize) -> bool {
        !self.alive(number).is_empty()
    }

    /// Answers a question, and gives the first of the loser's nodes that `judge` finds fault with.
    fn first_flaw(
        &mut self,
        graph: &Graph<'_, '_>,
        level: u16,
        question: Question,
        judge: impl Fn(&Node, bool) -> Option<Flaw>,
    ) -> Option<Finding> {
        self.answer(graph, question, 0);
        let mut findings = Findings::default();
        for number in 0..graph.node_count {
            let node = graph.nodes.get(number);
            if !node.is_winners()
                && let Some(flaw) = judge(&node, !self.alive(number).is_empty())
            {
                findings.add(Finding { level, winner_to_move: false, slot: Slot(node.slot), flaw });
            }
        }
        findings.0
    }

    fn answer(&mut self, graph: &Graph<'_, '_>, question: Question, first: usize) {
        (self.question, self.first) = (question, first);
        for number in first..graph.node_count {
            self.alive.set(number, question.followed(&graph.nodes.get(number)).bits());
        }
        self.drop_dead_ends(graph);
        while self.drop_unbroken(graph) {
            self.drop_dead_ends(graph);
        }
    }

    #[inline(always)]
    fn alive(&self, number: usize) -> Squares {
        Squares(self.alive.get(number))
    }

    /// Updates the living nodes, backwards and forwards in turn, until none changes.
    #[inline(always)]
    fn settle(&mut self, count: usize, update: impl Fn(&mut Self, usize) -> bool) {
        for backwards in [true, false].into_iter().cycle() {
            let mut changed = false;
            for step in 0..count - self.first {
                let number = if backwards { count - 1 - step } else { self.first + step };
                changed |= !self.alive(number).is_empty() && update(self, number);
            }
            if !changed {
                return;
            }
        }
    }

    /// Stops following a piece wherever play with it must come to an end.
    fn drop_dead_ends(&mut self, graph: &Graph<'_, '_>) {
        self.settle(graph.node_count, |game, number| {
            let node = graph.nodes.get(number);
            let onward = node.edges().map(|edge| {
                let edge = graph.edges.get(edge);
                game.question.passes(&edge) & edge.back(game.alive(edge.to as usize))
            });
            let opposed = game.question.is_opposed(&node);
            let onward = onward.reduce(|a, b| if opposed { a & b } else { a | b });
            let before = game.alive(number);
            let after = before & onward.unwrap_or_default();
            if after != before {
                game.alive.set(number, after.bits());
            }
            after != before
        });
    }

    /// The place in `unbroken` for a node and one of its pieces.
    #[inline(always)]
    fn entry(&self, number: usize, node: &Node, followed: Square) -> usize {
        let below = Squares::from_bits(Squares::of(followed).bits() - 1);
        number * self.stride + (self.question.followed(node) & below).len() as usize
    }

    /// The watched pieces whose foul stays unbroken for one more move.
    #[inline(always)]
    fn still_unbroken(&self, graph: &Graph<'_, '_>, node: &Node, followed: Square) -> Squares {
        let onward = node.edges().filter_map(|edge| {
            let edge = graph.edges.get(edge);
            let to = edge.to as usize;
            let next = edge.forward(followed);
            (self.question.passes(&edge).contains(followed) && self.alive(to).contains(next)).then(
                || {
                    let unbroken = self.unbroken.get(self.entry(to, &graph.nodes.get(to), next));
                    edge.keeps() & edge.back(Squares(unbroken))
                },
            )
        });
        let opposed = self.question.is_opposed(node);
        onward.reduce(|a, b| if opposed { a | b } else { a & b }).unwrap_or(Squares::ALL)
    }

    /// Stops following a piece wherever a watched foul cannot be interrupted, and says whether
    /// there was such a place.
    fn drop_unbroken(&mut self, graph: &Graph<'_, '_>) -> bool {
        for number in self.first..graph.node_count {
            for followed in self.alive(number) {
                let node = graph.nodes.get(number);
                let watched = self.question.watched(&node, followed);
                self.unbroken.set(self.entry(number, &node, followed), watched.bits());
            }
        }
        self.settle(graph.node_count, |game, number| {
            let node = graph.nodes.get(number);
            let mut changed = false;
            for followed in game.alive(number) {
                let entry = game.entry(number, &node, followed);
                let before = game.unbroken.get(entry);
                if before != 0 {
                    let after = before & game.still_unbroken(graph, &node, followed).bits();
                    if after != before {
                        game.unbroken.set(entry, after);
                        changed = true;
                    }
                }
            }
            changed
        });
        let mut dropped = false;
        for number in self.first..graph.node_count {
            for followed in self.alive(number) {
                if self.unbroken.get(self.entry(number, &graph.nodes.get(number), followed)) != 0 {
                    self.alive
                        .set(number, self.alive(number).without(Squares::of(followed)).bits());
                    dropped = true;
                }
            }
        }
        dropped
    }
}
