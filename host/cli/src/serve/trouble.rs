//! What a client is told when the tables cannot answer. The library's errors name files, so they
//! go only to the operator.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use canju_tables::{Error, Material};
use canju_text::notation::text::printable;
use hyper::StatusCode;

use super::reply::Refusal;

/// Each error is logged once, and only so many, so that requests cannot fill a disk or memory.
const MAX_LOGGED: usize = 100;
static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub(super) enum Trouble {
    /// An [`Error::MissingTable`], with its table.
    Missing(Material, Error),
    NoSuchTable(String),
    Unreadable,
}

pub(super) fn log(error: &Error) {
    let mut logged = LOGGED.lock().unwrap_or_else(PoisonError::into_inner);
    if logged.len() < MAX_LOGGED && logged.insert(error.to_string()) {
        let _ = writeln!(io::stderr(), "error: {}", printable(&error.with_remedy()));
    }
}

impl Trouble {
    /// Sorts an error, and logs it if the operator has something to mend.
    pub(super) fn of(error: Error) -> Self {
        match error {
            Error::MissingTable { material, .. } => Self::Missing(material, error),
            Error::NoSuchTable(reason) => Self::NoSuchTable(reason),
            _ => {
                log(&error);
                Self::Unreadable
            }
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match Trouble::of(error) {
            Trouble::Missing(material, error) => {
                let reason = match error.missing_build().filter(|build| build.cost().is_some()) {
                    Some(_) => {
                        log(&error);
                        "is missing: the server's log says how to build it"
                    }
                    None => "is missing, and far too large to build",
                };
                Self::missing(material, format!("the table {material} {reason}"))
            }
            Trouble::NoSuchTable(reason) => Self::new(StatusCode::NOT_FOUND, reason),
            Trouble::Unreadable => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "a table is damaged or cannot be read: the server's log names it",
            ),
        }
    }
}
