//! A search answered from the tables.

use std::time::Instant;

use canju_core::xiangqi::choice::{Choice, choices};

use super::dialect::{Dialect, Protocol, Score, say};
use crate::xiangqi::report::move_limit_warning;
use crate::{Answer, Error, Game, Metric, Move, Outcome, Tablebase};

/// With distances to conversion a win has no known mate, and scores this less its plies.
const CONVERSION: i64 = 20_000;

/// A position that one of the folders holds.
pub struct Found<'a> {
    tablebase: &'a Tablebase,
    metric: Metric,
    answer: Answer,
    started: Instant,
}

/// Looks in each folder for distances to mate, and then in each for distances to conversion. The
/// error is that of a damaged table, if there is one.
pub fn look_up<'a>(folders: &'a [Tablebase], game: &Game) -> Result<Found<'a>, Option<Error>> {
    let started = Instant::now();
    let mut failure = None;
    for metric in [Metric::Dtm, Metric::Dtc] {
        for tablebase in folders {
            match tablebase.probe(game.position(), metric) {
                Ok(answer) => return Ok(Found { tablebase, metric, answer, started }),
                Err(error @ Error::MissingTable { .. }) => failure = failure.or(Some(error)),
                Err(error) => failure = Some(error),
            }
        }
    }
    Err(failure)
}

impl Found<'_> {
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
    fn variation(&self, game: &Game, choice: &Choice) -> Vec<Move> {
        let line = || self.tablebase.line(&game.position().after(choice.mv), self.metric).ok();
        let rest = if choice.overruled { None } else { line() };
        [choice.mv].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    /// Tells the GUI of the best `count` among the allowed moves, and returns the first.
    pub fn report(&self, game: &Game, allowed: &[Move], count: u32, gui: &Dialect) -> Option<Move> {
        let mut choices = choices(game.start(), game.moves(), &self.answer);
        choices.retain(|choice| allowed.contains(&choice.mv));
        let nodes = self.answer.moves().len();
        for (number, choice) in (1..=count).zip(&choices) {
            let line = self.variation(game, choice);
            if let Some(text) = move_limit_warning(game.position(), &line).filter(|_| number == 1) {
                say(gui.message(text));
            }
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
