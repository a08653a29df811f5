//! The move to play in a game as it stands, for a device with a few hundred bytes to spare.
//!
//! [`advice`](crate::xiangqi::advice) proves its verdicts with searches that remember what they have
//! seen. This one remembers nothing but its path, so it looks less far, and says where that leaves
//! a doubt. Both take the end of a game from the same rules.

use core::cmp::Reverse;

use super::Game;
use super::press::{count_moves, most_testing};
use crate::xiangqi::advice::{Pressure, is_foul};
use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Color, Metric, Move, Outcome, Position, Rules, Status, Value, Wdl};

/// The plies of the longest line that is searched.
const DEEPEST: usize = 8;
/// The plies within which a third occurrence is looked for.
const HORIZON: usize = 4;
/// The positions that one question may look at.
const EFFORT: u32 = 1500;

/// What a game is judged by.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The distances that the tables have, or with none results alone.
    pub metric: Option<Metric>,
    /// The rules that they are solved by.
    pub rules: Rules,
    /// The plies without a capture that draw the game.
    pub limit: Option<u32>,
}

/// A game's value for the side to move, and the move to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Best {
    /// The value. It has no distance where the repetition rule gives it.
    pub value: Value,
    /// The move, unless there is none.
    pub mv: Option<Move>,
    /// If not, the value is the table's, and the limit or a repetition may yet draw the game.
    pub is_proved: bool,
}

impl Game {
    /// The value of the game and its best move, with its history and its clock.
    #[inline(always)]
    pub fn best<T: Tables>(&self, tables: &mut T, terms: Terms) -> Result<Best, T::Error> {
        let table = by_the_table(tables, self, terms.metric)?;
        weigh(tables, self, terms, table)
    }
}

/// It has a frame of its own, so that the search does not lie on top of its list of moves.
#[inline(never)]
fn by_the_table<T: Tables>(
    tables: &mut T,
    game: &Game,
    metric: Option<Metric>,
) -> Result<Best, T::Error> {
    let (value, mut mv) = probe::best_by(tables, game.position(), metric)?;
    if Pressure::decides(game.position(), value) {
        mv = most_testing(tables, game, value.wdl()).or(mv);
    }
    Ok(Best { value, mv, is_proved: true })
}

/// Whether a distance shows that a win ends within the plies that are `left`. Results alone have
/// none, and are trusted until the limit comes into view.
fn fits(metric: Option<Metric>, plies: Option<u32>, left: u32) -> bool {
    match metric.zip(plies) {
        Some((Metric::Dtm, plies)) => plies <= left,
        // A loser that is forced to capture takes one ply more.
        Some((Metric::Dtc, plies)) => plies < left,
        None => left > DEEPEST as u32,
    }
}

/// Whether the game starts at clock 0 from a win that is longer than the limit. It is then under none.
#[inline(never)]
fn is_study<T: Tables>(tables: &mut T, game: &Game, terms: Terms) -> bool {
    let (Some(start), Some(metric)) = (game.start_at_clock_0(), terms.metric) else { return false };
    // A start that the tables lack is no study of theirs.
    probe::outcome(tables, &start, metric).is_ok_and(|outcome| outcome.plies() > terms.limit)
}

#[inline(never)]
fn weigh<T: Tables>(
    tables: &mut T,
    game: &Game,
    mut terms: Terms,
    table: Best,
) -> Result<Best, T::Error> {
    let left = terms.limit.map_or(u32::MAX, |plies| plies.saturating_sub(game.clock()));
    // Distances leave out the loser's checks, which count when few plies are left.
    let is_tight = terms.rules.has_fouls(game.position().material()) && left <= DEEPEST as u32;
    let mut is_late =
        table.value != Value::DRAW && (is_tight || !fits(terms.metric, table.value.plies(), left));
    if is_late && (game.is_bare() || is_study(tables, game, terms)) {
        (is_late, terms.limit) = (false, None);
    }
    let has_repeated = game.has_repeated();
    if !is_late && !has_repeated {
        return Ok(table);
    }
    search(tables, game, terms, has_repeated, table)
}

#[inline(never)]
fn search<T: Tables>(
    tables: &mut T,
    game: &Game,
    terms: Terms,
    has_repeated: bool,
    table: Best,
) -> Result<Best, T::Error> {
    let mut search = Search {
        tables,
        game,
        terms,
        has_repeated,
        position: *game.position(),
        path: heapless::Vec::new(),
        plies: heapless::Vec::new(),
        effort: EFFORT,
    };
    search.choose(table)
}

