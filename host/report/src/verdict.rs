//! The verdict on a repetition, for scripts and for people.

use canju_tables::{Color, Foul, Query, Repetition, Rulebook};
use canju_text::Game;
use canju_text::language::{Translate, Words, words};
use serde::Serialize;

fn conduct(color: Color, foul: Option<Foul>) -> Words {
    let side = color.words();
    match foul {
        None => words!("{side} commits no foul", "{side:#}没有犯例"),
        Some(Foul::Chase(piece, square)) => words!(
            "{side} perpetually chases the {} on {square}",
            "{side:#}长捉 {square} 的{:#}",
            piece.words()
        ),
        Some(_) => words!("{side} gives perpetual check", "{side:#}长将"),
    }
}

/// Who fouled and how, in a sentence.
fn verdict_reason(repetition: Option<Repetition>) -> Words {
    let Some(cycle) = repetition else {
        return words!("the last position has not occurred before", "最后的局面此前没有出现过");
    };
    let conduct = |color| conduct(color, cycle.foul(color));
    match (cycle.winner(), cycle.foul(Color::Red)) {
        (Some(winner), _) if cycle.foul(winner).is_some() => words!(
            "{}, which is worse than a chase; {}",
            "{:#}，重于长捉；{:#}",
            conduct(!winner),
            conduct(winner)
        ),
        (Some(winner), _) => conduct(!winner),
        (None, None) => words!(
            "neither side checks on every move or chases one piece on every move",
            "双方都没有步步将军，也没有步步捉同一个子"
        ),
        (None, Some(_)) => words!(
            "{} and {}: equal fouls draw",
            "{:#}，{:#}：双方同样犯例，判和",
            conduct(Color::Red),
            conduct(Color::Black)
        ),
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
pub fn verdict_text(game: &Game, book: Rulebook) -> Words {
    let repetition = Query::new(game).rulebook(book).repetition();
    let reason = verdict_reason(repetition);
    let Some(cycle) = repetition else {
        return words!("No repetition: {reason}.\n", "没有重复：{reason:#}。\n");
    };
    let wins = |winner: Color| words!("{} wins", "{:#}胜", winner.words());
    let other_book = dissent(game, book, repetition).map(|(other, cycle)| {
        words!(
            "The rule books differ here. Under {other}, {}: {}.\n",
            "两种棋规在此不同。按 {other}，{:#}：{:#}。\n",
            cycle.winner().map_or_else(|| words!("it is a draw", "和棋"), wins),
            verdict_reason(Some(cycle))
        )
    });
    let other_book = other_book.unwrap_or_default();
    words!(
        "{}: {reason}.\nThe position has occurred {} times; this is the verdict if the last {} \
         plies go on for ever.\n{other_book}",
        "{:#}：{reason:#}。\n此局面已出现 {} 次；以上是最后 {} 个半回合一直循环下去的裁决。\n{other_book:#}",
        cycle.winner().map_or_else(|| words!("Draw", "和棋"), wins),
        cycle.occurrences(),
        cycle.plies()
    )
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
pub struct VerdictJson {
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
    /// The verdict on a game's last repetition.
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
            reason: verdict_reason(repetition).to_string(),
            fouls: FoulsJson { red: foul(Color::Red), black: foul(Color::Black) },
            cycle_plies: repetition.map(|cycle| cycle.plies()),
            occurrences: repetition.map_or(1, |cycle| cycle.occurrences()),
            rules: book.to_string(),
            differs: dissent(game, book, repetition).map(|(other, cycle)| DissentJson {
                rules: other.to_string(),
                result: result(Some(cycle)),
                reason: verdict_reason(Some(cycle)).to_string(),
            }),
        }
    }
}
