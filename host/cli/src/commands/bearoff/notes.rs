//! The sentences that say what limits a bearoff answer.

use canju_tables::Error;
use canju_tables::bearoff::Ban;
use canju_tables::units::BinaryBytes;

use super::report::{Report, Solving};

pub(super) fn notes(report: &Report<'_>) -> Vec<String> {
    let setup = &report.setup;
    let mut notes = Vec::new();
    if setup.crawford && !setup.is_crawford() {
        notes.push(
            "The ID says that this is the Crawford game, but nobody is one point from winning, \
             so the cube is in play."
                .to_owned(),
        );
    }
    if setup.doubled && setup.ban() == Some(Ban::Dead) {
        notes.push("A double is pending: take it, since a pass loses the match.".to_owned());
    } else if let Some(ban) = setup.ban().filter(|_| setup.doubled) {
        notes.push(format!("The ID has a double pending, but there can be none: {ban}."));
    }
    if report.solved || setup.board.is_over() {
        return notes;
    }
    if let Some(score) = setup.score {
        notes.push(format!(
            "The advice is for money play: it ignores the score, {}-{} in a match to {}.",
            score.roller, score.opponent, score.length
        ));
    }
    if report.money.is_some() && setup.board.has_gammons() {
        notes.push("The cube decision ignores gammons, which are still possible.".to_owned());
    }
    if report.money.is_some() && setup.cube_limit.is_some() && setup.ban().is_none() {
        notes.push("The cube decision ignores the cube's limit.".to_owned());
    }
    notes.extend(why_unsolved(report));
    notes
}

/// What keeps the position from being solved, where the user may have expected that.
fn why_unsolved(report: &Report<'_>) -> Option<String> {
    let Report { setup, question, .. } = report;
    let has_worths = report.plays.as_ref().is_some_and(|plays| plays.worths.is_some());
    if question.solving == Solving::Never || report.advice.is_some() || has_worths {
        return None;
    }
    match &report.obstacle {
        // Nobody expects it of a long race for money.
        Some(Error::Unsolvable(_)) if setup.score.is_none() => None,
        Some(Error::Unsolvable(reason)) => Some(format!("It cannot be solved exactly: {reason}.")),
        Some(error) => Some(format!("It was not solved: {error}.")),
        None => {
            let memory = BinaryBytes(question.solver.memory_with_excerpt(setup).ok()?);
            Some(format!("--exact solves it exactly, in up to {memory} of memory."))
        }
    }
}
