//! What to do with the cube, and what each mistake would cost.

use core::fmt;

use super::{CubeOwner, Equities, Play, Setup};

/// Equities closer than this are equal: it is above the solver's rounding, and below any that shows.
const TIE: f64 = 2e-6;

/// What a position is worth to the roller.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Worth {
    /// For money, the points for each unit of the present cube. In a match, the chance below on a
    /// scale where winning the present cube is +1 and losing it is -1.
    pub equity: f64,
    /// The chance of winning the match; `None` for money.
    pub match_chance: Option<f64>,
}

impl Worth {
    pub(super) const fn money(equity: f64) -> Self {
        Self { equity, match_chance: None }
    }

    /// What plays sort by, the best first. Those that differ only by rounding are equal.
    pub fn order(&self) -> i64 {
        libm::round(-self.equity / TIE) as i64
    }

    /// What the side that makes a play gets in a [plain money game](Setup::is_plain_money), given a
    /// table's `equities` for the position after it. `None` from a cubeless table.
    pub fn of_play(setup: &Setup, play: &Play, equities: Option<Equities>) -> Option<Self> {
        if play.after().chequers() == 0 {
            return Some(Self::money(1.0));
        }
        let owner = match setup.cube {
            CubeOwner::Centred => CubeOwner::Centred,
            CubeOwner::Roller => CubeOwner::Opponent,
            CubeOwner::Opponent => CubeOwner::Roller,
        };
        Some(Self::money(-equities?.decision(owner)?.equity))
    }
}

/// Whether the roller should double.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Offer {
    /// It has [no double to consider](Setup::ban).
    Unavailable,
    /// It should wait.
    NoDouble,
    /// It should double.
    Double,
    /// It makes no difference.
    Optional,
    /// It should play on for a gammon, which is worth more than a pass.
    TooGood,
}

/// How the opponent should answer a double.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Play on for twice the stake.
    Take,
    /// Give up the present stake.
    Pass,
    /// Take, redouble at once and keep the cube.
    Beaver,
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Take => "take",
            Self::Pass => "pass",
            Self::Beaver => "beaver",
        })
    }
}

/// A cube decision that heeds the score, gammons and every rule of the game.
///
/// It prints as players say it: `double, take`, `no redouble, beaver`, `too good to double, pass`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CubeAdvice {
    /// What the roller has without a double.
    pub no_double: Worth,
    /// What it has after a double that is taken; `None` if it has no double to consider.
    pub double_take: Option<Worth>,
    /// What it has after a double that is passed; `None` likewise.
    pub double_pass: Option<Worth>,
    /// What it has after a double that is beavered; `None` also where beavers are not played.
    pub double_beaver: Option<Worth>,
    /// Whether the roller owns the cube, so that a double is a redouble.
    pub redouble: bool,
}

impl CubeAdvice {
    /// The advice of a cubeful table, where that is [the whole truth](Setup::is_plain_money).
    pub fn from_table(setup: &Setup, equities: &Equities) -> Option<Self> {
        let decision = equities.decision(setup.cube).filter(|_| setup.is_plain_money())?;
        let doubled = |equity| setup.ban().is_none().then_some(Worth::money(equity));
        Some(Self {
            no_double: Worth::money(decision.no_double),
            double_take: doubled(decision.double_take),
            double_pass: doubled(1.0),
            double_beaver: doubled(2.0 * decision.double_take).filter(|_| setup.beavers),
            redouble: setup.cube == CubeOwner::Roller,
        })
    }

    /// What the roller has after a double that gets this reply.
    pub const fn after(&self, reply: Reply) -> Option<Worth> {
        match reply {
            Reply::Take => self.double_take,
            Reply::Pass => self.double_pass,
            Reply::Beaver => self.double_beaver,
        }
    }

    /// The right reply to a double. Where it makes no difference, it is the bolder one.
    pub fn reply(&self) -> Option<Reply> {
        let take = self.double_take?.equity;
        Some(if self.double_beaver.is_some_and(|beaver| beaver.equity <= take + TIE) {
            Reply::Beaver
        } else if take <= self.double_pass?.equity + TIE {
            Reply::Take
        } else {
            Reply::Pass
        })
    }

    /// What the roller has after a double that gets the right reply.
    pub fn doubled(&self) -> Option<Worth> {
        self.after(self.reply()?)
    }

    /// Whether the roller should double.
    pub fn offer(&self) -> Offer {
        let (Some(doubled), Some(pass)) = (self.doubled(), self.double_pass) else {
            return Offer::Unavailable;
        };
        let gain = doubled.equity - self.no_double.equity;
        if gain > TIE {
            Offer::Double
        } else if gain >= -TIE {
            Offer::Optional
        } else if self.no_double.equity > pass.equity {
            Offer::TooGood
        } else {
            Offer::NoDouble
        }
    }

    /// What the roller has when both sides act rightly.
    pub fn worth(&self) -> Worth {
        self.doubled().filter(|_| self.offer() == Offer::Double).unwrap_or(self.no_double)
    }

    /// The equity that the roller gives up by doubling, or by not doubling: 0 if that is right.
    pub fn offer_error(&self, doubles: bool) -> Option<f64> {
        let chosen =
            if doubles { self.doubled()? } else { self.doubled().and(Some(self.no_double))? };
        Some(error(self.worth().equity - chosen.equity))
    }

    /// The equity that the opponent gives up with a reply: 0 if that is right.
    pub fn reply_error(&self, reply: Reply) -> Option<f64> {
        Some(error(self.after(reply)?.equity - self.doubled()?.equity))
    }
}

fn error(loss: f64) -> f64 {
    if loss > TIE { loss } else { 0.0 }
}

impl fmt::Display for CubeAdvice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(reply) = self.reply() else { return f.write_str("cannot double") };
        let start = match self.offer() {
            Offer::NoDouble => "no ",
            Offer::Optional => "optional ",
            Offer::TooGood => "too good to ",
            Offer::Double | Offer::Unavailable => "",
        };
        write!(f, "{start}{}, {reply}", if self.redouble { "redouble" } else { "double" })
    }
}
