//! A game's last position: its moves, its value, and the grade of a player's move.

use canju_core::xiangqi::Status;
use canju_core::xiangqi::study::grade::{self, has_only_move};
use canju_report::svg;
use canju_tables::limit::{Limit, Verdict};
use canju_tables::{Advice, Color, Error, Foul, Position, Query, Repetition, Wdl};
use canju_text::Game;
use canju_text::notation::parse_game;

use crate::look_ahead::look_ahead;
use crate::messages::{
    Answer, Cause, Choice, Diagram, End, Grade, LimitEffect, LimitNote, Move, View, fen,
};
use crate::question::{Failure, Question};

/// The most plies of a refutation that are shown.
const REFUTATION_PLIES: usize = 9;

fn cause(choice: &canju_tables::Choice) -> Option<Cause> {
    let rule = if choice.overruled { Cause::Repetition } else { Cause::Limit };
    (choice.table.wdl() != choice.value.wdl()).then_some(rule)
}

fn limit_note(advice: &Advice<'_>) -> Option<LimitNote> {
    let (limit, reason) = advice.limit()?;
    let spoils_a_move = advice.moves().iter().any(|it| cause(it) == Some(Cause::Limit));
    let effect = match reason.verdict() {
        _ if advice.is_study() => LimitEffect::LeftOut,
        Verdict::Holds if spoils_a_move => LimitEffect::Holds,
        Verdict::Holds => return None,
        Verdict::Drawn => LimitEffect::Drawn,
        _ => LimitEffect::Unknown,
    };
    Some(LimitNote { effect, left: limit.left() })
}

