//! Each value against its successors.

use super::levels::{Levels, NEVER, at, loss_level, loss_plies};
use super::quiet::best_quiet;
use super::{Captures, Finding, Flaw, Smaller};
use crate::xiangqi::index::{Guide, Layout, Location, Placement, Row, Slot};
use crate::xiangqi::{Color, Move, Square, Squares};

/// A row's wins, as they follow from the stored losses and the winner's captures.
pub fn wins_of(layout: &Layout, number: u64, losses: &[Levels], captures: &Captures) -> Levels {
    let row = layout.row(number);
    let legal = row.legal(captures.by);
    if legal.is_empty() {
        return Levels::ZERO;
    }
    let best = best_quiet(&row, captures.by, losses).max(&captures.best(&row, legal));
    best.map(loss_level).only(legal)
}

/// What the check of a row's losses leaves for the check of traps.
#[derive(Clone, Copy, Default)]
pub struct Defence {
    /// The cells stored as lost no later than a successor is won, which only a trap explains.
    pub(super) trapped: Squares,
    /// The cells whose longest defences are all quiet moves. No other can be in a trap.
    pub(super) quiet: Squares,
}

/// One colour's wins, and what they rest on.
#[derive(Clone, Copy)]
pub struct Proof<'a> {
    /// The table's index.
    pub layout: &'a Layout,
    /// Whether there are distances. Without them every win and loss is at level 1.
    pub timed: bool,
    /// The stored losses.
    pub losses: &'a [Levels],
    /// The rows that [`wins_of`] gives.
    pub wins: &'a [Levels],
    /// The stored tie-breaks, by ascending slot.
    pub guides: &'a [Guide],
    /// The winner's captures.
    pub gains: Captures<'a>,
    /// The loser's captures.
    pub escapes: Captures<'a>,
}

/// The placement of one cell of a row.
pub(super) fn placement_of(row: &Row, cell: Square) -> Placement {
    let mut placement = row.placement;
    placement[row.layout.inner] = cell;
    placement
}

