//! Counting the positions in a list.

use super::list::Entry;
use super::moves::Cursor;
use super::visit::Visit;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::tuned;

tuned! {
    /// The number of positions that a list stands for, mirror images counted apart.
    pub fn positions(visit: &Visit<'_>, list: &[Entry]) -> u64 {
        let layout = visit.run.layout();
        let mut cursor = Cursor::new(layout);
        let mut cells = 0;
        if layout.twin_places().is_empty() {
            list.iter().for_each(|entry| cells += u64::from(entry.cells().len()));
        } else {
            for entry in list {
                cursor.seek(visit.row_number(entry.place()));
                cells += u64::from((entry.cells() & cursor.row.ordered()).len());
            }
        }
        let holds_both_images = layout.row(visit.row_number(0)).is_symmetric();
        if holds_both_images { cells } else { 2 * cells }
    }
}

/// The lowest slot of a list that a file stores.
pub fn first_slot(visit: &Visit<'_>, list: &[Entry]) -> Option<Slot> {
    list.iter().find_map(|entry| {
        let row = visit.row_number(entry.place());
        (entry.cells() & visit.run.layout().stored(row)).first().map(|cell| Slot::new(row, cell))
    })
}
