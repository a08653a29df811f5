//! The search for a win that keeps inside a limit.
//!
//! Most positions are settled at a glance, by their distances:
//!
//! - A win needs at least its DTC.
//! - Without traps it needs at most its DTM.
//! - Without traps it needs at most one ply more than its DTC, for a capture that the loser is forced
//!   to make. The wins that follow a capture must then fit the whole limit.
//!
//! The others are searched, with the plies that are left as part of the state. A position that
//! the game has been in twice is a barrier: the win must go round it, and distances settle nothing
//! while best play could run into it.

use super::history::{MOST_TWICE, Twice, is_foul, plies_between};
use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Color, Material, Metric, Move, Moves, Outcome, Position, Wdl};

/// The plies of the longest line that is searched. Each takes about 1 KiB of stack.
const DEEPEST: u32 = 300;

/// The plies of a limit that is none.
pub(super) const NO_LIMIT: u32 = u32::MAX / 2;

/// With no distances to lead it, a search is tried only if so few plies are left.
const PLIES_WITHOUT_DISTANCES: u32 = 4;

/// What the tables hold for a material and for all that a game from it can reach.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Whether they all have DTM.
    pub has_dtm: bool,
    /// Whether its own table has DTC, which rests on no smaller table's distances.
    pub has_dtc: bool,
    /// Whether its distances may leave out the plies spent in traps.
    pub may_trap: bool,
    /// The most plies that any smaller table's win needs, traps aside: see [`Self::longest_need`].
    pub need_after_capture: u32,
}

impl Facts {
    /// The most plies that a table's wins need, if its longest distance in a metric is `plies`.
    pub const fn longest_need(metric: Metric, plies: u32) -> u32 {
        plies + matches!(metric, Metric::Dtc) as u32
    }
}

/// What earlier searches have found of a lost position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Known {
    /// The limit that they were under, which is what a capture leaves.
    limit: u32,
    /// The win can be forced with this many plies left.
    enough: Option<u32>,
    /// It cannot with this many.
    too_few: Option<u32>,
}

/// Tables, and a memory for the searches of one question.
pub trait Evidence: Tables {
    /// What the tables hold for a material, in either colour order.
    fn facts(&mut self, material: Material) -> Result<Facts, Self::Error>;

    /// What was last noted of a position, or the default. Nothing may be forgotten.
    fn recall(&self, position: &Position) -> Known;

    /// Remembers something of a position.
    fn note(&mut self, position: &Position, known: Known);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    /// The win can be forced, and this many plies are enough up to mate or the next capture.
    Within(u32),
    Refuted,
    /// The search has run out of effort.
    Open,
}

/// The distances of a lost position, as far as the tables have them.
#[derive(Clone, Copy)]
struct Distances {
    dtm: Option<u32>,
    dtc: Option<u32>,
}

enum Glance {
    Settled(Proof),
    Unsettled(Distances),
}

pub(super) struct Prover<E> {
    pub evidence: E,
    /// How many more of the loser's positions it may search.
    pub effort: u32,
    pub limit: u32,
    /// Whether the loser's fouls buy it no time. Then only a refutation proves anything; otherwise
    /// only a win does, or either where there are no traps.
    ignores_fouls: bool,
    barriers: heapless::Vec<Barrier, MOST_TWICE>,
}

/// A position that must not come again.
struct Barrier {
    position: Position,
    /// The side that the table has winning there, and how soon.
    winner: Option<Color>,
    distances: Distances,
}

impl<E: Evidence> Prover<E> {
    pub fn new(evidence: E, limit: u32, ignores_fouls: bool) -> Self {
        Self { evidence, effort: 0, limit, ignores_fouls, barriers: heapless::Vec::new() }
    }

    /// Bars the positions that a game has been in twice. It must come before any search.
    pub fn bar(&mut self, twice: &[Twice]) -> Result<(), E::Error> {
        for &Twice { position, .. } in twice {
            let facts = self.evidence.facts(position.material())?;
            let winner = match probe::wdl(&mut self.evidence, &position)? {
                Wdl::Win => Some(position.turn()),
                Wdl::Draw => None,
                Wdl::Loss => Some(!position.turn()),
            };
            let mut distance = |has: bool, metric| match has {
                true => probe::outcome(&mut self.evidence, &position, metric).map(Outcome::plies),
                false => Ok(None),
            };
            let dtm = distance(facts.has_dtm, Metric::Dtm)?;
            let distances = Distances { dtm, dtc: distance(facts.has_dtc, Metric::Dtc)? };
            self.barriers.extend([Barrier { position, winner, distances }]);
        }
        Ok(())
    }