impl Question<'_> {
    fn advice(&self, game: &Game) -> Result<Advice<'_>, Error> {
        let material = game.position().material();
        if (self.is_far)(material) {
            look_ahead(self.tables, game.position(), self.metric());
        }
        let query = Query::new(game).detail(self.detail(material));
        self.tables.ask(&query.limit(self.number("limit").unwrap_or(0)).hurry())
    }

    fn repetition(&self, repetition: Repetition) -> End {
        let winner = self.tables.rules().winner(&repetition);
        let chased = match winner.and_then(|winner| repetition.foul(!winner)) {
            Some(Foul::Chase(piece, _)) => Some(piece.letter()),
            _ => None,
        };
        End::Repetition { winner: winner.map(Into::into), chased }
    }

    /// Whether the game has been a draw by the tables for the last so many plies.
    fn has_held(&self, game: &Game, plies: u32) -> bool {
        let is_drawn = |position: Position| matches!(self.tables.wdl(&position), Ok(Wdl::Draw));
        let first = game.moves().len().checked_sub(plies as usize);
        first.is_some_and(|first| game.positions().skip(first).all(is_drawn))
    }

    fn end(&self, game: &Game, limit: Option<u32>) -> Option<End> {
        let limit = limit.map(|plies| Limit { plies, clock: game.clock() });
        Some(match Status::of(game.start(), game.moves().iter().copied(), limit) {
            Status::Checkmate(winner) => End::Checkmate { winner: winner.into() },
            Status::Stalemate(winner) => End::Stalemate { winner: winner.into() },
            Status::Repetition(repetition) => self.repetition(repetition),
            Status::MoveLimit => End::Limit { plies: limit?.plies },
            Status::NoAttackers => End::NoAttackers,
            _ => End::Held { plies: self.number("hold").filter(|&it| self.has_held(game, it))? },
        })
    }

    /// How the other side punishes the game's last move.
    fn refutation(&self, game: &Game, grade: grade::Grade) -> Result<Vec<Move>, Error> {
        let moves = match grade {
            grade::Grade::Loses => self.advice(game)?.line()?.moves(),
            grade::Grade::LosesTheWin => Vec::from_iter(self.advice(game)?.best().map(|it| it.mv)),
            _ => Vec::new(),
        };
        Ok(Move::line(*game.position(), moves.into_iter().take(REFUTATION_PLIES)))
    }

    /// How good a player's last move was, whether or not it has been answered.
    fn grade(&self, game: &Game, player: Color) -> Result<Option<Grade>, Error> {
        let Some((before, played)) = game.before_last_move() else { return Ok(None) };
        if before.position().turn() != player {
            return self.grade(&before, player);
        }
        let advice = match self.advice(&before) {
            Err(Error::MissingTable { .. }) => return Ok(None),
            advice => advice?,
        };
        let choice = advice.moves().iter().find(|choice| choice.mv == played);
        let Some((grade, choice)) = grade::Grade::of(advice.moves(), played).zip(choice) else {
            return Ok(None);
        };
        Ok(Some(Grade {
            merit: grade.into(),
            cause: cause(choice),
            better: Move::new(before.position(), advice.moves()[0].mv),
            refutation: if choice.overruled { Vec::new() } else { self.refutation(game, grade)? },
        }))
    }

    fn answer(
        &self,
        position: &Position,
        advice: &Advice<'_>,
        is_bare: bool,
    ) -> Result<Answer, Error> {
        let describe = |choice: &canju_tables::Choice| Choice {
            mv: Move::new(position, choice.mv),
            result: choice.value.wdl().into(),
            plies: choice.value.plies(),
            repeats: choice.repeats,
            cause: cause(choice),
        };
        let wants_line = self.text("line") == "1" || !(self.is_far)(position.material());
        let is_decided = advice.value().wdl() != Wdl::Draw;
        let line = (wants_line || !is_decided).then(|| advice.line()).transpose()?;
        let mut steps = line.iter().flat_map(|line| &line.steps);
        let is_overruled = advice.value().wdl() != advice.table().wdl();
        let distances = || self.missing(position.material().canonical(), self.metric());
        Ok(Answer {
            result: advice.value().wdl().into(),
            plies: advice.value().plies(),
            metric: advice.metric().map(Into::into),
            cause: advice.best().and_then(cause).filter(|_| is_overruled),
            moves: advice.moves().iter().map(describe).collect(),
            only: has_only_move(advice.moves()),
            unproved: !advice.is_proved() && !is_bare,
            trap: advice.moves().iter().any(|it| it.repeats) || steps.any(|it| it.repeats),
            needs_rule: self.tables.needs_repetition_rule(position)? == Some(true),
            limit: limit_note(advice),
            distances: advice.lacks_distances().then(distances),
            line: line.as_ref().map(|line| Move::line(*position, line.moves())),
        })
    }

    /// Adds all that the tables say to the view.
    fn consult(&self, game: &Game, view: &mut View) -> Result<(), Error> {
        let advice = self.advice(game)?;
        if advice.is_study() {
            view.end = self.end(game, None);
        }
        let player = [("red", Color::Red), ("black", Color::Black)];
        if let Some(&(_, player)) = player.iter().find(|(name, _)| self.text("grade") == *name) {
            view.grade = self.grade(game, player)?;
        }
        if view.end.is_none() {
            view.answer = Some(self.answer(game.position(), &advice, game.is_bare())?);
        }
        Ok(())
    }
}

/// Without a table a position still has its legal moves, and says what is wrong.
pub fn position(question: &Question<'_>) -> Result<View, Failure> {
    let game = parse_game(question.text("fen"))?;
    let position = game.position();
    let mut view = View {
        start: fen(game.start(), game.first_clock()),
        played: Move::line(*game.start(), game.moves().iter().copied()),
        fen: fen(position, game.clock()),
        material: position.material().to_string(),
        check: position.in_check().then(|| position.king(position.turn()).to_string()),
        repetition: game.repetition().map(|cycle| question.repetition(cycle)),
        end: question.end(&game, question.number("limit")),
        legal: position.moves().iter().map(|&mv| Move::new(position, mv)).collect(),
        answer: None,
        trouble: None,
        grade: None,
    };
    view.trouble = question.consult(&game, &mut view).err().map(|error| question.trouble(&error));
    Ok(view)
}

pub fn diagram(question: &Question<'_>) -> Result<Diagram, Failure> {
    let game = parse_game(question.text("fen"))?;
    Ok(Diagram { svg: svg(game.position(), None, question.notation()) })
}
