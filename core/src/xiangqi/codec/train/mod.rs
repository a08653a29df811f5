//! Choosing a section's order, offsets and code by trying them on windows of its cells.
//!
//! The effort is a fixed share of what encoding the section takes, up to a limit.

mod anchors;
mod code;
mod excerpt;
mod fetch;
mod lengths;
mod orders;
mod plan;
mod sample;
mod trials;
mod windows;

pub use fetch::{CLERK_ROWS, OPEN_UNITS};
use orders::Orders;
pub use plan::Plan;
pub use sample::Sample;

use super::source::Source;
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Host, Stop};

/// The rows that earn a table one more anchor in the first round of trials, and in its sample.
const ROWS_PER_TRIAL: u64 = 150_000;
const ROWS_PER_SAMPLE: u64 = 10_000;
/// A table with fewer rows is not worth a search for its order.
const ROWS_FOR_SEARCH: u64 = 50_000;

/// No task of the training takes more room.
pub const MOST_ROOM: usize = fetch::OUTBOX_BYTES + trials::ROOM;

/// Chooses the order of a section whose lanes hold about `lane_tokens` tokens, and its sample.
pub fn choose_order<'a, S: Source>(
    host: &mut dyn Host,
    source: &'a S,
    lane_tokens: usize,
) -> Result<Sample<'a>, Stop> {
    let layout = source.blocks().layout();
    let first_round = (layout.rows() / ROWS_PER_TRIAL).clamp(1, 8) as usize;
    let sampled = (layout.rows() / ROWS_PER_SAMPLE).clamp(4, sample::MOST_ANCHORS as u64) as usize;
    let anchors = anchors::draw(host, source, sampled.max(16 * first_round))?;
    let axes = if layout.rows() >= ROWS_FOR_SEARCH && !anchors.is_empty() {
        trials::best_order(host, source, &anchors, first_round, lane_tokens)?
    } else {
        Orders::new(layout).plain()
    };
    Ok(Sample::new(layout, axes, &anchors, sampled))
}

/// Plans a section in which no cell matters.
pub fn plan_for_nothing(host: &mut dyn Host, layout: &Layout) -> Result<Plan, Stop> {
    Sample::new(layout, Orders::new(layout).plain(), &[], 1).plan::<u8>(host, 0, 1)
}
