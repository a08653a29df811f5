//! Ruling out, a row at a time, nearly every position that is in no trap.
//!
//! Pretend that the winner has won as soon as the loser fouls, and then take that back where the
//! winner cannot keep the foul going. Each position gets a *bound*: a level that must be won
//! before any trap that holds the position can close. Bounds start at 1 and only rise, and they
//! are right after every sweep, so the sweeps can stop whenever they no longer pay.

use super::captures::attacked;
use super::levels::{Levels, loss_level};
use super::quiet::best_quiet;
use super::{Defence, Proof};
use crate::xiangqi::index::Row;
use crate::xiangqi::{Color, Kind, Piece, Squares, geometry};

/// The kind of trap that is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Foul {
    /// Perpetual check.
    Check,
    /// Perpetual chase. The sieve takes any attack for a chase, and any move for its answer.
    Chase,
}

/// The sweeps for one kind of foul.
#[derive(Clone, Copy)]
pub struct Sieve<'a> {
    /// The values.
    pub proof: &'a Proof<'a>,
    /// What [`Proof::check_losses`] gave for each row.
    pub defences: &'a [Defence],
    /// The foul.
    pub foul: Foul,
}

/// The cells in which a piece that may chase attacks a piece of `side` that may be chased.
fn hunted(row: &Row, side: Color) -> Squares {
    let hunts =
        |piece: Piece| piece.color != side && !matches!(piece.kind, Kind::King | Kind::Pawn);
    let exposed = |piece: Piece| match piece.kind {
        _ if piece.color != side => Squares::EMPTY,
        Kind::King => Squares::EMPTY,
        Kind::Pawn => geometry::home(!side),
        _ => Squares::ALL,
    };
    let targets = || row.outer(side).filter(|&(_, to, piece)| exposed(piece).contains(to));
    let (inner, mut cells) = (row.layout.inner(), Squares::EMPTY);
    for (_, from, hunter) in row.outer(!side).filter(|&(_, _, piece)| hunts(piece)) {
        targets().for_each(|(_, to, _)| cells |= row.outer_attack(hunter, from, to));
        if inner.color == side {
            cells |= attacked(hunter, from, row.occupied) & exposed(inner);
        }
    }
    if hunts(inner) {
        targets().for_each(|(_, to, _)| cells |= row.inner_attack(to));
    }
    cells
}

impl Sieve<'_> {
    /// A row's first bounds with the winner to move, and the cells in which they are below the
    /// level of the win: those that a trap might need.
    pub fn start_winner(&self, number: u64) -> (Levels, Squares) {
        let (row, wins) = (self.proof.layout.row(number), &self.proof.wins[number as usize]);
        let open = wins.cells_where(|level| level > 1);
        let fouled = match self.foul {
            _ if open.is_empty() => open,
            Foul::Check => open & row.checked(self.proof.winner()),
            Foul::Chase => open & hunted(&row, self.proof.winner()),
        };
        (wins.only(!fouled).max(&Levels::splat(1).only(fouled)), fouled)
    }

    /// The cells of a row that are suspects at first, with the loser to move.
    pub fn start_loser(&self, number: u64) -> Squares {
        self.defences[number as usize].quiet
    }

    /// Raises the `bounds` of a row's `suspects` to those of their successors, and clears those
    /// that are lost by then in any case. Returns the number of bounds that changed.
    pub fn sweep_loser(
        &self,
        number: u64,
        winners: &[Levels],
        bounds: &mut Levels,
        suspects: &mut Squares,
    ) -> u32 {
        if suspects.is_empty() {
            return 0;
        }
        let best = best_quiet(&self.proof.layout.row(number), !self.proof.winner(), winners);
        let losses = &self.proof.losses[number as usize];
        // The longest defence is one level below the loss, or in a trap level with it.
        let trapped = Levels::splat(1).only(self.defences[number as usize].trapped);
        let longest = losses.zip(&trapped, |loss, trapped| (!loss).saturating_add(trapped));
        *suspects &= best.cells(&longest, |bound, longest| bound < longest);
        let raised = best.map(|bound| bound.max(1).wrapping_neg()).only(*suspects);
        core::mem::replace(bounds, raised).cells(&raised, |old, new| old != new).len()
    }

    /// Raises the `bounds` of a row's `fouled` cells to the least of their successors', and clears
    /// those that are won by then in any case.
    pub fn sweep_winner(
        &self,
        number: u64,
        losers: &[Levels],
        bounds: &mut Levels,
        fouled: &mut Squares,
    ) {
        if fouled.is_empty() {
            return;
        }
        let best = best_quiet(&self.proof.layout.row(number), self.proof.winner(), losers);
        let wins = &self.proof.wins[number as usize];
        bounds.raise(&best.zip(wins, |best, win| loss_level(best).min(win)).0, *fouled);
        *fouled &= bounds.cells(wins, |bound, win| bound < win);
    }
}
