//! The positions that one side can come to, and where each roll takes them.

use bytemuck::{Pod, Zeroable};

use super::super::race::positions_ahead;
use super::super::{CHEQUERS, Goal, HOME, Roll, Side, rank};
use crate::xiangqi::work::Room;

/// The pips of the longest bearoff.
const MOST_PIPS: usize = HOME * CHEQUERS as usize;

/// Room for the [`Choices`] of any position.
pub(super) const MOST_CHOICES: usize = 512;

/// For each of [`Roll::ALL`], a count and then the numbers of that many different positions.
pub(super) type Choices = [u16];

/// The positions that one die leads to. With no chequer left, that is the same position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Steps {
    count: u16,
    to: [u16; HOME],
}

impl Steps {
    #[inline(always)]
    fn all(&self) -> &[u16] {
        &self.to[..self.count.into()]
    }
}

/// The chequers on each point or higher. No move raises any of these sums.
fn sums(counts: &[u8]) -> [u8; HOME] {
    let mut sums = [0; HOME];
    let mut above = 0;
    for point in (0..HOME).rev() {
        above += counts[point];
        sums[point] = above;
    }
    sums
}

/// How many positions a side at home has [ahead](Sides) of it.
pub(super) fn count(start: &Side) -> usize {
    positions_ahead(start) as usize
}

fn rank_of(side: &Side) -> usize {
    rank::rank(&side.counts()[..HOME]) as usize
}

/// A side at home and every position ahead of it: those with no more chequers on any point or
/// higher. They are numbered by pips, so 0 has every chequer off and the last is the start.
pub(super) struct Sides<'m> {
    /// The number of the position with each rank.
    numbers: &'m mut [u16],
    counts: &'m mut [[u8; HOME]],
    steps: &'m mut [[Steps; 6]],
    /// The list in which each position was last put, which keeps it from being put there twice.
    marks: &'m mut [u32],
    mark: u32,
}

impl<'m> Sides<'m> {
    /// The bytes that [`new`](Self::new) takes.
    pub(super) fn room(start: &Side) -> usize {
        let count = count(start);
        Room::size::<u16>(rank_of(start) + 1)
            + Room::size::<[u8; HOME]>(count)
            + Room::size::<[Steps; 6]>(count)
            + Room::size::<u32>(count)
    }

    pub(super) fn new(start: &Side, room: &mut Room<'m>) -> Option<Self> {
        let count = count(start);
        let mut sides = Self {
            numbers: room.take(rank_of(start) + 1).ok()?,
            counts: room.take(count).ok()?,
            steps: room.take(count).ok()?,
            marks: room.take(count).ok()?,
            mark: 0,
        };
        sides.marks.fill(0);
        sides.number(start);
        for number in 0..count {
            sides.steps[number] = sides.steps_of(number);
        }
        Some(sides)
    }

    /// Sorts the positions by counting those with each number of pips.
    fn number(&mut self, start: &Side) {
        let mut next = [0; MOST_PIPS + 2];
        for_each_ahead(start, |_, counts| next[pips(counts) + 1] += 1);
        for pips in 0..=MOST_PIPS {
            next[pips + 1] += next[pips];
        }
        for_each_ahead(start, |rank, counts| {
            let number = &mut next[pips(counts)];
            self.numbers[rank] = *number;
            self.counts[usize::from(*number)] = *counts;
            *number += 1;
        });
    }

    fn steps_of(&self, number: usize) -> [Steps; 6] {
        let mut side = Side::default();
        side.0[..HOME].copy_from_slice(&self.counts[number]);
        let highest = side.highest();
        core::array::from_fn(|die| {
            let mut steps = Steps { count: (highest == 0).into(), to: [0; HOME] };
            for from in 1..=highest {
                if let Some(to) = side.target(Goal::Bearoff, from, die as u8 + 1, highest) {
                    steps.to[usize::from(steps.count)] =
                        self.numbers[rank_of(&side.moved(from, to))];
                    steps.count += 1;
                }
            }
            steps
        })
    }

