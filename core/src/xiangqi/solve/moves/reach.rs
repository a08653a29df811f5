//! The cells of a block that one move joins to a set, by whichever routine suits the set's size.

use super::atlas::Atlas;
use super::neighbours::{ByMover, Neighbours};
use super::reached::Reached;
use super::sparse::Difference;
use super::{dense, sparse};
use crate::xiangqi::Piece;
use crate::xiangqi::solve::list::{self, Entry, List};
use crate::xiangqi::solve::memory::slot::AROUND;
use crate::xiangqi::solve::shelf::Planes;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Desk, Stop};

/// Following one row alone takes about as long as following this many together.
const ROWS_PER_LONE_ROW: usize = 20;

/// Fetching one row of the neighbours takes about as long as fetching this many together.
const ROWS_PER_FETCHED_ROW: usize = 6;

/// About so many rows are joined to one by the moves within a block.
const MOVES_PER_ROW: usize = 12;

/// Whether so many of a block's rows are best taken together with all the others.
fn is_dense(rows: usize, of_block: usize) -> bool {
    rows * ROWS_PER_LONE_ROW > of_block
}

/// The cells on a shelf of planes, less those on another.
#[derive(Clone, Copy)]
struct Shelved {
    planes: Planes,
    except: Option<ByMover>,
}

impl Shelved {
    /// Opens them for the block or one of its neighbours.
    fn open(self, desk: &mut dyn Desk, around: &Neighbours, number: usize) -> Result<(), Stop> {
        let (block, is_kings_step) = around.block(number);
        desk.open(AROUND[0] + number, self.planes.key(block))?;
        let Some(ByMover { king, others }) = self.except else { return Ok(()) };
        desk.open(AROUND[1] + number, if is_kings_step { king } else { others }.key(block))
    }

    fn read(self, desk: &dyn Desk, number: usize) -> Result<Difference<'_>, Stop> {
        let cells = Neighbours::read(desk, AROUND[0], number)?;
        let except =
            self.except.map_or(Ok(&[][..]), |_| Neighbours::read(desk, AROUND[1], number))?;
        Ok(Difference { cells, except })
    }
}

/// A set of positions in a block and its neighbours.
#[derive(Clone, Copy)]
pub struct News<'a> {
    pub own: &'a [Entry],
    /// The rows of the lists that are open for the neighbours. If it is 0, those are not read.
    pub around: usize,
}

impl News<'_> {
    pub fn rows(&self) -> usize {
        self.own.len() + self.around
    }
}

/// The room in which moves are followed.
pub struct Reach<'a> {
    /// The answer.
    pub reached: Reached<'a>,
    empty: &'a mut [u128],
    source: &'a mut [u128],
    /// It has a row more, so that it can hold a list instead.
    images: &'a mut [u128],
    knows_empty: bool,
}

impl<'a> Reach<'a> {
    /// Takes four planes from the visit's room, and a bit for each row.
    pub fn new(visit: &mut Visit<'a>) -> Result<Self, Stop> {
        Atlas::open(visit.desk)?;
        Ok(Self {
            reached: Reached::new(visit)?,
            empty: visit.new_plane()?,
            source: visit.new_plane()?,
            images: visit.room.take(visit.run.blocks.rows() + 1)?,
            knows_empty: false,
        })
    }

    fn find_empty(&mut self, atlas: &Atlas<'_>, around: &Neighbours) {
        if !core::mem::replace(&mut self.knows_empty, true) {
            dense::find_empty(self.empty, atlas.occupied, around.fixed);
        }
    }

    /// Finds the cells that are joined to the lists that `around` has opened, which have so many
    /// `rows`. The caller will add about `more` of its own.
    pub fn find_in_lists(
        &mut self,
        visit: &Visit<'_>,
        around: &Neighbours,
        rows: usize,
        more: usize,
    ) -> Result<(), Stop> {
        let own = Neighbours::read::<Entry>(visit.desk, AROUND[0], 0)?;
        self.find_near(visit, around, News { own, around: rows - own.len() }, more)
    }

    /// The same for any news.
    pub fn find_near(
        &mut self,
        visit: &Visit<'_>,
        around: &Neighbours,
        news: News<'_>,
        more: usize,
    ) -> Result<(), Stop> {
        let atlas = Atlas::on(visit.desk, &visit.run.blocks)?;
        let own = news.own;
        let moves = if atlas.has_pieces_of(around.mover) { MOVES_PER_ROW } else { 1 };
        let additions = more + own.len() * moves + news.around;
        self.reached.start(if is_dense(own.len(), self.source.len()) {
            usize::MAX
        } else {
            additions
        });

        for (number, neighbour) in around.others().filter(|_| news.around > 0) {
            let list = Neighbours::read(visit.desk, AROUND[0], number)?;
            if !list.is_empty() {
                sparse::push_neighbour(&mut self.reached, list, neighbour, &atlas);
            }
        }
        let inner = visit.run.layout().inner();
        if is_dense(own.len(), self.source.len()) {
            self.source.fill(0);
            list::add(self.source, own);
            self.add_own_plane(&atlas, around, Some(inner), None);
        } else {
            sparse::push_own(&mut self.reached, own, around, &atlas, inner);
        }
        Ok(())
    }

