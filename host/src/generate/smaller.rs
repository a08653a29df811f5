//! Finished tables, unpacked into the rows that the solver looks captures up in.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::old_solve::{self as solve, BLOCK_ROWS, Cells, Smaller};
use rayon::prelude::*;

use super::memory::Memory;
use super::run::{TASK_BLOCKS, tasks};
use crate::{Color, Error, Material, Metric, Piece, Tablebase};

/// The values that taking one piece leads to.
pub struct Unpacked {
    victim: Piece,
    table: Option<(Layout, Vec<Cells>)>,
    swap: bool,
}

impl Unpacked {
    /// The winner's wins or the loser's losses, whichever side is to move once `victim` is taken
    /// and `left` is on the board. For DTC only the result matters, and each has the value 1.
    pub fn new(
        tables: &Tablebase,
        (victim, left): (Piece, Material),
        winner: Color,
        metric: Metric,
    ) -> Result<Self, Error> {
        if left.is_dead_draw() {
            return Ok(Self { victim, table: None, swap: false });
        }
        // A symmetric table has results for Black to move, and distances for Red as the winner.
        let other_side =
            if metric == Metric::Dtc { victim.color == Color::Red } else { winner == Color::Black };
        let swap = if left.is_symmetric() { other_side } else { left.canonical() != left };
        let (material, wins) = (left.canonical(), victim.color == winner);
        let winner = if swap { !winner } else { winner };
        let distances = tables.distances(material, metric)?;
        let summary = distances.summary(if left.is_symmetric() { Color::Red } else { winner })?;
        if summary.by_plies.iter().skip(wins.into()).step_by(2).all(|&count| count == 0) {
            return Ok(Self { victim, table: None, swap });
        }
        let cells = match (metric, wins) {
            (Metric::Dtm, true) => unpack_wins(tables, material, metric, winner)?,
            (Metric::Dtm, false) => distances.unpack_losses(!winner)?,
            (Metric::Dtc, _) => {
                let rows = tables.results(material)?.unpack(if wins { winner } else { !winner })?;
                rows.par_iter().map(|planes| solve::cells_of(planes[usize::from(!wins)])).collect()
            }
        };
        Ok(Self { victim, table: Some((Layout::new(material)?, cells)), swap })
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_none()
    }

    pub fn view(&self) -> Smaller<'_> {
        Smaller::new(
            self.victim,
            self.table.as_ref().map(|(layout, cells)| (layout, &cells[..])),
            self.swap,
        )
    }
}

/// Calls `visit` with each table, one at a time, in which a winner's capture can leave the loser
/// lost. The solver is ready to look the captures up.
pub fn for_winning_captures(
    tables: &Tablebase,
    solver: &solve::Solver<'_>,
    mut visit: impl FnMut(&Smaller<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    for capture in Smaller::victims(solver.layout().material(), !solver.winner()) {
        let unpacked = Unpacked::new(tables, capture, solver.winner(), solver.metric())?;
        if !unpacked.is_empty() {
            value_bare_rows(solver, &unpacked.view());
            visit(&unpacked.view())?;
        }
    }
    Ok(())
}

pub fn value_bare_rows(solver: &solve::Solver<'_>, smaller: &Smaller<'_>) {
    if solver.takes_inner(smaller) {
        tasks(solver.blocks()).for_each(|blocks| solver.value_bare_rows(smaller, blocks));
    }
}

/// For each row of a stored material, the iterations in which `winner` wins with the move: the
/// distance is twice that, less one, and 0 is no win. A symmetric material has only Red's.
pub fn unpack_wins(
    tables: &Tablebase,
    material: Material,
    metric: Metric,
    winner: Color,
) -> Result<Vec<Cells>, Error> {
    let layout = Layout::new(material)?;
    // Of the solver's memory only two bytes a row are touched.
    let mut memory = Memory::new(&layout)?;
    let solver = memory.solver(&layout, winner, metric);
    let mut wins = bytemuck::zeroed_vec::<Cells>(layout.rows() as usize);
    for_winning_captures(tables, &solver, |smaller| {
        let parts = tasks(solver.blocks()).zip(wins.par_chunks_mut(TASK_BLOCKS * BLOCK_ROWS));
        parts.for_each(|(blocks, wins)| solver.derive_captures(smaller, blocks, wins));
        Ok(())
    })?;
    let mut losses = tables.distances(material, metric)?.unpack_losses(!winner)?;
    let frames = losses.par_chunks_mut(layout.frame_rows() as usize).enumerate();
    frames.for_each(|(frame, cells)| solve::complete_frame(&layout, frame, cells));
    let parts = tasks(solver.blocks()).zip(wins.par_chunks_mut(TASK_BLOCKS * BLOCK_ROWS));
    parts.for_each(|(blocks, wins)| solver.derive_quiet(&losses, blocks, wins));
    Ok(wins)
}
