//! Which positions a table holds, and in what order.

use core::fmt;
use core::ops::Range;

use super::{CHEQUERS, HOME, Side, rank};

/// The points above the home board.
const OUTSIDE: usize = 18;

/// The points of the other side's home board on which a chequer can stand without contact.
pub(super) const TRAPPED: Range<usize> = 18..23;

/// What a distribution counts the rolls to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Goal {
    /// Every chequer off.
    Bearoff,
    /// The first chequer off, which saves the gammon.
    Gammon,
    /// No chequer left in the other side's home board, which saves the backgammon.
    Escape,
}

/// The kinds of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Distributions for every position on the lowest points.
    OneSided,
    /// Equities for every pair of such positions.
    TwoSided,
    /// Distributions for leaving the other side's home board.
    Escape,
    /// Distributions for a few chequers anywhere and the rest at home.
    Stragglers,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::OneSided => "one-sided",
            Self::TwoSided => "two-sided",
            Self::Escape => "escape",
            Self::Stragglers => "stragglers",
        })
    }
}

/// Which distributions a one-sided or straggler table has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Those for bearing off and those for saving the gammon.
    Both,
    /// Only those for bearing off.
    Bearoff,
    /// Only those for saving the gammon.
    Gammon,
}

/// Which equities a two-sided table has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cube {
    /// The cubeless one, and one for each place of the cube.
    Cubeful,
    /// Only the cubeless one.
    Cubeless,
}

/// Why no table can have the size that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeError(&'static str);

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl core::error::Error for ShapeError {}

/// A table's kind and size. It prints as a name such as `one-sided-6` or `two-sided-6x6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    family: Family,
    /// The points, or the stragglers.
    pub(super) size: u8,
    chequers: u8,
    pub(super) holds: Holds,
    cube: Cube,
}

fn within(value: u8, most: u8, rule: &'static str) -> Result<u8, ShapeError> {
    if (1..=most).contains(&value) { Ok(value) } else { Err(ShapeError(rule)) }
}

impl Shape {
    /// The escape table: up to fifteen chequers on the points 19 to 23.
    pub const ESCAPE: Self = Self {
        family: Family::Escape,
        size: 5,
        chequers: CHEQUERS,
        holds: Holds::Bearoff,
        cube: Cube::Cubeless,
    };

    /// Up to fifteen chequers on the lowest 1 to 13 points.
    pub fn one_sided(points: u8, holds: Holds) -> Result<Self, ShapeError> {
        let rule = "a one-sided table has 1 to 13 points: beyond them, 32 slots for rolls run out";
        Ok(Self {
            family: Family::OneSided,
            size: within(points, 13, rule)?,
            holds,
            ..Self::ESCAPE
        })
    }

    /// Up to `count` chequers, 1 to 3, anywhere outside the home board, and the rest in it.
    pub fn stragglers(count: u8, holds: Holds) -> Result<Self, ShapeError> {
        let size = within(count, 3, "a straggler table has 1 to 3 stragglers")?;
        Ok(Self { family: Family::Stragglers, size, holds, ..Self::ESCAPE })
    }

    /// Up to `chequers` a side on the lowest 1 to 12 points.
    pub fn two_sided(points: u8, chequers: u8, cube: Cube) -> Result<Self, ShapeError> {
        let rule = "a two-sided table has 1 to 12 points: beyond them the sides can meet";
        let size = within(points, 12, rule)?;
        let chequers = within(chequers, CHEQUERS, "a two-sided table has 1 to 15 chequers a side")?;
        Ok(Self { family: Family::TwoSided, size, chequers, holds: Holds::Bearoff, cube })
    }

    /// A one-sided table as gnubg's header may describe it: wider, or with fewer chequers.
    pub(super) fn foreign(points: u8, chequers: u8, holds: Holds) -> Option<Self> {
        let sound = (1..=rank::MAX_POINTS).contains(&points.into())
            && (1..=CHEQUERS).contains(&chequers)
            && rank::at_most(points.into(), chequers) < u32::MAX;
        sound.then_some(Self {
            family: Family::OneSided,
            size: points,
            chequers,
            holds,
            ..Self::ESCAPE
        })
    }

    /// The kind of table.
    pub const fn family(&self) -> Family {
        self.family
    }

    /// The points that it covers.
    pub const fn points(&self) -> u8 {
        if matches!(self.family, Family::Stragglers) { 24 } else { self.size }
    }

    /// The most chequers that a side may have.
    pub const fn chequers(&self) -> u8 {
        self.chequers
    }

    /// The most chequers that a side may have outside its home board.
    pub const fn most_outside(&self) -> u8 {
        match self.family {
            Family::Stragglers => self.size,
            Family::OneSided | Family::TwoSided if self.size as usize <= HOME => 0,
            _ => self.chequers,
        }
    }

    /// Whether it has equities for each place of the cube.
    pub const fn is_cubeful(&self) -> bool {
        matches!(self.cube, Cube::Cubeful)
    }

