//! Ranking the plays of a roll.

use std::collections::HashSet;
use std::fmt;

use canju_core::bearoff::ranking::{self, Candidate};

use super::tables::Asker;
use super::{Board, Chances, Excerpt, Extras, Goal, Play, Roll, SideAnswer, Tables};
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
    /// In order of preference.
    const ALL: [Self; 4] = [Self::Equity, Self::Win, Self::SaveGammon, Self::SaveBackgammon];

    /// The one word that stands for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Equity => "equity",
            Self::Win => "win",
            Self::SaveGammon => "gammon",
            Self::SaveBackgammon => "backgammon",
        }
    }

    fn goal(self) -> Option<Goal> {
        match self {
            Self::Equity => None,
            Self::Win => Some(Goal::Bearoff),
            Self::SaveGammon => Some(Goal::Gammon),
            Self::SaveBackgammon => Some(Goal::Escape),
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

impl Tables {
    /// Ranks the plays of a roll. With no `criterion` it goes by equity, or failing that by the
    /// first of winning, saving the gammon and saving the backgammon that the tables can judge.
    pub fn plays(
        &self,
        board: &Board,
        roll: Roll,
        criterion: Option<Criterion>,
    ) -> Result<Ranking, Error> {
        self.plays_with(board, roll, criterion, None)
    }

    /// The same, with the solver's values in the place of a two-sided table's.
    pub fn plays_with(
        &self,
        board: &Board,
        roll: Roll,
        criterion: Option<Criterion>,
        solved: Option<&Excerpt>,
    ) -> Result<Ranking, Error> {
        self.plays_with_extras(board, roll, criterion, Extras { solved, guessed: None })
    }

    /// The same, with estimates too.
    pub fn plays_with_extras(
        &self,
        board: &Board,
        roll: Roll,
        criterion: Option<Criterion>,
        extras: Extras<'_>,
    ) -> Result<Ranking, Error> {
        let mut asker = Asker::new(self, extras);
        let refuse = |reason: String| {
            Error::NoBearoffTable(format!("cannot rank the plays of {roll}: {reason}"))
        };
        if board.has_contact() {
            return Err(Error::Contact);
        } else if board.is_over() {
            return Err(refuse("the game is over".to_owned()));
        }
        let mut candidates = distinct_plays(board, roll);
        ranking::assess(&mut asker, &mut candidates).map_err(|error| self.refusal(board, error))?;

        let known = |criterion: &Criterion| ranking::can_judge(criterion.goal(), &candidates);
        let at_stake = |criterion: &Criterion| ranking::is_at_stake(criterion.goal(), board);
        let criterion = match criterion {
            Some(chosen) if known(&chosen) => chosen,
            Some(chosen) => {
                return Err(refuse(format!("the tables cannot judge them by {chosen}")));
            }
            None => (Criterion::ALL.into_iter().filter(at_stake).find(known))
                .ok_or_else(|| refuse("no table holds the roller's position".to_owned()))?,
        };

        let mut plays = Vec::new();
        for Candidate { play, chances, .. } in candidates {
            plays.push(RankedPlay { play, chances, after: asker.side(play.after())? });
        }
        let key = |RankedPlay { chances, after, .. }: &RankedPlay| {
            let mean_rolls = |goal| Some(after.rolls(goal)?.mean);
            ranking::order(criterion.goal(), chances, &after.side, mean_rolls)
        };
        plays.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        Ok(Ranking { roll, criterion, plays })
    }
}

/// One play for each position that a roll can lead to.
pub(super) fn distinct_plays(board: &Board, roll: Roll) -> Vec<Candidate> {
    let (mut candidates, mut known) = (Vec::new(), HashSet::new());
    board.roller().for_each_play(roll, |play| {
        if known.insert(*play.after()) {
            candidates.extend(Candidate::new(board, play));
        }
    });
    candidates
}
