//! The root probe.

use std::ffi::{c_char, c_int};

use canju::{Metric, Outcome, RankedMove};

use crate::{CanjuTables, Failure, guarded, read_position, result_code};

/// Distances count the plies to mate or stalemate.
pub const CANJU_DTM: c_int = 0;
/// Distances count the plies to mate, stalemate or the next capture.
pub const CANJU_DTC: c_int = 1;

/// No position has more legal moves.
pub const CANJU_MAX_MOVES: usize = 120;

/// A legal move and what it is worth.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct CanjuMove {
    /// The square that the piece leaves, as an index into the board.
    pub from: u8,
    /// The square that it reaches.
    pub to: u8,
    /// `CANJU_LOSS`, `CANJU_DRAW` or `CANJU_WIN`, for the side that plays the move.
    pub result: u8,
    /// 1 for a loser's check or chase that it may not keep up for ever: the distance stands still.
    pub repeats: u8,
    /// The distance, this move included. It is 0 for a draw.
    pub plies: u32,
}

/// A position's distance and its moves.
#[repr(C)]
pub struct CanjuRoot {
    /// The position's distance. It is 0 for a draw.
    pub plies: u32,
    /// The number of legal moves.
    pub count: u32,
    /// The moves, best first. A winner that always plays the first wins against every defence;
    /// another of the same distance may go round in circles.
    pub moves: [CanjuMove; CANJU_MAX_MOVES],
}

fn plies(outcome: Outcome) -> u32 {
    outcome.plies().unwrap_or(0)
}

fn convert(ranked: &RankedMove) -> CanjuMove {
    CanjuMove {
        from: ranked.mv.from.index() as u8,
        to: ranked.mv.to.index() as u8,
        result: result_code(ranked.outcome.wdl()) as u8,
        repeats: ranked.repeats.into(),
        plies: plies(ranked.outcome),
    }
}

pub(crate) fn read_metric(metric: c_int) -> Result<Metric, Failure> {
    match metric {
        CANJU_DTM => Ok(Metric::Dtm),
        CANJU_DTC => Ok(Metric::Dtc),
        _ => Err(Failure::Argument("the metric is neither CANJU_DTM nor CANJU_DTC")),
    }
}

pub(crate) fn fill(outcome: Outcome, moves: &[RankedMove]) -> CanjuRoot {
    CanjuRoot {
        plies: plies(outcome),
        count: moves.len() as u32,
        moves: std::array::from_fn(|i| moves.get(i).map(convert).unwrap_or_default()),
    }
}

/// The probe for the root of a search: ranks every legal move by `metric`, `CANJU_DTM` or
/// `CANJU_DTC`. Returns what `canju_probe_wdl` does, and fills `*root` unless that is an error.
/// It looks two plies ahead, so it also needs the tables that captures lead to.
///
/// # Safety
/// `tables` is open, `board` has `CANJU_SQUARES` elements, and `root` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_probe_root(
    tables: *const CanjuTables,
    board: *const c_char,
    turn: c_int,
    metric: c_int,
    root: *mut CanjuRoot,
) -> c_int {
    guarded(|| {
        // SAFETY: the caller vouches for both pointers.
        let (tables, position) = unsafe { (tables.as_ref(), read_position(board, turn)) };
        let tables = tables.filter(|_| !root.is_null()).ok_or(Failure::NULL)?;
        let metric = read_metric(metric)?;
        let answer = tables.tablebase.probe(&position?, metric)?;
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { root.write(fill(answer.outcome(), answer.moves())) };
        Ok(result_code(answer.outcome().wdl()))
    })
}
