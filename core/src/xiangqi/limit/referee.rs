//! Verdicts on a position and on its moves, and a line that keeps inside the limit.

use super::proof::{Evidence, Proof, Prover, with_move};
use super::{Limit, Reason, Verdict};
use crate::xiangqi::advice::{Choice, Ranking};
use crate::xiangqi::probe::{self, Answer, RankedMove, Step};
use crate::xiangqi::{Metric, Move, Moves, Outcome, Position, Value, Wdl};

/// The share of the effort that goes to the other moves, once the best one is known.
const SHARE_OF_THE_REST: u32 = 8;

/// A position's value and its moves under a move limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LimitedAnswer {
    limit: Limit,
    reason: Reason,
    answer: Answer,
    pub(crate) ranking: Ranking,
}

impl LimitedAnswer {
    /// The limit that was asked about.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// What becomes of the position's result.
    pub fn verdict(&self) -> Verdict {
        self.reason.verdict()
    }

    /// Why.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The table's values, with the moves in the order that the limit calls for. The winner's
    /// first move keeps a win that holds, and the loser's plays for the limit.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// Those moves, each with what becomes of its result.
    pub fn moves(&self) -> impl Iterator<Item = (RankedMove, Verdict)> + '_ {
        let verdicts = self.ranking.moves().iter().map(|it| it.verdict.unwrap_or(Verdict::Holds));
        self.answer.moves().iter().copied().zip(verdicts)
    }

    /// Those moves, as draws where the limit is known to make them so.
    pub fn moves_as_they_end(&self) -> impl Iterator<Item = RankedMove> + '_ {
        self.moves().map(|(ranked, verdict)| match verdict {
            Verdict::Drawn => RankedMove { outcome: Outcome::Draw, ..ranked },
            _ => ranked,
        })
    }
}

/// A move on its way to its place.
#[derive(Clone, Copy)]
struct Candidate {
    choice: Choice,
    verdict: Verdict,
    /// How far the move is from a capture or mate: 0 if mate itself comes in time.
    delay: u32,
    /// Its place in the table's order.
    place: usize,
}

impl Candidate {
    fn order(&self) -> (u8, u8, u32, usize) {
        let goodness = match self.verdict {
            Verdict::Holds => 2,
            Verdict::Unknown => 1,
            Verdict::Drawn => 0,
        };
        match self.choice.table.wdl() {
            Wdl::Win => (0, 2 - goodness, self.delay, self.place),
            Wdl::Draw => (1, 0, 0, self.place),
            Wdl::Loss => (2, goodness, !self.delay, self.place),
        }
    }

    fn judged(&self) -> Choice {
        let Self { mut choice, verdict, .. } = *self;
        choice.verdict = (choice.table != Value::DRAW).then_some(verdict);
        if verdict == Verdict::Drawn {
            choice.value = Value::DRAW;
        }
        choice
    }
}

/// Answers questions under one limit, and remembers what it has proved.
pub struct Referee<E> {
    /// Proves wins, with no help from the repetition rule.
    strict: Prover<E>,
    /// Refutes wins, with all the help that the rule could give them.
    lenient: Prover<E>,
    metric: Option<Metric>,
    effort: u32,
}

impl<E: Evidence> Referee<E> {
    /// A referee for a limit of so many plies. The answers are those of the `own` tables. Wins are
    /// proved by the `strict` ones, which are the same or else `no-fouls`. One search looks into at
    /// most `effort` of the loser's positions.
    pub fn new(own: E, strict: E, metric: Option<Metric>, plies: u32, effort: u32) -> Self {
        let strict = Prover::new(strict, plies, false);
        Self { strict, lenient: Prover::new(own, plies, true), metric, effort }
    }

    fn allow(&mut self, effort: u32) {
        self.strict.effort = effort;
        self.lenient.effort = effort;
    }

