//! Giving a file's pages their checksums. Every kind of file is finished here.
//!
//! The seal depends on every page, and every page's checksum on the seal. So a writer goes through
//! its pages twice: with a [`Draft`] to find the seal, and then with a [`PageWriter`]. Neither keeps
//! more than the first page, so a file can be streamed.

use super::header::{PAGES, SEAL};
use super::page::{Crc, PAYLOAD, Page, put, salt, u32_at};

/// A file whose seal is being worked out.
pub struct Draft {
    first: Page,
    digest: u64,
    crc: Crc,
}

impl Draft {
    /// Starts with the first page, which is complete but for its seal and its checksum.
    pub fn new(mut first: Page, crc: Crc) -> Self {
        put(&mut first, SEAL, [0; 4]);
        let mut draft = Self { first, digest: 0, crc };
        draft.add(crc(&first[..PAYLOAD]));
        draft
    }

    /// Takes in the next page, by the CRC-32 of its payload.
    pub fn add(&mut self, payload_crc: u32) {
        let mixed = self.digest.rotate_left(32) ^ u64::from(payload_crc);
        self.digest = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// The finished first page, and the writer of the others.
    pub fn seal(mut self) -> (Page, PageWriter) {
        let seal = (self.digest >> 32) as u32;
        put(&mut self.first, SEAL, seal.to_le_bytes());
        let mut writer = PageWriter { seal, number: 0 };
        let payload_crc = (self.crc)(&self.first[..PAYLOAD]);
        writer.finish(&mut self.first, payload_crc);
        (self.first, writer)
    }
}

/// Finishes the pages of a sealed file, in their order.
pub struct PageWriter {
    seal: u32,
    /// The number of the next page.
    number: u32,
}

impl PageWriter {
    /// Gives the next page its checksum, from the CRC-32 that the [`Draft`] was given for it.
    pub fn finish(&mut self, page: &mut Page, payload_crc: u32) {
        put(page, PAYLOAD, (payload_crc ^ salt(self.seal, self.number)).to_le_bytes());
        self.number = self.number.wrapping_add(1);
    }
}

/// Finishes pages that are all in memory. The first has the file's length already.
pub fn seal_pages(pages: &mut [Page], crc: Crc) {
    let Some((first, rest)) = pages.split_first_mut() else { return };
    let mut draft = Draft::new(*first, crc);
    for page in rest.iter_mut() {
        // It waits in the checksum's place for the second round.
        let payload_crc = crc(&page[..PAYLOAD]);
        put(page, PAYLOAD, payload_crc.to_le_bytes());
        draft.add(payload_crc);
    }
    let (sealed, mut writer) = draft.seal();
    *first = sealed;
    rest.iter_mut().for_each(|page| writer.finish(page, u32_at(page, PAYLOAD)));
}

/// As [`seal_pages`], for a whole file whose length is yet to be entered.
pub fn seal_file(pages: &mut [Page], crc: Crc) {
    let count = pages.len() as u32;
    if let Some(first) = pages.first_mut() {
        put(first, PAGES, count.to_le_bytes());
    }
    seal_pages(pages, crc);
}
