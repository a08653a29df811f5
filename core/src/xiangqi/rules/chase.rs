//! Threats, chases and answers: the rule set `axf-1`, which docs/rules.md gives in words.
//!
//! The solver, the verifier and the judge all ask here. The WXF's book differs from it only in what
//! protects a piece.

use crate::xiangqi::{Kind, Move, Position, Rulebook, Square, Squares, geometry};

impl Position {
    /// Whether `from` can take `to` without exposing its king to a new attack. A check that
    /// already stands is ignored, and so is whose turn it is.
    fn has_unpinned_capture(&self, from: Square, to: Square) -> bool {
        self.piece_at(from).is_some_and(|piece| {
            geometry::attacks(piece, from, to, self.occupied()) && {
                let exposed = self.after(Move { from, to }).checkers(piece.color);
                exposed.is_empty() || exposed.without(self.checkers(piece.color)).is_empty()
            }
        })
    }

    /// Whether the piece on `square` can legally be taken.
    pub(crate) fn can_be_taken(&self, square: Square) -> bool {
        let Some(victim) = self.piece_at(square) else { return false };
        self.pieces_on(self.side(!victim.color)).any(|(from, piece)| {
            geometry::attacks(piece, from, square, self.occupied())
                && self.after(Move { from, to: square }).checkers(piece.color).is_empty()
        })
    }

    /// Whether the piece on `square`, which has just captured there, can be taken back.
    #[inline]
    fn can_be_taken_back(&self, square: Square, book: Rulebook) -> bool {
        // For the WXF a piece still protects if only a check keeps it from doing so.
        let would_but_for_check = || {
            let Some(taker) = self.piece_at(square) else { return false };
            self.pieces_on(self.side(!taker.color)).any(|(from, piece)| {
                piece.kind != Kind::King && self.has_unpinned_capture(from, square)
            })
        };
        self.can_be_taken(square) || book == Rulebook::Wxf && would_but_for_check()
    }

    /// Whether the piece on `hunter` threatens the enemy piece on `target`, whoever is to move.
    pub fn threatens(&self, hunter: Square, target: Square) -> bool {
        self.threatens_under(hunter, target, Rulebook::Axf1)
    }

    #[inline]
    fn threatens_under(&self, hunter: Square, target: Square, book: Rulebook) -> bool {
        let (Some(h), Some(t)) = (self.piece_at(hunter), self.piece_at(target)) else {
            return false;
        };
        if h.color == t.color || matches!(h.kind, Kind::King | Kind::Pawn) || t.kind == Kind::King {
            return false;
        }
        if t.kind == Kind::Pawn && geometry::home(t.color).contains(target) {
            return false;
        }
        if !self.has_unpinned_capture(hunter, target) {
            return false;
        }
        if t.kind == Kind::Rook && matches!(h.kind, Kind::Horse | Kind::Cannon) {
            return true;
        }
        let offers_exchange = h.kind == t.kind && self.has_unpinned_capture(target, hunter);
        let protected =
            || self.after(Move { from: hunter, to: target }).can_be_taken_back(target, book);
        !offers_exchange && !protected()
    }

    /// Whether a legal move chases the enemy piece on `target`: whether it makes a new threat.
    pub fn chases(&self, mv: Move, target: Square) -> bool {
        !self.chased_among(mv, Squares::of(target)).is_empty()
    }

    /// The squares of all the pieces that a legal move chases.
    pub fn chased(&self, mv: Move) -> Squares {
        self.chased_among(mv, self.side(!self.turn()))
    }

    pub(crate) fn chased_among(&self, mv: Move, targets: Squares) -> Squares {
        self.chased_under(mv, targets, Rulebook::Axf1)
    }

    #[inline]
    pub(super) fn chased_under(&self, mv: Move, targets: Squares, book: Rulebook) -> Squares {
        let next = self.after(mv);
        let is_new = |hunter: Square, target: Square| {
            if hunter == mv.to {
                !geometry::line(hunter, target).contains(mv.from)
            } else {
                let between = geometry::between(hunter, target);
                between.contains(mv.from)
                    || between.contains(mv.to)
                    || !self.threatens_under(hunter, target, book)
            }
        };
        let is_chased = |&target: &Square| {
            let mut hunters = next.side(self.turn());
            hunters
                .any(|hunter| next.threatens_under(hunter, target, book) && is_new(hunter, target))
        };
        targets.filter(is_chased).collect()
    }

    /// Whether a legal move answers the chase of the mover's piece on `target`: whether it lifts
    /// a threat on it.
    pub fn answers(&self, mv: Move, target: Square) -> bool {
        self.answers_under(mv, target, Rulebook::Axf1)
    }

    #[inline]
    pub(super) fn answers_under(&self, mv: Move, target: Square, book: Rulebook) -> bool {
        let lifts = |hunter: Square| {
            if mv.from == target {
                !geometry::line(hunter, target).contains(mv.to)
            } else {
                !self.after(mv).threatens_under(hunter, target, book)
            }
        };
        self.side(!self.turn())
            .any(|hunter| self.threatens_under(hunter, target, book) && lifts(hunter))
    }

    /// Whether a move that chases the piece on `target` does so by a new attack, and not only by
    /// leaving it unprotected from an old one.
    pub(super) fn attacks_anew(&self, mv: Move, target: Square, book: Rulebook) -> bool {
        let next = self.after(mv);
        next.side(self.turn()).any(|hunter| {
            next.threatens_under(hunter, target, book)
                && (hunter == mv.to || !self.has_unpinned_capture(hunter, target))
        })
    }
}
