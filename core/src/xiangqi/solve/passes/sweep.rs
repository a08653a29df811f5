//! Passes 1 and 3 in one, for results: each block draws all that follows from the news, at once.
//!
//! A task then changes planes that its neighbours read. So the blocks are cut into *shifts* in which
//! none is another's neighbour, and a *sweep* is a pass for each shift. It follows a line of play
//! through two or more steps in the palaces, and through any number of other moves.

use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::list::{Entry, List};
use crate::xiangqi::solve::memory::{
    NEWLY_LOST, OPEN, SWEPT_LOST, SWEPT_WON, UNWON, WON_MEANWHILE,
};
use crate::xiangqi::solve::moves::{Neighbours, News, Reach, Shifts};
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop};

use super::losses::ROWS_PER_NEWS;

/// What a sweep does beside following the news.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// Whether it looks at every open position.
    pub is_first: bool,
    /// Whether it keeps its wins for the next round of traps.
    pub keeps_wins: bool,
}

/// Makes a sweep, and says whether any news is left for another. It uses up the newly lost positions.
pub fn sweep(host: &mut dyn Host, run: &Run<'_>, sweep: Sweep) -> Result<bool, Stop> {
    let shifts = Shifts::new(run.blocks);
    let mut has_news = false;
    for shift in 0..shifts.count() {
        let news =
            run.pass(host, "sweep", run.winner, |visit| match shifts.of(visit.block) == shift {
                true => in_block(visit, sweep),
                false => Ok(Rows(0)),
            })?;
        // The first shift's news has reached all others.
        has_news |= shift > 0 && news.any();
    }
    NEWLY_LOST.clear(host);
    if !has_news {
        [SWEPT_WON, SWEPT_LOST].into_iter().for_each(|shelf| shelf.clear(host));
    }
    Ok(has_news)
}

fn in_block(visit: &mut Visit<'_>, sweep: Sweep) -> Result<Rows, Stop> {
    let [winners, losers] = [visit.run.winner, visit.run.loser()]
        .map(|mover| Neighbours::new(visit, mover, Way::Forward));
    let [mut lost, mut won] = [visit.new_list()?, visit.new_list()?];
    let [mut all_lost, mut all_won] = [visit.new_list()?, visit.new_list()?];
    let trapped = visit.open(NEWLY_LOST)?;
    let mut task = Task { reach: Reach::new(visit)?, spare: visit.new_list()?, visit };

    // The neighbours' news and the traps count in the first turn only.
    let news = News { own: &[], around: losers.open_others(task.visit.desk, SWEPT_WON)? };
    task.find_losses(&losers, (!sweep.is_first).then_some(news), &mut lost)?;
    unite(&mut lost, task.visit.read(trapped)?, &mut task.spare);
    let mut around = winners.open_others(task.visit.desk, SWEPT_LOST)?;
    while around > 0 || !lost.is_empty() {
        task.find_wins(&winners, News { own: lost.entries(), around }, &mut won)?;
        unite(&mut all_lost, lost.entries(), &mut task.spare);
        unite(&mut all_won, won.entries(), &mut task.spare);
        around = 0;
        task.find_losses(&losers, Some(News { own: won.entries(), around }), &mut lost)?;
    }

    // This replaces the block's last news, which every neighbour has had since.
    if sweep.keeps_wins {
        visit.add_to(WON_MEANWHILE, &all_won)?;
    }
    Ok(Rows(visit.report(SWEPT_LOST, &all_lost)?.0 + visit.report(SWEPT_WON, &all_won)?.0))
}

/// A block's visit, with the room that its turns use again and again.
struct Task<'v, 'a> {
    visit: &'v mut Visit<'a>,
    reach: Reach<'a>,
    spare: List<'a>,
}

impl Task<'_, '_> {
    /// Makes `won` the unwon positions with a move to the news, and takes them from their plane.
    fn find_wins(
        &mut self,
        moves: &Neighbours,
        news: News<'_>,
        won: &mut List<'_>,
    ) -> Result<(), Stop> {
        self.reach.find_near(self.visit, moves, news, 0)?;
        let unwon = self.visit.open(UNWON)?;
        self.reach.reached.select_in_plane(self.visit.read(unwon)?, won);
        self.visit.close(unwon);
        self.visit.remove_from_plane(UNWON, won)
    }

    /// Makes `lost` the open positions whose every move is to a won one, and takes them from their
    /// plane. With few `news`, it looks only at those with a move there.
    fn find_losses(
        &mut self,
        moves: &Neighbours,
        news: Option<News<'_>>,
        lost: &mut List<'_>,
    ) -> Result<(), Stop> {
        lost.clear();
        if news.is_some_and(|news| news.rows() == 0) {
            return Ok(());
        }
        let Self { visit, reach, spare: touched } = self;
        let open = visit.open(OPEN)?;
        match news.filter(|news| news.rows() * ROWS_PER_NEWS <= visit.run.blocks.rows()) {
            _ if open.is_empty => {}
            Some(news) => {
                reach.find_near(visit, moves, news, 0)?;
                reach.reached.select_in_plane(visit.read(open)?, touched);
                if !touched.is_empty() {
                    reach.find_in_planes(visit, moves, touched.entries(), UNWON, None)?;
                    lost.keep_outside(touched.entries(), reach.reached.cells);
                }
            }
            None => {
                reach.find_all_in_planes(visit, moves, UNWON)?;
                lost.subtract_planes(visit.read(open)?, reach.reached.cells);
            }
        }
        moves.close_own(visit.desk);
        visit.close(open);
        visit.remove_from_plane(OPEN, lost)
    }
}

/// Adds some cells to a list.
fn unite<'a>(list: &mut List<'a>, more: &[Entry], spare: &mut List<'a>) {
    if !more.is_empty() {
        spare.unite(list.entries(), more);
        core::mem::swap(spare, list);
    }
}
