//! A position's value and its moves, with distances or without.

use core::cmp::Reverse;

use super::history::History;
use super::pressure::Pressure;
use super::proof::Facts;
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::probe::{self, Answer, Tables};
use crate::xiangqi::{Metric, Move, Moves, Position, Value, Wdl};

/// The shorter of the two usual limits, which a winner keeps inside if it can.
pub(super) const AXF_LIMIT: u32 = 100;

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
    /// What the move limit makes of the table's win or loss, if that has been looked into.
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
    pub(crate) is_study: bool,
    pub(crate) is_over: bool,
    pub(crate) is_proved: bool,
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

    fn new(metric: Option<Metric>, table: Value) -> Self {
        let moves = heapless::Vec::new();
        Self { metric, table, limit: None, is_study: false, is_over: false, is_proved: true, moves }
    }

    fn by_distances(answer: &Answer, metric: Metric) -> Self {
        let moves =
            answer.moves().iter().map(|it| Choice::new(it.mv, it.outcome.into(), it.repeats));
        Self { moves: moves.collect(), ..Self::new(Some(metric), answer.outcome().into()) }
    }

    fn by_results<T: Tables>(tables: &mut T, position: &Position) -> Result<Self, T::Error> {
        let result = probe::wdl(tables, position)?;
        let mut ranking = Self::new(None, result.into());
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

    /// Notes that a limit which has only just begun cannot change this ranking, if the distances
    /// show that at a glance. `after_capture` is the most plies that a smaller table's win needs.
    pub fn fits_from_the_start(&mut self, plies: u32, may_trap: bool, after_capture: u32) -> bool {
        let room = plies.min(AXF_LIMIT);
        let is_short = |choice: &Choice| choice.table.plies().is_none_or(|plies| plies < room);
        let fits = self.moves.iter().all(is_short) && after_capture <= room;
        let need =
            self.metric.zip(self.table.plies()).map(|(it, plies)| Facts::longest_need(it, plies));
        let reason = match need {
            _ if self.table == Value::DRAW => Reason::Draw,
            _ if self.moves.is_empty() => Reason::GameOver,
            None => Reason::NoDistances,
            Some(_) if may_trap => Reason::Study,
            Some(need) => Reason::InTime(need),
        };
        if fits {
            self.limit = Some((Limit { plies, clock: 0 }, reason));
            self.is_proved = reason.verdict() != Verdict::Unknown;
        }
        fits
    }

    /// Orders the best moves of a draw, or of a loss without distances, by how hard they make it
    /// for the other side. The ranking must be of the `history`'s last position.
    ///
    /// It changes no value, and moves only those that the game gives no reason to tell apart. So it
    /// comes after the [`Referee`](super::Referee). A table that cannot be read costs only a trap.
    pub fn press<T: Tables>(&mut self, tables: &mut T, history: &History<'_>) {
        let position = history.position();
        let is_open = |it: &&Choice| it.value == it.table && Pressure::decides(position, it.value);
        let Some(&best) = self.best().filter(is_open) else { return };
        let standing = |it: &Choice| (it.value, it.table, it.fouls, it.verdict);
        let mut is_equal = true;
        self.sort_by_key(|choice| {
            is_equal &= standing(choice) == standing(&best);
            Reverse(is_equal.then(|| {
                let (next, result) = (position.after(choice.mv), choice.value.wdl());
                let loses_by_rule = choice.overruled && result == Wdl::Loss;
                (!loses_by_rule, Pressure::of(tables, &next, result, history.visits(choice.mv)))
            }))
        });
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
        self.best().map_or(self.table, |best| best.value)
    }

    /// Whether that value is certain. If not, it is the table's, and the limit or a repetition may
    /// yet draw the game.
    pub fn is_proved(&self) -> bool {
        self.is_proved
    }

    /// Whether the limit is left out, since the game started at clock 0 from a longer win.
    pub fn is_study(&self) -> bool {
        self.is_study
    }

    /// Whether the limit or a third occurrence has ended the game already. Every move then has the
    /// game's result, and their order is for someone who plays on.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether the history or the limit has changed the value of some move.
    pub fn differs_from_table(&self) -> bool {
        self.moves.iter().any(|choice| choice.value != choice.table)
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
        self.metric.is_none() && self.value().wdl() != Wdl::Draw && !self.moves.is_empty()
    }
}
