//! The rules of moving where the sides can still meet: blocks, hits and the bar.

use core::fmt;

use super::{Board, Goal, Roll, Side};

/// The point that a chequer on the bar counts as.
pub const BAR: u8 = 25;

/// Why a chequer cannot go from one point to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepError {
    /// The mover has no chequer on this point.
    NoChequer(u8),
    /// The other side holds this point.
    Blocked(u8),
    /// It does not go forwards, or starts off the board.
    Backwards,
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoChequer(BAR) => f.write_str("there is no chequer on the bar"),
            Self::NoChequer(point) => write!(f, "there is no chequer on the {point}-point"),
            Self::Blocked(point) => write!(f, "the other side holds the {point}-point"),
            Self::Backwards => f.write_str("a chequer goes from a higher point to a lower"),
        }
    }
}

impl core::error::Error for StepError {}

/// Moves a chequer of the first side, whatever the dice, and says whether it hits. Point 0 is off.
pub fn step([mover, other]: &mut [Side; 2], from: u8, to: u8) -> Result<bool, StepError> {
    if from <= to || from > BAR {
        return Err(StepError::Backwards);
    } else if mover.0[usize::from(from) - 1] == 0 {
        return Err(StepError::NoChequer(from));
    }
    let theirs = if to == 0 { 0 } else { other.0[usize::from(24 - to)] };
    if theirs > 1 {
        return Err(StepError::Blocked(to));
    } else if theirs == 1 {
        *other = other.moved(BAR - to, BAR);
    }
    *mover = mover.moved(from, to);
    Ok(theirs == 1)
}

/// One way to play a roll. It prints as `bar/22* 6/off`, or as `cannot move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// From, to, and whether it hits.
    steps: [(u8, u8, bool); 4],
    taken: u8,
    /// The side that has moved, and the other.
    pub sides: [Side; 2],
}

impl Turn {
    /// Calls `each` wherever the remaining `dice` can be played no further.
    fn extend(&self, dice: &[u8], limit: u8, each: &mut impl FnMut(&Self)) {
        let mut is_stuck = true;
        if let Some((&die, rest)) = dice.split_first() {
            let highest = self.sides[0].highest();
            let lowest = if highest == BAR { BAR } else { 1 };
            for from in (lowest..=highest.min(limit)).rev() {
                let Some(to) = self.sides[0].target(Goal::Bearoff, from, die, highest) else {
                    continue;
                };
                let mut next = *self;
                let Ok(hits) = step(&mut next.sides, from, to) else { continue };
                next.steps[usize::from(next.taken)] = (from, to, hits);
                next.taken += 1;
                // The steps of a double commute, so one order of them is enough.
                next.extend(rest, if rest.first() == Some(&die) { from } else { BAR }, each);
                is_stuck = false;
            }
        }
        if is_stuck {
            each(self);
        }
    }
}

/// Calls `each` with every legal way to play a roll, or once if there is no move. Several may lead
/// to one position.
pub fn for_each_turn(board: &Board, roll: Roll, mut each: impl FnMut(&Turn)) {
    let start =
        Turn { steps: [(0, 0, false); 4], taken: 0, sides: [*board.roller(), *board.opponent()] };
    let [high, low] = roll.dice();
    let orders: &[&[u8]] = if high == low { &[&[high; 4]] } else { &[&[high, low], &[low, high]] };
    // As many dice as possible must be played, and of two the higher. The last chequer needs no more.
    let merit = |turn: &Turn, dice: &[u8]| match turn.taken {
        _ if turn.sides[0].chequers() == 0 => 2 * dice.len(),
        1 if dice[0] == low && high != low => 1,
        taken => 2 * usize::from(taken),
    };
    let mut most = 0;
    for dice in orders {
        start.extend(dice, BAR, &mut |turn| most = most.max(merit(turn, dice)));
    }
    for dice in &orders[..if most == 0 { 1 } else { orders.len() }] {
        start.extend(dice, BAR, &mut |turn| {
            if merit(turn, dice) == most {
                each(turn);
            }
        });
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.taken == 0 {
            return f.write_str("cannot move");
        }
        for (place, &(from, to, hits)) in self.steps[..self.taken.into()].iter().enumerate() {
            f.write_str(if place > 0 { " " } else { "" })?;
            if from == BAR { f.write_str("bar/") } else { write!(f, "{from}/") }?;
            if to == 0 { f.write_str("off") } else { write!(f, "{to}") }?;
            f.write_str(if hits { "*" } else { "" })?;
        }
        Ok(())
    }
}
