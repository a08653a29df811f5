//! The mark that a played move earns.

use core::fmt;

use crate::xiangqi::advice::{Choice, Ranking};
use crate::xiangqi::limit::Verdict;
use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Metric, Move, Moves, Outcome, Position, Value, Wdl};

/// What is to be said of a move. It prints in lower case, as `blunder`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// It makes the result worse.
    Blunder,
    /// It keeps a win, but another move wins sooner.
    Slow,
    /// No other move keeps the win or the draw.
    Only,
    /// It is a quickest win, but not the only one.
    Dual,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Blunder => "blunder",
            Self::Slow => "slow",
            Self::Only => "only",
            Self::Dual => "dual",
        })
    }
}

/// A move's mark, and the reason for it. Its values are [`Value`]s where distances may be lacking.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marked<V = Outcome> {
    /// The mark.
    pub mark: Mark,
    /// The position's value for the side that moves.
    pub before: V,
    /// The move's value for that side. The distance includes the move.
    pub after: V,
    better: heapless::Vec<Move, { Moves::CAPACITY }>,
}

impl<V> Marked<V> {
    /// The moves that are better, best first; or for a dual, those that are as good.
    pub fn better(&self) -> &[Move] {
        &self.better
    }
}

impl Marked<Value> {
    fn with_outcomes(self) -> Option<Marked> {
        let Self { mark, before, after, better } = self;
        Some(Marked { mark, before: before.outcome()?, after: after.outcome()?, better })
    }
}

/// Marks a legal move. Most moves earn no mark, and none does in a position that is lost or has no
/// attacker.
pub fn mark<T: Tables>(
    tables: &mut T,
    position: &Position,
    played: Move,
    metric: Metric,
) -> Result<Option<Marked>, T::Error> {
    Ok(mark_by(tables, position, played, Some(metric))?.and_then(Marked::with_outcomes))
}

/// As [`mark`], or with no metric from results alone. Those give only [`Mark::Blunder`] and
/// [`Mark::Only`].
pub fn mark_by<T: Tables>(
    tables: &mut T,
    position: &Position,
    played: Move,
    metric: Option<Metric>,
) -> Result<Option<Marked<Value>>, T::Error> {
    let value_of = |tables: &mut T, mv| match metric {
        Some(metric) => probe::outcome_of_move(tables, position, mv, metric).map(Value::from),
        None => probe::wdl(tables, &position.after(mv)).map(|result| result.reversed().into()),
    };
    let result = probe::wdl(tables, position)?;
    if result == Wdl::Loss || position.material().is_dead_draw() {
        return Ok(None);
    }
    // The moves that keep the result, best first.
    let mut keeping = heapless::Vec::<(Value, Move), { Moves::CAPACITY }>::new();
    for mv in position.moves() {
        if probe::wdl(tables, &position.after(mv))? == result.reversed() {
            let value = value_of(tables, mv)?;
            let place = keeping.partition_point(|(earlier, _)| earlier.plies() <= value.plies());
            let inserted = keeping.insert(place, (value, mv));
            debug_assert!(inserted.is_ok());
        }
    }
    if keeping.is_empty() {
        return Err(tables.contradiction(position, metric.unwrap_or_default()));
    }
    let after = value_of(tables, played)?;
    Ok(mark_among(&keeping, played, after))
}

/// Marks one of a ranking's moves by the values that they have in the game. No mark rests on a
/// verdict that is unknown: the move is then marked by the table's values.
pub fn mark_in(ranking: &Ranking, played: Move) -> Option<Marked<Value>> {
    let value = |choice: &Choice| match ranking.is_proved() || choice.overruled {
        true => choice.value,
        false => choice.table,
    };
    let moves = || ranking.moves().iter().map(|choice| (value(choice), choice.mv));
    let result = moves().map(|(value, _)| value.wdl()).max()?;
    let mut keeping: heapless::Vec<_, { Moves::CAPACITY }> =
        moves().filter(|(value, _)| value.wdl() == result).enumerate().collect();
    keeping.sort_unstable_by_key(|&(place, (value, _))| (value.plies(), place));
    let keeping: heapless::Vec<_, { Moves::CAPACITY }> =
        keeping.iter().map(|&(_, it)| it).collect();
    let (after, _) = moves().find(|&(_, mv)| mv == played)?;
    let marked = mark_among(&keeping, played, after)
        .filter(|_| result != Wdl::Loss && !ranking.is_over())?;

    // A loser that the game has saved must not be blamed or praised for a loss that is not proved.
    let is_doubtful =
        |it: &Choice| ranking.table().wdl() == Wdl::Loss && it.verdict == Some(Verdict::Unknown);
    let mut grounds =
        ranking.moves().iter().filter(|it| marked.mark == Mark::Only || it.mv == played);
    (!grounds.any(is_doubtful)).then_some(marked)
}

/// `keeping` are the moves that keep a win or a draw, best first, and `after` is the played move's
/// value.
fn mark_among(keeping: &[(Value, Move)], played: Move, after: Value) -> Option<Marked<Value>> {
    let &(before, _) = keeping.first()?;
    let equals = keeping.iter().filter(|&&(value, _)| value == before).count();
    let (mark, better) = if after.wdl() < before.wdl() {
        (Mark::Blunder, keeping.len())
    } else if keeping.len() == 1 {
        (Mark::Only, 0)
    } else if after != before {
        (Mark::Slow, keeping.partition_point(|(value, _)| value.plies() < after.plies()))
    } else if before.plies().is_some() && equals > 1 {
        (Mark::Dual, equals)
    } else {
        return None;
    };
    let better = keeping[..better].iter().map(|&(_, mv)| mv).filter(|&mv| mv != played).collect();
    Some(Marked { mark, before, after, better })
}
