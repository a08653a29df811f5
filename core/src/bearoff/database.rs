//! From tables to the chances of a position.

use core::fmt;

use super::{Board, Chance, Distribution, Equities, Goal, OnRoll, Side, finishes_first};

/// Any number of bearoff tables, of any kinds. `None` means that none holds the position.
pub trait Database {
    /// Why a table may be unreadable.
    type Error;

    /// The rolls that a side needs for a goal, when it plays each to need the fewest on average.
    /// Gammon distributions exist only for sides with all fifteen chequers.
    fn distribution(
        &mut self,
        goal: Goal,
        side: &Side,
    ) -> Result<Option<Distribution>, Self::Error>;

    /// A two-sided table's values.
    fn equities(&mut self, _board: &Board) -> Result<Option<Equities>, Self::Error> {
        Ok(None)
    }
}

/// Why a position has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ProbeError<E> {
    /// A table could not be read.
    Table(E),
    /// The sides can still hit each other.
    Contact,
    /// The tables give none of its chances.
    NotHeld,
}

impl<E> From<E> for ProbeError<E> {
    fn from(error: E) -> Self {
        Self::Table(error)
    }
}

impl<E: fmt::Display> fmt::Display for ProbeError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table(error) => error.fmt(f),
            Self::Contact => {
                f.write_str("the position has contact, and the tables hold only races")
            }
            Self::NotHeld => f.write_str("no table holds the position"),
        }
    }
}

impl<E: fmt::Display + fmt::Debug> core::error::Error for ProbeError<E> {}

/// The roller's chances without a cube. Wins include gammons, and gammons include backgammons.
///
/// One that no table gives is `None`. One that the rules exclude, such as a gammon against a side
/// with a chequer off, is zero without any table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chances {
    /// Of winning.
    pub win: Option<Chance>,
    /// Of winning a gammon.
    pub win_gammon: Option<Chance>,
    /// Of winning a backgammon.
    pub win_backgammon: Option<Chance>,
    /// Of losing a gammon.
    pub lose_gammon: Option<Chance>,
    /// Of losing a backgammon.
    pub lose_backgammon: Option<Chance>,
    /// Whether all five are those of perfect play, to the tables' rounding. One-sided tables
    /// assume that each side ignores the other, which is only nearly right.
    pub exact: bool,
}

impl Chances {
    /// The same chances as the other side sees them.
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self {
            win: self.win.map(Chance::complement),
            win_gammon: self.lose_gammon,
            win_backgammon: self.lose_backgammon,
            lose_gammon: self.win_gammon,
            lose_backgammon: self.win_backgammon,
            exact: self.exact,
        }
    }

    /// The cubeless money equity, if all five chances are known.
    pub fn equity(&self) -> Option<f64> {
        let gains = self.win_gammon?.to_f64() + self.win_backgammon?.to_f64();
        let losses = self.lose_gammon?.to_f64() + self.lose_backgammon?.to_f64();
        Some(2.0 * self.win?.to_f64() - 1.0 + gains - losses)
    }

    /// What needs no table: everything once the game is over, and before that what cannot happen.
    pub fn by_the_rules(board: &Board) -> Self {
        let roller = board.roller();
        let opponent = board.opponent();
        let over = board.is_over();
        let unless = |possible: bool| match possible {
            true => over.then_some(Chance::ONE),
            false => Some(Chance::ZERO),
        };
        Self {
            win: unless(opponent.chequers() > 0),
            win_gammon: unless(opponent.can_lose_gammon()),
            win_backgammon: unless(opponent.can_lose_backgammon()),
            lose_gammon: unless(roller.can_lose_gammon()),
            lose_backgammon: unless(roller.can_lose_backgammon()),
            exact: over,
        }
    }
}

/// Whatever chances the tables give for a race. It is an error if they give none.
#[inline]
pub fn chances<D: Database>(
    tables: &mut D,
    board: &Board,
) -> Result<Chances, ProbeError<D::Error>> {
    if board.is_over() {
        return Ok(Chances::by_the_rules(board));
    } else if board.has_contact() {
        return Err(ProbeError::Contact);
    }
    match tables.equities(board)?.map(|equities| equities.win()) {
        Some(win) if !board.has_gammons() => {
            let none = Some(Chance::ZERO);
            Ok(Chances {
                win: Some(win),
                win_gammon: none,
                win_backgammon: none,
                lose_gammon: none,
                lose_backgammon: none,
                exact: true,
            })
        }
        two_sided => by_distributions(tables, board, two_sided),
    }
}

/// The chances that one-sided tables give, but for a two-sided table's chance of winning.
#[inline(never)]
fn by_distributions<D: Database>(
    tables: &mut D,
    board: &Board,
    two_sided: Option<Chance>,
) -> Result<Chances, ProbeError<D::Error>> {
    let roller = board.roller();
    let opponent = board.opponent();
    let finish = [
        tables.distribution(Goal::Bearoff, roller)?,
        tables.distribution(Goal::Bearoff, opponent)?,
    ];
    let win = two_sided.or_else(|| Some(finishes_first(&finish[0]?, &finish[1]?, OnRoll::Us)));

    let mut answered = win.is_some();
    let mut against = |loser: &Side, goal, winner: &Option<Distribution>, on_roll| {
        let at_risk = match goal {
            Goal::Escape => loser.can_lose_backgammon(),
            _ => loser.can_lose_gammon(),
        };
        let Some(winner) = winner.as_ref().filter(|_| at_risk) else {
            return Ok::<_, D::Error>((!at_risk).then_some(Chance::ZERO));
        };
        let saving = tables.distribution(goal, loser)?;
        answered |= saving.is_some();
        Ok(saving.map(|saving| finishes_first(winner, &saving, on_roll)))
    };
    let chances = Chances {
        win,
        win_gammon: against(opponent, Goal::Gammon, &finish[0], OnRoll::Us)?,
        win_backgammon: against(opponent, Goal::Escape, &finish[0], OnRoll::Us)?,
        lose_gammon: against(roller, Goal::Gammon, &finish[1], OnRoll::Them)?,
        lose_backgammon: against(roller, Goal::Escape, &finish[1], OnRoll::Them)?,
        exact: false,
    };
    if answered { Ok(chances) } else { Err(ProbeError::NotHeld) }
}
