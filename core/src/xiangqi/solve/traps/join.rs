//! The positions that one move joins to a shelf of lists.

use super::pool::Pool;
use crate::xiangqi::Color;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::list::List;
use crate::xiangqi::solve::memory::UNWON;
use crate::xiangqi::solve::moves::{Neighbours, Reach, Reached};
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::shelf::Lists;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::Stop;

/// One side's moves, forwards or backwards, to the positions on a shelf of lists.
#[derive(Clone, Copy)]
pub struct Join {
    pub mover: Color,
    pub way: Way,
    pub source: Lists,
}

impl Join {
    /// The positions in which a side has a move to one on the shelf.
    pub fn before(mover: Color, source: Lists) -> Self {
        Self { mover, way: Way::Forward, source }
    }

    /// The positions that a side's move from one on the shelf leads to.
    pub fn after(mover: Color, source: Lists) -> Self {
        Self { mover, way: Way::Backward, source }
    }

    /// These positions, unless there are sure to be none.
    fn find<'a>(self, visit: &mut Visit<'a>) -> Result<Option<Reached<'a>>, Stop> {
        let around = Neighbours::new(visit, self.mover, self.way);
        let rows = around.open(visit.desk, self.source)?;
        if rows == 0 {
            return Ok(None);
        }
        let mut reach = Reach::new(visit)?;
        reach.find_in_lists(visit, &around, rows, 0)?;
        Ok(Some(reach.reached))
    }

    /// Those of these positions that are in the block's list on a shelf.
    pub fn in_list<'a>(self, visit: &mut Visit<'a>, among: Lists) -> Result<List<'a>, Stop> {
        let mut found = visit.new_list()?;
        let among = visit.open(among)?;
        if !among.is_empty
            && let Some(reached) = self.find(visit)?
        {
            reached.select_in_list(visit.read(among)?, &mut found);
        }
        Ok(found)
    }

    /// The block's list on a shelf, divided into these positions and the others.
    pub fn split<'a>(self, visit: &mut Visit<'a>, shelf: Lists) -> Result<[List<'a>; 2], Stop> {
        let mut inside = visit.new_list()?;
        let mut outside = visit.new_list()?;
        let list = visit.open(shelf)?;
        if !list.is_empty {
            match self.find(visit)? {
                Some(reached) => reached.split_list(visit.read(list)?, &mut inside, &mut outside),
                None => outside.unite(visit.read(list)?, &[]),
            }
        }
        visit.close(list);
        Ok([inside, outside])
    }

    /// How many rows the shelf has in the block and its neighbours.
    pub fn sources(self, visit: &mut Visit<'_>) -> Result<usize, Stop> {
        Neighbours::new(visit, self.mover, self.way).open(visit.desk, self.source)
    }

    /// Moves these positions from a pool to a shelf of news.
    pub fn take(self, visit: &mut Visit<'_>, pool: Pool, news: Lists) -> Result<Rows, Stop> {
        let Some(reached) = self.find(visit)? else { return Ok(Rows(0)) };
        let taken = pool.take(visit, &reached)?;
        visit.report(news, &taken)
    }

    /// Those of these positions that are not yet won.
    pub fn unwon<'a>(self, visit: &mut Visit<'a>) -> Result<List<'a>, Stop> {
        let mut found = visit.new_list()?;
        if let Some(reached) = self.find(visit)? {
            let unwon = visit.open(UNWON)?;
            reached.select_in_plane(visit.read(unwon)?, &mut found);
        }
        Ok(found)
    }
}
