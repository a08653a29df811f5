//! One value from its successors' values, by the definition and with no shortcut.

use super::Value;
use super::two_sided::{self, Successors, stored};
use crate::bearoff::shape::TRAPPED;
use crate::bearoff::{Goal, Roll, Shape, Side};

/// What a side's value should be, given the `scores` of every index and a way to `read` values.
pub fn one_sided<V: Value, E>(
    shape: &Shape,
    goal: Goal,
    side: &Side,
    scores: &[u32],
    read: impl Fn(&Side) -> Result<V, E>,
) -> Result<V, E> {
    if side.chequers() == 0 {
        return Ok(V::DONE);
    }
    let mut chosen = [V::DONE; Roll::ALL.len()];
    for (value, roll) in chosen.iter_mut().zip(Roll::ALL) {
        if let Some(best) = best_play(shape, goal, side, roll, scores) {
            *value = read(&best)?;
        }
    }
    Ok(V::before(&chosen.each_ref()))
}

/// The first position with the lowest score, or `None` if it saves the gammon.
fn best_play(shape: &Shape, goal: Goal, side: &Side, roll: Roll, scores: &[u32]) -> Option<Side> {
    // An escape is played as if the other home board were one's own.
    let shift = if goal == Goal::Escape { TRAPPED.start } else { 0 };
    let mut start = *side;
    start.0.rotate_left(shift);
    let mut lowest = u32::MAX;
    let mut best = None;
    start.for_each_play_towards(goal, roll, |play| {
        let mut after = *play.after();
        after.0.rotate_right(shift);
        let index = shape.index(goal, &after);
        let score = index.map_or(0, |index| scores[index as usize]);
        if score < lowest {
            (lowest, best) = (score, index.map(|_| after));
        }
    });
    best
}

/// The signed equities of the side that has just moved, from the stored ones of the next to roll.
#[inline]
pub fn left_to_mover(record: [u16; 4]) -> [i16; 4] {
    two_sided::left_to_mover(record.map(|field| (field ^ stored(0)) as i16))
}

/// What a two-sided record should be, given what is `left` at each rank against this opponent.
pub fn two_sided(
    lists: &Successors<'_>,
    roller: u32,
    opponent: u32,
    left: &[[i16; 4]],
) -> [u16; 4] {
    if roller == 0 || opponent == 0 {
        return [if roller == 0 { u16::MAX } else { 0 }; 4];
    }
    let mut totals = [0; 4];
    for (number, roll) in Roll::ALL.iter().enumerate() {
        let mut best = [i16::MIN; 4];
        for &after in lists.of(roller as usize, number) {
            best = core::array::from_fn(|field| best[field].max(left[after as usize][field]));
        }
        (0..4).for_each(|field| totals[field] += i32::from(roll.ways()) * i32::from(best[field]));
    }
    totals.map(|total| stored((total / 36) as i16))
}
