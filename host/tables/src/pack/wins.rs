//! A copy of a file of distances that has the wins' too.

use std::fs::File;
use std::path::Path;

use canju_core::xiangqi::index::{Layout, Orientation};
use canju_core::xiangqi::table::{Content, Holds, Part};
use canju_core::xiangqi::work::{Blocks, Host, Shelf, Stop, TableFile};
use canju_core::xiangqi::{codec, solve};

use crate::{Error, Material, Metric, Tablebase};

/// Grid: one winner's wins.
const WINS: Shelf = Shelf::cold(200);

/// Takes over the sections of a finished file, and encodes the wins that follow from them.
fn encode(host: &mut dyn Host, layout: &Layout, metric: Metric) -> Result<(), Stop> {
    let blocks = Blocks::new(layout);
    let material = layout.material();
    let file = TableFile { material, content: Content::Distances(metric) };
    for &winner in Orientation::winners(material) {
        let kept = [(Holds::Losses, !winner), (Holds::Guides, winner), (Holds::Summary, winner)];
        for (holds, turn) in kept {
            codec::copy_section(host, file, Part { holds, turn })?;
        }
        solve::derive_wins(host, blocks, metric, winner, WINS)?;
        codec::encode_wins(host, blocks, winner, WINS)?;
        host.clear(WINS);
    }
    Ok(())
}

/// Writes the copy, within the tables' budget of memory.
pub fn write_with_wins(
    tables: &Tablebase,
    material: Material,
    metric: Metric,
    path: &Path,
) -> Result<(), Error> {
    let layout = Layout::new(material)?;
    let mut workshop = tables.workshop(material, solve::Solver::new(&layout, metric).needs())?;
    encode(&mut workshop, &layout, metric).map_err(|stop| workshop.error(stop))?;

    let mut file = File::create(path).map_err(Error::io("write", path))?;
    let copy = TableFile { material, content: Content::Distances(metric) };
    workshop.write_file(copy, &mut file)?.map_err(Error::io("write", path))
}
