//! Running passes on the current thread pool, within a grant of memory.

mod pass;

use std::io::{self, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use canju_core::xiangqi::codec;
use canju_core::xiangqi::work::{Host, LoneTask, Needs, Shelf, Stop, TableFile, Tally, Task};

use super::desk::{Bench, Shared};
use super::estimate::Division;
use super::profile::{Profile, Times};
use super::shelves::{Chore, Fault, Heap, Shelves, Tools};
use super::speedup::Forecast;
use super::{Budget, Estimate, Grant, Limits, lock};
use crate::units::BinaryBytes;
use crate::{Error, Material, Rules, Tablebase, machine};
use pass::{Pass, Work};

/// A chore on fewer blocks is done before another thread would have woken.
const BLOCKS_WORTH_SHARING: u64 = 400;

/// The [`Host`] of work on one table. It runs passes on the current rayon pool.
///
/// If the environment variable `CANJU_PROFILE` is set, it prints at its end where the time and the
/// memory went.
pub struct Workshop<'a> {
    shared: Shared<'a>,
    /// One for each thread. The first is the caller's.
    benches: Vec<Bench>,
    division: Division,
    material: Option<Material>,
    cancelled: Option<&'a AtomicBool>,
    profile: Profile,
    /// It comes last, and so is dropped after all that was allocated.
    _leftovers: Leftovers,
}

/// Has the allocator give back what it has kept, which would count against the next table's budget.
struct Leftovers;

impl Drop for Leftovers {
    fn drop(&mut self) {
        machine::release_freed_memory();
    }
}

impl<'a> Workshop<'a> {
    /// A workshop with empty shelves, which reads finished tables from `tables`. It does not know
    /// what the work needs, so it refuses none: [`Tablebase::workshop`] does.
    pub fn new(tables: &'a Tablebase, budget: Budget) -> Self {
        let limits = Limits::new(&budget, tables.path());
        let estimate = Estimate::new(Needs::default());
        Self::within(tables, None, &estimate, &limits.grant(limits.workshop_memory(), &estimate))
    }

    /// A workshop that has the whole budget, or the reason why the work does not fit in that.
    /// It leaves `beside` bytes to the caller.
    pub(crate) fn admit(
        tables: &'a Tablebase,
        budget: &Budget,
        material: Material,
        needs: Needs,
        beside: u64,
    ) -> Result<Self, Error> {
        let limits = Limits::new(budget, tables.path());
        let estimate = Estimate::new(needs).beside(beside);
        limits.admit(material, &estimate, 0)?;
        limits.try_scratch()?;
        let grant = limits.grant(limits.workshop_memory() - beside, &estimate);
        Ok(Self::within(tables, Some(material), &estimate, &grant))
    }

    pub(crate) fn within(
        tables: &'a Tablebase,
        material: Option<Material>,
        estimate: &Estimate,
        grant: &Grant,
    ) -> Self {
        let division = estimate.divide(grant, rayon::current_num_threads());
        let shelves = Shelves::new(&division, grant.scratch.clone());
        Self {
            shared: Shared { tables, shelves, fault: Mutex::default() },
            benches: (0..division.threads)
                .map(|_| Bench::new(Tools::new(division.method)))
                .collect(),
            division,
            material,
            cancelled: None,
            profile: Profile::new(),
            _leftovers: Leftovers,
        }
    }

    /// Starts with the memory that an earlier workshop has [left](Self::into_heap), if that fits.
    /// The system clears each page that it gives anew, which can take a tenth of a table's time.
    pub(crate) fn reuse(&mut self, heap: Heap) {
        let Division { rest, foreseen_rooms, index, largest_heap, .. } = self.division;
        if heap.size() as u64 <= largest_heap.min(rest.saturating_sub(foreseen_rooms + index)) {
            self.shared.shelves.adopt(heap);
        }
    }

    /// Ends the work, and keeps the memory of its shelves if another can use that.
    pub(crate) fn into_heap(self) -> Option<Heap> {
        Some(self.shared.shelves.heap()).filter(Heap::is_worth_keeping)
    }

