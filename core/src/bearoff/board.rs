//! Where the chequers stand.

use core::fmt;

use super::CHEQUERS;
use crate::file::page::bytes_at;

/// Why text or chequer counts are not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum PositionError {
    /// A side has more than fifteen chequers.
    TooManyChequers,
    /// Both sides stand on this point, as the roller numbers it.
    SharedPoint(u8),
    /// Neither side has a chequer.
    Empty,
    /// The text breaks the rule that is given here.
    Syntax(&'static str),
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyChequers => f.write_str("a side has more than fifteen chequers"),
            Self::SharedPoint(point) => {
                write!(f, "both sides have chequers on the roller's {point}-point")
            }
            Self::Empty => f.write_str("neither side has a chequer on the board"),
            Self::Syntax(rule) => f.write_str(rule),
        }
    }
}

impl core::error::Error for PositionError {}

/// One player's chequers, at most fifteen. Points count from that player's home board, 1 to 24,
/// and the bar is 25. It prints as counts from the 1-point: `0,1,0,0,1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Side(pub(super) [u8; 25]);

impl Side {
    /// The side with these counts from the 1-point upwards; the other chequers are off.
    pub fn new(counts: &[u8]) -> Result<Self, PositionError> {
        let mut side = Self::default();
        let too_long = PositionError::Syntax("a side has only 24 points and the bar");
        side.0.get_mut(..counts.len()).ok_or(too_long)?.copy_from_slice(counts);
        let total: u32 = counts.iter().map(|&count| u32::from(count)).sum();
        if total > CHEQUERS.into() { Err(PositionError::TooManyChequers) } else { Ok(side) }
    }

    /// The counts on points 1 to 24, then on the bar.
    #[inline]
    pub const fn counts(&self) -> &[u8; 25] {
        &self.0
    }

    /// The chequers that are not off yet.
    #[inline]
    pub fn chequers(&self) -> u8 {
        // No sum exceeds fifteen, so none carries, and the product's top byte has them all.
        let sums = self.words().into_iter().fold(0, u64::wrapping_add);
        (sums.wrapping_mul(u64::MAX / 255) >> 56) as u8
    }

    /// The highest point with a chequer on it, or 0 if all are off.
    #[inline]
    pub fn highest(&self) -> u8 {
        let words = self.words();
        let last = words.iter().rposition(|&word| word != 0).unwrap_or_default();
        8 * last as u8 + (u64::BITS - words[last].leading_zeros()).div_ceil(8) as u8
    }

    /// The counts, eight to a word from its lowest byte.
    #[inline(always)]
    fn words(&self) -> [u64; 4] {
        let word = |at: usize| u64::from_le_bytes(bytes_at(&self.0, at));
        [word(0), word(8), word(16), self.0[24].into()]
    }

    /// The pip count.
    pub fn pips(&self) -> u16 {
        self.0.iter().zip(1..).map(|(&count, point)| u16::from(count) * point).sum()
    }

    /// Whether no chequer is off yet.
    #[inline]
    pub fn can_lose_gammon(&self) -> bool {
        self.chequers() == CHEQUERS
    }

    /// Whether none is off, and one is still in the other side's home board or on the bar.
    #[inline]
    pub fn can_lose_backgammon(&self) -> bool {
        self.can_lose_gammon() && self.highest() > 18
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0[0])?;
        self.0.iter().take(self.highest().into()).skip(1).try_for_each(|n| write!(f, ",{n}"))
    }
}

/// Both sides, one of which is about to roll. It prints as its Position ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    roller: Side,
    opponent: Side,
}

impl Board {
    /// Puts two sides on one board.
    pub fn new(roller: Side, opponent: Side) -> Result<Self, PositionError> {
        if let Some(place) = (0..24).find(|&at| roller.0[at] > 0 && opponent.0[23 - at] > 0) {
            return Err(PositionError::SharedPoint(place as u8 + 1));
        }
        if roller.chequers() == 0 && opponent.chequers() == 0 {
            return Err(PositionError::Empty);
        }
        Ok(Self { roller, opponent })
    }

    /// The side that is about to roll.
    pub const fn roller(&self) -> &Side {
        &self.roller
    }

    /// The other side.
    pub const fn opponent(&self) -> &Side {
        &self.opponent
    }

    /// Whether one side has borne off every chequer.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.roller.chequers() == 0 || self.opponent.chequers() == 0
    }

    /// Whether a side has yet to bear off its first chequer.
    #[inline]
    pub fn has_gammons(&self) -> bool {
        self.roller.can_lose_gammon() || self.opponent.can_lose_gammon()
    }

    /// Whether a chequer has yet to pass one of the other side.
    #[inline]
    pub fn has_contact(&self) -> bool {
        !self.is_over() && self.roller.highest() + self.opponent.highest() > 24
    }
}