/// Whether a side can force a win.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Wins,
    DoesNot,
    Open,
}

impl Finding {
    fn of(wins: bool) -> Self {
        if wins { Self::Wins } else { Self::DoesNot }
    }
}

/// The move of a number. No list of moves stays on the stack meanwhile.
#[inline(never)]
fn nth_move(position: &Position, number: usize) -> Option<Move> {
    position.moves().get(number).copied()
}

/// How far the moves of one position on the path have been tried.
struct Ply {
    tried: u8,
    /// Whether one of them has been left open.
    is_open: bool,
    /// Whether the opponent of the side in question has only checked or chased along the path.
    has_fouled: bool,
}

struct Search<'a, T> {
    tables: &'a mut T,
    game: &'a Game,
    terms: Terms,
    /// Whether some position of the game has occurred twice.
    has_repeated: bool,
    /// Where the `path` leads from the game's position. It has no capture.
    position: Position,
    path: heapless::Vec<Move, DEEPEST>,
    /// One for each move of the path. Recursion would take too much stack.
    plies: heapless::Vec<Ply, DEEPEST>,
    effort: u32,
}

impl<T: Tables> Search<'_, T> {
    /// Tries the table's own move, and then any that could do better.
    fn choose(&mut self, table: Best) -> Result<Best, T::Error> {
        let Some(first) = table.mv else { return Ok(table) };
        let turn = self.position.turn();
        if let Some(winner) = self.end() {
            let value = match winner {
                None => Outcome::Draw,
                Some(winner) if winner == turn => Outcome::Win(0),
                Some(_) => Outcome::Loss(0),
            };
            return Ok(Best { value: value.into(), ..table });
        }
        let (mut best, own) = self.value_of(first)?;
        if best.value.wdl() == table.value.wdl() {
            best.value = table.value;
        }
        // A loser hopes for a doubt, and a side whose win is drawn still plays for the win.
        let rank = |it: &Best, own: Wdl| {
            let result = it.value.wdl();
            let plies = it.value.plies().filter(|_| result == Wdl::Win).unwrap_or(u32::MAX);
            (result, it.is_proved != (result == Wdl::Loss), own, Reverse(plies))
        };
        let mut highest = rank(&best, own);
        if best.is_proved && best.value.wdl() == Wdl::Win {
            return Ok(best);
        }
        let mut number = 0;
        while let Some(mv) = nth_move(&self.position, number) {
            number += 1;
            if mv != first {
                let (other, own) = self.value_of(mv)?;
                if rank(&other, own) > highest {
                    (best, highest) = (other, rank(&other, own));
                }
            }
        }
        Ok(best)
    }

    /// A first move's value in the game, and its result by the table.
    fn value_of(&mut self, mv: Move) -> Result<(Best, Wdl), T::Error> {
        let (turn, own) = (self.position.turn(), self.result_of(mv)?);
        let (result, is_proved) = match self.wins_after(turn, mv)? {
            Finding::Wins => (Wdl::Win, true),
            Finding::Open if own == Wdl::Win => (own, false),
            _ => match self.wins_after(!turn, mv)? {
                Finding::Wins => (Wdl::Loss, true),
                Finding::Open if own == Wdl::Loss => (own, false),
                _ => (Wdl::Draw, true),
            },
        };
        let value = match self.terms.metric.filter(|_| result == Wdl::Win && own == result) {
            Some(metric) => self.distance_of_win(mv, metric)?.into(),
            None => result.into(),
        };
        Ok((Best { value, mv: Some(mv), is_proved }, own))
    }

    #[inline(never)]
    fn result_of(&mut self, mv: Move) -> Result<Wdl, T::Error> {
        probe::wdl(self.tables, &self.position.after(mv)).map(Wdl::reversed)
    }

    #[inline(never)]
    fn distance_of_win(&mut self, mv: Move, metric: Metric) -> Result<Outcome, T::Error> {
        if metric == Metric::Dtc && self.position.is_capture(mv) {
            return Ok(Outcome::Win(1));
        }
        Ok(Outcome::Win(self.tables.loss(&self.position.after(mv), metric)? + 1))
    }

    /// If the game is over at the end of the path: its winner, or none for a draw.
    #[inline(never)]
    fn end(&self) -> Option<Option<Color>> {
        match self.game.status_after(&self.path, self.terms.limit) {
            Status::Repetition(cycle) => Some(self.terms.rules.winner(&cycle)),
            status => status.is_over().then(|| status.winner()),
        }
    }

    /// Plays a move, and says whether it could be part of a perpetual check or chase.
    #[inline(never)]
    fn play(&mut self, mv: Move) -> bool {
        let is_foul = self.has_repeated && is_foul(&self.position, mv);
        self.position = self.position.after(mv);
        is_foul
    }

    #[inline(never)]
    fn take_back(&mut self) {
        self.plies.pop();
        if let Some(mv) = self.path.pop() {
            self.position = self.position.before(mv, None);
        }
    }

    /// Whether a side wins after a first move.
    #[inline(never)]
    fn wins_after(&mut self, side: Color, first: Move) -> Result<Finding, T::Error> {
        // What the move that was tried last has come to, or nothing if the path has just grown.
        let mut found = self.try_move(side, first)?;
        while let Some(ply) = self.plies.last_mut() {
            let is_own = self.position.turn() == side;
            if found != Some(Finding::of(is_own)) {
                ply.is_open |= found == Some(Finding::Open);
                if let Some(mv) = nth_move(&self.position, ply.tried.into()) {
                    ply.tried += 1;
                    found = self.try_move(side, mv)?;
                    continue;
                }
                found = Some(if ply.is_open { Finding::Open } else { Finding::of(!is_own) });
            }
            self.take_back();
        }
        Ok(found.unwrap_or(Finding::Open))
    }

    /// What a move comes to, if that is known at once. Otherwise it is added to the path.
    fn try_move(&mut self, side: Color, mv: Move) -> Result<Option<Finding>, T::Error> {
        let is_own = self.position.turn() == side;
        if self.position.is_capture(mv) {
            let won = if is_own { Wdl::Win } else { Wdl::Loss };
            return Ok(Some(Finding::of(self.result_of(mv)? == won)));
        } else if self.path.push(mv).is_err() {
            return Ok(Some(Finding::Open));
        }
        let had_fouled = self.plies.last().is_none_or(|ply| ply.has_fouled);
        let has_fouled = (self.play(mv) || is_own) && had_fouled;
        self.plies.extend([Ply { tried: 0, is_open: false, has_fouled }]);
        let found = self.glance(side, has_fouled)?;
        if found.is_some() {
            self.take_back();
        }
        Ok(found)
    }

    /// What can be said of the position without trying its moves.
    #[inline(never)]
    fn glance(&mut self, side: Color, has_fouled: bool) -> Result<Option<Finding>, T::Error> {
        if let Some(winner) = self.end() {
            return Ok(Some(Finding::of(winner == Some(side))));
        }
        let Terms { metric, rules, limit } = self.terms;
        let is_own = self.position.turn() == side;
        let is_exposed = self.has_repeated && self.path.len() < HORIZON;
        let mut is_in_time = false;
        if probe::wdl(self.tables, &self.position)? != if is_own { Wdl::Win } else { Wdl::Loss } {
            // Only the opponent's perpetual check or chase could still give the win.
            if !(is_exposed && has_fouled) {
                return Ok(Some(Finding::DoesNot));
            }
        } else if !is_own {
            let clock = self.game.clock().saturating_add(self.path.len() as u32);
            let left = limit.map_or(u32::MAX, |plies| plies.saturating_sub(clock));
            let plies = metric.map(|it| self.tables.loss(&self.position, it)).transpose()?;
            let is_tight = rules.has_fouls(self.position.material()) && left <= DEEPEST as u32;
            is_in_time = fits(metric, plies, left) && !is_tight;
            if metric == Some(Metric::Dtc) && plies > Some(left) {
                return Ok(Some(Finding::DoesNot));
            } else if is_in_time && !(is_exposed && self.path.len() < HORIZON - 1) {
                return Ok(Some(Finding::Wins));
            }
        }
        self.effort = self.effort.saturating_sub(count_moves(&self.position));
        let spent = if is_in_time { Finding::Wins } else { Finding::Open };
        Ok((self.effort == 0).then_some(spent))
    }
}
