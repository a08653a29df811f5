//! Weighing the tables' ranking with a game's history and its clock.

use core::cmp::Reverse;

use super::arbiter::{Arbiter, Finding};
use super::history::{History, Twice};
use super::judge::Judge;
use super::proof::{Evidence, NO_LIMIT};
use super::ranking::{AXF_LIMIT, Choice, Ranking};
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::probe;
use crate::xiangqi::{Color, Metric, Move, Moves, Outcome, Position, Value, Wdl};

/// The share of the effort that goes to the other moves, once the best one is known.
const SHARE_OF_THE_REST: u32 = 8;

/// Where the loser can check or chase, hardly any search proves a win that is longer than this. Such
/// a one gets only a share of the effort, so that the answer is not held up for nothing.
const LONGEST_PROVABLE: u32 = 12;
const SHARE_OF_THE_UNPROVABLE: u32 = 20;

/// What a game is weighed under.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The move limit, with the clock after the last move.
    pub limit: Option<Limit>,
    /// Whether the game is a [study](Judge::is_study), which that limit does not bind.
    pub is_study: bool,
    /// The most of the loser's positions that one search looks into.
    pub effort: u32,
    /// Whether to search only for what changes a value, and leave the others unproved.
    pub is_lazy: bool,
}

/// Weighs the moves of one game's last position.
pub struct Referee<'a, E> {
    judge: Judge<E>,
    history: &'a History<'a>,
    position: Position,
    terms: Terms,
    /// The limit that binds the game.
    limit: Limit,
}

/// A game's result for the side to move.
fn result_for(turn: Color, winner: Option<Color>) -> Wdl {
    winner.map_or(Wdl::Draw, |winner| if winner == turn { Wdl::Win } else { Wdl::Loss })
}

/// A result with a distance, if there is one and the answer gives any.
fn value(result: Wdl, plies: Option<u32>, metric: Option<Metric>) -> Value {
    match (result, metric.and(plies)) {
        (Wdl::Win, Some(plies)) => Outcome::Win(plies).into(),
        (Wdl::Loss, Some(plies)) => Outcome::Loss(plies).into(),
        _ => result.into(),
    }
}

fn set_verdict(choice: &mut Choice, verdict: Verdict) {
    choice.verdict = Some(verdict);
    choice.value = if verdict == Verdict::Drawn { Value::DRAW } else { choice.table };
}

impl<'a, E: Evidence> Referee<'a, E> {
    /// A referee with a judge that has not been used yet.
    pub fn new(judge: Judge<E>, history: &'a History<'a>, terms: Terms) -> Self {
        let binding = terms.limit.filter(|limit| !terms.is_study && limit.left() > 0);
        let limit = binding.unwrap_or(Limit { plies: NO_LIMIT, clock: 0 });
        Self { judge, history, position: *history.position(), terms, limit }
    }

    /// Gives the tables' own ranking of the position the values and the order of this game.
    pub fn weigh(mut self, ranking: &mut Ranking) -> Result<(), E::Error> {
        let twice = self.history.twice();
        let is_limited = self.limit.plies != NO_LIMIT;
        let mut reason = if ranking.table == Value::DRAW { Reason::Draw } else { Reason::GameOver };
        if ranking.moves.is_empty() {
            ranking.limit = self.terms.limit.map(|limit| (limit, reason));
            return Ok(());
        }
        let mut preferred = None;
        if (is_limited || !twice.is_empty()) && !self.position.material().is_dead_draw() {
            self.judge.bar(&twice)?;
            if self.is_hardly_provable(ranking)? {
                self.terms.effort /= SHARE_OF_THE_UNPROVABLE;
            }
            let by_table = ranking.clone();
            if is_limited {
                self.order_by_delay(ranking)?;
                preferred = self.holding_under_axf(ranking)?;
            }
            self.judge.set_limit(self.limit.plies);
            reason = self.judge_moves(ranking)?;
            self.arbitrate(ranking, &twice, reason)?;
            reason = self.conclude(ranking, reason, !twice.is_empty())?;
            if ranking.table.wdl() != Wdl::Win && reason.verdict() == Verdict::Holds {
                // With no hope of the limit, the longest defence is the best.
                ranking.sort_by_key(|it| by_table.moves.iter().position(|own| own.mv == it.mv));
            }
            ranking.is_proved = reason.verdict() != Verdict::Unknown;
        }
        self.order(ranking, preferred);
        if !is_limited {
            ranking.moves.iter_mut().for_each(|choice| choice.verdict = None);
        }
        self.finish(ranking, reason)
    }

