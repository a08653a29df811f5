//! Guessing the rolls that a side needs, to choose its plays.

use super::packed::Packed;
use crate::bearoff::{CHEQUERS, HOME, Roll, Side, rank};

/// The pips of an average roll, and its dice.
const PIPS_PER_ROLL: f32 = 49.0 / 6.0;
const DICE_PER_ROLL: f32 = 7.0 / 3.0;

/// How often a chequer that is brought home with care lands on each point. These and the next are
/// fitted to the one-sided table of 12 points: docs/bearoff-advice.md has the method.
const LANDINGS: [f32; HOME] = [0.0, 0.0, 0.04, 0.16, 0.30, 0.50];
/// The pips that a chequer wastes for standing on each point, while there are 1, 2 or more outside.
/// The last is for all the points beyond.
const WASTE: [[f32; 13]; 3] = [[0.0; 13]; 3];
const WASTE_OF_ALL: [f32; 3] = [0.0; 3];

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
        [if die <= 3 { 4 } else { 7 }, 25]
    } else if side.count(die) > 0 && side.chequers() > 4 {
        [die, die]
    } else {
        [1, 6]
    }
}

/// The mean rolls of every home position, under the plays that [`sources`] allows.
#[derive(Clone, Copy, Debug)]
pub struct Guide<'m> {
    means: &'m [f32],
}

impl<'m> Guide<'m> {
    /// The home positions.
    pub const POSITIONS: usize = 54_264;

    /// Works out the [`POSITIONS`](Self::POSITIONS) values of a guide. `scratch` has as many places,
    /// for the least mean after one, two and three steps of each die.
    pub fn fill(means: &mut [f32], scratch: &mut [[[f32; 6]; 3]]) {
        let mut counts = [0; HOME];
        (means[0], scratch[0]) = (0.0, [[0.0; 6]; 3]);
        for position in 1..Self::POSITIONS {
            rank::advance(&mut counts);
            let side = Packed::from(&Side::new(&counts).unwrap_or_default());
            let [mut pairs, mut steps] = [[[f32::MAX; 6]; 6]; 2];
            for die in 0..6 {
                let [lowest, highest] = sources(side, die as u8 + 1);
                for next in side
                    .points(lowest, highest)
                    .filter_map(|(from, _)| side.step(from, die as u8 + 1))
                {
                    let next = next.home_rank();
                    let further = &scratch[next];
                    let after = [means[next], further[0][die], further[1][die], further[2][die]];
                    (0..4).for_each(|step| steps[step][die] = steps[step][die].min(after[step]));
                    (0..6).for_each(|other| {
                        pairs[die][other] = pairs[die][other].min(further[0][other])
                    });
                }
            }
            let best = |roll: Roll| match roll.dice().map(|die| usize::from(die) - 1) {
                [high, low] if high == low => steps[3][high],
                [high, low] => 2.0 * pairs[high][low].min(pairs[low][high]),
            };
            means[position] = 1.0 + Roll::ALL.map(best).iter().sum::<f32>() / 36.0;
            scratch[position] = [steps[0], steps[1], steps[2]];
        }
    }

    /// The guide with the values that [`fill`](Self::fill) gave.
    pub fn new(means: &'m [f32]) -> Self {
        Self { means }
    }

    /// Works out in `waiting` what the home positions come to once the rest of a side's chequers have
    /// come in from the 6-point's edge. It has [`POSITIONS`](Self::POSITIONS) places.
    pub fn of_side<'g>(&'g self, side: &Side, waiting: &'g mut [f32]) -> SideGuide<'g> {
        let chequers = if usize::from(side.highest()) > HOME { side.chequers() } else { 0 };
        let all_home = rank::first(HOME, chequers) as usize;
        let mut counts = [0; HOME];
        for position in (0..all_home).rev() {
            rank::unrank(position as u32, &mut counts);
            let mut mean = 0.0;
            for point in (0..HOME).filter(|&point| LANDINGS[point] > 0.0) {
                counts[point] += 1;
                let next = rank::rank(&counts) as usize;
                counts[point] -= 1;
                let after = if next < all_home { waiting[next] } else { self.means[next] };
                mean += LANDINGS[point] * (after + (HOME - 1 - point) as f32 / PIPS_PER_ROLL);
            }
            waiting[position] = mean;
        }
        SideGuide { means: self.means, waiting }
    }
}

/// A [`Guide`] to the positions ahead of one side.
#[derive(Clone, Copy, Debug)]
pub struct SideGuide<'g> {
    means: &'g [f32],
    waiting: &'g [f32],
}

impl SideGuide<'_> {
    /// About how many rolls a side needs to take every chequer off, and the first.
    pub fn guess(&self, side: &Side) -> [f32; 2] {
        [self.rolls(side.into()), Self::gammon_rolls(side.into())]
    }

    #[inline(always)]
    pub(super) fn rolls(&self, side: Packed) -> f32 {
        if side.is_home() {
            return self.means[side.home_rank()];
        }
        let home = side.home();
        let class = usize::from(side.chequers() - home.iter().sum::<u8>()).min(WASTE.len()) - 1;
        let waste = &WASTE[class];
        let mut pips = WASTE_OF_ALL[class];
        for (point, count) in side.points(HOME as u8 + 1, 25) {
            let own =
                f32::from(point) - HOME as f32 + waste[usize::from(point).min(waste.len()) - 1];
            pips += f32::from(count) * own;
        }
        pips += home.iter().zip(waste).map(|(&count, waste)| f32::from(count) * waste).sum::<f32>();
        self.waiting[side.home_rank()] + pips / PIPS_PER_ROLL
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