    /// Finds which of the `wanted` cells are joined to a shelf of planes, leaving out the cells of
    /// another. The answer is in `reached.cells`, where other cells mean nothing.
    pub fn find_in_planes(
        &mut self,
        visit: &mut Visit<'_>,
        around: &Neighbours,
        wanted: &[Entry],
        planes: Planes,
        except: Option<ByMover>,
    ) -> Result<(), Stop> {
        let source = Shelved { planes, except };
        let blocks = visit.run.blocks;
        let inner = blocks.layout().inner();
        list::clear_rows(self.reached.cells, wanted);
        source.open(visit.desk, around, 0)?;

        // A neighbour's row is cheap to fetch alone, so it takes more of them to fetch all.
        let fetches_all = wanted.len() * ROWS_PER_FETCHED_ROW > self.reached.cells.len();
        if fetches_all {
            self.add_neighbour_planes(visit, around, source)?;
        }
        // The rows in which a wanted cell is not yet reached. Most are settled by the first few
        // moves, and need not fetch the others.
        let mut left = List::new(bytemuck::cast_slice_mut(self.images));
        left.keep_outside(wanted, self.reached.cells);
        let is_dense = |left: &List<'_>| is_dense(left.entries().len(), blocks.rows());
        let own = source.read(visit.desk, 0)?;
        let mut pulls_inner = inner.color == around.mover && !own.cells.is_empty();
        if pulls_inner && (!fetches_all || !is_dense(&left)) {
            let atlas = Atlas::on(visit.desk, &blocks)?;
            sparse::pull_inner(self.reached.cells, &mut left, own, around, &atlas, inner);
            pulls_inner = false;
        }
        for (number, neighbour) in around.others().filter(|_| !fetches_all) {
            if left.is_empty() {
                return Ok(());
            }
            source.open(visit.desk, around, number)?;
            let (other, atlas) =
                (source.read(visit.desk, number)?, Atlas::on(visit.desk, &blocks)?);
            if !other.cells.is_empty() {
                sparse::pull_neighbour(self.reached.cells, &mut left, other, neighbour, &atlas);
            }
        }

        let (own, atlas) = (source.read(visit.desk, 0)?, Atlas::on(visit.desk, &blocks)?);
        if own.cells.is_empty() || !pulls_inner && !atlas.has_pieces_of(around.mover) {
            return Ok(());
        } else if is_dense(&left) {
            if !own.except.is_empty() {
                dense::subtract(self.source, own.cells, own.except);
            }
            let plane = own.except.is_empty().then_some(own.cells);
            self.add_own_plane(&atlas, around, pulls_inner.then_some(inner), plane);
        } else {
            sparse::pull_loose(self.reached.cells, left.entries(), own, around, &atlas);
        }
        Ok(())
    }

    /// Finds all cells that are joined to a shelf of planes.
    pub fn find_all_in_planes(
        &mut self,
        visit: &mut Visit<'_>,
        around: &Neighbours,
        planes: Planes,
    ) -> Result<(), Stop> {
        let source = Shelved { planes, except: None };
        self.reached.start(usize::MAX);
        self.add_neighbour_planes(visit, around, source)?;
        source.open(visit.desk, around, 0)?;
        let own = source.read(visit.desk, 0)?.cells;
        if !own.is_empty() {
            let atlas = Atlas::on(visit.desk, &visit.run.blocks)?;
            self.add_own_plane(&atlas, around, Some(visit.run.layout().inner()), Some(own));
        }
        Ok(())
    }

    /// Follows the moves of the loose pieces, and of the `inner` one, into a plane or else into `source`.
    fn add_own_plane(
        &mut self,
        atlas: &Atlas<'_>,
        around: &Neighbours,
        inner: Option<Piece>,
        plane: Option<&[u128]>,
    ) {
        let inner = inner.filter(|piece| piece.color == around.mover);
        if inner.is_some() || dense::needs_empty(atlas.groups, around.mover) {
            self.find_empty(atlas, around);
        }
        let source = plane.unwrap_or(self.source);
        dense::add_loose(self.reached.cells, source, self.empty, atlas, around);
        if let Some(inner) = inner {
            dense::add_inner(self.reached.cells, source, self.empty, inner, around.way);
        }
    }

    fn add_neighbour_planes(
        &mut self,
        visit: &mut Visit<'_>,
        around: &Neighbours,
        planes: Shelved,
    ) -> Result<(), Stop> {
        around.others().try_for_each(|(number, _)| planes.open(visit.desk, around, number))?;
        let atlas = &Atlas::on(visit.desk, &visit.run.blocks)?;
        // Mirrored neighbours are summed as they are, and the sum is turned over once.
        let mut any_image = false;
        for (number, neighbour) in around.others() {
            let source = planes.read(visit.desk, number)?;
            if source.cells.is_empty() {
                continue;
            } else if neighbour.mirrored {
                if !core::mem::replace(&mut any_image, true) {
                    self.images[..self.source.len()].fill(0);
                }
                dense::add_step(self.images, source.cells, source.except);
            } else if neighbour.path().is_empty() {
                dense::add_step(self.reached.cells, source.cells, source.except);
            } else {
                self.find_empty(atlas, around);
                dense::add_path(
                    self.reached.cells,
                    resolve(source, self.source),
                    self.empty,
                    neighbour.path(),
                );
            }
        }
        if any_image {
            dense::add_mirrored(self.reached.cells, self.images, atlas.places);
        }
        Ok(())
    }
}

/// A difference as one plane, in `room` if it has to be worked out.
fn resolve<'a>(source: Difference<'a>, room: &'a mut [u128]) -> &'a [u128] {
    if source.except.is_empty() {
        return source.cells;
    }
    dense::subtract(room, source.cells, source.except);
    room
}
