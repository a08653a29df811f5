//! What the board page asks. The page knows no rules, so everything that it shows comes from
//! here. These routes change with the page, and are no part of the API.

use canju_core::xiangqi::{FenError, PositionError};
use hyper::StatusCode;
use serde_json::{Value, json};

use super::reply::{self, Refusal, Response};
use super::request::Parameters;
use super::trouble::Trouble;
use crate::remedy::Build;
use crate::xiangqi::notation::{Notation, parse_game, parse_material};
use crate::{
    Answer, Color, Foul, Game, Kind, Move, Outcome, Piece, Position, Repetition, Rules, Square,
    Tablebase, Wins,
};

fn side(color: Color) -> &'static str {
    if color == Color::Red { "red" } else { "black" }
}

/// A move in every notation.
fn named(position: &Position, mv: Move) -> Value {
    let name = |notation| position.write_move(mv, notation).to_string();
    json!({"iccs": mv.to_string(), "wxf": name(Notation::Wxf), "chinese": name(Notation::Chinese)})
}

fn named_line(mut position: Position, moves: &[Move]) -> Value {
    let play = |&mv: &Move| {
        let name = named(&position, mv);
        position = position.after(mv);
        name
    };
    moves.iter().map(play).collect()
}

fn with_outcome(mut object: Value, outcome: Outcome) -> Value {
    object["result"] = outcome.wdl().to_string().into();
    object["plies"] = outcome.plies().into();
    object
}

/// Who loses by the repetition and, for a chase, the piece that is chased. Both may be null.
fn repetition_json(repetition: Repetition, rules: Rules) -> Value {
    let loser = rules.winner(&repetition).map(|winner| !winner);
    let chased = match loser.and_then(|loser| repetition.foul(loser)) {
        Some(Foul::Chase(piece, _)) => Some(piece.letter().to_string()),
        _ => None,
    };
    json!({"loser": loser.map(side), "chased": chased})
}

/// Why a plain FEN is illegal, in parts that the page can translate and point at.
fn illegality(text: &str) -> Option<Value> {
    let Err(FenError::Illegal(error)) = text.parse::<Position>() else { return None };
    let (kind, piece, squares) = match error {
        PositionError::Unreachable(piece, square) => ("unreachable", piece, vec![square]),
        PositionError::TooMany(piece, square) => ("tooMany", piece, vec![square]),
        PositionError::NoKing(color) => ("noKing", Piece::new(color, Kind::King), vec![]),
        PositionError::DoubledPawns(color, a, b) => {
            ("doubled", Piece::new(color, Kind::Pawn), vec![a, b])
        }
        PositionError::FacingKings(a, b) => {
            ("facing", Piece::new(Color::Red, Kind::King), vec![a, b])
        }
        PositionError::WaitingSideInCheck(piece, from, king) => ("check", piece, vec![from, king]),
        _ => return None,
    };
    let squares: Value = squares.iter().map(Square::to_string).collect();
    Some(json!({"kind": kind, "piece": piece.letter().to_string(), "squares": squares}))
}

/// The move that the table plays. A draw has no best move to follow, and repeating the first
/// drawing move that comes to hand could be a foul.
fn reply_to(game: &Game, answer: &Answer, rules: Rules) -> Option<Move> {
    let fouls = |mv| {
        let winner = game.repetition_after(&[mv]).and_then(|cycle| rules.winner(&cycle));
        winner == Some(!game.position().turn())
    };
    let drawing = answer.moves().iter().take_while(|ranked| ranked.outcome == Outcome::Draw);
    drawing.map(|ranked| ranked.mv).find(|&mv| !fouls(mv)).or(answer.best())
}

/// A game's last position. Without a table it still has its legal moves, and says what is wrong.
pub(super) fn position(
    tablebase: &Tablebase,
    parameters: &Parameters,
) -> Result<Response, Refusal> {
    let text = parameters.require("fen")?;
    let metric = parameters.metric("metric")?;
    let refuse = |error| Refusal::from(error).and("illegal", illegality(text));
    let game = parse_game(text).map_err(refuse)?;
    let position = game.position();
    let mut view = json!({
        "start": game.start().to_string(),
        "played": named_line(*game.start(), game.moves()),
        "fen": position.to_string(),
        "material": position.material().to_string(),
        "metric": metric.to_string(),
        "check": position.in_check().then(|| position.king(position.turn()).to_string()),
        "repetition": game.repetition().map(|cycle| repetition_json(cycle, tablebase.rules())),
        "line": [],
    });
    let valued = tablebase.probe(position, metric).and_then(|answer| {
        let ranked = answer.moves().iter().map(|ranked| {
            let mut object = with_outcome(named(position, ranked.mv), ranked.outcome);
            object["repeats"] = ranked.repeats.into();
            object
        });
        view["moves"] = ranked.collect();
        view["reply"] = reply_to(&game, &answer, tablebase.rules()).map(|mv| mv.to_string()).into();
        view = with_outcome(view.take(), answer.outcome());
        view["line"] = named_line(*position, &tablebase.line(position, metric)?);
        Ok(())
    });
    if view["moves"].is_null() {
        view["moves"] = position.moves().iter().map(|&mv| named(position, mv)).collect();
    }
    view["trouble"] = match valued.map_err(Trouble::of) {
        Ok(()) => Value::Null,
        Err(Trouble::Missing(_, error)) => {
            let tables = Some(tablebase.path()).filter(|_| parameters.is_from_operator());
            let build = error.missing_build().map(|build| Build { tables, ..build });
            match build.and_then(|build| Some((build.cost()?, build))) {
                Some((cost, build)) => {
                    view["command"] = build.command().into();
                    view["cost"] = cost.is_notable().then(|| cost.to_string()).into();
                    "missing".into()
                }
                None => "noTable".into(),
            }
        }
        Err(Trouble::NoSuchTable(_)) => "noTable".into(),
        Err(Trouble::Unreadable) => "damaged".into(),
    };
    Ok(reply::json(&view))
}

/// The materials that have tables, those with fewest pieces first.
pub(super) fn tables(tablebase: &Tablebase, _: &Parameters) -> Result<Response, Refusal> {
    let names: Value = tablebase.materials()?.iter().map(ToString::to_string).collect();
    Ok(reply::json(&json!({"tables": names})))
}

/// The position of a table's longest win.
pub(super) fn longest(tablebase: &Tablebase, parameters: &Parameters) -> Result<Response, Refusal> {
    let material = parse_material(parameters.require("material")?)?;
    let metric = parameters.metric("metric")?;
    let [red, black] = Color::ALL.map(|winner| tablebase.wins(material, metric, winner));
    match Wins::longer(&[red?, black?]) {
        Some((_, position)) => Ok(reply::json(&json!({"fen": position.to_string()}))),
        None => Err(Refusal::new(StatusCode::NOT_FOUND, "every position is drawn")
            .and("phrase", "allDrawn")),
    }
}
