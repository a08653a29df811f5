//! Getting ready the tables that captures lead to.

use super::captures::{Smaller, SmallerTables};
use super::findings::Findings;
use super::grids::Values;
use super::wins::Wins;
use super::{load, shelves};
use crate::xiangqi::index::Layout;
use crate::xiangqi::index::Orientation;
use crate::xiangqi::work::{Blocks, Host, Stop};
use crate::xiangqi::{Color, Kind, Material, Metric};

/// The indexes of the tables that one side's captures lead to, with each victim and what is left.
pub fn layouts(material: Material, by: Color) -> impl Iterator<Item = (Kind, Material, Layout)> {
    // A dead draw has no index. Any other has one, as it is smaller than the table above it.
    material
        .victims(!by)
        .filter_map(|(victim, left)| Some((victim.kind, left, Layout::new(left.canonical()).ok()?)))
}

/// Loads each table through `load`, which is told the side to move in that table's own colours.
/// A symmetric material is turned so that this is `stored_turn`.
fn load_each(
    material: Material,
    by: Color,
    stored_turn: Color,
    mut load: impl FnMut(Kind, Blocks<'_>, Color) -> Result<Values, Stop>,
) -> Result<SmallerTables, Stop> {
    let mut tables = [const { None }; Kind::ALL.len()];
    for (victim, left, layout) in layouts(material, by) {
        let swap = Orientation::new(left, !by, stored_turn).is_swapped;
        let values = load(victim, Blocks::new(&layout), if swap { by } else { !by })?;
        tables[victim as usize] = Some(Smaller { layout, swap, values });
    }
    Ok(SmallerTables { by, can_leave_dead_draw: false, tables })
}

/// The tables that the winner's captures lead to.
pub fn gains(
    host: &mut dyn Host,
    material: Material,
    metric: Metric,
    winner: Color,
) -> Result<SmallerTables, Stop> {
    // Only DTM counts on after a capture.
    let metric = (metric == Metric::Dtm).then_some(metric);
    load_each(material, winner, Color::Black, |victim, blocks, loser| {
        load::losses(host, blocks, metric, loser, shelves::gain(victim), &mut Findings::default())
    })
}

/// The tables that the loser's captures lead to. Finding their wins uses the shelves of the
/// stored losses and of the gains.
pub fn escapes(
    host: &mut dyn Host,
    material: Material,
    metric: Metric,
    winner: Color,
) -> Result<SmallerTables, Stop> {
    let mut escapes = if metric == Metric::Dtm {
        load_each(material, !winner, Color::Red, |victim, blocks, winner| {
            let trusted = &mut Findings::default();
            let losses =
                load::losses(host, blocks, Some(metric), !winner, shelves::LOSSES, trusted)?;
            let gains = gains(host, blocks.layout().material(), metric, winner)?;
            let into = shelves::escape(victim).plain;
            let wins = Wins { blocks, losses, gains: &gains, into, fouled: None }.derive(host)?;
            shelves::LOSSES.clear(host);
            gains.clear(host);
            Ok(wins)
        })?
    } else {
        load_each(material, !winner, Color::Black, |victim, blocks, winner| {
            load::escapes(host, blocks, winner, shelves::escape(victim))
        })?
    };
    escapes.can_leave_dead_draw = material.victims(winner).any(|(_, left)| left.is_dead_draw());
    Ok(escapes)
}

impl SmallerTables {
    /// Frees the tables' shelves.
    pub fn clear(self, host: &mut dyn Host) {
        self.tables.iter().flatten().for_each(|table| table.values.shelves.clear(host));
    }
}
