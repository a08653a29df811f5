//! The first pass over a table: what is legal, and what captures gain. It serves both colours' runs.

use crate::xiangqi::solve::captures::{self, Best, Captures, Decided, FromGains, Lookup};
use crate::xiangqi::solve::line::Lines;
use crate::xiangqi::solve::memory::{
    FIRST_OPEN, FIRST_UNWON, LOST, SMALLER_GAINS, WON, WON_AT_ONCE,
};
use crate::xiangqi::solve::moves::without;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Planes;
use crate::xiangqi::solve::stages::Stages;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, tuned};

/// Fills the planes that the runs start from, with the run's winner to move. It says what
/// the smaller tables hold.
pub fn set_up(host: &mut dyn Host, run: &Run<'_>) -> Result<Decided, Stop> {
    let (captures, decided) = captures::load_results(host, run, run.winner)?;
    run.pass(host, "legality and captures", run.winner, |visit| in_block(visit, &captures))?;
    SMALLER_GAINS.into_iter().for_each(|shelf| shelf.clear(host));
    Ok(decided)
}

tuned! {
    fn in_block(visit: &mut Visit<'_>, captures: &Captures) -> Result<(), Stop> {
        let run = visit.run;
        let turn = run.winner as usize;
        let legal = visit.new_plane()?;
        let unwon = visit.new_plane()?;
        let open = visit.new_plane()?;
        let spare = visit.new_plane()?;
        let mut lookup = Lookup::<FromGains<'_>>::new(&mut visit.room, captures)?;
        for line in Lines::new(&run.blocks, visit.block) {
            line.fill_legal(run.winner, legal);
            unwon[line.places.clone()].fill(0);
            open[line.places.clone()].fill(0);
            let (squares, best) = lookup.best(visit.desk, &line, legal)?;
            for square in squares {
                let (place, gains) = (line.place(square), best.row(square));
                unwon[place] = legal[place] & !gains.wins;
                open[place] = legal[place] & !gains.holds;
            }
        }
        if !run.finds_distances() {
            write_by_stage(visit, FIRST_UNWON[turn], unwon, spare)?;
            return write_by_stage(visit, FIRST_OPEN[turn], open, spare);
        }
        visit.write_plane(WON[turn], legal)?;
        visit.write_plane(LOST[turn], open)?;
        without(legal, unwon);
        visit.write_plane(WON_AT_ONCE[turn], legal)
    }
}

/// Writes a plane as a part for each stage.
fn write_by_stage(
    visit: &Visit<'_>,
    shelf: Planes,
    plane: &[u128],
    spare: &mut [u128],
) -> Result<(), Stop> {
    for stage in Stages::new(visit.run.blocks).all() {
        let mut rows = 0;
        for stretch in stage.stretches() {
            spare[rows..][..stretch.len()].copy_from_slice(&plane[stretch.clone()]);
            rows += stretch.len();
        }
        visit.write_plane_part(shelf, stage.number, &spare[..rows])?;
    }
    Ok(())
}
