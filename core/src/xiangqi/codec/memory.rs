//! What lies on each of the codec's shelves.

use crate::xiangqi::table::Part;
use crate::xiangqi::work::{Host, Shelf, Stop};

/// Post: rows, from one order to the other.
pub const ROWS: Shelf = Shelf::cold(64);
/// Post: the cells that have a distance, from the order of the results to that of the distances.
pub const MASKS: Shelf = Shelf::cold(65);
/// Post: the coded lanes of a section.
pub const LANES: Shelf = Shelf::cold(66);
/// Post: the key of each data page.
pub const KEYS: Shelf = Shelf::warm(67);
/// Post: the extremes of the values that each task has met.
pub const EXTREMES: Shelf = Shelf::warm(68);
/// Post: the rows that training asks for, and the excerpts that it gets.
pub const REQUESTS: Shelf = Shelf::warm(69);
pub const REPLIES: Shelf = Shelf::warm(70);
/// The windows of the sample, for each task.
pub const WINDOWS: Shelf = Shelf::warm(71);
/// What each trial has cost; or as post, the tokens of the sample.
pub const FINDINGS: Shelf = Shelf::warm(72);
/// Planes of a symmetric table, from which the cells of its wins are found.
pub const WON: Shelf = Shelf::cold(73);
pub const LOST: Shelf = Shelf::cold(74);

/// Post: the pages of a finished section. Only these outlast a call.
pub const fn section_shelf(part: Part) -> Shelf {
    Shelf::cold(100 + part.index() as u8)
}

/// Does work that starts with nothing on the codec's working shelves, and leaves nothing there.
pub fn with_clear_shelves<T>(
    host: &mut dyn Host,
    work: impl FnOnce(&mut dyn Host) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let outcome = work(host);
    for shelf in [ROWS, MASKS, LANES, EXTREMES, REQUESTS, REPLIES, WINDOWS, FINDINGS, WON, LOST] {
        host.clear(shelf);
    }
    outcome
}
