//! The graph that has only the likely positions and the good plays.

use super::build::{Builder, Limits, Met, Policy, TooLarge, build};
use super::graph::Graph;
use super::guide::{Guide, sources};
use super::packed::Packed;
use crate::bearoff::{Roll, Side};

/// Up to these pips, the other side's position and the cube may call for a play that needs more rolls
/// on average, by at most so many.
const MOST_PIPS_WITH_CHOICE: usize = 40;
const NEAR: f32 = 0.12;
/// The most such plays of one roll.
const MOST_OTHERS: usize = 4;
/// The weight of such a play beside the best.
const OTHER_PLAY: f32 = 0.15;
/// The most rolls that one position makes up for the errors of others.
const MOST_OWED: f32 = 0.05;
/// The fewest positions that are kept for each number of pips.
const FEWEST_IN_LEVEL: usize = 8;

/// What a side plays for. Each is the weight of that aim, and 0 leaves its plays out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aims {
    /// Taking every chequer off.
    pub bearoff: f32,
    /// Taking the first off, and before that leaving the other home board.
    pub gammon: f32,
}

impl Aims {
    /// Only the race.
    pub const BEAROFF: Self = Self { bearoff: 1.0, gammon: 0.0 };
    /// Only saving the gammon.
    pub const GAMMON: Self = Self { bearoff: 0.0, gammon: 1.0 };

    /// The aims of a side against another, given the [guesses](Guide::guess) of both.
    pub fn against([ours, first_off]: [f32; 2], [theirs, _]: [f32; 2]) -> Self {
        // The variance of a number of rolls is about a seventh of its mean.
        let chance_of_more = |rolls: f32| {
            let deviations = (rolls + 0.5 - theirs) / libm::sqrtf((rolls + theirs) / 7.0 + 0.1);
            libm::erfcf(-deviations / core::f32::consts::SQRT_2) / 2.0
        };
        let gammon = chance_of_more(first_off);
        if first_off == 0.0 || gammon < 0.002 {
            return Self::BEAROFF;
        }
        let win = 1.0 - chance_of_more(ours - 1.0) + 0.01;
        let gammon = gammon / (gammon + win);
        Self { bearoff: (1.0 - gammon).max(0.05), gammon: gammon.max(0.05) }
    }
}

/// How to thin one side's graph.
#[derive(Clone, Copy, Debug)]
pub struct Thinning<'g> {
    /// What chooses its plays.
    pub guide: Guide<'g>,
    /// What it plays for.
    pub aims: Aims,
    /// About how many positions to keep.
    pub positions: usize,
    /// A roll of which every play is to be kept.
    pub roll: Option<Roll>,
}

/// The most plays of one roll: four steps among fifteen chequers.
const MOST_PLAYS: usize = 3060;

impl Thinning<'_> {
    fn in_level(&self, start: &Side) -> usize {
        (self.positions / usize::from(start.pips()).max(1)).max(FEWEST_IN_LEVEL)
    }

    /// The limits that its graph stays within.
    pub fn limits(&self, start: &Side) -> Limits {
        // Each kind of loss has its own stand-ins, and the runs of light positions do not come out even.
        let level = 2 * self.in_level(start) + 3;
        let kept = level * usize::from(start.pips()) + self.roll.map_or(0, |_| MOST_PLAYS) + 100;
        let plays = kept * Roll::ALL.len() * (3 + MOST_OTHERS) + MOST_PLAYS;
        Limits { positions: plays, plays: plays + kept * Roll::ALL.len() }
    }

    /// Builds a side's graph in the [memory](Limits::memory) of its [limits](Self::limits).
    pub fn build<'m>(self, start: &Side, memory: &'m mut [u8]) -> Result<Graph<'m>, TooLarge> {
        let mut policy = Thin { how: self, in_level: self.in_level(start) };
        build(start, self.limits(start), &mut policy, memory)
    }
}

