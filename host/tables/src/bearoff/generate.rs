//! Choosing a table's format, and writing it whole or not at all.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::Path;

use canju_core::bearoff::gnubg::{self, Form};
use canju_core::bearoff::pass::{Exact, Moments};

use super::needs::{check_memory, threads_for};
use super::work::Meter;
use super::{Family, Shape, one_sided, two_sided, write};
use crate::Error;
use crate::store::write_atomically;

/// How a table is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// canju's checksummed pages, which devices read too.
    #[default]
    Canju,
    /// What `makebearoff` writes by default. Tables that GNU Backgammon lacks get the same layout
    /// under a header that it refuses.
    Gnubg,
    /// What `makebearoff -c` writes. A two-sided table is never compressed.
    GnubgUncompressed,
    /// What `makebearoff -n` writes: only the mean and deviation of each distribution.
    GnubgNormal,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Canju => "canju",
            Self::Gnubg => "gnubg",
            Self::GnubgUncompressed => "gnubg, uncompressed",
            Self::GnubgNormal => "gnubg, normal approximation",
        })
    }
}

/// Builds one bearoff table. Its bytes depend only on its shape and format.
///
/// ```
/// use canju::bearoff::{Generator, Holds, Shape};
///
/// # let dir = tempfile::tempdir()?;
/// let path = dir.path().join("three.bearoff");
/// Generator::new(Shape::one_sided(3, Holds::Both)?).write(&path)?;
/// assert!(canju::bearoff::is_bearoff_file(&path));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Generator {
    shape: Shape,
    format: Format,
    threads: usize,
}

impl Generator {
    /// A generator of this table in canju's format, on every core.
    pub fn new(shape: Shape) -> Self {
        Self { shape, format: Format::Canju, threads: 0 }
    }

    /// Sets the format.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Sets the number of threads; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// About how many bytes of memory the work takes.
    pub fn memory(&self) -> u64 {
        match self.shape.family() {
            Family::TwoSided => two_sided::memory(&self.shape),
            _ => one_sided::memory(&self.shape),
        }
    }

    /// Writes the table. On any failure, a file that has this name is left as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write_with_progress(path, |_, _| {})
    }

    /// The same, calling `report` now and then with the work done and the work in all.
    pub fn write_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl Fn(u64, u64) + Sync,
    ) -> Result<(), Error> {
        self.run(path.as_ref(), &report)
    }

    fn run(&self, path: &Path, report: &(dyn Fn(u64, u64) + Sync)) -> Result<(), Error> {
        self.check()?;
        let pool = threads_for(path, self.threads, usize::MAX)?;
        let progress = Meter::new(&self.shape, report);
        pool.install(|| write_atomically(path, |file| self.fill(file, &progress)))?;
        progress.finish();
        Ok(())
    }

    fn check(&self) -> Result<(), Error> {
        let shape = self.shape;
        let refuse =
            |reason: &str| Err(Error::NoSuchTable(format!("cannot build {shape}: {reason}")));
        // Such a shape comes only from the header of another program's file.
        if shape.family() == Family::OneSided && (shape.points() > 13 || shape.chequers() < 15) {
            return refuse("one-sided tables have fifteen chequers and at most 13 points");
        }
        if self.format == Format::GnubgNormal
            && (shape.family() != Family::OneSided || shape.goals().len() < 2)
        {
            return refuse("the normal approximation is of a one-sided table with gammons");
        }
        check_memory(shape, self.memory())
    }

    fn fill(&self, file: &mut File, progress: &Meter<'_>) -> io::Result<()> {
        let shape = &self.shape;
        let layout = |form| gnubg::Contents::new(*shape, form);
        match (shape.family(), self.format) {
            (Family::TwoSided, Format::Canju) => write::paged_pairs(file, shape, progress),
            (Family::TwoSided, _) => write::gnubg_pairs(file, &layout(Form::Plain), progress),
            (_, Format::Canju) => write::paged_distributions(file, shape, progress),
            (_, Format::Gnubg) => write::gnubg::<Exact>(file, &layout(Form::Compressed), progress),
            (_, Format::GnubgUncompressed) => {
                write::gnubg::<Exact>(file, &layout(Form::Plain), progress)
            }
            (_, Format::GnubgNormal) => {
                write::gnubg::<Moments>(file, &layout(Form::Normal), progress)
            }
        }
    }
}
