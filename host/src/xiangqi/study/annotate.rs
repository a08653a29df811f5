//! Going through a record's moves with the tables.

use std::collections::BTreeSet;

use canju_core::xiangqi::study::{Mark, Marked, mark, mark_within};

use crate::xiangqi::generate::Cost;
use crate::xiangqi::limit::{Limit, Reason, Verdict};
use crate::xiangqi::records::{Node, Record};
use crate::{Error, Material, Metric, Move, Outcome, Position, Tablebase, Wdl};

/// A move that has earned a mark.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The place in [`Record::nodes`] of the node that the move leads to.
    pub node: usize,
    /// The position that it is played in.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// Its mark.
    pub mark: Mark,
    /// The position's value for the side that moves.
    pub before: Outcome,
    /// The move's value for that side. The distance includes the move.
    pub after: Outcome,
    /// The moves that are better, best first; or for a dual, those that are as good.
    pub better: Vec<Move>,
}

/// What the tables say of a record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation {
    /// The marked moves of the main line and of every variation, in the order of their nodes.
    pub notes: Vec<Note>,
    /// The first node of the main line that the tables have, and its value for the side to move.
    pub enters: Option<(usize, Outcome)>,
    /// Under a move limit: its plies and its clock at that node, and what becomes of that value.
    pub limit: Option<(Limit, Reason)>,
    /// The result that the record states for the side to move, if the tables have its start and
    /// give another.
    pub wrong_result: Option<Wdl>,
    /// The materials of its positions that could not be answered for want of a table, in the stored
    /// colour order. Those that no machine could build are left out.
    pub missing: BTreeSet<Material>,
}

impl Annotation {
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
        self.annotate_by(record, metric, None)
    }

    /// As [`annotate`](Self::annotate), where so many plies without a capture draw the game. A move
    /// that lets a win slip past the limit is then a blunder.
    pub fn annotate_within(
        &self,
        record: &Record,
        metric: Metric,
        plies: u32,
    ) -> Result<Annotation, Error> {
        self.annotate_by(record, metric, Some(plies))
    }

    fn mark(
        &self,
        node: &Node,
        mv: Move,
        metric: Metric,
        limit: Option<u32>,
    ) -> Result<Option<Marked>, Error> {
        let position = node.position();
        if let Some(plies) = limit.filter(|_| !position.material().is_dead_draw()) {
            let limited =
                self.probe_within(position, metric, Limit { plies, clock: node.clock() })?;
            match limited.reason() {
                Reason::Reached => return Ok(None),
                reason if reason.verdict() == Verdict::Unknown => {}
                _ => return Ok(mark_within(&limited, mv)),
            }
        }
        mark(&mut self.tables(), position, mv, metric)
    }

    pub(crate) fn annotate_by(
        &self,
        record: &Record,
        metric: Metric,
        limit: Option<u32>,
    ) -> Result<Annotation, Error> {
        let mut found = Annotation::default();
        for (place, node) in record.nodes().iter().enumerate() {
            if let Some((parent, mv)) = node.arrival() {
                let parent = &record.nodes()[parent];
                let position = *parent.position();
                let marked = found.ask(&position, || self.mark(parent, mv, metric, limit))?;
                found.notes.extend(marked.flatten().map(|marked| Note {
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
                let outcome = found.ask(position, || self.outcome(position, metric))?;
                found.enters = outcome.map(|outcome| (place, outcome));
            } else {
                found.ask(position, || self.wdl(position))?;
            }
        }
        if let Some(((place, _), plies)) = found.enters.zip(limit) {
            let node = &record.nodes()[place];
            let limit = Limit { plies, clock: node.clock() };
            let limited =
                found.ask(node.position(), || self.probe_within(node.position(), metric, limit))?;
            found.limit = limited.map(|limited| (limit, limited.reason()));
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
