//! Finding other guides where the first ones fail their [proof](super::proof).
//!
//! They can fail in two ways. Two like pieces may change places within a trap, so that a position
//! has two nodes in it, whose choices differ. Or all the winner's moves are fouls, and those that
//! were chosen keep one of them up.
//!
//! The search starts from one unproved node. Wherever play from there meets a position
//! without one clear choice, it pins each of that position's moves in turn, and settles again. It
//! takes a pin back when the start dies. A proved position only ever helps, so no success need be
//! undone: if the graph's moves hold guides that win, and the tries last, it finds them.

use bytemuck::{Pod, Zeroable};

use super::graph::Graph;
use crate::xiangqi::solve::items::node::State;
use crate::xiangqi::work::Stop;

/// How often the graph is settled without proving a position, before the search gives up. The ways
/// to pin can be exponentially many.
pub const MOST_TRIES: u32 = 1 << 16;

/// A move that is being tried in one of the winner's positions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pin {
    /// The position's first node.
    node: u32,
    /// The first link, of any of its nodes, that makes the move.
    link: u32,
}

impl Pin {
    /// The first move of a node's position.
    fn first(graph: &Graph<'_>, id: usize) -> Self {
        let node = graph.siblings(id).start;
        Self { node: node as u32, link: graph.nodes[node].first_link }
    }

    /// The position's next move. The links of its nodes lie side by side.
    fn next(self, graph: &Graph<'_>) -> Option<Self> {
        let nodes = graph.siblings(self.node as usize);
        let start = graph.nodes[nodes.start].links().start;
        let end = graph.nodes[nodes.end - 1].links().end;
        let is_new = |&link: &usize| {
            graph.links[start..link].iter().all(|earlier| earlier.mv.0 != graph.links[link].mv.0)
        };
        let link = (self.link as usize + 1..end).find(is_new)?;
        Some(Self { link: link as u32, ..self })
    }
}

/// Proves the guides of a settled graph of chase traps, and replaces those that fail. It needs room
/// for a pin for each of the winner's nodes.
pub fn make_guides_win(
    graph: &mut Graph<'_>,
    pins: &mut [Pin],
    most_tries: u32,
) -> Result<(), Stop> {
    graph.start_proof();
    let mut tries_left = most_tries;
    let mut is_proved = graph.prove_guides();
    while !is_proved {
        let mut any_mended = false;
        for root in 0..graph.replies.end {
            if graph.awaits_proof(root) && search(graph, root, pins, &mut tries_left)? {
                guide_by_reached_choices(graph);
                is_proved = graph.prove_guides();
                any_mended |= !graph.awaits_proof(root);
                tries_left = most_tries;
            }
        }
        if !any_mended {
            return Err(Stop::Unguided);
        }
    }
    Ok(())
}

/// Looks for choices that keep `root` alive, with one move for each position that it reaches, and
/// says whether it has left such choices in the graph.
fn search(
    graph: &mut Graph<'_>,
    root: usize,
    pins: &mut [Pin],
    tries_left: &mut u32,
) -> Result<bool, Stop> {
    let mut depth = 0;
    loop {
        *tries_left = tries_left.checked_sub(1).ok_or(Stop::Unguided)?;
        graph.reopen();
        for pin in &pins[..depth] {
            graph.pin(pin.node as usize, graph.links[pin.link as usize].mv.get());
        }
        graph.settle();
        let (place, pin) = if graph.nodes[root].is(State::ALIVE) {
            let Some(id) = first_in_doubt(graph, root) else { return Ok(true) };
            (depth, Pin::first(graph, id))
        } else {
            let with_next_move = |place: usize| Some((place, pins[place].next(graph)?));
            let Some(latest) = (0..depth).rev().find_map(with_next_move) else { return Ok(false) };
            latest
        };
        pins[place] = pin;
        depth = place + 1;
    }
}

/// Marks the winner's nodes that play reaches from `root`. Gives the first of them that has no
/// choice, or another than a sibling that is reached too.
fn first_in_doubt(graph: &mut Graph<'_>, root: usize) -> Option<usize> {
    let mut first = None;
    graph.visit_sinks_first(root, |graph, id| {
        if !graph.nodes[id].is(State::WINNER_TO_MOVE) || graph.nodes[id].is(State::PROVED) {
            return;
        }
        graph.nodes[id].state |= State::REACHED;
        let move_of = |id: usize| graph.nodes[id].chosen().map(|link| graph.links[link].mv.get());
        let mut reached = graph.siblings(id).filter(|&other| graph.nodes[other].is(State::REACHED));
        if move_of(id).is_none() || reached.any(|other| move_of(other) != move_of(id)) {
            first.get_or_insert(id);
        }
    });
    first
}

fn guide_by_reached_choices(graph: &mut Graph<'_>) {
    for id in graph.replies.clone() {
        if graph.nodes[id].is(State::REACHED) {
            for sibling in graph.siblings(id) {
                graph.nodes[sibling].state -= State::GUIDES;
            }
            graph.nodes[id].guide_by_choice();
        }
    }
}
