//! A game in progress, in a fixed amount of memory.

use crate::xiangqi::limit::Limit;
use crate::xiangqi::{Kind, Move, Position, Square, Squares, Status};

/// A move and the kind of piece that it took, in two bytes: 90 × 90 × 8 numbers just fit.
#[derive(Clone, Copy, Debug)]
struct Played(u16);

impl Played {
    const SQUARES: u16 = Square::COUNT as u16;
    const NOTHING: u16 = Kind::ALL.len() as u16;

    fn new(mv: Move, captured: Option<Kind>) -> Self {
        let squares = u16::from(mv.from.0) * Self::SQUARES + u16::from(mv.to.0);
        Self(squares * 8 + captured.map_or(Self::NOTHING, |kind| kind as u16))
    }

    fn mv(self) -> Move {
        let squares = self.0 / 8;
        Move {
            from: Square((squares / Self::SQUARES) as u8),
            to: Square((squares % Self::SQUARES) as u8),
        }
    }

    fn captured(self) -> Option<Kind> {
        Kind::ALL.get(usize::from(self.0 % 8)).copied()
    }
}

/// A position and the last [`MEMORY`](Self::MEMORY) moves that led to it. It takes under 1 KiB.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    history: heapless::Vec<Played, { Self::MEMORY }>,
    /// The clock before the oldest move that is remembered.
    first_clock: u32,
}

impl Game {
    /// How many moves are remembered, to be taken back and for repetitions.
    pub const MEMORY: usize = 256;

    /// A game with no moves yet.
    pub const fn new(start: Position) -> Self {
        Self { position: start, history: heapless::Vec::new(), first_clock: 0 }
    }

    /// Starts again from a position, in which `clock` plies have passed without a capture.
    pub fn restart(&mut self, start: &Position, clock: u32) {
        self.position = *start;
        self.history.clear();
        self.first_clock = clock;
    }

    /// The position after the last move.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The last move.
    pub fn last_move(&self) -> Option<Move> {
        self.history.last().map(|played| played.mv())
    }

    /// The position before the last move.
    pub fn previous(&self) -> Option<Position> {
        self.history.last().map(|played| self.position.before(played.mv(), played.captured()))
    }

    /// Where the piece on a square may go. There is nowhere unless it is of the side to move.
    pub fn targets(&self, from: Square) -> Squares {
        targets(&self.position, from)
    }

    /// Plays a move, and says whether it was legal. One that is not changes nothing.
    #[must_use]
    pub fn play(&mut self, mv: Move) -> bool {
        let is_legal = self.targets(mv.from).contains(mv.to);
        if is_legal {
            self.play_legal(mv);
        }
        is_legal
    }

    pub(super) fn play_legal(&mut self, mv: Move) {
        if self.history.is_full() {
            self.first_clock = match self.history.remove(0).captured() {
                None => self.first_clock.saturating_add(1),
                Some(_) => 0,
            };
        }
        let captured = self.position.piece_at(mv.to).map(|piece| piece.kind);
        let pushed = self.history.push(Played::new(mv, captured));
        debug_assert!(pushed.is_ok());
        self.position = self.position.after(mv);
    }

    /// Takes back the last move, if there is one, and says which it was.
    pub fn undo(&mut self) -> Option<Move> {
        self.position = self.previous()?;
        self.history.pop().map(|played| played.mv())
    }

    /// How many of the remembered moves come after the last capture.
    fn quiet_moves(&self) -> usize {
        self.history.iter().rev().take_while(|played| played.captured().is_none()).count()
    }

    /// The plies since the last capture.
    pub fn clock(&self) -> u32 {
        let quiet = self.quiet_moves();
        let earlier = if quiet == self.history.len() { self.first_clock } else { 0 };
        earlier.saturating_add(quiet as u32)
    }

    /// The moves after the last capture. No position before those can come back.
    fn since_capture(&self) -> impl DoubleEndedIterator<Item = Move> + Clone {
        self.history[self.history.len() - self.quiet_moves()..].iter().map(|played| played.mv())
    }

    /// How the game stands, if `limit` plies without a capture draw it.
    pub fn status(&self, limit: Option<u32>) -> Status {
        self.status_after(&[], limit)
    }

    /// How it would stand after some further moves, which capture nothing.
    pub(super) fn status_after(&self, further: &[Move], limit: Option<u32>) -> Status {
        let quiet = self.since_capture();
        let start = quiet.clone().rfold(self.position, |position, mv| position.before(mv, None));
        let clock = self.clock().saturating_add(further.len() as u32);
        let limit = limit.map(|plies| Limit { plies, clock });
        Status::of(&start, quiet.chain(further.iter().copied()), limit)
    }

    /// Whether some position has occurred twice, so that once more would end the game.
    #[inline(never)]
    pub(super) fn has_repeated(&self) -> bool {
        let (mut latest, mut earlier) = (self.position, self.since_capture().rev());
        loop {
            let mut position = latest;
            for mv in earlier.clone() {
                position = position.before(mv, None);
                if position == latest {
                    return true;
                }
            }
            let Some(mv) = earlier.next() else { return false };
            latest = latest.before(mv, None);
        }
    }

    /// How often a position has occurred before the present one.
    #[inline(never)]
    pub(super) fn visits(&self, position: &Position) -> u8 {
        let (mut earlier, mut visits) = (self.position, 0_u8);
        for mv in self.since_capture().rev() {
            earlier = earlier.before(mv, None);
            visits += u8::from(earlier == *position);
        }
        visits
    }

    /// Whether it is a position alone: at clock 0, with no moves.
    pub(super) fn is_bare(&self) -> bool {
        self.first_clock == 0 && self.history.is_empty()
    }

    /// The position before all the moves that are remembered, if its clock was 0.
    #[inline(never)]
    pub(super) fn start_at_clock_0(&self) -> Option<Position> {
        let undo = |position: Position, it: &Played| position.before(it.mv(), it.captured());
        (self.first_clock == 0).then(|| self.history.iter().rfold(self.position, undo))
    }
}

/// Where the piece on a square may go.
#[inline(never)]
pub(super) fn targets(position: &Position, from: Square) -> Squares {
    position.moves().iter().filter(|mv| mv.from == from).map(|mv| mv.to).collect()
}
