//! Writing a hypergammon table.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use canju_core::bearoff::gnubg::HEADER;
use canju_core::bearoff::hyper::halves::{Cubeful, Cubeless, Half};
use canju_core::bearoff::hyper::widest;
use canju_core::bearoff::hyper::{Record, Variant};
use canju_core::file::{Game, Header, PAGE_SIZE};

use super::super::write::PagedFile;
use super::super::{Board, Format};
use super::sweep::Plan;
use super::{PER_PAGE, gnubg_header, no_move, variant};
use crate::Error;
use crate::bearoff::needs::{check_memory, threads_for};
use crate::bearoff::start::HYPERGAMMON;
use crate::store::write_atomically;

/// Where a record starts in a file.
pub(super) fn offset(index: usize, format: Format) -> usize {
    match format {
        Format::Canju => PAGE_SIZE * (1 + index / PER_PAGE) + index % PER_PAGE * Record::BYTES,
        _ => HEADER + index * Record::BYTES,
    }
}

/// The length of a file.
pub(super) fn bytes(variant: Variant, format: Format) -> u64 {
    let end = offset(variant.sides().pow(2), format);
    (if format == Format::Canju { end.next_multiple_of(PAGE_SIZE) } else { end }) as u64
}

/// Solves a game of [hypergammon](super::Hypergammon), and writes its table.
#[derive(Clone, Copy, Debug)]
pub struct HypergammonGenerator {
    variant: Variant,
    format: Format,
    threads: usize,
}

impl HypergammonGenerator {
    /// For so many chequers a side, in canju's format and on all cores.
    pub fn new(chequers: u8) -> Result<Self, Error> {
        Ok(Self { variant: variant(chequers)?, format: Format::Canju, threads: 0 })
    }

    /// Writes this format. GNU Backgammon's has only one form, and holds makehyper's values, whose
    /// equities are [not quite exact](super::Hypergammon::accuracy).
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: if format == Format::Canju { format } else { Format::Gnubg }, ..self }
    }

    /// Uses so many threads, or with 0 one for each core. The bytes do not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The table's name: `hypergammon-2`.
    pub fn name(&self) -> String {
        format!("hypergammon-{}", self.variant.chequers())
    }

    /// The usual name of its file. In gnubg's format it is the one that gnubg looks for.
    pub fn file_name(&self) -> String {
        match self.format {
            Format::Canju => format!("{}.{}", self.name(), super::Hypergammon::EXTENSION),
            _ => format!("hyper{}.bd", self.variant.chequers()),
        }
    }

    /// Writes the file, whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write_with_progress(path, |_, _| {})
    }

    /// The same, telling `report` how much is done of how much.
    pub fn write_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl Fn(u64, u64) + Sync,
    ) -> Result<(), Error> {
        let (path, plan) = (path.as_ref(), Plan::new(self.variant));
        check_memory(self.name(), plan.memory())?;
        let pool = threads_for(path, self.threads, plan.strips_at_once())?;
        pool.install(|| write_atomically(path, |file| self.fill(&plan, file, &report)))
    }

    fn fill(&self, plan: &Plan, file: &mut File, report: &dyn Fn(u64, u64)) -> io::Result<()> {
        let chances =
            plan.solve::<6, Cubeless>(widest::cubeless, no_move(self.format), &|done| {
                report((500.0 * done) as u64, 1000)
            })?;
        let equities =
            plan.solve::<4, Cubeful>(widest::cubeful, no_move(self.format), &|done| {
                report(500 + (500.0 * done) as u64, 1000)
            })?;
        let pairs = plan
            .sides
            .iter()
            .flat_map(|roller| plan.sides.iter().map(move |opponent| (roller, opponent)));
        let mut records = pairs.zip(chances.get()).zip(equities.get()).map(
            |(((roller, opponent), &chances), &equities)| {
                // Where both sides have one point, everything is 0.
                let mut record = Record::default();
                if roller.chequers() == 0 || Board::new(*roller, *opponent).is_ok() {
                    Cubeless::put(chances, &mut record);
                    Cubeful::put(equities, &mut record);
                }
                record.to_bytes()
            },
        );
        if self.format != Format::Canju {
            let mut file = BufWriter::with_capacity(1 << 18, file);
            file.write_all(&gnubg_header(self.variant))?;
            records.try_for_each(|record| file.write_all(&record))?;
            return file.flush();
        }
        let mut pages = PagedFile::new(file)?;
        let mut header = Header::new(Game::BACKGAMMON, HYPERGAMMON, &self.name());
        header.pages = (bytes(self.variant, Format::Canju) / PAGE_SIZE as u64) as u32;
        for _ in 1..header.pages {
            let mut page = [0; PAGE_SIZE];
            page.as_chunks_mut()
                .0
                .iter_mut()
                .zip(records.by_ref().take(PER_PAGE))
                .for_each(|(place, record)| *place = record);
            pages.push(&page)?;
        }
        let mut first = header.to_page();
        first[Header::BODY] = self.variant.chequers();
        pages.finish_with(first)
    }
}
