//! The best capture of every cell of a run, from the smaller tables.

use super::attacks::{attacks_on_inner, within_reach};
use super::grids::Values;
use super::levels::{Levels, NEVER};
use super::lookup::Lookup;
use super::quiet::Movers;
use super::sheets::Slots;
use crate::xiangqi::index::{Layout, Placement, Row};
use crate::xiangqi::work::{Desk, Stop, tuned};
use crate::xiangqi::{Color, Kind, Piece, Square, Squares, geometry};

/// The table that one kind of capture leads to.
pub struct Smaller {
    pub layout: Layout,
    /// Whether it has the colours the other way round.
    pub swap: bool,
    /// What each of its positions is worth to the side that captures.
    pub values: Values,
}

/// Where one side's captures lead.
pub struct SmallerTables {
    /// The side that captures.
    pub by: Color,
    /// Whether it saves the game by taking the last attacker on the board.
    pub can_leave_dead_draw: bool,
    /// For each kind of victim. There is none where the capture is impossible or worth nothing.
    pub tables: [Option<Smaller>; Kind::ALL.len()],
}

/// One task's readers of those tables.
pub struct Captures<'a> {
    by: Color,
    can_leave_dead_draw: bool,
    lookups: [Option<Lookup<'a>>; Kind::ALL.len()],
}

impl<'a> Captures<'a> {
    pub fn new(smaller: &'a SmallerTables, slots: &mut Slots) -> Self {
        let lookups = smaller.tables.each_ref().map(|table| {
            let table = table.as_ref().filter(|table| !table.values.is_worthless)?;
            Some(Lookup::new(&table.layout, table.swap, &table.values, slots))
        });
        Self { by: smaller.by, can_leave_dead_draw: smaller.can_leave_dead_draw, lookups }
    }

    /// What it is worth to the winner for the piece in one place of a placement to take that in
    /// another. An illegal capture is worth 0.
    #[inline(always)]
    pub fn worth(
        &mut self,
        desk: &mut dyn Desk,
        layout: &Layout,
        mut placement: Placement,
        [taker, victim]: [usize; 2],
    ) -> Result<u16, Stop> {
        placement[taker] = placement[victim];
        match &mut self.lookups[layout.pieces[victim].kind as usize] {
            Some(lookup) => lookup.value(desk, &placement, victim),
            None => Ok(0),
        }
    }

    /// Raises some legal cells of a row to the worth of their best capture.
    #[inline(always)]
    fn raise(
        &mut self,
        desk: &mut dyn Desk,
        row: &Row<'_>,
        wanted: Squares,
        best: &mut Levels,
    ) -> Result<(), Stop> {
        let layout = row.layout;
        let inner_takes = layout.inner().color == self.by;
        let mut victims = Squares::EMPTY;
        let mut place_on = [0_u8; Square::COUNT];
        for (victim, to, piece) in row.outer(!self.by) {
            if self.lookups[piece.kind as usize].is_none() {
                continue;
            }
            victims |= Squares::of(to);
            place_on[to.index()] = victim as u8;
            let cells = if inner_takes { row.inner_attack(to) & wanted } else { Squares::EMPTY };
            if !cells.is_empty() {
                // Wherever the inner piece comes from, the capture leaves the same position.
                let worth = self.worth(desk, layout, row.placement, [layout.inner, victim])?;
                if worth != 0 {
                    best.raise(&Levels::splat(worth), cells);
                }
            }
        }
        for (taker, from, piece) in row.outer(self.by) {
            for to in within_reach(piece, from, victims) {
                let cells = row.outer_attack(piece, from, to) & wanted;
                if cells.is_empty() {
                    continue;
                }
                let victim = usize::from(place_on[to.index()]);
                if let Some(lookup) = &mut self.lookups[layout.pieces[victim].kind as usize] {
                    let mut placement = row.placement;
                    placement[taker] = to;
                    lookup.raise(desk, &placement, [victim, layout.inner], cells, best)?;
                }
            }
            if inner_takes {
                continue;
            }
            if let Some(lookup) = &mut self.lookups[layout.inner().kind as usize] {
                let cells = attacks_on_inner(row, piece, from) & wanted;
                lookup.raise(desk, &row.placement, [layout.inner, taker], cells, best)?;
            } else if self.can_leave_dead_draw {
                for cell in attacks_on_inner(row, piece, from) & wanted {
                    let mut placement = row.placement;
                    placement[taker] = cell;
                    if !kings_face(layout, &placement) {
                        best[cell] = NEVER;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether the kings face each other once the inner piece is gone. With no attacker left, nothing
/// else could make its capture illegal.
pub fn kings_face(layout: &Layout, placement: &Placement) -> bool {
    let outer = (0..layout.pieces.len()).filter(|&place| place != layout.inner);
    let occupied = outer.map(|place| placement[place]).collect();
    let [red, black] = layout.starts.map(|starts| placement[usize::from(starts[0])]);
    geometry::attacks(Piece::new(Color::Red, Kind::Rook), red, black, occupied)
}

tuned! {
    /// Raises each of the movers' cells in `best` to the worth of its best capture.
    pub fn best_captures(
        desk: &mut dyn Desk,
        captures: &mut Captures<'_>,
        movers: Movers<'_>,
        best: &mut [Levels],
    ) -> Result<(), Stop> {
        if captures.lookups.iter().all(Option::is_none) && !captures.can_leave_dead_draw {
            return Ok(());
        }
        for (index, &cells) in movers.cells[..movers.run.len].iter().enumerate() {
            if !cells.is_empty() {
                captures.raise(desk, &movers.run.row(index), cells, &mut best[index])?;
            }
        }
        Ok(())
    }
}
