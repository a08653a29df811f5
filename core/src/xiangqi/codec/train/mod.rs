//! Choosing a section's order, offsets and code by trying them on samples.
//!
//! Every trial looks at windows around the same seeded cells, so that its luck is shared by its
//! rivals. The effort is a fixed share of what encoding the section takes.

mod anchors;
mod code;
mod fetch;
mod lengths;
mod orders;
mod windows;

use core::cmp::Reverse;

use anchors::Anchor;
use code::Code;
pub use fetch::OPEN_UNITS;
use fetch::fetch;
use orders::{Axes, MOST_OFFSETS, MOST_ORDERS, Offsets, Orders, Steps};
use windows::{Weighted, Windows};

use super::encode::parse::BEFORE_LANE;
use super::memory::{FINDINGS, WINDOWS};
use super::post::{PIECE_BYTES, Post};
use super::record::Record;
use super::source::Source;
use super::tiles::Tiles;
use super::transpose::SLACK;
use crate::xiangqi::index::Layout;
use crate::xiangqi::table::codec::OFFSETS;
use crate::xiangqi::work::{Host, Room, Stop, Tally, view};

/// The cells of a window when orders are compared, and when offsets and the code are chosen.
const TRIAL_WINDOW: usize = 2000;
const SAMPLE_WINDOW: usize = 4000;
/// The rows that earn a table one more anchor in the first round of trials, and in its sample.
const ROWS_PER_TRIAL: u64 = 150_000;
const ROWS_PER_SAMPLE: u64 = 10_000;
/// A table with fewer rows is not worth a search for its order.
const ROWS_FOR_SEARCH: u64 = 50_000;
/// The most anchors of one task.
const TASK_ANCHORS: usize = 8;
/// The most cells of a task's windows.
const TASK_CELLS: usize = TASK_ANCHORS * anchors::WINDOWS * SAMPLE_WINDOW + SLACK;

/// The cells that parsing a window takes.
const LANE_CELLS: usize = BEFORE_LANE + SAMPLE_WINDOW + SLACK;
const _: () = assert!(SAMPLE_WINDOW <= BEFORE_LANE, "an offset is below a window's length");

/// The room of a task that lays out or parses windows.
const TASK_ROOM: usize =
    Room::size::<u16>(TASK_CELLS) + Room::size::<u16>(LANE_CELLS) + 2 * PIECE_BYTES;
/// No task of the training takes more room.
pub const MOST_ROOM: usize = fetch::OUTBOX_BYTES + TASK_ROOM;

/// How a section is to be encoded.
pub struct Plan {
    pub axes: Axes,
    pub offsets: Offsets,
    pub code: Code,
    /// Whether the sample found next to nothing.
    pub sparse: bool,
}

/// Plans a section whose lanes hold about `lane_tokens` tokens.
pub fn plan<S: Source>(host: &mut dyn Host, source: &S, lane_tokens: usize) -> Result<Plan, Stop> {
    let layout = source.blocks().layout();
    let first_round = (layout.rows() / ROWS_PER_TRIAL).clamp(1, 8) as usize;
    let samples = (layout.rows() / ROWS_PER_SAMPLE).clamp(4, 64) as usize;
    let anchors = anchors::draw(host, source, samples.max(16 * first_round))?;
    if anchors.is_empty() {
        return plan_for_nothing(host, layout);
    }
    let trainer = Trainer { layout, source, orders: Orders::new(layout), lane_tokens };
    let axes = match layout.rows() >= ROWS_FOR_SEARCH {
        true => trainer.best_order(host, &anchors, first_round)?,
        false => trainer.orders.plain(),
    };

    let sampled = anchors.len().min(samples);
    let windows = Windows::new(Tiles::new(layout, &axes), SAMPLE_WINDOW);
    trainer.shelve_windows(host, &windows, &anchors[..sampled])?;
    let mut offsets = trainer.orders.offsets(&axes, SAMPLE_WINDOW, Steps::AlsoOfTwo);
    for (anchors, kept) in [(sampled.div_ceil(2), 2 * OFFSETS), (sampled, OFFSETS)] {
        let sample = trainer.sample(host, &windows, anchors, &offsets)?;
        offsets = most_used(host, sample, &offsets, kept)?;
    }
    let sample = trainer.sample(host, &windows, sampled, &offsets)?;
    let code = Code::train(host, sample, offsets.len())?;
    Ok(Plan { axes, offsets, code, sparse: sampled < samples })
}

/// Plans a section of which there is no sample.
pub fn plan_for_nothing(host: &mut dyn Host, layout: &Layout) -> Result<Plan, Stop> {
    let orders = Orders::new(layout);
    let axes = orders.plain();
    let mut offsets = orders.offsets(&axes, SAMPLE_WINDOW, Steps::AlsoOfTwo);
    offsets.truncate(OFFSETS);
    let code = Code::train(host, Post::new(FINDINGS, 0, 1), offsets.len())?;
    Ok(Plan { axes, offsets, code, sparse: true })
}

/// Offset 1, and the others that a sample uses most: `count` in all.
fn most_used(
    host: &mut dyn Host,
    sample: Post<Weighted>,
    offsets: &[u32],
    count: usize,
) -> Result<Offsets, Stop> {
    let mut uses = [0_u64; MOST_OFFSETS];
    host.alone("train: offsets", 0, &mut |desk, _| {
        sample.collect(0, 0).for_each(desk, |weighted| {
            let uses = uses.get_mut(usize::from(weighted.token.offset)).ok_or(Stop::Memory)?;
            *uses += u64::from(weighted.weight);
            Ok(())
        })
    })?;
    let mut places: heapless::Vec<usize, MOST_OFFSETS> = (0..offsets.len()).collect();
    places[1..].sort_unstable_by_key(|&place| (Reverse(uses[place]), place));
    Ok(places.iter().take(count).map(|&place| offsets[place]).collect())
}

