//! Open tables.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use canju_core::file::Damage;
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::list::PieceList;
use canju_core::xiangqi::table::section::{Head, read_payloads};
use canju_core::xiangqi::table::{Content, Holds, Part, Section, Table};

use super::Summary;
use super::file::{CheckedFile, Place, ReadFailure};
use super::unpacked::Unpacked;
use crate::{Color, Error, Material, Rules, Wdl};

/// An open file of results or distances. Its sections are loaded as they are needed.
pub(crate) struct OpenTable {
    pub file: CheckedFile,
    pub table: Table,
    sections: [OnceLock<Box<Section>>; Part::COUNT],
    /// By the side to move.
    unpacked: [OnceLock<Unpacked>; 2],
}

impl OpenTable {
    pub fn open(
        place: Place,
        material: Material,
        content: Content,
        rules: Rules,
    ) -> Result<Self, Error> {
        let file = CheckedFile::open(place)?;
        let table = Table::open_under(&mut file.stream(), material, content, rules);
        let table = table.map_err(|failure| file.blame(failure))?;
        Ok(Self { file, table, sections: Default::default(), unpacked: Default::default() })
    }

    #[inline(always)]
    pub fn section(&self, part: Part) -> Result<&Section, ReadFailure> {
        self.sections[part.index()].get().map_or_else(|| self.load(part), |section| Ok(section))
    }

    #[cold]
    fn load(&self, part: Part) -> Result<&Section, ReadFailure> {
        let mut section = Box::new(Section::EMPTY);
        section.load(&mut self.file.pages(), &self.table, part)?;
        Ok(self.sections[part.index()].get_or_init(|| section))
    }

    /// The result of a list of this material, if it has been unpacked.
    #[inline(always)]
    pub fn unpacked_result(&self, list: &PieceList<'_>) -> Option<Wdl> {
        let turn = list.stored_turn();
        let section = self.sections[Part { holds: Holds::Results, turn }.index()].get()?;
        self.unpacked[turn as usize].get()?.result(section.cell(&self.table, list))
    }

    /// Unpacks the results around that of a list, if the cache has room.
    pub fn unpack(&self, list: &PieceList<'_>) -> Result<(), Error> {
        self.blaming(|| {
            let turn = list.stored_turn();
            let section = self.section(Part { holds: Holds::Results, turn })?;
            let unpacked = self.unpacked[turn as usize].get_or_init(|| Unpacked::new(&self.table));
            unpacked.add(&self.file, section, section.cell(&self.table, list))
        })
    }

    fn blaming<T>(&self, read: impl FnOnce() -> Result<T, ReadFailure>) -> Result<T, Error> {
        read().map_err(|failure| self.file.blame(failure))
    }
}

/// A material's file of results.
#[derive(Clone)]
pub struct ResultsTable(pub(crate) Arc<OpenTable>);

impl ResultsTable {
    /// The file.
    pub fn file(&self) -> &CheckedFile {
        &self.0.file
    }

    /// The file's path, or that of the pack that it is in.
    pub fn path(&self) -> &Path {
        self.0.file.path()
    }
}

/// A material's file of distances, with the results that say which of its cells count.
#[derive(Clone)]
pub struct DistanceTable {
    pub(crate) open: Arc<OpenTable>,
    pub(crate) results: ResultsTable,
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

    /// A winner's counts and longest win.
    pub fn summary(&self, winner: Color) -> Result<Summary, Error> {
        self.open.blaming(|| {
            let part = Part { holds: Holds::Summary, turn: winner };
            let table = &self.open.table;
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
}
