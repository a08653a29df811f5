//! A table's statistics, for scripts and for people.

use serde::Serialize;

use super::line::plies;
use crate::units::HumanCount;
use crate::{Color, Counts, Material, Metric, Position, Wins};

/// The most rows of a histogram. Longer tables put several distances in a row.
const ROWS: usize = 32;
const BAR: u64 = 40;

/// What is reported of a table: its [`Stats`](crate::Stats), perhaps without the fingerprint.
pub(crate) struct Figures {
    pub material: Material,
    pub metric: Metric,
    /// With Red to move, then with Black.
    pub counts: [Counts; 2],
    pub wins: [Wins; 2],
    pub sha256: Option<String>,
}

/// What `stats --json` prints.
#[derive(Serialize)]
pub(crate) struct StatsJson<'a> {
    material: String,
    red: CountsJson,
    black: CountsJson,
    longest: Option<LongestJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<&'a str>,
    metric: String,
    longest_red: Option<LongestJson>,
    longest_black: Option<LongestJson>,
    histogram: HistogramJson<'a>,
}

#[derive(Serialize)]
struct CountsJson {
    win: u64,
    draw: u64,
    loss: u64,
}

#[derive(Serialize)]
struct LongestJson {
    plies: u32,
    fen: String,
}

#[derive(Serialize)]
struct HistogramJson<'a> {
    red: &'a [u64],
    black: &'a [u64],
}

impl<'a> StatsJson<'a> {
    pub fn new(stats: &'a Figures) -> Self {
        let counts = |turn: Color| {
            let Counts { win, draw, loss } = stats.counts[turn as usize];
            CountsJson { win, draw, loss }
        };
        let longest = |(plies, at): (u32, Position)| LongestJson { plies, fen: at.to_string() };
        let [red, black] = &stats.wins;
        Self {
            material: stats.material.to_string(),
            red: counts(Color::Red),
            black: counts(Color::Black),
            longest: Wins::longer(&stats.wins).map(longest),
            sha256: stats.sha256.as_deref(),
            metric: stats.metric.to_string(),
            longest_red: red.longest.map(longest),
            longest_black: black.longest.map(longest),
            histogram: HistogramJson { red: &red.by_plies, black: &black.by_plies },
        }
    }
}

fn counts_row(turn: Color, counts: Counts) -> String {
    let total = counts.win + counts.draw + counts.loss;
    let cell = |count: u64| {
        let share = 100.0 * count as f64 / total.max(1) as f64;
        format!("{:>15} {share:>5.1}%", HumanCount(count).to_string())
    };
    let cells = [counts.win, counts.draw, counts.loss].map(cell).concat();
    format!("{:<13}{cells}\n", format!("{turn} to move"))
}

/// The wins with the winner to move, by distance.
fn histogram(wins: &Wins) -> String {
    let odd: Vec<u64> = wins.by_plies.iter().copied().skip(1).step_by(2).collect();
    let per_row = odd.len().div_ceil(ROWS).max(1);
    let rows: Vec<(usize, u64)> = odd.chunks(per_row).map(|n| (n.len(), n.iter().sum())).collect();
    let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let row = |(number, &(distances, count)): (usize, &(usize, u64))| {
        let first = 2 * number * per_row + 1;
        let last = 2 * (number * per_row + distances) - 1;
        let range = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let bar = "#".repeat(count.saturating_mul(BAR).div_ceil(most) as usize);
        format!("{range:>9} {:>15}  {bar}", HumanCount(count).to_string()).trim_end().to_owned()
            + "\n"
    };
    rows.iter().enumerate().map(row).collect()
}

pub(crate) fn stats_text(stats: &Figures) -> String {
    let heading = ["win", "draw", "loss"].map(|name| format!("{name:>15}       ")).concat();
    let mut text = format!("{:<13}{}\n", stats.material, heading.trim_end());
    for (turn, counts) in Color::ALL.into_iter().zip(stats.counts) {
        text += &counts_row(turn, counts);
    }
    for (winner, wins) in Color::ALL.into_iter().zip(&stats.wins) {
        text += &match wins.longest {
            None => format!("\n{winner} to move never wins.\n"),
            Some((distance, position)) => format!(
                "\n{winner}'s longest win ({}): {}, {position}\n    plies       positions\n{}",
                stats.metric,
                plies(distance),
                histogram(wins)
            ),
        };
    }
    if let Some(sha256) = &stats.sha256 {
        text += &format!("\nSHA-256 of the plain form: {sha256}\n");
    }
    text
}
