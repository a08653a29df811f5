//! The order of the passes.

use super::super::Flaw;
use super::super::findings::Findings;
use super::super::meter::Meter;
use super::agree::Agreement;
use super::captures::Smaller;
use super::ground::Grounding;
use super::load::Load;
use super::shelves::{self, OWN};
use crate::xiangqi::index::{Layout, Orientation, Slot};
use crate::xiangqi::work::{Blocks, Host, Stop};
use crate::xiangqi::{Color, Kind};

/// A wrong position, with its side to move.
type Wrong = Option<(Slot, Color, Flaw)>;

fn least(findings: Findings, turn: Color) -> Wrong {
    findings.0.map(|finding| (finding.slot, turn, finding.flaw))
}

/// Proves a table's results, or finds one that is wrong.
pub fn prove(host: &mut Meter<'_>, blocks: Blocks<'_>, graph_nodes: usize) -> Result<Wrong, Stop> {
    let material = blocks.layout().material();
    let has_fouls = host.rules().has_fouls(material);
    let is_symmetric = material.is_symmetric();

    host.stage(0.25, 6);
    let load = |turn| Load { blocks, turn, for_lookups: None, as_sets: true, has_fouls };
    for &turn in Orientation::turns(material) {
        let findings =
            Load { for_lookups: is_symmetric.then_some(OWN), ..load(turn) }.stored(host)?;
        if findings.0.is_some() {
            return Ok(least(findings, turn));
        }
    }
    if is_symmetric {
        load(Color::Red).swapped(host)?;
        host.clear(OWN);
    }

    for (turn, until) in [(Color::Red, 0.45), (Color::Black, 0.65)] {
        let findings = agree(host, blocks, turn, until)?;
        if findings.0.is_some() {
            return Ok(least(findings, turn));
        }
    }
    Color::ALL.into_iter().for_each(|turn| host.clear(shelves::calm(turn)));

    // In a symmetric table Black's wins are Red's, with the colours exchanged.
    let grounding = |winner| Grounding { blocks, winner, has_fouls, graph_nodes };
    host.stage(0.72, 20);
    for &winner in Orientation::winners(material) {
        if let Some(slot) = grounding(winner).trapped_draw(host)? {
            return Ok(Some((slot, !winner, Flaw::TrapAmongDraws)));
        }
    }
    for (&winner, until) in Orientation::winners(material).iter().rev().zip([0.78, 1.0]) {
        host.stage(if is_symmetric { 1.0 } else { until }, 200);
        if let Some(slot) = grounding(winner).unforced_loss(host)? {
            return Ok(Some((slot, !winner, Flaw::Unforced)));
        }
        host.clear(shelves::won(winner));
    }
    Ok(None)
}

/// Loads the tables that one side's captures lead to, and checks its results against its moves.
fn agree(
    host: &mut Meter<'_>,
    blocks: Blocks<'_>,
    turn: Color,
    until: f64,
) -> Result<Findings, Stop> {
    host.stage(until - 0.13, 10);
    let mut smaller = heapless::Vec::<Smaller, { Kind::ALL.len() }>::new();
    for (victim, left) in blocks.layout().material().victims(!turn) {
        let orientation = Orientation::of_results(left, !turn);
        // A dead draw has no index. Any other has one, as it is smaller than the table above it.
        let layout = Layout::new(orientation.material).ok();
        if let Some(layout) = &layout {
            let load = Load {
                blocks: Blocks::new(layout),
                turn: orientation.color(!turn),
                for_lookups: Some(shelves::smaller(victim.kind)),
                as_sets: false,
                has_fouls: false,
            };
            load.stored(host)?;
        }
        let table = layout.map(|layout| (layout, orientation.is_swapped));
        _ = smaller.push(Smaller { victim: victim.kind, table });
    }
    host.stage(until, 1);
    let findings = Agreement { blocks, turn, smaller: &smaller }.check(host)?;
    smaller.iter().for_each(|table| host.clear(shelves::smaller(table.victim)));
    Ok(findings)
}
