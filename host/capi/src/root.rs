//! The root probe.

use std::ffi::{c_char, c_int};

use canju::{Choice, Detail, Game, Metric, Query, Value};

use crate::{CanjuTables, Failure, guarded, read_position, result_code};

/// Distances count the plies to mate or stalemate.
pub const CANJU_DTM: c_int = 0;
/// Distances count the plies to mate, stalemate or the next capture.
pub const CANJU_DTC: c_int = 1;
/// Results alone: every distance is 0, and a move that keeps a win need not bring it nearer.
pub const CANJU_WDL: c_int = 2;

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
    /// The distance, this move included. It is 0 for a draw, and with `CANJU_WDL`.
    pub plies: u32,
}

/// A position's distance and its moves.
#[repr(C)]
pub struct CanjuRoot {
    /// The position's distance. It is 0 for a draw, and with `CANJU_WDL`.
    pub plies: u32,
    /// The number of legal moves.
    pub count: u32,
    /// The moves, best first. With distances, a winner that always plays the first wins against
    /// every defence; another of the same distance may go round in circles.
    pub moves: [CanjuMove; CANJU_MAX_MOVES],
}

fn plies(value: Value) -> u32 {
    value.plies().unwrap_or(0)
}

fn convert(ranked: &Choice) -> CanjuMove {
    CanjuMove {
        from: ranked.mv.from.index() as u8,
        to: ranked.mv.to.index() as u8,
        result: result_code(ranked.value.wdl()) as u8,
        repeats: (ranked.repeats || ranked.fouls).into(),
        plies: plies(ranked.value),
    }
}

pub(crate) fn read_metric(metric: c_int) -> Result<Detail, Failure> {
    match metric {
        CANJU_DTM => Ok(Metric::Dtm.into()),
        CANJU_DTC => Ok(Metric::Dtc.into()),
        CANJU_WDL => Ok(Detail::Results),
        _ => Err(Failure::Argument("the metric is not CANJU_DTM, CANJU_DTC or CANJU_WDL")),
    }
}

pub(crate) fn fill(value: Value, moves: &[Choice]) -> CanjuRoot {
    CanjuRoot {
        plies: plies(value),
        count: moves.len() as u32,
        moves: std::array::from_fn(|i| moves.get(i).map(convert).unwrap_or_default()),
    }
}

/// The probe for the root of a search: ranks every legal move by `metric`, `CANJU_DTM`,
/// `CANJU_DTC` or `CANJU_WDL`. Returns what `canju_probe_wdl` does, and fills `*root` unless that is
/// an error. It looks two plies ahead, so it also needs the tables that captures lead to.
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
        let answer =
            tables.tablebase.ask(&Query::new(&Game::new(position?)).detail(metric).limit(0))?;
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { root.write(fill(answer.value(), answer.moves())) };
        Ok(result_code(answer.value().wdl()))
    })
}
