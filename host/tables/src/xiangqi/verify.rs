//! Proving tables: the files, memory and threads around core's verifier.

use std::sync::{Mutex, PoisonError};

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

    /// The distances that were proved: those of every file that is there, unless
    /// [fewer](Tablebase::proof) were asked for.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// Whether the results are proved. They always are, with distances or without.
    pub fn is_proved(&self) -> bool {
        true
    }
}

/// The proof of one table, with options. [`Tablebase::proof`] makes it.
#[must_use = "a proof does nothing until it is run"]
pub struct Proof<'a> {
    tables: &'a Tablebase,
    material: Material,
    only: Option<Content>,
    observer: Box<dyn Fn(f64) + Sync + 'a>,
}

impl Tablebase {
    /// Proves one table from the rules, taking the smaller tables to be right. It checks every
    /// checksum, result, distance and best move, and uses none of the solver's passes. A table with
    /// no distances is proved from the smaller tables' results alone.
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
        self.proof(material).run()
    }

    /// [`verify`](Self::verify), with options.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let proof = tables.proof("KNKB".parse()?).results_only();
    /// let verified = proof.on_progress(|done| println!("{:.0}%", 100.0 * done)).run()?;
    /// assert!(verified.metrics().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn proof(&self, material: Material) -> Proof<'_> {
        let material = material.canonical();
        Proof { tables: self, material, only: None, observer: Box::new(|_| {}) }
    }
}

impl<'a> Proof<'a> {
    /// Proves the results alone, whatever else is there. That takes far less time, and needs only
    /// the results of the smaller tables.
    pub fn results_only(self) -> Self {
        Self { only: Some(Content::Results), ..self }
    }

    /// Proves the results and the distances in one metric, which must be there.
    pub fn metric(self, metric: Metric) -> Self {
        Self { only: Some(Content::Distances(metric)), ..self }
    }

    /// Tells `observer`, from any thread, an estimate of how much is done, from 0 to 1.
    pub fn on_progress(self, observer: impl Fn(f64) + Sync + 'a) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// Proves the table, as [`Tablebase::verify`] describes.
    pub fn run(&self) -> Result<Verified, Error> {
        let Self { tables, material, only, .. } = *self;
        let layout = Layout::new(material)?;
        tables.file(material, Content::Results)?.check()?;
        let is_wanted = |&metric: &Metric| match only {
            Some(content) => content == Content::Distances(metric),
            None => tables.has(material, metric),
        };
        let metrics: Vec<Metric> =
            [Metric::Dtm, Metric::Dtc].into_iter().filter(is_wanted).collect();
        for &metric in &metrics {
            tables.file(material, Content::Distances(metric))?.check()?;
        }
        // Distances prove the results too.
        let mut parts: Vec<Option<Metric>> = metrics.iter().copied().map(Some).collect();
        parts.resize(parts.len().max(1), None);
        let furthest = Mutex::new(0.0_f64);
        let report = |done: f64| {
            let mut furthest = furthest.lock().unwrap_or_else(PoisonError::into_inner);
            *furthest = furthest.max(done);
            (self.observer)(*furthest);
        };
        for (number, &metric) in parts.iter().enumerate() {
            let observer = |done: f64| report((number as f64 + done) / parts.len() as f64);
            tables.prove(&layout, metric, &observer)?;
        }
        report(1.0);
        Ok(Verified { material, metrics })
    }
}

impl Tablebase {
    /// Proves a table in one metric, or with none its results alone.
    fn prove(
        &self,
        layout: &Layout,
        metric: Option<Metric>,
        observer: &(dyn Fn(f64) + Sync),
    ) -> Result<(), Error> {
        let material = layout.material();
        let verifier = Verifier::new(layout, metric);
        let mut workshop = self.workshop(material, verifier.needs())?;
        let verdict = verifier.run_with_progress(&mut workshop, observer);
        let reason = match verdict.map_err(|stop| workshop.error(stop))? {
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
