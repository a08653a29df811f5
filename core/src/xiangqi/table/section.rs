//! One section of a file: a head, a directory and data pages.

use core::ops::Range;

use super::super::index::{Location, Slot};
use super::super::{Move, Wdl};
use super::codec::Decoder;
use super::directory::{self, Directory, KEY};
use super::list::PieceList;
use super::order::{MAX_AXES, Order};
use super::{Holds, Part, Query, Table, guides};
use crate::file::page::{PAYLOAD, bytes_at, put, u32_at};
use crate::file::{Damage, Pages, ReadError};

/// The fixed start of a section. The topmost level of the directory and then the model follow it,
/// running on through the payloads of as many pages as they need.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Which section this is.
    pub part: Part,
    /// The axes, fastest first, if the section has cells.
    pub axes: [u8; MAX_AXES],
    /// How many data pages it has.
    pub data_pages: u32,
    /// The length of its model.
    pub model_bytes: u32,
}

impl Head {
    /// The head's length in a file.
    pub const BYTES: usize = 24;

    /// Reads the start of a section's first page.
    pub fn parse(bytes: &[u8; Self::BYTES]) -> Result<Self, Damage> {
        Ok(Self {
            part: Part::from_code(bytes[0]).ok_or(Damage::Malformed("section"))?,
            axes: bytes_at(bytes, 1),
            data_pages: u32_at(bytes, 16),
            model_bytes: u32_at(bytes, 20),
        })
    }

    /// What [`parse`](Self::parse) reads.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[0] = self.part.code();
        put(&mut bytes, 1, self.axes);
        put(&mut bytes, 16, self.data_pages.to_le_bytes());
        put(&mut bytes, 20, self.model_bytes.to_le_bytes());
        bytes
    }

    /// Where the model starts, in bytes of payload.
    pub fn model_start(&self) -> usize {
        Self::BYTES + directory::levels(self.data_pages).last().unwrap_or(0) as usize * KEY
    }

    /// The pages before the directory.
    pub fn pages(&self) -> u32 {
        (self.model_start() as u64 + u64::from(self.model_bytes)).div_ceil(PAYLOAD as u64) as u32
    }

    /// The section's length in pages: each level of the directory has a key for every page below.
    pub fn section_pages(&self) -> u32 {
        directory::levels(self.data_pages).fold(self.pages(), u32::saturating_add)
    }

    /// Reads the head of a table's section.
    pub fn read<P: Pages>(
        pages: &mut P,
        table: &Table,
        part: Part,
    ) -> Result<Self, ReadError<P::Error>> {
        let span = table.span(part);
        if span.is_empty() {
            return Err(Damage::Malformed("list of sections").into());
        }
        let head = Self::parse(&bytes_at(pages.page(span.start)?, 0))?;
        if head.part != part || head.section_pages() != span.end - span.start {
            return Err(Damage::Malformed("section").into());
        }
        Ok(head)
    }
}

/// Copies the payloads from page `first` on, less their first `skip` bytes.
pub fn read_payloads<P: Pages>(
    pages: &mut P,
    first: u32,
    mut skip: usize,
    mut into: &mut [u8],
) -> Result<(), ReadError<P::Error>> {
    while !into.is_empty() {
        let payload = &pages.page(first + (skip / PAYLOAD) as u32)?[skip % PAYLOAD..PAYLOAD];
        let (piece, rest) = into.split_at_mut(payload.len().min(into.len()));
        piece.copy_from_slice(&payload[..piece.len()]);
        (skip, into) = (skip + piece.len(), rest);
    }
    Ok(())
}

/// The result that a [number](Section::number) in a section of results stands for.
#[inline(always)]
pub(crate) const fn wdl_of(number: u32) -> Wdl {
    match number {
        1 => Wdl::Loss,
        2 => Wdl::Draw,
        _ => Wdl::Win,
    }
}

/// Room for what must stay in memory to read one section: about 3 KiB, whatever the table.
///
/// Every look-up takes the pages and the [`Table`] of the file that the section was loaded from.
#[derive(Clone, Debug)]
pub struct Section {
    /// `None` unless the last load succeeded.
    part: Option<Part>,
    order: Order,
    directory: Directory,
    decoder: Decoder,
}

impl Section {
    /// Room with nothing loaded.
    pub const EMPTY: Self = Self {
        part: None,
        order: Order::EMPTY,
        directory: Directory::EMPTY,
        decoder: Decoder::EMPTY,
    };

