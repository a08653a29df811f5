//! Checking the values that an answer takes from a file in GNU Backgammon's format.
//!
//! Such a file has no checksums, but each value follows from those of its successors. A changed bit
//! in either shows as a difference.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use canju_core::bearoff::gnubg::Contents;
use canju_core::bearoff::pass::check;
use canju_core::file::{Damage, ReadError};

use super::positioned::Positioned;
use super::{Board, Equities, Goal, Side};
use crate::store::Kept;

type Failure = ReadError<io::Error>;

/// How far a mean number of rolls may be from what its successors give. A weight that has changed
/// spoils its distribution's sum, so this need only show a run that was read from the wrong place.
const TOLERANCE: f64 = 0.002;

/// The values whose marks are kept together.
const GROUP: u64 = 512;

/// Which of some values have been checked. Once the cache is full, no more are remembered.
#[derive(Debug)]
pub(super) struct Marks(Kept<[AtomicU64; GROUP as usize / 64]>);

impl Marks {
    pub(super) fn new(values: u64) -> Self {
        Self(Kept::new(values.div_ceil(GROUP)))
    }

    #[inline(always)]
    fn word(&self, index: u64) -> Option<&AtomicU64> {
        Some(&self.0.get((index / GROUP) as usize)?[(index % GROUP / 64) as usize])
    }

    /// Runs a value's check, unless it has passed before.
    #[inline(always)]
    pub(super) fn once(
        &self,
        index: u64,
        check: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let bit = 1 << (index % 64);
        if self.word(index).is_none_or(|word| word.load(Relaxed) & bit == 0) {
            check()?;
            self.0.keep((index / GROUP) as usize, || Some(Default::default()));
            self.word(index).map(|word| word.fetch_or(bit, Relaxed));
        }
        Ok(())
    }
}

fn require(follows: bool) -> Result<(), Failure> {
    if follows {
        Ok(())
    } else {
        Err(Damage::Malformed("value of a position, which does not follow from its successors")
            .into())
    }
}

#[cold]
pub(super) fn equities(
    table: &Contents,
    file: &Positioned,
    board: &Board,
    found: &Equities,
) -> Result<(), Failure> {
    let read = |board: &Board| {
        Ok::<_, Failure>(table.equities(file, board)?.ok_or(Damage::Truncated)?.fields())
    };
    let fields = table.shape.pairs().1 / 2;
    require(check::two_sided_record(board, read)?[..fields] == found.fields()[..fields])
}

#[cold]
pub(super) fn distribution(
    table: &Contents,
    file: &Positioned,
    goal: Goal,
    side: &Side,
) -> Result<(), Failure> {
    let read = |side: &Side| match table.moments(file, goal, side)? {
        Some(moments) => Ok::<_, Failure>(moments.mean.into()),
        None => Ok(table.distribution(file, goal, side)?.ok_or(Damage::Truncated)?.mean()),
    };
    let mut means = HashMap::new();
    let mean = |index: u32, side: &Side| match means.get(&index) {
        Some(&mean) => Ok(mean),
        None => read(side).inspect(|&mean| _ = means.insert(index, mean)),
    };
    require((check::mean_rolls(&table.shape, goal, side, mean)? - read(side)?).abs() <= TOLERANCE)
}
