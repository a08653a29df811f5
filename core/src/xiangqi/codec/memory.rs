//! What lies on each of the codec's shelves.

use crate::xiangqi::table::Part;
use crate::xiangqi::work::{Host, Shelf, Stop};

const FIRST: u8 = Shelf::FIRST_OF_CODEC;

/// Post: rows, from one order to the other.
pub const ROWS: Shelf = Shelf::cold(FIRST);
/// Post: the cells that have a distance, from the order of the results to that of the distances.
pub const MASKS: Shelf = Shelf::cold(FIRST + 1);
/// Post: the coded lanes of a section.
pub const LANES: Shelf = Shelf::cold(FIRST + 2);
/// Post: the key of each data page.
pub const KEYS: Shelf = Shelf::warm(FIRST + 3);
/// Post: the extremes of the values that each task has met.
pub const EXTREMES: Shelf = Shelf::warm(FIRST + 4);
/// Post: the rows that training asks for, and the excerpts that it gets.
pub const REQUESTS: Shelf = Shelf::warm(FIRST + 5);
pub const REPLIES: Shelf = Shelf::warm(FIRST + 6);
/// The windows of the sample, for each task.
pub const WINDOWS: Shelf = Shelf::warm(FIRST + 7);
/// What each trial has cost; or as post, the tokens of the sample.
pub const FINDINGS: Shelf = Shelf::warm(FIRST + 8);
/// Planes of a symmetric table, from which the cells of its wins are found.
pub const WON: Shelf = Shelf::cold(FIRST + 9);
pub const LOST: Shelf = Shelf::cold(FIRST + 10);
/// How many lanes each band has.
pub const LANE_COUNTS: Shelf = Shelf::warm(FIRST + 11);

/// Post: the pages of a finished section. Only these outlast a call.
pub const fn section_shelf(part: Part) -> Shelf {
    Shelf::cold(FIRST + 12 + part.index() as u8)
}

/// Does work that starts with nothing on the codec's working shelves, and leaves nothing there.
pub fn with_clear_shelves<T>(
    host: &mut dyn Host,
    work: impl FnOnce(&mut dyn Host) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let outcome = work(host);
    for shelf in
        [ROWS, MASKS, LANES, LANE_COUNTS, EXTREMES, REQUESTS, REPLIES, WINDOWS, FINDINGS, WON, LOST]
    {
        host.clear(shelf);
    }
    outcome
}
