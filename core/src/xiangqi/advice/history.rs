//! What a game's moves mean for those to come.
//!
//! The third occurrence of a position ends a game, whatever the table says. So the positions that
//! have occurred twice are the ones that bear on its result.

use crate::xiangqi::rules::FINAL;
use crate::xiangqi::{Color, Move, Position, Repetition, Rulebook, Rules, Squares};

/// The most positions that are looked out for, and the most plies that are looked back for them. A
/// move that itself completes a repetition is judged by the whole game.
pub(super) const MOST_TWICE: usize = 32;
const MOST_PLIES_BACK: usize = 256;

const SHORTEST_CYCLE: usize = 4;

/// A position that has occurred twice.
#[derive(Clone, Copy)]
pub(super) struct Twice {
    pub position: Position,
    /// For each side, whether all its moves since then have been checks or chases.
    pub has_fouled: [bool; 2],
}

/// How a repetition would end.
#[derive(Clone, Copy)]
pub(super) struct Ruling {
    pub winner: Option<Color>,
    /// Whether it is the third occurrence, which ends the game.
    pub is_final: bool,
}

/// The moves since the last capture, which are all that can be part of a cycle.
#[derive(Clone, Copy, Debug)]
pub struct History<'a> {
    start: Position,
    moves: &'a [Move],
    position: Position,
    rules: Rules,
    book: Rulebook,
}

impl<'a> History<'a> {
    /// That of legal `moves` from `start`. Repetitions are judged by `book`, unless the `rules` draw
    /// them all.
    pub fn new(start: &Position, moves: &'a [Move], rules: Rules, book: Rulebook) -> Self {
        let mut history = Self { start: *start, moves, position: *start, rules, book };
        for (ply, &mv) in moves.iter().enumerate() {
            let next = history.position.after(mv);
            if history.position.is_capture(mv) {
                (history.start, history.moves) = (next, &moves[ply + 1..]);
            }
            history.position = next;
        }
        history
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether some position has occurred twice, so that once more would end the game.
    pub fn has_repeated(&self) -> bool {
        !self.twice().is_empty()
    }

    fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The ruling on the position after some further moves, unless it is new.
    pub(super) fn ruling(&self, further: &[Move]) -> Option<Ruling> {
        if self.moves.len() + further.len() < SHORTEST_CYCLE {
            return None;
        }
        let moves = self.moves.iter().chain(further).copied();
        let cycle = Repetition::find_under(&self.start, moves, self.book)?;
        Some(Ruling { winner: self.rules.winner(&cycle), is_final: cycle.occurrences() >= FINAL })
    }

    /// How often the game has been in the position after a move: never, once, or twice and more.
    pub(super) fn visits(&self, mv: Move) -> u8 {
        self.ruling(&[mv]).map_or(0, |ruling| 1 + u8::from(ruling.is_final))
    }

    /// Whether a move, or a reply to it, goes round a cycle that the mover would lose.
    pub(super) fn is_foul_cycle(&self, mv: Move) -> bool {
        let is_lost = |ruling: Ruling| ruling.winner == Some(!self.position.turn());
        if self.is_empty() || !is_foul(&self.position, mv) && self.book == Rulebook::Axf1 {
            return false;
        }
        let own = self.ruling(&[mv]);
        let goes_on = own.is_none_or(|ruling| !ruling.is_final);
        let mut replies = self.position.after(mv).moves().into_iter();
        own.is_some_and(is_lost)
            || goes_on && replies.any(|reply| self.ruling(&[mv, reply]).is_some_and(is_lost))
    }

    /// The positions that have occurred twice or more, the latest first.
    pub(super) fn twice(&self) -> heapless::Vec<Twice, MOST_TWICE> {
        let recent = &self.moves[self.moves.len().saturating_sub(MOST_PLIES_BACK)..];
        let mut found = heapless::Vec::<Twice, MOST_TWICE>::new();
        let mut latest = Twice { position: self.position, has_fouled: [true; 2] };
        for (ply, &mv) in recent.iter().enumerate().rev() {
            let mut earlier = recent[..=ply].iter().rev().scan(latest.position, |position, &mv| {
                *position = position.before(mv, None);
                Some(*position)
            });
            let is_new = found.iter().all(|known| known.position != latest.position);
            if is_new && earlier.any(|it| it == latest.position) && found.push(latest).is_err() {
                break;
            }
            latest.position = latest.position.before(mv, None);
            let has_fouled = &mut latest.has_fouled[latest.position.turn() as usize];
            *has_fouled = *has_fouled && is_foul(&latest.position, mv);
        }
        found
    }
}

/// Whether a move could be part of a perpetual check or chase.
pub(crate) fn is_foul(position: &Position, mv: Move) -> bool {
    !position.is_capture(mv) && (position.after(mv).in_check() || !position.chased(mv).is_empty())
}

/// The fewest plies that could lead from one position to another, if any could.
pub(super) fn plies_between(from: &Position, to: &Position) -> Option<u32> {
    let misplaced = |color| {
        let moved =
            from.pieces_on(from.side(color)).filter(|&(at, piece)| to.piece_at(at) != Some(piece));
        moved.map(|(at, _)| at).collect::<Squares>().len()
    };
    if from.material() != to.material() {
        return None;
    }
    let (own, theirs) = (misplaced(from.turn()), misplaced(!from.turn()));
    Some(if from.turn() == to.turn() {
        2 * own.max(theirs)
    } else {
        2 * own.saturating_sub(1).max(theirs) + 1
    })
}
