//! A bearoff answer for people.

use canju_tables::bearoff::{Accuracy, Answer, Chances, Family, Rolls, SideAnswer};

use super::advice_text;
use super::notes::notes;
use super::numbers::{decimal, percent, signed};
use super::report::Report;

/// The characters in the longest bar of a chart.
const BAR: usize = 20;

fn source(report: &Report<'_>) -> String {
    let answer = &report.answer;
    let kind = match answer.source {
        _ if report.chances_are_solved => "solved".to_owned(),
        _ if report.has_estimated_chances() => "estimate".to_owned(),
        Some(family) => format!("{family} table"),
        None => "the game is over".to_owned(),
    };
    let exactness = match (answer.chances.exact, answer.source) {
        (true, _) => "exact",
        (_, Some(Family::TwoSided)) => "exact for the win, not for gammons",
        _ => "not exact",
    };
    format!("{kind}, {exactness}")
}

/// Whether the position came with its dice, so that the chances before the roll are past.
fn is_rolled(report: &Report<'_>) -> bool {
    report.setup.roll.is_some() && report.plays.is_some()
}

/// The answer in one line, for a batch.
pub(super) fn line(report: &Report<'_>) -> String {
    let Report { setup, answer, .. } = report;
    let chances = &answer.chances;
    let mut parts = vec![setup.board.to_string()];
    if !is_rolled(report) {
        parts.extend([
            format!("win {}", percent(chances.win)),
            format!("gammon {} / {}", percent(chances.win_gammon), percent(chances.lose_gammon)),
            format!(
                "backgammon {} / {}",
                percent(chances.win_backgammon),
                percent(chances.lose_backgammon)
            ),
            format!("({})", source(report)),
        ]);
    }
    parts.extend(advice_text::verdict(&report.cube));
    parts.extend(report.plays.as_ref().and_then(advice_text::best_play));
    parts.extend(notes(report));
    parts.join("  ")
}

/// The whole answer.
pub(super) fn page(report: &Report<'_>) -> String {
    let Report { setup, answer, .. } = report;
    let sides = [&answer.roller, &answer.opponent];
    let title = format!("{}  {}/{}", setup.board, sides[0].side, sides[1].side);
    let mut paragraphs = vec![[title].into_iter().chain(advice_text::stakes(setup)).collect()];
    if !is_rolled(report) {
        paragraphs.extend([figures(answer), chart(sides)]);
    }
    paragraphs.extend([
        advice_text::cube(&report.cube).unwrap_or_default(),
        report.plays.as_ref().map(advice_text::plays).unwrap_or_default(),
        notes(report),
    ]);
    let tables = answer.tables.iter().map(|table| {
        format!("  {} ({}): {}", table.shape(), table.format(), table.path().display())
    });
    let mut sources = vec![format!("Source: {}", source(report))];
    sources.extend(tables);
    if (report.solved || report.cube.accuracy != Accuracy::Exact) && setup.score.is_some() {
        sources.push(format!("  match equities: {}", report.question.solver.table().name()));
    }
    paragraphs.push(sources);
    let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

fn row(name: &str, [roller, opponent]: [String; 2]) -> String {
    format!("{name:<22}{roller:>10}{opponent:>12}")
}

/// Both sides' chances, under their heading.
pub(super) fn chance_rows(ours: &Chances) -> Vec<String> {
    let theirs = ours.reversed();
    vec![
        row("", ["roller", "opponent"].map(str::to_owned)),
        row("wins", [ours.win, theirs.win].map(percent)),
        row("wins a gammon", [ours.win_gammon, theirs.win_gammon].map(percent)),
        row("wins a backgammon", [ours.win_backgammon, theirs.win_backgammon].map(percent)),
        row("cubeless equity", [ours.equity(), theirs.equity()].map(signed)),
    ]
}

fn figures(answer: &Answer<'_>) -> Vec<String> {
    let both =
        |figure: &dyn Fn(&SideAnswer) -> String| [figure(&answer.roller), figure(&answer.opponent)];
    let mean = |rolls: Option<Rolls>| decimal(rolls.map(|rolls| rolls.mean));
    let any = |test: fn(&SideAnswer) -> bool| test(&answer.roller) || test(&answer.opponent);
    let mut rows = chance_rows(&answer.chances);
    rows.extend([
        row("pips", both(&|answer| answer.side.pips().to_string())),
        row("mean rolls", both(&|answer| mean(answer.bearoff))),
        row("EPC", both(&|answer| decimal(answer.epc()))),
        row("wastage", both(&|answer| decimal(answer.wastage()))),
    ]);
    if any(|answer| answer.side.can_lose_gammon()) {
        rows.push(row("rolls to save gammon", both(&|answer| mean(answer.gammon))));
    }
    if any(|answer| answer.side.can_lose_backgammon()) {
        let escape = |answer: &SideAnswer| match answer.side.can_lose_backgammon() {
            true => mean(answer.escape),
            false => "-".to_owned(),
        };
        rows.push(row("rolls to escape", both(&escape)));
    }
    rows
}

/// Both sides' rolls to bear off, without the tails that would print as 0.0%.
fn chart(sides: [&SideAnswer; 2]) -> Vec<String> {
    let columns = sides.map(|side| side.bearoff.map(|rolls| rolls.distribution.probabilities()));
    let peak = columns.iter().flatten().flatten().copied().fold(0.0, f64::max);
    let visible = |chance: &f64| *chance >= 0.0005;
    let rows = (0..32).filter_map(|rolls| {
        let chances = columns.map(|column| column.map(|chances| chances[rolls]).filter(visible));
        let [roller, opponent] = chances.map(|chance| {
            let bar = |chance: f64| "#".repeat((chance / peak * BAR as f64).round() as usize);
            chance
                .map(|chance| format!("{:5.1}% {}", 100.0 * chance, bar(chance)))
                .unwrap_or_default()
        });
        let row = format!("{rolls:>5}  {roller:<0$}{opponent}", BAR + 9);
        chances.iter().any(Option::is_some).then(|| row.trim_end().to_owned())
    });
    let heading = (peak > 0.0).then(|| format!("rolls  {:<1$}opponent", "roller", BAR + 9));
    heading.into_iter().chain(rows).collect()
}
