//! GNU Backgammon's numbering of the ways to put chequers on some points.
//!
//! With `S(k)` the chequers on point `k` or higher, the order is lexicographic in `S(1), S(2), …`.
//! A move lowers some of the sums and raises none, so it lowers the rank.

/// The most points that can be ranked.
pub const MAX_POINTS: usize = 23;

/// `FEWER[p][c]` ways to put fewer than `c` chequers on `p` points, or `u32::MAX` if that is less.
static FEWER: [[u32; 17]; MAX_POINTS + 1] = {
    let mut table = [[0_u32; 17]; MAX_POINTS + 1];
    let mut cell = 0;
    while cell < table.len() * 17 {
        let p = cell / 17;
        let c = cell % 17;
        table[p][c] = match (p, c) {
            (_, 0) => 0,
            (0, _) => 1,
            _ => table[p][c - 1].saturating_add(table[p - 1][c]),
        };
        cell += 1;
    }
    table
};

/// The rank of the first position with this many chequers, up to 16.
#[inline(always)]
pub fn first(points: usize, chequers: u8) -> u32 {
    FEWER[points][usize::from(chequers)]
}

/// The positions with at most this many chequers.
#[inline]
pub fn at_most(points: usize, chequers: u8) -> u32 {
    first(points, chequers + 1)
}

/// The positions with exactly this many chequers.
#[inline]
pub fn exactly(points: usize, chequers: u8) -> u32 {
    at_most(points, chequers) - first(points, chequers)
}

/// The rank of these counts among the positions on as many points.
#[inline]
pub fn rank(counts: &[u8]) -> u32 {
    let mut above = 0;
    let mut rank = 0;
    for (row, &count) in FEWER[1..].iter().zip(counts.iter().rev()) {
        above += usize::from(count);
        rank += row[above];
    }
    rank
}

/// Fills `counts` with the position that has this rank.
pub fn unrank(mut rank: u32, counts: &mut [u8]) {
    let mut above = 15;
    for place in 0..counts.len() {
        let points = counts.len() - place;
        while first(points, above) > rank {
            above -= 1;
        }
        rank -= first(points, above);
        counts[place] = above;
        if place > 0 {
            counts[place - 1] -= above;
        }
    }
}

/// Steps to the next rank.
#[inline]
pub fn advance(counts: &mut [u8]) {
    let last = counts.len() - 1;
    let gathered = core::mem::take(&mut counts[last]) + 1;
    match counts[..last].iter().rposition(|&count| count > 0) {
        Some(place) => {
            counts[place] -= 1;
            counts[place + 1] = gathered;
        }
        None => counts[0] = gathered,
    }
}
