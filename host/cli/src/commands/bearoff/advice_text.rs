//! The cube decision and the plays of a bearoff answer, for people.

use canju_tables::bearoff::{Accuracy, Chance, CubeAdvice, CubeOwner, Reply, Setup, Worth};

use super::decision::Decision;
use super::numbers::{decimal, percent, signed};
use super::report::Plays;

/// What the game is played for, unless that is money with no special rule.
pub(super) fn stakes(setup: &Setup) -> Option<String> {
    let mut parts = vec![setup.score.map_or("Money play".to_owned(), |score| {
        format!("{}-{} in a match to {}", score.roller, score.opponent, score.length)
    })];
    let is_match_point = setup.score.is_some_and(|score| score.away().contains(&1));
    let is_one_point = setup.score.is_some_and(|score| score.length == 1);
    let rules = [
        (setup.is_crawford(), "Crawford game".to_owned()),
        (is_match_point && !is_one_point && !setup.is_crawford(), "post-Crawford".to_owned()),
        (setup.jacoby, "Jacoby rule".to_owned()),
        (setup.beavers, "beavers".to_owned()),
        (setup.cube_value > 1, format!("cube at {}, {}", setup.cube_value, place(setup))),
    ];
    parts.extend(rules.into_iter().filter_map(|(applies, words)| applies.then_some(words)));
    parts.extend(setup.cube_limit.map(|limit| format!("cube limit {limit}")));
    (parts.len() > 1 || setup.score.is_some()).then(|| parts.join("; "))
}

fn place(setup: &Setup) -> &'static str {
    match setup.cube {
        CubeOwner::Centred => "centred",
        CubeOwner::Roller => "the roller's",
        CubeOwner::Opponent => "the opponent's",
    }
}

/// What the cube decision holds for, and the decision.
fn decision(cube: &Decision) -> Option<(&'static str, String)> {
    let setup = &cube.setup;
    if setup.roll.is_some() || setup.board.is_over() {
        return None;
    }
    let play = if setup.score.is_some() { "match play" } else { "money play" };
    Some(match (setup.ban(), cube.advice) {
        (Some(ban), _) => (play, format!("cannot double ({ban})")),
        (None, Some(advice)) => (play, advice.to_string()),
        (None, None) => ("money play", cube.money?.decision(setup.cube)?.action.to_string()),
    })
}

/// The cube decision in a few words.
pub(super) fn verdict(cube: &Decision) -> Option<String> {
    let (play, decision) = decision(cube)?;
    Some(format!(
        "{play}: {decision} ({})",
        if cube.setup.ban().is_some() { "exact" } else { exactness(cube) }
    ))
}

fn exactness(cube: &Decision) -> &'static str {
    match (cube.advice, cube.accuracy) {
        (None, _) => "not exact",
        (_, Accuracy::Exact) => "exact",
        _ => "estimate",
    }
}

fn match_percent(worth: Worth) -> String {
    worth.match_chance.map(|chance| format!("{:.4}%", 100.0 * chance)).unwrap_or_default()
}

pub(super) fn cube(cube: &Decision) -> Option<Vec<String>> {
    let setup = &cube.setup;
    let (play, decision) = decision(cube)?;
    let mut lines = vec![format!("Cube ({}, {play}): {decision}", place(setup))];
    if let Some(advice) = &cube.advice {
        lines.extend(
            advice
                .reply()
                .filter(|_| setup.doubled)
                .map(|reply| format!("  The roller has doubled, and the opponent should {reply}.")),
        );
        lines.extend(outcomes(advice, exactness(cube)));
        lines.extend(errors(advice));
    } else if setup.ban().is_none() {
        let money = cube.money?.decision(setup.cube)?;
        lines.push(format!("  {:<18}{:>8}", "not exact", "equity"));
        let rows = [
            ("no double", money.no_double),
            ("double, take", money.double_take),
            ("double, pass", 1.0),
        ];
        lines.extend(rows.map(|(name, equity)| format!("  {name:<18}{equity:>+8.4}")));
    }
    Some(lines)
}

fn double(advice: &CubeAdvice) -> &'static str {
    if advice.redouble { "redouble" } else { "double" }
}

const REPLIES: [Reply; 3] = [Reply::Take, Reply::Pass, Reply::Beaver];

