//! A search answered from the tables.

use std::time::Instant;

use canju_core::xiangqi::choice::{Choice, choices};
use canju_core::xiangqi::limit::Referee;

use super::dialect::{Dialect, Protocol, Score, say};
use crate::xiangqi::limit::{Limit, LimitedAnswer, Notebook, Verdict, steps_within};
use crate::xiangqi::report::limit_clause;
use crate::{Answer, Error, Game, Metric, Move, Outcome, Tablebase};

/// With distances to conversion a win has no known mate, and scores this less its plies.
const CONVERSION: i64 = 20_000;

/// How many of the loser's positions a search under the move limit may look into. A GUI's clock is
/// running, so it is less than a probe's.
const EFFORT: u32 = 2_000;

/// A position that one of the folders holds.
pub struct Found<'a> {
    tablebase: &'a Tablebase,
    metric: Metric,
    answer: Answer,
    /// The answer under the move limit, if that is near enough to matter.
    limited: Option<(Referee<Notebook<'a>>, LimitedAnswer)>,
    started: Instant,
}

/// Looks in each folder for distances to mate, and then in each for distances to conversion. The
/// error is that of a damaged table, if there is one.
pub fn look_up<'a>(
    folders: &'a [Tablebase],
    game: &Game,
    limit: Option<Limit>,
) -> Result<Found<'a>, Option<Error>> {
    let started = Instant::now();
    let mut failure = None;
    for metric in [Metric::Dtm, Metric::Dtc] {
        for tablebase in folders {
            let found = tablebase.probe(game.position(), metric).and_then(|answer| {
                let found = Found { tablebase, metric, answer, limited: None, started };
                limit.into_iter().try_fold(found, |found, limit| found.under(game, limit))
            });
            match found {
                Ok(found) => return Ok(found),
                Err(error @ Error::MissingTable { .. }) => failure = failure.or(Some(error)),
                Err(error) => failure = Some(error),
            }
        }
    }
    Err(failure)
}

impl Found<'_> {
    fn under(self, game: &Game, limit: Limit) -> Result<Self, Error> {
        let position = game.position();
        if limit.is_far_off(self.answer.outcome(), self.metric) {
            return Ok(self);
        }
        let mut referee = self.tablebase.referee(position, self.metric, limit.plies, EFFORT)?;
        let limited = referee.answer(position, limit)?;
        Ok(Self { limited: Some((referee, limited)), ..self })
    }

    fn score(&self, choice: &Choice) -> Score {
        let to_mate = self.metric == Metric::Dtm || choice.overruled;
        match choice.outcome {
            Outcome::Draw => Score::Points(0),
            Outcome::Win(plies) if to_mate => Score::Mate(plies.into()),
            // UCI counts whole moves, and a loss in none would mean that the game is over.
            Outcome::Loss(plies) if to_mate => Score::Mate(-i64::from(plies.max(2))),
            Outcome::Win(plies) => Score::Points(CONVERSION - i64::from(plies)),
            Outcome::Loss(plies) => Score::Points(i64::from(plies) - CONVERSION),
        }
    }

    /// The move and the best line after it, where the smaller tables are there to give one.
    fn variation(&mut self, game: &Game, choice: &Choice) -> Vec<Move> {
        let next = game.position().after(choice.mv);
        let within_limit = |(referee, limited): &mut (Referee<_>, LimitedAnswer)| {
            let limit = limited.limit().after(game.position(), choice.mv);
            let answer = referee.answer(&next, limit).ok()?;
            let steps = steps_within(referee, &next, &answer).ok()??;
            Some(steps.iter().map(|step| step.mv).collect())
        };
        let rest = if choice.overruled || choice.outcome == Outcome::Draw {
            None
        } else {
            let line = self.limited.as_mut().and_then(within_limit);
            line.or_else(|| self.tablebase.line(&next, self.metric).ok())
        };
        [choice.mv].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    /// Tells the GUI of the best `count` among the allowed moves, and returns the first.
    pub fn report(
        mut self,
        game: &Game,
        allowed: &[Move],
        count: u32,
        gui: &Dialect,
    ) -> Option<Move> {
        let mut ranked = self.answer.moves().to_vec();
        if let Some((_, limited)) = &self.limited {
            ranked = limited.moves_as_they_end().collect();
            if limited.verdict() != Verdict::Holds {
                let clause = limit_clause(limited.limit(), limited.reason());
                say(gui.message(format_args!("the win {clause}")));
            }
        }
        let mut choices = choices(game.start(), game.moves(), &ranked, self.tablebase.rules());
        choices.retain(|choice| allowed.contains(&choice.mv));
        let nodes = ranked.len();
        for (number, choice) in (1..=count).zip(&choices) {
            let line = self.variation(game, choice);
            let depth = line.len();
            let time = self.started.elapsed();
            let nps = (nodes as u128 * 1_000_000).div_ceil(time.as_micros().max(1));
            let numbered = gui.protocol == Protocol::Uci || count > 1;
            say(format!(
                "info depth {depth}{} {} time {} nodes {nodes} nps {nps} pv {}",
                if numbered { format!(" multipv {number}") } else { String::new() },
                gui.score(self.score(choice)),
                time.as_millis(),
                gui.write_moves(&line)
            ));
        }
        choices.first().map(|choice| choice.mv)
    }
}