    fn is_barred(&self, position: &Position, mv: Move) -> bool {
        self.barriers.iter().any(|barrier| barrier.position == position.after(mv))
    }

    /// Whether best play from a position that is lost in so many `plies` must pass every barrier by.
    /// The distance falls with each ply of it, except in a trap.
    fn is_clear(
        &self,
        lost: &Position,
        plies: Option<u32>,
        may_trap: bool,
        distance: fn(Distances) -> Option<u32>,
    ) -> bool {
        let mut on_the_way = self.barriers.iter().filter(|it| it.winner == Some(!lost.turn()));
        on_the_way.all(|barrier| {
            let Some(between) = plies_between(lost, &barrier.position) else { return true };
            let fall = if may_trap { 0 } else { between };
            distance(barrier.distances).zip(plies).is_some_and(|(there, here)| there + fall > here)
        })
    }

    pub fn search(
        &mut self,
        position: &Position,
        is_won: bool,
        left: u32,
    ) -> Result<Proof, E::Error> {
        if is_won { self.win(position, left, 0) } else { self.loss(position, left, 0) }
    }

    /// The plies that are left after a move.
    fn left_after(&self, position: &Position, mv: Move, left: u32) -> u32 {
        if position.is_capture(mv) { self.limit } else { left - 1 }
    }

    fn recall(&self, lost: &Position, left: u32) -> Option<Proof> {
        let known = self.evidence.recall(lost);
        let enough = known.enough.filter(|&plies| plies <= left && known.limit <= self.limit);
        let too_few = known.too_few.filter(|&plies| plies >= left && known.limit >= self.limit);
        enough.map(Proof::Within).or(too_few.map(|_| Proof::Refuted))
    }

    /// What has been noted of a position under the present limit.
    fn known(&self, lost: &Position) -> Known {
        let known = self.evidence.recall(lost);
        if known.limit == self.limit {
            known
        } else {
            Known { limit: self.limit, ..Known::default() }
        }
    }

    fn glance(&mut self, lost: &Position, left: u32) -> Result<Glance, E::Error> {
        if probe::wdl(&mut self.evidence, lost)? != Wdl::Loss {
            return Ok(Glance::Settled(Proof::Refuted));
        }
        let facts = self.evidence.facts(lost.material())?;
        let mut distance = |has: bool, metric| has.then(|| self.evidence.loss(lost, metric));
        let dtm = distance(facts.has_dtm, Metric::Dtm).transpose()?;
        let dtc = distance(facts.has_dtc, Metric::Dtc).transpose()?;

        let is_unlimited = self.limit == NO_LIMIT;
        let by_dtm = dtm.filter(|_| self.is_clear(lost, dtm, facts.may_trap, |it| it.dtm));
        let is_dtc_clear = self.is_clear(lost, dtc, facts.may_trap, |it| it.dtc);
        if is_unlimited && (by_dtm.is_some() || is_dtc_clear) {
            return Ok(Glance::Settled(Proof::Within(dtc.or(dtm).unwrap_or(1))));
        }
        let by_dtc = dtc.filter(|_| is_dtc_clear && facts.need_after_capture <= self.limit);
        let at_most = by_dtm.into_iter().chain(by_dtc.map(|plies| plies + 1)).min();
        let is_exact = !facts.may_trap || self.ignores_fouls;
        let is_over = dtm.or(dtc).is_none_or(|plies| plies == 0) && lost.moves().is_empty();
        Ok(match at_most.filter(|&plies| is_exact && plies <= left) {
            _ if is_over => Glance::Settled(Proof::Within(0)),
            Some(plies) => Glance::Settled(Proof::Within(plies)),
            None if left == 0 || dtc > Some(left) => Glance::Settled(Proof::Refuted),
            None => Glance::Unsettled(Distances { dtm, dtc }),
        })
    }

