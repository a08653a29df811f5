//! Running a plan's jobs: small tables side by side, large ones on all threads.

use std::collections::HashSet;
use std::sync::mpsc;

use super::Job;
use crate::xiangqi::work::Heap;
use crate::{Error, Material};

/// Calls `build` for each job, after those that it needs, on a thread pool of its own and with the
/// bytes that it may take. The jobs that run at one time stay within `threads` and `memory`. After
/// a failure none is started, and those that are running are left to finish.
///
/// The heap that a job leaves goes to the next one, as part of that one's bytes.
pub fn run(
    jobs: &[Job],
    threads: usize,
    memory: u64,
    build: impl Fn(&Job, u64, &mut Option<Heap>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let mut unfinished: HashSet<Material> = jobs.iter().map(Job::material).collect();
    let mut waiting: Vec<&Job> = jobs.iter().collect();
    let threads_of = |job: &Job| {
        job.estimate().threads_within(memory, job.useful_threads().min(threads as u64) as usize)
    };
    // A job waits for as much as it can use well, since paging costs more than waiting.
    let memory_of = |job: &Job| job.estimate().ample_grant(threads_of(job)).min(memory);
    let mut free = Share { threads, memory };
    // It lies in the free memory.
    let mut spare: Option<Heap> = None;
    let mut outcome = Ok(());
    let (finished, reports) = mpsc::channel();
    std::thread::scope(|scope| {
        loop {
            let can_start = |job: &&Job| {
                threads_of(job) <= free.threads
                    && memory_of(job) <= free.memory
                    && job.material().successors().all(|smaller| !unfinished.contains(&smaller))
            };
            let may_start = outcome.is_ok() && free.threads > 0;
            if let Some(next) = may_start.then(|| waiting.iter().position(can_start)).flatten() {
                let job = waiting.remove(next);
                let threads = threads_of(job);
                let fair_memory = free.memory / free.threads as u64 * threads as u64;
                let is_last = waiting.is_empty();
                let memory = if is_last { free.memory } else { memory_of(job).max(fair_memory) };
                let share = Share { threads, memory };
                free.threads -= share.threads;
                free.memory -= share.memory;
                let mut heap = spare.take().filter(|heap| heap.size() as u64 <= memory);
                let finished = finished.clone();
                let build = &build;
                scope.spawn(move || {
                    let work = || on_pool(job, threads, || build(job, memory, &mut heap));
                    // A panic is sent on too, or the loop would wait for this job for ever.
                    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
                    let _ = finished.send((job, share, heap, result));
                });
                continue;
            }
            let is_any_running = free.threads < threads;
            let Some((job, share, heap, result)) =
                is_any_running.then(|| reports.recv().ok()).flatten()
            else {
                return;
            };
            free.threads += share.threads;
            free.memory += share.memory;
            spare = spare.take().into_iter().chain(heap).max_by_key(Heap::size);
            unfinished.remove(&job.material());
            let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if outcome.is_ok() {
                outcome = result;
            }
        }
    });
    outcome
}

/// Some of the threads, and some bytes of the memory.
#[derive(Clone, Copy)]
struct Share {
    threads: usize,
    memory: u64,
}

fn on_pool(
    job: &Job,
    threads: usize,
    build: impl FnOnce() -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let refusal = |error| Error::NoResources {
        material: job.material(),
        source: std::io::Error::other(error),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(refusal)?.install(build)
}
