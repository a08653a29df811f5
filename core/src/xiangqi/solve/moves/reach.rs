//! The cells of a block that one move joins to a set, by whichever routine suits the set's size.

use super::atlas::Atlas;
use super::neighbours::Neighbours;
use super::reached::Reached;
use super::sparse::Difference;
use super::{dense, sparse};
use crate::xiangqi::Piece;
use crate::xiangqi::solve::list::{self, Entry};
use crate::xiangqi::solve::memory::slot::AROUND;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Shelf, Stop};

/// Following one row alone takes about as long as following this many together.
const ROWS_PER_LONE_ROW: usize = 20;

/// Fetching one row of the neighbours takes about as long as fetching this many together.
const ROWS_PER_FETCHED_ROW: usize = 6;

/// About so many rows are joined to one by the moves within a block.
const MOVES_PER_ROW: usize = 12;

/// The room in which moves are followed.
pub struct Reach<'a> {
    /// The answer.
    pub reached: Reached<'a>,
    empty: &'a mut [u128],
    source: &'a mut [u128],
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
            images: visit.new_plane()?,
            knows_empty: false,
        })
    }

    /// Whether so many rows are best taken together with all the others.
    fn is_dense(&self, rows: usize) -> bool {
        rows * ROWS_PER_LONE_ROW > self.reached.cells.len()
    }

    fn find_empty(&mut self, atlas: &Atlas<'_>, around: &Neighbours) {
        if !core::mem::replace(&mut self.knows_empty, true) {
            dense::find_empty(self.empty, atlas.occupied, around.fixed);
        }
    }

    /// Finds the cells that are joined to the lists that `around` has opened. The caller will add
    /// about `more` of its own.
    pub fn find_in_lists(
        &mut self,
        visit: &Visit<'_>,
        around: &Neighbours,
        more: usize,
    ) -> Result<(), Stop> {
        let atlas = Atlas::on(visit.desk, &visit.run.blocks)?;
        let read = |number| Neighbours::read::<Entry>(visit.desk, AROUND[0], number);
        let own = read(0)?;
        let moves_loose_pieces = atlas.groups.iter().any(|group| group.piece.color == around.mover);
        let mut additions = more + own.len() * if moves_loose_pieces { MOVES_PER_ROW } else { 1 };
        for (number, _) in around.others() {
            additions += read(number)?.len();
        }
        self.reached.start(if self.is_dense(own.len()) { usize::MAX } else { additions });

        for (number, neighbour) in around.others() {
            sparse::push_neighbour(&mut self.reached, read(number)?, neighbour, &atlas);
        }
        let inner = visit.run.layout().inner();
        if self.is_dense(own.len()) {
            self.source.fill(0);
            list::add(self.source, own);
            self.add_own_plane(&atlas, around, inner, None);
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
        planes: Shelf,
        except: Option<Shelf>,
    ) -> Result<(), Stop> {
        around.open_at(visit.desk, planes, AROUND[0])?;
        if let Some(except) = except {
            around.open_at(visit.desk, except, AROUND[1])?;
        }
        let desk = &*visit.desk;
        let read = |number| -> Result<Difference<'_>, Stop> {
            let cells = Neighbours::read(desk, AROUND[0], number)?;
            let except =
                except.map_or(Ok(&[][..]), |_| Neighbours::read(desk, AROUND[1], number))?;
            Ok(Difference { cells, except })
        };
        let atlas = Atlas::on(desk, &visit.run.blocks)?;
        let inner = visit.run.layout().inner();
        list::clear_rows(self.reached.cells, wanted);

        // A neighbour's row is cheap to fetch alone, so it takes more of them to fetch all.
        if wanted.len() * ROWS_PER_FETCHED_ROW > self.reached.cells.len() {
            self.add_neighbour_planes(&atlas, around, &read)?;
        } else {
            // Most rows are settled by the first few neighbours, and need not fetch the others.
            let mut left = &mut bytemuck::cast_slice_mut(self.images)[..wanted.len()];
            left.copy_from_slice(wanted);
            for (number, neighbour) in around.others() {
                let source = read(number)?;
                if !source.cells.is_empty() {
                    let count =
                        sparse::pull_neighbour(self.reached.cells, left, source, neighbour, &atlas);
                    left = &mut left[..count];
                }
            }
        }

        let own = read(0)?;
        let is_left = |entry: &&Entry| entry.bits() & !self.reached.cells[entry.place()] != 0;
        if own.cells.is_empty() {
            Ok(())
        } else if self.is_dense(wanted.iter().filter(is_left).count()) {
            if !own.except.is_empty() {
                dense::subtract(self.source, own.cells, own.except);
            }
            self.add_own_plane(&atlas, around, inner, own.except.is_empty().then_some(own.cells));
            Ok(())
        } else {
            sparse::pull_own(self.reached.cells, wanted, own, around, &atlas, inner);
            Ok(())
        }
    }

    /// Finds all cells that are joined to a shelf of planes.
    pub fn find_all_in_planes(
        &mut self,
        visit: &mut Visit<'_>,
        around: &Neighbours,
        planes: Shelf,
    ) -> Result<(), Stop> {
        around.open(visit.desk, planes)?;
        let desk = &*visit.desk;
        let read = |number| {
            Neighbours::read(desk, AROUND[0], number).map(|cells| Difference { cells, except: &[] })
        };
        let atlas = Atlas::on(desk, &visit.run.blocks)?;
        self.reached.start(usize::MAX);
        self.add_neighbour_planes(&atlas, around, &read)?;
        let own = read(0)?.cells;
        if !own.is_empty() {
            self.add_own_plane(&atlas, around, visit.run.layout().inner(), Some(own));
        }
        Ok(())
    }

    /// Follows the moves within the block into a plane, or else into its own `source`.
    fn add_own_plane(
        &mut self,
        atlas: &Atlas<'_>,
        around: &Neighbours,
        inner: Piece,
        plane: Option<&[u128]>,
    ) {
        let moves_inner = inner.color == around.mover;
        if moves_inner || dense::needs_empty(atlas.groups, around.mover) {
            self.find_empty(atlas, around);
        }
        let source = plane.unwrap_or(self.source);
        dense::add_loose(self.reached.cells, source, self.empty, atlas, around);
        if moves_inner {
            dense::add_inner(self.reached.cells, source, self.empty, inner, around.way);
        }
    }

    fn add_neighbour_planes<'d>(
        &mut self,
        atlas: &Atlas<'_>,
        around: &Neighbours,
        read: &dyn Fn(usize) -> Result<Difference<'d>, Stop>,
    ) -> Result<(), Stop> {
        // Mirrored neighbours are summed as they are, and the sum is turned over once.
        let mut any_image = false;
        for (number, neighbour) in around.others() {
            let source = read(number)?;
            if source.cells.is_empty() {
                continue;
            } else if neighbour.mirrored {
                if !core::mem::replace(&mut any_image, true) {
                    self.images.fill(0);
                }
                dense::add_step(self.images, source.cells, source.except);
            } else if neighbour.path.is_empty() {
                dense::add_step(self.reached.cells, source.cells, source.except);
            } else {
                self.find_empty(atlas, around);
                dense::add_path(
                    self.reached.cells,
                    resolve(source, self.source),
                    self.empty,
                    neighbour.path,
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
