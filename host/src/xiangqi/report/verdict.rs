//! The verdict on a repetition, for scripts and for people.

use serde::Serialize;

use crate::{Color, Foul, Game, Query, Repetition, Rulebook};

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
fn verdict_reason(repetition: Option<Repetition>) -> String {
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

/// The other rule book and its verdict, if that has another winner.
fn dissent(game: &Game, book: Rulebook, own: Option<Repetition>) -> Option<(Rulebook, Repetition)> {
    let winner = own?.winner();
    let other = if book == Rulebook::Wxf { Rulebook::Axf1 } else { Rulebook::Wxf };
    Some((
        other,
        Query::new(game).rulebook(other).repetition().filter(|cycle| cycle.winner() != winner)?,
    ))
}

/// What `judge` prints for people.
pub(crate) fn verdict_text(game: &Game, book: Rulebook) -> String {
    let repetition = Query::new(game).rulebook(book).repetition();
    let reason = verdict_reason(repetition);
    let Some(cycle) = repetition else { return format!("No repetition: {reason}.\n") };
    let mut text = format!(
        "{}: {reason}.\nThe position has occurred {} times; this is the verdict if the last {} \
         plies go on for ever.\n",
        cycle.winner().map_or("Draw".to_owned(), |winner| format!("{winner} wins")),
        cycle.occurrences(),
        cycle.plies()
    );
    if let Some((other, cycle)) = dissent(game, book, repetition) {
        text += &format!(
            "The rule books differ here. Under {other}, {}: {}.\n",
            cycle.winner().map_or("it is a draw".to_owned(), |winner| format!("{winner} wins")),
            verdict_reason(Some(cycle))
        );
    }
    text
}

fn result(repetition: Option<Repetition>) -> &'static str {
    match repetition.map(|cycle| cycle.winner()) {
        None => "none",
        Some(None) => "draw",
        Some(Some(Color::Red)) => "red",
        Some(Some(Color::Black)) => "black",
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
    rules: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    differs: Option<DissentJson>,
}

#[derive(Serialize)]
struct DissentJson {
    rules: String,
    result: &'static str,
    reason: String,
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
    pub fn new(game: &Game, book: Rulebook) -> Self {
        let repetition = Query::new(game).rulebook(book).repetition();
        let foul = |color| {
            Some(match repetition?.foul(color)? {
                Foul::Chase(piece, square) => {
                    FoulJson::Chase { piece: piece.kind.to_string(), square: square.to_string() }
                }
                _ => FoulJson::Check,
            })
        };
        Self {
            result: result(repetition),
            reason: verdict_reason(repetition),
            fouls: FoulsJson { red: foul(Color::Red), black: foul(Color::Black) },
            cycle_plies: repetition.map(|cycle| cycle.plies()),
            occurrences: repetition.map_or(1, |cycle| cycle.occurrences()),
            rules: book.to_string(),
            differs: dissent(game, book, repetition).map(|(other, cycle)| DissentJson {
                rules: other.to_string(),
                result: result(Some(cycle)),
                reason: verdict_reason(Some(cycle)),
            }),
        }
    }
}
