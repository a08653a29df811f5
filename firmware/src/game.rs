//! The game in progress.

use canju_core::xiangqi::{Kind, Move, Position};

/// How many moves can be taken back. Older ones are forgotten.
pub const MAX_UNDO: usize = 256;

/// A position and the moves that led to it.
pub struct Game {
    position: Option<Position>,
    history: heapless::Deque<(Move, Option<Kind>), MAX_UNDO>,
}

impl Game {
    pub const fn new() -> Self {
        Self { position: None, history: heapless::Deque::new() }
    }

    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// Starts again from this position.
    pub fn set(&mut self, position: Position) {
        self.position = Some(position);
        self.history.clear();
    }

    /// Plays a move and gives the new position, unless the move is illegal.
    pub fn play(&mut self, mv: Move) -> Option<Position> {
        let before = self.position?;
        self.position = Some(before.play(mv)?);
        if self.history.is_full() {
            self.history.pop_front();
        }
        let pushed = self.history.push_back((mv, before.piece_at(mv.to).map(|piece| piece.kind)));
        debug_assert!(pushed.is_ok());
        self.position
    }

    /// Takes back the last move, if there is one, and says which it was.
    pub fn undo(&mut self) -> Option<Move> {
        let (mv, captured) = self.history.pop_back()?;
        self.position = Some(self.position?.before(mv, captured));
        Some(mv)
    }
}
