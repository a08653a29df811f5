//! The sentences that say what limits a bearoff answer.

use canju_tables::Error;
use canju_tables::bearoff::Ban;
use canju_tables::units::BinaryBytes;

use super::decision::usual_error;
use super::report::Report;

/// How far nine in ten estimates of the chance of winning are off at most. docs/bearoff-advice.md has
/// the measurement.
const USUAL_CHANCE_ERROR: f64 = 0.25;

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
    if report.has_estimated_chances() {
        notes.push(format!(
            "The chances are estimates, usually within {USUAL_CHANCE_ERROR} percentage points."
        ));
    }
    if let Some(error) = usual_error(report.cube.accuracy) {
        notes.push(format!("The equities with the cube are estimates, usually within {error}."));
        notes.extend(why_unsolved(report));
        return notes;
    }
    if let Some(score) = setup.score {
        notes.push(format!(
            "The advice is for money play: it ignores the score, {}-{} in a match to {}.",
            score.roller, score.opponent, score.length
        ));
    }
    if report.cube.money.is_some() && setup.board.has_gammons() {
        notes.push("The cube decision ignores gammons, which are still possible.".to_owned());
    }
    if report.cube.money.is_some() && setup.cube_limit.is_some() && setup.ban().is_none() {
        notes.push("The cube decision ignores the cube's limit.".to_owned());
    }
    notes.extend(why_unsolved(report));
    notes
}

/// What keeps the position from being solved, where the user may have expected that.
fn why_unsolved(report: &Report<'_>) -> Option<String> {
    let Report { setup, question, .. } = report;
    let is_home =
        [setup.board.roller(), setup.board.opponent()].iter().all(|side| side.highest() <= 6);
    match &report.obstacle {
        Some(Error::Unsolvable(reason)) => Some(format!("It cannot be solved: {reason}.")),
        Some(error) => Some(format!("It was not solved: {error}.")),
        // With chequers outside, finding the memory would take most of the work.
        None if usual_error(report.cube.accuracy).is_none() || !is_home => None,
        None => {
            let memory = BinaryBytes(question.solver.memory_with_excerpt(setup).ok()?);
            Some(format!("--exact solves it exactly, in up to {memory} of memory."))
        }
    }
}
