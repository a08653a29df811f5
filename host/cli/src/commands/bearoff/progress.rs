//! Progress on standard error: a bar on a terminal, and elsewhere a line now and then.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::commands::output::remark;

/// The bar is cleared when this is dropped.
pub(super) struct Progress {
    name: String,
    bar: ProgressBar,
    /// When the last line was written, and the percentage in it; `None` on a terminal.
    last_line: Option<Mutex<(Instant, u64)>>,
}

impl Progress {
    const STEPS: u64 = 1000;

    pub(super) fn new(name: String) -> Self {
        let bar = ProgressBar::new(Self::STEPS).with_prefix(name.clone());
        if let Ok(style) = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {eta}") {
            bar.set_style(style);
        }
        let last_line = (!io::stderr().is_terminal()).then(|| Mutex::new((Instant::now(), 0)));
        Self { name, bar, last_line }
    }

    pub(super) fn show(&self, done: u64, total: u64) {
        let Some(last_line) = &self.last_line else {
            return self.bar.set_position(done * Self::STEPS / total);
        };
        let (Ok(mut last), percent) = (last_line.try_lock(), done * 100 / total) else { return };
        if percent >= last.1 + 10 && last.0.elapsed() > Duration::from_millis(250) {
            *last = (Instant::now(), percent);
            remark(format_args!("{}: {percent}%", self.name));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
