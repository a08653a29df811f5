//! The winning line.
//!
//! Distances never grow along it, and stand still only while the loser repeats inside a trap. So
//! the line ends, provided that the loser is made to leave each trap once it has gone round.

use core::fmt;

use super::search::{Tables, answer, best, wdl};
use super::visited::{Arrival, Full, Visit, Visited};
use crate::xiangqi::{Metric, Move, Position, Square, Wdl};

/// Only damaged tables could make a line longer than this, since they store no such distance.
const LONGEST_LINE: usize = 1 << 18;

/// A move of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The move.
    pub mv: Move,
    /// Whether it is a check or chase of the loser's that leaves the distance as it was.
    pub repeats: bool,
}

impl Step {
    /// A move of a line.
    pub const fn new(mv: Move, repeats: bool) -> Self {
        Self { mv, repeats }
    }

    /// Room that holds no move yet.
    pub const EMPTY: Self = Self { mv: Move { from: Square(0), to: Square(0) }, repeats: false };
}

/// Why a [`line`](line()) could not be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineError<E> {
    /// A look-up failed.
    Tables(E),
    /// It takes more steps or more visits than were given.
    NoRoom,
}

impl<E> From<Full> for LineError<E> {
    fn from(_: Full) -> Self {
        Self::NoRoom
    }
}

impl<E: fmt::Display> fmt::Display for LineError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tables(error) => error.fmt(f),
            Self::NoRoom => f.write_str("the line needs more room than it was given"),
        }
    }
}

impl<E: core::error::Error> core::error::Error for LineError<E> {}

/// Best play from a won or lost position to the end of the game, through captures in either
/// metric. A draw has no line.
///
/// The winner always plays [`best`]. So does the loser, until a position comes round again; then
/// it takes the shortest way out of the trap. The line can therefore be longer than the distance.
/// If the trap has no way out the line ends with the cycle, in a position that still has legal
/// moves.
///
/// The line is written at the start of `steps`. `visits` is working memory: half of it holds the
/// line's positions, and half those of the trap that is being searched for a way out. With too
/// little of either the result is [`LineError::NoRoom`], and never another line.
///
/// ```
/// use canju_core::xiangqi::probe::{self, LineError, Step, Tables, Visit};
/// use canju_core::xiangqi::{Metric, Position};
///
/// fn plies_to_the_end<T: Tables>(
///     tables: &mut T,
///     position: &Position,
/// ) -> Result<usize, LineError<T::Error>> {
///     let mut steps = [Step::EMPTY; 100];
///     let mut visits = [Visit::EMPTY; 200];
///     Ok(probe::line(tables, position, Metric::Dtm, &mut steps, &mut visits)?.len())
/// }
/// ```
pub fn line<'a, T: Tables>(
    tables: &mut T,
    start: &Position,
    metric: Metric,
    steps: &'a mut [Step],
    visits: &mut [Visit],
) -> Result<&'a [Step], LineError<T::Error>> {
    let mut walk = Walk { tables, metric, position: *start, steps, len: 0 };
    walk.play_until(|_, _| false, visits)?;
    Ok(&walk.steps[..walk.len])
}

/// The start of the [`line`](line()), up to its first capture. With DTC, that takes no distances but
/// those of the position's own table.
pub fn line_to_capture<'a, T: Tables>(
    tables: &mut T,
    start: &Position,
    metric: Metric,
    steps: &'a mut [Step],
    visits: &mut [Visit],
) -> Result<&'a [Step], LineError<T::Error>> {
    let mut walk = Walk { tables, metric, position: *start, steps, len: 0 };
    walk.play_until(Position::is_capture, visits)?;
    Ok(&walk.steps[..walk.len])
}

/// A line in the making.
struct Walk<'t, 's, T> {
    tables: &'t mut T,
    metric: Metric,
    /// Where the line has got to.
    position: Position,
    steps: &'s mut [Step],
    len: usize,
}

impl<T: Tables> Walk<'_, '_, T> {
    /// Plays to the end of the game, or to the first move that `is_last`.
    fn play_until(
        &mut self,
        is_last: fn(&Position, Move) -> bool,
        visits: &mut [Visit],
    ) -> Result<(), LineError<T::Error>> {
        let loser = match wdl(self.tables, &self.position).map_err(LineError::Tables)? {
            Wdl::Draw => return Ok(()),
            Wdl::Loss => self.position.turn(),
            Wdl::Win => !self.position.turn(),
        };
        let (for_line, for_traps) = visits.split_at_mut(visits.len() / 2);
        let mut seen = Visited::new(for_line);
        // The length of the line when the cycle that it is now in closed.
        let mut closed = None;
        while self.len <= LONGEST_LINE {
            if !seen.insert(self.position, None)? {
                closed.get_or_insert(self.len);
            }
            let step = if self.position.turn() != loser {
                self.winning_move(self.position)?.map(|mv| Step { mv, repeats: false })
            } else if let Some(length) = closed.take() {
                let exit = self.play_to_an_exit(Visited::new(for_traps))?;
                if exit.is_none() {
                    self.len = length;
                }
                exit.map(|mv| Step { mv, repeats: false })
            } else {
                self.most_stubborn_step()?
            };
            let Some(step) = step else { break };
            *self.steps.get_mut(self.len).ok_or(LineError::NoRoom)? = step;
            self.len += 1;
            if is_last(&self.position, step.mv) {
                break;
            }
            self.position = self.position.after(step.mv);
        }
        Ok(())
    }