    /// Has every pass stop soon after the flag is set.
    pub(crate) fn cancel_on(&mut self, flag: Option<&'a AtomicBool>) {
        self.cancelled = flag;
    }

    /// The error for work that ended early.
    pub fn error(&self, stop: Stop) -> Error {
        if let Stop::Damaged(file, damage) = stop {
            let opened = self.shared.tables.file(file.material, file.content);
            return opened.map_or_else(|error| error, |file| file.blame(damage));
        }
        match (lock(&self.shared.fault).take(), self.material) {
            (Some(fault), _) => self.explain(fault),
            (None, Some(material)) => Error::Stopped(format!("{material}: {stop}")),
            (None, None) => Error::Stopped(stop.to_string()),
        }
    }

    fn explain(&self, fault: Fault) -> Error {
        match (fault, self.material) {
            (Fault::Other(error), _) => *error,
            (Fault::NoMemory(source), Some(material)) => Error::NoResources { material, source },
            (Fault::NoMemory(source), None) => {
                Error::io("get the memory to work on", self.shared.tables.path())(source)
            }
        }
    }

    /// Writes one of a table's files, whose sections lie on the shelves. The inner error is the
    /// output's.
    pub(crate) fn write_file(
        &mut self,
        file: TableFile,
        out: &mut dyn Write,
    ) -> Result<io::Result<()>, Error> {
        let mut output = Ok(());
        let streamed = codec::write_file(self, file.material, file.content, &mut |bytes| {
            output = out.write_all(bytes);
            if output.is_ok() { Ok(()) } else { Err(Stop::Host) }
        });
        match streamed {
            Err(stop) if output.is_ok() => Err(self.error(stop)),
            _ => Ok(output),
        }
    }

    /// Writes out all that lies on the shelves.
    pub(crate) fn save(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let saved = self.shared.shelves.save(self.benches[0].tools.get_mut(), out);
        saved.unwrap_or_else(|fault| Err(io::Error::other(self.explain(fault))))
    }

    /// Fills empty shelves with what was [saved](Self::save). The inner error is the input's.
    pub(crate) fn restore(&mut self, input: &mut dyn Read) -> Result<io::Result<()>, Error> {
        let restored = self.shared.shelves.restore(self.benches[0].tools.get_mut(), input);
        restored.map_err(|fault| self.explain(fault))
    }

    /// Leaves the heap what is not taken by the rooms, once `threads` of them have `room` bytes.
    fn make_way(&mut self, threads: usize, room: usize) -> Result<(), Stop> {
        if room as u64 > self.division.rooms {
            let more = BinaryBytes(2 * (room as u64 - self.division.rooms));
            let reason = format!("it takes more than was foreseen: add {more} to its memory");
            let source = io::Error::new(io::ErrorKind::OutOfMemory, reason);
            return Err(self.shared.fail(Fault::NoMemory(source)));
        }
        let wanted = |number| if number < threads { room } else { 0 };
        let kept =
            self.benches.iter().enumerate().map(|(number, it)| it.room().max(wanted(number)));
        let are_too_large = kept.sum::<usize>() as u64 > self.division.rooms;
        let mut rooms = 0;
        for (number, bench) in self.benches.iter_mut().enumerate() {
            let wanted = wanted(number);
            if are_too_large || self.profile.has_outlived(bench.room(), wanted) {
                bench.free_room();
            }
            rooms += bench.room().max(wanted) as u64;
        }
        // A heap that has to shrink is emptied, so the rooms that were foreseen are always set aside.
        let for_shelves =
            self.division.rest.saturating_sub(rooms.max(self.division.foreseen_rooms));
        if let Some(chore) = self.shared.shelves.tidy(for_shelves) {
            self.do_chore(chore)?;
        }
        self.shared.shelves.reclaiming().map_or(Ok(()), |chore| self.do_chore(chore))
    }

