//! Guessing the rolls that a side needs, to choose its plays.
//!
//! The mean rolls are worked out for every side within the 9-point. A chequer further out is taken to
//! waste no pips on its way there, and then to land on one of the six highest of those points.

use bytemuck::{Pod, Zeroable};

use super::packed::Packed;
use crate::bearoff::{CHEQUERS, HOME, Roll, Side, rank};

/// The pips of an average roll, and its dice.
const PIPS_PER_ROLL: f32 = 49.0 / 6.0;
const DICE_PER_ROLL: f32 = 7.0 / 3.0;

/// The points that the guide is exact on.
const NEAR: usize = 9;
/// A player has some say in where a chequer lands. A point that wastes so many pips more than another
/// is taken to be e times less likely.
const SAY: f32 = 0.25;
/// About what a good position wastes, so that the exponentials stay within range.
const USUAL_WASTE: f32 = 20.0;

/// The mean number of dice that take one chequer so many pips or more.
const DICE: [f32; 20] = {
    let mut dice = [0.0; 20];
    let mut pips = 1;
    while pips < dice.len() {
        dice[pips] = 1.0;
        let mut die = 1;
        while die <= 6 && die < pips {
            dice[pips] += dice[pips - die] / 6.0;
            die += 1;
        }
        pips += 1;
    }
    dice
};

/// The points that a die is worth playing from: the lowest and the highest.
#[inline(always)]
pub(super) fn sources(side: Packed, die: u8) -> [u8; 2] {
    if !side.is_home() {
        // Small dice may fill the high points, and the others bring chequers home.
        [
            if die <= 3 {
                4
            } else if side.highest() <= 8 {
                5
            } else {
                7
            },
            25,
        ]
    } else if side.count(die) > 0 && side.chequers() > 4 {
        [die, die]
    } else {
        [1, 6]
    }
}

/// A position's mean rolls, and the least mean after one, two and three steps of each die.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Outlook {
    mean: f32,
    after: [[f32; 6]; 3],
}

impl Outlook {
    /// From the outlooks of the positions that each die, from 0, leads to.
    #[inline(always)]
    fn before<'a, I: Iterator<Item = &'a Self>>(steps: impl Fn(usize) -> I) -> Self {
        let less = |a: f32, b: f32| if b < a { b } else { a };
        let [mut pairs, mut own] = [[[f32::MAX; 6]; 6]; 2];
        for die in 0..6 {
            for next in steps(die) {
                let after = [next.mean, next.after[0][die], next.after[1][die], next.after[2][die]];
                (0..4).for_each(|step| own[step][die] = less(own[step][die], after[step]));
                (0..6).for_each(|other| {
                    pairs[die][other] = less(pairs[die][other], next.after[0][other])
                });
            }
        }
        let mut total = 0.0;
        for roll in Roll::ALL {
            let [high, low] = roll.dice().map(|die| usize::from(die) - 1);
            total += if high == low {
                own[3][high]
            } else {
                2.0 * less(pairs[high][low], pairs[low][high])
            };
        }
        Self { mean: 1.0 + total / 36.0, after: [own[0], own[1], own[2]] }
    }
}

/// For each point and for 0, what a position's rank changes by with one more chequer there, or with
/// one fewer. `change` is 1 or -1.
#[inline(always)]
fn rank_changes(counts: &[u8; NEAR], chequers: u8, change: i8) -> [usize; NEAR + 1] {
    let (mut changes, mut above) = ([0; NEAR + 1], chequers);
    for place in 0..NEAR {
        let [now, then] =
            [above, above.saturating_add_signed(change)].map(|sum| rank::first(NEAR - place, sum));
        changes[place + 1] = changes[place] + now.abs_diff(then) as usize;
        above -= counts[place];
    }
    changes
}

/// Calls `each` with the rank and the counts of every position that has so many chequers.
#[inline(always)]
fn for_each_near(chequers: u8, mut each: impl FnMut(usize, &[u8; NEAR])) {
    let mut counts = [0; NEAR];
    counts[0] = chequers;
    for position in rank::first(NEAR, chequers)..rank::at_most(NEAR, chequers) {
        each(position as usize, &counts);
        rank::advance(&mut counts);
    }
}