    fn winning_move(&mut self, position: Position) -> Result<Option<Move>, LineError<T::Error>> {
        let (_, mv) = best(self.tables, &position, self.metric).map_err(LineError::Tables)?;
        Ok(mv)
    }

    fn most_stubborn_step(&mut self) -> Result<Option<Step>, LineError<T::Error>> {
        let answer = answer(self.tables, &self.position, self.metric).map_err(LineError::Tables)?;
        Ok(answer.moves().first().map(|best| Step { mv: best.mv, repeats: best.repeats }))
    }

    /// Plays the fewest repeating moves and best replies that let the loser leave its trap, and
    /// gives the most stubborn move that then does. If there is no way out it plays nothing.
    fn play_to_an_exit(
        &mut self,
        mut trap: Visited<'_>,
    ) -> Result<Option<Move>, LineError<T::Error>> {
        trap.insert(self.position, None)?;
        // Positions are searched in the order in which they were found, so the nearest come first.
        let mut number = 0;
        while let Some((position, arrival)) = trap.get(number) {
            let answer = answer(self.tables, &position, self.metric).map_err(LineError::Tables)?;
            if let Some(exit) = answer.moves().iter().find(|ranked| !ranked.repeats) {
                self.write_way(&trap, arrival)?;
                self.position = position;
                return Ok(Some(exit.mv));
            }
            for foul in answer.moves().iter().map(|ranked| ranked.mv) {
                let between = position.after(foul);
                let Some(reply) = self.winning_move(between)? else { continue };
                trap.insert(between.after(reply), Some(Arrival { from: number, foul, reply }))?;
            }
            number += 1;
        }
        Ok(None)
    }

    /// Adds the steps from the trap's first position to the one that `last` arrives in.
    fn write_way(&mut self, trap: &Visited<'_>, last: Option<Arrival>) -> Result<(), Full> {
        let backwards = core::iter::successors(last, |arrival| trap.get(arrival.from)?.1);
        let end = self.len + 2 * backwards.clone().count();
        let way = self.steps.get_mut(self.len..end).ok_or(Full)?;
        for (pair, arrival) in way.rchunks_exact_mut(2).zip(backwards) {
            pair[0] = Step { mv: arrival.foul, repeats: true };
            pair[1] = Step { mv: arrival.reply, repeats: false };
        }
        self.len = end;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::xiangqi::Color;

    /// Values under which each of Black's moves stays in one trap. Real traps with no way out are
    /// too rare to count on.
    struct Sealed;

    impl Tables for Sealed {
        type Error = ();

        fn wdl(&mut self, position: &Position) -> Result<Wdl, ()> {
            Ok(if position.turn() == Color::Red { Wdl::Win } else { Wdl::Loss })
        }

        fn loss(&mut self, _: &Position, _: Metric) -> Result<u32, ()> {
            Ok(2)
        }

        fn guide(&mut self, _: &Position, _: Metric) -> Result<Option<Move>, ()> {
            Ok(None)
        }

        fn contradiction(&mut self, _: &Position, _: Metric) {}
    }

    fn start() -> Position {
        "P4k3/9/9/9/9/9/9/9/9/3K5 b".parse().unwrap()
    }

    #[test]
    fn a_trap_with_no_way_out_ends_the_line_at_the_first_return() {
        let mut steps = [Step::EMPTY; 64];
        let mut visits = [Visit::EMPTY; 256];
        let steps = line(&mut Sealed, &start(), Metric::Dtm, &mut steps, &mut visits).unwrap();
        let mut seen = heapless::Vec::<Position, 64>::new();
        let mut position = start();
        for step in steps {
            assert!(!seen.contains(&position));
            assert_eq!(step.repeats, position.turn() == Color::Black);
            seen.push(position).unwrap();
            position = position.play(step.mv).unwrap();
        }
        assert!(seen.contains(&position));
    }

    #[test]
    fn too_little_room_is_an_error_and_never_another_line() {
        let mut visits = [Visit::EMPTY; 256];
        let mut room = [Step::EMPTY; 64];
        let whole = line(&mut Sealed, &start(), Metric::Dtm, &mut room, &mut visits).unwrap();
        let mut steps = [Step::EMPTY; 64];
        let sizes = (0..256).map(|visits| (64, visits)).chain((0..64).map(|steps| (steps, 256)));
        for (step_count, visit_count) in sizes {
            let steps = &mut steps[..step_count];
            let found = line(&mut Sealed, &start(), Metric::Dtm, steps, &mut visits[..visit_count]);
            assert!(found == Ok(whole) || found == Err(LineError::NoRoom));
            assert!(found.is_err() || step_count.min(visit_count) >= whole.len());
        }
    }
}
