//! Building one table: the solver's steps, with checkpoints between them, and then the files.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::{Solver, Step};
use canju_core::xiangqi::work::TableFile;

use super::checkpoint::{Checkpoint, Found};
use super::folder::{self, State};
use super::progress::{Gauge, Meter};
use super::settings::Settings;
use super::{Job, Progress, product};
use crate::store::{self, Content};
use crate::xiangqi::work::{Grant, Heap, Workshop};
use crate::{Color, Error, Material};

/// Builds a job's table. `heap` has the memory that an earlier job has left, and then this one's.
pub fn build(
    settings: &Settings<'_>,
    job: &Job,
    grant: &Grant,
    heap: &mut Option<Heap>,
    meter: &Meter<'_>,
) -> Result<(), Error> {
    let metric = job.metric();
    let material = job.material();
    let mut gauge = meter.gauge(job);
    gauge.advance(0.0);
    let _claim =
        folder::claim(settings, material, metric, || gauge.tell(Progress::Waiting { material }))?;
    let layout = Layout::new(material)?;
    let solver = product::solver(&layout, metric);
    let checkpoint = Checkpoint::new(settings, job, solver.needs());
    // Another process may have built it meanwhile.
    let mut to_write = Vec::new();
    for content in product::files(metric) {
        if job.is_forced() {
            to_write.push(content);
            continue;
        }
        let state = folder::inspect(settings, material, content)?;
        if state == State::Decayed {
            gauge.tell(Progress::Mending { material, metric: content.metric() });
        }
        to_write.extend((state != State::There).then_some(content));
    }
    if !to_write.is_empty() {
        let tables = settings.tables()?;
        let mut workshop = Workshop::within(&tables, Some(material), job.estimate(), grant);
        if let Some(heap) = heap.take() {
            workshop.reuse(heap);
        }
        workshop.cancel_on(settings.cancelled);
        resume(&solver, &mut workshop, &checkpoint, job, &gauge)?;

        let mut saved = Instant::now();
        while let Step::Solved { winner, plies } =
            solver.step(&mut workshop).map_err(|stop| workshop.error(stop))?
        {
            if saved.elapsed() >= settings.checkpoint_every {
                checkpoint.save(&mut workshop)?;
                saved = Instant::now();
            }
            if plies > 0 {
                gauge.tell(Progress::Solved { material, metric, winner, plies });
            }
            gauge.advance(solver.share_done(&mut workshop).map_err(|stop| workshop.error(stop))?);
        }

        for content in to_write {
            write_file(&mut workshop, &settings.path(material, content), material, content)?;
        }
        *heap = workshop.into_heap();
    }
    checkpoint.remove();
    gauge.finish();
    Ok(())
}

/// Fills the shelves from the checkpoint, if there is one that can be used.
fn resume(
    solver: &Solver<'_>,
    workshop: &mut Workshop<'_>,
    checkpoint: &Checkpoint,
    job: &Job,
    gauge: &Gauge<'_>,
) -> Result<(), Error> {
    let material = job.material();
    match checkpoint.restore(workshop)? {
        Found::Nothing => {}
        Found::Unusable => gauge.tell(Progress::CheckpointUnusable { material }),
        Found::Restored => {
            let progress = solver.progress(workshop).map_err(|stop| workshop.error(stop))?;
            let (winner, plies) = progress.unwrap_or((Color::Red, 0));
            gauge.tell(Progress::Resumed { material, metric: job.metric(), winner, plies });
        }
    }
    Ok(())
}

/// Streams one of a solved table's files into its folder.
fn write_file(
    workshop: &mut Workshop<'_>,
    path: &Path,
    material: Material,
    content: Content,
) -> Result<(), Error> {
    let mut stopped = None;
    let written = store::write_atomically(path, |file| {
        let mut out = BufWriter::with_capacity(64 << 10, file);
        let output = workshop.write_file(TableFile { material, content }, &mut out);
        output.unwrap_or_else(|error| Err(io::Error::other(stopped.insert(error).to_string())))?;
        out.flush()
    });
    stopped.map_or(written, Err)
}