struct Thin<'g> {
    how: Thinning<'g>,
    in_level: usize,
}

/// The position with the least score so far.
#[derive(Clone, Copy)]
struct Best(f32, Packed);

impl Best {
    const NONE: Self = Self(f32::MAX, Packed::FINISHED);

    #[inline(always)]
    fn offer(&mut self, score: f32, side: Packed) {
        if score < self.0 {
            *self = Self(score, side);
        }
    }
}

/// Whether a position may be given a stand-in, when those that weigh `least` are kept.
fn is_light(met: &Met, least: f32) -> bool {
    met.weight < least && met.is_asked == 0
}

impl Thin<'_> {
    /// The best plays of a roll for the race, for the gammon and for the backgammon.
    fn best(&self, from: Packed, roll: Roll) -> [Best; 3] {
        let mut best = [Best::NONE; 3];
        let loss = if self.how.aims.gammon > 0.0 { from.loss() } else { 0 };
        from.for_each_roll_play(roll.dice(), &sources, &mut |next| {
            let rolls = self.how.guide.rolls(next);
            best[0].offer(rolls, next);
            if loss > 0 {
                // Each aim breaks its ties by the next.
                let first_off = Guide::gammon_rolls(next) + rolls / 64.0;
                best[1].offer(first_off, next);
                if loss > 1 {
                    best[2].offer(Guide::dice_to(18, next) + first_off / 64.0, next);
                }
            }
        });
        best
    }

    /// Gives stand-ins to those of some positions, in the order of their features, that weigh less
    /// than `least`. Each run of them that weighs as much keeps the one nearest to its middle.
    fn thin_class(&self, met: &mut [Met], class: &[u32], least: f32) {
        let mut rest = class;
        while !rest.is_empty() {
            let is_light = |place: &&u32| is_light(&met[**place as usize], least);
            let (mut weight, mut sums, mut length) = (0.0, [0.0; 2], 0);
            while length < rest.len() && weight < least {
                let light = Some(&rest[length]).filter(is_light).map(|&place| met[place as usize]);
                if let Some(Met { weight: own, features, .. }) = light {
                    weight += own;
                    (0..2).for_each(|at| sums[at] += own * features[at]);
                }
                length += 1;
            }
            let (run, others) = rest.split_at(length);
            let middle = sums.map(|sum| sum / weight);
            let kept = run.iter().filter(is_light).min_by(|a, b| {
                let [a, b] = [a, b].map(|&&place| distance(met[place as usize].features, middle));
                a.total_cmp(&b)
            });
            let kept = kept.copied();
            for &place in run.iter().filter(|&&place| Some(place) != kept) {
                if self::is_light(&met[place as usize], least) {
                    met[place as usize].stand_in = u32::MAX;
                }
            }
            rest = others;
        }
        self.find_stand_ins(met, class);
    }

    /// Each position that is not kept takes the nearest that is. What one errs by is made up for with
    /// the next, so that the mean of the features stays as it was.
    fn find_stand_ins(&self, met: &mut [Met], class: &[u32]) {
        let mut kept = heapless::Vec::<u32, 512>::new();
        class
            .iter()
            .filter(|&&place| met[place as usize].stand_in == place)
            .for_each(|&place| _ = kept.push(place));
        let mut owed = [0.0; 2];
        // The few that are far worse than any that is kept come first, for the others to make up for.
        for &place in class.iter().rev() {
            let own = met[place as usize];
            if own.stand_in == place {
                continue;
            }
            let wanted: [f32; 2] = core::array::from_fn(|at| {
                own.features[at] + (owed[at] / own.weight).clamp(-MOST_OWED, MOST_OWED)
            });
            let away = |other: &u32| distance(met[*other as usize].features, wanted);
            let nearest =
                kept.iter().copied().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(place);
            let stand_in = &mut met[nearest as usize];
            (0..2)
                .for_each(|at| owed[at] += own.weight * (own.features[at] - stand_in.features[at]));
            stand_in.weight += own.weight;
            met[place as usize].stand_in = nearest;
        }
    }
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