/// What guesses the rolls of the positions ahead of one side.
#[derive(Clone, Copy, Debug)]
pub struct Guide<'m> {
    /// What [`fill_home`](Self::fill_home) gives.
    pub home: &'m [Outlook],
    /// What [`fill_waste`](Self::fill_waste) gives for the side's chequers. It may be empty if they are
    /// all home.
    pub waste: &'m [f32],
}

impl Guide<'_> {
    /// The home positions.
    pub const HOME_POSITIONS: usize = 54_264;

    /// Works out the outlook of each of the [`HOME_POSITIONS`](Self::HOME_POSITIONS).
    pub fn fill_home(home: &mut [Outlook]) {
        let mut counts = [0; HOME];
        home[0] = Outlook::default();
        for position in 1..Self::HOME_POSITIONS {
            rank::advance(&mut counts);
            let (side, known) = (Packed::from(&Side::new(&counts).unwrap_or_default()), &*home);
            home[position] = Outlook::before(|die| {
                let [lowest, highest] = sources(side, die as u8 + 1);
                let steps = side
                    .points(lowest, highest)
                    .filter_map(move |(from, _)| side.step(from, die as u8 + 1));
                steps.map(|next| &known[next.home_rank()])
            });
        }
    }

    /// The lengths of `waste` and of `scratch` for [`fill_waste`](Self::fill_waste).
    pub fn waste_lengths(chequers: u8) -> [usize; 2] {
        [rank::at_most(NEAR, chequers), rank::exactly(NEAR, chequers)].map(|length| length as usize)
    }

    /// Works out the pips that a side of so many chequers will waste, for each way in which some of them
    /// can stand within the 9-point.
    pub fn fill_waste(home: &[Outlook], chequers: u8, waste: &mut [f32], scratch: &mut [Outlook]) {
        let first = rank::first(NEAR, chequers) as usize;
        for_each_near(chequers, |position, counts| {
            let (place, known) = (position - first, &*scratch);
            scratch[place] = if counts[HOME..] == [0; NEAR - HOME] {
                home[rank::rank(&counts[..HOME]) as usize]
            } else {
                let lower = &rank_changes(counts, chequers, -1);
                Outlook::before(|die| {
                    let sources = (die + 2..=NEAR).filter(|&from| counts[from - 1] > 0);
                    sources.map(move |from| &known[place - (lower[from] - lower[from - die - 1])])
                })
            };
            let pips: u8 = counts.iter().zip(1..).map(|(count, point)| count * point).sum();
            let own = scratch[place].mean * PIPS_PER_ROLL - f32::from(pips);
            // Until the end, it is kept as a weight, since weights only need adding.
            waste[position] = libm::expf((USUAL_WASTE - own) / SAY).max(1e-36);
        });
        for near in (0..chequers).rev() {
            for_each_near(near, |position, counts| {
                let landings = &rank_changes(counts, near, 1)[NEAR - 5..];
                waste[position] =
                    landings.iter().map(|higher| waste[position + higher]).sum::<f32>() / 6.0;
            });
        }
        waste.iter_mut().for_each(|weight| *weight = USUAL_WASTE - SAY * libm::logf(*weight));
    }

    /// About how many rolls a side needs to take every chequer off, and the first.
    pub fn guess(&self, side: &Side) -> [f32; 2] {
        [self.rolls(side.into()), Self::gammon_rolls(side.into())]
    }

    #[inline(always)]
    pub(super) fn rolls(&self, side: Packed) -> f32 {
        if side.is_home() {
            return self.home[side.home_rank()].mean;
        }
        (side.pips() as f32 + self.waste[rank::rank(&side.lowest::<NEAR>()) as usize])
            / PIPS_PER_ROLL
    }

    /// Each chequer outside needs its own dice, and an empty home point may cost one more.
    #[inline(always)]
    pub(super) fn gammon_rolls(side: Packed) -> f32 {
        if side.chequers() < CHEQUERS {
            return 0.0;
        }
        let highest = side.highest().min(HOME as u8);
        let gaps = (1..highest).filter(|&point| side.count(point) == 0).count();
        0.5 + (Self::dice_to(HOME as u8, side) + 1.0 + gaps as f32 / 5.0) / DICE_PER_ROLL
    }

    /// The dice that bring every chequer to a point or below it.
    #[inline(always)]
    pub(super) fn dice_to(point: u8, side: Packed) -> f32 {
        let dice = |(from, count): (u8, u8)| f32::from(count) * DICE[usize::from(from - point)];
        side.points(point + 1, 25).map(dice).sum()
    }
}
