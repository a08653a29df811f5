//! Choosing guides.
//!
//! Inside a trap the distance stands still, so the quickest move is not enough: a winner could
//! drift between two traps, and a cycle of mixed fouls is a draw. The traps of an iteration are
//! therefore ordered, check traps first, and the winner is guided never to go on to a later one.

use super::join::Join;
use super::moves_into::MovesInto;
use crate::xiangqi::codec::GuideRecord;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::items::node::Trap;
use crate::xiangqi::solve::items::proposal::{Proposal, Reason};
use crate::xiangqi::solve::log::{self, Log, LogReader};
use crate::xiangqi::solve::memory::{
    CHOICES, GUIDES, LOSER_NEWS, NEWLY_LOST, PROPOSED_GUIDES, TRAPPED, slot,
};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Room, Stop};

/// Logs the guides of a trap that is about to close. Its positions are the loser's news.
pub(super) fn propose(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<(), Stop> {
    run.pass(host, "propose guides", run.winner, |visit| {
        let mut proposals = Log::new(&mut visit.room, PROPOSED_GUIDES, visit.block)?;
        keep_needed_choices(visit, &mut proposals)?;
        if trap == Trap::Chase {
            keep_checked_winner_from_chases(visit, &mut proposals)?;
        }
        proposals.flush(visit.desk)
    })?;
    CHOICES.clear(host);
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
    while let Some(choice) = choices.next(visit.desk)? {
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
            most = most.max(log::length(desk, PROPOSED_GUIDES, block)?);
        }
        Ok(())
    })?;
    let room = Room::size::<Proposal>(most) + Room::size::<GuideRecord>(most);
    run.pass_in(room, host, "gather guides", run.winner, |visit| {
        let proposals = visit.room.take::<Proposal>(most)?;
        let guides = visit.room.take::<GuideRecord>(most)?;
        let count = log::read_into(visit.desk, PROPOSED_GUIDES, visit.block, proposals)?;
        proposals[..count].sort_unstable_by_key(Proposal::order);
        let mut len = 0;
        for of_slot in proposals[..count].chunk_by(|a, b| a.slot == b.slot) {
            guides[len] = merge(of_slot);
            len += 1;
        }
        visit.write(GUIDES, &guides[..len])
    })?;
    PROPOSED_GUIDES.clear(host);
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
