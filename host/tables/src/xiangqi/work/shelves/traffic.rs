//! Counts of what has been paged, for the profile.

use std::fmt;
use std::time::{Duration, Instant};

use super::index::Packed;
use crate::units::BinaryBytes;

/// The bytes that went one way between the two forms.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    strings: u64,
    unpacked: u64,
    packed: u64,
    time: Duration,
}

impl Flow {
    fn add(&mut self, other: Self) {
        self.strings += other.strings;
        self.unpacked += other.unpacked;
        self.packed += other.packed;
        self.time += other.time;
    }

    pub fn count(&mut self, string: Packed, start: Instant) {
        let unpacked = string.length.into();
        let packed = string.extent.length.into();
        self.add(Self { strings: 1, unpacked, packed, time: start.elapsed() });
    }
}

impl fmt::Display for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [unpacked, packed] = [self.unpacked, self.packed].map(BinaryBytes);
        let seconds = self.time.as_secs_f64();
        write!(f, "{} strings, {unpacked} ({packed} packed), {seconds:.3} s", self.strings)
    }
}

/// What has been paged, each for the warm and for the cold shelves.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub(super) out: [Flow; 2],
    pub(super) back: [Flow; 2],
}

impl Traffic {
    pub fn merge(mut self, other: Self) -> Self {
        for kind in 0..2 {
            self.out[kind].add(other.out[kind]);
            self.back[kind].add(other.back[kind]);
        }
        self
    }
}

impl fmt::Display for Traffic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { out: [warm_out, cold_out], back: [warm_back, cold_back] } = self;
        write!(f, "warm out: {warm_out}\n  warm in:  {warm_back}\n")?;
        write!(f, "  cold out: {cold_out}\n  cold in:  {cold_back}")
    }
}
