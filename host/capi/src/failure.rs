//! Error values, and the guard that keeps panics on this side of the boundary.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::{fmt, io};

use canju::{Error, Material, Square};

/// Success, from the functions that give no result.
pub const CANJU_OK: c_int = 0;
/// A table that the answer needs is not there. This says nothing about the result.
pub const CANJU_ERROR_NO_TABLE: c_int = -1;
/// The board or the FEN is not a legal position.
pub const CANJU_ERROR_POSITION: c_int = -2;
/// A pointer is null, or a number is not one of its constants.
pub const CANJU_ERROR_ARGUMENT: c_int = -3;
/// A table's file is damaged, or of a format that this library does not know.
pub const CANJU_ERROR_DAMAGED: c_int = -4;
/// The operating system could not open or read something.
pub const CANJU_ERROR_IO: c_int = -5;
/// A bug in the library.
pub const CANJU_ERROR_INTERNAL: c_int = -6;

/// Put into words only on request, since a search meets missing tables all the time.
pub(crate) enum Failure {
    Argument(&'static str),
    NotAPiece(Square, u8),
    Position(String),
    Path(PathBuf, io::Error),
    Table(Error),
    /// This table was not there on opening.
    Absent(Material),
    Panic,
}

impl Failure {
    pub(crate) const NULL: Self = Self::Argument("a pointer is null");

    fn code(&self) -> c_int {
        match self {
            Self::Argument(_) => CANJU_ERROR_ARGUMENT,
            Self::NotAPiece(..) | Self::Position(_) => CANJU_ERROR_POSITION,
            Self::Table(Error::MissingTable { .. } | Error::NoSuchTable(_)) => CANJU_ERROR_NO_TABLE,
            Self::Absent(_) => CANJU_ERROR_NO_TABLE,
            Self::Table(Error::Damaged { .. }) => CANJU_ERROR_DAMAGED,
            Self::Path(..) | Self::Table(Error::Io { .. }) => CANJU_ERROR_IO,
            Self::Table(_) | Self::Panic => CANJU_ERROR_INTERNAL,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Table(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(reason) => f.write_str(reason),
            Self::NotAPiece(square, byte) => {
                write!(f, "the byte {byte} on {square} is not a piece's letter, 0 or '.'")
            }
            Self::Position(reason) => f.write_str(reason),
            Self::Path(path, error) => write!(f, "cannot open {}: {error}", path.display()),
            Self::Table(error) => f.write_str(&error.with_remedy()),
            Self::Absent(material) => {
                write!(f, "there was no table {material} when the tables were opened")
            }
            Self::Panic => f.write_str("the library panicked, which is a bug in it"),
        }
    }
}

thread_local! {
    static LAST: RefCell<Option<Failure>> = const { RefCell::new(None) };
    static WORDS: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function, and turns a failure or a panic into an error value.
pub(crate) fn guarded(body: impl FnOnce() -> Result<c_int, Failure>) -> c_int {
    // A probe changes nothing but caches, so the tables stay usable after a panic.
    let outcome = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Failure::Panic));
    outcome.unwrap_or_else(|failure| {
        let code = failure.code();
        // This fails only while the thread is ending, when the code alone has to do.
        let _ = LAST.try_with(|last| last.replace(Some(failure)));
        code
    })
}

/// The calling thread's latest error as a UTF-8 sentence, or "" if it has had none. The text
/// lasts until that thread calls this again, or ends.
#[unsafe(no_mangle)]
pub extern "C" fn canju_last_error() -> *const c_char {
    let sentence = LAST.try_with(|last| last.borrow().as_ref().map(Failure::to_string));
    let sentence = sentence.ok().flatten().unwrap_or_default().replace('\0', "");
    let keep = |words: &RefCell<CString>| {
        words.replace(CString::new(sentence).unwrap_or_default());
        words.borrow().as_ptr()
    };
    WORDS.try_with(keep).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_an_error_value() {
        assert_eq!(guarded(|| panic!("on purpose")), CANJU_ERROR_INTERNAL);
        // SAFETY: the text ends in a NUL and lasts until the next call.
        let sentence = unsafe { CStr::from_ptr(canju_last_error()) };
        assert!(sentence.to_string_lossy().contains("panicked"));
    }
}
