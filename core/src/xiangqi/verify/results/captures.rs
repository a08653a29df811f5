//! What each cell's captures are worth, from the results of the smaller tables.

use core::ops::Range;

use super::super::attacks::{attacks_on_inner, within_reach};
use super::super::captures::kings_face;
use super::cells::{Cells, Rows, first_rows, indexes};
use super::lookup::{Lookup, NOBODY};
use super::run::Run;
use super::shelves;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Desk, Stop, tuned};
use crate::xiangqi::{Color, Kind, Square, Squares};

/// The table that one kind of capture leads to.
pub struct Smaller {
    pub victim: Kind,
    /// Its index, and whether it has the colours exchanged. There is none for a dead draw.
    pub table: Option<(Layout, bool)>,
}

/// The rows of a run, as far as their captures are known.
pub struct Worth<'r> {
    /// The legal cells with no capture that wins.
    pub unwon: &'r mut [Cells],
    /// Cells with a capture that draws: all such among the unwon.
    pub saved: &'r mut [Cells],
}

impl Worth<'_> {
    #[inline(always)]
    fn enter(&mut self, index: usize, [winning, drawing]: [Squares; 2]) {
        self.unwon[index] = self.unwon[index].without(Cells::of(winning));
        self.saved[index] = self.saved[index] | Cells::of(drawing);
    }

    /// For cells whose capture leads to one and the same position.
    #[inline(always)]
    fn enter_all(&mut self, index: usize, cells: Squares, [is_lost, is_drawn]: [bool; 2]) {
        let only_if = |holds: bool| Squares(cells.0 & u128::from(holds).wrapping_neg());
        self.enter(index, [only_if(is_lost), only_if(is_drawn)]);
    }
}

/// The places of a side's pieces, from the first of one kind up to the last of another.
fn places(layout: &Layout, color: Color, first: Kind, last: Kind) -> Range<usize> {
    let starts = &layout.starts[color as usize];
    starts[first as usize].into()..starts[last as usize + 1].into()
}