    pub(super) fn len(&self) -> usize {
        self.counts.len()
    }

    /// The number of a position, if it is ahead of the start.
    pub(super) fn number_of(&self, side: &Side) -> Option<usize> {
        let number = usize::from(*self.numbers.get(rank_of(side))?);
        (self.counts.get(number)?[..] == side.counts()[..HOME]).then_some(number)
    }

    pub(super) fn pips(&self, number: usize) -> usize {
        pips(&self.counts[number])
    }

    pub(super) fn can_lose_gammon(&self, number: usize) -> bool {
        self.counts[number].iter().sum::<u8>() == CHEQUERS
    }

    /// Writes a position's choices at the start of `list`, which has room for [`MOST_CHOICES`], and
    /// returns their length.
    pub(super) fn choices(&mut self, number: usize, list: &mut Choices) -> usize {
        let steps = self.steps[number];
        let mut end = 0;
        for roll in Roll::ALL {
            let [high, low] = roll.dice().map(|die| usize::from(die) - 1);
            let found = &mut list[end + 1..];
            let count = if high == low {
                // Three steps of a double can end in at most binom(8, 3) ways.
                let [mut two, mut three] = [[0; 57]; 2];
                let count = self.step(&[(steps[high].all(), high)], &mut two);
                let count = self.step(&[(&two[..count], high)], &mut three);
                self.step(&[(&three[..count], high)], found)
            } else {
                self.step(&[(steps[high].all(), low), (steps[low].all(), high)], found)
            };
            list[end] = count as u16;
            end += 1 + count;
        }
        end
    }

    /// Plays a die from each of some positions, and counts the different results into `found`.
    #[inline(always)]
    fn step(&mut self, starts: &[(&[u16], usize)], found: &mut [u16]) -> usize {
        self.mark += 1;
        let mut count = 0;
        for &(positions, die) in starts {
            for &from in positions {
                for &to in self.steps[usize::from(from)][die].all() {
                    found[count] = to;
                    let last = core::mem::replace(&mut self.marks[usize::from(to)], self.mark);
                    count += usize::from(last != self.mark);
                }
            }
        }
        count
    }
}

fn pips(counts: &[u8; HOME]) -> usize {
    counts.iter().zip(1..).map(|(&count, point)| usize::from(count) * point).sum()
}

/// Calls `each` with the rank and the counts of every position ahead of `start`.
fn for_each_ahead(start: &Side, mut each: impl FnMut(usize, &[u8; HOME])) {
    let most = sums(start.counts());
    let mut counts = [0; HOME];
    for rank in 0..=rank_of(start) {
        if sums(&counts).iter().zip(&most).all(|(sum, most)| sum <= most) {
            each(rank, &counts);
        }
        rank::advance(&mut counts);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_has_the_choices_that_the_rules_give_it() {
        extern crate std;
        use std::collections::BTreeSet;

        let start = Side::new(&[0, 0, 0, 0, 0, 15]).unwrap();
        let mut lines = std::vec![0_u32; Sides::room(&start) / 4];
        let mut room = Room::new(bytemuck::cast_slice_mut(&mut lines));
        let mut sides = Sides::new(&start, &mut room).unwrap();
        assert_eq!(sides.len(), 54_264);
        let mut list = [0; MOST_CHOICES];
        for number in 0..sides.len() {
            // This is what shows that there is room for them all.
            let length = sides.choices(number, &mut list);
            if number % 97 != 0 {
                continue;
            }
            let mut rest = &list[..length];
            for roll in Roll::ALL {
                let mut wanted = BTreeSet::new();
                Side::new(&sides.counts[number]).unwrap().for_each_play(roll, |play| {
                    wanted.insert(sides.number_of(play.after()).unwrap() as u16);
                });
                let found = &rest.split_off(..=usize::from(rest[0])).unwrap()[1..];
                assert_eq!(found.len(), wanted.len());
                assert!(found.iter().all(|number| wanted.contains(number)));
            }
        }
    }
}
