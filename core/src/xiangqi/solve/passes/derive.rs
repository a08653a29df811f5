//! The distances of wins, which files need not store, derived from the losses.

use super::twins::decode_all_losses;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::captures::{self, Captures, FromGains, FromGrid, Lookup};
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::line::{Line, Lines};
use crate::xiangqi::solve::memory::{self, SMALLER_GAINS, SMALLER_LOSSES, STORED_LOSSES, slot};
use crate::xiangqi::solve::moves::{Cursor, Edges, inner};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Cells, Desk, Grid, GridReader, Host, Room, Shelf, Stop, tuned};
use crate::xiangqi::{Color, Metric, Square, Squares};

/// Makes a [`Grid`] of one colour's wins in a finished table: 0, or `(plies + 1) / 2`. It reads the
/// table's files and those of the tables under it. A symmetric material has only Red's.
pub fn derive_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    winner: Color,
    into: Shelf,
) -> Result<(), Stop> {
    let run = Run { blocks, winner, metric: Some(metric), rules: host.rules() };
    let captures = match metric {
        Metric::Dtm => captures::load_distances(host, &run, winner, derive_wins)?,
        Metric::Dtc => captures::load_results(host, &run, winner)?.0,
    };
    decode_all_losses(host, &run, metric, STORED_LOSSES)?;
    run.pass_in(memory::room_for_sheets(&blocks), host, "derive wins", winner, |visit| {
        in_block(visit, &captures, Grid { blocks, shelf: into })
    })?;
    SMALLER_GAINS.into_iter().for_each(|shelf| shelf.clear(host));
    SMALLER_LOSSES.into_iter().for_each(|shelf| shelf.clear(host));
    STORED_LOSSES.clear(host);
    Ok(())
}

/// The winner's captures in either metric. Each task has one, so its size is no matter.
#[allow(clippy::large_enum_variant)]
enum Winning<'a> {
    Dtm(Lookup<'a, FromGrid<'a>>),
    Dtc(Lookup<'a, FromGains<'a>>),
}

impl<'a> Winning<'a> {
    fn new<'r: 'a>(
        run: &Run<'_>,
        room: &mut Room<'r>,
        captures: &'a Captures,
    ) -> Result<Self, Stop> {
        match run.metric {
            Some(Metric::Dtm) => Lookup::new(room, captures).map(Self::Dtm),
            _ => Lookup::new(room, captures).map(Self::Dtc),
        }
    }

    #[inline(always)]
    fn look_up(
        &mut self,
        desk: &mut dyn Desk,
        line: &Line<'_>,
        legal: &[u128],
    ) -> Result<(), Stop> {
        match self {
            Self::Dtm(lookup) => lookup.best(desk, line, legal).map(drop),
            Self::Dtc(lookup) => lookup.best(desk, line, legal).map(drop),
        }
    }

    /// The negated iterations in which they win, in the row of that line with the runner on a square.
    #[inline(always)]
    fn in_row(&self, square: Square) -> Values {
        match self {
            Self::Dtm(lookup) => lookup.in_row(square),
            Self::Dtc(lookup) => {
                let mut values = Values::ZERO;
                let wins = Squares(lookup.in_row(square).wins);
                values.raise_to(wins, Iteration::FIRST.0.wrapping_neg());
                values
            }
        }
    }
}

tuned! {
    fn in_block(visit: &mut Visit<'_>, captures: &Captures, wins: Grid<'_>) -> Result<(), Stop> {
        let run = visit.run;
        let sheet = visit.room.take::<Cells>(Grid::SHEET_ROWS)?;
        let spare = visit.room.take(Grid::SHEET_BYTES)?;
        let legal = visit.new_plane()?;
        let mut winning = Winning::new(&run, &mut visit.room, captures)?;
        let stored = Grid { shelf: STORED_LOSSES.untyped(), ..wins };
        let mut losses = GridReader::new(stored, slot::reader(0));
        let mut cursor = Cursor::new(run.layout());
        for line in Lines::new(&run.blocks, visit.block) {
            line.fill_legal(run.winner, legal);
            winning.look_up(visit.desk, &line, legal)?;
            for place in line.places.clone() {
                let (number, within) = (place / Grid::SHEET_ROWS, place % Grid::SHEET_ROWS);
                sheet[within] = [0; Square::COUNT];
                if legal[place] != 0 {
                    cursor.seek(visit.row_number(place));
                    let mut best = winning.in_row(cursor.row.placement[line.runner % 32]);
                    let legal = Squares(legal[place]);
                    raise_by_quiet_moves(&mut best, visit.desk, &mut losses, legal, &cursor, run.winner)?;
                    sheet[within] = best.only(legal).negated().cells();
                }
                if place + 1 == wins.places(number).end {
                    wins.write(visit.desk, visit.block, number, &sheet[..=within], spare)?;
                }
            }
        }
        Ok(())
    }
}

/// As for captures, iterations are negated, so that the quickest is the greatest.
#[inline(always)]
fn raise_by_quiet_moves(
    best: &mut Values,
    desk: &mut dyn Desk,
    losses: &mut GridReader<'_>,
    legal: Squares,
    cursor: &Cursor<'_>,
    winner: Color,
) -> Result<(), Stop> {
    let mut edges = Edges::new();
    cursor.list_edges(winner, &mut edges);
    let mut images = None;
    for edge in &edges {
        let next = negated_row(desk, losses, edge.row)?;
        if edge.mirrored {
            // Only a step in the palace turns a row over, and nothing blocks that.
            images.get_or_insert(Values::ZERO).raise_all(&next);
        } else {
            best.raise(!edge.blocked, &next);
        }
    }
    if let Some(images) = images {
        best.raise_all(&images.mirrored());
    }
    if cursor.row.layout.inner().color == winner {
        let own = negated_row(desk, losses, cursor.row.number)?;
        raise_by_inner_moves(best, own, legal, cursor);
    }
    Ok(())
}

#[inline(always)]
fn negated_row(desk: &mut dyn Desk, grid: &mut GridReader<'_>, row: u64) -> Result<Values, Stop> {
    Values::read(grid, desk, row).map(Values::negated)
}

/// Goes through the row's own losses, the quickest first, until each cell has its best.
#[inline(always)]
fn raise_by_inner_moves(
    best: &mut Values,
    mut losses: Values,
    legal: Squares,
    cursor: &Cursor<'_>,
) {
    let row = &cursor.row;
    let mut left = legal;
    while let quickest @ 1.. = losses.greatest()
        && !left.is_empty()
    {
        let lost = losses.having(quickest);
        let origins = inner::joined(row.layout.inner(), Way::Forward, lost, row.occupied);
        best.raise_to(origins, quickest);
        left = left.without(origins);
        losses = losses.only(!lost);
    }
}
