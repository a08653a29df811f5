//! The memory for core's searches under a move limit, and what they need to know of the tables.

use std::collections::HashMap;

use canju_core::xiangqi::advice::{Evidence, Facts, Judge, Known};
use canju_core::xiangqi::probe::Tables;

use super::generate::Under;
use crate::store::Content;
use crate::{Error, Material, Metric, Move, Position, Tablebase, Wdl};

/// Some tables, with what a search has learnt of them.
pub(crate) struct Notebook<'a> {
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
        let mut has =
            metrics.map(|metric| self.tables.offers(material, Content::Distances(metric)));
        for smaller in Under::Needed.one_capture(material) {
            let (theirs, _) = self.survey(smaller)?;
            has[0] &= theirs[0];
        }
        let mut need = u32::MAX;
        for (metric, _) in metrics.into_iter().zip(has).filter(|&(_, has)| has) {
            need =
                need.min(Facts::longest_need(metric, self.tables.longest_win(material, metric)?));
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
    /// A judge for the games that can follow a position, whose own table must be there. Under a
    /// limit it proves wins from the `no-fouls` tables, if the folder has those.
    pub(crate) fn judge(
        &self,
        position: &Position,
        is_limited: bool,
    ) -> Result<Judge<Notebook<'_>>, Error> {
        // A material far beyond the tables has too many under it to survey.
        self.wdl(position)?;
        let mut strict = Notebook::new(self);
        let material = position.material();
        if is_limited
            && self.rules().has_fouls(material)
            && self.without_fouls().offers(material, Content::Results)
        {
            let mut without_fouls = Notebook::new(self.without_fouls());
            let facts = without_fouls.facts(material)?;
            if facts.has_dtm || facts.has_dtc {
                strict = without_fouls;
            }
        }
        Ok(Judge::new(Notebook::new(self), strict))
    }

    /// The most plies that a win needs in any table under a material, by their DTC.
    pub(crate) fn dtc_after_capture(&self, material: Material) -> Result<u32, Error> {
        let mut most = 0;
        for smaller in Under::Needed.with_smaller(&[material]).skip(1) {
            if !self.offers(smaller, Content::Distances(Metric::Dtc)) {
                return Ok(u32::MAX);
            }
            most =
                most.max(Facts::longest_need(Metric::Dtc, self.longest_win(smaller, Metric::Dtc)?));
        }
        Ok(most)
    }
}
