//! Ranking the plays of a roll.
//!
//! Plays are judged by a *goal*: the chance of winning, or of saving the gammon or the backgammon.
//! With no goal they are judged by their cubeless equity.

use super::{
    Board, Chance, Chances, Database, Distribution, Goal, Play, ProbeError, Side, chances,
};

/// A play, with what it leads to.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The play.
    pub play: Play,
    /// The position after it, with the other side to roll.
    pub next: Board,
    /// The chances of the side that makes it, once it has been [assessed](assess).
    pub chances: Chances,
}

impl Candidate {
    /// A play of the roller. `None` if it lands on the other side, which cannot happen in a race.
    pub fn new(board: &Board, play: &Play) -> Option<Self> {
        let next = Board::new(*board.opponent(), *play.after()).ok()?;
        Some(Self { play: *play, next, chances: Chances::by_the_rules(&next).reversed() })
    }
}

/// A database without its two-sided tables.
struct OneSided<'d, D>(&'d mut D);

impl<D: Database> Database for OneSided<'_, D> {
    type Error = D::Error;

    fn distribution(&mut self, goal: Goal, side: &Side) -> Result<Option<Distribution>, D::Error> {
        self.0.distribution(goal, side)
    }
}

/// Enters whatever chances the tables give.
pub fn assess<D: Database>(
    database: &mut D,
    candidates: &mut [Candidate],
) -> Result<(), ProbeError<D::Error>> {
    // The two kinds of table differ by more than close plays do, so one kind judges them all.
    let mut two_sided = true;
    for Candidate { next, .. } in candidates.iter() {
        two_sided &= next.is_over() || database.equities(next)?.is_some();
    }
    for candidate in candidates {
        let found = match two_sided {
            true => chances(database, &candidate.next),
            false => chances(&mut OneSided(database), &candidate.next),
        };
        match found {
            Err(ProbeError::NotHeld) => {}
            found => candidate.chances = found?.reversed(),
        }
    }
    Ok(())
}

/// How good some chances are for a goal. More is better.
pub fn merit(goal: Option<Goal>, chances: &Chances) -> Option<f64> {
    let avoiding = |loss: Option<Chance>| Some(loss?.complement().to_f64());
    match goal {
        None => chances.equity(),
        Some(Goal::Bearoff) => chances.win.map(Chance::to_f64),
        Some(Goal::Gammon) => avoiding(chances.lose_gammon),
        Some(Goal::Escape) => avoiding(chances.lose_backgammon),
    }
}

/// Whether the tables have given what a goal judges by, for every play.
pub fn can_judge(goal: Option<Goal>, candidates: &[Candidate]) -> bool {
    candidates.iter().all(|candidate| merit(goal, &candidate.chances).is_some())
}

/// Whether the roller has anything to play for in a goal.
pub fn is_at_stake(goal: Option<Goal>, board: &Board) -> bool {
    match goal {
        Some(Goal::Gammon) => board.roller().can_lose_gammon(),
        Some(Goal::Escape) => board.roller().can_lose_backgammon(),
        _ => true,
    }
}

/// What plays sort by, the best first. Among those of equal merit, more chequers off and then
/// fewer `mean_rolls` come first.
pub fn order(
    goal: Option<Goal>,
    chances: &Chances,
    after: &Side,
    mean_rolls: impl Fn(Goal) -> Option<f64>,
) -> [f64; 4] {
    let mean = |goal| mean_rolls(goal).unwrap_or(f64::MAX);
    [
        -merit(goal, chances).unwrap_or_default(),
        after.chequers().into(),
        mean(goal.unwrap_or(Goal::Bearoff)),
        mean(Goal::Bearoff),
    ]
}
