//! The rule books by which a game can be judged.

use core::fmt;

/// The rules that a repetition in a game is judged by. It prints as its name, such as `wxf`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rulebook {
    /// Those of the tables.
    #[default]
    Axf1,
    /// The World Xiangqi Federation's, as its diagrams rule. docs/judge.md lists the differences.
    Wxf,
}

impl fmt::Display for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Axf1 => "axf-1",
            Self::Wxf => "wxf",
        })
    }
}
