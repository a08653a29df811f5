//! canju's C library. The comments on the public items become those of `include/canju.h`.
//!
//! The interface is frozen: later releases may add functions and constants, but change none.

#![allow(unsafe_code, reason = "C passes raw pointers")]

mod board;
mod failure;
mod game;
mod pieces;
mod root;

use std::ffi::{CStr, c_char, c_int};
use std::path::Path;
use std::ptr;

use canju::{Material, Tablebase, Wdl};

pub use board::*;
pub use failure::*;
pub use game::*;
pub use pieces::*;
pub use root::*;

/// The side to move loses.
pub const CANJU_LOSS: c_int = 0;
/// Neither side can force a win.
pub const CANJU_DRAW: c_int = 1;
/// The side to move wins.
pub const CANJU_WIN: c_int = 2;

/// An open set of tables. Any number of threads may probe it at once.
pub struct CanjuTables {
    tablebase: Tablebase,
    max_pieces: c_int,
    /// The tables that were there on opening, sorted.
    materials: Vec<Material>,
}

// C cannot check what the header promises about threads, so the compiler does here.
const _: fn(&CanjuTables) -> &(dyn Send + Sync) = |tables| tables;

fn result_code(wdl: Wdl) -> c_int {
    match wdl {
        Wdl::Loss => CANJU_LOSS,
        Wdl::Draw => CANJU_DRAW,
        Wdl::Win => CANJU_WIN,
    }
}

/// # Safety
/// `text` is null or ends in a NUL.
unsafe fn read_text<'a>(text: *const c_char) -> Result<&'a CStr, Failure> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }).ok_or(Failure::NULL)
}

/// # Safety
/// `first` is null or has `count` elements.
#[inline(always)]
unsafe fn read_list<'a, T>(first: *const T, count: u32) -> Option<&'a [T]> {
    if first.is_null() {
        return (count == 0).then_some(&[]);
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    Some(unsafe { std::slice::from_raw_parts(first, count as usize) })
}

fn to_path(text: &CStr) -> Result<&Path, Failure> {
    #[cfg(unix)]
    let text = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(text.to_bytes());
    #[cfg(not(unix))]
    let text = text.to_str().map_err(|_| Failure::Argument("the path is not UTF-8"))?;
    Ok(Path::new(text))
}

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn canju_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Opens the folder or the pack at `path`, which is UTF-8 on Windows. Each file is opened when first needed.
///
/// Returns `CANJU_OK` and sets `*tables`, or returns an error and sets it to null. A path that
/// does not exist is `CANJU_ERROR_IO`.
///
/// # Safety
/// `path` ends in a NUL, and `tables` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_open(path: *const c_char, tables: *mut *mut CanjuTables) -> c_int {
    // SAFETY: the caller vouches for both pointers.
    unsafe { canju_open_all(&path, 1, tables) }
}

/// As `canju_open`, for `count` folders or packs. Each table is taken from the first that has it.
///
/// # Safety
/// `paths` has `count` elements, each of which ends in a NUL, and `tables` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_open_all(
    paths: *const *const c_char,
    count: u32,
    tables: *mut *mut CanjuTables,
) -> c_int {
    guarded(|| {
        let tables = ptr::NonNull::new(tables).ok_or(Failure::NULL)?;
        // SAFETY: the caller vouches for it.
        unsafe { tables.write(ptr::null_mut()) };
        let mut checked = Vec::new();
        // SAFETY: the caller vouches for the list.
        for &path in unsafe { read_list(paths, count) }.ok_or(Failure::NULL)? {
            // SAFETY: and for each text in it.
            let path = to_path(unsafe { read_text(path) }?)?;
            // An engine builds no tables, so a folder that is not there is a mistake in its options.
            path.metadata().map_err(|error| Failure::Path(path.to_owned(), error))?;
            checked.push(path);
        }
        let (first, others) =
            checked.split_first().ok_or(Failure::Argument("no path was given"))?;
        let tablebase = Tablebase::open(first)?.and(others)?;
        let mut materials = tablebase.materials()?;
        materials.sort();
        let max_pieces =
            materials.iter().map(|material| material.men()).max().unwrap_or(0) as c_int;
        let opened = Box::new(CanjuTables { tablebase, max_pieces, materials });
        // SAFETY: as above.
        unsafe { tables.write(Box::into_raw(opened)) };
        Ok(CANJU_OK)
    })
}

/// Sets the most bytes that the whole process keeps of its tables: by default 1 GiB, or 128 MiB on
/// a 32-bit system. Call it before the first probe, since it frees nothing.
#[unsafe(no_mangle)]
pub extern "C" fn canju_set_cache_limit(bytes: u64) {
    Tablebase::set_cache_limit(bytes);
}

/// Closes the tables. Null is allowed.
///
/// # Safety
/// `tables` came from `canju_open`, and no thread uses it now or later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_close(tables: *mut CanjuTables) {
    guarded(|| {
        if !tables.is_null() {
            // SAFETY: `canju_open` made it from a box, and the caller gives it up.
            drop(unsafe { Box::from_raw(tables) });
        }
        Ok(CANJU_OK)
    });
}

/// The number of pieces, kings included, in the largest table that was there on opening: a
/// search need not probe positions with more. It is 0 if there was none, or if `tables` is null.
///
/// # Safety
/// `tables` is null or open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_max_pieces(tables: *const CanjuTables) -> c_int {
    // SAFETY: the caller vouches for it.
    unsafe { tables.as_ref() }.map_or(0, |tables| tables.max_pieces)
}

/// Probes a board, which it checks to be legal. Returns `CANJU_LOSS`, `CANJU_DRAW` or `CANJU_WIN` for the side
/// to move, or an error, which is negative.
///
/// # Safety
/// `tables` is open, and `board` has `CANJU_SQUARES` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_probe_wdl(
    tables: *const CanjuTables,
    board: *const c_char,
    turn: c_int,
) -> c_int {
    guarded(|| {
        // SAFETY: the caller vouches for both pointers.
        let (tables, position) = unsafe { (tables.as_ref(), read_position(board, turn)) };
        Ok(result_code(tables.ok_or(Failure::NULL)?.tablebase.wdl(&position?)?))
    })
}
