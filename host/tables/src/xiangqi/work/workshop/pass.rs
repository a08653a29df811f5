//! Sharing one pass's tasks among threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use canju_core::xiangqi::work::{Stop, Tally};

use crate::Error;
use crate::xiangqi::work::desk::{Bench, Shared, ThreadDesk};
use crate::xiangqi::work::lock;
use crate::xiangqi::work::speedup::{Forecast, WORTH_SHARING};

/// The most tasks that a thread takes at once. With fewer, the threads would fight over the same
/// blocks; with more, they would drift apart in the table, and need more of it in memory.
const LONGEST_BATCH: usize = 128;

/// A task of the core's or of the workshop's own.
pub type Work<'a> =
    dyn Fn(usize, &mut ThreadDesk<'_>, &mut [u8]) -> Result<Tally, Stop> + Sync + 'a;

pub struct Pass<'a> {
    shared: &'a Shared<'a>,
    tasks: usize,
    room: usize,
    task: &'a Work<'a>,
    cancelled: Option<&'a AtomicBool>,
    /// The first task that no thread has taken.
    next: AtomicUsize,
    report: Mutex<Report>,
    /// The nanoseconds of each task, or none unless they are to be measured.
    times: Vec<AtomicU64>,
}

#[derive(Default)]
struct Report {
    tally: Tally,
    /// The first task that failed. All before it are run, so it is the same on any threads.
    failed: Option<(usize, Stop)>,
}

impl<'a> Pass<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        tasks: usize,
        room: usize,
        task: &'a Work<'a>,
        cancelled: Option<&'a AtomicBool>,
    ) -> Self {
        let next = AtomicUsize::new(0);
        Self {
            shared,
            tasks,
            room,
            task,
            cancelled,
            next,
            report: Mutex::default(),
            times: Vec::new(),
        }
    }

    /// Has each task's time measured, for the [`forecast`](Self::forecast).
    pub fn time_tasks(&mut self) {
        self.times.resize_with(self.tasks, AtomicU64::default);
    }

    pub fn forecast(&self) -> Forecast {
        if self.times.is_empty() {
            return Forecast::default();
        }
        Forecast::shared(self.times.iter().map(|time| Duration::from_nanos(time.load(Relaxed))))
    }

    /// Runs all tasks, with a thread for each bench if they take long enough. The last pass of this
    /// kind took the `expected` time.
    pub fn run(&self, benches: &mut [Bench], expected: Duration) -> Result<Tally, Stop> {
        let threads = benches.len();
        if threads == 1 {
            self.work(&mut benches[0], threads, None);
        } else if expected < WORTH_SHARING {
            self.work(&mut benches[0], threads, Some(WORTH_SHARING));
        }
        if self.next.load(Relaxed) < self.tasks {
            let (own, others) = benches.split_at_mut(1);
            rayon::in_place_scope(|scope| {
                for bench in others {
                    scope.spawn(|_| self.work(bench, threads, None));
                }
                self.work(&mut own[0], threads, None);
            });
        }
        let report = lock(&self.report);
        report.failed.map_or(Ok(report.tally), |(_, stop)| Err(stop))
    }

    /// The next tasks. Batches shrink towards the end, so that the threads finish together.
    fn take_batch(&self, threads: usize) -> Range<usize> {
        let left = self.tasks.saturating_sub(self.next.load(Relaxed));
        let count = (left / (4 * threads)).clamp(1, LONGEST_BATCH);
        let first = self.next.fetch_add(count, Relaxed);
        first..self.tasks.min(first + count)
    }

    /// Runs tasks until none is left, or until the time is up.
    fn work(&self, bench: &mut Bench, threads: usize, time: Option<Duration>) {
        let start = Instant::now();
        let mut tally = Tally::NONE;
        let mut current = self.tasks;
        let mut run_tasks = || {
            let (mut desk, room) = bench.prepare(self.shared, self.room)?;
            while time.is_none_or(|time| start.elapsed() < time) {
                let batch = self.take_batch(threads);
                if batch.is_empty() {
                    break;
                }
                for number in batch {
                    current = number;
                    if self.cancelled.is_some_and(|flag| flag.load(Relaxed)) {
                        return Err(self.shared.fail(Error::Cancelled));
                    }
                    let timed = self.times.get(number).map(|time| (time, Instant::now()));
                    tally = tally.merge((self.task)(number, &mut desk, room)?);
                    desk.close_all();
                    if let Some((time, start)) = timed {
                        time.store(start.elapsed().as_nanos() as u64, Relaxed);
                    }
                }
            }
            Ok(())
        };
        let outcome = run_tasks();
        bench.busy += start.elapsed();

        let mut report = lock(&self.report);
        report.tally = report.tally.merge(tally);
        if let Err(stop) = outcome {
            self.next.store(self.tasks, Relaxed);
            if report.failed.is_none_or(|(first, _)| current < first) {
                report.failed = Some((current, stop));
            }
        }
    }
}