impl Proof<'_> {
    /// The side whose wins these are.
    pub fn winner(&self) -> Color {
        self.gains.by
    }

    /// Whether the repetition rule applies: whether both sides have an attacker.
    pub fn has_fouls(&self) -> bool {
        Color::ALL.iter().all(|&color| self.layout.material().has_attacker(color))
    }

    /// Compares a row's stored wins with those that its moves give. A symmetric material stores
    /// them with the colours exchanged, so there `won` is the loser's.
    pub fn check_wins(&self, number: u64, won: Squares) -> Option<Finding> {
        let (row, swap) = (self.layout.row(number), self.layout.material().is_symmetric());
        let kept = row.legal(if swap { !self.winner() } else { self.winner() }) & row.stored();
        let mut wins = self.wins[number as usize];
        if swap {
            let image = Smaller { layout: self.layout, swap, levels: self.wins };
            kept.for_each(|cell| wins[cell] = image.value(placement_of(&row, cell)));
        }
        let wrong = (wins.cells_where(|level| level != NEVER) ^ won) & kept;
        let finding = |cell| Finding {
            level: wins[cell],
            winner_to_move: !swap,
            slot: Slot::new(number, cell),
            flaw: if won.contains(cell) { Flaw::FalseWin } else { Flaw::MissedWin },
        };
        wrong.map(finding).min()
    }

    /// Compares the levels of a row's wins, in a file that stores them, with those of its moves.
    pub fn check_win_distances(&self, number: u64, stored: &Levels) -> Option<Finding> {
        let wins = &self.wins[number as usize];
        let differ = wins.cells(stored, |win, stored| win != 0 && win != NEVER && win != stored);
        let finding = |cell| Finding {
            level: wins[cell].min(stored[cell]),
            winner_to_move: true,
            slot: Slot::new(number, cell),
            flaw: Flaw::WinDistance(loss_plies(stored[cell]) + 1, loss_plies(wins[cell]) + 1),
        };
        (differ & self.layout.row(number).stored()).map(finding).min()
    }

    /// Compares a row's stored losses with its longest defences.
    pub fn check_losses(&self, number: u64) -> (Defence, Option<Finding>) {
        let (row, loser) = (self.layout.row(number), !self.winner());
        let legal = row.legal(loser);
        if legal.is_empty() {
            return (Defence::default(), None);
        }
        let (quiet, capture) = (best_quiet(&row, loser, self.wins), self.escapes.best(&row, legal));
        let (longest, stored) = (quiet.max(&capture), self.losses[number as usize].map(loss_level));
        let expected = match self.timed {
            true => longest.map(|level| level.saturating_add(1)),
            false => longest.map(|level| if level == NEVER { NEVER } else { 1 }),
        };
        let mut defence = Defence::default();
        if self.has_fouls() {
            defence.quiet = legal & quiet.cells(&capture, |quiet, capture| quiet > capture.max(1));
            defence.trapped = defence.quiet & stored.cells(&longest, |a, b| a == b && a != NEVER);
        }
        let finding = |cell| Finding {
            level: stored[cell].min(expected[cell]),
            winner_to_move: false,
            slot: Slot::new(number, cell),
            flaw: match (stored[cell], expected[cell]) {
                (NEVER, _) => Flaw::MissedLoss,
                (_, NEVER) => Flaw::FalseLoss,
                (stored, found) => Flaw::Distance(loss_plies(stored), loss_plies(found)),
            },
        };
        let wrong = (legal & stored.cells(&expected, |a, b| a != b)).without(defence.trapped);
        (defence, wrong.map(finding).min())
    }

    /// Where a quiet move leads.
    #[inline(always)]
    pub(super) fn locate_after(&self, placement: &Placement, mv: Move) -> Location {
        self.layout.locate_placement(&placement.map(|square| mv.follow(square)))
    }

    /// The value of a legal move for the side that makes it, if it is a capture.
    pub(super) fn capture(&self, by: &Captures, placement: &Placement, mv: Move) -> Option<u16> {
        let men = &placement[..self.layout.pieces.len()];
        let place = |square| men.iter().position(|&other| other == square);
        Some(by.value(self.layout, *placement, place(mv.from)?, place(mv.to)?))
    }

    /// Checks that a tie-break is one of its position's quickest wins.
    pub fn check_guide(&self, guide: Guide) -> Option<Finding> {
        [guide.mv, guide.mv_mirrored].into_iter().find_map(|mv| self.check_quickest(guide.slot, mv))
    }

    fn check_quickest(&self, slot: Slot, mv: Move) -> Option<Finding> {
        let position = self.layout.position(slot, self.winner());
        let level = position.map_or(NEVER, |_| at(self.wins, slot));
        let is_quickest = || {
            let placement = placement_of(&self.layout.row(slot.row()), slot.square());
            let quiet = || at(self.losses, self.locate_after(&placement, mv).slot());
            loss_level(self.capture(&self.gains, &placement, mv).unwrap_or_else(quiet)) == level
        };
        let right =
            level != NEVER && position.is_some_and(|p| p.play(mv).is_some()) && is_quickest();
        (!right).then_some(Finding { level, winner_to_move: true, slot, flaw: Flaw::BadGuide(mv) })
    }

    /// Adds a row's positions to the counts for each number of plies, mirror images apart; those
    /// too long for `by_plies` go in its last entry. Returns the row's first longest win and its level.
    pub fn tally(&self, number: u64, by_plies: &mut [u64]) -> Option<(u16, Slot)> {
        let row = self.layout.row(number);
        let (weight, last) = (if row.is_symmetric() { 1 } else { 2 }, by_plies.len() - 1);
        let (wins, losses) = (&self.wins[number as usize], &self.losses[number as usize]);
        for cell in row.ordered() & losses.cells_where(|value| value != 0) {
            by_plies[(loss_plies(loss_level(losses[cell])) as usize).min(last)] += weight;
        }
        let mut longest = None;
        for cell in row.ordered() & wins.cells_where(|level| level != 0 && level != NEVER) {
            by_plies[(2 * usize::from(wins[cell]) - 1).min(last)] += weight;
            if longest.is_none_or(|(level, _)| wins[cell] > level) {
                longest = Some((wins[cell], Slot::new(number, cell)));
            }
        }
        longest
    }
}