    /// Searches a position with the winner to move.
    fn win(&mut self, position: &Position, left: u32, depth: u32) -> Result<Proof, E::Error> {
        if left == 0 {
            return Ok(Proof::Refuted);
        }
        let moves: heapless::Vec<_, { Moves::CAPACITY }> =
            position.moves().into_iter().filter(|&mv| !self.is_barred(position, mv)).collect();
        // Going back to a position that is proved keeps the proof small.
        for &mv in moves.iter() {
            let known = self.recall(&position.after(mv), self.left_after(position, mv, left));
            if let Some(proof @ Proof::Within(_)) = known {
                return Ok(with_move(proof, position, mv));
            }
        }
        let mut tries = heapless::Vec::<(u16, Move), { Moves::CAPACITY }>::new();
        for &mv in moves.iter() {
            match self.glance(&position.after(mv), self.left_after(position, mv, left))? {
                Glance::Settled(Proof::Refuted) => {}
                Glance::Settled(proof) => return Ok(with_move(proof, position, mv)),
                Glance::Unsettled(distances) => {
                    tries.extend([(lateness(distances, position.is_capture(mv), left), mv)]);
                }
            }
        }
        tries.sort_unstable();
        for &(_, mv) in &tries {
            match self.loss(&position.after(mv), self.left_after(position, mv, left), depth + 1)? {
                Proof::Refuted => {}
                proof => return Ok(with_move(proof, position, mv)),
            }
        }
        Ok(Proof::Refuted)
    }

    /// Searches a position with the loser to move.
    fn loss(&mut self, position: &Position, left: u32, depth: u32) -> Result<Proof, E::Error> {
        if let Some(proof) = self.recall(position, left) {
            return Ok(proof);
        } else if let Glance::Settled(proof) = self.glance(position, left)? {
            return Ok(proof);
        }
        let facts = self.evidence.facts(position.material())?;
        let skips_fouls = self.ignores_fouls && facts.may_trap;
        let moves = position.moves();
        let defences = || moves.iter().filter(|&&mv| !(skips_fouls && is_foul(position, mv)));
        let is_blind = !facts.has_dtm && !facts.has_dtc && left > PLIES_WITHOUT_DISTANCES;
        if !self.barriers.is_empty() && defences().any(|&mv| self.is_barred(position, mv)) {
            return Ok(Proof::Refuted);
        } else if self.effort == 0 || depth >= DEEPEST || is_blind {
            return Ok(Proof::Open);
        }
        self.effort -= 1;
        let mut need = 1;
        for &mv in defences() {
            let proof =
                self.win(&position.after(mv), self.left_after(position, mv, left), depth + 1)?;
            match with_move(proof, position, mv) {
                Proof::Within(plies) => need = need.max(plies),
                Proof::Open => return Ok(Proof::Open),
                Proof::Refuted => {
                    let known = self.known(position);
                    self.evidence
                        .note(position, Known { too_few: known.too_few.max(Some(left)), ..known });
                    return Ok(Proof::Refuted);
                }
            }
        }
        // A search further down may have come by here with fewer plies left.
        let known = self.known(position);
        let need = known.enough.map_or(need, |plies| plies.min(need));
        self.evidence.note(position, Known { enough: Some(need), ..known });
        Ok(Proof::Within(need))
    }
}

/// The proof of a position, from that of the position after one of its moves.
fn with_move(proof: Proof, position: &Position, mv: Move) -> Proof {
    match proof {
        Proof::Within(_) if position.is_capture(mv) => Proof::Within(1),
        Proof::Within(plies) => Proof::Within(plies + 1),
        other => other,
    }
}

/// The order in which winning moves are tried: captures, and then by the nearer of the two goals.
fn lateness(Distances { dtm, dtc }: Distances, is_capture: bool, left: u32) -> u16 {
    let mate = dtm.filter(|&plies| plies < left);
    let plies = if is_capture { Some(0) } else { dtc.or(mate).or(dtm) };
    plies.map_or(u16::MAX, |plies| plies.try_into().unwrap_or(u16::MAX))
}