    fn is_hardly_provable(&mut self, ranking: &Ranking) -> Result<bool, E::Error> {
        let tables = self.judge.tables();
        let facts = tables.facts(self.position.material())?;
        let plies = match facts.has_dtc {
            true => probe::outcome(tables, &self.position, Metric::Dtc)?.plies(),
            false => ranking.table.plies(),
        };
        Ok(facts.may_trap && plies.unwrap_or(0).min(self.limit.left()) > LONGEST_PROVABLE)
    }

    /// Puts the wins that mate in time first, and then those that capture soonest. Losses go the
    /// other way.
    fn order_by_delay(&mut self, ranking: &mut Ranking) -> Result<(), E::Error> {
        let (position, left) = (&self.position, self.limit.left());
        let tables = self.judge.tables();
        let has_dtc = tables.facts(position.material())?.has_dtc;
        let is_in_time = |choice: &Choice| match ranking.metric {
            Some(Metric::Dtm) => choice.table.plies() <= Some(left),
            Some(Metric::Dtc) | None => true,
        };
        // Of equally quick moves, only the guide is sure to make progress.
        let has_guide =
            has_dtc && ranking.table.wdl() == Wdl::Win && !ranking.moves.iter().all(is_in_time);
        let guide = if has_guide { probe::best(tables, position, Metric::Dtc)?.1 } else { None };
        let mut delays = heapless::Vec::<_, { Moves::CAPACITY }>::new();
        for choice in &ranking.moves {
            let delay = if is_in_time(choice) {
                0
            } else if has_dtc {
                let dtc = probe::outcome_of_move(tables, position, choice.mv, Metric::Dtc)?.plies();
                dtc.map_or(0, |plies| 2 * plies + 1 + u32::from(guide != Some(choice.mv)))
            } else {
                2 - u32::from(position.is_capture(choice.mv))
            };
            let result = choice.table.wdl();
            delays.extend([(Reverse(result), if result == Wdl::Loss { !delay } else { delay })]);
        }
        let mut delays = delays.into_iter();
        ranking.sort_by_key(|_| delays.next());
        Ok(())
    }

    /// The first move that is proved to win under the AXF's limit too, if the game's is longer.
    fn holding_under_axf(&mut self, ranking: &Ranking) -> Result<Option<Move>, E::Error> {
        let limit = Limit { plies: AXF_LIMIT, ..self.limit };
        if self.limit.plies <= AXF_LIMIT || limit.left() == 0 || self.terms.is_lazy {
            return Ok(None);
        }
        self.judge.set_limit(limit.plies);
        self.judge.allow(self.terms.effort / 2);
        for choice in ranking.moves.iter().filter(|choice| choice.table.wdl() == Wdl::Win) {
            let left = limit.after(&self.position, choice.mv).left();
            let goes_on = self.history.ruling(&[choice.mv]).is_none_or(|it| !it.is_final);
            if goes_on && self.judge.proves(&self.position.after(choice.mv), left)? {
                return Ok(Some(choice.mv));
            }
        }
        Ok(None)
    }

    fn reason(&mut self, position: &Position, is_won: bool, left: u32) -> Result<Reason, E::Error> {
        if self.terms.is_lazy && self.judge.holds_out(position, is_won, left)? == Some(false) {
            let may_trap = self.judge.tables().facts(position.material())?.may_trap;
            if may_trap {
                return Ok(Reason::Traps);
            }
        }
        self.judge.reason(position, is_won, left)
    }

