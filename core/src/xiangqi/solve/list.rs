//! Sparse sets of positions: the rows of a block that have any, in ascending order.

use bytemuck::{Pod, Zeroable, cast_slice};
use wide::u8x16;

use crate::xiangqi::Squares;
use crate::xiangqi::work::tuned;

/// Some cells of one row, with the row's place in its block in the top 32 bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Entry(u128);

impl Entry {
    #[inline(always)]
    pub fn new(place: usize, cells: u128) -> Self {
        Self((place as u128) << 96 | cells)
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        (self.0 >> 96) as usize
    }

    #[inline(always)]
    pub fn bits(self) -> u128 {
        self.0 & Squares::ALL.0
    }

    #[inline(always)]
    pub fn cells(self) -> Squares {
        Squares(self.bits())
    }
}

/// A list that is being made, in room for one entry more than a block has rows.
pub struct List<'a> {
    entries: &'a mut [Entry],
    len: usize,
}

impl<'a> List<'a> {
    pub fn new(entries: &'a mut [Entry]) -> Self {
        Self { entries, len: 0 }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries[..self.len]
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Makes it the rows that `fill` pushes.
    #[inline(always)]
    pub fn make(&mut self, fill: impl FnOnce(&mut List<'_>)) {
        // A list of its own keeps the length in a register.
        let mut maker = List::new(self.entries);
        fill(&mut maker);
        self.len = maker.len;
    }

    /// Adds a row that comes after all that it has, if that has any cells. Which have cannot be
    /// predicted, so each is written, and then counted or not.
    #[inline(always)]
    pub fn push(&mut self, place: usize, cells: u128) {
        self.entries[self.len] = Entry::new(place, cells);
        self.len += usize::from(cells != 0);
    }

    /// Keeps the rows that pass a test, again with no branch.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(Entry) -> bool) {
        let entries = &mut self.entries[..self.len];
        let mut kept = 0;
        for number in 0..entries.len() {
            entries[kept] = entries[number];
            kept += usize::from(keep(entries[number]));
        }
        self.len = kept;
    }

    #[inline(always)]
    fn extend(&mut self, entries: &[Entry]) {
        self.entries[self.len..][..entries.len()].copy_from_slice(entries);
        self.len += entries.len();
    }

    /// Makes it the cells of `list` that are in `plane`, which may have no rows.
    pub fn keep_in(&mut self, list: &[Entry], plane: &[u128]) {
        let list = if plane.is_empty() { &[] } else { list };
        self.make(|kept| {
            list.iter()
                .for_each(|entry| kept.push(entry.place(), entry.bits() & plane[entry.place()]))
        });
    }

    /// The same, if all of `list` was in `plane` until the cells of `gone` were taken from that.
    pub fn keep_in_after(&mut self, list: &[Entry], plane: &[u128], gone: &[Entry]) {
        if list.len() > 32 * gone.len() {
            self.subtract(list, gone);
        } else {
            self.keep_in(list, plane);
        }
    }

    /// Makes it the cells of `list` that are not in `plane`.
    pub fn keep_outside(&mut self, list: &[Entry], plane: &[u128]) {
        self.make(|kept| {
            list.iter()
                .for_each(|entry| kept.push(entry.place(), entry.bits() & !plane[entry.place()]))
        });
    }

    /// Makes it the cells that two planes share.
    pub fn intersect(&mut self, a: &[u128], b: &[u128]) {
        self.len = intersect(self.entries, a, b, 0);
    }

    /// Makes it the cells of one plane that are not in another.
    pub fn subtract_planes(&mut self, a: &[u128], b: &[u128]) {
        self.len = intersect(self.entries, a, b, u128::MAX);
    }

    /// Makes it the cells of `a` that are not in `b`.
    pub fn subtract(&mut self, a: &[Entry], mut b: &[Entry]) {
        if is_far_longer(a, b) {
            self.patch(a, b, |cells, taken| cells & !taken);
        } else if is_far_longer(b, a) {
            self.make(|left| {
                for entry in a {
                    b = &b[count_before(b, entry.place())..];
                    left.push(entry.place(), entry.bits() & !first_if_at(b, entry.place()));
                }
            });
        } else {
            self.merge(a, b, |cells, taken| cells & !taken);
        }
    }

    /// Makes it the cells of either list.
    pub fn unite(&mut self, a: &[Entry], b: &[Entry]) {
        let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
        if is_far_longer(long, short) {
            self.patch(long, short, |a, b| a | b);
        } else {
            self.merge(long, short, |a, b| a | b);
        }
    }

    /// Combines two lists row by row, with no branch that depends on their places.
    #[inline(always)]
    fn merge(&mut self, a: &[Entry], b: &[Entry], combine: impl Fn(u128, u128) -> u128) {
        self.make(|merged| {
            let mut in_a = 0;
            let mut in_b = 0;
            while let (Some(x), Some(y)) = (a.get(in_a), b.get(in_b)) {
                let takes_a = x.place() <= y.place();
                let takes_b = y.place() <= x.place();
                let from_a = x.bits() & u128::from(takes_a).wrapping_neg();
                let from_b = y.bits() & u128::from(takes_b).wrapping_neg();
                merged.push(x.place().min(y.place()), combine(from_a, from_b));
                in_a += usize::from(takes_a);
                in_b += usize::from(takes_b);
            }
            merged.extend(&a[in_a..]);
            b[in_b..].iter().for_each(|y| merged.push(y.place(), combine(0, y.bits())));
        });
    }

    /// The same, by copying the stretches of `long` that lie between the rows of `short`.
    #[inline(always)]
    fn patch(&mut self, mut long: &[Entry], short: &[Entry], combine: impl Fn(u128, u128) -> u128) {
        self.make(|patched| {
            for entry in short {
                let (before, rest) = long.split_at(count_before(long, entry.place()));
                let cells = first_if_at(rest, entry.place());
                patched.extend(before);
                patched.push(entry.place(), combine(cells, entry.bits()));
                long = &rest[usize::from(cells != 0)..];
            }
            patched.extend(long);
        });
    }
}

/// Whether it is quicker to search one list for each row of the other than to go through both.
fn is_far_longer(long: &[Entry], short: &[Entry]) -> bool {
    long.len() > 5 * short.len()
}

/// How many of a list's rows come before a place.
#[inline(always)]
pub fn count_before(list: &[Entry], place: usize) -> usize {
    // No two rows share a place, so there cannot be more of them than places.
    let most = list.first().map_or(0, |first| place.saturating_sub(first.place()));
    list[..most.min(list.len())].partition_point(|entry| entry.place() < place)
}

/// The cells of a list's first row if that has this place, and else none.
#[inline(always)]
pub fn first_if_at(list: &[Entry], place: usize) -> u128 {
    list.first().filter(|entry| entry.place() == place).map_or(0, |entry| entry.bits())
}

tuned! {
    /// Lists the cells of `a` that are in `b`, or with all bits of `flipped` set, not in `b`.
    fn intersect(entries: &mut [Entry], a: &[u128], b: &[u128], flipped: u128) -> usize {
        const STRETCH: usize = 64;
        let flip = flipped as u64;
        let mut len = 0;
        for (number, (a, b)) in a.chunks(STRETCH).zip(b.chunks(STRETCH)).enumerate() {
            // Vectors find the rows that have any cell, and only those are copied.
            let mut flags = [0_u8; STRETCH];
            let words = cast_slice::<_, [u64; 2]>(a).iter().zip(cast_slice::<_, [u64; 2]>(b));
            for (flag, (a, b)) in flags.iter_mut().zip(words) {
                *flag = u8::from(a[0] & (b[0] ^ flip) | a[1] & (b[1] ^ flip) != 0).wrapping_neg();
            }
            let quarters = bytemuck::cast::<_, [u8x16; 4]>(flags).map(u8x16::to_bitmask);
            let mut rows = quarters.iter().rev().fold(0, |rows, &bits| rows << 16 | u64::from(bits));
            while rows != 0 {
                let row = rows.trailing_zeros() as usize;
                entries[len] = Entry::new(number * STRETCH + row, a[row] & (b[row] ^ flipped));
                len += 1;
                rows &= rows - 1;
            }
        }
        len
    }
}

/// Adds a list to a plane.
pub fn add(plane: &mut [u128], list: &[Entry]) {
    list.iter().for_each(|entry| plane[entry.place()] |= entry.bits());
}

/// Takes a list from a plane.
pub fn remove(plane: &mut [u128], list: &[Entry]) {
    list.iter().for_each(|entry| plane[entry.place()] &= !entry.bits());
}

/// Empties the rows of a plane that a list has. The others may be emptied too.
pub fn clear_rows(plane: &mut [u128], list: &[Entry]) {
    if list.len() > plane.len() / 4 {
        plane.fill(0);
    } else {
        list.iter().for_each(|entry| plane[entry.place()] = 0);
    }
}
