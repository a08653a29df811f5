//! The moves of a game's last position, weighed with its history and its clock. The engine and the
//! board page play by this.

use canju_core::xiangqi::choice::{Choice, choices};
use canju_core::xiangqi::limit::Referee;
use canju_core::xiangqi::probe::Step;

use super::limit::{Limit, LimitedAnswer, Notebook, steps_within};
use crate::{Answer, Error, Game, Metric, Outcome, Position, RankedMove, Tablebase};

/// How many of the loser's positions a search under the move limit may look into. Someone's clock
/// may be running, so it is less than a probe's.
const EFFORT: u32 = 2_000;

pub(crate) struct Advice<'a> {
    tables: &'a Tablebase,
    position: Position,
    pub metric: Metric,
    /// The table's own answer.
    pub answer: Answer,
    /// The answer under the move limit, if that is near enough to matter.
    limited: Option<(Referee<Notebook<'a>>, LimitedAnswer)>,
    /// The moves, best first. Those that the limit draws count as draws.
    pub choices: Vec<Choice>,
}

impl<'a> Advice<'a> {
    /// `limit` is the plies without a capture that draw the game.
    pub fn new(
        tables: &'a Tablebase,
        game: &Game,
        metric: Metric,
        limit: Option<u32>,
    ) -> Result<Self, Error> {
        let position = *game.position();
        let answer = tables.probe(&position, metric)?;
        let mut ranked = answer.moves().to_vec();
        let mut limited = None;
        let limit = limit.map(|plies| Limit { plies, clock: game.clock() });
        if let Some(limit) = limit.filter(|limit| !limit.is_far_off(answer.outcome(), metric)) {
            let mut referee = tables.referee(&position, metric, limit.plies, EFFORT)?;
            let under_limit = referee.answer(&position, limit)?;
            ranked = under_limit.moves_as_they_end().collect();
            limited = Some((referee, under_limit));
        }
        let choices = choices(game.start(), game.moves(), &ranked, tables.rules()).to_vec();
        Ok(Self { tables, position, metric, answer, limited, choices })
    }

    pub fn limited(&self) -> Option<&LimitedAnswer> {
        self.limited.as_ref().map(|(_, limited)| limited)
    }

    /// The best line after one of the choices. There is none if that draws or ends the game.
    pub fn line_after(&mut self, choice: &Choice) -> Result<Vec<Step>, Error> {
        let next = self.position.after(choice.mv);
        if choice.overruled || choice.outcome == Outcome::Draw {
            return Ok(Vec::new());
        }
        if let Some((referee, limited)) = &mut self.limited {
            let answer = referee.answer(&next, limited.limit().after(&self.position, choice.mv))?;
            if let Some(steps) = steps_within(referee, &next, &answer)? {
                return Ok(steps);
            }
        }
        self.tables.steps(&next, self.metric)
    }
}

impl Tablebase {
    /// The moves of a game's last position, best first, as the engine ranks them. A move that the
    /// repetition rule or the move limit makes worse has that outcome. `limit` is the plies without
    /// a capture that draw the game.
    #[doc(hidden)]
    pub fn rank_in_game(
        &self,
        game: &Game,
        metric: Metric,
        limit: Option<u32>,
    ) -> Result<Vec<RankedMove>, Error> {
        let Advice { answer, choices, .. } = Advice::new(self, game, metric, limit)?;
        let in_game = |choice: &Choice| {
            let mut ranked = *answer.moves().iter().find(|it| it.mv == choice.mv)?;
            ranked.outcome = choice.outcome;
            ranked.repeats |= choice.fouls;
            Some(ranked)
        };
        Ok(choices.iter().filter_map(in_game).collect())
    }
}
