//! Going through a record's moves with the tables.

use std::collections::BTreeSet;

use canju_core::xiangqi::study::{Mark, Marked, mark_by, mark_in};

use crate::xiangqi::generate::Cost;
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::records::{Node, Record};
use crate::{
    Advice, Error, Game, Material, Metric, Move, Outcome, Position, Query, Tablebase, Value, Wdl,
};
use canju_core::xiangqi::probe;

/// A move that has earned a mark.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note<V = Outcome> {
    /// The place in [`Record::nodes`] of the node that the move leads to.
    pub node: usize,
    /// The position that it is played in.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// Its mark.
    pub mark: Mark,
    /// The position's value for the side that moves.
    pub before: V,
    /// The move's value for that side. The distance includes the move.
    pub after: V,
    /// The moves that are better, best first; or for a dual, those that are as good.
    pub better: Vec<Move>,
}

/// What the tables say of a record. Its values are [`Value`]s where distances may be lacking.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation<V = Outcome> {
    /// The marked moves of the main line and of every variation, in the order of their nodes.
    pub notes: Vec<Note<V>>,
    /// The first node of the main line that the tables have, and its value for the side to move.
    pub enters: Option<(usize, V)>,
    /// What the distance at that node counts. There is nothing if it is from results alone.
    pub metric: Option<Metric>,
    /// Whether some of its moves were judged from results alone, which cannot tell a slow win from a
    /// quick one.
    pub lacks_distances: bool,
    /// Under a move limit: its plies and its clock at that node, and what becomes of that value.
    pub limit: Option<(Limit, Reason)>,
    /// The result that the record states for the side to move, if the tables have its start and
    /// give another.
    pub wrong_result: Option<Wdl>,
    /// The materials of its positions that could not be answered for want of a table, in the stored
    /// colour order. Those that no machine could build are left out.
    pub missing: BTreeSet<Material>,
}

impl<V> Default for Annotation<V> {
    fn default() -> Self {
        let (notes, enters, metric, limit, wrong_result, missing) = Default::default();
        Self { notes, enters, metric, lacks_distances: false, limit, wrong_result, missing }
    }
}

impl Annotation<Value> {
    /// The same, for one that was made by distances.
    fn with_outcomes(self) -> Annotation {
        let Self { notes, enters, metric, lacks_distances, limit, wrong_result, missing } = self;
        let note = |Note::<Value> { node, position, mv, mark, before, after, better }| {
            let (before, after) = before.outcome().zip(after.outcome())?;
            Some(Note { node, position, mv, mark, before, after, better })
        };
        let notes = notes.into_iter().filter_map(note).collect();
        let enters = enters.and_then(|(node, value)| Some((node, value.outcome()?)));
        Annotation { notes, enters, metric, lacks_distances, limit, wrong_result, missing }
    }

    /// The answer to a question about a position, unless a table is missing.
    fn ask<T>(
        &mut self,
        position: &Position,
        question: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let material = position.material().canonical();
        if self.missing.contains(&material) {
            return Ok(None);
        }
        match question() {
            Err(Error::MissingTable { .. }) => {
                self.missing.insert(material);
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }
}

impl Tablebase {
    /// Marks the moves of a record. A missing table is no error here, since most of a game lies
    /// outside any table; it is listed instead.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// use canju::{Metric, notation::parse_game, study::Mark};
    ///
    /// let game = parse_game("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w moves e1e0")?;
    /// let note = &tables.annotate(&(&game).into(), Metric::Dtm)?.notes[0];
    /// assert_eq!((note.mark, note.better[0].to_string()), (Mark::Blunder, "f7d6".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn annotate(&self, record: &Record, metric: Metric) -> Result<Annotation, Error> {
        self.annotate_within(record, metric, 0)
    }

    /// As [`annotate`](Self::annotate), where so many plies without a capture draw the game. A move
    /// that lets a win slip past the limit is then a blunder.
    pub fn annotate_within(
        &self,
        record: &Record,
        metric: Metric,
        plies: u32,
    ) -> Result<Annotation, Error> {
        Ok(self.review(&Query::new(record).detail(metric).limit(plies))?.with_outcomes())
    }

    /// What becomes of a node's moves under a limit.
    fn ask_at(&self, node: &Node, metric: Option<Metric>, plies: u32) -> Result<Advice<'_>, Error> {
        let game = Game::new(*node.position()).with_clock(node.clock());
        self.ask(&Query::new(&game).detail(metric).limit(plies))
    }

