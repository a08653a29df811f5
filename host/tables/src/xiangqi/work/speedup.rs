//! How much quicker the measured work would be on many threads.
//!
//! The tasks of a pass are handed out in order, each to the thread that is free first, and the pass
//! ends with the last of them. All else takes as long as it did. Memory and disk are taken to keep up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::AddAssign;
use std::time::Duration;

/// The threads of the machine that is imagined.
pub const THREADS: usize = 32;

/// Less work than this is done before another thread would have woken.
pub const WORTH_SHARING: Duration = Duration::from_micros(150);

/// What some work would take on one thread, and on [`THREADS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Forecast {
    pub on_one: Duration,
    pub on_many: Duration,
}

impl Forecast {
    /// Work that no other thread can help with.
    pub fn serial(time: Duration) -> Self {
        Self { on_one: time, on_many: time }
    }

    /// A pass whose tasks took these times.
    pub fn shared(tasks: impl Iterator<Item = Duration>) -> Self {
        let mut free_at = BinaryHeap::from([Reverse(Duration::ZERO); THREADS]);
        let mut forecast = Self::default();
        for task in tasks {
            let end = free_at.pop().unwrap_or_default().0 + task;
            free_at.push(Reverse(end));
            forecast.on_one += task;
            forecast.on_many = forecast.on_many.max(end);
        }
        forecast.on_many = forecast.on_many.max(forecast.on_one.min(WORTH_SHARING));
        forecast
    }

    pub fn speed_up(&self) -> f64 {
        if self.on_many.is_zero() { 1.0 } else { self.on_one.div_duration_f64(self.on_many) }
    }
}

impl AddAssign for Forecast {
    fn add_assign(&mut self, next: Self) {
        self.on_one += next.on_one;
        self.on_many += next.on_many;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(seconds: impl IntoIterator<Item = u64>) -> Forecast {
        Forecast::shared(seconds.into_iter().map(Duration::from_secs))
    }

    #[test]
    fn few_tasks_a_late_long_task_and_serial_work_each_limit_the_gain() {
        assert_eq!(pass([1; 64]).speed_up(), 32.0);
        assert_eq!(pass([1; 33]).speed_up(), 16.5);
        assert_eq!(pass([1; 4]).speed_up(), 4.0);
        assert_eq!(pass([8].into_iter().chain([1; 32])).speed_up(), 5.0);
        assert_eq!(pass([1; 32].into_iter().chain([7])).on_many, Duration::from_secs(8));

        let mut forecast = pass([1; 32]);
        forecast += Forecast::serial(Duration::from_secs(1));
        assert_eq!(forecast.speed_up(), 16.5);
    }

    #[test]
    fn a_pass_that_is_over_before_a_thread_wakes_gains_nothing() {
        assert_eq!(Forecast::shared([Duration::from_micros(1); 100].into_iter()).speed_up(), 1.0);
        assert_eq!(pass([]).speed_up(), 1.0);
    }
}
