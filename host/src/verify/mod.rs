//! Proving tables: the files, memory and threads around core's verifier.

mod load;
mod traps;

use canju_core::xiangqi::index::{Guide, Layout, Slot};
use canju_core::xiangqi::verify::{Finding, Levels, Proof};
use rayon::prelude::*;

use crate::store::{DistanceTable, Summary};
use crate::{Color, Error, Material, Metric, Tablebase};
use load::{Loader, Winner, rows};

/// What [`Tablebase::verify`] found to be right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    material: Material,
    metrics: Vec<Metric>,
}

impl Verified {
    /// The table's material, in the stored colour order.
    pub fn material(&self) -> Material {
        self.material
    }

    /// The distances that were proved: those of every file that is there.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// Whether the results are proved, which takes distances.
    ///
    /// Results alone can be shown to agree with their successors and to leave no win among the
    /// draws, but not that each win can be forced: a drawn cycle marked as won would pass.
    pub fn is_proved(&self) -> bool {
        !self.metrics.is_empty()
    }
}

impl Tablebase {
    /// Proves one table from the rules, taking the smaller tables to be right. It checks every
    /// checksum, result, distance and best move, and uses none of the solver's passes.
    ///
    /// A wrong value gives [`Error::Wrong`]. The work runs on the current rayon pool.
    ///
    /// ```no_run
    /// let tables = canju::Tablebase::open("tables")?;
    /// for material in tables.materials()? {
    ///     assert!(tables.verify(material)?.is_proved());
    /// }
    /// # Ok::<(), canju::Error>(())
    /// ```
    pub fn verify(&self, material: Material) -> Result<Verified, Error> {
        let material = material.canonical();
        let layout = Layout::new(material)?;
        self.results(material)?.file().check()?;
        let metrics: Vec<Metric> =
            [Metric::Dtm, Metric::Dtc].into_iter().filter(|&m| self.has(material, m)).collect();
        for &metric in &metrics {
            self.distances(material, metric)?.file().check()?;
        }
        for &metric in &metrics {
            prove(Loader { tables: self, metric: Some(metric) }, &layout)?;
        }
        if metrics.is_empty() {
            prove(Loader { tables: self, metric: None }, &layout)?;
        }
        Ok(Verified { material, metrics })
    }
}

/// Proves both colours' wins in one metric, or with none checks the results.
fn prove(loader: Loader, layout: &Layout) -> Result<(), Error> {
    let material = layout.material();
    let distances = loader.distances(material)?;
    for &color in &Color::ALL[..if material.is_symmetric() { 1 } else { 2 }] {
        let winner = Winner::load(loader, layout, color)?;
        let escapes = loader.escapes(material, color)?;
        let guides = distances.as_ref().map_or(Ok(Vec::new()), |table| guides(table, color))?;
        let proof = Proof {
            layout,
            timed: distances.is_some(),
            losses: &winner.losses,
            wins: &winner.wins,
            guides: &guides,
            gains: winner.gains.captures(),
            escapes: escapes.captures(),
        };
        if let Some(finding) = first_flaw(loader, &proof, winner.finding)? {
            return Err(Error::Wrong {
                material,
                metric: loader.metric,
                dir: loader.tables.path().to_owned(),
                position: layout.position(finding.slot, finding.turn(color)).map(Box::new),
                reason: finding.flaw.to_string(),
            });
        }
        if let Some(table) = &distances {
            check_summary(table, &proof)?;
        }
    }
    Ok(())
}

/// A winner's tie-breaks. With two for one position, the proof and a probe could pick differently.
fn guides(table: &DistanceTable, winner: Color) -> Result<Vec<Guide>, Error> {
    let guides = table.guides(winner)?;
    if guides.is_sorted_by(|a, b| a.slot < b.slot) {
        return Ok(guides);
    }
    let reason = "it has two tie-breaks for one position".to_owned();
    Err(Error::Damaged { path: table.path().to_owned(), reason })
}

/// The least of two findings, either of which may be absent.
fn least(a: Option<Finding>, b: Option<Finding>) -> Option<Finding> {
    a.into_iter().chain(b).min()
}

fn first_flaw(
    loader: Loader,
    proof: &Proof,
    mut found: Option<Finding>,
) -> Result<Option<Finding>, Error> {
    let (layout, winner) = (proof.layout, proof.winner());
    let material = layout.material();
    let turn = if material.is_symmetric() { !winner } else { winner };
    let results = loader.tables.results(material)?.unpack(turn)?;
    let wins = rows(layout).filter_map(|row| proof.check_wins(row, results[row as usize][0]));
    found = least(found, wins.min());
    drop(results);
    if let Some(table) = loader.distances(material)?
        && let Some(stored) = table.stored_wins(winner)?
    {
        let check = |row| proof.check_win_distances(row, &Levels::from(&stored[row as usize]));
        found = least(found, rows(layout).filter_map(check).min());
    }
    found = least(found, proof.guides.par_iter().filter_map(|&g| proof.check_guide(g)).min());
    let (defences, losses) = load::collect(layout, |row| proof.check_losses(row));
    found = least(found, losses);
    if proof.has_fouls() {
        // A loss stored too early looks like a trap, and may be the cause of what was found.
        let last_level = found.map_or(u16::MAX, |finding| finding.level);
        found = least(found, traps::check(proof, &defences, last_level));
    }
    Ok(found)
}

fn check_summary(table: &DistanceTable, proof: &Proof) -> Result<(), Error> {
    let stored = table.summary(proof.winner())?;
    // One entry more than is stored takes whatever is longer.
    let empty = || (vec![0; stored.by_plies.len() + 1], None);
    let longer = |a: Option<(u16, Slot)>, b| {
        a.into_iter().chain(b).min_by_key(|&(level, slot)| (!level, slot))
    };
    let (mut by_plies, longest) = rows(proof.layout)
        .fold(empty, |(mut counts, longest), row| {
            let here = proof.tally(row, &mut counts);
            (counts, longer(longest, here))
        })
        .reduce(empty, |(mut counts, a), (more, b)| {
            counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
            (counts, longer(a, b))
        });
    let beyond = by_plies.pop();
    if beyond == Some(0) && stored == (Summary { by_plies, longest: longest.map(|(_, slot)| slot) })
    {
        return Ok(());
    }
    let reason = format!("its summary of {}'s wins disagrees with its values", proof.winner());
    Err(Error::Damaged { path: table.path().to_owned(), reason })
}
