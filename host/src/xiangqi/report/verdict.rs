//! The verdict on a repetition, for scripts and for people.

use serde::Serialize;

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

/// What `judge --json` prints.
#[derive(Serialize)]
pub(crate) struct VerdictJson {
    result: &'static str,
    reason: String,
    fouls: FoulsJson,
    cycle_plies: Option<usize>,
    occurrences: usize,
}

#[derive(Serialize)]
struct FoulsJson {
    red: Option<FoulJson>,
    black: Option<FoulJson>,
}

#[derive(Serialize)]
#[serde(tag = "foul", rename_all = "lowercase")]
enum FoulJson {
    Check,
    Chase { piece: String, square: String },
}

impl VerdictJson {
    pub fn new(repetition: Option<Repetition>) -> Self {
        let foul = |color| {
            Some(match repetition?.foul(color)? {
                Foul::Chase(piece, square) => {
                    FoulJson::Chase { piece: piece.kind.to_string(), square: square.to_string() }
                }
                _ => FoulJson::Check,
            })
        };
        Self {
            result: match repetition.map(|cycle| cycle.winner()) {
                None => "none",
                Some(None) => "draw",
                Some(Some(Color::Red)) => "red",
                Some(Some(Color::Black)) => "black",
            },
            reason: verdict_reason(repetition),
            fouls: FoulsJson { red: foul(Color::Red), black: foul(Color::Black) },
            cycle_plies: repetition.map(|cycle| cycle.plies()),
            occurrences: repetition.map_or(1, |cycle| cycle.occurrences()),
        }
    }
}