    fn judge(&mut self, position: &Position, is_won: bool, left: u32) -> Result<Reason, E::Error> {
        let may_trap = self.lenient.evidence.facts(position.material())?.may_trap;
        let with_help =
            may_trap.then(|| self.lenient.search(position, is_won, left)).transpose()?;
        if with_help == Some(Proof::Refuted) {
            return Ok(Reason::HoldsOut);
        }
        Ok(match self.strict.search(position, is_won, left)? {
            Proof::Within(0) => Reason::GameOver,
            Proof::Within(plies) => Reason::InTime(plies),
            Proof::Refuted if !may_trap => Reason::HoldsOut,
            Proof::Refuted if with_help != Some(Proof::Open) => Reason::NeedsArbiter,
            _ => {
                let facts = self.strict.evidence.facts(position.material())?;
                if !facts.has_dtm && !facts.has_dtc {
                    Reason::NoDistances
                } else if facts.may_trap && with_help != Some(Proof::Open) {
                    Reason::Traps
                } else if !facts.has_dtc {
                    Reason::NoDtc
                } else if facts.need_after_capture > self.strict.limit {
                    Reason::AfterCapture
                } else {
                    Reason::OnePly
                }
            }
        })
    }

    /// The plainest reason why the loser holds out.
    fn why_drawn(&mut self, position: &Position, left: u32) -> Result<Reason, E::Error> {
        let tables = &mut self.lenient.evidence;
        if left == 0 {
            return Ok(Reason::Reached);
        } else if !tables.facts(position.material())?.has_dtc {
            return Ok(Reason::HoldsOut);
        }
        let dtc = probe::outcome(tables, position, Metric::Dtc)?.plies();
        Ok(dtc.filter(|&plies| plies > left).map_or(Reason::HoldsOut, Reason::TooFar))
    }

    /// What becomes of a position's result, which is `result`.
    fn reason(&mut self, position: &Position, result: Wdl, left: u32) -> Result<Reason, E::Error> {
        if result == Wdl::Draw {
            return Ok(Reason::Draw);
        }
        match self.judge(position, result == Wdl::Win, left)? {
            Reason::HoldsOut => self.why_drawn(position, left),
            reason => Ok(reason),
        }
    }

    /// See [`Candidate::delay`]. Of equally quick moves, only `guide` is sure to make progress.
    fn delay(
        &mut self,
        position: &Position,
        mv: Move,
        guide: Option<Move>,
        left: u32,
    ) -> Result<u32, E::Error> {
        let tables = &mut self.lenient.evidence;
        let facts = tables.facts(position.material())?;
        let mut plies = |metric| Ok(probe::outcome_of_move(tables, position, mv, metric)?.plies());
        let mates_in_time = self.metric == Some(Metric::Dtm) && plies(Metric::Dtm)? <= Some(left);
        Ok(if mates_in_time || self.metric.is_none() {
            0
        } else if facts.has_dtc {
            plies(Metric::Dtc)?.map_or(0, |plies| 2 * plies + 1 + u32::from(guide != Some(mv)))
        } else {
            2 - u32::from(position.is_capture(mv))
        })
    }

    /// What becomes of a position's result. `limit` has the plies that the referee was made for.
    pub fn verdict(&mut self, position: &Position, limit: Limit) -> Result<Verdict, E::Error> {
        self.allow(self.effort);
        let result = probe::wdl(&mut self.lenient.evidence, position)?;
        Ok(self.reason(position, result, limit.left())?.verdict())
    }

    /// The position's value and its moves by a metric, which must be the referee's.
    pub fn answer(
        &mut self,
        position: &Position,
        metric: Metric,
        limit: Limit,
    ) -> Result<LimitedAnswer, E::Error> {
        let answer = probe::answer(&mut self.lenient.evidence, position, metric)?;
        let mut ranking = Ranking::by_distances(&answer, metric);
        let reason = self.heed_limit(position, &mut ranking, limit)?;
        let ranked = |choice: &Choice| answer.moves().iter().find(|it| it.mv == choice.mv).copied();
        let answer = answer.in_order(ranking.moves().iter().filter_map(ranked));
        Ok(LimitedAnswer { limit, reason, answer, ranking })
    }

    /// Applies a limit, of the plies that the referee was made for, to the tables' own ranking.
    pub fn heed_limit(
        &mut self,
        position: &Position,
        ranking: &mut Ranking,
        limit: Limit,
    ) -> Result<Reason, E::Error> {
        self.allow(self.effort);
        self.rank(position, ranking, limit, self.effort / SHARE_OF_THE_REST)
    }