    fn mark(
        &self,
        node: &Node,
        mv: Move,
        metric: Option<Metric>,
        limit: Option<u32>,
    ) -> Result<Option<Marked<Value>>, Error> {
        let position = node.position();
        if let Some(plies) = limit.filter(|_| !position.material().is_dead_draw()) {
            let advice = self.ask_at(node, metric, plies)?;
            match advice.limit().map(|(_, reason)| reason) {
                Some(Reason::Reached) => return Ok(None),
                Some(reason) if reason.verdict() == Verdict::Unknown => {}
                _ => return Ok(mark_in(&advice, mv)),
            }
        }
        mark_by(&mut self.tables(), position, mv, metric)
    }

    fn value(&self, position: &Position, metric: Option<Metric>) -> Result<Value, Error> {
        match metric {
            Some(metric) => probe::outcome(&mut self.tables(), position, metric).map(Value::from),
            None => self.wdl(position).map(Value::from),
        }
    }

    /// As [`annotate`](Self::annotate), on the terms of any [`Query`]. Results alone give the marks
    /// [`Mark::Blunder`] and [`Mark::Only`].
    pub fn review(&self, query: &Query<'_, Record>) -> Result<Annotation<Value>, Error> {
        let Query { subject: record, detail, limit, .. } = *query;
        let mut found = Annotation::default();
        for (place, node) in record.nodes().iter().enumerate() {
            if let Some((parent, mv)) = node.arrival() {
                let parent = &record.nodes()[parent];
                let position = *parent.position();
                let mark = |metric| Ok((metric, self.mark(parent, mv, metric, limit)?));
                let marked =
                    found.ask(&position, || self.in_detail(position.material(), detail, mark))?;
                found.lacks_distances |= matches!(marked, Some((None, _)));
                found.notes.extend(marked.and_then(|(_, marked)| marked).map(|marked| Note {
                    node: place,
                    position,
                    mv,
                    mark: marked.mark,
                    before: marked.before,
                    after: marked.after,
                    better: marked.better().to_vec(),
                }));
            }
            let position = node.position();
            if found.enters.is_none() && node.is_on_main_line() {
                let value = |metric| Ok((metric, self.value(position, metric)?));
                let valued =
                    found.ask(position, || self.in_detail(position.material(), detail, value))?;
                if let Some((metric, value)) = valued {
                    (found.enters, found.metric) = (Some((place, value)), metric);
                    found.lacks_distances |= metric.is_none();
                }
            } else {
                found.ask(position, || self.wdl(position))?;
            }
        }
        if let Some(((place, _), plies)) = found.enters.zip(limit) {
            let node = &record.nodes()[place];
            let metric = found.metric;
            let advice = found.ask(node.position(), || self.ask_at(node, metric, plies))?;
            found.limit = advice.and_then(|advice| advice.limit());
        }
        if let Some((0, outcome)) = found.enters {
            let is_possible = |result| match found.limit.map(|(_, reason)| reason.verdict()) {
                Some(Verdict::Drawn) => result == Wdl::Draw,
                Some(Verdict::Unknown) => result == Wdl::Draw || result == outcome.wdl(),
                _ => result == outcome.wdl(),
            };
            let stated = record.stated_result(record.start().turn());
            found.wrong_result = stated.filter(|&stated| !is_possible(stated));
        }
        found.missing.retain(|&material| Cost::positions_of(material).is_some());
        Ok(found)
    }
}
