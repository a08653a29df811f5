//! A probe's answer for scripts.

use canju_tables::limit::{Limit, Reason};
use canju_tables::{Choice, Ending, Move, Position, Ranking, Value, metric_name};
use canju_text::notation::Notation;
use serde::Serialize;

use super::headline::results_alone;
use super::line::write_line;
use super::probed::{Probed, move_limit_warning};
use crate::serial::strings;

/// What `probe --json` prints.
#[derive(Serialize)]
pub struct ProbeJson {
    fen: String,
    material: String,
    #[serde(flatten)]
    outcome: OutcomeJson,
    metric: &'static str,
    best: Option<String>,
    moves: Vec<MoveJson>,
    table: OutcomeJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    can_delay: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unproved: bool,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    left_out: bool,
}

impl LimitJson {
    pub fn new(Limit { plies, clock }: Limit, reason: Reason, left_out: bool) -> Self {
        Self {
            plies,
            clock,
            verdict: reason.verdict().to_string(),
            reason: reason.to_string(),
            left_out,
        }
    }
}

#[derive(Serialize)]
pub struct OutcomeJson {
    result: String,
    plies: Option<u32>,
}

impl<V: Into<Value>> From<V> for OutcomeJson {
    fn from(value: V) -> Self {
        let value = value.into();
        Self { result: value.wdl().to_string(), plies: value.plies() }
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
        ranking: &Ranking,
        line: Option<&[Move]>,
        notation: Notation,
    ) -> Self {
        let has_texts = notation != Notation::Iccs;
        let describe = |choice: &Choice| MoveJson {
            r#move: choice.mv.to_string(),
            outcome: choice.value.into(),
            repeats: choice.repeats,
            text: has_texts.then(|| position.write_move(choice.mv, notation).to_string()),
            limit: choice.verdict.map(|verdict| verdict.to_string()),
        };
        let unlimited_line = line.filter(|_| ranking.limit().is_none() || ranking.is_study());
        Self {
            fen: position.to_string(),
            material: position.material().to_string(),
            outcome: ranking.value().into(),
            table: ranking.table().into(),
            can_delay: None,
            unproved: !ranking.is_proved(),
            metric: metric_name(ranking.metric()),
            best: ranking.best().map(|best| best.mv.to_string()),
            moves: ranking.moves().iter().map(describe).collect(),
            line: line.map(strings),
            line_ends: None,
            warning: match ranking.lacks_distances() {
                true => Some(results_alone().to_string()),
                false => unlimited_line
                    .and_then(|line| Some(move_limit_warning(position, line)?.to_string())),
            },
            line_text: (line.filter(|_| has_texts))
                .map(|line| strings(write_line(position, line, notation))),
            limit: ranking
                .limit()
                .map(|(limit, reason)| LimitJson::new(limit, reason, ranking.is_study())),
            needs_repetition_rule: None,
        }
    }

    /// All that was looked up, with the line only if `with_line`.
    pub fn of(probed: &Probed, with_line: bool, notation: Notation) -> Self {
        let line = probed.line().filter(|_| with_line);
        Self {
            line_ends: probed.ending().filter(|_| with_line).as_ref().map(Ending::to_string),
            can_delay: probed.can_delay,
            needs_repetition_rule: probed.needs_repetition_rule,
            ..Self::new(&probed.position, &probed.ranking, line.as_deref(), notation)
        }
    }
}
