//! Answering in as much detail as the tables have.

use std::sync::PoisonError;

use super::Tablebase;
use crate::store::Content;
use crate::{Color, Detail, Error, Material, Metric};

impl Tablebase {
    /// Whether a material, in either colour order, has this file or needs none.
    pub fn offers(&self, material: Material, content: Content) -> bool {
        let material = material.canonical();
        material.is_dead_draw()
            || self.open.get(material, content).is_some()
            || matches!(self.source.find(material, content, self.rules), Ok(Some(_)))
    }

    /// The distance of a table's longest win. It is read once.
    pub(crate) fn longest_win(&self, material: Material, metric: Metric) -> Result<u32, Error> {
        let known = || self.longest_wins.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&plies) = known().get(&(material, metric)) {
            return Ok(plies);
        }
        let [red, black] = Color::ALL.map(|winner| self.wins(material, metric, winner));
        let plies = red?.by_plies.len().max(black?.by_plies.len()).saturating_sub(1) as u32;
        known().insert((material, metric), plies);
        Ok(plies)
    }

    /// What `ask` gives for the best metric in which it finds all the distances that it needs.
    pub(crate) fn in_detail<T>(
        &self,
        material: Material,
        detail: Detail,
        mut ask: impl FnMut(Option<Metric>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let needed = |metric| move |error: Error| error.needed_for(material, metric);
        match detail {
            Detail::Results => return ask(None),
            Detail::Distances(metric) => return ask(Some(metric)).map_err(needed(metric)),
            Detail::Most => {}
        }
        for metric in [Metric::Dtm, Metric::Dtc] {
            if self.offers(material, Content::Distances(metric)) {
                match ask(Some(metric)) {
                    Err(Error::MissingTable { metric: Some(_), .. }) => {}
                    answer => return answer.map_err(needed(metric)),
                }
            }
        }
        // For a material that has nothing yet, the table to build is the usual kind.
        let is_new = || !self.offers(material, Content::Results);
        ask(None).map_err(|error| if is_new() { needed(Metric::Dtm)(error) } else { error })
    }
}
