//! Examining the suspects: from their graph to the verdict on each.

use bytemuck::Pod;

use super::graph::{Graph, Size};
use super::guides::{self, Proposal};
use super::node::State;
use super::{Trap, describe};
use crate::xiangqi::Squares;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::memory::{
    CHOICES, CONVICTED, LINKS, LOSER_NEWS, NODES, SUSPECTS, TRAPPED, slot,
};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Desk, Host, Room, Shelf, Stop, Tally};

/// Clears the suspects that are in no trap, and says whether there were any. They are left as the
/// loser's news, and the winner's choices on their shelf.
pub(super) fn examine(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<bool, Stop> {
    describe::describe(host, run, trap)?;
    let mut size = Size::default();
    host.alone("measure the graph", 0, &mut |desk, _| {
        size = Size::measure(desk, run)?;
        Ok(())
    })?;
    let room = size.room().saturating_add(Room::size::<Proposal>(size.nodes));
    host.alone("settle the graph", room, &mut |desk, room| {
        let mut room = Room::new(room);
        let mut graph = Graph::build(desk, run, trap, size, &mut room)?;
        graph.settle();
        let spare = room.take::<Proposal>(size.nodes)?;
        write_convicted(desk, run, &graph, bytemuck::cast_slice_mut(spare))?;
        let choices = guides::choose(&mut graph, trap, spare);
        write_by_block(desk, run, CHOICES, choices, |choice| Slot(choice.slot))
    })?;
    NODES.into_iter().chain(LINKS).for_each(|shelf| host.clear(shelf));
    let cleared = run.pass(host, "clear suspects", run.loser(), &clear_acquitted)?;
    host.clear(CONVICTED);
    Ok(cleared.count > 0)
}

/// A suspect is in a trap if it is for any one target.
fn write_convicted(
    desk: &dyn Desk,
    run: &Run<'_>,
    graph: &Graph<'_>,
    slots: &mut [u64],
) -> Result<(), Stop> {
    let mut len = 0;
    for node in &graph.nodes[graph.suspects.clone()] {
        slots[len] = node.key.slot().0;
        len += usize::from(node.is(State::ALIVE) && !node.key.is_mirrored());
    }
    write_by_block(desk, run, CONVICTED, &slots[..len], |&slot| Slot(slot))
}

/// Shares out records, which are sorted by slot, among their blocks.
fn write_by_block<T: Pod>(
    desk: &dyn Desk,
    run: &Run<'_>,
    shelf: Shelf,
    records: &[T],
    slot_of: impl Fn(&T) -> Slot,
) -> Result<(), Stop> {
    let block_of = |record: &T| run.blocks.find(slot_of(record).row()).0;
    let mut shares = records.chunk_by(|a, b| block_of(a) == block_of(b));
    shares.try_for_each(|share| {
        desk.write(shelf.key(block_of(&share[0])), bytemuck::cast_slice(share))
    })
}

fn clear_acquitted(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
    let suspects = visit.take_list(SUSPECTS)?;
    if suspects.is_empty() {
        return Ok(Tally::NONE);
    }
    let mut cleared = visit.new_list()?;
    let mut cursor = Cursor::new(visit.run.layout());
    let mut convicted = Reader::new(visit.run.blocks, CONVICTED, slot::reader(0));
    for entry in suspects.entries() {
        cursor.seek(visit.row_number(entry.place()));
        let mut acquitted = Squares::EMPTY;
        for cell in entry.cells() {
            let slot = cursor.row.slot(cell);
            if convicted.block_of::<u64>(visit.desk, slot.row())?.0.binary_search(&slot.0).is_err()
            {
                acquitted |= Squares::of(cell);
            }
        }
        cleared.push(entry.place(), acquitted.bits());
    }
    visit.remove_from(TRAPPED, &cleared)?;
    visit.report(LOSER_NEWS, &cleared)
}
