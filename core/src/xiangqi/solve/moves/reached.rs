//! The cells of a block that moves have led to.

use crate::xiangqi::solve::list::{self, Entry, List};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::Stop;

/// A plane that is being filled. It may also hold cells that are no position.
///
/// If only a few rows will be reached, it is not worth emptying and searching the whole plane. It
/// is then *sparse*: a mark says which rows have been written, and the others mean nothing.
pub struct Reached<'a> {
    pub cells: &'a mut [u128],
    marks: &'a mut [u64],
    is_sparse: bool,
}

impl<'a> Reached<'a> {
    /// Takes room from a visit. The plane starts with any contents.
    pub fn new(visit: &mut Visit<'a>) -> Result<Self, Stop> {
        let marks = visit.room.take(visit.run.blocks.rows().div_ceil(64))?;
        Ok(Self { cells: visit.new_plane()?, marks, is_sparse: false })
    }

    /// Empties it, for about so many additions.
    pub fn start(&mut self, additions: usize) {
        self.is_sparse = additions.saturating_mul(2) < self.cells.len();
        if self.is_sparse { self.marks.fill(0) } else { self.cells.fill(0) }
    }

    #[inline(always)]
    pub fn add(&mut self, place: usize, cells: u128) {
        if self.is_sparse {
            let marks = &mut self.marks[place / 64];
            let is_marked = *marks >> (place % 64) & 1;
            *marks |= 1 << (place % 64);
            self.cells[place] = self.cells[place] & u128::from(is_marked).wrapping_neg() | cells;
        } else {
            self.cells[place] |= cells;
        }
    }

    /// A bit for each of 64 rows whose cells mean something.
    #[inline(always)]
    pub fn rows_in_stretch(&self, number: usize) -> u64 {
        if self.is_sparse { self.marks[number] } else { u64::MAX }
    }

    /// Visits the marked rows, in ascending order.
    #[inline(always)]
    fn each_marked(&self, mut visit: impl FnMut(usize, u128)) {
        for (word, mut marks) in self.marks.iter().copied().enumerate() {
            while marks != 0 {
                let place = 64 * word + marks.trailing_zeros() as usize;
                visit(place, self.cells[place]);
                marks &= marks - 1;
            }
        }
    }

    /// Makes `found` the cells that are in a plane too.
    pub fn select_in_plane(&self, plane: &[u128], found: &mut List<'_>) {
        if !self.is_sparse || plane.is_empty() {
            return found.intersect(self.cells, plane);
        }
        found
            .make(|maker| self.each_marked(|place, cells| maker.push(place, cells & plane[place])));
    }

    /// Divides a list's cells into those that have been reached, and the others.
    pub fn split_list(&self, list: &[Entry], inside: &mut List<'_>, outside: &mut List<'_>) {
        self.select_in_list(list, inside);
        if self.is_sparse {
            outside.subtract(list, inside.entries());
        } else {
            outside.keep_outside(list, self.cells);
        }
    }

    /// Makes `found` the cells that are in a list too.
    pub fn select_in_list(&self, mut among: &[Entry], found: &mut List<'_>) {
        if !self.is_sparse {
            return found.keep_in(among, self.cells);
        }
        let marked: u32 = self.marks.iter().map(|marks| marks.count_ones()).sum();
        found.make(|maker| {
            if among.len() < 8 * marked as usize {
                for entry in among {
                    let place = entry.place();
                    let is_marked = u128::from(self.marks[place / 64] >> (place % 64) & 1);
                    maker.push(place, entry.bits() & self.cells[place] & is_marked.wrapping_neg());
                }
            } else {
                self.each_marked(|place, cells| {
                    among = &among[list::count_before(among, place)..];
                    maker.push(place, cells & list::first_if_at(among, place));
                });
            }
        });
    }
}
