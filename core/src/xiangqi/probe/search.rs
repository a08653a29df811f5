//! The values of one position and of its moves.
//!
//! Tables store the distances of losses. A win is one ply more than its quickest lost successor.

use crate::xiangqi::{Metric, Move, Moves, Outcome, Position, Wdl};

/// Where stored values come from. No method is asked about a position without an attacker.
pub trait Tables {
    /// Why a value cannot be had: a missing table, say, or a damaged one.
    type Error;

    /// The result for the side to move.
    fn wdl(&mut self, position: &Position) -> Result<Wdl, Self::Error>;

    /// The distance of a position that is lost.
    fn loss(&mut self, position: &Position, metric: Metric) -> Result<u32, Self::Error>;

    /// The distance of a position that is won, if wins are stored too.
    fn win(&mut self, _position: &Position, _metric: Metric) -> Result<Option<u32>, Self::Error> {
        Ok(None)
    }

    /// The move to prefer among the quickest of a position that is won, if one is stored.
    fn guide(&mut self, position: &Position, metric: Metric) -> Result<Option<Move>, Self::Error>;

    /// The error for a position whose stored value disagrees with those of its successors.
    fn contradiction(&mut self, position: &Position, metric: Metric) -> Self::Error;
}

/// A legal move and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// The result for the side that plays it. The distance includes the move.
    pub outcome: Outcome,
    /// Whether this is a loser's check or chase that stays in a trap. The distance then stands
    /// still; keeping it up for ever loses by the repetition rule.
    pub repeats: bool,
}

/// A position's value, and those of all its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    outcome: Outcome,
    moves: heapless::Vec<RankedMove, { Moves::CAPACITY }>,
}

impl Answer {
    /// The result for the side to move.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> &[RankedMove] {
        &self.moves
    }

    /// The best move. A winner that always plays it wins against every defence.
    pub fn best(&self) -> Option<Move> {
        self.moves.first().map(|ranked| ranked.mv)
    }
}

/// The result for the side to move.
#[inline]
pub fn wdl<T: Tables>(tables: &mut T, position: &Position) -> Result<Wdl, T::Error> {
    if position.material().is_dead_draw() { Ok(Wdl::Draw) } else { tables.wdl(position) }
}

/// The result for the side to move, with its distance.
pub fn outcome<T: Tables>(
    tables: &mut T,
    position: &Position,
    metric: Metric,
) -> Result<Outcome, T::Error> {
    Search::new(tables, metric).outcome(position)
}

/// The position's value and its best move, as [`answer`] gives them but with far fewer look-ups.
pub fn best<T: Tables>(
    tables: &mut T,
    position: &Position,
    metric: Metric,
) -> Result<(Outcome, Option<Move>), T::Error> {
    Search::new(tables, metric).best(position)
}

/// The position's value and every legal move, best first.
pub fn answer<T: Tables>(
    tables: &mut T,
    position: &Position,
    metric: Metric,
) -> Result<Answer, T::Error> {
    Search::new(tables, metric).answer(position)
}

/// A legal move's value for the side that plays it. The distance includes the move.
pub(crate) fn outcome_of_move<T: Tables>(
    tables: &mut T,
    position: &Position,
    mv: Move,
    metric: Metric,
) -> Result<Outcome, T::Error> {
    Search::new(tables, metric).outcome_of_move(position, mv)
}

struct Search<'a, T> {
    tables: &'a mut T,
    metric: Metric,
    /// The reply that last won quickly enough. Most bad defences lose to the same one.
    refutation: Option<Move>,
}

impl<'a, T: Tables> Search<'a, T> {
    fn new(tables: &'a mut T, metric: Metric) -> Self {
        Self { tables, metric, refutation: None }
    }

    fn contradiction<V>(&mut self, position: &Position) -> Result<V, T::Error> {
        Err(self.tables.contradiction(position, self.metric))
    }

    /// Whether a move ends the count, as a capture does for DTC.
    fn converts(&self, position: &Position, mv: Move) -> bool {
        self.metric == Metric::Dtc && position.is_capture(mv)
    }

    /// The length of the win that starts with this move, if it wins.
    fn win_by(&mut self, position: &Position, mv: Move) -> Result<Option<u32>, T::Error> {
        let next = position.after(mv);
        Ok(match wdl(self.tables, &next)? {
            Wdl::Loss if self.converts(position, mv) => Some(1),
            Wdl::Loss => Some(self.tables.loss(&next, self.metric)?.saturating_add(1)),
            _ => None,
        })
    }

    /// The first of these moves of a won position that is quickest; or any that wins within `enough`
    /// plies.
    fn quickest(
        &mut self,
        position: &Position,
        moves: &[Move],
        enough: u32,
    ) -> Result<(u32, Move), T::Error> {
        let mut quickest = None;
        for &mv in moves {
            match self.win_by(position, mv)? {
                Some(plies) if plies <= enough => return Ok((plies, mv)),
                Some(plies) if quickest.is_none_or(|(least, _)| plies < least) => {
                    quickest = Some((plies, mv))
                }
                _ => {}
            }
        }
        quickest.map_or_else(|| self.contradiction(position), Ok)
    }

