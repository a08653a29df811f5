//! Answers from the pack.

use core::ffi::{c_char, c_int};

use canju_core::bearoff::{Board, Chance};
use canju_core::xiangqi::follow::{Best, Terms};
use canju_core::xiangqi::{Move, Wdl, probe};

use crate::device::{CanjuDevice, square, text, with};
use crate::failure::{CANJU_OK, Failure};

/// The side to move loses.
pub const CANJU_LOSS: c_int = 0;
/// Neither side can force a win.
pub const CANJU_DRAW: c_int = 1;
/// The side to move wins.
pub const CANJU_WIN: c_int = 2;
/// Stands where there is no square.
pub const CANJU_NO_SQUARE: u8 = 255;

fn code(result: Wdl) -> c_int {
    match result {
        Wdl::Loss => CANJU_LOSS,
        Wdl::Draw => CANJU_DRAW,
        Wdl::Win => CANJU_WIN,
    }
}

/// A position's distance and its best move.
#[repr(C)]
pub struct CanjuBest {
    /// The distance, in the pack's metric. It is 0 for a draw, and in a pack of results alone.
    pub plies: u32,
    /// The square that the piece leaves, or `CANJU_NO_SQUARE` if there is no move.
    pub from: u8,
    /// The square that it reaches. With distances, a winner that always plays this move wins against
    /// every defence. From results alone it keeps the win, but need not bring it nearer.
    pub to: u8,
}

/// The chances of the backgammon player who is about to roll, in millionths. Each is -1 if no table gives it.
#[repr(C)]
pub struct CanjuChances {
    /// Of winning.
    pub win: i32,
    /// Of winning a gammon.
    pub win_gammon: i32,
    /// Of losing a gammon.
    pub lose_gammon: i32,
}

/// Returns the result for the side to move, or an error. It takes far fewer reads than the best move.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_result(device: Option<&mut CanjuDevice>) -> c_int {
    with(device, |device| Ok(code(probe::wdl(&mut device.pack, device.game.position())?)))
}

/// Returns the result that the side to move would have after a move, or an error. It plays nothing.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_result_of(
    device: Option<&mut CanjuDevice>,
    from: u8,
    to: u8,
) -> c_int {
    with(device, |device| {
        let mv = Move { from: square(from)?, to: square(to)? };
        let next = device.game.position().play(mv).ok_or(Failure::Illegal(mv))?;
        Ok(code(probe::wdl(&mut device.pack, &next)?.reversed()))
    })
}

/// Sets the plies without a capture that `canju_device_best` takes to draw the game: at first 120,
/// and 0 for no limit.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_set_limit(device: Option<&mut CanjuDevice>, plies: u32) -> c_int {
    with(device, |device| {
        device.limit = plies;
        Ok(CANJU_OK)
    })
}

/// Fills in `best` and returns the result for the side to move, or returns an error. The game's
/// earlier moves and its clock count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_best(
    device: Option<&mut CanjuDevice>,
    best: *mut CanjuBest,
) -> c_int {
    with(device, |CanjuDevice { pack, game, limit, is_proved, .. }| {
        let best = core::ptr::NonNull::new(best).ok_or(Failure::NULL)?;
        let terms = Terms::of_pack(pack, game.position(), (*limit > 0).then_some(*limit))?;
        let Best { value, mv, is_proved: is_certain, .. } = game.best(pack, terms)?;
        *is_proved = is_certain;
        let [from, to] = ends(mv);
        // SAFETY: it points to a `CanjuBest`, by the device's contract.
        unsafe { best.write(CanjuBest { plies: value.plies().unwrap_or(0), from, to }) };
        Ok(code(value.wdl()))
    })
}

/// Returns 0 if the last result of `canju_device_best` was only the table's, and the limit or a
/// repetition may yet draw the game; and otherwise 1.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_best_is_proved(device: Option<&mut CanjuDevice>) -> c_int {
    with(device, |device| Ok(device.is_proved.into()))
}

/// A move's two squares.
pub(crate) fn ends(mv: Option<Move>) -> [u8; 2] {
    mv.map_or([CANJU_NO_SQUARE; 2], |mv| [mv.from, mv.to].map(|square| square.index() as u8))
}

/// Fills in the chances of the backgammon race with this Position ID, from the pack's bearoff tables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_race(
    device: Option<&mut CanjuDevice>,
    position_id: *const c_char,
    chances: *mut CanjuChances,
) -> c_int {
    with(device, |device| {
        let into = core::ptr::NonNull::new(chances).ok_or(Failure::NULL)?;
        // SAFETY: it is null or a C string, by the device's contract.
        let board =
            Board::from_position_id(unsafe { text(position_id) }?).map_err(Failure::PositionId)?;
        let chances = device.pack.chances(&board).map_err(Failure::Race)?;
        let millionths =
            |chance: Option<Chance>| chance.map_or(-1, |chance| chance.millionths() as i32);
        let [win, win_gammon, lose_gammon] =
            [chances.win, chances.win_gammon, chances.lose_gammon].map(millionths);
        // SAFETY: it points to a `CanjuChances`, by the device's contract.
        unsafe { into.write(CanjuChances { win, win_gammon, lose_gammon }) };
        Ok(CANJU_OK)
    })
}
