//! A probe's answer for scripts.

use canju_core::xiangqi::probe::Ending;
use serde::Serialize;

use super::line::write_line;
use super::probe::{Probed, move_limit_warning};
use crate::json::strings;
use crate::xiangqi::limit::{Limit, Reason};
use crate::xiangqi::notation::Notation;
use crate::{Answer, Move, Outcome, Position, RankedMove};

/// What `probe --json` prints.
#[derive(Serialize)]
pub struct ProbeJson {
    fen: String,
    material: String,
    #[serde(flatten)]
    outcome: OutcomeJson,
    best: Option<String>,
    moves: Vec<MoveJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line_ends: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line_text: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<LimitJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs_repetition_rule: Option<bool>,
}

#[derive(Serialize)]
pub(super) struct LimitJson {
    plies: u32,
    clock: u32,
    verdict: String,
    reason: String,
}

impl LimitJson {
    pub fn new(Limit { plies, clock }: Limit, reason: Reason) -> Self {
        Self { plies, clock, verdict: reason.verdict().to_string(), reason: reason.to_string() }
    }
}

#[derive(Serialize)]
pub(crate) struct OutcomeJson {
    result: String,
    plies: Option<u32>,
}

impl From<Outcome> for OutcomeJson {
    fn from(outcome: Outcome) -> Self {
        Self { result: outcome.wdl().to_string(), plies: outcome.plies() }
    }
}

#[derive(Serialize)]
struct MoveJson {
    r#move: String,
    #[serde(flatten)]
    outcome: OutcomeJson,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    repeats: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<String>,
}

impl ProbeJson {
    /// The answer, with `line` only if one is given. Moves are in ICCS, and beside that in
    /// `notation` if it is another.
    pub fn new(
        position: &Position,
        answer: &Answer,
        line: Option<&[Move]>,
        notation: Notation,
    ) -> Self {
        let has_texts = notation != Notation::Iccs;
        let describe = |ranked: &RankedMove| MoveJson {
            r#move: ranked.mv.to_string(),
            outcome: ranked.outcome.into(),
            repeats: ranked.repeats,
            text: has_texts.then(|| position.write_move(ranked.mv, notation).to_string()),
            limit: None,
        };
        let winning_line = line.filter(|_| answer.outcome() != Outcome::Draw);
        Self {
            fen: position.to_string(),
            material: position.material().to_string(),
            outcome: answer.outcome().into(),
            best: answer.best().map(|mv| mv.to_string()),
            moves: answer.moves().iter().map(describe).collect(),
            line: line.map(strings),
            line_ends: winning_line.map(|line| Ending::of(position, line).to_string()),
            warning: line.and_then(|line| move_limit_warning(position, line)),
            line_text: (line.filter(|_| has_texts))
                .map(|line| strings(write_line(position, line, notation))),
            limit: None,
            needs_repetition_rule: None,
        }
    }

    /// All that was looked up, with the line only if `with_line`.
    pub(crate) fn of(probed: &Probed, with_line: bool, notation: Notation) -> Self {
        let line = probed.line().filter(|_| with_line);
        let mut json = Self::new(&probed.position, &probed.answer, line.as_deref(), notation);
        json.warning = line.and_then(|line| probed.warning(&line));
        json.limit = probed.limited.as_ref().map(|it| LimitJson::new(it.limit(), it.reason()));
        json.needs_repetition_rule = probed.needs_repetition_rule;
        for (object, (_, verdict)) in json.moves.iter_mut().zip(probed.ranked()) {
            object.limit = verdict.map(|verdict| verdict.to_string());
        }
        json
    }
}
