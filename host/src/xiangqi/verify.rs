//! Proving tables: the files, memory and threads around core's verifier.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::Content;
use canju_core::xiangqi::verify::{Verdict, Verifier};

use crate::{Error, Material, Metric, Tablebase};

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
    /// A wrong value gives [`Error::Wrong`]. The work runs on the current rayon pool, and keeps
    /// to [`memory`](Self::memory). Of the smaller tables it needs only those that a game can reach.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// for material in tables.materials()? {
    ///     assert!(tables.verify(material)?.is_proved());
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify(&self, material: Material) -> Result<Verified, Error> {
        let material = material.canonical();
        let layout = Layout::new(material)?;
        self.file(material, Content::Results)?.check()?;
        let metrics: Vec<Metric> =
            [Metric::Dtm, Metric::Dtc].into_iter().filter(|&m| self.has(material, m)).collect();
        for &metric in &metrics {
            self.file(material, Content::Distances(metric))?.check()?;
        }
        for &metric in &metrics {
            self.prove(&layout, Some(metric))?;
        }
        if metrics.is_empty() {
            self.prove(&layout, None)?;
        }
        Ok(Verified { material, metrics })
    }

    /// Proves a table in one metric, or with none checks its results.
    fn prove(&self, layout: &Layout, metric: Option<Metric>) -> Result<(), Error> {
        let material = layout.material();
        let verifier = Verifier::new(layout, metric);
        let mut workshop = self.workshop(material, verifier.needs())?;
        let reason = match verifier.run(&mut workshop).map_err(|stop| workshop.error(stop))? {
            Verdict::Sound => return Ok(()),
            Verdict::Wrong { position, flaw, .. } => {
                return Err(Error::Wrong {
                    material,
                    metric,
                    dir: self.path().to_owned(),
                    position: position.map(Box::new),
                    reason: flaw.to_string(),
                    rules: self.rules(),
                });
            }
            Verdict::RepeatedGuide => "it has two guides for one position".to_owned(),
            Verdict::WrongSummary(winner) => {
                format!("its summary of {winner}'s wins disagrees with its values")
            }
            other => format!("the verifier refuses it: {other:?}"),
        };
        let file = self.file(material, metric.map_or(Content::Results, Content::Distances))?;
        Err(Error::Damaged { path: file.path().to_owned(), reason })
    }
}
