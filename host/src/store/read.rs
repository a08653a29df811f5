//! Open tables, and reading them whole.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use canju_core::file::{Damage, PAGE_SIZE, Pages};
use canju_core::xiangqi::index::{Guide, Layout};
use canju_core::xiangqi::table::section::{Head, read_payloads};
use canju_core::xiangqi::table::{Content, Holds, Part, Section, Table, guides};
use canju_core::xiangqi::{Square, Squares};

use super::file::{CheckedFile, Failure, Place};
use super::sections::write_file;
use super::write::{encode_wins, meaningful};
use super::{Summary, cells};
use crate::{Color, Error, Material, Metric};

/// An open file of results or distances. Its sections are loaded as they are needed.
pub(crate) struct OpenTable {
    pub file: CheckedFile,
    pub table: Table,
    sections: [OnceLock<Box<Section>>; Part::COUNT],
}

impl OpenTable {
    pub fn open(place: Place, material: Material, content: Content) -> Result<Self, Error> {
        let file = CheckedFile::open(place)?;
        let table = Table::open(&mut file.stream(), material, content);
        let table = table.map_err(|failure| file.blame(failure))?;
        Ok(Self { file, table, sections: Default::default() })
    }

    #[inline(always)]
    pub fn section(&self, part: Part) -> Result<&Section, Failure> {
        self.sections[part.index()].get().map_or_else(|| self.load(part), |section| Ok(section))
    }

    #[cold]
    fn load(&self, part: Part) -> Result<&Section, Failure> {
        let mut section = Box::new(Section::EMPTY);
        section.load(&mut self.file.pages(), &self.table, part)?;
        Ok(self.sections[part.index()].get_or_init(|| section))
    }

    fn blaming<T>(&self, read: impl FnOnce() -> Result<T, Failure>) -> Result<T, Error> {
        read().map_err(|failure| self.file.blame(failure))
    }
}

/// Rows that threads fill in any order.
struct SharedRows<'a, T>(Vec<Mutex<&'a mut [T]>>);

impl<'a, T> SharedRows<'a, T> {
    const PER_LOCK: usize = 64;

    fn new(rows: &'a mut [T]) -> Self {
        Self(rows.chunks_mut(Self::PER_LOCK).map(Mutex::new).collect())
    }

    fn update(&self, row: u64, change: impl FnOnce(&mut T)) {
        let rows = self.0[row as usize / Self::PER_LOCK].lock();
        change(&mut rows.unwrap_or_else(PoisonError::into_inner)[row as usize % Self::PER_LOCK]);
    }
}

/// A material's file of results.
#[derive(Clone)]
pub struct ResultsTable(pub(crate) Arc<OpenTable>);

impl ResultsTable {
    /// The table's index.
    pub fn layout(&self) -> &Layout {
        self.0.table.layout()
    }

    /// The file.
    pub fn file(&self) -> &CheckedFile {
        &self.0.file
    }

    /// The file's path, or that of the pack that it is in.
    pub fn path(&self) -> &Path {
        self.0.file.path()
    }

    /// Visits the won and the lost cells of each row that has either, from any thread.
    fn visit(&self, turn: Color, visit: impl Fn(u64, [Squares; 2]) + Sync) -> Result<(), Error> {
        let part = Part { holds: Holds::Results, turn };
        self.0.blaming(|| {
            cells::unpack(&self.0, part, &|row, cells| {
                let meaningful = meaningful(self.layout(), row, turn);
                let having =
                    |value| meaningful.filter(move |at: &Square| cells[at.index()] == value);
                visit(row, [having(3).collect(), having(1).collect()]);
            })
        })
    }

    /// Each row's won and lost cells with this side to move. Cells that are not legal, or not
    /// stored, are neither.
    pub fn unpack(&self, turn: Color) -> Result<Vec<[Squares; 2]>, Error> {
        let mut rows = vec![[Squares::EMPTY; 2]; self.layout().rows() as usize];
        let shared = SharedRows::new(&mut rows);
        self.visit(turn, |row, cells| shared.update(row, |place| *place = cells))?;
        Ok(rows)
    }
}

/// A material's file of distances, with the results that say which of its cells count.
#[derive(Clone)]
pub struct DistanceTable {
    pub(crate) open: Arc<OpenTable>,
    pub(crate) results: ResultsTable,
    pub(crate) metric: Metric,
}

impl DistanceTable {
    /// The table's index.
    pub fn layout(&self) -> &Layout {
        self.open.table.layout()
    }

    /// The file.
    pub fn file(&self) -> &CheckedFile {
        &self.open.file
    }

    /// The file's path, or that of the pack that it is in.
    pub fn path(&self) -> &Path {
        self.open.file.path()
    }

