//! Choosing a section's order by trials.
//!
//! Every trial looks at windows around the same anchors, so that its luck is shared by its rivals.
//! After each round the better half of the field goes on, to as many anchors again as it has had.

use super::anchors::{Anchor, MOST_ANCHORS};
use super::excerpt::WINDOWS;
use super::fetch::fetch;
use super::orders::{Axes, MOST_ORDERS, Orders, Steps};
use super::windows::{LANE_CELLS, Windows};
use crate::xiangqi::codec::memory::FINDINGS;
use crate::xiangqi::codec::source::Source;
use crate::xiangqi::codec::tiles::Tiles;
use crate::xiangqi::codec::transpose::SLACK;
use crate::xiangqi::work::{Host, Room, Stop, Tally, view};

/// The cells of a window.
const WINDOW: usize = 2000;
/// The most anchors of one task.
const TASK_ANCHORS: usize = 32;
pub const ROOM: usize =
    Room::size::<u16>(TASK_ANCHORS * WINDOWS * WINDOW + SLACK) + Room::size::<u16>(LANE_CELLS);

/// Fetching a round's rows opens most of the source, which for a large one may mean paging it in. So
/// from these sizes on the rounds are tried in two goes, or in one, although most of the field then
/// gets anchors that will not count. The winner is the same.
const BYTES_FOR_TWO_GOES: u64 = 160 << 20;
const BYTES_FOR_ONE_GO: u64 = 600 << 20;

/// An order that is still in the running.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rival {
    /// The weight of its tokens so far.
    cost: u64,
    axes: Axes,
    /// The first of the tasks that tried it last.
    first_task: usize,
}

/// The order that needs the fewest tokens, in lanes of `lane_tokens`.
pub fn best_order<S: Source>(
    host: &mut dyn Host,
    source: &S,
    anchors: &[Anchor],
    first_round: usize,
    lane_tokens: usize,
) -> Result<Axes, Stop> {
    let orders = Orders::new(source.blocks().layout());
    let mut field: heapless::Vec<Rival, MOST_ORDERS> =
        orders.candidates().map(|axes| Rival { cost: 0, axes, first_task: 0 }).collect();
    let bytes = source.blocks().layout().rows().saturating_mul(size_of::<S::Record>() as u64);
    let mut round = 0..first_round;
    let mut tried = 0..0;
    while field.len() > 1 && round.start < anchors.len() {
        if round.start >= tried.end {
            let end = match bytes {
                ..BYTES_FOR_TWO_GOES => round.end,
                BYTES_FOR_TWO_GOES..BYTES_FOR_ONE_GO if round.start == 0 => 2 * round.end,
                _ => MOST_ANCHORS,
            };
            tried = round.start..end.min(anchors.len());
            try_orders(host, source, &mut field, &anchors[tried.clone()], lane_tokens)?;
        }
        let counted = round.start - tried.start..round.end.min(tried.end) - tried.start;
        host.alone("train: costs", 0, &mut |desk, _| {
            for rival in &mut field {
                for anchor in counted.clone() {
                    desk.open(0, FINDINGS.key(rival.first_task + anchor / TASK_ANCHORS))?;
                    let costs = view::<u64>(desk.bytes(0))?;
                    rival.cost += costs.get(anchor % TASK_ANCHORS).ok_or(Stop::Memory)?;
                }
            }
            Ok(())
        })?;
        field.sort_unstable();
        field.truncate(field.len().div_ceil(2));
        round = round.end..2 * round.end;
    }
    host.clear(FINDINGS);
    Ok(field.swap_remove(0).axes)
}

/// Shelves the weight of the tokens around each anchor, in each order.
fn try_orders<S: Source>(
    host: &mut dyn Host,
    source: &S,
    field: &mut [Rival],
    anchors: &[Anchor],
    lane_tokens: usize,
) -> Result<Tally, Stop> {
    let layout = source.blocks().layout();
    let tasks_each = anchors.len().div_ceil(TASK_ANCHORS);
    for (place, rival) in field.iter_mut().enumerate() {
        rival.first_task = place * tasks_each;
    }
    let tasks = field.len() * tasks_each;
    let trial = |task: usize| {
        let axes = &field[task / tasks_each].axes;
        let anchors = anchors.chunks(TASK_ANCHORS).nth(task % tasks_each).unwrap_or_default();
        (axes, Windows::new(Tiles::new(layout, axes), WINDOW), anchors)
    };
    let replies = fetch(host, source, tasks, |task, requests| {
        let (_, windows, anchors) = trial(task);
        windows.ask(anchors, requests)
    })?;
    host.pass("train: try orders", tasks, ROOM, &|task, desk, room| {
        let (axes, windows, anchors) = trial(task);
        let mut room = Room::new(room);
        let cells = room.take(windows.cells(anchors.len()))?;
        windows.fill(desk, replies.collect(task, 0), cells)?;
        let offsets = Orders::new(layout).offsets(axes, WINDOW, Steps::OfOnePiece);
        let lane = room.take(LANE_CELLS)?;
        let mut costs = [0_u64; TASK_ANCHORS];
        windows.parse(cells, anchors.len(), &offsets, lane_tokens, lane, |anchor, token| {
            costs[anchor] += u64::from(token.weight);
            Ok(())
        })?;
        desk.write(FINDINGS.key(task), bytemuck::cast_slice(&costs)).map(|()| Tally::NONE)
    })
}
