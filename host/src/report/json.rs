//! The JSON objects that scripts rely on. Fields may be added, but never renamed or dropped.

use serde_json::{Value, json};

use crate::{Answer, Move, Position, RankedMove};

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
    }
    object
}
