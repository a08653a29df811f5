//! A game's last position: how the game stands, its moves, and how good the last one was.

use canju_core::xiangqi::study::grade::{Grade, has_only_move};
use canju_core::xiangqi::{FenError, PositionError, Status};
use canju_report::svg;
use canju_tables::limit::Limit;
use canju_tables::{
    Advice, Choice, Color, Error, Foul, Kind, Piece, Position, Query, Repetition, Square, Wdl,
    metric_name,
};
use canju_text::Game;
use canju_text::notation::{Notation, parse_game};
use serde_json::{Value, json};

use super::moves::{fen, named, named_line, set_outcome, side};
use super::{Failure, Question};

/// The most plies of a refutation that are shown.
const REFUTATION_PLIES: usize = 9;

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

/// The rule that gives a move another result than the table does, if any.
fn cause(choice: &Choice) -> Option<&'static str> {
    let rule = if choice.overruled { "repetition" } else { "limit" };
    (choice.table.wdl() != choice.value.wdl()).then_some(rule)
}

impl Question<'_> {
    fn game(&self) -> Result<Game, Failure> {
        let text = self.text("fen")?;
        parse_game(text).map_err(|error| {
            Failure::Refused(json!({"error": error.to_string(), "illegal": illegality(text)}))
        })
    }

    fn advice(&self, game: &Game) -> Result<Advice<'_>, Error> {
        let query = Query::new(game).detail(self.detail(game.position().material()));
        self.tables.ask(&query.limit(self.number("limit").unwrap_or(0)).hurry())
    }

    /// Who wins by the repetition and, for a chase, the piece that is chased. Both may be null.
    fn repetition(&self, repetition: Repetition) -> Value {
        let winner = self.tables.rules().winner(&repetition);
        let chased = match winner.and_then(|winner| repetition.foul(!winner)) {
            Some(Foul::Chase(piece, _)) => Some(piece.letter().to_string()),
            _ => None,
        };
        json!({"kind": "repetition", "winner": winner.map(side), "chased": chased})
    }

    /// Whether the game has been a draw by the tables for the last so many plies.
    fn has_held(&self, game: &Game, plies: usize) -> bool {
        let is_drawn = |position: Position| matches!(self.tables.wdl(&position), Ok(Wdl::Draw));
        let first = game.moves().len().checked_sub(plies);
        first.is_some_and(|first| game.positions().skip(first).all(is_drawn))
    }

    /// How the game has ended, or null.
    fn end(&self, game: &Game, limit: Option<u32>) -> Value {
        let limit = limit.map(|plies| Limit { plies, clock: game.clock() });
        let held = self.number("hold").filter(|&plies| self.has_held(game, plies));
        match Status::of(game.start(), game.moves().iter().copied(), limit) {
            Status::Checkmate(winner) => json!({"kind": "checkmate", "winner": side(winner)}),
            Status::Stalemate(winner) => json!({"kind": "stalemate", "winner": side(winner)}),
            Status::Repetition(repetition) => self.repetition(repetition),
            Status::MoveLimit => json!({"kind": "limit", "plies": limit.map(|limit| limit.plies)}),
            Status::NoAttackers => json!({"kind": "noAttackers"}),
            _ => held.map_or(Value::Null, |plies| json!({"kind": "held", "plies": plies})),
        }
    }

    /// How good the last move was. `now` is the advice after it.
    fn grade(&self, game: &Game, now: &Advice<'_>, line: &Value) -> Result<Value, Error> {
        let Some((before, played)) = game.before_last_move() else { return Ok(Value::Null) };
        let advice = match self.advice(&before) {
            Err(Error::MissingTable { .. }) => return Ok(Value::Null),
            advice => advice?,
        };
        let choice = advice.moves().iter().find(|choice| choice.mv == played);
        let Some((grade, choice)) = Grade::of(advice.moves(), played).zip(choice) else {
            return Ok(Value::Null);
        };
        let refutation = match grade {
            _ if choice.overruled => json!([]),
            Grade::Loses => {
                line.as_array().into_iter().flatten().take(REFUTATION_PLIES).cloned().collect()
            }
            Grade::LosesTheWin => named_line(*game.position(), now.moves().first().map(|it| it.mv)),
            _ => json!([]),
        };
        Ok(json!({
            "kind": format!("{grade:?}"),
            "cause": cause(choice),
            "better": named(before.position(), advice.moves()[0].mv),
            "refutation": refutation,
        }))
    }

    /// Adds all that the tables say to the view.
    fn consult(&self, game: &Game, view: &mut Value) -> Result<(), Error> {
        let position = game.position();
        let advice = self.advice(game)?;
        let describe = |choice: &Choice| {
            let mut object = named(position, choice.mv);
            set_outcome(&mut object, choice.value);
            object["repeats"] = choice.repeats.into();
            object["cause"] = cause(choice).into();
            object
        };
        view["moves"] = advice.moves().iter().map(describe).collect();
        view["only"] = has_only_move(advice.moves()).into();
        let mut has_trap = advice.moves().iter().any(|choice| choice.repeats);
        set_outcome(view, advice.value());
        view["metric"] = metric_name(advice.metric()).into();
        if advice.lacks_distances() {
            view["distances"] = self.missing(position.material().canonical(), self.metric());
        }

        if let Some(&best) = advice.moves().first() {
            view["reply"] = best.mv.to_string().into();
            if let Some(cause) =
                cause(&best).filter(|_| advice.value().wdl() != advice.table().wdl())
            {
                view["cause"] = cause.into();
            }
            let line = advice.line()?;
            has_trap |= line.steps.iter().any(|step| step.repeats);
            view["line"] = named_line(*position, line.moves());
        }
        if advice.is_study() {
            view["end"] = self.end(game, None);
        }
        view["unproved"] = (!advice.is_proved() && !game.is_bare()).into();
        view["trap"] = has_trap.into();
        view["needsRule"] = self.tables.needs_repetition_rule(position)?.into();
        if let Some((limit, reason)) = advice.limit() {
            let matters = advice.moves().iter().any(|it| cause(it) == Some("limit"));
            let verdict = reason.verdict().to_string();
            view["limit"] = json!({"verdict": verdict, "left": limit.left(), "matters": matters, "leftOut": advice.is_study()});
        }
        if self.number::<u8>("grade").is_some() {
            view["grade"] = self.grade(game, &advice, &view["line"])?;
        }
        Ok(())
    }
}

