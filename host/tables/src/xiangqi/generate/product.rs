//! What is built of one table: its results, alone or with the distances of a metric.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::Solver;

use crate::store::Content;
use crate::{Error, Material, Metric, Tablebase};

/// The solver for these distances, or with none for results alone.
pub(crate) fn solver(layout: &Layout, metric: Option<Metric>) -> Solver<'_> {
    metric.map_or_else(|| Solver::for_results(layout), |metric| Solver::new(layout, metric))
}

/// The files in the order in which they are written: whoever finds the distances may count on the
/// results.
pub fn files(metric: Option<Metric>) -> impl Iterator<Item = Content> {
    std::iter::once(Content::Results).chain(metric.map(Content::Distances))
}

/// The last of the [`files`], which gives the product its name.
pub fn last_file(metric: Option<Metric>) -> Content {
    metric.map_or(Content::Results, Content::Distances)
}

/// Whether some tables have all these files of a material.
pub(crate) fn is_in(tables: &Tablebase, material: Material, metric: Option<Metric>) -> bool {
    // Results that are there but cannot be opened are for their reader to report.
    let has_results =
        || !matches!(tables.results(material.canonical()), Err(Error::MissingTable { .. }));
    match metric {
        Some(metric) => tables.has(material, metric),
        None => material.is_dead_draw() || has_results(),
    }
}

/// The most that some tables have of a material: DTM, else DTC, else results alone. If they have
/// nothing it is DTM, which is what a user is then told to build.
pub fn most_in(tables: &Tablebase, material: Material) -> Option<Metric> {
    let metrics = [Some(Metric::Dtm), Some(Metric::Dtc), None];
    metrics.into_iter().find(|&metric| is_in(tables, material, metric)).unwrap_or(Some(Metric::Dtm))
}
