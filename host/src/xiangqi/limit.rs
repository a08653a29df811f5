//! Results under a move limit, which draws a game after so many plies without a capture.
//!
//! ```
//! # let dir = tempfile::tempdir()?;
//! # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
//! # let tables = canju::Tablebase::open(&dir)?;
//! use canju::limit::{Limit, Verdict};
//! use canju::Metric;
//!
//! // The horse needs three plies to take the elephant.
//! let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
//! let verdict = |clock| tables.probe_within(&position, Metric::Dtm, Limit { plies: 100, clock });
//! assert_eq!(verdict(60)?.verdict(), Verdict::Holds);
//! assert_eq!(verdict(98)?.verdict(), Verdict::Drawn);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;

use canju_core::xiangqi::limit::{Evidence, Facts, Known, Referee};
pub use canju_core::xiangqi::limit::{Limit, LimitedAnswer, Reason, Verdict};
use canju_core::xiangqi::probe::{Step, Tables};

use super::generate::Under;
use crate::{Color, Error, Material, Metric, Move, Position, Ranking, Tablebase, Wdl};

/// How many of the loser's positions one search may look into. That takes up to about a second.
pub(crate) const USUAL_EFFORT: u32 = 10_000;

/// Some tables, with what a search has learnt of them.
#[doc(hidden)]
pub struct Notebook<'a> {
    tables: &'a Tablebase,
    facts: Vec<(Material, Facts)>,
    /// For each table that has been asked about: whether it has DTM and DTC, and its longest need.
    surveyed: HashMap<Material, ([bool; 2], u32)>,
    positions: HashMap<Position, Known>,
}

impl<'a> Notebook<'a> {
    fn new(tables: &'a Tablebase) -> Self {
        Self { tables, facts: Vec::new(), surveyed: HashMap::new(), positions: HashMap::new() }
    }

    fn survey(&mut self, material: Material) -> Result<([bool; 2], u32), Error> {
        if let Some(&surveyed) = self.surveyed.get(&material) {
            return Ok(surveyed);
        }
        let metrics = [Metric::Dtm, Metric::Dtc];
        let mut has = metrics.map(|metric| self.tables.has(material, metric));
        for smaller in Under::Needed.one_capture(material) {
            let (theirs, _) = self.survey(smaller)?;
            has[0] &= theirs[0];
        }
        let mut need = u32::MAX;
        for (metric, _) in metrics.into_iter().zip(has).filter(|&(_, has)| has) {
            let [red, black] = Color::ALL.map(|winner| self.tables.wins(material, metric, winner));
            let distances = red?.by_plies.len().max(black?.by_plies.len()) as u32;
            need = need.min(Facts::longest_need(metric, distances.saturating_sub(1)));
        }
        self.surveyed.insert(material, (has, need));
        Ok((has, need))
    }
}

impl Tables for Notebook<'_> {
    type Error = Error;

    fn wdl(&mut self, position: &Position) -> Result<Wdl, Error> {
        self.tables.wdl(position)
    }

    fn loss(&mut self, position: &Position, metric: Metric) -> Result<u32, Error> {
        self.tables.tables().loss(position, metric)
    }

    fn win(&mut self, position: &Position, metric: Metric) -> Result<Option<u32>, Error> {
        self.tables.tables().win(position, metric)
    }

    fn guide(&mut self, position: &Position, metric: Metric) -> Result<Option<Move>, Error> {
        self.tables.tables().guide(position, metric)
    }

    fn contradiction(&mut self, position: &Position, metric: Metric) -> Error {
        self.tables.tables().contradiction(position, metric)
    }
}

impl Evidence for Notebook<'_> {
    fn facts(&mut self, material: Material) -> Result<Facts, Error> {
        if let Some(&(_, facts)) = self.facts.iter().find(|&&(known, _)| known == material) {
            return Ok(facts);
        }
        let may_trap = self.tables.rules().has_fouls(material);
        let mut facts = Facts { has_dtm: true, has_dtc: true, may_trap, need_after_capture: 0 };
        for table in Under::Needed.with_smaller(&[material]) {
            let (has, need) = self.survey(table)?;
            if table == material.canonical() {
                [facts.has_dtm, facts.has_dtc] = has;
            } else {
                facts.need_after_capture = facts.need_after_capture.max(need);
            }
        }
        self.facts.push((material, facts));
        Ok(facts)
    }

    fn recall(&self, position: &Position) -> Known {
        self.positions.get(position).copied().unwrap_or_default()
    }

    fn note(&mut self, position: &Position, known: Known) {
        self.positions.insert(*position, known);
    }
}

impl Tablebase {
    /// A referee for the games that can follow a position. Its own table must be there.
    #[doc(hidden)]
    pub fn referee(
        &self,
        position: &Position,
        metric: impl Into<Option<Metric>>,
        plies: u32,
        effort: u32,
    ) -> Result<Referee<Notebook<'_>>, Error> {
        let metric = metric.into();
        // A material far beyond the tables has too many under it to survey.
        self.in_detail(position.material(), metric.into(), |_| self.wdl(position))?;
        let mut strict = Notebook::new(self);
        if self.rules().has_fouls(position.material()) {
            let mut without_fouls = Notebook::new(self.without_fouls());
            let facts = without_fouls.facts(position.material())?;
            if facts.has_dtm || facts.has_dtc {
                strict = without_fouls;
            }
        }
        Ok(Referee::new(Notebook::new(self), strict, metric, plies, effort))
    }

    /// As [`probe`](Self::probe), and says whether the result holds under a move limit.
    ///
    /// It uses the distances of both metrics, and `no-fouls` tables, as far as the folder has them.
    /// The more it has, the less often the verdict is unknown.
    pub fn probe_within(
        &self,
        position: &Position,
        metric: Metric,
        limit: Limit,
    ) -> Result<LimitedAnswer, Error> {
        let mut referee = self.referee(position, metric, limit.plies, USUAL_EFFORT)?;
        referee
            .answer(position, metric, limit)
            .map_err(|error| error.needed_for(position.material(), metric))
    }

    /// Best play up to mate or stalemate that keeps inside a move limit, if the position is won or
    /// lost and that [holds](Verdict::Holds).
    pub fn line_within(
        &self,
        position: &Position,
        metric: Metric,
        limit: Limit,
    ) -> Result<Option<Vec<Move>>, Error> {
        let mut referee = self.referee(position, metric, limit.plies, USUAL_EFFORT)?;
        let steps =
            Ranking::of(&mut self.tables(), position, Some(metric)).and_then(|mut ranking| {
                referee.heed_limit(position, &mut ranking, limit)?;
                steps_within(&mut referee, position, &ranking)
            });
        let steps = steps.map_err(|error| error.needed_for(position.material(), metric))?;
        Ok(steps.map(|steps| steps.iter().map(|step| step.mv).collect()))
    }
}

/// The line of a win that holds.
pub(crate) fn steps_within(
    referee: &mut Referee<Notebook<'_>>,
    position: &Position,
    ranking: &Ranking,
) -> Result<Option<Vec<Step>>, Error> {
    let mut steps = Vec::new();
    Ok(referee.line(position, ranking, |step| steps.push(step))?.then_some(steps))
}
