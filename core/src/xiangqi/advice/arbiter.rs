//! The wins that the repetition rule gives, by a plain search with the game's moves in its state.
//!
//! A [`Judge`] takes every third occurrence for a draw. That is wrong only while one side goes on
//! checking or chasing, so this search follows those lines and leaves all others to the judge.

use super::history::{History, Twice, is_foul, plies_between};
use super::judge::Judge;
use super::proof::Evidence;
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::probe;
use crate::xiangqi::{Color, Metric, Move, Position, Wdl};

/// The plies within which a foul that the game has begun is followed to a third occurrence.
const HORIZON: u32 = 8;
/// The plies of the longest line that is searched.
const DEEPEST: usize = 64;

/// Whether a side can force a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    /// It can: within so many plies, if the tables have distances.
    Wins(Option<u32>),
    DoesNot,
    Open,
}

/// How the opponent of the side in question has behaved since the search began.
#[derive(Clone, Copy)]
struct Conduct {
    always_fouls: bool,
    last_fouled: bool,
}

pub(super) struct Arbiter<'a, E> {
    judge: &'a mut Judge<E>,
    history: &'a History<'a>,
    twice: &'a [Twice],
    metric: Option<Metric>,
    /// The moves from the game's last position to the one that is being searched.
    path: heapless::Vec<Move, DEEPEST>,
    /// How many more positions it may search.
    pub effort: u32,
}

impl<'a, E: Evidence> Arbiter<'a, E> {
    pub fn new(
        judge: &'a mut Judge<E>,
        history: &'a History<'a>,
        twice: &'a [Twice],
        metric: Option<Metric>,
    ) -> Self {
        Self { judge, history, twice, metric, path: heapless::Vec::new(), effort: 0 }
    }

    /// Whether a side wins after a move in the game's last position.
    pub fn wins_after(&mut self, side: Color, mv: Move, limit: Limit) -> Result<Finding, E::Error> {
        let conduct = Conduct { always_fouls: true, last_fouled: false };
        self.follow(side, self.history.position(), mv, limit, conduct)
    }

    fn follow(
        &mut self,
        side: Color,
        position: &Position,
        mv: Move,
        limit: Limit,
        mut conduct: Conduct,
    ) -> Result<Finding, E::Error> {
        if position.turn() != side {
            conduct.last_fouled = is_foul(position, mv);
            conduct.always_fouls &= conduct.last_fouled;
        }
        if self.path.push(mv).is_err() {
            return Ok(Finding::Open);
        }
        let finding = self.search(side, &position.after(mv), limit.after(position, mv), conduct);
        self.path.pop();
        Ok(match finding? {
            Finding::Wins(plies) => Finding::Wins(plies.map(|plies| plies + 1)),
            other => other,
        })
    }

    /// Whether the opponent's fouls could soon bring back a position that the game has had twice.
    fn is_exposed(&self, opponent: Color, position: &Position) -> bool {
        let is_near = |twice: &Twice| {
            let between = plies_between(position, &twice.position);
            // Coming back to where it is takes a whole cycle.
            between.is_some_and(|plies| self.path.len() as u32 + plies.max(1) <= HORIZON)
        };
        self.twice.iter().any(|twice| twice.has_fouled[opponent as usize] && is_near(twice))
    }

    fn search(
        &mut self,
        side: Color,
        position: &Position,
        limit: Limit,
        conduct: Conduct,
    ) -> Result<Finding, E::Error> {
        let ended = |is_won| if is_won { Finding::Wins(Some(0)) } else { Finding::DoesNot };
        let ruling = self.history.ruling(&self.path);
        let is_own_turn = position.turn() == side;
        let mut moves = position.moves();
        if let Some(ruling) = ruling.filter(|ruling| ruling.is_final) {
            return Ok(ended(ruling.winner == Some(side)));
        } else if moves.is_empty() || limit.left() == 0 {
            return Ok(ended(moves.is_empty() && !is_own_turn));
        }

        let won = if is_own_turn { Wdl::Win } else { Wdl::Loss };
        let is_won = probe::wdl(self.judge.tables(), position)? == won;
        let reason =
            is_won.then(|| self.judge.reason(position, is_own_turn, limit.left())).transpose()?;
        // The judge knows nothing of the positions that this search has been in twice.
        let is_circling = conduct.last_fouled && ruling.is_some();
        let is_fouling = is_circling || conduct.always_fouls && self.is_exposed(!side, position);
        match reason.map(Reason::verdict) {
            Some(Verdict::Holds) => {
                // Distances to a capture do not count what follows one.
                let is_counted = |&metric: &Metric| {
                    metric == Metric::Dtm
                        || position.material() == self.history.position().material()
                };
                let Some(metric) = self.metric.filter(is_counted) else {
                    return Ok(Finding::Wins(Some(0)));
                };
                return Ok(Finding::Wins(
                    probe::outcome(self.judge.tables(), position, metric)?.plies(),
                ));
            }
            _ if is_fouling || reason == Some(Reason::NeedsArbiter) => {}
            Some(Verdict::Unknown) => return Ok(Finding::Open),
            _ => return Ok(Finding::DoesNot),
        }
        let Some(effort) = self.effort.checked_sub(1) else { return Ok(Finding::Open) };
        self.effort = effort;

        if !is_own_turn {
            moves.bring_forward(|mv| !is_foul(position, mv));
        }
        let mut worst = if is_own_turn { Finding::DoesNot } else { Finding::Wins(Some(0)) };
        for &mv in moves.iter() {
            worst = match (worst, self.follow(side, position, mv, limit, conduct)?) {
                (_, win @ Finding::Wins(_)) if is_own_turn => return Ok(win),
                (_, Finding::DoesNot) if !is_own_turn => return Ok(Finding::DoesNot),
                (Finding::Wins(a), Finding::Wins(b)) => {
                    Finding::Wins(a.zip(b).map(|(a, b)| a.max(b)))
                }
                (_, Finding::Open) => Finding::Open,
                (worst, _) => worst,
            };
        }
        Ok(worst)
    }
}
