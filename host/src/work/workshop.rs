//! Running passes on the current thread pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use canju_core::xiangqi::work::{Desk, Host, Shelf, Stop, Tally, Task};
use memmap2::MmapMut;

use super::Budget;
use super::desk::ThreadDesk;
use super::pages::ReadAhead;
use super::shelves::Shelves;
use crate::{Error, Tablebase};

pub struct Shared<'a> {
    pub tables: &'a Tablebase,
    pub shelves: Shelves,
    failure: Mutex<Option<Error>>,
}

impl Shared<'_> {
    pub fn fail(&self, error: Error) -> Stop {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        Stop::Host
    }
}

#[derive(Default)]
struct Bench {
    room: Option<MmapMut>,
    pages: ReadAhead,
}

impl Bench {
    fn fit<'a>(
        &'a mut self,
        shared: &'a Shared<'a>,
        room: usize,
    ) -> Result<(ThreadDesk<'a>, &'a mut [u8]), Stop> {
        let map = match self.room.take() {
            Some(map) if map.len() >= room => map,
            _ => MmapMut::map_anon(room).or(Err(Stop::Memory))?,
        };
        let desk = ThreadDesk { shared, slots: Vec::new(), pages: &mut self.pages };
        Ok((desk, &mut self.room.insert(map)[..room]))
    }
}

/// The [`Host`] of work on one table. It runs passes on the current rayon pool.
pub struct Workshop<'a> {
    shared: Shared<'a>,
    benches: Vec<Bench>,
}

impl<'a> Workshop<'a> {
    /// A workshop with empty shelves, which reads finished tables from `tables`.
    pub fn new(tables: &'a Tablebase, _budget: Budget) -> Self {
        let shared = Shared { tables, shelves: Shelves::default(), failure: Mutex::default() };
        Self { shared, benches: vec![Bench::default()] }
    }

    /// The error for work that ended early.
    pub fn error(&self, stop: Stop) -> Error {
        let failure = self.shared.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        match (stop, failure) {
            (Stop::Damaged(file, damage), _) => {
                match self.shared.tables.file(file.material, file.content) {
                    Ok(file) => file.blame(damage),
                    Err(error) => error,
                }
            }
            (_, Some(error)) => error,
            (_, None) => Error::NoSuchTable(stop.to_string()),
        }
    }
}

impl Host for Workshop<'_> {
    fn pass(
        &mut self,
        _name: &'static str,
        tasks: usize,
        room: usize,
        task: &Task<'_>,
    ) -> Result<Tally, Stop> {
        let threads = if tasks <= 2 { 1 } else { rayon::current_num_threads().min(tasks) };
        self.benches.resize_with(threads.max(self.benches.len()), Bench::default);
        let next = AtomicUsize::new(0);
        let shared = &self.shared;
        let work = |bench: &mut Bench| {
            let (mut desk, room) = bench.fit(shared, room)?;
            let mut tally = Tally::NONE;
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number >= tasks {
                    return Ok(tally);
                }
                let report = task(number, &mut desk, room);
                tally = tally.merge(report.inspect_err(|_| next.store(tasks, Ordering::Relaxed))?);
                desk.slots.clear();
            }
        };
        let mut reports = vec![Ok(Tally::NONE); threads];
        rayon::in_place_scope(|scope| {
            let mut workers = self.benches.iter_mut().zip(&mut reports);
            let own = workers.next();
            for (bench, report) in workers {
                scope.spawn(|_| *report = work(bench));
            }
            if let Some((bench, report)) = own {
                *report = work(bench);
            }
        });
        reports.into_iter().try_fold(Tally::NONE, |all, report| Ok(all.merge(report?)))
    }

    fn alone(
        &mut self,
        _name: &'static str,
        room: usize,
        step: &mut dyn FnMut(&mut dyn Desk, &mut [u8]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut desk, room) = self.benches[0].fit(&self.shared, room)?;
        step(&mut desk, room)
    }

    fn clear(&mut self, shelf: Shelf) {
        self.shared.shelves.clear(shelf);
    }
}
