//! The winning line.
//!
//! Distances never grow along it, and stand still only while the loser repeats inside a trap. So
//! the line ends, provided that the loser is made to leave each trap once it has gone round.

use std::collections::{HashMap, HashSet, VecDeque};

use canju_core::xiangqi::probe::{self, Tables};

use crate::{Error, Metric, Move, Position, Tablebase, Wdl};

/// A move of a line.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub mv: Move,
    /// Whether it is a check or chase of the loser's that leaves the distance as it was.
    pub repeats: bool,
}

/// How a winning line ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Checkmate,
    Stalemate,
    /// The loser can do nothing but go round a cycle that is its own foul.
    Repetition,
}

impl Ending {
    pub fn of(start: &Position, line: &[Move]) -> Self {
        let last = line.iter().fold(*start, |position, &mv| position.after(mv));
        match (last.moves().is_empty(), last.in_check()) {
            (true, true) => Self::Checkmate,
            (true, false) => Self::Stalemate,
            (false, _) => Self::Repetition,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
        }
    }
}

/// The most plies in a row without a capture.
pub(crate) fn longest_quiet_run(start: &Position, line: &[Move]) -> usize {
    let (mut position, mut run, mut longest) = (*start, 0, 0);
    for &mv in line {
        run = if position.is_capture(mv) { 0 } else { run + 1 };
        longest = longest.max(run);
        position = position.after(mv);
    }
    longest
}

impl Tablebase {
    /// Best play from a won or lost position to the end of the game, through captures in either
    /// metric. A draw has no line.
    ///
    /// The winner always plays [`best`](Self::best). So does the loser, until a position comes
    /// round again; then it takes the shortest way out of the trap. The line can therefore be
    /// longer than the distance. If the trap has no way out the line ends with the cycle, in a
    /// position that still has legal moves.
    pub fn line(&self, position: &Position, metric: Metric) -> Result<Vec<Move>, Error> {
        Ok(self.steps(position, metric)?.iter().map(|step| step.mv).collect())
    }

    /// [`line`](Self::line), with the moves that repeat marked.
    pub(crate) fn steps(&self, start: &Position, metric: Metric) -> Result<Vec<Step>, Error> {
        Walk { tables: self.tables(), metric }.steps(start)
    }
}

struct Walk<T> {
    tables: T,
    metric: Metric,
}

impl<T: Tables> Walk<T> {
    fn steps(&mut self, start: &Position) -> Result<Vec<Step>, T::Error> {
        let loser = match probe::wdl(&mut self.tables, start)? {
            Wdl::Draw => return Ok(Vec::new()),
            Wdl::Loss => start.turn(),
            Wdl::Win => !start.turn(),
        };
        let (mut position, mut steps, mut seen) = (*start, Vec::new(), HashSet::new());
        // The length of the line when the cycle that it is now in closed.
        let mut closed = None;
        loop {
            if !seen.insert(position) {
                closed.get_or_insert(steps.len());
            }
            let next = if position.turn() != loser {
                Vec::from_iter(self.winning_step(&position)?)
            } else if let Some(length) = closed.take() {
                let way = self.way_out(&position)?;
                if way.is_empty() {
                    steps.truncate(length);
                }
                way
            } else {
                let answer = probe::answer(&mut self.tables, &position, self.metric)?;
                let best = answer.moves().first();
                Vec::from_iter(best.map(|best| Step { mv: best.mv, repeats: best.repeats }))
            };
            // Only damaged tables could make a line longer than the longest distance they store.
            if next.is_empty() || steps.len() > 1 << 18 {
                return Ok(steps);
            }
            position = next.iter().fold(position, |position, step| position.after(step.mv));
            steps.extend(next);
        }
    }

    fn winning_step(&mut self, position: &Position) -> Result<Option<Step>, T::Error> {
        let (_, best) = probe::best(&mut self.tables, position, self.metric)?;
        Ok(best.map(|mv| Step { mv, repeats: false }))
    }

    /// The fewest repeating moves and best replies that let the loser leave its trap, then the
    /// most stubborn move that does. Empty if there is no way out.
    fn way_out(&mut self, start: &Position) -> Result<Vec<Step>, T::Error> {
        let mut reached_by: HashMap<Position, (Position, [Step; 2])> = HashMap::new();
        let mut queue = VecDeque::from([*start]);
        while let Some(position) = queue.pop_front() {
            let answer = probe::answer(&mut self.tables, &position, self.metric)?;
            if let Some(exit) = answer.moves().iter().find(|ranked| !ranked.repeats) {
                let (mut way, mut at) = (vec![Step { mv: exit.mv, repeats: false }], position);
                while let Some(&(earlier, [foul, reply])) = reached_by.get(&at) {
                    way.extend([reply, foul]);
                    at = earlier;
                }
                way.reverse();
                return Ok(way);
            }
            for ranked in answer.moves() {
                let between = position.after(ranked.mv);
                let Some(reply) = self.winning_step(&between)? else { continue };
                let next = between.after(reply.mv);
                if next != *start && !reached_by.contains_key(&next) {
                    let foul = Step { mv: ranked.mv, repeats: true };
                    reached_by.insert(next, (position, [foul, reply]));
                    queue.push_back(next);
                }
            }
        }
        Ok(Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Color;

    /// Values under which each of Black's moves stays in one trap. Real traps with no way out are
    /// too rare to count on.
    struct Sealed;

    impl Tables for Sealed {
        type Error = Position;

        fn wdl(&mut self, position: &Position) -> Result<Wdl, Position> {
            Ok(if position.turn() == Color::Red { Wdl::Win } else { Wdl::Loss })
        }

        fn loss(&mut self, _: &Position, _: Metric) -> Result<u32, Position> {
            Ok(2)
        }

        fn guide(&mut self, _: &Position, _: Metric) -> Result<Option<Move>, Position> {
            Ok(None)
        }

        fn contradiction(&mut self, position: &Position, _: Metric) -> Position {
            *position
        }
    }

    #[test]
    fn a_trap_with_no_way_out_ends_the_line_at_the_first_return() {
        let start: Position = "P4k3/9/9/9/9/9/9/9/9/3K5 b".parse().unwrap();
        let steps = Walk { tables: Sealed, metric: Metric::Dtm }.steps(&start).unwrap();
        let mut game = crate::Game::new(start);
        for step in &steps {
            assert!(game.repetition().is_none());
            assert_eq!(step.repeats, game.position().turn() == Color::Black);
            game.play(step.mv).unwrap();
        }
        assert!(game.repetition().is_some());
        assert!(Ending::of(&start, game.moves()) == Ending::Repetition);
    }
}
