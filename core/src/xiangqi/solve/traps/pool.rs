//! A copy of a long list, from which gathering takes a few cells at a time.
//!
//! Any row is found in it without a search, and it is changed where it lies. It starts with one
//! [`Stretch`] for each 64 rows of the block, and then has the cells of each of the list's rows.

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::solve::list::{Entry, List};
use crate::xiangqi::solve::moves::Reached;
use crate::xiangqi::solve::shelf::{Lists, Pools};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Stop, tuned};

/// Which of 64 rows the list has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stretch {
    rows: u64,
    /// How many it has in all earlier stretches.
    before: u64,
}

impl Stretch {
    /// Where one of its rows comes in the list.
    #[inline(always)]
    fn rank(self, bit: usize) -> usize {
        self.before as usize + (self.rows & ((1 << bit) - 1)).count_ones() as usize
    }
}

fn stretches(visit: &Visit<'_>) -> usize {
    visit.run.blocks.rows().div_ceil(64)
}

/// One side's pool.
#[derive(Clone, Copy)]
pub struct Pool {
    pub shelf: Pools,
    /// The list that it is a copy of.
    pub list: Lists,
    /// A list of what counts as taken from the start, and in the end of all that has been.
    pub taken: Lists,
}

impl Pool {
    /// Takes the cells that have been reached out of the block's pool. The first call fills it.
    pub fn take<'a>(&self, visit: &mut Visit<'a>, reached: &Reached<'_>) -> Result<List<'a>, Stop> {
        let mut found = visit.new_list()?;
        let stretches = stretches(visit);
        if visit.is_empty(self.shelf)? {
            let list = visit.open(self.list)?;
            let taken = visit.open(self.taken)?;
            let pool = visit.room.take(stretches + visit.read(list)?.len())?;
            fill(pool, stretches, visit.read(list)?, visit.read(taken)?);
            take(pool, stretches, reached, &mut found);
            visit.write(self.shelf, pool)?;
        } else {
            visit.change(self.shelf, |_, pool| {
                take(pool, stretches, reached, &mut found);
                Ok(())
            })?;
        }
        Ok(found)
    }

    /// Lists all that has been taken from the block's pool.
    pub fn list_taken(&self, visit: &mut Visit<'_>) -> Result<(), Stop> {
        let pool = visit.open(self.shelf)?;
        if !pool.is_empty {
            let list = visit.open(self.list)?;
            let mut taken = visit.new_list()?;
            let rows = visit.read(list)?.iter().zip(&visit.read(pool)?[stretches(visit)..]);
            taken.make(|taken| {
                rows.for_each(|(all, left)| taken.push(all.place(), all.bits() & !left))
            });
            visit.write(self.taken, taken.entries())?;
        }
        visit.close(pool);
        Ok(())
    }
}

tuned! {
    fn fill(pool: &mut [u128], stretches: usize, list: &[Entry], taken: &[Entry]) {
        let (index, cells) = pool.split_at_mut(stretches);
        index.fill(0);
        let index = bytemuck::cast_slice_mut::<_, Stretch>(index);
        for (cells, entry) in cells.iter_mut().zip(list) {
            index[entry.place() / 64].rows |= 1 << (entry.place() % 64);
            *cells = entry.bits();
        }
        let mut before = 0;
        for stretch in index.iter_mut() {
            stretch.before = before;
            before += u64::from(stretch.rows.count_ones());
        }
        for entry in taken {
            cells[index[entry.place() / 64].rank(entry.place() % 64)] &= !entry.bits();
        }
    }
}

tuned! {
    fn take(pool: &mut [u128], stretches: usize, reached: &Reached<'_>, found: &mut List<'_>) {
        let (index, cells) = pool.split_at_mut(stretches);
        found.make(
            #[inline(always)]
            |found| {
                for (number, stretch) in bytemuck::cast_slice::<_, Stretch>(index).iter().enumerate() {
                    let mut rows = stretch.rows & reached.rows_in_stretch(number);
                    while rows != 0 {
                        let bit = rows.trailing_zeros() as usize;
                        let place = 64 * number + bit;
                        let left = &mut cells[stretch.rank(bit)];
                        found.push(place, *left & reached.cells[place]);
                        *left &= !reached.cells[place];
                        rows &= rows - 1;
                    }
                }
            },
        );
    }
}
