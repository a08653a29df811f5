//! Playing a line whose moves may have several readings. Later moves tell which was meant.

use canju_core::xiangqi::{Letters, Move, MoveError, Position, Ranks};

use super::ParseError;
use super::text::quote;
use super::word::Written;
use crate::language::{Translate, Words, words};

/// The most readings of one line that are followed at once.
const MOST_READINGS: usize = 64;

/// A list of moves, as far as it can be played.
pub struct Played {
    /// The moves that are legal.
    pub moves: Vec<Move>,
    /// How they were taken to number the ranks.
    pub ranks: Ranks,
    /// Whose letters they were taken to have, if that is known.
    pub letters: Option<Letters>,
    /// Why the next cannot be played.
    pub failure: Option<ParseError>,
}

impl Played {
    pub(super) fn fail_at(mut self, place: usize, error: ParseError) -> Self {
        self.moves.truncate(place);
        Self { failure: Some(error), ..self }
    }
}

/// Why the move that follows so many plies cannot be played.
pub(super) fn refusal(ply: usize, text: &str, reason: Words) -> ParseError {
    ParseError::new(words!("move {}, {}, {reason}", "第 {} 着 {} {reason:#}", ply + 1, quote(text)))
}

fn refusal_in(position: &Position, ply: usize, text: &str, error: MoveError) -> ParseError {
    let reason = words!(
        "{} for {} in {position}",
        "{:#}（{:#}走，局面 {position}）",
        error.words(),
        position.turn().words()
    );
    refusal(ply, text, reason)
}

/// One way to read the moves so far.
#[derive(Clone, Copy)]
struct Reading {
    position: Position,
    /// Its last move, as a place in the [`Steps`].
    last: Option<usize>,
    /// The last move of another reading that has come to the same position.
    twin: Option<usize>,
}

/// The moves of all readings, each with the place of the one before it.
#[derive(Default)]
struct Steps(Vec<(Move, Option<usize>)>);

impl Steps {
    fn line(&self, last: Option<usize>) -> Vec<Move> {
        let places = std::iter::successors(last, |&place| self.0[place].1);
        let mut moves: Vec<_> = places.map(|place| self.0[place].0).collect();
        moves.reverse();
        moves
    }

    fn extend(&mut self, from: &Reading, mv: Move, next: &mut Vec<Reading>) {
        let (position, last) = (from.position.after(mv), Some(self.0.len()));
        self.0.push((mv, from.last));
        match next.iter_mut().find(|known| known.position == position) {
            Some(known) => known.twin = known.twin.or(last),
            None => next.push(Reading { position, last, twin: from.twin }),
        }
    }
}

/// Plays a line that starts after `first_ply` plies of its game.
pub(super) fn replay(
    start: Position,
    first_ply: usize,
    written: &[Written<'_>],
    ranks: Ranks,
    letters: Option<Letters>,
) -> Played {
    let mut steps = Steps::default();
    let mut readings = vec![Reading { position: start, last: None, twin: None }];
    let mut next = Vec::new();
    let mut failure = None;
    for (place, (text, mv)) in written.iter().enumerate() {
        next.clear();
        for reading in &readings {
            let fitting = mv.readings(&reading.position, ranks, letters);
            fitting.into_iter().for_each(|mv| steps.extend(reading, mv, &mut next));
        }
        if next.is_empty() {
            let position = &readings[0].position;
            failure = Some(refusal_in(position, first_ply + place, text, MoveError::Illegal));
            break;
        }
        std::mem::swap(&mut readings, &mut next);
        // Readings that have lived side by side for very long are taken to last to the end.
        if readings.len() > MOST_READINGS || steps.0.len() > written.len() + (1 << 16) {
            break;
        }
    }
    let played = Played { moves: steps.line(readings[0].last), ranks, letters, failure };
    let rival = steps.line(readings.get(1).map_or(readings[0].twin, |second| second.last));
    let mut pairs = played.moves.iter().copied().zip(rival).enumerate();
    match pairs.find(|(_, (a, b))| a != b) {
        Some((place, (a, b))) => {
            let position = played.moves[..place].iter().fold(start, |at, &mv| at.after(mv));
            let error = MoveError::Ambiguous(a, b);
            played.fail_at(place, refusal_in(&position, first_ply + place, written[place].0, error))
        }
        None if played.failure.is_none() && played.moves.len() < written.len() => {
            let place = played.moves.len();
            let reason = words!("follows too many ambiguous moves", "之前有歧义的着法太多");
            played.fail_at(place, refusal(first_ply + place, written[place].0, reason))
        }
        None => played,
    }
}
