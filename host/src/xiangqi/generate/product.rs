//! What is built of one table: its results, alone or with the distances of a metric.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::Solver;

use crate::Metric;
use crate::store::Content;

/// The solver for these distances, or with none for results alone.
pub(crate) fn solver(layout: &Layout, metric: Option<Metric>) -> Solver<'_> {
    metric.map_or_else(|| Solver::for_results(layout), |metric| Solver::new(layout, metric))
}

/// The files in the order in which they are written: whoever finds the distances may count on the
/// results.
pub(crate) fn files(metric: Option<Metric>) -> impl Iterator<Item = Content> {
    std::iter::once(Content::Results).chain(metric.map(Content::Distances))
}

/// The last of the [`files`], which gives the product its name.
pub(crate) fn last_file(metric: Option<Metric>) -> Content {
    metric.map_or(Content::Results, Content::Distances)
}
