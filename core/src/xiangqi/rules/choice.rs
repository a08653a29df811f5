//! Choosing a move in a game that has a history.
//!
//! A table values a position as if the game began there. In a real game a move can complete a
//! repetition, and the third occurrence of a position ends it whatever the table says.

use core::cmp::Reverse;

use super::status::FINAL;
use crate::xiangqi::probe::RankedMove;
use crate::xiangqi::{Move, Moves, Outcome, Position, Repetition, Rules, Wdl};

/// A move and what it is worth in this game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// The table's outcome, or a worse one that the repetition rule imposes.
    pub outcome: Outcome,
    /// Whether the rule has overridden the table.
    pub overruled: bool,
    /// Whether it goes round a cycle that the mover would lose.
    pub fouls: bool,
    /// Whether it ends the game by a verdict better than the table's. That only breaks ties,
    /// since nobody may be there to enforce it.
    rescues: bool,
}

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

    fn weigh(&self, &RankedMove { mv, outcome, .. }: &RankedMove) -> Choice {
        let own = self.verdict(&[mv]);
        let rescues = own.is_some_and(|(verdict, is_final)| is_final && verdict > outcome.wdl());
        let mut choice = Choice { mv, outcome, overruled: false, fouls: false, rescues };
        // The opponent's reply can complete a cycle too, unless the game is over by then.
        let goes_on = own.is_none_or(|(_, is_final)| !is_final);
        let replies = self.position.after(mv).moves().into_iter().filter(|_| goes_on);
        let theirs = replies.filter_map(|reply| Some((self.verdict(&[mv, reply])?, 2)));
        for ((verdict, is_final), plies) in own.map(|own| (own, 1)).into_iter().chain(theirs) {
            choice.fouls |= verdict == Wdl::Loss;
            if is_final && verdict < choice.outcome.wdl() {
                choice.outcome =
                    if verdict == Wdl::Draw { Outcome::Draw } else { Outcome::Loss(plies) };
                choice.overruled = true;
            }
        }
        choice
    }
}

/// The moves of the position that `moves` lead to, best first; `ranked` are that position's. Their
/// order is kept except where the history gives a reason to differ.
pub fn choices(
    start: &Position,
    moves: &[Move],
    ranked: &[RankedMove],
    rules: Rules,
) -> heapless::Vec<Choice, { Moves::CAPACITY }> {
    let history = History::new(start, moves, rules);
    let mut choices: heapless::Vec<_, { Moves::CAPACITY }> =
        ranked.iter().map(|ranked| history.weigh(ranked)).enumerate().collect();
    choices.sort_unstable_by_key(|&(place, choice)| {
        (Reverse(choice.outcome.wdl()), choice.fouls, !choice.rescues, place)
    });
    choices.into_iter().map(|(_, choice)| choice).collect()
}
