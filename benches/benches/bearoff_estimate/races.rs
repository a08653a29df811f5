//! Races of 60 to 120 pips a side, judged by GNU Backgammon's rollouts.

use std::time::Instant;

use canju::bearoff::{Extras, Setup, Side, Solver, Tables};

use crate::{gnubg, kept, spread, xgid};

const RACES: usize = 200;
const ROLLOUTS: &str = "set rollout trials 432\nset rollout cubeful off\nset rollout varredn on\n\
    set rollout seed 27\nset rollout truncation enable off\nset rollout bearofftruncation onesided on\n\
    set rollout chequerplay plies 0\nset rollout cubedecision plies 0\n";

/// Fifteen chequers up to a point. Most of those that are home are on the high points.
fn random_side(highest: usize, rng: &mut fastrand::Rng) -> Side {
    let (mut counts, outside) = ([0; 25], rng.u8(1..10));
    (0..outside).for_each(|_| counts[rng.usize(6..highest)] += 1);
    (outside..15).for_each(|_| counts[rng.usize(..6).max(rng.usize(..6))] += 1);
    Side::new(&counts).unwrap()
}

fn races() -> Vec<String> {
    let rng = &mut fastrand::Rng::with_seed(27);
    let attempt = || {
        let highest = rng.usize(8..=16);
        let sides = [random_side(highest, rng), random_side(24 - highest, rng)];
        let [ours, theirs] = sides.map(|side| side.pips());
        let is_wanted = [ours, theirs].iter().all(|pips| (60..=120).contains(pips))
            && ours.abs_diff(theirs) < 15;
        is_wanted.then(|| xgid(sides, "0:0", "00", "0:0:0:0"))
    };
    std::iter::repeat_with(attempt).flatten().take(RACES).collect()
}

/// The first number after each of some labels that gnubg prints when it is given a command for each race.
fn chances(races: &[String], settings: &str, command: &str, label: &str) -> Option<Vec<f64>> {
    let commands: String = races.iter().map(|id| format!("set xgid {id}\n{command}\n")).collect();
    let printed = gnubg::ask(&format!("{settings}{commands}"))?;
    let first_number =
        |text: &str| text.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
    let chances: Vec<_> = printed.split(label).skip(1).map(first_number).collect();
    assert_eq!(chances.len(), races.len(), "{label}");
    Some(chances)
}

pub fn compare() {
    println!("{RACES} races");
    let (races, folder) = (races(), tempfile::tempdir().unwrap());
    let Some(gnubgs) = chances(&races, "", "eval", " 2 ply:") else { return };
    let truths = kept("rollouts", || {
        chances(&races, ROLLOUTS, "rollout", "Printing final results.").unwrap()
    });
    let (tables, mut times) = (Tables::open_dir(folder.path()).unwrap(), Vec::new());
    let estimate = |id: &String| {
        let (setup, start) = (id.parse::<Setup>().unwrap(), Instant::now());
        let guesses = tables.guesses(&setup.board, None).unwrap();
        let answer = tables
            .probe_with_extras(&setup.board, Extras { solved: None, guessed: Some(&guesses) });
        Solver::new().approximate(&setup, None).unwrap();
        times.push(start.elapsed().as_secs_f64());
        answer.unwrap().chances.win.unwrap().to_f64()
    };
    let ours: Vec<_> = races.iter().map(estimate).collect();
    println!("  seconds for the chances and the cube: {}", spread(times));
    for (name, chances) in [("canju", ours), ("gnubg", gnubgs)] {
        let errors =
            chances.iter().zip(&truths).map(|(chance, truth)| 100.0 * (chance - truth).abs());
        println!("  {name} is off by these percentage points: {}", spread(errors.collect()));
    }
}
