//! What the passes so far have taken. It guides the next ones, and `CANJU_PROFILE` prints it.

use std::collections::BTreeMap;
use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::ops::AddAssign;
use std::time::{Duration, Instant};

use canju_core::xiangqi::work::Shelf;

use super::estimate::Division;
use super::shelves::{Census, Shelves, Traffic};
use super::speedup::{Forecast, THREADS};
use crate::Material;
use crate::units::BinaryBytes;

/// A room is kept for this many passes after the last one that used half of it.
const ROOM_LIFE: u64 = 200;

/// What one pass took, or several.
#[derive(Clone, Copy, Default)]
pub struct Times {
    /// The time of all threads together.
    pub busy: Duration,
    pub elapsed: Duration,
    pub forecast: Forecast,
}

impl AddAssign for Times {
    fn add_assign(&mut self, next: Self) {
        self.busy += next.busy;
        self.elapsed += next.elapsed;
        self.forecast += next.forecast;
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [busy, elapsed, on_many] =
            [self.busy, self.elapsed, self.forecast.on_many].map(|time| time.as_secs_f64());
        write!(f, "{busy:10.3}{elapsed:10.3}{on_many:10.3}{:10.1}", self.forecast.speed_up())
    }
}

/// All passes of one name.
struct Kind {
    name: &'static str,
    count: u64,
    times: Times,
    /// The time of all threads together in the latest pass.
    latest: Duration,
    room: usize,
}

/// The most that the shelves have been seen to hold.
#[derive(Default)]
struct Peaks {
    by_shelf: BTreeMap<Shelf, Census>,
    warm: u64,
    all: Census,
}

pub struct Profile {
    start: Instant,
    kinds: Vec<Kind>,
    passes: u64,
    /// For each number of bits, the latest pass whose room took at least that many to write down.
    room_used: [u64; usize::BITS as usize + 1],
    /// These are taken only if the profile is to be printed.
    peaks: Option<Peaks>,
    /// Counting is slow, so it is put off until its cost is a small share of the time.
    next_census: Instant,
    /// The time that counting has taken, which is no part of the work.
    counting: Duration,
}

fn bits(room: usize) -> usize {
    (usize::BITS - room.leading_zeros()) as usize
}

impl Profile {
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            kinds: Vec::new(),
            passes: 0,
            room_used: [0; _],
            peaks: std::env::var_os("CANJU_PROFILE").map(|_| Peaks::default()),
            next_census: Instant::now(),
            counting: Duration::ZERO,
        }
    }

    /// Whether it is to be printed.
    pub fn is_wanted(&self) -> bool {
        self.peaks.is_some()
    }

    /// How long the threads together worked in the latest pass of this name.
    pub fn latest(&self, name: &str) -> Option<Duration> {
        self.kinds.iter().find(|kind| kind.name == name).map(|kind| kind.latest)
    }

    /// Whether a room is far larger than the one `wanted` now, and than any that was of late.
    pub fn has_outlived(&self, room: usize, wanted: usize) -> bool {
        wanted < room / 2 && self.room_used[bits(room / 2)] + ROOM_LIFE < self.passes
    }

    pub fn record(&mut self, name: &'static str, room: usize, times: Times, shelves: &Shelves) {
        match self.kinds.iter_mut().find(|kind| kind.name == name) {
            Some(kind) => {
                kind.count += 1;
                kind.times += times;
                kind.latest = times.busy;
                kind.room = kind.room.max(room);
            }
            None => self.kinds.push(Kind { name, count: 1, times, latest: times.busy, room }),
        }
        self.passes += 1;
        self.room_used[..=bits(room)].fill(self.passes);

        if let Some(peaks) = &mut self.peaks
            && let now = Instant::now()
            && now >= self.next_census
        {
            peaks.raise(shelves);
            self.next_census = now + 50 * now.elapsed();
            self.counting += now.elapsed();
        }
    }

    /// Prints the profile on standard error, if that was asked for.
    pub fn print(
        &mut self,
        material: Option<Material>,
        division: &Division,
        shelves: &Shelves,
        traffic: Vec<Traffic>,
    ) {
        let Some(peaks) = self.peaks.take() else { return };
        let title = material.map_or("a table".into(), |material| material.to_string());
        let seconds = self.start.elapsed().as_secs_f64();
        let mut text =
            format!("profile of {title}: {seconds:.3} s, threads: {}\n", division.threads);
        let traffic = traffic.into_iter().fold(Traffic::default(), Traffic::merge);
        let _ = self.write_passes(&mut text);
        let _ = writeln!(text, "  {traffic}\n  {shelves}");
        let _ = peaks.write(&mut text);
        // One write, since other tables may be printing theirs.
        let _ = std::io::stderr().write_all(text.as_bytes());
    }

    fn write_passes(&mut self, text: &mut String) -> fmt::Result {
        self.kinds.sort_by_key(|kind| std::cmp::Reverse(kind.times.busy));
        let on_many = format!("on {THREADS}");
        let headings = ["busy s", "elapsed", &on_many, "speed-up"].map(|it| format!("{it:>10}"));
        writeln!(text, "  {:28}{:>8}{}{:>12}", "pass", "count", headings.concat(), "room")?;
        let mut all = Times::default();
        for Kind { name, count, times, room, .. } in &self.kinds {
            let room = BinaryBytes(*room as u64).to_string();
            writeln!(text, "  {name:28}{count:8}{times}{room:>12}")?;
            all += *times;
        }
        let rest = self.start.elapsed().saturating_sub(all.elapsed + self.counting);
        let between = Times { busy: rest, elapsed: rest, forecast: Forecast::serial(rest) };
        writeln!(text, "  {:36}{between}", "between passes")?;
        all += between;
        writeln!(text, "  {:28}{:8}{all}", "all", self.passes)?;
        writeln!(text, "  predicted speed-up on {THREADS} threads: {:.1}", all.forecast.speed_up())
    }
}

impl Peaks {
    fn raise(&mut self, shelves: &Shelves) {
        let mut all = Census::default();
        let mut warm = 0;
        for (shelf, census) in shelves.census() {
            all.bytes += census.bytes;
            all.keys += census.keys;
            warm += if shelf.is_cold() { 0 } else { census.bytes };
            self.by_shelf.entry(shelf).or_default().raise(census);
        }
        self.all.raise(all);
        self.warm = self.warm.max(warm);
    }

    fn write(&self, text: &mut String) -> fmt::Result {
        let [all, warm] = [self.all.bytes, self.warm].map(BinaryBytes);
        writeln!(text, "  most seen on the shelves: {all} in {} keys; warm {warm}", self.all.keys)?;
        let large = self.by_shelf.iter().filter(|(_, peak)| peak.bytes > self.all.bytes / 100);
        for (shelf, Census { bytes, keys }) in large {
            let kind = if shelf.is_cold() { "cold" } else { "warm" };
            writeln!(
                text,
                "    {kind} {}: {} in {keys} keys",
                shelf.number(),
                BinaryBytes(*bytes)
            )?;
        }
        Ok(())
    }
}