    /// The distances of the cells that are won (`side` 0) or lost (1), and 0 elsewhere.
    fn unpack(&self, part: Part, side: usize) -> Result<Vec<[u16; 90]>, Error> {
        let mut rows = bytemuck::zeroed_vec(self.layout().rows() as usize);
        let shared = SharedRows::<[u16; 90]>::new(&mut rows);
        self.results.visit(part.turn, |row, cells| {
            shared.update(row, |place| cells[side].for_each(|at| place[at.index()] = u16::MAX));
        })?;
        self.open.blaming(|| {
            cells::unpack(&self.open, part, &|row, cells| {
                shared.update(row, |place| place.iter_mut().zip(cells).for_each(|(a, b)| *a &= b));
            })
        })?;
        Ok(rows)
    }

    /// Each row's distances with this side to move: 0 where it is not lost, otherwise
    /// plies / 2 + 1.
    pub fn unpack_losses(&self, turn: Color) -> Result<Vec<[u16; 90]>, Error> {
        self.unpack(Part { holds: Holds::Losses, turn }, 1)
    }

    /// Each row's distances with the winner to move, if the file has them: 0 where it is not won,
    /// otherwise (plies + 1) / 2.
    pub fn stored_wins(&self, winner: Color) -> Result<Option<Vec<[u16; 90]>>, Error> {
        let part = Part { holds: Holds::Wins, turn: winner };
        if !self.open.table.has(part) {
            return Ok(None);
        } else if !self.layout().material().is_symmetric() {
            return self.unpack(part, 0).map(Some);
        }
        // The results are stored for the other side to move, so each cell is looked up.
        let (layout, won) = (self.layout(), self.results.unpack(!winner)?);
        let mut rows = bytemuck::zeroed_vec(layout.rows() as usize);
        let shared = SharedRows::<[u16; 90]>::new(&mut rows);
        let visit = |number, cells: &[u16; 90]| {
            let row = layout.row(number);
            for at in meaningful(layout, number, winner) {
                let image = layout.locate(&row.position(at, winner), true);
                if won[image.row as usize][0].contains(image.square) {
                    shared.update(number, |place| place[at.index()] = cells[at.index()]);
                }
            }
        };
        self.open.blaming(|| cells::unpack(&self.open, part, &visit))?;
        Ok(Some(rows))
    }

    /// A winner's tie-breaks, sorted by slot.
    pub fn guides(&self, winner: Color) -> Result<Vec<Guide>, Error> {
        self.open.blaming(|| {
            let section = self.open.section(Part { holds: Holds::Guides, turn: winner })?;
            let (directory, pages) = (section.directory(), &mut self.open.file.pages());
            // Going backwards, each page's key leads to the page before it.
            let (mut all, mut below) = (Vec::new(), self.layout().slots());
            for number in directory.data().rev() {
                let found = directory.find(pages, below.saturating_sub(1))?;
                let (_, first) =
                    found.filter(|f| f.0 == number).ok_or(Damage::Malformed("directory"))?;
                let page: Vec<_> =
                    guides::decode(pages.page(number)?, first).collect::<Result<_, _>>()?;
                if page.iter().any(|guide| guide.slot.0 >= below) {
                    return Err(Damage::Malformed("list of tie-breaks").into());
                }
                all.extend(page.into_iter().rev());
                below = first;
            }
            all.reverse();
            Ok(all)
        })
    }

    /// A winner's counts and longest win.
    pub fn summary(&self, winner: Color) -> Result<Summary, Error> {
        self.open.blaming(|| {
            let (part, table) = (Part { holds: Holds::Summary, turn: winner }, &self.open.table);
            let pages = &mut self.open.file.stream();
            // The head fits its section, so this is no more than the file's length.
            let head = Head::read(pages, table, part)?;
            let mut bytes = vec![0; head.model_bytes as usize];
            read_payloads(pages, table.span(part).start, head.model_start(), &mut bytes)?;
            let inside =
                |summary: &Summary| summary.longest.is_none_or(|s| s.0 < self.layout().slots());
            Ok(Summary::parse(&bytes).filter(inside).ok_or(Damage::Malformed("summary"))?)
        })
    }

    /// The bytes of this file with the wins' distances added. `wins` gives a winner's rows: 0
    /// where it is not won, otherwise (plies + 1) / 2.
    pub fn with_wins(
        &self,
        mut wins: impl FnMut(Color) -> Result<Vec<[u16; 90]>, Error>,
    ) -> Result<Vec<u8>, Error> {
        let (layout, mut runs) = (self.layout(), Vec::new());
        for &winner in &Color::ALL[..2 - usize::from(layout.material().is_symmetric())] {
            let kept =
                [(Holds::Losses, !winner), (Holds::Guides, winner), (Holds::Summary, winner)];
            for (holds, turn) in kept {
                let span = self.open.table.span(Part { holds, turn });
                let mut pages = vec![[0; PAGE_SIZE]; span.len()];
                self.open.blaming(|| self.open.file.read(span.start, &mut pages))?;
                runs.push(pages.into_flattened());
            }
            let rows = wins(winner)?;
            runs.push(encode_wins(layout, winner, &|row, cells| *cells = rows[row as usize]));
        }
        let mut bytes = Vec::new();
        write_file(&mut bytes, layout.material(), Content::Distances(self.metric), &runs)
            .map_err(Error::io("copy", self.path()))?;
        Ok(bytes)
    }
}
