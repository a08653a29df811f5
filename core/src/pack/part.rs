//! The files of a pack that is too large for one.
//!
//! The first is the start of the pack. Each later one is a label of one sector, and then the next
//! sectors of the pack. Labels rather than names tie them together, since FAT shortens names.

use crate::file::page::{put, u32_at};
use crate::file::{Header, PAGE_SIZE, Page};

const MAGIC: [u8; 8] = *b"\x89canjupt";

/// What says which pack a file continues, and from where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// The pack's seal.
    pub seal: u32,
    /// The pack's length in sectors.
    pub sectors: u32,
    /// The pack's sector that follows the label.
    pub first: u32,
}

impl Label {
    /// The label of the part that goes on from a sector of the pack that has this header.
    pub const fn new(header: &Header, first: u32) -> Self {
        Self { seal: header.seal, sectors: header.pages, first }
    }

    /// The label that a file starts with, if it does.
    pub fn parse(page: &Page) -> Option<Self> {
        let [seal, sectors, first] = [8, 12, 16].map(|at| u32_at(page, at));
        page.starts_with(&MAGIC).then_some(Self { seal, sectors, first })
    }

    /// Its sector.
    pub fn to_page(self) -> Page {
        let mut page = [0; PAGE_SIZE];
        put(&mut page, 0, MAGIC);
        for (at, number) in [(8, self.seal), (12, self.sectors), (16, self.first)] {
            put(&mut page, at, number.to_le_bytes());
        }
        page
    }
}
