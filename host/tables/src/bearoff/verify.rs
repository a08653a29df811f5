//! Proving a bearoff file: every value must follow from those that the file gives its successors.
//!
//! Every play lowers the index and the positions at the goal are checked too, so by induction the
//! whole table is right. The plays are enumerated one by one, which the generator never does.

use std::convert::Infallible;
use std::io;
use std::ops::Range;

use canju_core::bearoff::file;
use canju_core::bearoff::gnubg::{self, Form};
use canju_core::bearoff::pass::{Exact, Moments, Value, check};
use canju_core::file::{Damage, PAGE_SIZE, Page, Pages, ReadError};
use rayon::prelude::*;

use super::table::{Storage, blame};
use super::two_sided::SuccessorLists;
use super::work::{filled, values};
use super::{Distribution, Goal, Shape, Side, Table};
use crate::Error;

/// The indexes that a thread takes at a time.
const CHUNK: usize = 2048;

/// Why a table is wrong.
enum Fault {
    Unreadable(Damage),
    Value(String),
}

impl From<ReadError<Infallible>> for Fault {
    fn from(ReadError::Damaged(damage): ReadError<Infallible>) -> Self {
        Self::Unreadable(damage)
    }
}

/// Pages in memory that have passed their checksums.
struct Checked<'a>(&'a [Page]);

impl Pages for Checked<'_> {
    type Error = Infallible;

    fn page(&mut self, number: u32) -> Result<&Page, ReadError<Infallible>> {
        Ok(self.0.get(number as usize).ok_or(Damage::Truncated)?)
    }
}

impl Table {
    /// Checks every checksum that the file has, and recomputes every value from its successors.
    /// Returns the number of values. The file is read into memory, and the work runs on the current
    /// rayon pool.
    pub fn verify(&self) -> Result<u64, Error> {
        let path = self.path();
        let outcome = match &self.storage {
            Storage::Paged(table, file) => {
                let pages = filled([0; PAGE_SIZE], file.header().pages as usize);
                let mut pages = pages.map_err(Error::io("read", path))?;
                file.read(0, &mut pages).map_err(|failure| blame(path, failure))?;
                paged(table, &pages)
            }
            Storage::Gnubg(table, _) => {
                gnubg(table, &std::fs::read(path).map_err(Error::io("read", path))?)
            }
        };
        match outcome {
            Ok(()) => Ok(values(&self.shape())),
            Err(Fault::Unreadable(damage)) => Err(blame::<io::Error>(path, damage.into())),
            Err(Fault::Value(reason)) => Err(Error::Damaged { path: path.to_owned(), reason }),
        }
    }
}

fn paged(table: &file::Contents, pages: &[Page]) -> Result<(), Fault> {
    let shape = &table.shape;
    if shape.goals().is_empty() {
        return two_sided(shape, |index| {
            Ok(table.equities_at(&mut Checked(pages), index)?.fields())
        });
    }
    shape.goals().iter().try_for_each(|&goal| {
        one_sided(shape, goal, |side| {
            Ok(table.distribution(&mut Checked(pages), goal, side)?.map(Exact))
        })
    })
}

fn gnubg(table: &gnubg::Contents, bytes: &[u8]) -> Result<(), Fault> {
    let shape = &table.shape;
    if shape.goals().is_empty() {
        return two_sided(shape, |index| Ok(table.equities_at(bytes, index)?.fields()));
    }
    for &goal in shape.goals() {
        if table.form == Form::Normal {
            one_sided::<Moments>(shape, goal, |side| Ok(table.moments(bytes, goal, side)?))?;
        } else {
            one_sided(shape, goal, |side| Ok(table.distribution(bytes, goal, side)?.map(Exact)))?;
        }
    }
    // These files also spell out that a side with a chequer off has saved the gammon.
    let saved = |side: Side| {
        let moments = table.moments(bytes, Goal::Gammon, &side)?;
        let distribution = table.distribution(bytes, Goal::Gammon, &side)?;
        let done = moments.is_none_or(|stored| stored == Moments::DONE)
            && distribution.is_none_or(|stored| stored == Distribution::DONE);
        if done { Ok(()) } else { Err(wrong(Goal::Gammon, &side)) }
    };
    let sides = shape.sides(table.numbering(), 0..u32::MAX);
    sides.filter(|side| !side.can_lose_gammon()).try_for_each(saved)
}

fn wrong(goal: Goal, side: &Side) -> Fault {
    let goal = format!("{goal:?}").to_lowercase();
    Fault::Value(format!("its {goal} value for {side} does not follow from the successors' values"))
}

/// Runs `check` on every chunk of `0..count`, and reports the fault with the lowest index.
fn first_fault(
    count: u32,
    chunk: usize,
    check: impl Fn(Range<u32>) -> Result<(), Fault> + Sync,
) -> Result<(), Fault> {
    let starts = (0..count).into_par_iter().step_by(chunk).by_exponential_blocks();
    let fault = starts
        .find_map_first(|start| check(start..count.min(start.saturating_add(chunk as u32))).err());
    fault.map_or(Ok(()), Err)
}

fn one_sided<V: Value>(
    shape: &Shape,
    goal: Goal,
    read: impl Fn(&Side) -> Result<Option<V>, Fault> + Sync,
) -> Result<(), Fault> {
    let read = |side: &Side| read(side)?.ok_or_else(|| wrong(goal, side));
    let mut scores = vec![0; shape.positions(goal) as usize];
    scores.par_chunks_mut(CHUNK).enumerate().try_for_each(|(chunk, scores)| {
        for (score, side) in
            scores.iter_mut().zip(shape.sides(goal, (chunk * CHUNK) as u32..u32::MAX))
        {
            *score = read(&side)?.score();
        }
        Ok::<_, Fault>(())
    })?;
    first_fault(scores.len() as u32, CHUNK, |indexes| {
        for side in shape.sides(goal, indexes) {
            if check::one_sided(shape, goal, &side, &scores, read)? != read(&side)? {
                return Err(wrong(goal, &side));
            }
        }
        Ok(())
    })
}

fn two_sided(
    shape: &Shape,
    read: impl Fn(u64) -> Result<[u16; 4], Fault> + Sync,
) -> Result<(), Fault> {
    let sides = shape.positions(Goal::Bearoff);
    let lists = SuccessorLists::new(shape, &(0..sides).collect::<Vec<_>>());
    let read = |roller: u32, opponent: u32| {
        read(u64::from(roller) * u64::from(sides) + u64::from(opponent))
    };
    let fields = shape.pairs().1 / 2;
    first_fault(sides, 8, |opponents| {
        for opponent in opponents {
            let replies = (0..sides).map(|after| read(opponent, after).map(check::left_to_mover));
            let left = replies.collect::<Result<Vec<_>, _>>()?;
            for roller in 0..sides {
                let expected = check::two_sided(&lists.borrow(), roller, opponent, &left);
                if expected[..fields] != read(roller, opponent)?[..fields] {
                    let [roller, opponent] = [roller, opponent]
                        .map(|rank| shape.side(Goal::Bearoff, rank).unwrap_or_default());
                    return Err(Fault::Value(format!(
                        "its value for {roller}/{opponent} does not follow from the successors' values"
                    )));
                }
            }
        }
        Ok(())
    })
}
