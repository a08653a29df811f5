//! The verdict on a repetition, for scripts and for people.

use serde_json::{Value, json};

use crate::{Color, Foul, Repetition};

fn conduct(color: Color, foul: Option<Foul>) -> String {
    match foul {
        None => format!("{color} commits no foul"),
        Some(Foul::Chase(piece, square)) => {
            format!("{color} perpetually chases the {piece} on {square}")
        }
        Some(_) => format!("{color} gives perpetual check"),
    }
}

/// Who fouled and how, in a sentence.
pub(crate) fn verdict_reason(repetition: Option<Repetition>) -> String {
    let Some(cycle) = repetition else {
        return "the last position has not occurred before".to_owned();
    };
    let conduct = |color| conduct(color, cycle.foul(color));
    match (cycle.winner(), cycle.foul(Color::Red)) {
        (Some(winner), _) if cycle.foul(winner).is_some() => {
            format!("{}, which is worse than a chase; {}", conduct(!winner), conduct(winner))
        }
        (Some(winner), _) => conduct(!winner),
        (None, None) => {
            "neither side checks on every move or chases one piece on every move".into()
        }
        (None, Some(_)) => {
            format!("{} and {}: equal fouls draw", conduct(Color::Red), conduct(Color::Black))
        }
    }
}

pub(crate) fn verdict_json(repetition: Option<Repetition>) -> Value {
    let result = match repetition.map(|cycle| cycle.winner()) {
        None => "none",
        Some(None) => "draw",
        Some(Some(Color::Red)) => "red",
        Some(Some(Color::Black)) => "black",
    };
    let foul = |color| match repetition.and_then(|cycle| cycle.foul(color)) {
        None => Value::Null,
        Some(Foul::Chase(piece, square)) => {
            json!({"foul": "chase", "piece": piece.kind.to_string(), "square": square.to_string()})
        }
        Some(_) => json!({"foul": "check"}),
    };
    json!({
        "result": result,
        "reason": verdict_reason(repetition),
        "fouls": {"red": foul(Color::Red), "black": foul(Color::Black)},
        "cycle_plies": repetition.map(|cycle| cycle.plies()),
        "occurrences": repetition.map_or(1, |cycle| cycle.occurrences()),
    })
}