/// What the roller has in each case.
fn outcomes(advice: &CubeAdvice, exactness: &str) -> Vec<String> {
    let row = |name: &str, equity: &str, chance: &str| {
        format!("  {name:<18}{equity:>8}{chance:>12}").trim_end().to_owned()
    };
    let figures =
        |name: String, worth: Worth| row(&name, &signed(Some(worth.equity)), &match_percent(worth));
    let double = double(advice);
    let is_match = advice.no_double.match_chance.is_some();
    let mut lines = vec![
        row(exactness, "equity", if is_match { "wins match" } else { "" }),
        figures(format!("no {double}"), advice.no_double),
    ];
    let doubled = |reply| Some(figures(format!("{double}, {reply}"), advice.after(reply)?));
    lines.extend(REPLIES.into_iter().filter_map(doubled));
    lines
}

/// What each wrong choice costs the side that makes it.
fn errors(advice: &CubeAdvice) -> Option<String> {
    let double = double(advice);
    let offers = [(format!("no {double}"), false), (double.to_owned(), true)]
        .map(|(name, doubles)| (name, advice.offer_error(doubles)));
    let replies = REPLIES.map(|reply| (reply.to_string(), advice.reply_error(reply)));
    let costs: Vec<_> = (offers.into_iter().chain(replies))
        .filter_map(|(name, error)| Some(format!("{name} {:.4}", error.filter(|&e| e > 0.0)?)))
        .collect();
    (!costs.is_empty()).then(|| format!("  Errors: {}", costs.join(", ")))
}

fn criterion(plays: &Plays) -> String {
    match plays.by_worth {
        true if plays.accuracy == Accuracy::Exact => "exact cubeful equity".to_owned(),
        true => "estimated cubeful equity".to_owned(),
        false => plays.ranking.criterion.to_string(),
    }
}

/// The best play in a few words.
pub(super) fn best_play(plays: &Plays) -> Option<String> {
    let best = plays.ranking.plays.first()?;
    let exactness = if plays.by_worth || best.chances.exact { "" } else { ", not exact" };
    let (roll, play) = (plays.ranking.roll, best.play.notation());
    Some(format!("{roll}: {play} (by {}{exactness})", criterion(plays)))
}

pub(super) fn plays(plays: &Plays) -> Vec<String> {
    let ranking = &plays.ranking;
    let first = plays.worth(0).map(|(worth, _)| worth);
    let is_match = first.is_some_and(|worth| worth.match_chance.is_some());
    let risks_backgammon =
        ranking.plays.iter().any(|it| it.chances.lose_backgammon != Some(Chance::ZERO));
    let columns = [
        ("cubeful", 8, first.is_some()),
        ("error", 8, first.is_some()),
        ("wins match", 12, is_match),
        (if first.is_some() { "cubeless" } else { "equity" }, 10, !is_match),
        ("win", 11, true),
        ("lose gammon", 13, true),
        ("lose bg", 12, first.is_none() || risks_backgammon),
        ("rolls", 9, true),
    ];
    let row = |place: &str, play: &str, cells: [String; 8]| {
        let shown = columns.iter().zip(cells).filter(|((.., shown), _)| *shown);
        let cells: String = shown.map(|((_, width, _), cell)| format!("{cell:>width$}")).collect();
        format!("{place:>3} {play:<22}{cells}")
    };
    let mut lines = vec![
        format!("Plays of {}, best first by {}:", ranking.roll, criterion(plays)),
        row("", "play", columns.map(|(heading, ..)| heading.to_owned())),
    ];
    lines.extend(ranking.plays.iter().enumerate().map(|(place, ranked)| {
        let chances = &ranked.chances;
        let (worth, error) = plays.worth(place).unzip();
        let cells = [
            signed(worth.map(|worth| worth.equity)),
            error
                .filter(|_| place > 0 || !plays.by_worth)
                .map(|error| format!("{error:.4}"))
                .unwrap_or_default(),
            worth.map(match_percent).unwrap_or_default(),
            signed(chances.equity()),
            percent(chances.win),
            percent(chances.lose_gammon),
            percent(chances.lose_backgammon),
            decimal(ranked.after.bearoff.map(|rolls| rolls.mean)),
        ];
        row(&format!("{}.", place + 1), &ranked.play.notation().to_string(), cells)
    }));
    lines
}
