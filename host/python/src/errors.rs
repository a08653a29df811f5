//! The library's errors as the exceptions of `canju/errors.py`.

use canju::Error;
use pyo3::prelude::*;

mod raised {
    pyo3::import_exception!(canju.errors, CanjuError);
    pyo3::import_exception!(canju.errors, ContactError);
    pyo3::import_exception!(canju.errors, DamagedTableError);
    pyo3::import_exception!(canju.errors, FileError);
    pyo3::import_exception!(canju.errors, IllegalMoveError);
    pyo3::import_exception!(canju.errors, InvalidInputError);
    pyo3::import_exception!(canju.errors, InvalidPositionError);
    pyo3::import_exception!(canju.errors, MissingTableError);
    pyo3::import_exception!(canju.errors, TooLargeError);
}

/// A failure of the library or of Python, which can be carried while the GIL is released.
pub struct Failure(pub PyErr);

pub type Outcome<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = error.with_remedy();
        Self(match error {
            Error::MissingTable { material, .. } => {
                raised::MissingTableError::new_err((text, material.to_string()))
            }
            Error::NoBearoffTable(_) | Error::OtherRules { .. } => {
                raised::MissingTableError::new_err(text)
            }
            Error::NoSuchTable(_) | Error::Unsolvable(_) => {
                raised::InvalidInputError::new_err(text)
            }
            Error::Contact => raised::ContactError::new_err(text),
            Error::Damaged { .. } | Error::Wrong { .. } => raised::DamagedTableError::new_err(text),
            Error::Io { .. } => raised::FileError::new_err(text),
            Error::TooLarge { .. }
            | Error::BearoffTooLarge { .. }
            | Error::NoSpace { .. }
            | Error::NoResources { .. } => raised::TooLargeError::new_err(text),
            _ => raised::CanjuError::new_err(text),
        })
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

pub fn invalid_input(reason: impl ToString) -> PyErr {
    raised::InvalidInputError::new_err(reason.to_string())
}

pub fn invalid_position(reason: impl ToString) -> PyErr {
    raised::InvalidPositionError::new_err(reason.to_string())
}

pub fn illegal_move(reason: impl ToString) -> PyErr {
    raised::IllegalMoveError::new_err(reason.to_string())
}

pub fn too_large(reason: impl ToString) -> PyErr {
    raised::TooLargeError::new_err(reason.to_string())
}