    /// A won position's distance; or, if that is within `enough`, some distance that is too.
    fn win(&mut self, position: &Position, enough: u32) -> Result<u32, T::Error> {
        if let Some(plies) = self.tables.win(position, self.metric)? {
            return Ok(plies);
        }
        let mut moves = position.moves();
        // The order matters only where a reply short of mate can end the search.
        if enough > 1 {
            moves.bring_forward(|mv| position.is_capture(mv));
            moves.bring_forward(|mv| Some(mv) == self.refutation);
        }
        let (plies, mv) = self.quickest(position, &moves, enough)?;
        self.refutation = Some(mv);
        Ok(plies)
    }

    /// The length of the loss that starts with this losing move, exact from `enough` plies up.
    fn loss_by(&mut self, position: &Position, mv: Move, enough: u32) -> Result<u32, T::Error> {
        if self.converts(position, mv) {
            return Ok(0);
        }
        Ok(self.win(&position.after(mv), enough.saturating_sub(2).max(1))?.saturating_add(1))
    }

    fn outcome(&mut self, position: &Position) -> Result<Outcome, T::Error> {
        Ok(match wdl(self.tables, position)? {
            Wdl::Win => Outcome::Win(self.win(position, 1)?),
            Wdl::Draw => Outcome::Draw,
            Wdl::Loss => Outcome::Loss(self.tables.loss(position, self.metric)?),
        })
    }

    /// The stored guide of a position won in `plies`, once it is seen to be one of the quickest.
    fn guide(&mut self, position: &Position, plies: u32) -> Result<Option<Move>, T::Error> {
        let Some(mv) = self.tables.guide(position, self.metric)? else { return Ok(None) };
        if position.moves().contains(&mv) && self.win_by(position, mv)? == Some(plies) {
            Ok(Some(mv))
        } else {
            self.contradiction(position)
        }
    }

    fn best(&mut self, position: &Position) -> Result<(Outcome, Option<Move>), T::Error> {
        match wdl(self.tables, position)? {
            Wdl::Win => self.best_win(position),
            Wdl::Draw => Ok((Outcome::Draw, self.drawing_move(position)?)),
            Wdl::Loss => {
                let plies = self.tables.loss(position, self.metric)?;
                Ok((Outcome::Loss(plies), self.longest_defence(position, plies)?))
            }
        }
    }

    // On a microcontroller, each of the three keeps its list of moves out of the others' stack.
    #[inline(never)]
    fn best_win(&mut self, position: &Position) -> Result<(Outcome, Option<Move>), T::Error> {
        let known = self.tables.win(position, self.metric)?;
        let (plies, first) = self.quickest(position, &position.moves(), known.unwrap_or(1))?;
        Ok((Outcome::Win(plies), self.guide(position, plies)?.or(Some(first))))
    }

    #[inline(never)]
    fn drawing_move(&mut self, position: &Position) -> Result<Option<Move>, T::Error> {
        let moves = position.moves();
        for &mv in moves.iter() {
            if wdl(self.tables, &position.after(mv))? == Wdl::Draw {
                return Ok(Some(mv));
            }
        }
        if position.material().is_dead_draw() { Ok(None) } else { self.contradiction(position) }
    }

    /// The first move that holds out for `plies`, or failing that the first that repeats.
    #[inline(never)]
    fn longest_defence(
        &mut self,
        position: &Position,
        plies: u32,
    ) -> Result<Option<Move>, T::Error> {
        let moves = position.moves();
        let mut repeating = None;
        for &mv in moves.iter() {
            match self.loss_by(position, mv, plies)? {
                length if length == plies => return Ok(Some(mv)),
                length if length > plies => repeating = repeating.or(Some(mv)),
                _ => {}
            }
        }
        if repeating.is_some() || moves.is_empty() {
            Ok(repeating)
        } else {
            self.contradiction(position)
        }
    }

    fn outcome_of_move(&mut self, position: &Position, mv: Move) -> Result<Outcome, T::Error> {
        Ok(match self.win_by(position, mv)? {
            Some(plies) => Outcome::Win(plies),
            None if wdl(self.tables, &position.after(mv))? == Wdl::Draw => Outcome::Draw,
            None => Outcome::Loss(self.loss_by(position, mv, 0)?),
        })
    }

    fn rank(
        &mut self,
        position: &Position,
        mv: Move,
        own: Outcome,
    ) -> Result<RankedMove, T::Error> {
        let outcome = self.outcome_of_move(position, mv)?;
        let repeats =
            matches!((own, outcome), (Outcome::Loss(own), Outcome::Loss(plies)) if plies > own);
        Ok(RankedMove { mv, outcome: if repeats { own } else { outcome }, repeats })
    }

    fn answer(&mut self, position: &Position) -> Result<Answer, T::Error> {
        let outcome = self.outcome(position)?;
        let guide = match outcome {
            Outcome::Win(plies) => self.guide(position, plies)?,
            _ => None,
        };
        let order = |ranked: &RankedMove| {
            let badness = match ranked.outcome {
                Outcome::Win(plies) => (0, plies),
                Outcome::Draw => (1, 0),
                Outcome::Loss(plies) => (2, !plies),
            };
            (badness, ranked.repeats, Some(ranked.mv) != guide)
        };
        let mut moves = heapless::Vec::<RankedMove, _>::new();
        for &mv in position.moves().iter() {
            let ranked = self.rank(position, mv, outcome)?;
            let place = moves.partition_point(|earlier| order(earlier) <= order(&ranked));
            let inserted = moves.insert(place, ranked);
            debug_assert!(inserted.is_ok());
        }
        if moves.first().is_some_and(|best| best.outcome != outcome) {
            return self.contradiction(position);
        }
        Ok(Answer { outcome, moves })
    }
}