    /// Judges the position and then each move, with every third occurrence taken for a draw.
    fn judge_moves(&mut self, ranking: &mut Ranking) -> Result<Reason, E::Error> {
        let (position, result) = (self.position, ranking.table.wdl());
        self.judge.allow(self.terms.effort);
        let reason = match result {
            Wdl::Draw => Reason::Draw,
            _ => self.reason(&position, result == Wdl::Win, self.limit.left())?,
        };
        self.judge.allow(self.terms.effort / SHARE_OF_THE_REST);
        for choice in &mut ranking.moves {
            let own = choice.table.wdl();
            if let Some(ruling) = self.history.ruling(&[choice.mv]).filter(|it| it.is_final) {
                let result = result_for(position.turn(), ruling.winner);
                (choice.value, choice.overruled) = (value(result, Some(1), ranking.metric), true);
                let verdict = if result == Wdl::Draw { Verdict::Drawn } else { Verdict::Holds };
                choice.verdict = (own != Wdl::Draw).then_some(verdict);
            } else if own != Wdl::Draw {
                let left = self.limit.after(&position, choice.mv).left();
                let verdict = match (reason.verdict(), own == result, own) {
                    (Verdict::Drawn, true, Wdl::Win) => Verdict::Drawn,
                    (Verdict::Holds, true, Wdl::Loss) => Verdict::Holds,
                    _ => self.reason(&position.after(choice.mv), own == Wdl::Loss, left)?.verdict(),
                };
                set_verdict(choice, verdict);
            }
        }
        Ok(reason)
    }

