//! From pieces that are lifted and placed, to moves.
//!
//! After each event the occupied squares are compared with the game. A move to an empty square
//! shows in them alone, whatever happened on the way. A capture does not, since its target ends up
//! as it was: it also needs a piece to be put down there while the capturing piece is off its square.
//!
//! A move is played as soon as it shows. It may turn out to be the first step of a slide, or two
//! fallen pieces of which one has been stood up. So the squares are compared with the position before
//! the last move too, and that move can be taken back or end somewhere else.

use super::Game;
use super::game::targets;
use crate::xiangqi::{Move, Position, Square, Squares, geometry};

/// What an event amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// This move has been played.
    Moved(Move),
    /// The piece that moved last has gone on. The first move has been played in place of the second.
    Replaced(Move, Move),
    /// This move has been taken back.
    TakenBack(Move),
    /// A move may be under way, with the pieces of these squares in hand. With none, the board is
    /// in order.
    Pending(Squares),
    /// No move explains the board, or two do. These squares must be put right.
    Illegal(Squares),
}

/// What is known of a board's squares.
///
/// It belongs with one [`Game`]. After changing that game in any other way, make a new one.
#[derive(Clone, Copy, Debug)]
pub struct Sensors {
    occupied: Squares,
    /// Where pieces have been put down since at most one was off the board. Any of these may have
    /// been a capture.
    put_down: Squares,
    /// Those of them that came after the last lift, and so surely after the capturing piece's.
    put_down_last: Squares,
    /// The move that the last one replaced, and which may come back.
    replaced: Option<Move>,
}

/// How the occupied squares differ from a position's.
#[derive(Clone, Copy)]
struct Difference {
    emptied: Squares,
    filled: Squares,
}

/// The square of a set that has exactly one.
fn only(squares: Squares) -> Option<Square> {
    squares.first().filter(|&square| Squares::of(square) == squares)
}

impl Difference {
    fn between(position: &Position, occupied: Squares) -> Self {
        let expected = position.occupied();
        Self { emptied: expected.without(occupied), filled: occupied.without(expected) }
    }

    fn squares(self) -> Squares {
        self.emptied | self.filled
    }

    /// The legal move to an empty square that makes just this difference.
    fn quiet_move(self, position: &Position) -> Option<Move> {
        let mv = Move { from: only(self.emptied)?, to: only(self.filled)? };
        targets(position, mv.from).contains(mv.to).then_some(mv)
    }

    /// The one square that lacks its piece, as after any capture from there.
    fn vacated(self) -> Option<Square> {
        only(self.emptied).filter(|_| self.filled.is_empty())
    }
}

/// Whether the piece that made a move may only have paused on its way to capture on `victim`.
/// If the victim could capture it instead, the two events look the same.
fn may_slide_on(game: &Game, last: Move, victim: Square) -> bool {
    geometry::between(last.from, victim).contains(last.to)
        && !game.targets(victim).contains(last.to)
}

impl Sensors {
    /// The sensors of a board that shows the game's position.
    pub fn new(game: &Game) -> Self {
        Self {
            occupied: game.position().occupied(),
            put_down: Squares::EMPTY,
            put_down_last: Squares::EMPTY,
            replaced: None,
        }
    }

    /// The squares that have a piece on them.
    pub const fn occupied(&self) -> Squares {
        self.occupied
    }

    /// A piece has left a square.
    pub fn lift(&mut self, game: &mut Game, square: Square) -> Reading {
        let expected = game.position().occupied();
        if (expected & self.occupied).contains(square) {
            if expected.without(self.occupied).len() <= 1 {
                self.put_down = Squares::EMPTY;
            }
            self.put_down_last = Squares::EMPTY;
        }
        self.occupied = self.occupied.without(Squares::of(square));
        self.read(game)
    }

    /// A piece has been put on a square. If one was there already, it has taken that one's place.
    pub fn place(&mut self, game: &mut Game, square: Square) -> Reading {
        self.occupied |= Squares::of(square);
        self.put_down |= Squares::of(square);
        self.put_down_last |= Squares::of(square);
        self.read(game)
    }

