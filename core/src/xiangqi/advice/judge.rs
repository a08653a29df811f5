//! The verdict on one won or lost position, from two searches that bound the truth between them.

use super::history::Twice;
use super::proof::{Evidence, NO_LIMIT, Proof, Prover};
use crate::xiangqi::limit::Reason;
use crate::xiangqi::probe;
use crate::xiangqi::{Metric, Position, Wdl};

/// Judges the positions of one question, and remembers what it has proved.
pub struct Judge<E> {
    /// Proves wins, with no help from the repetition rule.
    strict: Prover<E>,
    /// Refutes wins, with all the help that the rule could give them.
    lenient: Prover<E>,
}

impl<E: Evidence> Judge<E> {
    /// A judge of the `own` tables' results. Wins are proved by the `strict` ones, which are the
    /// same or else `no-fouls`.
    pub fn new(own: E, strict: E) -> Self {
        Self {
            strict: Prover::new(strict, NO_LIMIT, false),
            lenient: Prover::new(own, NO_LIMIT, true),
        }
    }

    pub(super) fn tables(&mut self) -> &mut E {
        &mut self.lenient.evidence
    }

    pub(super) fn set_limit(&mut self, plies: u32) {
        (self.strict.limit, self.lenient.limit) = (plies, plies);
    }

    pub(super) fn bar(&mut self, twice: &[Twice]) -> Result<(), E::Error> {
        self.strict.bar(twice)?;
        self.lenient.bar(twice)
    }

    /// Sets how many more of the loser's positions each search may look into.
    pub(super) fn allow(&mut self, effort: u32) {
        (self.strict.effort, self.lenient.effort) = (effort, effort);
    }

    /// Whether the loser is proved to hold out with no checks or chases, or else proved not to.
    pub(super) fn holds_out(
        &mut self,
        position: &Position,
        is_won: bool,
        left: u32,
    ) -> Result<Option<bool>, E::Error> {
        let proof = self.lenient.search(position, is_won, left)?;
        Ok((proof != Proof::Open).then_some(proof == Proof::Refuted))
    }

    /// Whether the win is proved.
    pub(super) fn proves(&mut self, lost: &Position, left: u32) -> Result<bool, E::Error> {
        Ok(matches!(self.strict.search(lost, false, left)?, Proof::Within(_)))
    }

    /// What becomes of a won or a lost position's result, with so many plies left.
    pub(super) fn reason(
        &mut self,
        position: &Position,
        is_won: bool,
        left: u32,
    ) -> Result<Reason, E::Error> {
        let may_trap = self.tables().facts(position.material())?.may_trap;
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
    pub(super) fn why_drawn(&mut self, position: &Position, left: u32) -> Result<Reason, E::Error> {
        if !self.tables().facts(position.material())?.has_dtc {
            return Ok(Reason::HoldsOut);
        }
        let dtc = probe::outcome(self.tables(), position, Metric::Dtc)?.plies();
        Ok(dtc.filter(|&plies| plies > left).map_or(Reason::HoldsOut, Reason::TooFar))
    }

    /// Whether a position has a win that is longer than a limit of so many plies, even from clock 0.
    /// Where no search within `effort` can tell, the distance does.
    pub fn is_study(
        &mut self,
        start: &Position,
        plies: u32,
        effort: u32,
    ) -> Result<bool, E::Error> {
        let result = probe::wdl(self.tables(), start)?;
        if result == Wdl::Draw {
            return Ok(false);
        }
        self.set_limit(plies);
        self.allow(effort);
        let facts = self.tables().facts(start.material())?;
        match self.holds_out(start, result == Wdl::Win, plies)? {
            Some(holds_out) => Ok(holds_out),
            None if facts.has_dtm => {
                Ok(probe::outcome(self.tables(), start, Metric::Dtm)?.plies() > Some(plies))
            }
            None => Ok(false),
        }
    }
}
