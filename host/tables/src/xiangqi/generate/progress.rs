//! Telling the caller how the work is going.

use std::sync::Mutex;

use super::Job;
use crate::{Color, Material, Metric};

/// News from a [`Generator`](super::Generator).
///
/// ```
/// # let dir = tempfile::tempdir()?;
/// use canju::{Generator, Progress};
///
/// let generator = Generator::new(&dir).on_progress(|news| {
///     if let Progress::Finished { material, done, total, .. } = news {
///         println!("{material} is built: {done} of {total}");
///     }
/// });
/// generator.run(&["KNKB".parse()?])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// Work on a table has advanced. The fractions are estimates, from 0 to 1: how many
    /// iterations a table takes is not known until it is done.
    #[non_exhaustive]
    Working {
        /// The table.
        material: Material,
        /// How much of it is done.
        table: f64,
        /// How much of the whole job is done.
        job: f64,
    },
    /// One colour's wins and the other's losses are known up to a distance.
    #[non_exhaustive]
    Solved {
        /// The table.
        material: Material,
        /// The colour whose wins are being found.
        winner: Color,
        /// The distance of the newest wins. With results alone it only says how far the work is.
        plies: u32,
        /// What that distance counts, or `None` for results alone.
        metric: Option<Metric>,
    },
    /// A table goes on from a checkpoint, written when it was solved this far.
    #[non_exhaustive]
    Resumed {
        /// The table.
        material: Material,
        /// The colour whose wins were being found.
        winner: Color,
        /// The distance of the newest wins. With results alone it only says how far the work is.
        plies: u32,
        /// What that distance counts, or `None` for results alone.
        metric: Option<Metric>,
    },
    /// A table starts afresh because its checkpoint is damaged or from another version.
    #[non_exhaustive]
    CheckpointUnusable {
        /// The table.
        material: Material,
    },
    /// Another process is building this table, and this one waits for it.
    #[non_exhaustive]
    Waiting {
        /// The table.
        material: Material,
    },
    /// A table's files are complete.
    #[non_exhaustive]
    Finished {
        /// The table.
        material: Material,
        /// The number of tables finished so far.
        done: usize,
        /// The number that this run has to build.
        total: usize,
    },
    /// A file of this table is cut short or fails its checksums, so the table is built again.
    #[non_exhaustive]
    Mending {
        /// The table.
        material: Material,
        /// The distances that are damaged, or `None` if it is the results.
        metric: Option<Metric>,
    },
}

pub(super) type Observer<'a> = dyn Fn(Progress) + Sync + 'a;

/// Adds up the progress of tables that may run side by side.
pub(super) struct Meter<'a> {
    observer: &'a Observer<'a>,
    total_rows: f64,
    total_tables: usize,
    /// The rows' worth of work done, and the tables finished.
    done: Mutex<(f64, usize)>,
}

/// One table's part of a [`Meter`].
pub(super) struct Gauge<'a> {
    meter: &'a Meter<'a>,
    job: &'a Job,
    fraction: f64,
}

impl<'a> Meter<'a> {
    pub fn new(jobs: &[Job], observer: &'a Observer<'a>) -> Self {
        let total_rows = jobs.iter().map(|job| job.rows() as f64).sum();
        Self { observer, total_rows, total_tables: jobs.len(), done: Mutex::default() }
    }

    pub fn gauge(&'a self, job: &'a Job) -> Gauge<'a> {
        Gauge { meter: self, job, fraction: 0.0 }
    }

    fn add(&self, rows: f64, tables: usize) -> (f64, usize) {
        let mut done = self.done.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        *done = (done.0 + rows, done.1 + tables);
        *done
    }
}

impl Gauge<'_> {
    pub fn tell(&self, news: Progress) {
        (self.meter.observer)(news);
    }

    pub fn advance(&mut self, table: f64) {
        let (rows, _) = self.meter.add((table - self.fraction) * self.job.rows() as f64, 0);
        self.fraction = table;
        let job = (rows / self.meter.total_rows).min(1.0);
        self.tell(Progress::Working { material: self.job.material(), table, job });
    }

    pub fn finish(mut self) {
        self.advance(1.0);
        let (_, done) = self.meter.add(0.0, 1);
        self.tell(Progress::Finished {
            material: self.job.material(),
            done,
            total: self.meter.total_tables,
        });
    }
}
