//! Telling how far a proof has come.

use crate::xiangqi::Rules;
use crate::xiangqi::work::{Host, LoneTask, Shelf, Stop, Tally, Task};

/// Is told what share of a proof is done.
pub type Observer<'a> = dyn Fn(f64) + Sync + 'a;

/// A host that reports on the passes which another one runs.
pub struct Meter<'a> {
    host: &'a mut dyn Host,
    observer: &'a Observer<'a>,
    /// The share that is done, and that which will be at the end of this stage.
    done: f64,
    until: f64,
    /// About how many passes the stage takes.
    passes: u32,
}

impl<'a> Meter<'a> {
    pub fn new(host: &'a mut dyn Host, observer: &'a Observer<'a>) -> Self {
        Self { host, observer, done: 0.0, until: 0.0, passes: 1 }
    }

    /// Starts a stage. Each pass is taken to do one part in `passes` of what is left of it.
    pub fn stage(&mut self, until: f64, passes: u32) {
        (self.done, self.until, self.passes) = (self.until, until, passes);
    }
}

impl Host for Meter<'_> {
    fn pass(
        &mut self,
        name: &'static str,
        tasks: usize,
        room: usize,
        task: &Task<'_>,
    ) -> Result<Tally, Stop> {
        /// Each pass reports about so often.
        const REPORTS: usize = 64;
        let Self { observer, done, .. } = *self;
        let share = (self.until - done) / f64::from(self.passes);
        self.done += share;
        self.host.pass(name, tasks, room, &|number, desk, room| {
            if number.is_multiple_of(REPORTS.max(tasks / REPORTS)) {
                observer(done + share * number as f64 / tasks as f64);
            }
            task(number, desk, room)
        })
    }

    fn alone(
        &mut self,
        name: &'static str,
        room: usize,
        step: &mut LoneTask<'_>,
    ) -> Result<(), Stop> {
        self.host.alone(name, room, step)
    }

    fn clear(&mut self, shelf: Shelf) {
        self.host.clear(shelf);
    }

    fn rules(&self) -> Rules {
        self.host.rules()
    }
}