    /// Looks for a win by the opponent's fouls after each move that is not yet known to decide.
    fn arbitrate(
        &mut self,
        ranking: &mut Ranking,
        twice: &[Twice],
        reason: Reason,
    ) -> Result<(), E::Error> {
        let is_in_doubt = |choice: &Choice| choice.verdict == Some(Verdict::Unknown);
        let is_hopeless = self.terms.is_lazy
            || reason.verdict() == Verdict::Unknown && reason != Reason::NeedsArbiter;
        let turn = self.position.turn();
        self.judge.allow(self.terms.effort / SHARE_OF_THE_REST);
        let mut arbiter = Arbiter::new(&mut self.judge, self.history, twice, ranking.metric);
        arbiter.effort = self.terms.effort / SHARE_OF_THE_REST;
        let undecided = |it: &&mut Choice| !it.overruled && it.verdict != Some(Verdict::Holds);
        for choice in ranking.moves.iter_mut().filter(undecided) {
            for side in [turn, !turn] {
                let result = result_for(turn, Some(side));
                let is_tables_win = choice.table.wdl() == result;
                let has_fouled = twice.iter().any(|twice| twice.has_fouled[!side as usize]);
                if !(has_fouled || is_tables_win && is_in_doubt(choice) && !is_hopeless) {
                    continue;
                }
                match arbiter.wins_after(side, choice.mv, self.limit)? {
                    Finding::Wins(_) if is_tables_win => set_verdict(choice, Verdict::Holds),
                    Finding::Wins(plies) => {
                        choice.value = value(result, plies, ranking.metric);
                        (choice.overruled, choice.verdict) = (true, Some(Verdict::Holds));
                    }
                    Finding::DoesNot if is_tables_win && !choice.overruled => {
                        set_verdict(choice, Verdict::Drawn)
                    }
                    Finding::DoesNot | Finding::Open => {}
                }
                if choice.verdict == Some(Verdict::Holds) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// What has become of the position's result, now that the moves have their values. `own` is what
    /// the search of the position itself found.
    fn conclude(
        &mut self,
        ranking: &mut Ranking,
        own: Reason,
        has_repeated: bool,
    ) -> Result<Reason, E::Error> {
        let left = self.limit.left();
        let has_dtm = ranking.metric == Some(Metric::Dtm);
        // A win that would mate in time can only have been drawn by a repetition.
        let is_repetition = |table: Value| {
            has_repeated && (self.limit.plies == NO_LIMIT || has_dtm && table.plies() <= Some(left))
        };
        for choice in ranking.moves.iter_mut().filter(|it| it.verdict == Some(Verdict::Drawn)) {
            choice.overruled |= is_repetition(choice.table);
        }

        let table = ranking.table.wdl();
        let result = ranking.moves.iter().map(|it| it.value.wdl()).max().unwrap_or(table);
        let mut best = ranking.moves.iter().filter(|it| it.value.wdl() == result);
        let is_known = |it: &Choice| it.verdict != Some(Verdict::Unknown);
        let is_known = if result == Wdl::Loss { best.all(is_known) } else { best.any(is_known) };
        Ok(match result {
            Wdl::Draw if table == Wdl::Draw => Reason::Draw,
            Wdl::Draw if is_repetition(ranking.table) => Reason::DrawnByRepetition,
            Wdl::Draw => self.judge.why_drawn(&self.position, left)?,
            _ if !is_known && own.verdict() == Verdict::Unknown => own,
            _ if !is_known => Reason::Traps,
            _ if result == table && own.verdict() == Verdict::Holds => own,
            _ if result != table => Reason::Repetition,
            _ => {
                // The moves' searches may have proved what the position's own did not.
                self.judge.allow(self.terms.effort / SHARE_OF_THE_REST);
                let again = self.judge.reason(&self.position, table == Wdl::Win, left)?;
                if again.verdict() == Verdict::Holds { again } else { Reason::Repetition }
            }
        })
    }

    /// Sorts the moves by their values, and otherwise only where the game gives a reason.
    fn order(&self, ranking: &mut Ranking, preferred: Option<Move>) {
        for choice in &mut ranking.moves {
            choice.fouls = self.history.is_foul_cycle(choice.mv);
        }
        let has_distances = ranking.metric.is_some();
        let is_in_doubt = !ranking.is_proved && ranking.table.wdl() == Wdl::Loss;
        ranking.sort_by_key(|choice| {
            let (result, table) = (choice.value.wdl(), choice.table.wdl());
            let ruling = self.history.ruling(&[choice.mv]);
            let ends_game = ruling.is_some_and(|ruling| ruling.is_final);
            let standing = match (result, table, ends_game) {
                // A side whose win the limit draws still plays for the win.
                (Wdl::Draw, Wdl::Win, false) => 0,
                (Wdl::Draw, Wdl::Draw, _) => 1,
                (Wdl::Draw, _, true) => 2,
                (Wdl::Draw, ..) => 3,
                // The table's win needs no arbiter.
                (Wdl::Win, ..) => u8::from(table != Wdl::Win),
                (Wdl::Loss, ..) => u8::from(choice.overruled) + u8::from(ends_game),
            };
            // With no distances to lead it, a winner at least goes where it has not been.
            let goes_back = !has_distances && table == Wdl::Win && ruling.is_some();
            let is_hopeless =
                is_in_doubt && result == Wdl::Loss && choice.verdict != Some(Verdict::Unknown);
            (Reverse(result), choice.fouls, standing, goes_back, is_hopeless)
        });
        let is_proved =
            |it: &Choice| it.value.wdl() == Wdl::Win && it.verdict == Some(Verdict::Holds);
        let place = ranking.moves.iter().position(|it| Some(it.mv) == preferred && !it.fouls);
        if let Some(place) = place.or_else(|| ranking.moves.iter().position(is_proved)) {
            ranking.moves[..=place].rotate_right(1);
        }
    }

    /// Notes what the limit has to say, and ends a game that is over.
    fn finish(&mut self, ranking: &mut Ranking, mut reason: Reason) -> Result<(), E::Error> {
        let is_reached = !self.terms.is_study && self.terms.limit.is_some_and(|it| it.left() == 0);
        let ruling = self.history.ruling(&[]).filter(|ruling| ruling.is_final);
        let is_decisive = ranking.table != Value::DRAW;
        if ruling.is_some() || is_reached {
            let result = result_for(self.position.turn(), ruling.and_then(|ruling| ruling.winner));
            reason = match result {
                Wdl::Draw if !is_decisive => Reason::Draw,
                Wdl::Draw if ruling.is_some() => Reason::DrawnByRepetition,
                Wdl::Draw => Reason::Reached,
                _ => Reason::Repetition,
            };
            for choice in &mut ranking.moves {
                (choice.value, choice.overruled) =
                    (value(result, Some(0), ranking.metric), ruling.is_some());
                choice.verdict =
                    (choice.table != Value::DRAW && is_reached).then_some(reason.verdict());
            }
            (ranking.is_over, ranking.is_proved) = (true, true);
        } else if let Some(limit) = self.terms.limit.filter(|_| self.terms.is_study && is_decisive)
        {
            self.judge.set_limit(limit.plies);
            self.judge.allow(self.terms.effort);
            reason = match self.judge.reason(
                &self.position,
                ranking.table.wdl() == Wdl::Win,
                limit.left(),
            )? {
                _ if limit.left() == 0 => Reason::Reached,
                Reason::HoldsOut => self.judge.why_drawn(&self.position, limit.left())?,
                other => other,
            };
        }
        ranking.is_study = self.terms.is_study;
        ranking.limit = self.terms.limit.map(|limit| (limit, reason));
        Ok(())
    }
}
