//! Ranking the plays of a roll.

use std::fmt;

use canju_core::bearoff::{ProbeError, chances};

use super::{
    Board, Chance, Chances, Database, Distribution, Goal, Play, Roll, Side, SideAnswer, Tables,
};
use crate::Error;

/// What makes one play better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Criterion {
    /// The highest cubeless money equity.
    Equity,
    /// The highest chance of winning.
    Win,
    /// The lowest chance of losing a gammon.
    SaveGammon,
    /// The lowest chance of losing a backgammon.
    SaveBackgammon,
}

impl Criterion {
    /// More is better.
    fn merit(self, chances: &Chances) -> Option<f64> {
        let avoiding = |loss: Option<Chance>| Some(loss?.complement().to_f64());
        match self {
            Self::Equity => chances.equity(),
            Self::Win => chances.win.map(Chance::to_f64),
            Self::SaveGammon => avoiding(chances.lose_gammon),
            Self::SaveBackgammon => avoiding(chances.lose_backgammon),
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Equity => "cubeless equity",
            Self::Win => "the chance of winning",
            Self::SaveGammon => "saving the gammon",
            Self::SaveBackgammon => "saving the backgammon",
        })
    }
}

/// A play and what it leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedPlay {
    /// The play.
    pub play: Play,
    /// The chances of the side that makes it.
    pub chances: Chances,
    /// That side afterwards.
    pub after: SideAnswer,
}

/// Every distinct play of a roll.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The roll.
    pub roll: Roll,
    /// What the order goes by. Among equals, more chequers off and then fewer mean rolls come first.
    pub criterion: Criterion,
    /// The plays, best first.
    pub plays: Vec<RankedPlay>,
}

/// The tables without the two-sided ones.
struct OneSided<'t>(&'t Tables);

impl Database for OneSided<'_> {
    type Error = Error;

    fn distribution(&mut self, goal: Goal, side: &Side) -> Result<Option<Distribution>, Error> {
        self.0.distribution(goal, side)
    }
}

impl Tables {
    /// Ranks the plays of a roll. With no `criterion` it goes by equity, or failing that by the
    /// first of winning, saving the gammon and saving the backgammon that the tables can judge.
    pub fn plays(
        &self,
        board: &Board,
        roll: Roll,
        criterion: Option<Criterion>,
    ) -> Result<Ranking, Error> {
        let refuse = |reason: String| {
            Error::NoBearoffTable(format!("cannot rank the plays of {roll}: {reason}"))
        };
        if board.has_contact() {
            return Err(Error::Contact);
        } else if board.is_over() {
            return Err(refuse("the game is over".to_owned()));
        }
        let mut plays = self.assess(board, roll)?;
        let known = |criterion: &Criterion| {
            plays.iter().all(|play| criterion.merit(&play.chances).is_some())
        };
        let at_stake = |criterion: &Criterion| match criterion {
            Criterion::SaveGammon => board.roller().can_lose_gammon(),
            Criterion::SaveBackgammon => board.roller().can_lose_backgammon(),
            _ => true,
        };
        let choices =
            [Criterion::Equity, Criterion::Win, Criterion::SaveGammon, Criterion::SaveBackgammon];
        let criterion = match criterion {
            Some(chosen) if known(&chosen) => chosen,
            Some(chosen) => {
                return Err(refuse(format!("the tables cannot judge them by {chosen}")));
            }
            None => (choices.into_iter().filter(at_stake).find(known))
                .ok_or_else(|| refuse("no table holds the roller's position".to_owned()))?,
        };
        let key = |play: &RankedPlay| {
            let mean = |rolls: Option<super::Rolls>| rolls.map_or(f64::MAX, |rolls| rolls.mean);
            let SideAnswer { side, bearoff, gammon, escape } = play.after;
            let goal = match criterion {
                Criterion::SaveGammon => gammon,
                Criterion::SaveBackgammon => escape,
                _ => bearoff,
            };
            let merit = criterion.merit(&play.chances).unwrap_or_default();
            [-merit, side.chequers().into(), mean(goal), mean(bearoff)]
        };
        plays.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        Ok(Ranking { roll, criterion, plays })
    }

    fn assess(&self, board: &Board, roll: Roll) -> Result<Vec<RankedPlay>, Error> {
        let mut plays = Vec::<(Play, Board)>::new();
        board.roller().for_each_play(roll, |play| {
            if plays.iter().all(|(known, _)| known.after() != play.after()) {
                // In a race no play can reach a point of the other side.
                plays
                    .extend(Board::new(*board.opponent(), *play.after()).map(|next| (*play, next)));
            }
        });
        // The two kinds of table differ by more than close plays do, so one kind judges them all.
        let mut two_sided = true;
        for (_, next) in &plays {
            two_sided &= next.is_over() || { self }.equities(next)?.is_some();
        }
        let assess = |(play, next): (Play, Board)| {
            let found = match two_sided {
                true => chances(&mut &*self, &next),
                false => chances(&mut OneSided(self), &next),
            };
            let chances = match found {
                Err(ProbeError::NotHeld) => Chances::by_the_rules(&next),
                found => found.map_err(|error| self.refusal(&next, error))?,
            };
            Ok(RankedPlay { play, chances: chances.reversed(), after: self.side(play.after())? })
        };
        plays.into_iter().map(assess).collect()
    }
}
