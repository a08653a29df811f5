//! The estimates of large races beside the truth, and beside GNU Backgammon at 2 plies, whose path is
//! `$GNUBG`. The arguments choose among `bearoffs`, `races` and `outside`.
//!
//! The truths take about a quarter of an hour and 12 GiB of memory. They are kept in the target folder.

mod bearoffs;
mod gnubg;
mod outside;
mod races;

use std::path::Path;
use std::process::ExitCode;

use canju::bearoff::Side;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What `make` gives, or gave on an earlier run.
fn kept<T: Serialize + DeserializeOwned>(name: &str, make: impl FnOnce() -> T) -> T {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.json"));
    std::fs::read(&path).ok().and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_else(
        || {
            let made = make();
            std::fs::write(&path, serde_json::to_vec(&made).unwrap()).unwrap();
            made
        },
    )
}

/// An XGID with the bottom player to roll. `rules` is its fields from the scores to the length.
fn xgid([roller, opponent]: [Side; 2], cube: &str, dice: &str, rules: &str) -> String {
    let letter = |point: usize| match (roller.counts()[point], opponent.counts()[23 - point]) {
        (0, 0) => '-',
        (0, theirs) => char::from(b'a' + theirs - 1),
        (ours, _) => char::from(b'A' + ours - 1),
    };
    format!("XGID=-{}-:{cube}:1:{dice}:{rules}:10", String::from_iter((0..24).map(letter)))
}

/// The mean, the median, the ninth decile and the largest of some numbers.
fn spread(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    let at = |tenths: usize| values[(values.len() - 1) * tenths / 10];
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    format!("mean {mean:.5}, median {:.5}, nine in ten {:.5}, worst {:.5}", at(5), at(9), at(10))
}

fn main() -> ExitCode {
    canju_benches::main(|| {
        for part in canju_benches::materials_or(&["bearoffs", "races", "outside"]) {
            match part.as_str() {
                "bearoffs" => bearoffs::compare(),
                "races" => races::compare(),
                "outside" => outside::compare(),
                other => panic!("there is no part {other}"),
            }
        }
    })
}
