//! Finding the legal moves and un-moves.

use super::geometry::{self, Way};
use super::{Kind, Move, Moves, Piece, Position, Square, Squares};

impl Position {
    /// Visits the squares, empty or not, that a piece reaches from `origin` or comes from, and
    /// says of each whether a cannon jumps its screen on the way.
    #[inline(always)]
    fn reach(&self, piece: Piece, origin: Square, way: Way, mut visit: impl FnMut(Square, bool)) {
        if !matches!(piece.kind, Kind::Rook | Kind::Cannon) {
            for step in geometry::steps(piece, origin, way) {
                if step.via == step.square || self.piece_at(step.via).is_none() {
                    visit(step.square, false);
                }
            }
            return;
        }
        for (delta, length) in geometry::rays(origin) {
            let mut square = origin;
            let mut jumped = false;
            for _ in 0..length {
                square.0 = square.0.wrapping_add_signed(delta);
                let blocked = self.piece_at(square).is_some();
                if blocked && piece.kind == Kind::Cannon && !jumped {
                    jumped = true;
                    continue;
                }
                visit(square, jumped);
                if blocked {
                    break;
                }
            }
        }
    }

    /// The legal moves, in a fixed order. A side that has none has lost.
    pub fn moves(&self) -> Moves {
        let us = self.turn();
        let mut moves = Moves::default();
        // Away from its approaches no move can expose a king that is not in check.
        let risky =
            if self.in_check() { Squares::ALL } else { geometry::king_approaches(self.king(us)) };
        for (from, piece) in self.pieces_on(self.side(us)) {
            self.reach(piece, from, Way::Forward, |to, jumped| {
                let mv = Move { from, to };
                let possible = self.piece_at(to).map_or(!jumped, |victim| victim.color != us);
                let safe = || {
                    !(risky.contains(from) || risky.contains(to))
                        || self.after(mv).checkers(us).is_empty()
                };
                if possible && safe() {
                    moves.push(mv);
                }
            });
        }
        moves
    }

    /// The position after a move, or `None` if the move is not legal.
    pub fn play(&self, mv: Move) -> Option<Self> {
        self.moves().contains(&mv).then(|| self.after(mv))
    }

    /// The legal moves that lead here from a legal position, taking a piece of the kind
    /// `captured`, or with `None` taking nothing.
    pub fn unmoves(&self, captured: Option<Kind>) -> Moves {
        let mover = !self.turn();
        let mut moves = Moves::default();
        for (to, piece) in self.pieces_on(self.side(mover)) {
            let jumps = piece.kind == Kind::Cannon && captured.is_some();
            self.reach(piece, to, Way::Backward, |from, jumped| {
                let mv = Move { from, to };
                if jumped == jumps
                    && self.piece_at(from).is_none()
                    && Self::new(self.before(mv, captured).pieces(), mover).is_ok()
                {
                    moves.push(mv);
                }
            });
        }
        moves
    }

    /// Whether a legal move takes a piece.
    #[inline]
    pub fn is_capture(&self, mv: Move) -> bool {
        self.piece_at(mv.to).is_some()
    }

    /// The plies since the last capture after a legal move, if there were `clock` before it. A
    /// pawn's move does not start the count again.
    #[inline]
    pub fn clock_after(&self, mv: Move, clock: u32) -> u32 {
        if self.is_capture(mv) { 0 } else { clock.saturating_add(1) }
    }

    /// The number of move sequences of this length: the usual check of a move generator.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.moves().len() as u64,
            _ => self.moves().iter().map(|&mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }
}
