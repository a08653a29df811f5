//! Threads that are kept for one kind of work, so that it holds up no other.

use std::io;
use std::sync::Arc;

use hyper::StatusCode;
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

use super::reply::Refusal;

pub(super) struct Lane {
    pool: rayon::ThreadPool,
    /// One for each request that is being received, waits or runs.
    places: Semaphore,
    /// One for each that runs. The others wait here, where they end with their connections.
    turns: Arc<Semaphore>,
}

/// The right to wait in a [`Lane`].
pub(super) struct Place<'a> {
    lane: &'a Lane,
    _permit: SemaphorePermit<'a>,
}

impl Lane {
    /// A lane that runs `at_once` jobs on its threads, and takes in at most `places` requests.
    pub fn new(threads: usize, at_once: usize, places: usize) -> io::Result<Self> {
        // A job that panics sends no answer, which its request then reports.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
        Ok(Self {
            pool: pool.build().map_err(io::Error::other)?,
            places: Semaphore::new(places),
            turns: Arc::new(Semaphore::new(at_once)),
        })
    }

    /// A place, unless the lane is full.
    pub fn enter(&self) -> Result<Place<'_>, Refusal> {
        let reason = "the server has too much such work waiting: try again soon";
        let permit = self.places.try_acquire();
        let permit = permit.map_err(|_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, reason))?;
        Ok(Place { lane: self, _permit: permit })
    }
}

impl Place<'_> {
    /// Waits for a turn, and runs a job.
    pub async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = self.lane.turns.clone().acquire_owned().await;
        let (finish, finished) = oneshot::channel();
        self.lane.pool.spawn(move || {
            let _turn = turn;
            let _ = finish.send(job());
        });
        finished.await.map_err(|_| Refusal::bug())?
    }
}
