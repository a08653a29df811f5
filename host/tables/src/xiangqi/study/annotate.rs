//! Going through a record's moves with the tables.

use std::collections::BTreeSet;

use canju_core::xiangqi::study::{Mark, mark_in};
use canju_text::record::Record;

use crate::xiangqi::generate::Cost;
use crate::xiangqi::limit::{Limit, Reason};
use crate::{
    Error, Material, Metric, Move, Outcome, Position, Query, Ranking, Tablebase, Value, Wdl,
};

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
    /// The first node of the main line that the tables have, and its value in the game for the side
    /// to move.
    pub enters: Option<(usize, V)>,
    /// What the distance at that node counts. There is nothing if it is from results alone.
    pub metric: Option<Metric>,
    /// Whether some of its moves were judged from results alone, which cannot tell a slow win from a
    /// quick one.
    pub lacks_distances: bool,
    /// Under a move limit: its plies and its clock at that node, and what becomes of the table's value.
    pub limit: Option<(Limit, Reason)>,
    /// Whether that limit is left out, since the record starts at clock 0 from a longer win.
    pub is_study: bool,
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
        Self {
            notes,
            enters,
            metric,
            lacks_distances: false,
            is_study: false,
            limit,
            wrong_result,
            missing,
        }
    }
}

impl Annotation<Value> {
    /// The same, for one that was made by distances.
    fn with_outcomes(self) -> Annotation {
        let Self { notes, enters, metric, lacks_distances, limit, is_study, wrong_result, missing } =
            self;
        let note = |Note::<Value> { node, position, mv, mark, before, after, better }| {
            let (before, after) = before.outcome().zip(after.outcome())?;
            Some(Note { node, position, mv, mark, before, after, better })
        };
        let notes = notes.into_iter().filter_map(note).collect();
        let enters = enters.and_then(|(node, value)| Some((node, value.outcome()?)));
        Annotation {
            notes,
            enters,
            metric,
            lacks_distances,
            limit,
            is_study,
            wrong_result,
            missing,
        }
    }

    /// Notes the first node of the main line that the tables have.
    fn enter(&mut self, record: &Record, place: usize, ranking: &Ranking) {
        self.enters = Some((place, ranking.value()));
        (self.metric, self.limit) = (ranking.metric(), ranking.limit());
        self.lacks_distances |= ranking.metric().is_none();
        // Where the game starts as a question of theory, no doubt about the limit makes it a draw.
        let may_be_drawn = !ranking.is_proved() && record.nodes()[0].clock() > 0;
        let is_possible =
            |result| result == ranking.value().wdl() || result == Wdl::Draw && may_be_drawn;
        let stated = record.stated_result(record.start().turn());
        self.wrong_result = stated.filter(|&stated| place == 0 && !is_possible(stated));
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
    /// Marks the moves of a record, each in the game that has led to it and under a move limit of
    /// 120 plies. A missing table is no error here, since most of a game lies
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
        Ok(self.review(&Query::new(record).detail(metric))?.with_outcomes())
    }

    /// As [`annotate`](Self::annotate), on the terms of any [`Query`]. Results alone give the marks
    /// [`Mark::Blunder`] and [`Mark::Only`].
    pub fn review(&self, query: &Query<'_, Record>) -> Result<Annotation<Value>, Error> {
        let (record, nodes) = (query.subject, query.subject.nodes());
        let is_study = self.is_study(record.start(), nodes[0].clock(), query)?;
        let rank = |node: usize, is_lazy| {
            self.wdl(nodes[node].position())?;
            self.rank(&query.about(&record.recent_game(&nodes[node])), Some(is_study), is_lazy)
        };
        // Most moves keep the table's values, and their marks need no proof.
        let for_marks = |node| match rank(node, true)? {
            ranking if ranking.differs_from_table() => rank(node, false),
            ranking => Ok(ranking),
        };
        let mut found = Annotation { is_study, ..Annotation::default() };
        for (place, node) in nodes.iter().enumerate() {
            if let Some((parent, mv)) = node.arrival() {
                let position = *nodes[parent].position();
                if let Some(ranking) = found.ask(&position, || for_marks(parent))? {
                    found.lacks_distances |= ranking.metric().is_none();
                    found.notes.extend(mark_in(&ranking, mv).map(|marked| Note {
                        node: place,
                        position,
                        mv,
                        mark: marked.mark,
                        before: marked.before,
                        after: marked.after,
                        better: marked.better().to_vec(),
                    }));
                }
            }
            if found.enters.is_some() || !node.is_on_main_line() {
                found.ask(node.position(), || self.wdl(node.position()))?;
            } else if let Some(ranking) = found.ask(node.position(), || rank(place, false))? {
                found.enter(record, place, &ranking);
            }
        }
        found.missing.retain(|&material| Cost::positions_of(material).is_some());
        Ok(found)
    }
}