tuned! {
    /// Enters the worth of one kind of capture, for a whole block.
    pub fn enter_captures(
        desk: &mut dyn Desk,
        run: &mut Run<'_>,
        by: Color,
        smaller: &Smaller,
        worth: Worth<'_>,
    ) -> Result<(), Stop> {
        let layout = run.base.layout;
        let shelf = shelves::smaller(smaller.victim);
        let mut lookup = smaller.table.as_ref().map(|(layout, swap)| Lookup::new(layout, *swap, shelf, 0));
        for number in 0..run.shape.runs {
            run.seek(number);
            let rows = run.place..run.place + run.len;
            let worth = &mut Worth { unwon: &mut worth.unwon[rows.clone()], saved: &mut worth.saved[rows] };
            if worth.unwon.iter().all(|cells| cells.is_empty()) {
                continue;
            }
            for victim in places(layout, !by, smaller.victim, smaller.victim) {
                for taker in places(layout, by, Kind::King, Kind::Pawn) {
                    let Some(lookup) = &mut lookup else {
                        leaves_dead_draw(run, taker, worth);
                        continue;
                    };
                    let capture = Capture { desk: &mut *desk, run, lookup, taker, victim, worth };
                    if taker == layout.inner {
                        capture.by_inner()?;
                    } else if victim != layout.inner {
                        capture.between_outer_pieces()?;
                    } else if layout.palace_places(by).contains(&taker) {
                        capture.of_inner_in_palace()?;
                    } else {
                        capture.of_inner()?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// One piece taking another, in the rows of a run. An illegal capture leads to a cell that is
/// neither lost nor drawn, and so counts for nothing.
struct Capture<'c, 'a, 'l, 'r> {
    desk: &'c mut dyn Desk,
    run: &'c Run<'a>,
    lookup: &'c mut Lookup<'l>,
    /// The places of the two pieces.
    taker: usize,
    victim: usize,
    worth: &'c mut Worth<'r>,
}

impl Capture<'_, '_, '_, '_> {
    #[inline(always)]
    fn by_inner(self) -> Result<(), Stop> {
        let Self { desk, run, lookup, taker, victim, worth } = self;
        let mut row = run.base.clone();
        lookup.aim(run, &row.placement, victim, taker);
        for index in 0..run.len {
            run.shift(&mut row, index);
            let to = row.placement[victim % 32];
            let cells = row.inner_attack(to) & worth.unwon[index].squares();
            if !cells.is_empty() {
                worth.enter_all(index, cells, lookup.at(desk, run, &row.placement, to)?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn of_inner(self) -> Result<(), Stop> {
        let Self { desk, run, lookup, taker, victim, worth } = self;
        let mut row = run.base.clone();
        let piece = row.layout.pieces[taker];
        lookup.aim(run, &row.placement, victim, taker);
        for index in 0..run.len {
            run.shift(&mut row, index);
            let cells = attacks_on_inner(&row, piece, row.placement[taker % 32]);
            let cells = cells & worth.unwon[index].squares();
            if !cells.is_empty() {
                worth.enter(index, lookup.over(desk, run, &row.placement, cells)?);
            }
        }
        Ok(())
    }

    /// A king or an advisor changes the frame, so each of its steps is aimed at anew.
    #[inline(always)]
    fn of_inner_in_palace(self) -> Result<(), Stop> {
        let Self { desk, run, lookup, taker, victim, worth } = self;
        let mut row = run.base.clone();
        let piece = row.layout.pieces[taker];
        for to in attacks_on_inner(&run.base, piece, row.placement[taker]) {
            row.placement[taker] = to;
            lookup.aim(run, &row.placement, victim, NOBODY);
            for index in 0..run.len {
                if worth.unwon[index].squares().contains(to) {
                    run.shift(&mut row, index);
                    let found = lookup.at(desk, run, &row.placement, to)?;
                    worth.enter_all(index, Squares::of(to), found);
                }
            }
        }
        Ok(())
    }

    /// The rows in which an outer taker may be able to get at an outer victim.
    #[inline(always)]
    fn rows_in_reach(&self) -> Rows {
        let run = self.run;
        let piece = run.base.layout.pieces[self.taker];
        let [from, to]: [Square; 2] = [self.taker, self.victim].map(|it| run.base.placement[it]);
        if run.is_last(self.victim) {
            run.rows_on(within_reach(piece, from, Squares::ALL))
        } else if !run.is_last(self.taker) {
            let is_near = !within_reach(piece, from, Squares::of(to)).is_empty();
            if is_near { first_rows(run.len) } else { 0 }
        } else if let Kind::Rook | Kind::Cannon = piece.kind {
            run.rows_on(geometry::file_of(to) | geometry::rank_of(to))
        } else {
            run.rows_on(geometry::reach(piece, to, Way::Backward, Squares::EMPTY))
        }
    }

    #[inline(always)]
    fn between_outer_pieces(self) -> Result<(), Stop> {
        let rows = self.rows_in_reach();
        let Self { desk, run, lookup, taker, victim, worth } = self;
        let mut row = run.base.clone();
        let piece = row.layout.pieces[taker];
        let mut is_aimed = false;
        for index in indexes(rows) {
            if worth.unwon[index].is_empty() {
                continue;
            }
            run.shift(&mut row, index);
            let [from, to] = [row.placement[taker % 32], row.placement[victim % 32]];
            let cells = row.outer_attack(piece, from, to) & worth.unwon[index].squares();
            if cells.is_empty() {
                continue;
            }
            row.placement[taker % 32] = to;
            if !is_aimed {
                lookup.aim(run, &row.placement, victim, row.layout.inner);
                is_aimed = !run.is_last(victim);
            }
            worth.enter(index, lookup.over(desk, run, &row.placement, cells)?);
            row.placement[taker % 32] = from;
        }
        Ok(())
    }
}

/// Taking the inner piece draws where that is the last attacker.
fn leaves_dead_draw(run: &Run<'_>, taker: usize, worth: &mut Worth<'_>) {
    let mut row = run.base.clone();
    let piece = row.layout.pieces[taker];
    for index in 0..run.len {
        run.shift(&mut row, index);
        let cells = attacks_on_inner(&row, piece, row.placement[taker]);
        for cell in cells & worth.unwon[index].squares() {
            let mut placement = row.placement;
            placement[taker] = cell;
            let is_legal = !kings_face(row.layout, &placement);
            worth.enter_all(index, Squares::of(cell), [false, is_legal]);
        }
    }
}
