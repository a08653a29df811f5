//! The answer to a [`Query`]: the moves of a game's last position, weighed with its history and its
//! clock.

use std::ops::Deref;

use canju_core::xiangqi::limit::Referee;

use super::limit::{Limit, Notebook, USUAL_EFFORT, steps_within};
use crate::{Choice, Detail, Error, Line, Position, Query, Ranking, Tablebase, Wdl};

/// How many of the loser's positions a search under the move limit may look into, while someone's
/// clock may be running.
const URGENT_EFFORT: u32 = 2_000;

/// What [`Tablebase::ask`] answers: a [`Ranking`], and the line that follows from it.
pub struct Advice<'a> {
    tables: &'a Tablebase,
    position: Position,
    detail: Detail,
    ranking: Ranking,
    /// What has been proved under the move limit.
    referee: Option<Referee<Notebook<'a>>>,
}

impl Deref for Advice<'_> {
    type Target = Ranking;

    fn deref(&self) -> &Ranking {
        &self.ranking
    }
}

impl std::fmt::Debug for Advice<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.ranking.fmt(f)
    }
}

impl Advice<'_> {
    /// Best play from the position. See [`Line`].
    pub fn line(&mut self) -> Result<Line, Error> {
        self.line_from(self.position, &self.ranking.clone())
    }

    /// Best play after one of the moves. There is none if that draws or ends the game.
    pub fn line_after(&mut self, choice: &Choice) -> Result<Line, Error> {
        if choice.overruled || choice.value.wdl() == Wdl::Draw {
            return Ok(Line::default());
        }
        let next = self.position.after(choice.mv);
        let Some((referee, (limit, _))) = self.referee.as_mut().zip(self.ranking.limit()) else {
            return self.tables.line_in_detail(&next, self.metric(), self.detail);
        };
        let limit = limit.after(&self.position, choice.mv);
        match Ranking::of(&mut self.tables.tables(), &next, self.ranking.metric()) {
            Ok(mut ranking) => {
                referee.heed_limit(&next, &mut ranking, limit)?;
                self.line_from(next, &ranking)
            }
            Err(_) => self.tables.line_in_detail(&next, self.metric(), self.detail),
        }
    }

    fn line_from(&mut self, start: Position, ranking: &Ranking) -> Result<Line, Error> {
        let within = self.referee.as_mut().map(|referee| steps_within(referee, &start, ranking));
        match within.transpose() {
            Ok(Some(Some(steps))) => Ok(Line::whole(&start, steps)),
            Ok(_) | Err(Error::MissingTable { .. }) => {
                self.tables.line_in_detail(&start, self.metric(), self.detail)
            }
            Err(error) => Err(error),
        }
    }
}

impl Tablebase {
    /// The value of a game's last position and of every legal move, best first. A move that the
    /// repetition rule or the move limit makes worse has that value. See [`Query`] for an example.
    pub fn ask(&self, query: &Query<'_>) -> Result<Advice<'_>, Error> {
        let Query { subject: game, detail, limit, is_urgent } = *query;
        let position = *game.position();
        let limit = limit.map(|plies| Limit { plies, clock: game.clock() });
        self.in_detail(position.material(), detail, |metric| {
            let mut ranking = Ranking::of(&mut self.tables(), &position, metric)?;
            let mut referee = None;
            let matters = |limit: &Limit| !is_urgent || !limit.is_far_off(ranking.table(), metric);
            if let Some(limit) = limit.filter(matters) {
                let effort = if is_urgent { URGENT_EFFORT } else { USUAL_EFFORT };
                let referee =
                    referee.insert(self.referee(&position, metric, limit.plies, effort)?);
                referee.heed_limit(&position, &mut ranking, limit)?;
            }
            ranking.heed_history(game.start(), game.moves(), self.rules());
            Ok(Advice { tables: self, position, detail, ranking, referee })
        })
    }

    /// As [`ask`](Self::ask), with the shorter search of a player whose clock is running.
    #[doc(hidden)]
    pub fn ask_urgently(&self, query: Query<'_>) -> Result<Advice<'_>, Error> {
        self.ask(&query.urgent())
    }
}