/// An order that is still in the running.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rival {
    /// The weight of its tokens so far.
    cost: u64,
    axes: Axes,
}

struct Trainer<'a, S> {
    layout: &'a Layout,
    source: &'a S,
    orders: Orders,
    /// About how many tokens a lane holds.
    lane_tokens: usize,
}

/// The anchors of one of the tasks that share some.
fn of_task(anchors: &[Anchor], task: usize) -> &[Anchor] {
    anchors.chunks(TASK_ANCHORS).nth(task).unwrap_or_default()
}

impl<S: Source> Trainer<'_, S> {
    /// The order that needs the fewest tokens, by successive halving: each round gives the better
    /// half of the field more anchors.
    fn best_order(
        &self,
        host: &mut dyn Host,
        anchors: &[Anchor],
        first_round: usize,
    ) -> Result<Axes, Stop> {
        let mut field: heapless::Vec<Rival, MOST_ORDERS> =
            self.orders.candidates().map(|axes| Rival { cost: 0, axes }).collect();
        let (mut used, mut round) = (0, first_round);
        while field.len() > 1 && used < anchors.len() {
            self.try_orders(host, &mut field, &anchors[used..round.min(anchors.len())])?;
            field.sort_unstable();
            field.truncate(field.len().div_ceil(2));
            (used, round) = (round, 2 * round);
        }
        Ok(field.swap_remove(0).axes)
    }

    /// Adds the weight of the tokens around some anchors to the cost of each order.
    fn try_orders(
        &self,
        host: &mut dyn Host,
        field: &mut [Rival],
        anchors: &[Anchor],
    ) -> Result<(), Stop> {
        let tasks_each = anchors.len().div_ceil(TASK_ANCHORS);
        let tasks = field.len() * tasks_each;
        let trial = |task: usize| {
            let axes = &field[task / tasks_each].axes;
            let windows = Windows::new(Tiles::new(self.layout, axes), TRIAL_WINDOW);
            (axes, windows, of_task(anchors, task % tasks_each))
        };
        let replies = fetch(host, self.source, tasks, |task, requests| {
            let (_, windows, anchors) = trial(task);
            windows.ask(anchors, requests)
        })?;
        host.pass("train: try orders", tasks, TASK_ROOM, &|task, desk, room| {
            let (axes, windows, anchors) = trial(task);
            let mut room = Room::new(room);
            let cells = room.take(windows.cells(anchors.len()))?;
            windows.fill(desk, anchors, replies.collect(task, 0), cells)?;
            let offsets = self.orders.offsets(axes, TRIAL_WINDOW, Steps::OfOnePiece);
            let (lane, mut cost) = (room.take(LANE_CELLS)?, 0_u64);
            windows.parse(cells, anchors.len(), &offsets, self.lane_tokens, lane, |token| {
                cost += u64::from(token.weight);
                Ok(())
            })?;
            desk.write(FINDINGS.key(task), &cost.to_ne_bytes()).map(|()| Tally::NONE)
        })?;
        host.alone("train: costs", 0, &mut |desk, _| {
            for task in 0..tasks {
                desk.open(0, FINDINGS.key(task))?;
                field[task / tasks_each].cost += view::<u64>(desk.bytes(0))?.iter().sum::<u64>();
            }
            Ok(())
        })?;
        host.clear(FINDINGS);
        Ok(())
    }

    fn shelve_windows(
        &self,
        host: &mut dyn Host,
        windows: &Windows<'_>,
        anchors: &[Anchor],
    ) -> Result<Tally, Stop> {
        let tasks = anchors.len().div_ceil(TASK_ANCHORS);
        let replies = fetch(host, self.source, tasks, |task, requests| {
            windows.ask(of_task(anchors, task), requests)
        })?;
        host.pass("train: windows", tasks, TASK_ROOM, &|task, desk, room| {
            let anchors = of_task(anchors, task);
            let cells = Room::new(room).take(windows.cells(anchors.len()))?;
            windows.fill(desk, anchors, replies.collect(task, 0), cells)?;
            desk.write(WINDOWS.key(task), bytemuck::cast_slice(cells)).map(|()| Tally::NONE)
        })
    }

    /// The tokens in the shelved windows of the first few anchors.
    fn sample(
        &self,
        host: &mut dyn Host,
        windows: &Windows<'_>,
        anchors: usize,
        offsets: &[u32],
    ) -> Result<Post<Weighted>, Stop> {
        let sample = Post::new(FINDINGS, anchors.div_ceil(TASK_ANCHORS), 1);
        host.pass("train: sample", sample.senders(), TASK_ROOM, &|task, desk, room| {
            let room = &mut Room::new(room);
            desk.open(0, WINDOWS.key(task))?;
            let cells = view::<<S::Record as Record>::Cell>(desk.bytes(0))?;
            let anchors = TASK_ANCHORS.min(anchors - task * TASK_ANCHORS);
            let lane = room.take(LANE_CELLS)?;
            let mut outbox = sample.outbox(task, room)?;
            let send = |token| outbox.send(desk, 0, token);
            windows.parse(cells, anchors, offsets, self.lane_tokens, lane, send)?;
            outbox.finish(desk).map(|()| Tally::NONE)
        })?;
        Ok(sample)
    }
}
