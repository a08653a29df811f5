//! Why a pack gives no answer.

use core::fmt;

use super::Item;
use crate::file::{Damage, ReadError};
use crate::xiangqi::{Material, Metric};

/// Why a pack gives no answer. `E` is its storage's error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError<E> {
    /// The storage failed.
    Storage(E),
    /// This member is unusable; or with `None` the pack's own pages, or one of its bearoff tables.
    Damaged(Option<Item>, Damage),
    /// The answer needs this table, which is not in the pack.
    Missing(Material),
    /// Distances in this metric were asked for, and the pack has the other's or none.
    WrongMetric(Metric),
    /// A value in this table disagrees with those of the position's moves.
    Contradiction(Material),
}

impl<E> PackError<E> {
    /// Lays a failure to read at a member's door, for `map_err`.
    pub(super) fn within(item: Option<Item>) -> impl Fn(ReadError<E>) -> Self {
        move |error| match error {
            ReadError::Storage(error) => Self::Storage(error),
            ReadError::Damaged(damage) => Self::Damaged(item, damage),
        }
    }
}

impl<E: fmt::Display> fmt::Display for PackError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Storage(error) => error.fmt(f),
            Self::Damaged(None, damage) => write!(f, "damaged pack: {damage}"),
            Self::Damaged(Some(item), damage) => write!(f, "damaged pack, in {item}: {damage}"),
            Self::Missing(material) => write!(f, "missing table {material}"),
            Self::WrongMetric(metric) => write!(f, "the pack has no {metric} distances"),
            Self::Contradiction(material) => {
                write!(f, "damaged pack: {material} disagrees with the values of its moves")
            }
        }
    }
}

impl<E: fmt::Display + fmt::Debug> core::error::Error for PackError<E> {}
