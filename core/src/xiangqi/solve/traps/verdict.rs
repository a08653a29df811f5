//! Examining the suspects: from their graph to the verdict on each.

use bytemuck::Pod;

use super::graph::Graph;
use super::{Trap, batches, choice, describe};
use crate::xiangqi::Squares;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::items::node::State;
use crate::xiangqi::solve::items::proposal::Proposal;
use crate::xiangqi::solve::log::Log;
use crate::xiangqi::solve::memory::{
    BATCH_CHOICES, BATCH_CONVICTED, BATCH_OF, CHOICES, CONVICTED, LINKS, LOSER_NEWS, NODES,
    SUSPECTS, TRAPPED, slot,
};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Arrays;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally, view};

/// Clears the suspects that are in no trap, and says whether there were any. They are left as the
/// loser's news, and the winner's choices on their shelf.
pub(super) fn examine(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<bool, Stop> {
    let count = describe::describe(host, run, trap)?;
    let batches = batches::divide(host, run, count)?;
    host.pass("settle the graph", batches.count, batches.room, &|batch, desk, room| {
        let mut room = Room::new(room);
        let mut graph = Graph::build(desk, run, trap, batch as u32, &mut room)?;
        graph.settle();
        let spare = room.take::<Proposal>(graph.nodes.len())?;
        let convicted = convicted(&graph, bytemuck::cast_slice_mut(spare));
        write_by_block(desk, run, BATCH_CONVICTED, batch, convicted, |&slot| Slot(slot))?;
        if !run.finds_distances() {
            return Ok(Tally::NONE);
        }
        let choices = choice::choose(&mut graph, trap, spare)?;
        write_by_block(desk, run, BATCH_CHOICES, batch, choices, |choice| Slot(choice.slot))?;
        Ok(Tally::NONE)
    })?;
    for turn in 0..2 {
        NODES[turn].clear(host);
        LINKS[turn].clear(host);
        BATCH_OF[turn].clear(host);
    }
    run.pass(host, "collect verdicts", run.loser(), |visit| collect(visit, batches.count))?;
    let cleared = run.pass(host, "clear suspects", run.loser(), clear_acquitted)?;
    BATCH_CONVICTED.clear(host);
    BATCH_CHOICES.clear(host);
    CONVICTED.clear(host);
    Ok(cleared.any())
}

/// The slots of the suspects that are in a trap, for any one target.
fn convicted<'a>(graph: &Graph<'_>, slots: &'a mut [u64]) -> &'a [u64] {
    let mut len = 0;
    for node in &graph.nodes[graph.suspects.clone()] {
        slots[len] = node.key.slot().0;
        len += usize::from(node.is(State::ALIVE) && !node.key.is_mirrored());
    }
    &slots[..len]
}

/// Shares out a batch's records, which are sorted by slot, among their blocks.
fn write_by_block<T: Pod>(
    desk: &dyn Desk,
    run: &Run<'_>,
    shelf: Arrays<T>,
    batch: usize,
    records: &[T],
    slot_of: impl Fn(&T) -> Slot,
) -> Result<(), Stop> {
    let block_of = |record: &T| run.blocks.find(slot_of(record).row()).0;
    let mut shares = records.chunk_by(|a, b| block_of(a) == block_of(b));
    shares.try_for_each(|share| {
        desk.write(shelf.part(block_of(&share[0]), batch), bytemuck::cast_slice(share))
    })
}

/// Puts together what all batches have found in a block.
fn collect(visit: &mut Visit<'_>, batches: usize) -> Result<(), Stop> {
    let plane = visit.new_plane()?;
    let mut is_blank = true;
    let mut choices = Log::new(&mut visit.room, CHOICES, visit.block)?;
    for batch in 0..batches {
        visit.desk.open(slot::OWN, BATCH_CONVICTED.part(visit.block, batch))?;
        for slot in view(visit.desk.bytes(slot::OWN))?.iter().copied().map(Slot) {
            if core::mem::take(&mut is_blank) {
                plane.fill(0);
            }
            plane[visit.run.blocks.find(slot.row()).1] |= Squares::of(slot.square()).bits();
        }
        visit.desk.open(slot::OWN, BATCH_CHOICES.part(visit.block, batch))?;
        for number in 0..view::<Proposal>(visit.desk.bytes(slot::OWN))?.len() {
            let choice: Proposal = view(visit.desk.bytes(slot::OWN))?[number];
            choices.push(visit.desk, choice)?;
        }
    }
    if !is_blank {
        let mut convicted = visit.new_list()?;
        convicted.intersect(plane, plane);
        visit.write(CONVICTED, convicted.entries())?;
    }
    choices.flush(visit.desk)
}

fn clear_acquitted(visit: &mut Visit<'_>) -> Result<Rows, Stop> {
    let suspects = visit.take_list(SUSPECTS)?;
    if suspects.is_empty() {
        return Ok(Rows(0));
    }
    let mut cleared = visit.new_list()?;
    let mut cursor = Cursor::new(visit.run.layout());
    let mut convicted = Reader::new(visit.run.blocks, CONVICTED, slot::reader(0));
    for entry in suspects.entries() {
        cursor.seek(visit.row_number(entry.place()));
        let mut acquitted = Squares::EMPTY;
        for cell in entry.cells() {
            let slot = cursor.row.slot(cell);
            if !convicted.in_list(visit.desk, slot.row())?.contains(slot.square()) {
                acquitted |= Squares::of(cell);
            }
        }
        cleared.push(entry.place(), acquitted.bits());
    }
    visit.remove_from(TRAPPED, &cleared)?;
    visit.report(LOSER_NEWS, &cleared)
}
