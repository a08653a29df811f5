//! Pass 1: an open position whose every move leads to a won one is lost.

use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::list::List;
use crate::xiangqi::solve::memory::{
    AFTER_FOUL, AFTER_KINGS_FOUL, CANDIDATES, FOULED, NEWLY_LOST, OPEN, OPENED, SEEDS, UNWON,
};
use crate::xiangqi::solve::moves::{ByMover, Neighbours, Reach};
use crate::xiangqi::solve::report::{Report, Rows};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Lists;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::solve::{count, trail};
use crate::xiangqi::work::{Host, Stop, Tally};

/// With a row of news for each so many rows, it is quicker to look at all than to find which of them
/// can have changed.
pub const ROWS_PER_NEWS: usize = 6;

/// Which open positions the pass looks at.
#[derive(Clone, Copy)]
pub enum Look {
    Everywhere,
    /// Those with a move to the wins on this shelf, and those that have just been opened.
    Near(Lists),
}

/// What the pass has found.
#[derive(Default)]
pub struct Losses {
    /// The number of positions lost.
    pub positions: u64,
    /// Whether any candidate for a trap is new, or has one way out fewer. Those are the *seeds*.
    pub has_seeds: bool,
}

impl Report for Losses {
    fn into_tally(self) -> Tally {
        Tally { count: self.positions, least: self.has_seeds.then_some(0) }
    }

    fn from_tally(tally: Tally) -> Self {
        Self { positions: tally.count, has_seeds: tally.least.is_some() }
    }
}

/// Opens the cells that have waited for an iteration, and finds its ordinary losses. Like the other
/// passes here, it uses the news up.
pub fn find_losses(
    host: &mut dyn Host,
    run: &Run<'_>,
    look: Look,
    iteration: Iteration,
) -> Result<Losses, Stop> {
    let found = run.pass(host, "losses", run.loser(), |visit| losses(visit, look, iteration))?;
    forget_news(host, look);
    Ok(found)
}

/// The same, and it brings the candidates for traps up to date.
pub fn find_losses_and_seeds(
    host: &mut dyn Host,
    run: &Run<'_>,
    look: Look,
    iteration: Iteration,
) -> Result<Losses, Stop> {
    let work = |visit: &mut Visit<'_>| losses_and_seeds(visit, look, iteration);
    let found = run.pass(host, "losses and seeds", run.loser(), work)?;
    forget_news(host, look);
    Ok(found)
}

/// Brings the candidates up to date once the sweeps have found all ordinary losses, and says whether
/// there are seeds.
pub fn find_seeds(host: &mut dyn Host, run: &Run<'_>, look: Look) -> Result<bool, Stop> {
    let found = run.pass(host, "seeds", run.loser(), |visit| seeds(visit, look))?;
    forget_news(host, look);
    Ok(found.any())
}

fn forget_news(host: &mut dyn Host, look: Look) {
    if let Look::Near(news) = look {
        news.clear(host);
    }
}

fn losses(visit: &mut Visit<'_>, look: Look, iteration: Iteration) -> Result<Losses, Stop> {
    let most_news = visit.run.blocks.rows() / ROWS_PER_NEWS;
    let Some(mut search) = Search::start(visit, look, iteration, most_news)? else {
        return Ok(Losses::default());
    };
    let mut lost = visit.new_list()?;
    if search.looks_everywhere {
        search.reach.find_all_in_planes(visit, &search.around, UNWON)?;
        let open = visit.open(OPEN)?;
        lost.subtract_planes(visit.read(open)?, search.reach.reached.cells);
        visit.close(open);
    } else {
        let touched = search.touched(visit)?;
        if !touched.is_empty() {
            search.reach.find_in_planes(visit, &search.around, touched.entries(), UNWON, None)?;
            lost.keep_outside(touched.entries(), search.reach.reached.cells);
        }
    }
    Ok(Losses { positions: make_lost(visit, &lost)?, has_seeds: false })
}

fn losses_and_seeds(
    visit: &mut Visit<'_>,
    look: Look,
    iteration: Iteration,
) -> Result<Losses, Stop> {
    forget_won_fouls(visit, look)?;
    let Some(mut search) = Search::start(visit, look, iteration, usize::MAX)? else {
        return Ok(Losses::default());
    };
    let cornered = search.cornered(visit)?;
    if cornered.is_empty() {
        return Ok(Losses::default());
    }
    let [mut lost, mut seeds] = [visit.new_list()?, visit.new_list()?];
    search.reach.find_in_planes(visit, &search.around, cornered.entries(), UNWON, None)?;
    lost.keep_outside(cornered.entries(), search.reach.reached.cells);
    seeds.keep_in(cornered.entries(), search.reach.reached.cells);
    let positions = make_lost(visit, &lost)?;

    let mut left = cornered;
    let (earlier, open) = (visit.open(CANDIDATES)?, visit.open(OPEN)?);
    left.keep_in_after(visit.read(earlier)?, visit.read(open)?, lost.entries());
    write_candidates(visit, &left, &seeds)?;
    Ok(Losses { positions, has_seeds: !seeds.is_empty() })
}

