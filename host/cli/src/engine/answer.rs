//! A search answered from the tables.

use std::time::Instant;

use canju_report::{limit_clause, results_alone};
use canju_tables::limit::Verdict;
use canju_tables::{Advice, Choice, Error, Metric, Move, Outcome, Query, Tablebase, Wdl};
use canju_text::Game;

use super::dialect::{Dialect, Protocol, Score, say};

/// With distances to conversion a win has no known mate, and scores this less its plies.
const CONVERSION: i64 = 20_000;
/// From results alone a win scores this, which is less than any with a distance.
pub const BARE_WIN: i64 = 15_000;

/// The positions that are searched for a way forward, where results alone show none.
const SHORT_SEARCH: u32 = 300_000;

/// A position that one of the folders holds.
pub struct Found<'a> {
    advice: Advice<'a>,
    started: Instant,
}

/// Asks the tables for the most that they have. There is no error if there are none to ask.
pub fn look_up<'a>(
    tables: Option<&'a Tablebase>,
    game: &Game,
    limit: Option<u32>,
) -> Result<Found<'a>, Option<Error>> {
    let started = Instant::now();
    let query = Query::new(game).limit(limit.unwrap_or(0)).hurry();
    Ok(Found { advice: tables.ok_or(None)?.ask(&query)?, started })
}

impl Found<'_> {
    fn score(&self, choice: &Choice) -> Score {
        let to_mate = self.advice.metric() == Some(Metric::Dtm) || choice.overruled;
        let Some(outcome) = choice.value.outcome() else {
            return Score::Points(if choice.value.wdl() == Wdl::Win {
                BARE_WIN
            } else {
                -BARE_WIN
            });
        };
        match outcome {
            Outcome::Draw => Score::Points(0),
            Outcome::Win(plies) if to_mate => Score::Mate(plies.max(1).into()),
            // UCI counts whole moves, and a loss in none would mean that the game is over.
            Outcome::Loss(plies) if to_mate => Score::Mate(-i64::from(plies.max(2))),
            Outcome::Win(plies) => Score::Points(CONVERSION - i64::from(plies)),
            Outcome::Loss(plies) => Score::Points(i64::from(plies) - CONVERSION),
        }
    }

    /// The move and the best line after it, where the smaller tables are there to give one.
    fn variation(&self, choice: &Choice) -> Vec<Move> {
        let rest = self.advice.line_after(choice).unwrap_or_default();
        [choice.mv].into_iter().chain(rest.moves()).collect()
    }

    /// The allowed moves that keep the result, if results alone cannot choose between them.
    pub fn equals(&self, allowed: &[Move]) -> Option<Vec<Move>> {
        let mut choices = self.advice.moves().iter().filter(|it| allowed.contains(&it.mv));
        let best = choices.next().filter(|_| self.advice.lacks_distances())?;
        let is_equal = |it: &&Choice| (it.value, it.fouls) == (best.value, best.fouls);
        let equals: Vec<_> =
            [best].into_iter().chain(choices.filter(is_equal)).map(|it| it.mv).collect();
        (equals.len() > 1).then_some(equals)
    }

    /// Tells the GUI of the best `count` among the allowed moves, and returns the first.
    pub fn report(self, allowed: &[Move], count: u32, gui: &Dialect) -> Option<Move> {
        if self.advice.lacks_distances() {
            say(gui.message(results_alone()));
        }
        if let Some((limit, reason)) =
            self.advice.limit().filter(|it| it.1.verdict() != Verdict::Holds)
        {
            let clause = limit_clause(limit, reason);
            let study =
                if self.advice.is_study() { "; a study, so the limit is left out" } else { "" };
            say(gui.message(format_args!("the win {clause}{study}")));
        }
        let mut choices = self.advice.moves().to_vec();
        let nodes = choices.len();
        choices.retain(|choice| allowed.contains(&choice.mv));
        if let Some(mv) =
            self.advice.forcing_move(&self.equals(allowed).unwrap_or_default(), SHORT_SEARCH)
        {
            choices.sort_by_key(|choice| choice.mv != mv);
        }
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
