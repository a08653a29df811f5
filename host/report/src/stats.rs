//! A table's statistics, for scripts and for people.

use canju_tables::units::HumanCount;
use canju_tables::{Color, Counts, Material, Metric, Position, Wins};
use canju_text::language::plies;
use serde::Serialize;

/// The most rows of a histogram. Longer tables put several distances in a row.
const ROWS: usize = 32;
const BAR: u64 = 40;

/// What is reported of a table: its [`Stats`](canju_tables::Stats), perhaps without the fingerprint.
pub struct Figures {
    /// The table.
    pub material: Material,
    /// `None` for results alone.
    pub metric: Option<Metric>,
    /// With Red to move, then with Black.
    pub counts: [Counts; 2],
    /// Red's and Black's, if there is a metric.
    pub wins: Option<[Wins; 2]>,
    /// See [`Census::chessdb`](canju_tables::Census::chessdb).
    pub chessdb: Option<Counts>,
    /// The fingerprint, if it was computed.
    pub sha256: Option<String>,
}

/// What `stats --json` prints.
#[derive(Serialize)]
pub struct StatsJson<'a> {
    material: String,
    red: CountsJson,
    black: CountsJson,
    longest: Option<LongestJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<&'a str>,
    metric: String,
    longest_red: Option<LongestJson>,
    longest_black: Option<LongestJson>,
    histogram: Option<HistogramJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chessdb: Option<CountsJson>,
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
    /// The object for these figures.
    pub fn new(stats: &'a Figures) -> Self {
        let counts = |Counts { win, draw, loss }| CountsJson { win, draw, loss };
        let longest = |(plies, at): (u32, Position)| LongestJson { plies, fen: at.to_string() };
        let wins = stats.wins.as_ref();
        Self {
            material: stats.material.to_string(),
            red: counts(stats.counts[0]),
            black: counts(stats.counts[1]),
            longest: wins.and_then(Wins::longer).map(longest),
            sha256: stats.sha256.as_deref(),
            metric: stats.metric.map_or("wdl".into(), |metric| metric.to_string()),
            longest_red: wins.and_then(|[red, _]| red.longest).map(longest),
            longest_black: wins.and_then(|[_, black]| black.longest).map(longest),
            histogram: wins
                .map(|[red, black]| HistogramJson { red: &red.by_plies, black: &black.by_plies }),
            chessdb: stats.chessdb.map(counts),
        }
    }
}

fn counts_row(name: &str, counts: Counts) -> String {
    let total = counts.win + counts.draw + counts.loss;
    let cell = |count: u64| {
        let share = 100.0 * count as f64 / total.max(1) as f64;
        format!("{:>15} {share:>5.1}%", HumanCount(count).to_string())
    };
    let cells = [counts.win, counts.draw, counts.loss].map(cell).concat();
    format!("{name:<13}{cells}\n")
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

/// Each side's longest win and histogram.
fn wins_text(metric: Metric, wins: &[Wins; 2]) -> String {
    let mut text = String::new();
    for (winner, wins) in Color::ALL.into_iter().zip(wins) {
        text += &match wins.longest {
            None => format!("\n{winner} to move never wins.\n"),
            Some((distance, position)) => format!(
                "\n{winner}'s longest win ({metric}): {}, {position}\n    plies       positions\n{}",
                plies(distance),
                histogram(wins)
            ),
        };
    }
    text
}

/// What `stats` prints for people.
pub fn stats_text(stats: &Figures) -> String {
    let heading = ["win", "draw", "loss"].map(|name| format!("{name:>15}       ")).concat();
    let mut text = format!("{:<13}{}\n", stats.material, heading.trim_end());
    for (turn, counts) in Color::ALL.into_iter().zip(stats.counts) {
        text += &counts_row(&format!("{turn} to move"), counts);
    }
    if let Some(counts) = stats.chessdb {
        text += &counts_row("as chessdb", counts);
    }
    match stats.metric.zip(stats.wins.as_ref()) {
        Some((metric, wins)) => text += &wins_text(metric, wins),
        None => text += "\nThese are results alone, with no distances.\n",
    }
    if let Some(sha256) = &stats.sha256 {
        text += &format!("\nSHA-256 of the plain form: {sha256}\n");
    }
    text
}
