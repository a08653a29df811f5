//! Open tables, and reading them whole.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use canju_core::file::{Damage, PAGE_SIZE, Pages};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::{Guide, Layout};
use canju_core::xiangqi::table::section::{Head, read_payloads};
use canju_core::xiangqi::table::{Content, Holds, Part, Section, Table, guides};

use super::Summary;
use super::cells::{self, Unread};
use super::file::{CheckedFile, Failure, Place};
use super::sections::write_file;
use super::write::{encode_wins, meaningful};
use crate::{Color, Error, Material, Metric, Wdl};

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

    /// Visits every row of a section of cells, from any thread.
    fn rows(&self, part: Part, visit: impl Fn(u64, Unread<'_>) + Sync) -> Result<(), Error> {
        let pages = || self.file.stream();
        self.blaming(|| cells::decode(pages, &self.table, part, self.section(part)?, visit))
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

    #[inline(always)]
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

    /// Visits the cells that have each of `results`, in every row that has any, from any thread.
    fn visit<const N: usize>(
        &self,
        turn: Color,
        results: [Wdl; N],
        visit: impl Fn(u64, [Squares; N]) + Sync,
    ) -> Result<(), Error> {
        self.0.rows(
            Part { holds: Holds::Results, turn },
            #[inline(always)]
            |row, cells| {
                let cells = cells.read();
                let mut sets = [Squares::EMPTY; N];
                for (set, result) in sets.iter_mut().zip(results) {
                    *set = cells.having(result as u16 + 1);
                }
                if sets != [Squares::EMPTY; N] {
                    let kept = meaningful(self.layout(), row, turn);
                    let sets = sets.map(|set| set & kept);
                    if sets != [Squares::EMPTY; N] {
                        visit(row, sets);
                    }
                }
            },
        )
    }

    /// Each row's won and lost cells with this side to move. Cells that are not legal, or not
    /// stored, are neither.
    pub fn unpack(&self, turn: Color) -> Result<Vec<[Squares; 2]>, Error> {
        let mut rows = vec![[Squares::EMPTY; 2]; self.layout().rows() as usize];
        let shared = SharedRows::new(&mut rows);
        let enter = |row, cells| shared.update(row, |place| *place = cells);
        self.visit(turn, [Wdl::Win, Wdl::Loss], enter)?;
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

    /// The distances of the cells that have this result, and 0 elsewhere.
    fn unpack(&self, part: Part, result: Wdl) -> Result<Vec<[u16; 90]>, Error> {
        let mut rows = bytemuck::zeroed_vec(self.layout().rows() as usize);
        let (shared, any) = (SharedRows::<[u16; 90]>::new(&mut rows), AtomicBool::new(false));
        // The two files have their own orders, so a row holds its set of cells in the meantime.
        self.results.visit(part.turn, [result], |row, [set]| {
            let set: [u16; 8] = bytemuck::cast(set.bits());
            shared.update(row, |place| place[..8].copy_from_slice(&set));
            if !any.load(Ordering::Relaxed) {
                any.store(true, Ordering::Relaxed);
            }
        })?;
        if any.into_inner() {
            self.open.rows(
                part,
                #[inline(always)]
                |row, cells| {
                    shared.update(
                        row,
                        #[inline(always)]
                        |place| {
                            let set =
                                bytemuck::pod_read_unaligned(bytemuck::cast_slice(&place[..8]));
                            if set != 0 {
                                let mut cells = cells.read();
                                cells.keep(Squares::from_bits(set));
                                *place = *cells.squares();
                            }
                        },
                    );
                },
            )?;
        }
        Ok(rows)
    }

    /// Each row's distances with this side to move: 0 where it is not lost, otherwise
    /// plies / 2 + 1.
    pub fn unpack_losses(&self, turn: Color) -> Result<Vec<[u16; 90]>, Error> {
        self.unpack(Part { holds: Holds::Losses, turn }, Wdl::Loss)
    }

    /// Each row's distances with the winner to move, if the file has them: 0 where it is not won,
    /// otherwise (plies + 1) / 2.
    pub fn stored_wins(&self, winner: Color) -> Result<Option<Vec<[u16; 90]>>, Error> {
        let part = Part { holds: Holds::Wins, turn: winner };
        if !self.open.table.has(part) {
            return Ok(None);
        } else if !self.layout().material().is_symmetric() {
            return self.unpack(part, Wdl::Win).map(Some);
        }
        // The results are stored for the other side to move, so each cell is looked up.
        let (layout, won) = (self.layout(), self.results.unpack(!winner)?);
        let mut rows = bytemuck::zeroed_vec(layout.rows() as usize);
        let shared = SharedRows::<[u16; 90]>::new(&mut rows);
        let visit = |number, cells: Unread<'_>| {
            let (row, cells) = (layout.row(number), *cells.read().squares());
            for at in meaningful(layout, number, winner) {
                let image = layout.locate(&row.position(at, winner), true);
                if won[image.row as usize][0].contains(image.square) {
                    shared.update(number, |place| place[at.index()] = cells[at.index()]);
                }
            }
        };
        self.open.rows(part, visit)?;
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
