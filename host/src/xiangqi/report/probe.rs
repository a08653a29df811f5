//! A probe's answer for people.

use canju_core::xiangqi::probe::{MOVE_LIMIT, run_past_move_limit};

use super::board::board;
use super::line::{numbered, plies, write_line};
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::notation::Notation;
use crate::{
    Choice, Color, Detail, Ending, Error, Game, Line, Metric, Move, Position, Query, Ranking, Step,
    Tablebase, Wdl,
};

/// What is said of a win that comes from results alone.
pub(crate) const RESULTS_ALONE: &str = "this answer is from results alone: it has no distances, \
    and a move that keeps the win need not bring it nearer";

/// What to tell someone who might play this line under a move limit.
pub(crate) fn move_limit_warning(start: &Position, line: &[Move]) -> Option<String> {
    run_past_move_limit(start, line).map(|run| {
        format!(
            "the winning line runs {run} plies without a capture, so a game under the usual move \
             limit of {MOVE_LIMIT} plies may be drawn first"
        )
    })
}

/// What becomes of a win under a limit, as a clause that the win is the subject of.
pub(crate) fn limit_clause(limit: Limit, reason: Reason) -> String {
    let fate = match reason.verdict() {
        Verdict::Holds => "holds under",
        Verdict::Drawn => "is drawn by",
        _ => "may or may not hold under",
    };
    format!("{fate} a limit of {} with {} gone: {reason}", plies(limit.plies), limit.clock)
}

pub(super) fn ending_sentence(ending: Ending, loser: Color) -> String {
    match ending {
        Ending::Checkmate => format!("{loser} is checkmated."),
        Ending::Stalemate => format!("{loser} is stalemated, which loses."),
        Ending::Repetition => format!(
            "{loser} has no way out of this trap: it can only go on repeating, and loses by the \
             repetition rule."
        ),
        Ending::NoDistances => format!(
            "{loser} is lost, but the line stops here: this table has no distances to lead it."
        ),
        other => format!("{loser} loses by {other}."),
    }
}

/// Everything that was looked up for one position.
pub(crate) struct Probed {
    pub position: Position,
    /// Under a limit, its moves are in that order.
    pub ranking: Ranking,
    pub line: Option<Line>,
    pub needs_repetition_rule: Option<bool>,
}

impl Probed {
    pub fn look_up(
        tables: &Tablebase,
        position: &Position,
        detail: impl Into<Detail>,
        limit: Option<Limit>,
        with_line: bool,
    ) -> Result<Self, Error> {
        let Limit { plies, clock } = limit.unwrap_or(Limit { plies: 0, clock: 0 });
        let game = Game::new(*position).with_clock(clock);
        let mut advice = tables.ask(&Query::new(&game).detail(detail).limit(plies))?;
        let line = with_line.then(|| advice.line()).transpose()?;
        let needs_repetition_rule = tables.needs_repetition_rule(position)?;
        Ok(Self { position: *position, ranking: advice.clone(), line, needs_repetition_rule })
    }

    /// What the lack of distances, the limit and the repetition rule mean for the win, a sentence
    /// each.
    pub fn remarks(&self) -> Vec<String> {
        let lack = self.ranking.lacks_distances().then(|| format!("T{}.", &RESULTS_ALONE[1..]));
        let limit = self.ranking.limit().filter(|_| self.winner().is_some());
        let limit =
            limit.map(|(limit, reason)| format!("The win {}.", limit_clause(limit, reason)));
        let rule = self.needs_repetition_rule.map(|is_needed| match is_needed {
            true => "The win needs the repetition rule: without it the position is a draw.",
            false => "The win does not need the repetition rule.",
        });
        lack.into_iter().chain(limit).chain(rule.map(str::to_owned)).collect()
    }

    /// The warning about a long line, unless a limit has been given.
    pub fn warning(&self, line: &[Move]) -> Option<String> {
        move_limit_warning(&self.position, line).filter(|_| self.ranking.limit().is_none())
    }

    pub fn line(&self) -> Option<Vec<Move>> {
        self.line.as_ref().map(Line::moves)
    }

    pub fn ending(&self) -> Option<Ending> {
        self.line.as_ref()?.ending
    }

    pub fn best(&self) -> Option<Move> {
        self.ranking.best().map(|best| best.mv)
    }

    pub fn winner(&self) -> Option<Color> {
        match self.ranking.table().wdl() {
            Wdl::Win => Some(self.position.turn()),
            Wdl::Draw => None,
            Wdl::Loss => Some(!self.position.turn()),
        }
    }

    /// The result in a sentence.
    pub fn verdict(&self) -> String {
        let Some(winner) = self.winner() else { return "The position is a draw.".to_owned() };
        if self.ranking.moves().is_empty() {
            let ending = Ending::of(&self.position, &[]);
            return format!("{winner} wins: {}", ending_sentence(ending, !winner));
        }
        match self.ranking.metric().zip(self.ranking.table().plies()) {
            Some((Metric::Dtm, distance)) => {
                format!("{winner} wins in {} (mate in {}).", plies(distance), distance.div_ceil(2))
            }
            Some((Metric::Dtc, distance)) => {
                format!("{winner} wins, {} from mate or a capture.", plies(distance))
            }
            None => format!("{winner} wins."),
        }
    }

