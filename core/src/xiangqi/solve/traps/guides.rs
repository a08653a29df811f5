//! Choosing guides.
//!
//! Inside a trap the distance stands still, so the quickest move is not enough: a winner could
//! drift between two traps, and a cycle of mixed fouls is a draw. The traps of an iteration are
//! therefore ordered, check traps first, and the winner is guided never to go on to a later one.

use super::graph::Graph;
use super::join::Join;
use super::moves_into::MovesInto;
use super::node::State;
use super::node::Trap;
use super::proposal::{Proposal, Reason};
use crate::xiangqi::codec::GuideRecord;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::log::{self, Log, LogReader};
use crate::xiangqi::solve::memory::{
    CHOICES, GUIDES, LOSER_NEWS, NEWLY_LOST, PROPOSED_GUIDES, TRAPPED, slot,
};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Room, Stop, Tally};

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

/// Logs the guides of a trap that is about to close. Its positions are the loser's news.
pub(super) fn propose(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<(), Stop> {
    run.pass(host, "propose guides", run.winner, &|visit| {
        let mut proposals = Log::new(&mut visit.room, PROPOSED_GUIDES, visit.block)?;
        keep_needed_choices(visit, &mut proposals)?;
        if trap == Trap::Chase {
            keep_checked_winner_from_chases(visit, &mut proposals)?;
        }
        proposals.flush(visit.desk).map(|()| Tally::NONE)
    })?;
    host.clear(CHOICES);
    Ok(())
}

/// A winner with only one move that stays in any chase trap needs no guide.
fn keep_needed_choices(
    visit: &mut Visit<'_>,
    proposals: &mut Log<'_, Proposal>,
) -> Result<(), Stop> {
    let mut choices = LogReader::new(CHOICES, visit.block, slot::reader(1));
    let mut cursor = Cursor::new(visit.run.layout());
    let mut staying = MovesInto::new(&visit.run, visit.run.winner, TRAPPED, 0);
    let mut row = None;
    while let Some(choice) = choices.next::<Proposal>(visit.desk)? {
        let slot = Slot(choice.slot);
        if choice.reason == Reason::ThroughChases as u8 {
            if row.replace(slot.row()) != row {
                cursor.seek(slot.row());
                staying.find(visit.desk, &cursor)?;
            }
            if staying.from(&cursor, slot.square()).count() == 1 {
                continue;
            }
        }
        proposals.push(visit.desk, choice)?;
    }
    Ok(())
}

/// A winner in check that can go on to a chase trap must rather stay in its check trap. So far the
/// newly lost positions are this iteration's ordinary losses and its check traps.
fn keep_checked_winner_from_chases(
    visit: &mut Visit<'_>,
    proposals: &mut Log<'_, Proposal>,
) -> Result<(), Stop> {
    let run = visit.run;
    let tempted = Join::before(run.winner, LOSER_NEWS).unwon(visit)?;
    if tempted.is_empty() {
        return Ok(());
    }
    let mut cursor = Cursor::new(run.layout());
    let mut ways_out = MovesInto::new(&run, run.winner, NEWLY_LOST, 0);
    for entry in tempted.entries() {
        cursor.seek(visit.row_number(entry.place()));
        let in_check = entry.cells() & cursor.row.checked(run.winner);
        if in_check.is_empty() {
            continue;
        }
        ways_out.find(visit.desk, &cursor)?;
        for (cell, slot) in cursor.own_slots(in_check) {
            if let Some(mv) = ways_out.from(&cursor, cell).next() {
                for mirrored in [false, true] {
                    proposals.push(
                        visit.desk,
                        Proposal::new(slot, mirrored, Reason::AwayFromChases, mv),
                    )?;
                }
            }
        }
    }
    Ok(())
}

/// At the end of a run, merges all that was proposed for each slot.
pub fn gather_guides(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    let mut most = 0;
    host.alone("measure the guides", 0, &mut |desk, _| {
        for block in 0..run.blocks.count() {
            most = most.max(log::length::<Proposal>(desk, PROPOSED_GUIDES, block)?);
        }
        Ok(())
    })?;
    let room = Room::size::<Proposal>(most) + Room::size::<GuideRecord>(most);
    run.pass_in(room, host, "gather guides", run.winner, &|visit| {
        let proposals = visit.room.take::<Proposal>(most)?;
        let guides = visit.room.take::<GuideRecord>(most)?;
        let count = log::read_into(visit.desk, PROPOSED_GUIDES, visit.block, proposals)?;
        proposals[..count].sort_unstable_by_key(Proposal::order);
        let mut len = 0;
        for of_slot in proposals[..count].chunk_by(|a, b| a.slot == b.slot) {
            guides[len] = merge(of_slot);
            len += 1;
        }
        visit.write(GUIDES, &guides[..len]).map(|()| Tally::NONE)
    })?;
    host.clear(PROPOSED_GUIDES);
    Ok(())
}

/// An image for which nothing is proposed may play any quickest move, so it shares the other's.
fn merge(proposals: &[Proposal]) -> GuideRecord {
    let first = &proposals[0];
    let for_image =
        |mirrored| proposals.iter().find(|one| one.mirrored == mirrored).unwrap_or(first).mv.0;
    GuideRecord {
        slot: first.slot,
        squares: bytemuck::cast([for_image(0), for_image(1)]),
        unused: [0; 4],
    }
}