fn seeds(visit: &mut Visit<'_>, look: Look) -> Result<Rows, Stop> {
    forget_won_fouls(visit, look)?;
    let seeds = match Search::start(visit, look, Iteration::NONE, usize::MAX)? {
        Some(mut search) => search.cornered(visit)?,
        None if visit.is_empty(OPEN)? => visit.new_list()?,
        // Without news nearby, the sweeps cannot have lost a candidate here.
        None => return Ok(Rows(0)),
    };
    let mut left = visit.new_list()?;
    let (earlier, open) = (visit.open(CANDIDATES)?, visit.open(OPEN)?);
    left.keep_in(visit.read(earlier)?, visit.read(open)?);
    write_candidates(visit, &left, &seeds)
}

/// The loser's moves out of a block that has open cells.
struct Search<'a> {
    around: Neighbours,
    /// Unless it looks everywhere, this starts with the cells that can have changed.
    reach: Reach<'a>,
    looks_everywhere: bool,
}

impl<'a> Search<'a> {
    /// Opens the cells that are due. With more than `most_news` rows of news it looks everywhere,
    /// and it is `None` if there is nothing to look at.
    fn start(
        visit: &mut Visit<'a>,
        look: Look,
        iteration: Iteration,
        most_news: usize,
    ) -> Result<Option<Self>, Stop> {
        let around = Neighbours::new(visit, visit.run.loser(), Way::Forward);
        let news = match look {
            Look::Everywhere => None,
            Look::Near(news) => Some(around.open(visit.desk, news)?),
        };
        let due_part = iteration.part();
        let due = visit.open_part(OPENED, due_part)?;
        if due.is_empty && (news == Some(0) || visit.is_empty(OPEN)?) {
            return Ok(None);
        }

        let near = news.filter(|&rows| rows <= most_news);
        let mut reach = Reach::new(visit)?;
        if let Some(rows) = near {
            reach.find_in_lists(visit, &around, rows, visit.read(due)?.len())?;
        }
        if !due.is_empty {
            visit.change(OPEN, |visit, open| {
                trail::each_bit(visit.read(due)?, |place, cell| {
                    open[place] |= cell;
                    reach.reached.add(place, cell);
                });
                Ok(())
            })?;
            visit.write_part(OPENED, due_part, &[])?;
        }
        Ok(Some(Self { around, reach, looks_everywhere: near.is_none() }))
    }

    /// The open cells that can have changed.
    fn touched(&self, visit: &mut Visit<'a>) -> Result<List<'a>, Stop> {
        let mut touched = visit.new_list()?;
        let open = visit.open(OPEN)?;
        if self.looks_everywhere {
            touched.intersect(visit.read(open)?, visit.read(open)?);
        } else {
            self.reach.reached.select_in_plane(visit.read(open)?, &mut touched);
        }
        visit.close(open);
        Ok(touched)
    }

    /// Those of them whose every move loses or may be a foul.
    fn cornered(&mut self, visit: &mut Visit<'a>) -> Result<List<'a>, Stop> {
        let touched = self.touched(visit)?;
        let mut cornered = visit.new_list()?;
        if !touched.is_empty() {
            let fouls = ByMover { king: AFTER_KINGS_FOUL, others: AFTER_FOUL };
            self.reach.find_in_planes(
                visit,
                &self.around,
                touched.entries(),
                UNWON,
                Some(fouls),
            )?;
            cornered.keep_outside(touched.entries(), self.reach.reached.cells);
        }
        Ok(cornered)
    }
}

/// Counts the positions.
fn make_lost(visit: &mut Visit<'_>, lost: &List<'_>) -> Result<u64, Stop> {
    if lost.is_empty() {
        return Ok(0);
    }
    visit.remove_from_plane(OPEN, lost)?;
    visit.write(NEWLY_LOST, lost.entries())?;
    Ok(count::positions(visit, lost.entries()))
}

/// Takes the block's own news from the fouled positions.
fn forget_won_fouls(visit: &mut Visit<'_>, look: Look) -> Result<(), Stop> {
    let Look::Near(news) = look else { return Ok(()) };
    let won = visit.open(news)?;
    if won.is_empty {
        return Ok(());
    }
    let fouled = visit.open(FOULED)?;
    if !fouled.is_empty {
        let unwon = visit.open(UNWON)?;
        let mut left = visit.new_list()?;
        left.keep_in_after(visit.read(fouled)?, visit.read(unwon)?, visit.read(won)?);
        visit.write(FOULED, left.entries())?;
    }
    Ok(())
}

/// Makes the candidates those that are `left` of the earlier ones, and the seeds. It counts the latter.
fn write_candidates(
    visit: &mut Visit<'_>,
    left: &List<'_>,
    seeds: &List<'_>,
) -> Result<Rows, Stop> {
    let mut candidates = visit.new_list()?;
    candidates.unite(left.entries(), seeds.entries());
    visit.write(CANDIDATES, candidates.entries())?;
    visit.report(SEEDS, seeds)
}
