//! Choosing a move from results alone.

use core::cmp::Reverse;

use super::search::{Tables, best, wdl};
use crate::xiangqi::{Metric, Move, Position, Value, Wdl};

/// A key that puts the better moves first, if `result` is the mover's. Of those that win, mate comes
/// first and then captures, since no others are sure to make progress.
#[inline(never)]
pub(crate) fn order_by_result(position: &Position, mv: Move, result: Wdl) -> (Reverse<Wdl>, u8) {
    let delay = match result {
        Wdl::Win if position.after(mv).moves().is_empty() => 0,
        Wdl::Win if position.is_capture(mv) => 1,
        _ => 2,
    };
    (Reverse(result), delay)
}

/// As [`best`], or with no metric from results alone. Then the move keeps the result, but need not
/// bring a win nearer.
#[inline(always)]
pub fn best_by<T: Tables>(
    tables: &mut T,
    position: &Position,
    metric: Option<Metric>,
) -> Result<(Value, Option<Move>), T::Error> {
    match metric {
        Some(metric) => best(tables, position, metric).map(|(outcome, mv)| (outcome.into(), mv)),
        None => best_by_results(tables, position).map(|(result, mv)| (result.into(), mv)),
    }
}

#[inline(never)]
fn best_by_results<T: Tables>(
    tables: &mut T,
    position: &Position,
) -> Result<(Wdl, Option<Move>), T::Error> {
    let own = wdl(tables, position)?;
    let mut best = None;
    for &mv in position.moves().iter() {
        let order = order_by_result(position, mv, wdl(tables, &position.after(mv))?.reversed());
        if best.is_none_or(|(least, _)| order < least) {
            best = Some((order, mv));
        }
    }
    if best.is_some_and(|((Reverse(result), _), _)| result != own) {
        return Err(tables.contradiction(position, Metric::default()));
    }
    Ok((own, best.map(|(_, mv)| mv)))
}