impl Policy for Thin<'_> {
    fn thin(&self, met: &mut [Met], level: &mut [u32]) {
        if level.len() <= self.in_level {
            return;
        }
        let Aims { bearoff, gammon } = self.how.aims;
        for &place in level.iter() {
            let own = &mut met[place as usize];
            // A position can be so unlikely that its weight rounds to nothing.
            own.weight = own.weight.max(1e-20);
            own.features =
                [bearoff * self.how.guide.rolls(own.side), gammon * Guide::gammon_rolls(own.side)];
        }
        // The least weight of a position that is kept for itself: with it, the heavy ones and the
        // runs of light ones are as many as are wanted.
        let weights = || {
            level
                .iter()
                .map(|&place| &met[place as usize])
                .filter(|it| it.is_asked == 0)
                .map(|it| it.weight)
        };
        let mut least = weights().sum::<f32>() / self.in_level as f32;
        for _ in 0..6 {
            let heavy = weights().filter(|&weight| weight >= least).count();
            let light: f32 = weights().filter(|&weight| weight < least).sum();
            least = least.min(light / self.in_level.saturating_sub(heavy).max(1) as f32);
        }
        let loss = |met: &[Met], place: u32| met[place as usize].side.loss();
        let sum = |place: u32| met[place as usize].features.iter().sum::<f32>();
        level.sort_unstable_by(|&a, &b| {
            loss(met, a).cmp(&loss(met, b)).then(sum(a).total_cmp(&sum(b)))
        });
        let mut rest = &*level;
        while let Some(&first) = rest.first() {
            let (class, others) =
                rest.split_at(rest.partition_point(|&place| loss(met, place) == loss(met, first)));
            self.thin_class(met, class, least.max(1e-19));
            rest = others;
        }
    }

    fn play(&mut self, from: &Met, roll: Roll, builder: &mut Builder<'_>) -> Result<(), TooLarge> {
        let Aims { bearoff, gammon } = self.how.aims;
        let weight = from.weight.max(1e-20) * f32::from(roll.ways()) / 36.0;
        let [race, first_off, escape] = self.best(from.side, roll);
        let has_gammon_play = first_off.0 < f32::MAX;
        if bearoff > 0.0 || !has_gammon_play {
            builder.add_play(
                from,
                race.1,
                if has_gammon_play { weight * bearoff } else { weight },
                false,
            )?;
        }
        for best in [first_off, escape].into_iter().filter(|best| best.0 < f32::MAX) {
            builder.add_play(from, best.1, weight * gammon, false)?;
        }
        let behind = |next: Packed| self.how.guide.rolls(next) - race.0;
        if from.rolls == 0 && self.how.roll == Some(roll) {
            let mut kept = Ok(());
            from.side.for_each_roll_play(roll.dice(), &|_, _| [1, 25], &mut |next| {
                let weight = (0.3 * libm::expf(-behind(next) / 0.02)).clamp(0.001, 0.3);
                kept = kept.and_then(|()| builder.keep(from, next, weight));
            });
            return kept;
        } else if from.side.pips() > MOST_PIPS_WITH_CHOICE || bearoff == 0.0 {
            return Ok(());
        }
        // The nearest first.
        let mut others = [Best(NEAR, race.1); MOST_OTHERS];
        from.side.for_each_roll_play(roll.dice(), &|_, _| [1, 25], &mut |next| {
            let own = Best(behind(next), next);
            if own.0 < others[MOST_OTHERS - 1].0
                && next != race.1
                && others.iter().all(|it| it.1 != next)
            {
                let place = others.partition_point(|other| other.0 <= own.0);
                others[place..].rotate_right(1);
                others[place] = own;
            }
        });
        others
            .iter()
            .try_for_each(|other| builder.add_play(from, other.1, weight * OTHER_PLAY, true))
    }
}