    /// Loads one of a table's sections in place of the last.
    pub fn load<P: Pages>(
        &mut self,
        pages: &mut P,
        table: &Table,
        part: Part,
    ) -> Result<(), ReadError<P::Error>> {
        self.part = None;
        let (head, Range { start, end }) = (Head::read(pages, table, part)?, table.span(part));
        let top = self.directory.place(start + head.pages()..end, head.data_pages)?;
        read_payloads(pages, start, Head::BYTES, top)?;
        if let Holds::Results | Holds::Losses | Holds::Wins = part.holds {
            self.order = Order::new(table.layout(), &head.axes)?;
            let length = head.model_bytes as usize;
            read_payloads(pages, start, head.model_start(), self.decoder.room(length)?)?;
            self.decoder.load_from_room(length)?;
        }
        self.part = Some(part);
        Ok(())
    }

    /// The section's directory.
    pub(crate) const fn directory(&self) -> &Directory {
        &self.directory
    }

    /// The section's decoder, if it has cells.
    pub(crate) const fn decoder(&self) -> &Decoder {
        &self.decoder
    }

    /// The number of the cell of a list of this table's material.
    #[inline(always)]
    pub fn cell(&self, table: &Table, list: &PieceList<'_>) -> u64 {
        let layout = table.layout();
        self.order.cell_of(layout, &list.placement(layout))
    }

    #[inline(always)]
    fn locate(&self, table: &Table, query: &Query<'_>) -> Result<Location, Damage> {
        if self.part != Some(query.part) || table.material() != query.material {
            return Err(Damage::Mismatch);
        }
        let layout = table.layout();
        Ok(layout.locate_placement(&layout.placement(query.position, query.swap)))
    }

    #[inline(always)]
    fn value<P: Pages>(
        &self,
        pages: &mut P,
        table: &Table,
        query: &Query<'_>,
    ) -> Result<u16, ReadError<P::Error>> {
        let cell = self.order.cell(table.layout(), &self.locate(table, query)?);
        match self.directory.find(pages, cell)? {
            Some((number, first)) => Ok(self.decoder.value(pages.page(number)?, cell - first)?),
            None if self.directory.data().is_empty() => Ok(self.decoder.constant()),
            None => Err(Damage::Malformed("directory").into()),
        }
    }

    /// What a query's cell says: a number for [`wdl_of`], or else plies.
    #[inline(always)]
    pub(crate) fn number<P: Pages>(
        &self,
        pages: &mut P,
        table: &Table,
        query: &Query<'_>,
    ) -> Result<u32, ReadError<P::Error>> {
        match (query.part.holds, u32::from(self.value(pages, table, query)?)) {
            (Holds::Results, value @ 1..=3) => Ok(value),
            (Holds::Losses, value @ 1..) => Ok(2 * value - 2),
            (Holds::Wins, value @ 1..) => Ok(2 * value - 1),
            (Holds::Results, _) => Err(Damage::Malformed("page of results").into()),
            _ => Err(Damage::Malformed("page of distances").into()),
        }
    }

    /// The answer to a query for [`Holds::Results`].
    #[inline]
    pub fn wdl<P: Pages>(
        &self,
        pages: &mut P,
        table: &Table,
        query: &Query<'_>,
    ) -> Result<Wdl, ReadError<P::Error>> {
        match query.part.holds {
            Holds::Results => self.number(pages, table, query).map(wdl_of),
            _ => Err(Damage::Mismatch.into()),
        }
    }

    /// The answer to a query for [`Holds::Losses`] about a lost position, or for [`Holds::Wins`]
    /// about a won one. About any other position it means nothing.
    pub fn plies<P: Pages>(
        &self,
        pages: &mut P,
        table: &Table,
        query: &Query<'_>,
    ) -> Result<u32, ReadError<P::Error>> {
        match query.part.holds {
            Holds::Losses | Holds::Wins => self.number(pages, table, query),
            _ => Err(Damage::Mismatch.into()),
        }
    }

    /// The answer to a query for [`Holds::Guides`]: the position's guide, if it has one.
    pub fn guide<P: Pages>(
        &self,
        pages: &mut P,
        table: &Table,
        query: &Query<'_>,
    ) -> Result<Option<Move>, ReadError<P::Error>> {
        let location = self.locate(table, query)?;
        let Slot(slot) = location.slot();
        let Some((number, first)) = self.directory.find(pages, slot)? else { return Ok(None) };
        for guide in guides::decode(pages.page(number)?, first) {
            let guide = guide?;
            if guide.slot.0 == slot {
                let mv = if location.mirrored { guide.mv_mirrored.mirrored() } else { guide.mv };
                return Ok(Some(if query.swap { mv.flipped() } else { mv }));
            }
        }
        Ok(None)
    }
}
