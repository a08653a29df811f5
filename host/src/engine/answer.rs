//! A search answered from the tables.

use std::time::Instant;

use canju_core::xiangqi::choice::Choice;

use super::dialect::{Dialect, Protocol, Score, say};
use crate::xiangqi::advice::Advice;
use crate::xiangqi::limit::Verdict;
use crate::xiangqi::report::limit_clause;
use crate::{Error, Game, Metric, Move, Outcome, Tablebase};

/// With distances to conversion a win has no known mate, and scores this less its plies.
const CONVERSION: i64 = 20_000;

/// A position that one of the folders holds.
pub struct Found<'a> {
    advice: Advice<'a>,
    started: Instant,
}

/// Looks in each folder for distances to mate, and then in each for distances to conversion. The
/// error is that of a damaged table, if there is one.
pub fn look_up<'a>(
    folders: &'a [Tablebase],
    game: &Game,
    limit: Option<u32>,
) -> Result<Found<'a>, Option<Error>> {
    let started = Instant::now();
    let mut failure = None;
    for metric in [Metric::Dtm, Metric::Dtc] {
        for tablebase in folders {
            match Advice::new(tablebase, game, metric, limit) {
                Ok(advice) => return Ok(Found { advice, started }),
                Err(error @ Error::MissingTable { .. }) => failure = failure.or(Some(error)),
                Err(error) => failure = Some(error),
            }
        }
    }
    Err(failure)
}

impl Found<'_> {
    fn score(&self, choice: &Choice) -> Score {
        let to_mate = self.advice.metric == Metric::Dtm || choice.overruled;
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
    fn variation(&mut self, choice: &Choice) -> Vec<Move> {
        let rest = self.advice.line_after(choice).unwrap_or_default();
        [choice.mv].into_iter().chain(rest.iter().map(|step| step.mv)).collect()
    }

    /// Tells the GUI of the best `count` among the allowed moves, and returns the first.
    pub fn report(mut self, allowed: &[Move], count: u32, gui: &Dialect) -> Option<Move> {
        if let Some(limited) = self.advice.limited().filter(|it| it.verdict() != Verdict::Holds) {
            let clause = limit_clause(limited.limit(), limited.reason());
            say(gui.message(format_args!("the win {clause}")));
        }
        let mut choices = self.advice.choices.clone();
        let nodes = choices.len();
        choices.retain(|choice| allowed.contains(&choice.mv));
        for (number, choice) in (1..=count).zip(&choices) {
            let line = self.variation(choice);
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
