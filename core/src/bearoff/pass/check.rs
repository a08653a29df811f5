//! One value from its successors' values, by the definition and with no shortcut.

use super::Value;
use super::two_sided::{self, Successors, stored};
use crate::bearoff::shape::TRAPPED;
use crate::bearoff::{Board, Goal, Roll, Shape, Side};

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
        if let Some(best) = best_play(shape, goal, side, roll, |index, _| scores[index as usize]) {
            *value = read(&best)?;
        }
    }
    Ok(V::before(&chosen.each_ref()))
}

/// What a side's mean rolls should be, given a way to read the `mean` of any side.
pub fn mean_rolls<E>(
    shape: &Shape,
    goal: Goal,
    side: &Side,
    mut mean: impl FnMut(u32, &Side) -> Result<f64, E>,
) -> Result<f64, E> {
    // An escape depends on the trapped chequers alone.
    let mut side = *side;
    if goal == Goal::Escape {
        side.0[..TRAPPED.start].fill(0);
    }
    let side = &side;
    let mut total = 0.0;
    for roll in Roll::ALL.into_iter().filter(|_| side.chequers() > 0) {
        let mut least = Ok(f64::MAX);
        let note = |index, after: &Side| {
            least = core::mem::replace(&mut least, Ok(0.0))
                .and_then(|least| Ok(least.min(mean(index, after)?)));
            1
        };
        let is_saved = best_play(shape, goal, side, roll, note).is_none();
        total += f64::from(roll.ways()) * (1.0 + if is_saved { 0.0 } else { least? });
    }
    Ok(total / 36.0)
}

/// What the record of a position should be, given a way to `read` that of any other.
pub fn two_sided_record<E>(
    board: &Board,
    read: impl Fn(&Board) -> Result<[u16; 4], E>,
) -> Result<[u16; 4], E> {
    if board.is_over() {
        return Ok([if board.roller().chequers() == 0 { u16::MAX } else { 0 }; 4]);
    }
    let mut totals = [0; 4];
    for roll in Roll::ALL {
        let mut best = Ok([i16::MIN; 4]);
        board.roller().for_each_play(roll, |play| {
            let Ok(next) = Board::new(*board.opponent(), *play.after()) else { return };
            best = core::mem::replace(&mut best, Ok([0; 4])).and_then(|best| {
                let left = left_to_mover(read(&next)?);
                Ok(core::array::from_fn(|field| best[field].max(left[field])))
            });
        });
        let best = best?;
        (0..4).for_each(|field| totals[field] += i32::from(roll.ways()) * i32::from(best[field]));
    }
    Ok(totals.map(|total| stored((total / 36) as i16)))
}

/// The first position with the lowest score, or `None` if it saves the gammon.
fn best_play(
    shape: &Shape,
    goal: Goal,
    side: &Side,
    roll: Roll,
    mut score: impl FnMut(u32, &Side) -> u32,
) -> Option<Side> {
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
        let score = index.map_or(0, |index| score(index, &after));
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
