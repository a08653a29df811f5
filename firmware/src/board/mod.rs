//! The reference board: switches in, lights out. docs/electronic-board.md has its wiring.

mod keepsake;
mod lights;
mod matrix;

pub use keepsake::Keepsake;
pub use lights::{Light, Picture, show};
pub use matrix::{Change, Matrix};

use canju_core::xiangqi::follow::Reading;
use canju_core::xiangqi::{Color, Position, Squares, Status, Wdl};

use crate::reply::Reply;
use crate::session::Session;

/// What a change on the board did to the game, for [`Terminal::report`](crate::Terminal::report).
pub struct Report([Option<Reply>; 2]);

impl Report {
    pub(crate) fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.0.iter().flatten()
    }
}

/// The pieces on the board, beside the session's game.
///
/// The two are *in step* while the board has the pieces that the session's sensors believe. A request
/// such as `fen` or `move` ends that. Nothing on the board is then a move, until it has been put right.
pub struct Board {
    occupied: Squares,
    opening: Squares,
    /// The squares that the last event left wrong, and the session's revision then.
    wrong: Option<(Squares, u32)>,
    /// The pieces and the revision of the last picture.
    pictured: Option<(Squares, u32)>,
}

impl Default for Board {
    #[inline(never)]
    fn default() -> Self {
        let opening = Position::opening().occupied();
        Self { occupied: Squares::EMPTY, opening, wrong: None, pictured: None }
    }
}

impl Board {
    fn is_in_step(&self, session: &Session<'_>) -> bool {
        session.sensed() == Some(self.occupied)
    }

    /// Follows a change of the switches. Setting up the opening position starts a new game.
    #[inline(never)]
    pub fn sense(&mut self, change: Change, session: &mut Session<'_>) -> Report {
        let was_in_step = self.is_in_step(session);
        let square = Squares::of(change.square);
        self.occupied =
            if change.is_filled { self.occupied | square } else { self.occupied.without(square) };

        // A position that was sent is waited for, even if it has the opening's squares.
        let is_awaited = !was_in_step && self.is_in_step(session);
        let reading = was_in_step.then(|| session.sense(change.square, change.is_filled)).flatten();
        if self.occupied == self.opening && !is_awaited && !self.follows_the_opening(session) {
            session.start(&Position::opening(), 0);
            return Report([Some(Reply::Fen), None]);
        }
        let Some(reading) = reading else { return Report([None, None]) };
        if let Reading::Illegal(squares) = reading {
            self.wrong = Some((squares, session.revision()));
        }
        let is_move = matches!(reading, Reading::Moved(_) | Reading::Replaced(..));
        let status =
            is_move.then(|| session.status()).flatten().filter(|&status| status != Status::Playing);
        Report([Some(session.explain(reading)), status.map(Reply::Status)])
    }

    fn follows_the_opening(&self, session: &Session<'_>) -> bool {
        self.is_in_step(session)
            && session.game().is_some_and(|game| *game.position() == Position::opening())
    }

    /// What the lights should show, unless nothing has changed since the last picture.
    #[inline(never)]
    pub fn picture(&mut self, session: &mut Session<'_>) -> Option<Picture> {
        let state = Some((self.occupied, session.revision()));
        if core::mem::replace(&mut self.pictured, state) == state {
            return None;
        }
        let mut picture = [Light::Off; _];
        let mut paint =
            |squares: Squares, light| squares.for_each(|square| picture[square.index()] = light);
        let Some(game) = session.game() else {
            paint(self.occupied ^ self.opening, Light::Wrong);
            return Some(picture);
        };
        let position = game.position();
        let differing = self.occupied ^ position.occupied();
        let last_move = game.last_move().into_iter().flat_map(|mv| [mv.from, mv.to]).collect();
        let wrong = self.wrong.filter(|wrong| wrong.1 == session.revision()).map(|wrong| wrong.0);
        if let Some(wrong) = if self.is_in_step(session) { wrong } else { Some(differing) } {
            paint(last_move, Light::LastMove);
            paint(wrong, Light::Wrong);
        } else if differing.is_empty() {
            paint(last_move, Light::LastMove);
            for color in Color::ALL {
                if let Some(light) = king_light(session.status()?, color, position.turn()) {
                    paint(Squares::of(position.king(color)), light);
                }
            }
        } else {
            paint(differing, Light::InHand);
            if let Some(from) = (differing & position.side(position.turn())).first() {
                paint(game.targets(from), Light::Legal);
                session.judge_targets(from, |to, result| {
                    paint(Squares::of(to), Light::Result(result))
                });
            }
        }
        Some(picture)
    }
}

/// What is shown under a side's king.
fn king_light(status: Status, color: Color, turn: Color) -> Option<Light> {
    match status.winner() {
        Some(winner) if winner == color => Some(Light::Result(Wdl::Win)),
        Some(_) => Some(Light::Result(Wdl::Loss)),
        None if status.is_over() => Some(Light::Result(Wdl::Draw)),
        None => (status == Status::Check && color == turn).then_some(Light::Check),
    }
}