    /// Finds what the board shows, and brings the game into line with it.
    fn read(&mut self, game: &mut Game) -> Reading {
        let reading = self.interpret(game);
        match reading {
            Reading::Moved(mv) => {
                game.play_legal(mv);
                *self = Self::new(game);
            }
            Reading::Replaced(mv, old) => {
                game.undo();
                game.play_legal(mv);
                *self = Self { replaced: Some(old), ..Self::new(game) };
            }
            Reading::TakenBack(_) => {
                game.undo();
                *self = Self::new(game);
            }
            Reading::Pending(Squares::EMPTY) => {
                *self = Self { replaced: self.replaced, ..Self::new(game) }
            }
            Reading::Pending(_) | Reading::Illegal(_) => {}
        }
        reading
    }

    fn interpret(&self, game: &Game) -> Reading {
        let position = game.position();
        let difference = Difference::between(position, self.occupied);
        if difference.squares().is_empty() {
            return Reading::Pending(Squares::EMPTY);
        }
        let reading = self.new_move(position, difference).or_else(|| self.second_thought(game));
        reading.unwrap_or(if is_under_way(game, difference) {
            Reading::Pending(difference.emptied)
        } else {
            Reading::Illegal(difference.squares())
        })
    }

    /// The capture from a vacated square that the pieces put down point to. It is an error if they
    /// point to several.
    fn capture(&self, position: &Position, from: Square) -> Result<Option<Move>, ()> {
        let victims = targets(position, from) & position.occupied() & self.put_down;
        if victims.len() > 1 {
            return Err(());
        }
        Ok((victims & self.put_down_last).first().map(|to| Move { from, to }))
    }

    /// A move of the side whose turn it is.
    fn new_move(&self, position: &Position, difference: Difference) -> Option<Reading> {
        let Some(from) = difference.vacated() else {
            return difference.quiet_move(position).map(Reading::Moved);
        };
        match self.capture(position, from) {
            Ok(capture) => capture.map(Reading::Moved),
            Err(()) => Some(Reading::Illegal(difference.emptied)),
        }
    }

    /// The last move taken back, or ended on another square.
    fn second_thought(&self, game: &Game) -> Option<Reading> {
        let last = game.last_move()?;
        let previous = game.previous()?;
        let difference = Difference::between(&previous, self.occupied);
        if difference.squares().is_empty() {
            return Some(Reading::TakenBack(last));
        }
        if difference.emptied != Squares::of(last.from) {
            return None;
        }
        if difference.filled.is_empty() {
            return match self.capture(&previous, last.from) {
                Ok(None) => None,
                Ok(Some(mv)) if may_slide_on(game, last, mv.to) => {
                    Some(Reading::Replaced(mv, last))
                }
                _ => Some(Reading::Illegal(Squares::of(last.to))),
            };
        }
        let mv = difference.quiet_move(&previous)?;
        // After a capture, one more piece on the board is as likely to be the captured one, put aside.
        let is_meant = !previous.is_capture(last)
            || self.put_down.contains(last.to)
            || self.replaced == Some(mv);
        is_meant.then_some(Reading::Replaced(mv, last))
    }
}

/// Whether a difference is on the usual way to a move or a take-back.
fn is_under_way(game: &Game, Difference { emptied, filled }: Difference) -> bool {
    let last = game.last_move();
    if !filled.is_empty() {
        return last
            .is_some_and(|mv| (only(emptied), only(filled)) == (Some(mv.to), Some(mv.from)));
    }
    let mut lifted = emptied;
    match [lifted.next(), lifted.next(), lifted.next()] {
        [Some(a), Some(b), None] => [(a, b), (b, a)].into_iter().any(|(piece, victim)| {
            game.targets(piece).contains(victim)
                || last.is_some_and(|mv| mv.to == piece && may_slide_on(game, mv, victim))
        }),
        [_, second, _] => second.is_none(),
    }
}
