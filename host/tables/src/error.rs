//! The library's error type.

use std::io;
use std::path::{Path, PathBuf};

use crate::units::BinaryBytes;
use crate::{Material, Metric, Rules};

/// What follows a table's material in a sentence, to say which of its tables is meant.
pub fn qualifier(metric: Option<Metric>, rules: Rules) -> String {
    match (metric, rules) {
        (None, Rules::Axf1) => String::new(),
        (Some(metric), Rules::Axf1) => format!(" ({metric})"),
        (None, _) => format!(" ({rules})"),
        (Some(metric), _) => format!(" ({metric}, {rules})"),
    }
}

/// Why a table could not be built, read or probed. [`remedy`](Self::remedy) says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused something.
    #[error("cannot {action} {}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was being done, such as "read".
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A table that the answer needs is not there.
    #[error(
        "the table {material}{} is not in {}",
        qualifier(metric.filter(|&metric| metric == Metric::Dtc), *rules),
        dir.display()
    )]
    #[non_exhaustive]
    MissingTable {
        /// The table's material, in the stored colour order.
        material: Material,
        /// The distances that are missing, or `None` if it is the results.
        metric: Option<Metric>,
        /// Where it was looked for.
        dir: PathBuf,
        /// What was asked about, if that is known. It may be a larger table, which needs this one.
        needed_for: Option<(Material, Metric)>,
        /// The rules that it is to be solved by.
        rules: Rules,
    },
    /// The bearoff tables do not give what was asked of them.
    #[error("{0}")]
    NoBearoffTable(String),
    /// The sides of a backgammon position can still hit each other.
    #[error("the position has contact, and bearoff tables hold only races")]
    Contact,
    /// A backgammon game is not one that the [solver](crate::bearoff::Solver) can take.
    #[error("the position cannot be solved exactly: {0}")]
    Unsolvable(String),
    /// Solving a backgammon game needs more memory than there is, or than the caller allows.
    #[error(
        "solving the position exactly needs about {} of memory, {}",
        BinaryBytes(*needed),
        limit.map_or("which the system refuses".into(), |limit| {
            format!("but it may have only {}", BinaryBytes(limit))
        })
    )]
    #[non_exhaustive]
    BearoffTooLarge {
        /// The bytes that it needs.
        needed: u64,
        /// The bytes that it may have, if that is known.
        limit: Option<u64>,
    },
    /// A file is not what its name or its checksums say.
    #[error("{} cannot be used: {reason}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A table's files are intact, but it does not follow from the rules.
    #[error(
        "the table {material}{} in {} is wrong: {} {reason}",
        qualifier(*metric, *rules),
        dir.display(),
        position.as_ref().map_or("a slot that holds no position".into(), ToString::to_string)
    )]
    #[non_exhaustive]
    Wrong {
        /// The table's material, in the stored colour order.
        material: Material,
        /// The distances that it was being proved with.
        metric: Option<Metric>,
        /// Where the table is.
        dir: PathBuf,
        /// The wrong position of least distance.
        position: Option<Box<crate::Position>>,
        /// What is wrong with that position.
        reason: String,
        /// The rules that it should follow.
        rules: Rules,
    },
    /// Even with the rest on disk, a table needs more memory than the machine has free, or than
    /// the caller allows.
    #[error(
        "{material} needs at least {} of memory, with about {} of scratch space, but {} {}",
        BinaryBytes(*needed),
        BinaryBytes(*scratch),
        if *asked { "the limit is" } else { "this machine has only" },
        BinaryBytes(*limit)
    )]
    #[non_exhaustive]
    TooLarge {
        /// The table.
        material: Material,
        /// The least memory that works, in bytes.
        needed: u64,
        /// An estimate of the scratch space that it then takes, in bytes.
        scratch: u64,
        /// What it may have, in bytes.
        limit: u64,
        /// Whether that limit is the caller's.
        asked: bool,
    },
    /// A table needs more disk than a folder has free.
    #[error(
        "{material} needs about {} of disk in {}, which has only {} free",
        BinaryBytes(*needed),
        dir.display(),
        BinaryBytes(*free)
    )]
    #[non_exhaustive]
    NoSpace {
        /// The table.
        material: Material,
        /// The folder of the tables, or that for scratch files.
        dir: PathBuf,
        /// An estimate of what would be written there, in bytes.
        needed: u64,
        /// What can be written there, in bytes.
        free: u64,
    },
    /// The caller [cancelled](crate::Generator::cancel_on) the work.
    #[error("the work was cancelled")]
    Cancelled,
    /// The system refused memory or threads.
    #[error("cannot get the memory or the threads to build {material}: {source}")]
    #[non_exhaustive]
    NoResources {
        /// The table.
        material: Material,
        /// The system's reason.
        source: io::Error,
    },
    /// What was asked for has no table, or none that can be built.
    #[error("{0}")]
    NoSuchTable(String),
    /// The work on a table ran into a limit of the solver itself.
    #[error("{0}")]
    Stopped(String),
    /// A pack holds the tables of another rule set than the one asked for.
    #[error("the pack {} has tables of the rules {held}, not {wanted}", path.display())]
    #[non_exhaustive]
    OtherRules {
        /// The pack.
        path: PathBuf,
        /// Its rules.
        held: Rules,
        /// Those that were asked for.
        wanted: Rules,
    },
}

impl Error {
    /// Notes what a missing table was needed for, for `map_err`.
    pub fn needed_for(mut self, material: Material, metric: Metric) -> Self {
        if let Self::MissingTable { needed_for, .. } = &mut self {
            *needed_for = Some((material.canonical(), metric));
        }
        self
    }

    /// Wraps an I/O error, for `map_err`.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}

impl From<canju_core::xiangqi::index::IndexError> for Error {
    fn from(error: canju_core::xiangqi::index::IndexError) -> Self {
        Self::NoSuchTable(error.to_string())
    }
}
