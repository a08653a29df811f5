//! Bearoffs of 11 to 15 chequers a side with a close cube, judged by the exact solver.
//!
//! One solve of a large bearoff holds every position ahead of it, so the cases are drawn from those.

use std::ops::ControlFlow;
use std::time::Instant;

use canju::bearoff::{Board, Offer, Reply, Roll, Setup, Side, Solver};
use canju_core::bearoff::met::MatchEquities;
use canju_core::bearoff::solver::{Problem, Stakes};
use serde::{Deserialize, Serialize};

use crate::{gnubg, kept, spread, xgid};

/// Both sides of the large bearoff.
const START: [u8; 6] = [2, 2, 2, 3, 3, 3];
/// The cube's value and owner, and the scores, the rules and the length; each with its cases.
const STAKES: [(&str, &str, usize); 4] = [
    ("0:0", "0:0:0:0", 400),
    ("0:0", "3:1:0:5", 200),
    ("0:0", "1:2:0:5", 200),
    ("1:1", "0:2:0:7", 200),
];
/// A cube is close if doubling, or taking, changes the equity by less than this.
const CLOSE: f64 = 0.08;

#[derive(Serialize, Deserialize)]
struct Case {
    id: String,
    no_double: f64,
    double_take: f64,
    /// The same position with dice, and each play's chequers afterwards and its equity.
    rolled_id: String,
    plays: Vec<([u8; 25], f64)>,
}

fn random_side(rng: &mut fastrand::Rng) -> Side {
    let mut counts = [0; 6];
    (0..rng.u8(11..=15)).for_each(|_| counts[rng.usize(..6)] += 1);
    Side::new(&counts).unwrap()
}

fn cases() -> Vec<Case> {
    let (rng, mut cases) = (&mut fastrand::Rng::with_seed(27), Vec::new());
    for (cube, rules, count) in STAKES {
        let start: Setup =
            xgid([Side::new(&START).unwrap(); 2], cube, "00", rules).parse().unwrap();
        let stakes = Stakes::new(&start, &MatchEquities::KAZAROSS_XG2).unwrap();
        let problem = Problem::new(&start.board, stakes).unwrap();
        let mut memory = vec![0; problem.memory() as usize];
        let solved = problem.solve(&mut memory, |_| ControlFlow::Continue(())).unwrap();
        let attempt = || {
            let sides = [random_side(rng), random_side(rng)];
            let board = Board::new(sides[0], sides[1]).unwrap();
            let (advice, worth) = solved.later(&board)?;
            let (no_double, double_take) = (advice.no_double.equity, advice.double_take?.equity);
            let roll = Roll::new(rng.u8(1..=6), rng.u8(1..=6))?;
            let mut plays = Vec::new();
            sides[0].for_each_play(roll, |play| {
                plays.push((*play.after().counts(), worth(play).unwrap().equity))
            });
            let [id, rolled_id] =
                ["00".to_owned(), roll.to_string()].map(|dice| xgid(sides, cube, &dice, rules));
            let is_close = (double_take - no_double).abs().min((double_take - 1.0).abs()) < CLOSE;
            is_close.then_some(Case { id, no_double, double_take, rolled_id, plays })
        };
        cases.extend(std::iter::repeat_with(attempt).flatten().take(count));
    }
    cases
}

/// Whether to double and to take, and the chequers after the best play.
type Verdict = (bool, bool, [u8; 25]);

fn report(name: &str, cases: &[Case], verdicts: &[Verdict]) {
    let (mut cubes, mut plays) = (Vec::new(), Vec::new());
    for (case, &(doubles, takes, after)) in cases.iter().zip(verdicts) {
        let doubled = case.double_take.min(1.0);
        let offer = doubled.max(case.no_double) - if doubles { doubled } else { case.no_double };
        cubes.push(offer + if takes { case.double_take } else { 1.0 } - doubled);
        let best = case.plays.iter().map(|play| play.1).fold(f64::MIN, f64::max);
        plays.push(best - case.plays.iter().find(|play| play.0 == after).unwrap().1);
    }
    let total = |losses: &[f64]| {
        format!(
            "{:.5} on {}",
            losses.iter().sum::<f64>(),
            losses.iter().filter(|&&it| it > 2e-6).count()
        )
    };
    println!("  {name} gives up {} cubes, and {} plays", total(&cubes), total(&plays));
}

/// The chequers after a play as gnubg writes it: `6/off(2) 5/1`.
fn after_play(mut counts: [u8; 25], play: &str) -> [u8; 25] {
    for (from, rest) in play.split_whitespace().filter_map(|word| word.split_once('/')) {
        let (to, times) =
            rest.split_once('(').map_or((rest, 1), |(to, times)| (to, times[..1].parse().unwrap()));
        counts[from.parse::<usize>().unwrap() - 1] -= times;
        to.parse::<usize>().into_iter().for_each(|to| counts[to - 1] += times);
    }
    counts
}

fn gnubgs_verdicts(cases: &[Case]) -> Option<Vec<Verdict>> {
    let hints = cases
        .iter()
        .map(|case| format!("set xgid {}\nhint\nset xgid {}\nhint 1\n", case.id, case.rolled_id));
    let printed = gnubg::ask(&hints.collect::<String>())?;
    let cubes = gnubg::lines_after(&printed, "Proper cube action: ", cases.len());
    let plays = gnubg::lines_after(&printed, "1. Cubeful", cases.len());
    let verdict = |((case, cube), play): ((&Case, &str), &str)| {
        let start = *case.id.parse::<Setup>().unwrap().board.roller().counts();
        (
            !cube.starts_with("No ") && !cube.starts_with("Too "),
            !cube.contains("pass"),
            after_play(start, play),
        )
    };
    Some(cases.iter().zip(cubes).zip(plays).map(verdict).collect())
}

pub fn compare() {
    let cases = kept("bearoffs", cases);
    println!("{} bearoffs", cases.len());
    let (mut verdicts, mut errors, mut times) = (Vec::new(), Vec::new(), Vec::new());
    for case in &cases {
        let mut estimate = |id: &str| {
            let (setup, start) = (id.parse::<Setup>().unwrap(), Instant::now());
            let solution = Solver::new().approximate(&setup, setup.roll).unwrap();
            times.push(start.elapsed().as_secs_f64());
            (*solution.cube(), setup.roll.map(|roll| *solution.plays(roll)[0].0.after().counts()))
        };
        let ((cube, _), (_, after)) = (estimate(&case.id), estimate(&case.rolled_id));
        errors.extend(
            [
                cube.no_double.equity - case.no_double,
                cube.double_take.unwrap().equity - case.double_take,
            ]
            .map(f64::abs),
        );
        verdicts.push((
            cube.offer() == Offer::Double,
            cube.reply() != Some(Reply::Pass),
            after.unwrap(),
        ));
    }
    println!("  seconds: {}\n  error of an equity: {}", spread(times), spread(errors));
    report("canju", &cases, &verdicts);
    if let Some(verdicts) = gnubgs_verdicts(&cases) {
        report("gnubg", &cases, &verdicts);
    }
}