    /// Does a chore, on all threads if it is large. It takes no room, and is never cancelled.
    fn do_chore(&mut self, chore: Chore) -> Result<(), Stop> {
        if chore.blocks < BLOCKS_WORTH_SHARING {
            let tools = self.benches[0].tools.get_mut();
            let done = (0..chore.tasks())
                .try_for_each(|task| self.shared.shelves.do_task(tools, &chore, task));
            done.map_err(|fault| self.shared.fail(fault))?;
        } else {
            let start = Instant::now();
            let work: &Work<'_> = &|task, desk, _| desk.do_task(&chore, task).map(|()| Tally::NONE);
            let pass = Pass::new(&self.shared, chore.tasks(), 0, work, None);
            let (report, forecast) =
                run(pass, &mut self.benches, &self.profile, chore.name(), start);
            self.record(chore.name(), 0, start.elapsed(), forecast);
            report?;
        }
        self.shared.shelves.end(chore);
        Ok(())
    }

    /// Notes how long the threads have worked.
    fn record(&mut self, name: &'static str, room: usize, elapsed: Duration, forecast: Forecast) {
        let busy = self.benches.iter_mut().map(|bench| std::mem::take(&mut bench.busy)).sum();
        self.profile.record(name, room, Times { busy, elapsed, forecast }, &self.shared.shelves);
    }
}

impl Tablebase {
    /// A host for work on a whole table, within the budget. Work that cannot fit is refused.
    pub fn workshop(&self, material: Material, needs: Needs) -> Result<Workshop<'_>, Error> {
        Workshop::admit(self, self.budget(), material, needs, 0)
    }

    /// The most bytes that the process may take for work on whole tables, as the machine is now.
    pub fn memory_limit(&self) -> u64 {
        Limits::new(self.budget(), self.path()).memory()
    }
}

impl Host for Workshop<'_> {
    fn rules(&self) -> Rules {
        self.shared.tables.rules()
    }

    fn pass(
        &mut self,
        name: &'static str,
        tasks: usize,
        room: usize,
        task: &Task<'_>,
    ) -> Result<Tally, Stop> {
        let rooms_that_fit = self.division.rooms.checked_div(room as u64).unwrap_or(u64::MAX);
        let threads = rooms_that_fit.min(self.benches.len().min(tasks) as u64).max(1) as usize;
        self.make_way(threads, room)?;
        let start = Instant::now();
        let work: &Work<'_> = &|number, desk, room| task(number, desk, room);
        let pass = Pass::new(&self.shared, tasks, room, work, self.cancelled);
        let (report, forecast) =
            run(pass, &mut self.benches[..threads], &self.profile, name, start);
        self.record(name, room, start.elapsed(), forecast);
        report
    }

    fn alone(
        &mut self,
        name: &'static str,
        room: usize,
        step: &mut LoneTask<'_>,
    ) -> Result<(), Stop> {
        self.make_way(1, room)?;
        let start = Instant::now();
        let prepared = self.benches[0].prepare(&self.shared, room);
        let report = prepared.and_then(|(mut desk, room)| step(&mut desk, room));
        let elapsed = start.elapsed();
        self.benches[0].busy = elapsed;
        self.record(name, room, elapsed, Forecast::serial(elapsed));
        report
    }

    fn clear(&mut self, shelf: Shelf) {
        let cleared = self.do_chore(self.shared.shelves.clearing(shelf));
        debug_assert!(cleared.is_ok());
    }
}

/// Runs a pass that was begun at `start`, and says what it would take on many threads.
fn run(
    mut pass: Pass<'_>,
    benches: &mut [Bench],
    profile: &Profile,
    name: &str,
    start: Instant,
) -> (Result<Tally, Stop>, Forecast) {
    let mut forecast = Forecast::serial(start.elapsed());
    if profile.is_wanted() {
        pass.time_tasks();
    }
    let report = pass.run(benches, profile.latest(name).unwrap_or(Duration::MAX));
    forecast += pass.forecast();
    (report, forecast)
}

impl Drop for Workshop<'_> {
    fn drop(&mut self) {
        let traffic = self.benches.iter_mut().map(|bench| bench.tools.get_mut().traffic);
        self.profile.print(self.material, &self.division, &self.shared.shelves, traffic.collect());
    }
}
