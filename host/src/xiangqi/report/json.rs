//! The JSON objects that scripts rely on. Fields may be added, but never renamed or dropped.

use canju_core::xiangqi::probe::Ending;
use serde_json::{Value, json};

use super::{move_limit_warning, write_line};
use crate::xiangqi::notation::Notation;
use crate::{Answer, Move, Outcome, Position, RankedMove};

fn move_json(ranked: &RankedMove) -> Value {
    let mut object = json!({
        "move": ranked.mv.to_string(),
        "result": ranked.outcome.wdl().to_string(),
        "plies": ranked.outcome.plies(),
    });
    if ranked.repeats {
        object["repeats"] = true.into();
    }
    object
}

/// What `probe --json` prints, with `line` only if one is given.
pub fn probe_json(position: &Position, answer: &Answer, line: Option<&[Move]>) -> Value {
    let mut object = json!({
        "fen": position.to_string(),
        "material": position.material().to_string(),
        "result": answer.outcome().wdl().to_string(),
        "plies": answer.outcome().plies(),
        "best": answer.best().map(|mv| mv.to_string()),
    });
    object["moves"] = answer.moves().iter().map(move_json).collect();
    if let Some(line) = line {
        object["line"] = line.iter().map(Move::to_string).collect();
        if answer.outcome() != Outcome::Draw {
            object["line_ends"] = Ending::of(position, line).to_string().into();
        }
        if let Some(warning) = move_limit_warning(position, line) {
            object["warning"] = warning.into();
        }
    }
    object
}

/// Adds the moves in another notation to a [`probe_json`], beside their ICCS.
pub(crate) fn add_notation(
    object: &mut Value,
    position: &Position,
    answer: &Answer,
    line: Option<&[Move]>,
    notation: Notation,
) {
    for (at, ranked) in answer.moves().iter().enumerate() {
        object["moves"][at]["text"] = position.write_move(ranked.mv, notation).to_string().into();
    }
    if let Some(line) = line {
        let texts = write_line(position, line, notation);
        object["line_text"] = texts.iter().map(ToString::to_string).collect();
    }
}
