//! From what the files hold to rows of levels.

use super::levels::{Levels, NEVER};
use super::{Finding, Flaw};
use crate::xiangqi::index::{Layout, Row, Slot};
use crate::xiangqi::{Color, Square, Squares};

/// What the files say with one side to move.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    /// The table's index.
    pub layout: &'a Layout,
    /// The side to move.
    pub turn: Color,
    /// The won and the lost cells of each row.
    pub results: &'a [[Squares; 2]],
    /// The level of each loss. Without these, every loss is taken to be at level 1.
    pub distances: Option<&'a [[u16; Square::COUNT]]>,
}

/// Visits those of `cells` whose position a probe would look for in another slot, with that slot.
fn repeats(row: &Row, cells: Squares, mut visit: impl FnMut(Square, Slot)) {
    let layout = row.layout;
    let mut doubtful = if row.is_symmetric() { cells } else { cells.without(row.ordered()) };
    if row.is_symmetric() && layout.twin_places().is_empty() {
        let image = row.number - row.rest + row.mirrored_rest();
        if image < row.number {
            cells.for_each(|cell| visit(cell, Slot::new(image, cell.mirrored())));
        }
        if image != row.number {
            doubtful = Squares::EMPTY;
        }
    }
    let mut placement = row.placement;
    for cell in doubtful {
        placement[layout.inner] = cell;
        let slot = layout.locate_placement(&placement).slot();
        if slot != Slot::new(row.number, cell) {
            visit(cell, slot);
        }
    }
}

impl Stored<'_> {
    fn level(&self, slot: Slot) -> u16 {
        let (row, cell) = (slot.row() as usize, slot.square());
        match self.distances {
            Some(distances) => distances[row][cell.index()],
            None => self.results[row][1].contains(cell).into(),
        }
    }

    /// A row's losses, with every repeated position filled in; and whether the files agree with
    /// themselves there.
    pub fn losses(&self, number: u64) -> (Levels, Option<Finding>) {
        let row = self.layout.row(number);
        let legal = row.legal(self.turn);
        if legal.is_empty() {
            return (Levels::ZERO, None);
        }
        let (kept, lost) = (legal & row.stored(), self.results[number as usize][1]);
        let mut levels = match self.distances {
            Some(distances) => Levels::from(&distances[number as usize]).only(kept),
            None => Levels::splat(1).only(kept & lost),
        };
        let finding = |cell, flaw| Finding {
            level: 0,
            winner_to_move: false,
            slot: Slot::new(number, cell),
            flaw,
        };
        let differing = (levels.cells_where(|level| level != 0) ^ lost) & kept;
        let mut found = differing.first().map(|cell| finding(cell, Flaw::FilesDiffer));
        repeats(&row, legal, |cell, slot| {
            let level = self.level(slot);
            if kept.contains(cell) && level != levels[cell] {
                found.get_or_insert(finding(cell, Flaw::CopiesDiffer));
            }
            levels[cell] = level;
        });
        (levels.map(u16::wrapping_neg), found)
    }

    /// What a row is worth to a loser that captures into it, where the count ends with the
    /// capture: nothing, unless it saves the game.
    pub fn escapes(&self, number: u64) -> Levels {
        let [won, _] = self.results[number as usize];
        Levels::splat(NEVER).only(self.layout.row(number).legal(self.turn).without(won))
    }
}
