//! The winning line.
//!
//! Distances never grow along it, and stand still only while the loser repeats inside a trap. So
//! the line ends, provided that the loser is made to leave each trap once it has gone round.

use std::collections::{HashMap, HashSet, VecDeque};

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
        let loser = match self.wdl(start)? {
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
                Vec::from_iter(self.winning_step(&position, metric)?)
            } else if let Some(length) = closed.take() {
                let way = self.way_out(&position, metric)?;
                if way.is_empty() {
                    steps.truncate(length);
                }
                way
            } else {
                let answer = self.probe(&position, metric)?;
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

    fn winning_step(&self, position: &Position, metric: Metric) -> Result<Option<Step>, Error> {
        Ok(self.best(position, metric)?.1.map(|mv| Step { mv, repeats: false }))
    }

    /// The fewest repeating moves and best replies that let the loser leave its trap, then the
    /// most stubborn move that does. Empty if there is no way out.
    fn way_out(&self, start: &Position, metric: Metric) -> Result<Vec<Step>, Error> {
        let mut reached_by: HashMap<Position, (Position, [Step; 2])> = HashMap::new();
        let mut queue = VecDeque::from([*start]);
        while let Some(position) = queue.pop_front() {
            let answer = self.probe(&position, metric)?;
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
                let Some(reply) = self.winning_step(&between, metric)? else { continue };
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
