//! Reading finished tables ahead, without the probe's cache.

use canju_core::file::{PAGE_SIZE, Page};
use canju_core::xiangqi::work::TableFile;

use crate::{Error, Tablebase};

/// Enough for the data and each level of the directory, in a few sections at once.
const RUNS: usize = 12;
/// The most pages that are read at once.
const LONGEST_RUN: usize = 32;

/// Pages in a row, read at once.
#[derive(Default)]
struct Run {
    file: Option<TableFile>,
    first: u32,
    pages: Vec<Page>,
}

impl Run {
    fn end(&self) -> u32 {
        self.first + self.pages.len() as u32
    }
}

/// The pages that one thread has read lately, the latest used first.
#[derive(Default)]
pub struct ReadAhead([Run; RUNS]);

impl ReadAhead {
    /// A page that has passed its checksum.
    #[inline]
    pub fn page(
        &mut self,
        tables: &Tablebase,
        file: TableFile,
        number: u32,
    ) -> Result<&Page, Error> {
        let holds = |run: &Run| (run.first..run.end()).contains(&number) && run.file == Some(file);
        match self.0.iter().position(holds) {
            Some(0) => {}
            Some(place) => self.0[..=place].rotate_right(1),
            None => self.read(tables, file, number)?,
        }
        let run = &self.0[0];
        Ok(&run.pages[(number - run.first) as usize])
    }

    /// Makes the first run start at a page.
    fn read(&mut self, tables: &Tablebase, file: TableFile, number: u32) -> Result<(), Error> {
        let checked = tables.file(file.material, file.content)?;
        let leads = self.0.iter().position(|run| run.file == Some(file) && run.end() == number);
        self.0[..=leads.unwrap_or(RUNS - 1)].rotate_right(1);
        let run = &mut self.0[0];
        // Only a reader that asks for the very next page is likely to want many more.
        let ahead = leads.map_or(2, |_| (2 * run.pages.len()).min(LONGEST_RUN));
        let left = checked.header().pages.saturating_sub(number).max(1);
        run.file = None;
        run.first = number;
        run.pages.resize(ahead.min(left as usize), [0; PAGE_SIZE]);
        checked.read(number, &mut run.pages).map_err(|failure| checked.blame(failure))?;
        run.file = Some(file);
        Ok(())
    }
}
