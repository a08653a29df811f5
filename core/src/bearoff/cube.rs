//! The values of a two-sided table, and the money cube decision that follows from them.

use core::fmt;

use super::Chance;

/// Who may double.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CubeOwner {
    /// Either side.
    Centred,
    /// The side that is about to roll.
    Roller,
    /// The other side.
    Opponent,
}

/// The roller's equities in money play, for each unit of the cube, with gammons ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Equities {
    cubeless: u16,
    cubeful: Option<[u16; 3]>,
}

fn equity(stored: u16) -> f64 {
    f64::from(stored) / 32767.5 - 1.0
}

impl Equities {
    /// Reads a record of one or four little-endian fields.
    #[inline]
    pub(super) fn from_record(record: &[u8]) -> Self {
        let field = |n: usize| crate::file::page::u16_at(record, 2 * n);
        Self { cubeless: field(0), cubeful: (record.len() == 8).then(|| [1, 2, 3].map(field)) }
    }

    /// The nearest that a record can come to these equities, given in the order of its fields.
    pub(super) fn rounded(cubeless: f64, cubeful: Option<[f64; 3]>) -> Self {
        let field = |equity: f64| libm::round((equity + 1.0) * 32767.5) as u16;
        Self { cubeless: field(cubeless), cubeful: cubeful.map(|equities| equities.map(field)) }
    }

    /// The stored fields; the last three are 0 in a cubeless table.
    #[inline]
    pub fn fields(&self) -> [u16; 4] {
        let [owned, centred, unavailable] = self.cubeful.unwrap_or_default();
        [self.cubeless, owned, centred, unavailable]
    }

    /// The chance of winning when there is no cube.
    pub const fn win(&self) -> Chance {
        Chance::of_weight(self.cubeless)
    }

    /// The equity when there is no cube.
    pub fn cubeless(&self) -> f64 {
        equity(self.cubeless)
    }

    /// The equity if the roller does not double this turn; `None` from a cubeless table.
    pub fn cubeful(&self, owner: CubeOwner) -> Option<f64> {
        let [owned, centred, unavailable] = self.cubeful?;
        Some(equity(match owner {
            CubeOwner::Roller => owned,
            CubeOwner::Centred => centred,
            CubeOwner::Opponent => unavailable,
        }))
    }

    /// What both sides should do with the cube; `None` from a cubeless table.
    pub fn decision(&self, owner: CubeOwner) -> Option<CubeDecision> {
        let no_double = self.cubeful(owner)?;
        let double_take = 2.0 * self.cubeful(CubeOwner::Opponent)?;
        // Without gammons nothing is too good to double.
        let (action, equity) = if owner == CubeOwner::Opponent {
            (CubeAction::Unavailable, no_double)
        } else if double_take > 1.0 {
            (CubeAction::DoublePass, 1.0)
        } else if double_take > no_double {
            (CubeAction::DoubleTake, double_take)
        } else {
            (CubeAction::NoDouble, no_double)
        };
        Some(CubeDecision { action, equity, no_double, double_take })
    }
}

/// The right use of the cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CubeAction {
    /// The opponent owns it.
    Unavailable,
    /// The roller should not double, and a double should be taken.
    NoDouble,
    /// The roller should double and the opponent take.
    DoubleTake,
    /// The roller should double and the opponent pass.
    DoublePass,
}

impl fmt::Display for CubeAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unavailable => "cannot double",
            Self::NoDouble => "no double, take",
            Self::DoubleTake => "double, take",
            Self::DoublePass => "double, pass",
        })
    }
}

/// A cube decision in money play. Equities are the roller's, for each unit of the present cube;
/// a pass is worth 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CubeDecision {
    /// The right action.
    pub action: CubeAction,
    /// The equity when both sides act rightly.
    pub equity: f64,
    /// The equity without a double.
    pub no_double: f64,
    /// The equity after a double that is taken.
    pub double_take: f64,
}
