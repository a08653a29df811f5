//! Why a file cannot be read.

use core::fmt;

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u16 = 1;

/// What is wrong with a file. It prints as a clause about "it", to follow the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Damage {
    /// It does not start as canju's files do.
    Foreign,
    /// It claims this version of the format, which this release does not know.
    Version(u16),
    /// It requires these features, which this release does not know.
    Features(u32),
    /// This page of it does not match its checksum.
    Checksum(u32),
    /// It ends before its last page.
    Truncated,
    /// It is sound, but holds another game, table or metric than the one asked for.
    Mismatch,
    /// Its checksums match, but the part named here makes no sense.
    Malformed(&'static str),
    /// Reading it takes this many bytes of scratch space, which is more than was given.
    Scratch(u32),
    /// It is sound, but was solved by other rules than those asked for.
    OtherRules,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str("it is not a canju file"),
            Self::Version(version) => {
                write!(f, "it has format version {version}, and this release reads {VERSION}")
            }
            Self::Features(bits) => write!(f, "it needs a newer release (features {bits:#x})"),
            Self::Checksum(page) => write!(f, "page {page} fails its checksum"),
            Self::Truncated => f.write_str("it is cut short"),
            Self::Mismatch => f.write_str("it holds something other than its name says"),
            Self::Malformed(part) => write!(f, "its {part} is malformed"),
            Self::Scratch(bytes) => write!(f, "it needs {bytes} bytes of scratch space"),
            Self::OtherRules => f.write_str("it was solved by other rules than its name says"),
        }
    }
}

impl core::error::Error for Damage {}

/// Why a read failed: the storage's own error `E`, or the file's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ReadError<E> {
    /// The storage failed.
    Storage(E),
    /// The file is unusable.
    Damaged(Damage),
}

impl<E> From<Damage> for ReadError<E> {
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage)
    }
}

impl<E: fmt::Display> fmt::Display for ReadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Storage(error) => error.fmt(f),
            Self::Damaged(damage) => damage.fmt(f),
        }
    }
}

impl<E: fmt::Display + fmt::Debug> core::error::Error for ReadError<E> {}
