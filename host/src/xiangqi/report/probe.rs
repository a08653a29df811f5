//! A probe's answer for people.

use canju_core::xiangqi::probe::{MOVE_LIMIT, run_past_move_limit};

use super::board::board;
use super::headline::{ending_sentence, headline, winner};
use super::line::{numbered, plies, write_line};
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::notation::Notation;
use crate::{
    Choice, Color, Ending, Error, Line, Move, Position, Query, Ranking, Step, Tablebase, Wdl,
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

/// Why a move's value is not simply the table's.
fn qualifier(choice: &Choice) -> Option<&'static str> {
    match choice.verdict {
        _ if choice.overruled => Some("by repetition"),
        Some(Verdict::Drawn) => Some("by the limit"),
        Some(Verdict::Unknown) => Some("unproved"),
        _ => None,
    }
}

/// Everything that was looked up for one position.
pub(crate) struct Probed {
    pub position: Position,
    pub clock: u32,
    /// Whether the game is a position alone, which is a question of theory.
    pub is_bare: bool,
    pub is_limit_named: bool,
    pub ranking: Ranking,
    pub line: Option<Line>,
    /// Whether the loser can make the game longer by repeating, if that is known.
    pub can_delay: Option<bool>,
    pub needs_repetition_rule: Option<bool>,
}

/// How far beyond a position's own moves to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// No further, for one position among many.
    Moves,
    /// Far enough to know whether the loser can delay.
    Delay,
    /// Along the whole line, which is kept.
    Line,
}

impl Probed {
    pub fn look_up(tables: &Tablebase, query: &Query<'_>, depth: Depth) -> Result<Self, Error> {
        let (game, advice) = (query.subject, tables.ask(query)?);
        let position = *game.position();
        let line = (depth == Depth::Line).then(|| advice.line()).transpose()?;
        let mut steps = line.iter().flat_map(|line| &line.steps);
        let is_won = advice.value().wdl() != Wdl::Draw;
        let can_delay =
            if is_won && advice.moves().iter().any(|it| it.repeats) || steps.any(|it| it.repeats) {
                Some(true)
            } else if is_won
                && tables.rules().has_fouls(position.material())
                && (depth == Depth::Moves || advice.metric().is_none())
            {
                None
            } else {
                match advice.can_delay() {
                    Err(Error::MissingTable { .. }) => None,
                    can_delay => Some(can_delay?),
                }
            };
        Ok(Self {
            position,
            clock: game.clock(),
            is_bare: game.is_bare(),
            is_limit_named: query.is_limit_named,
            ranking: advice.clone(),
            line,
            can_delay,
            needs_repetition_rule: tables.needs_repetition_rule(&position)?.filter(|_| is_won),
        })
    }

    /// What the lack of distances, the limit and the repetition rule mean for the win, a sentence
    /// each.
    pub fn remarks(&self) -> Vec<String> {
        let lack = self.ranking.lacks_distances().then(|| format!("T{}.", &RESULTS_ALONE[1..]));
        let limit = self.ranking.limit().filter(|&(_, reason)| {
            let is_doubtful = reason.verdict() == Verdict::Unknown && !self.is_bare;
            self.winner().is_some()
                && !self.ranking.is_study()
                && (self.is_limit_named || is_doubtful)
        });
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
        winner(&self.position, self.ranking.value())
    }

    /// The result in a sentence.
    pub fn verdict(&self) -> String {
        headline(
            &self.position,
            &self.ranking,
            self.line.as_ref(),
            self.can_delay == Some(true),
            self.is_bare,
        )
    }

    /// The answer in one row: FEN, result, distance, best move and perhaps the line.
    pub fn row(&self, notation: Notation) -> String {
        let outcome = self.ranking.value();
        let distance = outcome.plies().map_or("-".to_owned(), |plies| plies.to_string());
        let moves = self.line().filter(|line| !line.is_empty());
        let moves = moves.unwrap_or_else(|| Vec::from_iter(self.best()));
        let texts = write_line(&self.position, &moves, notation);
        let texts: Vec<String> = texts.iter().map(ToString::to_string).collect();
        let moves = if texts.is_empty() { "-".to_owned() } else { texts.join(" ") };
        let verdict = self.ranking.limit().filter(|_| self.is_limit_named || !self.is_bare);
        let verdict = verdict.map_or(String::new(), |(_, it)| format!("{:<7}  ", it.verdict()));
        format!(
            "{:<44} {:<4} {distance:>3}  {verdict}{moves}",
            self.position.to_string(),
            outcome.wdl()
        )
    }

    /// The board, the result, every move and the line.
    pub fn page(&self, notation: Notation) -> String {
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
        } else if self.can_delay == Some(true) {
            format!("{loser} can start repeating, by")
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
        let value = |choice: &Choice| (choice.value, choice.repeats, qualifier(choice));
        let width =
            if self.ranking.moves().iter().any(|it| qualifier(it).is_some()) { 27 } else { 14 };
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
