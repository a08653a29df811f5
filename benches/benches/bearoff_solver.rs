//! The exact bearoff solver on one thread, beside the plain recursion that the tests check it with.
//!
//! The positions are random, but as large as the median real one with so many chequers a side. Each
//! time is that of a whole `Solver::solve`, with getting its memory and giving it back.

use std::process::ExitCode;
use std::time::Instant;

use canju::bearoff::{Board, MatchScore, Setup, Side, Solver};
use canju_benches::mib;
use canju_tests::recursion::Recursion;

/// Chequers a side, the pairs of positions that lie ahead, and how many positions to solve.
const SIZES: [(u8, u64, usize); 4] =
    [(6, 1_800, 21), (8, 310_000, 21), (10, 1_800_000, 21), (12, 25_000_000, 3)];

/// The length of the match, at 0-0 with a centred cube, and the states that the cube can reach.
const STAKES: [(&str, u16, usize); 4] =
    [("money", 0, 3), ("3 points", 3, 4), ("7 points", 7, 6), ("25 points", 25, 10)];

/// Seeded boards within 3% of a size.
fn boards(chequers: u8, pairs: u64, count: usize) -> Vec<Board> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut side = || {
        let (mut counts, highest) = ([0; 6], rng.usize(1..=6));
        (0..chequers).for_each(|_| counts[rng.usize(..highest).max(rng.usize(..highest))] += 1);
        Side::new(&counts).unwrap()
    };
    let solver = Solver::new();
    let is_near = |board: &Board| {
        solver.estimate(&(*board).into()).unwrap().pairs.abs_diff(pairs) * 100 <= 3 * pairs
    };
    std::iter::repeat_with(|| Board::new(side(), side()).unwrap())
        .filter(is_near)
        .take(count)
        .collect()
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn compare() {
    let solver = Solver::new();
    for (chequers, pairs, count) in SIZES {
        println!("{chequers} chequers a side, {pairs} pairs: the median of {count} positions");
        let boards = boards(chequers, pairs, count);
        for (name, length, states) in STAKES {
            let time = |&board: &Board| {
                let mut setup = Setup::from(board);
                setup.score = MatchScore::new(length, 0, 0);
                let (time, solution) = milliseconds(|| solver.solve(&setup).unwrap());
                (time, setup, solution.cube().no_double)
            };
            let mut runs: Vec<_> = boards.iter().map(time).collect();
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (time, setup, worth) = runs[count / 2];
            let memory = mib(solver.estimate(&setup).unwrap().memory);
            println!("  {name:<10} {states:>2} states {time:9.2} ms {memory:7.1} MiB");
            if chequers == 8 && states == 4 {
                let mut recursion = Recursion::new(&setup);
                let (slow, value) = milliseconds(|| recursion.no_double(recursion.start()));
                assert!((value - worth.match_chance.unwrap()).abs() < 1e-5, "the values differ");
                println!(
                    "  {:<20} {slow:9.2} ms, {:.0} times as long",
                    "the recursion",
                    slow / time
                );
            }
        }
    }
}

fn main() -> ExitCode {
    canju_benches::main(compare)
}
