//! Rolls and plays in a race, where the other side is never in the way.

use core::fmt;
use core::str::FromStr;

use super::{Goal, HOME, PositionError, Side};

/// Two dice. It parses from `65` or `6-5`, and prints with the larger first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Roll {
    high: u8,
    low: u8,
}

impl Roll {
    /// The 21 rolls: 11, 21, 22, 31 and so on.
    pub const ALL: [Self; 21] = {
        let mut all = [Self { high: 1, low: 1 }; 21];
        let mut next = 1;
        while next < all.len() {
            let Self { high, low } = all[next - 1];
            all[next] = if low < high {
                Self { high, low: low + 1 }
            } else {
                Self { high: high + 1, low: 1 }
            };
            next += 1;
        }
        all
    };

    /// The roll of these dice, if both show 1 to 6.
    pub fn new(a: u8, b: u8) -> Option<Self> {
        let high = a.max(b);
        let low = a.min(b);
        (low >= 1 && high <= 6).then_some(Self { high, low })
    }

    /// The dice, the larger first.
    #[inline]
    pub const fn dice(self) -> [u8; 2] {
        [self.high, self.low]
    }

    /// How many of the 36 throws give this roll.
    #[inline]
    pub const fn ways(self) -> u8 {
        if self.high == self.low { 1 } else { 2 }
    }
}

impl FromStr for Roll {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let roll = match *text.trim().as_bytes() {
            [a, b] | [a, b'-' | b',' | b' ', b] => Self::new(a ^ b'0', b ^ b'0'),
            _ => None,
        };
        roll.ok_or(PositionError::Syntax("a roll is two digits from 1 to 6, such as 65"))
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.high, self.low)
    }
}

/// One way to play a roll. It prints as `6/off 5/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play {
    steps: [(u8, u8); 4],
    taken: u8,
    after: Side,
}

impl Play {
    /// The points that each die moves a chequer from and to; 0 is off.
    pub fn steps(&self) -> &[(u8, u8)] {
        &self.steps[..self.taken.into()]
    }

    /// The chequers afterwards.
    #[inline]
    pub const fn after(&self) -> &Side {
        &self.after
    }

    /// Plays the remaining `dice` in every way, starting no higher than `limit`.
    fn extend(&mut self, goal: Goal, dice: &[u8], limit: u8, each: &mut impl FnMut(&Self)) {
        let highest = self.after.highest();
        let Some((&die, rest)) = dice.split_first().filter(|_| highest > 0) else {
            return each(self);
        };
        for from in (1..=highest.min(limit)).rev() {
            let Some(to) = self.after.target(goal, from, die, highest) else { continue };
            let before = self.after;
            self.after = before.moved(from, to);
            self.steps[usize::from(self.taken)] = (from, to);
            self.taken += 1;
            // The steps of a double commute, so one order of them is enough.
            self.extend(goal, rest, if rest.first() == Some(&die) { from } else { 25 }, each);
            self.taken -= 1;
            self.steps[usize::from(self.taken)] = (0, 0);
            self.after = before;
        }
    }
}

impl Play {
    /// The play as GNU Backgammon writes it, with one chequer's steps as one: `5/1` for `5/2 2/1`.
    pub fn notation(&self) -> impl fmt::Display + use<> {
        let mut steps = self.steps;
        steps.sort_unstable_by(|a, b| b.cmp(a));
        let mut joined = Self { steps: [(0, 0); 4], taken: 0, after: self.after };
        for &(from, to) in &steps[..self.taken.into()] {
            let moves = &mut joined.steps[..joined.taken.into()];
            if let Some(arrival) = moves.iter_mut().find(|(_, end)| *end == from) {
                arrival.1 = to;
            } else {
                joined.steps[usize::from(joined.taken)] = (from, to);
                joined.taken += 1;
            }
        }
        joined
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, run) in self.steps().chunk_by(|a, b| a == b).enumerate() {
            let gap = if place > 0 { " " } else { "" };
            match run[0] {
                (from, 0) => write!(f, "{gap}{from}/off")?,
                (from, to) => write!(f, "{gap}{from}/{to}")?,
            }
            if run.len() > 1 {
                write!(f, "({})", run.len())?;
            }
        }
        Ok(())
    }
}

impl Side {
    /// Calls `each` with every play of the roll, in GNU Backgammon's order: the larger die first,
    /// and the highest chequer first. Several plays may lead to one position.
    pub fn for_each_play(&self, roll: Roll, each: impl FnMut(&Play)) {
        self.for_each_play_towards(Goal::Bearoff, roll, each);
    }

    /// The same by the rule of a goal. For an escape, "off" is out of the other home board.
    pub(super) fn for_each_play_towards(
        &self,
        goal: Goal,
        roll: Roll,
        mut each: impl FnMut(&Play),
    ) {
        let mut play = Play { steps: [(0, 0); 4], taken: 0, after: *self };
        let Roll { high, low } = roll;
        if high == low {
            play.extend(goal, &[high; 4], 25, &mut each);
        } else {
            play.extend(goal, &[high, low], 25, &mut each);
            play.extend(goal, &[low, high], 25, &mut each);
        }
    }

    /// Where `die` takes a chequer from `from`, if there is one and it may go.
    #[inline]
    pub(super) fn target(&self, goal: Goal, from: u8, die: u8, highest: u8) -> Option<u8> {
        let bears_off = usize::from(highest) <= HOME && (from == die || from == highest);
        let allowed = from > die || bears_off || goal == Goal::Escape;
        (self.0[usize::from(from) - 1] > 0 && allowed).then(|| from.saturating_sub(die))
    }

    #[inline]
    pub(super) fn moved(mut self, from: u8, to: u8) -> Self {
        self.0[usize::from(from) - 1] -= 1;
        if to > 0 {
            self.0[usize::from(to) - 1] += 1;
        }
        self
    }
}