    /// The answer in one row: FEN, result, distance, best move and perhaps the line.
    pub fn row(&self, notation: Notation) -> String {
        let outcome = self.ranking.table();
        let distance = outcome.plies().map_or("-".to_owned(), |plies| plies.to_string());
        let moves = self.line().filter(|line| !line.is_empty());
        let moves = moves.unwrap_or_else(|| Vec::from_iter(self.best()));
        let texts = write_line(&self.position, &moves, notation);
        let texts: Vec<String> = texts.iter().map(ToString::to_string).collect();
        let moves = if texts.is_empty() { "-".to_owned() } else { texts.join(" ") };
        let verdict =
            self.ranking.limit().map_or(String::new(), |(_, it)| format!("{:<7}  ", it.verdict()));
        format!(
            "{:<44} {:<4} {distance:>3}  {verdict}{moves}",
            self.position.to_string(),
            outcome.wdl()
        )
    }

    /// The board, the result, every move and the line. `trap_ahead` says that the loser can
    /// repeat after the best move.
    pub fn page(&self, notation: Notation, trap_ahead: bool) -> String {
        let position = &self.position;
        let check = if position.in_check() { ", in check" } else { "" };
        let mut text = format!(
            "{}\n{position}\n{}, {} to move{check}. {}\n",
            board(position, notation == Notation::Chinese),
            position.material(),
            position.turn(),
            console::style(self.verdict()).bold()
        );
        text.extend(self.remarks().into_iter().map(|remark| remark + "\n"));
        if !self.ranking.moves().is_empty() {
            let unit = self.ranking.metric().map_or("results alone", |_| "distances in plies");
            text += &format!("\nMoves, best first ({unit}):\n{}", self.moves(notation));
        }
        let Some(winner) = self.winner() else { return text };
        let loser = !winner;
        let steps = self.line.as_ref().map_or(&[][..], |line| &line.steps);
        if !steps.is_empty() {
            text += &format!("\nWinning line, {}:\n", plies(steps.len() as u32));
            text += &self.line_rows(steps, loser, notation);
        } else if self.ending() == Some(Ending::NoDistances) {
            text += "\nThere is no winning line to show, since that takes distances.\n";
        }
        let repeats = self.ranking.moves().iter().any(|ranked| ranked.repeats);
        let subject = if repeats || steps.iter().any(|step| step.repeats) {
            format!("* {loser} is repeating, by")
        } else if trap_ahead {
            format!("After the best move {loser} can start repeating, by")
        } else {
            return text;
        };
        text + &format!(
            "\n{subject} perpetual check or chase.\n  The distance stands still meanwhile, so the \
             game can be longer than it says;\n  {loser} must give way in the end, or lose by the \
             repetition rule.\n"
        )
    }

    /// The moves, with those of equal value in one row.
    fn moves(&self, notation: Notation) -> String {
        let value = |choice: &Choice| (choice.table, choice.repeats, choice.verdict);
        let width = if self.ranking.limit().is_some() { 23 } else { 14 };
        let per_row = if notation == Notation::Chinese { 6 } else { 10 };
        let mut text = String::new();
        for group in self.ranking.moves().chunk_by(|a, b| value(a) == value(b)) {
            let (outcome, repeats, verdict) = value(&group[0]);
            let mut value = outcome.to_string();
            value.extend(repeats.then_some(" *"));
            value.extend(verdict.map(|verdict| format!(", {verdict}")));
            for row in group.chunks(per_row) {
                text += &format!("  {:<width$}", std::mem::take(&mut value));
                for ranked in row {
                    text += &format!(" {}", self.position.write_move(ranked.mv, notation));
                }
                text.push('\n');
            }
        }
        text
    }

    fn line_rows(&self, steps: &[Step], loser: Color, notation: Notation) -> String {
        let line = self.line().unwrap_or_default();
        let written = write_line(&self.position, &line, notation).into_iter().zip(steps);
        let moves =
            written.map(|(text, step)| format!("{text}{}", if step.repeats { '*' } else { ' ' }));
        let (per_row, width) = if notation == Notation::Chinese { (3, 25) } else { (4, 17) };
        let mut text = String::new();
        for row in numbered(&self.position, moves).chunks(per_row) {
            let pad = |pair: &String| {
                // The numbers are aligned on their dots.
                let indent = " ".repeat(3_usize.saturating_sub(pair.find('.').unwrap_or(0)));
                let pair = indent + pair;
                console::pad_str(&pair, width, console::Alignment::Left, None).into_owned()
            };
            text += &format!(" {}\n", row.iter().map(pad).collect::<String>().trim_end());
        }
        text.extend(self.ending().map(|ending| format!("  {}\n", ending_sentence(ending, loser))));
        text
    }
}
