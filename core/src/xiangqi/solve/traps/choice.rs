//! The winner's choices in a settled graph, from which the [guides](super::guides) are taken.
//!
//! The graph knows which piece is hunted, and a guide does not: it is one move for all the nodes of
//! a position. So the guides of chase traps are [proved](super::proof) after they are chosen, and
//! [mended](super::mend) where that fails.

#[cfg(test)]
mod game;
#[cfg(test)]
mod tests;

use super::graph::Graph;
use super::mend;
use crate::xiangqi::solve::items::node::{State, Trap};
use crate::xiangqi::solve::items::proposal::{Proposal, Reason};
use crate::xiangqi::work::Stop;

/// The choices in a settled graph that may be needed as guides, sorted. There is at most one
/// for each node. Afterwards the graph no longer says which nodes are in a trap.
pub(super) fn choose<'a>(
    graph: &mut Graph<'_>,
    trap: Trap,
    room: &'a mut [Proposal],
) -> Result<&'a [Proposal], Stop> {
    if trap == Trap::Chase {
        guide_by_earliest_traps(graph);
        mend::make_guides_win(graph, bytemuck::cast_slice_mut(room), mend::MOST_TRIES)?;
    }
    let mut len = 0;
    for id in graph.replies.clone() {
        let proposal = match trap {
            Trap::Check => past_own_checks(graph, id),
            Trap::Chase => through_chases(graph, id),
        };
        if let Some(proposal) = proposal {
            room[len] = proposal;
            len += 1;
        }
    }
    room[..len].sort_unstable_by_key(Proposal::order);
    Ok(&room[..len])
}

/// These need no proof. A position has one node, as the king is the only target. The winner's only
/// foul is check, so a node that is not stuck is clean, and its choice leads to a fair move.
fn past_own_checks(graph: &Graph<'_>, id: usize) -> Option<Proposal> {
    let node = &graph.nodes[id];
    let mv = graph.links[node.chosen()?].mv.get();
    let links = &graph.links[node.links()];
    let may_check = links.len() > 1 && links.iter().any(|link| !link.fouls.get().is_empty());
    may_check.then(|| Proposal::of_node(node.key, Reason::PastOwnChecks, mv))
}

fn through_chases(graph: &Graph<'_>, id: usize) -> Option<Proposal> {
    let node = &graph.nodes[id];
    let key = node.key;
    match node.guiding() {
        Some(link) => {
            Some(Proposal::of_node(key, Reason::ThroughChases, graph.links[link].mv.get()))
        }
        None => node.is(State::GUIDES).then(|| {
            Proposal::new(key.slot(), key.is_mirrored(), Reason::AwayFromChases, node.way_out.get())
        }),
    }
}

/// Orders the chase traps so that play only ever passes to an earlier one, and guides each position
/// by its way out, or else by the winner's choice in the earliest trap that it is part of.
fn guide_by_earliest_traps(graph: &mut Graph<'_>) {
    graph.choose_among_fouls();
    for node in
        graph.nodes.iter_mut().filter(|node| node.is(State::HAS_CHOICE | State::HAS_WAY_OUT))
    {
        node.state = (node.state - State::HAS_CHOICE) | State::GUIDES;
    }
    for root in graph.suspects.clone() {
        if !graph.nodes[root].is(State::ALIVE) || graph.nodes[root].is(State::LOST) {
            continue;
        }
        graph.visit_sinks_first(root, |graph, id| {
            if graph.nodes[id].is(State::HAS_CHOICE) && !graph.position_is(id, State::GUIDES) {
                graph.nodes[id].guide_by_choice();
            }
        });
    }
}
