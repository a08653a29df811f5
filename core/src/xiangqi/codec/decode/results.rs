//! The pass over a section of results.

use bytemuck::Zeroable;

use super::cells::CellReader;
use crate::file::Damage;
use crate::xiangqi::codec::file::OpenSection;
use crate::xiangqi::codec::meaning::Meaning;
use crate::xiangqi::codec::record::{Numbers, Results};
use crate::xiangqi::codec::tiles::{Bands, Coordinates, Tiles};
use crate::xiangqi::codec::transpose::{MOST_STRIP, gather, strip_rows};
use crate::xiangqi::codec::vector::{Vector, with_vectors};
use crate::xiangqi::index::Layout;
use crate::xiangqi::table::{Content, Holds, Part};
use crate::xiangqi::work::{Desk, Host, Room, Stop, TableFile};
use crate::xiangqi::{Color, Square, Squares, Wdl};

/// A result as a cell holds it.
const fn value(result: Wdl) -> u8 {
    result as u8 + 1
}

/// A row in which something was found.
pub struct Found<'a> {
    pub row: u64,
    pub coordinates: &'a Coordinates,
    pub results: Results,
}

/// A section of results, to be read band by band.
pub struct ResultBands<'a> {
    open: OpenSection,
    tiles: Tiles<'a>,
    meaning: Meaning<'a>,
    pub bands: Bands,
    /// The rows that have neither of these are skipped.
    wanted: [Wdl; 2],
}

impl<'a> ResultBands<'a> {
    /// Opens a section, unless it plainly has neither of the wanted results.
    pub fn open(
        host: &mut dyn Host,
        layout: &'a Layout,
        turn: Color,
        wanted: [Wdl; 2],
    ) -> Result<Option<Self>, Stop> {
        let file = TableFile { material: layout.material(), content: Content::Results };
        let open = OpenSection::open(host, file, Part { holds: Holds::Results, turn })?;
        let is_everywhere = |result| {
            open.head.data_pages == 0 && open.section.decoder().constant() == value(result).into()
        };
        let mut others =
            [Wdl::Loss, Wdl::Draw, Wdl::Win].into_iter().filter(|other| !wanted.contains(other));
        if others.any(is_everywhere) {
            return Ok(None);
        }
        let tiles = Tiles::new(layout, &open.head.axes);
        Ok(Some(Self {
            bands: tiles.bands(size_of::<Results>()),
            open,
            tiles,
            meaning: Meaning::new(layout, turn),
            wanted,
        }))
    }

    /// The room that [`visit`](Self::visit) takes.
    pub fn room(&self) -> usize {
        CellReader::<u8>::room(self.tiles.places, self.tiles.chunk_places())
    }

    /// Visits the rows of a band that have a wanted result in a cell that a look-up can land on.
    #[inline(always)]
    pub fn visit(
        &self,
        desk: &mut dyn Desk,
        room: &mut Room<'_>,
        band: usize,
        mut visit: impl FnMut(&dyn Desk, Found<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut room = Room::new(room.take(self.room())?);
        let mut reader = CellReader::<u8>::new(
            &self.open,
            self.tiles.places,
            self.tiles.chunk_places(),
            &mut room,
        )?;
        for chunk in self.bands.chunks(band) {
            let first = self.bands.start(band) + chunk.start as u64;
            let cells = reader.read(desk, first, chunk.len())?;
            with_vectors!(V => self.visit_chunk::<V>(desk, first, chunk.len(), cells, &mut visit))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_chunk<V: Vector>(
        &self,
        desk: &dyn Desk,
        first: u64,
        count: usize,
        cells: &[u8],
        visit: &mut impl FnMut(&dyn Desk, Found<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let width = self.tiles.width;
        let side = strip_rows::<u8>(width);
        let wants =
            |result| if self.wanted.contains(&result) { Squares::ALL } else { Squares::EMPTY };
        let wants_wins = wants(Wdl::Win);
        let wants_losses = wants(Wdl::Loss);
        let mut cursor = self.tiles.cursor();
        let mut rows = [Numbers::<u8>::zeroed(); MOST_STRIP];
        for tile in (0..count).step_by(width) {
            for strip in (0..width).step_by(side) {
                gather::<V, u8>(&cells[tile * Square::COUNT + strip..], width, &mut rows);
                for (line, cells) in rows[..side.min(width - strip)].iter().enumerate() {
                    let won = cells.having::<V>(value(Wdl::Win));
                    let lost = cells.having::<V>(value(Wdl::Loss));
                    let senseless = !(won | lost | cells.having::<V>(value(Wdl::Draw)));
                    let of_interest = won & wants_wins | lost & wants_losses | senseless;
                    if of_interest.is_empty() {
                        continue;
                    }
                    let Some(row) = cursor.row(first + (tile + strip + line) as u64) else {
                        continue;
                    };
                    let kept = self.meaning.cells(&cursor.coordinates);
                    if !(kept & senseless).is_empty() {
                        return Err(Stop::Damaged(
                            self.open.file,
                            Damage::Malformed("page of results"),
                        ));
                    } else if !(kept & of_interest).is_empty() {
                        let results = Results::new(won, lost, kept);
                        visit(desk, Found { row, coordinates: &cursor.coordinates, results })?;
                    }
                }
            }
        }
        Ok(())
    }
}
