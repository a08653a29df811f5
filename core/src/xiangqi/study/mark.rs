//! The mark that a played move earns.

use core::fmt;

use crate::xiangqi::advice::{Choice, Ranking};
use crate::xiangqi::limit::Verdict;
use crate::xiangqi::{Move, Moves, Value, Wdl};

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

/// A move's mark, and the reason for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marked {
    /// The mark.
    pub mark: Mark,
    /// The position's value for the side that moves.
    pub before: Value,
    /// The move's value for that side. The distance includes the move.
    pub after: Value,
    better: heapless::Vec<Move, { Moves::CAPACITY }>,
}

impl Marked {
    /// The moves that are better, best first; or for a dual, those that are as good.
    pub fn better(&self) -> &[Move] {
        &self.better
    }
}

/// Marks one of a ranking's moves by the values that they have in the game. No mark rests on a
/// verdict that is unknown: the move is then marked by the table's values.
pub fn mark_in(ranking: &Ranking, played: Move) -> Option<Marked> {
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
fn mark_among(keeping: &[(Value, Move)], played: Move, after: Value) -> Option<Marked> {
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
