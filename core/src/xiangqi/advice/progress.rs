//! Two short searches about how a win makes headway.

use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Metric, Move, Outcome, Position, Wdl};

/// How many positions [`can_delay`] looks at, off the best line.
const OFF_THE_LINE: u32 = 100;

/// Whether the loser can make the game longer than its distance by repeating: along the best line,
/// or soon after another defence that is as long.
pub fn can_delay<T: Tables>(
    tables: &mut T,
    position: &Position,
    metric: Metric,
) -> Result<bool, T::Error> {
    delays(tables, *position, metric, true, &mut { OFF_THE_LINE })
}

fn delays<T: Tables>(
    tables: &mut T,
    mut position: Position,
    metric: Metric,
    is_best_line: bool,
    effort: &mut u32,
) -> Result<bool, T::Error> {
    let goes_on = |position: &Position, mv| metric == Metric::Dtm || !position.is_capture(mv);
    while is_best_line || *effort > 0 {
        *effort -= u32::from(!is_best_line);
        let answer = probe::answer(tables, &position, metric)?;
        let Some(best) = answer.best().filter(|_| answer.outcome() != Outcome::Draw) else {
            return Ok(false);
        };
        if answer.moves().iter().any(|ranked| ranked.repeats) {
            return Ok(true);
        }
        let is_lost = answer.outcome().wdl() == Wdl::Loss;
        for other in
            answer.moves()[1..].iter().filter(|it| is_lost && it.outcome == answer.outcome())
        {
            let next = position.after(other.mv);
            if goes_on(&position, other.mv) && delays(tables, next, metric, false, effort)? {
                return Ok(true);
            }
        }
        if !goes_on(&position, best) {
            return Ok(false);
        }
        position = position.after(best);
    }
    Ok(false)
}

/// The first of some winning moves that forces mate or a winning capture soonest, as far as a
/// search of `effort` positions can see. It reads only results.
pub fn forcing_move<T: Tables>(
    tables: &mut T,
    position: &Position,
    moves: &[Move],
    mut effort: u32,
) -> Result<Option<Move>, T::Error> {
    let mut turns = 0;
    while effort > 0 && !moves.is_empty() {
        for &mv in moves {
            if forces(tables, position, mv, turns, &mut effort)? {
                return Ok(Some(mv));
            }
        }
        turns += 1;
    }
    Ok(None)
}

/// Whether a move keeps the win, and ends in mate or a capture within so many more `turns`.
fn forces<T: Tables>(
    tables: &mut T,
    position: &Position,
    mv: Move,
    turns: u32,
    effort: &mut u32,
) -> Result<bool, T::Error> {
    let next = position.after(mv);
    *effort = effort.saturating_sub(1);
    if *effort == 0 || probe::wdl(tables, &next)? != Wdl::Loss {
        return Ok(false);
    } else if position.is_capture(mv) {
        return Ok(true);
    }
    let replies = next.moves();
    if turns == 0 {
        return Ok(replies.is_empty());
    }
    'replies: for &reply in replies.iter() {
        let again = next.after(reply);
        for &mv in again.moves().iter() {
            if forces(tables, &again, mv, turns - 1, effort)? {
                continue 'replies;
            }
        }
        return Ok(false);
    }
    Ok(true)
}
