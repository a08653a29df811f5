//! Running a plan's jobs: small tables side by side, large ones on all threads.

use std::collections::HashSet;
use std::sync::mpsc;

use super::Job;
use crate::{Error, Material};

/// Calls `build` for each job, after those that it needs, on a thread pool of its own. The jobs
/// that run at one time stay within `threads` and `memory`. After a failure none is started, and
/// those that are running are left to finish.
pub fn run(
    jobs: &[Job],
    threads: usize,
    memory: u64,
    build: impl Fn(&Job) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let mut unfinished: HashSet<Material> = jobs.iter().map(Job::material).collect();
    let mut waiting: Vec<&Job> = jobs.iter().collect();
    let share = |job: &Job| job.useful_threads().min(threads as u64) as usize;
    let (mut free_threads, mut free_memory, mut outcome) = (threads, memory, Ok(()));
    let (finished, reports) = mpsc::channel();
    std::thread::scope(|scope| {
        loop {
            let can_start = |job: &&Job| {
                share(job) <= free_threads
                    && job.memory() <= free_memory
                    && job.material().successors().all(|smaller| !unfinished.contains(&smaller))
            };
            if let Some(next) = waiting.iter().position(can_start).filter(|_| outcome.is_ok()) {
                let (job, finished, build) = (waiting.remove(next), finished.clone(), &build);
                free_threads -= share(job);
                free_memory -= job.memory();
                scope.spawn(move || {
                    // A panic is sent on too, or the loop would wait for this job for ever.
                    let work = std::panic::AssertUnwindSafe(|| on_pool(job, share(job), build));
                    let _ = finished.send((job, std::panic::catch_unwind(work)));
                });
                continue;
            }
            let Some((job, result)) =
                (free_threads < threads).then(|| reports.recv().ok()).flatten()
            else {
                return;
            };
            free_threads += share(job);
            free_memory += job.memory();
            unfinished.remove(&job.material());
            let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if outcome.is_ok() {
                outcome = result;
            }
        }
    });
    outcome
}

fn on_pool(
    job: &Job,
    threads: usize,
    build: &(impl Fn(&Job) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let refusal = |error| Error::NoResources {
        material: job.material(),
        source: std::io::Error::other(error),
    };
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(refusal)?
        .install(|| build(job))
}
