//! Estimates with chequers outside the home board, in races that are small enough to solve exactly.

use canju::bearoff::{Board, Setup, Side, Solver};

use crate::spread;

const RACES: usize = 100;

fn random_side(outside: u8, highest: usize, home: u8, rng: &mut fastrand::Rng) -> Side {
    let mut counts = [0; 25];
    (0..outside).for_each(|_| counts[rng.usize(6..highest)] += 1);
    (0..home).for_each(|_| counts[rng.usize(..6)] += 1);
    Side::new(&counts).unwrap()
}

/// Compares the races that `make` gives and whose equity is one that `is_open` likes.
fn compare_kind(name: &str, mut make: impl FnMut() -> [Side; 2], is_open: impl Fn(f64) -> bool) {
    let solver = Solver::new();
    let attempt = || {
        let [roller, opponent] = make();
        let setup = Setup::from(Board::new(roller, opponent).ok()?);
        let estimate = solver.approximate(&setup, None).ok()?.cube().no_double.equity;
        let (exact, _) =
            is_open(estimate).then(|| solver.solve_if_small(&setup, false).unwrap())??;
        Some((estimate - exact.cube().no_double.equity).abs())
    };
    let errors = std::iter::repeat_with(attempt).flatten().take(RACES).collect();
    println!("{RACES} {name}\n  error of an equity: {}", spread(errors));
}

pub fn compare() {
    let rng = &mut fastrand::Rng::with_seed(27);
    let race = || [(); 2].map(|()| random_side(rng.u8(1..=3), 12, rng.u8(2..=5), rng));
    compare_kind("races with one to three chequers outside", race, |equity| equity.abs() < 0.95);
    let gammon = || {
        let outside = rng.u8(1..=3);
        [
            random_side(outside, 20, 15 - outside, rng),
            Side::new(&[rng.u8(1..=3), rng.u8(..=2), rng.u8(..=1)]).unwrap(),
        ]
    };
    compare_kind("races for the gammon", gammon, |equity| (-1.95..-1.05).contains(&equity));
}
