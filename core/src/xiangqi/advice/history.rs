//! Choosing a move in a game that has a history.
//!
//! A table values a position as if the game began there. In a real game a move can complete a
//! repetition, and the third occurrence of a position ends it whatever the table says.

use core::cmp::Reverse;

use super::ranking::{Choice, Ranking};
use crate::xiangqi::rules::FINAL;
use crate::xiangqi::{Move, Outcome, Position, Repetition, Rules, Value, Wdl};

/// The moves since the last capture, which are all that can be part of a cycle.
struct History<'a> {
    start: Position,
    moves: &'a [Move],
    position: Position,
    rules: Rules,
}

impl<'a> History<'a> {
    fn new(start: &Position, moves: &'a [Move], rules: Rules) -> Self {
        let mut history = Self { start: *start, moves, position: *start, rules };
        for (ply, &mv) in moves.iter().enumerate() {
            let next = history.position.after(mv);
            if history.position.is_capture(mv) {
                (history.start, history.moves) = (next, &moves[ply + 1..]);
            }
            history.position = next;
        }
        history
    }

    /// The verdict for the side now to move if these moves complete a cycle, and whether it is final.
    fn verdict(&self, further: &[Move]) -> Option<(Wdl, bool)> {
        let cycle = Repetition::find(&self.start, self.moves.iter().chain(further).copied())?;
        let verdict = match self.rules.winner(&cycle) {
            None => Wdl::Draw,
            Some(winner) if winner == self.position.turn() => Wdl::Win,
            Some(_) => Wdl::Loss,
        };
        Some((verdict, cycle.occurrences() >= FINAL))
    }

    fn weigh(&self, choice: &mut Choice) {
        let mv = choice.mv;
        let own = self.verdict(&[mv]);
        // The opponent's reply can complete a cycle too, unless the game is over by then.
        let goes_on = own.is_none_or(|(_, is_final)| !is_final);
        let replies = self.position.after(mv).moves().into_iter().filter(|_| goes_on);
        let theirs = replies.filter_map(|reply| Some((self.verdict(&[mv, reply])?, 2)));
        for ((verdict, is_final), plies) in own.map(|own| (own, 1)).into_iter().chain(theirs) {
            choice.fouls |= verdict == Wdl::Loss;
            if is_final && verdict < choice.value.wdl() {
                choice.value =
                    if verdict == Wdl::Draw { Value::DRAW } else { Outcome::Loss(plies).into() };
                choice.overruled = true;
            }
        }
    }
}

impl Ranking {
    /// Takes account of the legal `moves` from `start` that have led to the position. The order is
    /// kept except where they give a reason to differ.
    pub fn heed_history(&mut self, start: &Position, moves: &[Move], rules: Rules) {
        let history = History::new(start, moves, rules);
        if history.moves.is_empty() {
            return;
        }
        self.moves.iter_mut().for_each(|choice| history.weigh(choice));
        let has_distances = self.metric.is_some();
        self.sort_by_key(|choice| {
            let (own, result) = (history.verdict(&[choice.mv]), choice.value.wdl());
            // A verdict better than the table's only breaks ties: nobody may be there to enforce it.
            let rescues = own.is_some_and(|(verdict, is_final)| is_final && verdict > result);
            // With no distances to lead it, a winner at least goes where it has not been.
            let goes_back = own.is_some() && result == Wdl::Win && !has_distances;
            (Reverse(result), choice.fouls, !rescues, goes_back)
        });
    }
}
