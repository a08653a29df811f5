//! Solving one table in memory, as a browser does.

use canju_core::xiangqi::codec;
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::{Solver, Step};

use crate::store::{self, Content};
use crate::xiangqi::work::{Explaining, PlainHost};
use crate::{Error, Material, Metric, Tablebase};

/// Solves a table whose smaller tables are there, and gives its two files with their names.
/// `advance` hears what share of the work is done.
pub fn solve_in_memory(
    tables: &Tablebase,
    material: Material,
    metric: Metric,
    advance: &dyn Fn(f64),
) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let layout = Layout::new(material.canonical())?;
    let solver = Solver::new(&layout, metric);
    let mut host = PlainHost::new(tables);
    while solver.step(&mut host).map_err(|stop| host.error(stop))? != Step::Done {
        advance(solver.share_done(&mut host).map_err(|stop| host.error(stop))?);
    }
    let write = |content| {
        let mut file = Vec::new();
        let written = codec::write_file(&mut host, layout.material(), content, &mut |piece| {
            file.extend_from_slice(piece);
            Ok(())
        });
        written.map_err(|stop| host.error(stop))?;
        Ok((store::name(layout.material(), content, tables.rules()), file))
    };
    [Content::Results, Content::Distances(metric)].into_iter().map(write).collect()
}
