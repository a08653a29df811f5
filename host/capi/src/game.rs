//! The root probe that knows the game so far.

use std::ffi::{c_char, c_int};

use canju::{Game, Move, Query, Square};

use crate::{
    CanjuRoot, CanjuTables, Failure, fill, guarded, read_list, read_metric, read_position,
    result_code,
};

/// A move that has been played.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CanjuPlayed {
    /// The square that the piece left, as an index into the board.
    pub from: u8,
    /// The square that it reached.
    pub to: u8,
}

/// A game so far. It may start anywhere up to the position after its last capture.
#[repr(C)]
pub struct CanjuGame {
    /// The board before the first of the moves.
    pub board: *const c_char,
    /// The side that was to move there.
    pub turn: c_int,
    /// The plies that had then passed without a capture.
    pub clock: u32,
    /// The moves since, which may be null if there are none.
    pub moves: *const CanjuPlayed,
    /// Their number.
    pub count: u32,
    /// The plies without a capture that draw the game, or 0 for no limit.
    pub limit: u32,
}

/// # Safety
/// The game's pointers are as [`canju_probe_game`] asks.
unsafe fn replay(given: &CanjuGame) -> Result<Game, Failure> {
    // SAFETY: the caller vouches for both.
    let (start, moves) =
        unsafe { (read_position(given.board, given.turn)?, read_list(given.moves, given.count)) };
    let mut game = Game::new(start).with_clock(given.clock);
    for (played, number) in moves.ok_or(Failure::NULL)?.iter().zip(1..) {
        let squares =
            Square::from_index(played.from.into()).zip(Square::from_index(played.to.into()));
        if squares.is_none_or(|(from, to)| game.play(Move { from, to }).is_err()) {
            return Err(Failure::Position(format!(
                "move {number} is not legal in {}",
                game.position()
            )));
        }
    }
    Ok(game)
}

/// As `canju_probe_root`, for the position that a game has come to. A move that the repetition rule
/// or the move limit makes worse has that result, and one that keeps up a foul has `repeats` set.
/// The first move is the one to play, and its result is returned.
///
/// # Safety
/// `tables` is open, the game's `board` has `CANJU_SQUARES` elements and its `moves` have `count`,
/// and `root` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_probe_game(
    tables: *const CanjuTables,
    game: *const CanjuGame,
    metric: c_int,
    root: *mut CanjuRoot,
) -> c_int {
    guarded(|| {
        // SAFETY: the caller vouches for both pointers.
        let both = unsafe { tables.as_ref().zip(game.as_ref()) };
        let (tables, given) = both.filter(|_| !root.is_null()).ok_or(Failure::NULL)?;
        // SAFETY: and for those in the game.
        let game = unsafe { replay(given) }?;
        let query = Query::new(&game).detail(read_metric(metric)?).limit(given.limit);
        let advice = tables.tablebase.ask(&query.hurry())?;
        let value = advice.value();
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { root.write(fill(value, advice.moves())) };
        Ok(result_code(value.wdl()))
    })
}