    /// The goals that it has distributions for.
    pub const fn goals(&self) -> &'static [Goal] {
        match (self.family, self.holds) {
            (Family::TwoSided, _) => &[],
            (Family::Escape, _) => &[Goal::Escape],
            _ if self.chequers < CHEQUERS => &[Goal::Bearoff],
            (_, Holds::Both) => &[Goal::Bearoff, Goal::Gammon],
            (_, Holds::Bearoff) => &[Goal::Bearoff],
            (_, Holds::Gammon) => &[Goal::Gammon],
        }
    }

    /// How many positions of one side it numbers for a goal. Only those with all fifteen chequers
    /// count for the gammon.
    pub fn positions(&self, goal: Goal) -> u32 {
        match self.family {
            Family::Stragglers => (0..=self.size).map(|out| straggler_block(goal, out)).sum(),
            _ => ranks(goal, self.size.into(), self.chequers).len() as u32,
        }
    }

    /// The records of a two-sided table, and the bytes of each.
    pub fn pairs(&self) -> (u64, usize) {
        (u64::from(self.positions(Goal::Bearoff)).pow(2), self.record_size())
    }

    #[inline]
    pub(super) fn record_size(&self) -> usize {
        if self.is_cubeful() { 8 } else { 2 }
    }

    /// A side's rank on the table's points, if it stands on them and has few enough chequers.
    #[inline(always)]
    pub(super) fn plain_rank(&self, side: &Side) -> Option<u32> {
        if side.highest() > self.size || side.chequers() > self.chequers {
            return None;
        }
        // The usual size has a loop of its own, which is unrolled.
        Some(match usize::from(self.size) {
            HOME => rank::rank(&side.0[..HOME]),
            points => rank::rank(&side.0[..points]),
        })
    }

    /// A side's number for a goal, if it has one. An escape table ignores the chequers that have
    /// escaped.
    #[inline]
    pub fn index(&self, goal: Goal, side: &Side) -> Option<u32> {
        if goal == Goal::Gammon && !side.can_lose_gammon() {
            None
        } else if matches!(self.family, Family::OneSided | Family::TwoSided) {
            Some(self.plain_rank(side)? - ranks(goal, self.size.into(), CHEQUERS).start)
        } else {
            self.index_outside(goal, side)
        }
    }

    /// The index in a table of chequers far from home: an escape or a straggler table.
    fn index_outside(&self, goal: Goal, side: &Side) -> Option<u32> {
        let highest = usize::from(side.highest());
        if self.family == Family::Escape {
            return (highest <= TRAPPED.end).then(|| rank::rank(&side.0[TRAPPED]));
        } else if highest > HOME + OUTSIDE {
            return None;
        }
        let (home, outside) = side.0[..HOME + OUTSIDE].split_at(HOME);
        let out = Some(outside.iter().sum()).filter(|&out| out <= self.size)?;
        let before: u32 = (0..out).map(|fewer| straggler_block(goal, fewer)).sum();
        let homes = ranks(goal, HOME, CHEQUERS - out);
        let arrangement = rank::rank(outside) - rank::first(OUTSIDE, out);
        Some(before + arrangement * homes.len() as u32 + (rank::rank(home) - homes.start))
    }

    /// The side with this number, if there is one.
    pub fn side(&self, goal: Goal, mut index: u32) -> Option<Side> {
        let mut side = Side::default();
        if index >= self.positions(goal) {
            return None;
        } else if self.family == Family::Stragglers {
            let mut out = 0;
            while index >= straggler_block(goal, out) {
                index -= straggler_block(goal, out);
                out += 1;
            }
            let homes = ranks(goal, HOME, CHEQUERS - out);
            let arrangement = index / homes.len() as u32;
            let home = index % homes.len() as u32;
            rank::unrank(homes.start + home, &mut side.0[..HOME]);
            rank::unrank(rank::first(OUTSIDE, out) + arrangement, &mut side.0[HOME..][..OUTSIDE]);
        } else {
            let first = ranks(goal, self.size.into(), CHEQUERS).start;
            rank::unrank(first + index, &mut side.0[self.innermost()]);
        }
        Some(side)
    }

    /// The sides with these numbers, in order.
    pub fn sides(&self, goal: Goal, indexes: Range<u32>) -> impl Iterator<Item = Side> + use<> {
        let shape = *self;
        let points = self.innermost();
        let mut side = Side::default();
        let mut run_end = 0;
        (indexes.start..indexes.end.min(self.positions(goal))).map(move |index| {
            if index < run_end {
                rank::advance(&mut side.0[points.clone()]);
            } else {
                // Within a run only the innermost points change.
                side = shape.side(goal, index).unwrap_or_default();
                let counts = &side.0[points.clone()];
                let most = CHEQUERS - (side.chequers() - counts.iter().sum::<u8>());
                run_end =
                    index.saturating_add(rank::at_most(counts.len(), most) - rank::rank(counts));
            }
            side
        })
    }

    /// The points whose rank changes from one index to the next.
    #[inline]
    fn innermost(&self) -> Range<usize> {
        match self.family {
            Family::Escape => TRAPPED,
            Family::Stragglers => 0..HOME,
            _ => 0..self.size.into(),
        }
    }
}

/// The ranks that count for a goal, when at most `chequers` are on these points.
#[inline]
fn ranks(goal: Goal, points: usize, chequers: u8) -> Range<u32> {
    let start = if goal == Goal::Gammon { rank::first(points, chequers) } else { 0 };
    start..rank::at_most(points, chequers)
}

/// The positions with exactly `out` stragglers.
#[inline]
fn straggler_block(goal: Goal, out: u8) -> u32 {
    rank::exactly(OUTSIDE, out) * ranks(goal, HOME, CHEQUERS - out).len() as u32
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { family, size, chequers, holds, cube } = *self;
        match family {
            Family::Escape => return write!(f, "{family}"),
            _ if family == Family::TwoSided || chequers < CHEQUERS => {
                write!(f, "{family}-{size}x{chequers}")?;
            }
            _ => write!(f, "{family}-{size}")?,
        }
        f.write_str(match (family, holds, cube) {
            (Family::TwoSided, _, Cube::Cubeless) => "-cubeless",
            (Family::TwoSided, ..) | (_, Holds::Both, _) => "",
            (_, Holds::Bearoff, _) => "-no-gammon",
            (_, Holds::Gammon, _) => "-gammon-only",
        })
    }
}
