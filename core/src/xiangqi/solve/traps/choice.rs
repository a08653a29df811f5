//! The winner's choices in a settled graph, from which the [guides](super::guides) are taken.

use super::graph::Graph;
use super::node::{State, Trap};
use super::proposal::{Proposal, Reason};

/// The choices in a settled graph that may be needed as guides, sorted. There is at most one
/// for each node.
pub(super) fn choose<'a>(
    graph: &mut Graph<'_>,
    trap: Trap,
    room: &'a mut [Proposal],
) -> &'a [Proposal] {
    let mut len = 0;
    let mut propose = |proposal| {
        room[len] = proposal;
        len += 1;
    };
    match trap {
        Trap::Check => choose_past_own_checks(graph, &mut propose),
        Trap::Chase => choose_through_chases(graph, &mut propose),
    }
    room[..len].sort_unstable_by_key(Proposal::order);
    &room[..len]
}

fn choose_past_own_checks(graph: &Graph<'_>, propose: &mut dyn FnMut(Proposal)) {
    for node in graph.nodes.iter() {
        let links = &graph.links[node.links()];
        if let Some(choice) = node.chosen()
            && links.len() > 1
            && links.iter().any(|link| !link.fouls.get().is_empty())
        {
            propose(Proposal::of_node(
                node.key,
                Reason::PastOwnChecks,
                graph.links[choice].mv.get(),
            ));
        }
    }
}

/// Orders the chase traps so that play only ever passes to an earlier one, and gives each position
/// the winner's choice in the earliest that it is part of.
fn choose_through_chases(graph: &mut Graph<'_>, propose: &mut dyn FnMut(Proposal)) {
    for node in
        graph.nodes.iter_mut().filter(|node| node.is(State::HAS_CHOICE | State::HAS_WAY_OUT))
    {
        let key = node.key;
        propose(Proposal::new(
            key.slot(),
            key.is_mirrored(),
            Reason::AwayFromChases,
            node.way_out.get(),
        ));
        node.state -= State::HAS_CHOICE;
    }
    for root in graph.suspects.clone() {
        if !graph.nodes[root].is(State::ALIVE) || graph.nodes[root].is(State::LOST) {
            continue;
        }
        graph.visit_sinks_first(root, |graph, id| {
            let node = graph.nodes[id];
            if let Some(choice) = node.chosen()
                && !graph.siblings(id).any(|sibling| sibling.is(State::GUIDES))
            {
                graph.nodes[id].state |= State::GUIDES;
                propose(Proposal::of_node(
                    node.key,
                    Reason::ThroughChases,
                    graph.links[choice].mv.get(),
                ));
            }
        });
    }
}
