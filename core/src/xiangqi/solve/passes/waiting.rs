//! The passes before a run for distances. All that can be won or lost is still to be found, and each
//! capture waits for the iteration that it dictates.

use wide::u16x8;

use super::derive::derive_wins;
use crate::xiangqi::solve::captures::{self, Best, Captures, FromGrid, Lookup, Worths};
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::line::Lines;
use crate::xiangqi::solve::memory::{
    self, LOST, OPEN, OPENED, SMALLER_LOSSES, SMALLER_WINS, UNWON, WON, WON_AT_ONCE, WON_BY_CAPTURE,
};
use crate::xiangqi::solve::report::{Latest, Rows};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Planes;
use crate::xiangqi::solve::trail::{self, Waiting};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, tuned};
use crate::xiangqi::{Metric, Squares};

/// Sets a run up, and gives the last iteration that any cell waits for.
pub fn start(host: &mut dyn Host, run: &Run<'_>) -> Result<Iteration, Stop> {
    let at_once = WON_AT_ONCE[run.winner as usize];
    let lost = LOST[run.loser() as usize];
    let mut latest = Iteration::FIRST;
    if run.metric == Some(Metric::Dtm) {
        let room = memory::room_for_values(&run.blocks);
        if holds_any(host, run, at_once)? {
            let captures = captures::load_distances(host, run, run.winner, derive_wins)?;
            let pass = |visit: &mut Visit<'_>| enter_winning_captures(visit, &captures);
            latest = latest.max(run.pass_in(room, host, "winning captures", run.winner, pass)?.0);
            SMALLER_LOSSES.into_iter().for_each(|shelf| shelf.clear(host));
        }
        if holds_any(host, run, lost)? {
            let captures = captures::load_distances(host, run, run.loser(), derive_wins)?;
            let pass = |visit: &mut Visit<'_>| enter_losing_captures(visit, &captures);
            latest = latest.max(run.pass_in(room, host, "losing captures", run.loser(), pass)?.0);
            SMALLER_WINS.into_iter().for_each(|shelf| shelf.clear(host));
        }
    } else {
        // A winning capture ends the distance, and a losing one does not lengthen it.
        run.pass(host, "winning captures", run.winner, enter_at_once)?;
        run.pass(host, "start a run", run.winner, |visit| visit.copy(lost, OPEN))?;
    }
    at_once.clear(host);
    let won = WON[run.winner as usize];
    run.pass(host, "start a run", run.winner, |visit| visit.copy(won, UNWON))?;
    Ok(latest)
}

fn holds_any(host: &mut dyn Host, run: &Run<'_>, shelf: Planes) -> Result<bool, Stop> {
    let rows = run.pass_in(0, host, "start a run", run.winner, |visit| {
        let plane = visit.open(shelf)?;
        visit.read(plane).map(Rows::of)
    })?;
    Ok(rows.any())
}

fn enter_at_once(visit: &mut Visit<'_>) -> Result<(), Stop> {
    let plane = visit.open(WON_AT_ONCE[visit.run.winner as usize])?;
    let mut cells = visit.new_list()?;
    cells.intersect(visit.read(plane)?, visit.read(plane)?);
    trail::write(visit, WON_BY_CAPTURE, Iteration::FIRST, cells.entries())
}

tuned! {
    /// Has each cell with a winning capture wait for the iteration of its quickest.
    fn enter_winning_captures(visit: &mut Visit<'_>, captures: &Captures) -> Result<Latest, Stop> {
        let run = visit.run;
        let winning = visit.open(WON_AT_ONCE[run.winner as usize])?;
        if winning.is_empty {
            return Ok(Latest::default());
        }
        let winning = visit.take_plane(winning)?;
        let mut waiting = Waiting::new(visit)?;
        let mut lookup = Lookup::<FromGrid<'_>>::new(&mut visit.room, captures)?;
        for line in Lines::new(&run.blocks, visit.block) {
            let (squares, best) = lookup.best(visit.desk, &line, winning)?;
            for square in squares {
                let place = line.place(square);
                waiting.push(place, Squares(winning[place]), best.row(square).negated());
            }
        }
        waiting.write(visit, WON_BY_CAPTURE).map(Latest)
    }
}

tuned! {
    /// Opens the cells that can be lost. One with a capture waits until the slowest is known to lose.
    fn enter_losing_captures(visit: &mut Visit<'_>, captures: &Captures) -> Result<Latest, Stop> {
        let run = visit.run;
        let lost = visit.open(LOST[run.loser() as usize])?;
        if lost.is_empty {
            return Ok(Latest::default());
        }
        let open = visit.take_plane(lost)?;
        let mut waiting = Waiting::new(visit)?;
        let mut lookup = Lookup::<FromGrid<'_>>::new(&mut visit.room, captures)?;
        for line in Lines::new(&run.blocks, visit.block) {
            let (squares, best) = lookup.best(visit.desk, &line, open)?;
            for square in squares {
                let (place, slowest) = (line.place(square), best.row(square));
                let cells = slowest.any() & Squares(open[place]);
                if !cells.is_empty() {
                    open[place] &= !cells.0;
                    waiting.push(place, cells, slowest.map(|part| part.saturating_add(u16x8::ONE)));
                }
            }
        }
        visit.write_plane(OPEN, open)?;
        waiting.write(visit, OPENED).map(Latest)
    }
}
