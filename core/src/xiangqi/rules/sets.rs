//! The rule sets of tables, and the rule books of the judge.

use core::fmt;

use crate::xiangqi::{Color, Material, Repetition};

/// The rules that a table is solved by. It prints as its name, such as `axf-1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Perpetual check and chase lose, as docs/rules.md says.
    #[default]
    Axf1,
    /// Every repetition draws.
    NoFouls,
}

impl Rules {
    /// Every rule set.
    pub const ALL: &[Self] = &[Self::Axf1, Self::NoFouls];

    /// Whether a table of this material looks for fouls. A side with no attacker cannot check, and
    /// never needs to chase.
    pub fn has_fouls(self, material: Material) -> bool {
        self == Self::Axf1 && Color::ALL.into_iter().all(|color| material.has_attacker(color))
    }

    /// Who wins a game that ends in this repetition. `None` is a draw.
    pub fn winner(self, repetition: &Repetition) -> Option<Color> {
        repetition.winner().filter(|_| self == Self::Axf1)
    }

    /// The byte that stands for it in a file.
    pub(crate) const fn number(self) -> u8 {
        self as u8 + 1
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Axf1 => "axf-1",
            Self::NoFouls => "no-fouls",
        })
    }
}
