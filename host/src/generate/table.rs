//! Building one table: each colour's run in turn, with checkpoints, and then the files.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::Instant;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::old_solve as solve;

use super::checkpoint::{Checkpoint, Finished};
use super::progress::{Gauge, Meter};
use super::{Generator, Job, Progress, Run, plan};
use crate::{Color, Error, Tablebase, store};

/// Keeps other processes from building the same table. It only saves work, since they would
/// write the same bytes; so a file system without locks does no harm.
struct Claim {
    path: PathBuf,
    _file: File,
}

impl Claim {
    fn new(generator: &Generator<'_>, job: &Job, gauge: &Gauge<'_>) -> Result<Self, Error> {
        let dir = &generator.dir;
        fs::create_dir_all(dir).map_err(Error::io("create the folder", dir))?;
        let path = dir.join(format!(".{}.{}.lock", job.material(), generator.metric));
        let file = File::options().append(true).read(true).create(true).open(&path);
        let file = file.map_err(Error::io("write in", dir))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            gauge.tell(Progress::Waiting { material: job.material() });
            let _ = file.lock();
        }
        Ok(Self { path, _file: file })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// A guess at how much of a table is done. Red is the stronger side, and its run the longer; and
/// most of a run's work lies in its first few dozen plies.
fn fraction(winner: Color, plies: u32) -> f64 {
    let run = 0.15 + 0.85 * f64::from(plies) / f64::from(plies + 25);
    if winner == Color::Red { 0.8 * run } else { 0.8 + 0.15 * run }
}

pub fn build(
    generator: &Generator<'_>,
    tables: &Tablebase,
    job: &Job,
    meter: &Meter<'_>,
) -> Result<(), Error> {
    let (material, mut gauge) = (job.material(), meter.gauge(job));
    gauge.advance(0.0);
    let _claim = Claim::new(generator, job, &gauge)?;
    let (dir, metric, layout) = (&generator.dir, generator.metric, Layout::new(material)?);
    let checkpoint = Checkpoint::new(dir, &layout, metric);
    if !plan::is_built(tables, material, metric)? {
        let runs = solve_both(generator, tables, &layout, &checkpoint, &mut gauge)?;
        if !plan::is_there(tables.results(material))? {
            let of = |winner: Color, row| solve::won_and_lost(&runs[winner as usize].results, row);
            let rows = |row, turn: Color| match &runs[..] {
                [red] => [solve::swapped_wins(&layout, &red.results, row), of(!turn, row)[1]],
                _ => [of(turn, row)[0], of(!turn, row)[1]],
            };
            store::write_results(dir, &layout, &rows)?;
        }
        let parts: Vec<_> = runs.into_iter().map(|run| run.distances).collect();
        store::write_distances(dir, &layout, metric, &parts)?;
    }
    checkpoint.remove();
    gauge.finish();
    Ok(())
}

fn solve_both(
    generator: &Generator<'_>,
    tables: &Tablebase,
    layout: &Layout,
    checkpoint: &Checkpoint<'_>,
    gauge: &mut Gauge<'_>,
) -> Result<Vec<Finished>, Error> {
    let material = layout.material();
    let (mut runs, mut unfinished) = match checkpoint.open() {
        Ok(Some((runs, unfinished))) => (runs, Some(unfinished)),
        Ok(None) => (Vec::new(), None),
        Err(_) => {
            gauge.tell(Progress::CheckpointUnusable { material });
            (Vec::new(), None)
        }
    };
    let mut saved = Instant::now();
    for &winner in &plan::winners(material)[runs.len()..] {
        let mut run = Run::new(tables, &generator.dir, layout, winner, generator.metric)?;
        if let Some(unfinished) = unfinished.take() {
            unfinished.restore(&mut run)?;
            gauge.tell(Progress::Resumed { material, winner, plies: run.plies() });
        }
        while run.step()? {
            if saved.elapsed() >= generator.checkpoint_every {
                checkpoint.save(&runs, &mut run)?;
                saved = Instant::now();
            }
            gauge.tell(Progress::Solved { material, winner, plies: run.plies() });
            gauge.advance(fraction(winner, run.plies()));
        }
        let (distances, results) = run.finish();
        runs.push(Finished { distances, results });
    }
    Ok(runs)
}