/// Without a table a position still has its legal moves, and says what is wrong.
pub fn position(question: &Question<'_>) -> Result<Value, Failure> {
    let game = question.game()?;
    let position = game.position();
    let mut view = json!({
        "start": fen(game.start(), game.first_clock()),
        "played": named_line(*game.start(), game.moves().iter().copied()),
        "fen": fen(position, 0),
        "material": position.material().to_string(),
        "metric": question.metric().to_string(),
        "check": position.in_check().then(|| position.king(position.turn()).to_string()),
        "repetition": game.repetition().map(|cycle| question.repetition(cycle)),
        "end": question.end(&game, question.number("limit")),
        "moves": position.moves().iter().map(|&mv| named(position, mv)).collect::<Value>(),
        "line": [],
    });
    let mut valued = view.clone();
    match question.consult(&game, &mut valued) {
        Ok(()) => return Ok(valued),
        Err(error) => view["trouble"] = question.trouble(&error),
    }
    Ok(view)
}

pub fn diagram(question: &Question<'_>) -> Result<Value, Failure> {
    Ok(json!({"svg": svg(question.game()?.position(), None, question.notation())}))
}

impl Question<'_> {
    pub(super) fn notation(&self) -> Notation {
        match self.text("notation") {
            Ok("chinese") => Notation::Chinese,
            Ok("wxf") => Notation::Wxf,
            _ => Notation::Iccs,
        }
    }
}
