//! The passes before the first iteration: legality, captures, and where fouls may lead.

use super::derive::derive_wins;
use super::stalemate::find_stalemate;
use crate::xiangqi::Squares;
use crate::xiangqi::solve::captures::{Captures, Lookup};
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::memory::{self, AFTER_FOUL, LEGAL, OPEN, OPENED, UNWON, WON_BY_CAPTURE};
use crate::xiangqi::solve::moves::{Cursor, draw_atlas};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::trail::Waiting;
use crate::xiangqi::solve::traps::threats;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, Tally, tuned};

/// Sets a run up. It gives the last iteration that any cell waits for, or `None` if the winner can
/// win nothing.
pub fn prepare(host: &mut dyn Host, run: &Run<'_>) -> Result<Option<Iteration>, Stop> {
    let room = memory::room_for_values(&run.blocks);
    let mut tally = Tally::NONE;
    let winning = Captures::load(host, run, run.winner, derive_wins)?;
    if winning.lead_to_wins() {
        tally = run.pass_in(room, host, "winning captures", run.winner, &|visit| {
            enter_winning_captures(visit, &winning)
        })?;
    }
    winning.forget(host);

    let holding = Captures::load(host, run, run.loser(), derive_wins)?;
    // A side that cannot mate needs a stalemate, here or after a capture, to start any win from.
    let may_win = run.layout().material().has_attacker(run.winner)
        || Iteration::latest_in(tally) > Iteration::NONE
        || holding.lead_to_wins()
        || run.pass_in(0, host, "stalemates", run.loser(), &find_stalemate)?.count > 0;
    if may_win {
        let pass =
            run.pass_in(room, host, "prepare", run.loser(), &|visit| fill_planes(visit, &holding));
        tally = tally.merge(pass?);
        draw_atlas(host, run.blocks)?;
    }
    holding.forget(host);
    Ok(may_win.then(|| Iteration::latest_in(tally)))
}

tuned! {
    /// Has each cell with a winning capture wait for the iteration of its quickest.
    fn enter_winning_captures(visit: &mut Visit<'_>, captures: &Captures) -> Result<Tally, Stop> {
        let mut waiting = Waiting::new(visit)?;
        let mut lookup = Lookup::new(visit, captures)?;
        let mut cursor = Cursor::new(visit.run.layout());
        for place in 0..visit.run.blocks.rows() {
            cursor.seek(visit.row_number(place));
            let legal = cursor.row.legal(visit.run.winner);
            if !legal.is_empty() {
                let best = lookup.best(visit.desk, &cursor, legal)?;
                let cells = best.unbeatable | best.others;
                if !cells.is_empty() {
                    waiting.push(place, cells, best.into_values().negated());
                }
            }
        }
        waiting.write(visit, WON_BY_CAPTURE).map(Iteration::as_latest)
    }
}

tuned! {
    /// Fills the planes. A cell in which a capture holds out for a time waits to be opened.
    fn fill_planes(visit: &mut Visit<'_>, captures: &Captures) -> Result<Tally, Stop> {
        let run = visit.run;
        let has_fouls = run.has_fouls();
        let unwon = visit.new_plane()?;
        let open = visit.new_plane()?;
        let after_foul = visit.new_plane()?;
        let mut waiting = Waiting::new(visit)?;
        let mut lookup = Lookup::new(visit, captures)?;
        let mut cursor = Cursor::new(run.layout());
        for place in 0..run.blocks.rows() {
            cursor.seek(visit.row_number(place));
            let row = &cursor.row;
            let valid = row.valid();
            unwon[place] = 0;
            open[place] = 0;
            after_foul[place] = 0;
            if valid.is_empty() {
                continue;
            }
            let winner_in_check = row.checked(run.winner);
            let winner_to_move = valid.without(row.checked(run.loser()));
            unwon[place] = winner_to_move.0;
            if has_fouls {
                let hunted = threats::possible(row, run.winner, winner_to_move.without(winner_in_check));
                after_foul[place] = (winner_to_move & winner_in_check | hunted).0;
            }

            let loser_to_move: Squares = valid.without(winner_in_check);
            let best = lookup.best(visit.desk, &cursor, loser_to_move)?;
            open[place] = loser_to_move.without(best.unbeatable | best.others).0;
            if !best.others.is_empty() {
                waiting.push(place, best.others, best.worth);
            }
        }
        visit.write_plane(LEGAL, unwon)?;
        visit.write_plane(UNWON, unwon)?;
        visit.write_plane(OPEN, open)?;
        visit.write_plane(AFTER_FOUL, after_foul)?;
        waiting.write(visit, OPENED).map(Iteration::as_latest)
    }
}
