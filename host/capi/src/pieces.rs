//! The probe for inside a search.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use canju::{Color, Square, Wdl};
use canju_core::xiangqi::table::list::Listed;

use crate::{CanjuTables, Failure, color, guarded, read_list, read_turn, result_code, set_up};

/// A piece on its square.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CanjuPiece {
    /// Its FEN letter: "KABRNCP" for Red and "kabrncp" for Black.
    pub letter: c_char,
    /// Its square, as an index into a board.
    pub square: u8,
}

const _: () = assert!(size_of::<CanjuPiece>() == size_of::<Listed>());

/// The answer where nothing has been unpacked: with every check made.
fn probe_checked(tables: &CanjuTables, pieces: &[Listed], turn: Color) -> Result<Wdl, Failure> {
    if pieces.iter().any(|&[_, square]| Square::from_index(square.into()).is_none()) {
        return Err(Failure::Argument("a square is not below CANJU_SQUARES"));
    }
    let placed = |&[letter, square]: &Listed| Some((Square::from_index(square.into())?, letter));
    let position = set_up(pieces.iter().filter_map(placed), turn)?;
    let material = position.material().canonical();
    if material.is_dead_draw() {
        return Ok(Wdl::Draw);
    }
    // A search meets missing tables all the time, and must not ask the disk about each.
    tables.materials.binary_search(&material).or(Err(Failure::Absent(material)))?;
    Ok(tables.tablebase.wdl_and_cache(&position)?)
}

#[cold]
#[inline(never)]
fn probe_slowly(tables: Option<&CanjuTables>, pieces: Option<&[Listed]>, turn: c_int) -> c_int {
    guarded(|| {
        let (tables, pieces) = tables.zip(pieces).ok_or(Failure::NULL)?;
        probe_checked(tables, pieces, read_turn(turn)?).map(result_code)
    })
}

/// The probe for inside a search, from `count` pieces in any order. Returns `CANJU_LOSS`,
/// `CANJU_DRAW` or `CANJU_WIN` for the side to move, or an error, which is negative.
///
/// The position must be legal. If the side that is not to move is in check, or the kings face each
/// other, it gets an error or a result that means nothing. Only the tables that were there on
/// opening are used. Once a part of a table is cached, a probe in it takes no lock and allocates
/// nothing.
///
/// # Safety
/// `tables` is open, and `pieces` has `count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_probe_pieces(
    tables: *const CanjuTables,
    pieces: *const CanjuPiece,
    count: u32,
    turn: c_int,
) -> c_int {
    // SAFETY: the caller vouches for both pointers, and a piece is two bytes in this order.
    let (tables, pieces) = unsafe { (tables.as_ref(), read_list(pieces.cast::<Listed>(), count)) };
    // Errors take long to make and to drop, so this way has none.
    let quickly = || tables?.tablebase.cached_wdl(pieces?, color(turn)?);
    if let Ok(Some(result)) = catch_unwind(AssertUnwindSafe(quickly)) {
        return result_code(result);
    }
    probe_slowly(tables, pieces, turn)
}