    fn rank(
        &mut self,
        position: &Position,
        ranking: &mut Ranking,
        limit: Limit,
        effort_for_the_rest: u32,
    ) -> Result<Reason, E::Error> {
        let result = ranking.table.wdl();
        let tables = &mut self.lenient.evidence;
        let has_guide = result == Wdl::Win && tables.facts(position.material())?.has_dtc;
        let guide = if has_guide { probe::best(tables, position, Metric::Dtc)?.1 } else { None };
        let mut candidates = heapless::Vec::<_, { Moves::CAPACITY }>::new();
        for (place, &choice) in ranking.moves.iter().enumerate() {
            let delay = self.delay(position, choice.mv, guide, limit.left())?;
            candidates.extend([Candidate { choice, verdict: Verdict::Unknown, delay, place }]);
        }
        candidates.sort_unstable_by_key(Candidate::order);

        let mut reason = self.reason(position, result, limit.left())?;
        // What the search for the best move leaves of the effort, once that is over.
        let mut unspent = None;
        let mut has_best = false;
        for candidate in &mut candidates {
            let Choice { mv, table, .. } = candidate.choice;
            if unspent.is_none() && (has_best || table.wdl() != result) {
                unspent = Some(self.strict.effort);
                self.allow(effort_for_the_rest);
            }
            let left = limit.after(position, mv).left();
            candidate.verdict = match table.wdl() {
                Wdl::Draw => Verdict::Holds,
                own => self.judge(&position.after(mv), own == Wdl::Loss, left)?.verdict(),
            };
            has_best |= result == Wdl::Win && candidate.verdict == Verdict::Holds;
        }
        self.allow(unspent.unwrap_or(self.strict.effort));
        if reason.verdict() == Verdict::Unknown {
            // The moves' searches may have proved what the position's own did not.
            let again = self.reason(position, result, limit.left())?;
            reason = if again.verdict() == Verdict::Unknown { reason } else { again };
        }
        if result == Wdl::Loss && reason.verdict() != Verdict::Drawn {
            // Such a move is a foul, which the repetition rule may yet punish.
            let escapes = candidates.iter_mut().filter(|it| it.verdict == Verdict::Drawn);
            escapes.for_each(|candidate| candidate.verdict = Verdict::Unknown);
        }
        candidates.sort_unstable_by_key(Candidate::order);
        ranking.moves = candidates.iter().map(Candidate::judged).collect();
        ranking.limit = Some((limit, reason));
        Ok(reason)
    }

    /// Hands best play from a position whose win holds to `step`, up to mate or stalemate. Of any
    /// other position it gives nothing, and says so. `ranking` is this referee's for the position.
    pub fn line(
        &mut self,
        start: &Position,
        ranking: &Ranking,
        mut step: impl FnMut(Step),
    ) -> Result<bool, E::Error> {
        let holding = ranking.limit.filter(|(_, reason)| reason.verdict() == Verdict::Holds);
        let Some((mut limit, _)) = holding.filter(|_| ranking.table.plies().is_some()) else {
            return Ok(false);
        };
        let (mut position, mut ranking) = (*start, ranking.clone());
        self.allow(self.effort);
        // Distances stand still in a trap, so from there to the next capture the proof leads.
        let mut is_in_trap = false;
        while let Some(&first) = ranking.best() {
            let leaving = ranking.moves.iter().find(|choice| !choice.repeats);
            let Choice { mv, repeats, .. } = match first.table.wdl() {
                Wdl::Win if is_in_trap => {
                    self.soonest(&position, &ranking, limit)?.unwrap_or(first)
                }
                _ => *leaving.unwrap_or(&first),
            };
            step(Step { mv, repeats });
            is_in_trap = (is_in_trap || repeats) && !position.is_capture(mv);
            (position, limit) = (position.after(mv), limit.after(&position, mv));
            if position.moves().is_empty() {
                break;
            }
            ranking = Ranking::of(&mut self.lenient.evidence, &position, self.metric)?;
            self.rank(&position, &mut ranking, limit, 0)?;
        }
        Ok(true)
    }

    /// The winning move whose proof needs the fewest plies.
    fn soonest(
        &mut self,
        position: &Position,
        ranking: &Ranking,
        limit: Limit,
    ) -> Result<Option<Choice>, E::Error> {
        let mut soonest = None;
        for &choice in ranking.moves.iter().take_while(|it| it.verdict == Some(Verdict::Holds)) {
            let left = limit.after(position, choice.mv).left();
            let proof = self.strict.search(&position.after(choice.mv), false, left)?;
            if let Proof::Within(plies) = with_move(proof, position, choice.mv)
                && soonest.is_none_or(|(least, _)| plies < least)
            {
                soonest = Some((plies, choice));
            }
        }
        Ok(soonest.map(|(_, choice)| choice))
    }
}
