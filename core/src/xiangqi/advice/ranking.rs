//! A position's value and its moves, with distances or without.

use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::probe::{self, Answer, Tables};
use crate::xiangqi::{Metric, Move, Moves, Position, Value, Wdl};

/// A legal move, and what it is worth to the side that plays it. Distances include the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// Its value in this game.
    pub value: Value,
    /// Its value by the table, which knows neither the history nor the limit.
    pub table: Value,
    /// Whether it is a loser's check or chase that stays in a trap. The distance then stands still.
    pub repeats: bool,
    /// Whether it goes round a cycle of this game that the mover would lose.
    pub fouls: bool,
    /// Whether its value is a verdict of the repetition rule.
    pub overruled: bool,
    /// What the move limit makes of the table's win or loss.
    pub verdict: Option<Verdict>,
}

impl Choice {
    fn new(mv: Move, table: Value, repeats: bool) -> Self {
        Self { mv, value: table, table, repeats, fouls: false, overruled: false, verdict: None }
    }
}

/// A position's value, and those of all its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    pub(crate) metric: Option<Metric>,
    pub(crate) table: Value,
    pub(crate) limit: Option<(Limit, Reason)>,
    pub(crate) moves: heapless::Vec<Choice, { Moves::CAPACITY }>,
}

impl Ranking {
    /// The tables' own ranking: by the distances of a metric, or with none by results alone.
    ///
    /// Results alone say which moves keep a win, but not which bring it nearer. Those that cannot
    /// fail to, by mating or capturing, come first.
    pub fn of<T: Tables>(
        tables: &mut T,
        position: &Position,
        metric: Option<Metric>,
    ) -> Result<Self, T::Error> {
        match metric {
            Some(metric) => {
                Ok(Self::by_distances(&probe::answer(tables, position, metric)?, metric))
            }
            None => Self::by_results(tables, position),
        }
    }

    pub(crate) fn by_distances(answer: &Answer, metric: Metric) -> Self {
        let moves =
            answer.moves().iter().map(|it| Choice::new(it.mv, it.outcome.into(), it.repeats));
        let table = answer.outcome().into();
        Self { metric: Some(metric), table, limit: None, moves: moves.collect() }
    }

    fn by_results<T: Tables>(tables: &mut T, position: &Position) -> Result<Self, T::Error> {
        let result = probe::wdl(tables, position)?;
        let moves = heapless::Vec::new();
        let mut ranking = Self { metric: None, table: result.into(), limit: None, moves };
        for mv in position.moves() {
            let result = probe::wdl(tables, &position.after(mv))?.reversed();
            ranking.moves.extend([Choice::new(mv, result.into(), false)]);
        }
        ranking
            .sort_by_key(|choice| probe::order_by_result(position, choice.mv, choice.table.wdl()));
        if ranking.best().is_some_and(|best| best.table.wdl() != result) {
            return Err(tables.contradiction(position, Metric::default()));
        }
        Ok(ranking)
    }

    /// Sorts the moves, and leaves those of equal keys in their order.
    pub(crate) fn sort_by_key<K: Ord>(&mut self, key: impl FnMut(&Choice) -> K) {
        let mut keys: heapless::Vec<_, { Moves::CAPACITY }> =
            self.moves.iter().map(key).zip(0_usize..).collect();
        keys.sort_unstable();
        self.moves = keys.iter().map(|&(_, place)| self.moves[place]).collect();
    }

    /// What the distances count. There is nothing if it is from results alone.
    pub fn metric(&self) -> Option<Metric> {
        self.metric
    }

    /// The position's value in this game, for the side to move.
    pub fn value(&self) -> Value {
        let changed = self.best().filter(|best| best.value.wdl() != self.table.wdl());
        changed.map_or(self.table, |best| best.value)
    }

    /// The position's value by the table, as if the game began here and had no limit.
    pub fn table(&self) -> Value {
        self.table
    }

    /// The move limit, and what becomes of the table's result under it.
    pub fn limit(&self) -> Option<(Limit, Reason)> {
        self.limit
    }

    /// Every legal move, best first.
    pub fn moves(&self) -> &[Choice] {
        &self.moves
    }

    /// The move to play.
    pub fn best(&self) -> Option<&Choice> {
        self.moves.first()
    }

    /// Whether the position is won or lost, and the tables have no distance for that.
    pub fn lacks_distances(&self) -> bool {
        self.metric.is_none() && self.table.wdl() != Wdl::Draw && !self.moves.is_empty()
    }
}
