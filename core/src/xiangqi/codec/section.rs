//! Putting a section together on its shelf: its data pages as they come, and then its head and
//! directory. Each page ends with the plain CRC-32 of its payload, so it can stand anywhere.

use super::memory::{KEYS, section_shelf};
use super::post::{Outbox, Post};
use crate::file::page::{self, PAYLOAD};
use crate::file::{PAGE_SIZE, Page};
use crate::xiangqi::table::Part;
use crate::xiangqi::table::directory::{self, FAN_OUT, KEY, TOP};
use crate::xiangqi::table::order::MAX_AXES;
use crate::xiangqi::table::section::Head;
use crate::xiangqi::work::{Desk, Host, Room, Stop};

/// The tasks among which a section's data pages may be shared.
pub const SHARES: usize = 64;

/// The senders of a section's pages, in the order of the file: the front, and then each share.
const FRONT: usize = 0;
const DATA: usize = 1;

/// The key of each data page.
const KEY_LIST: Post<u64> = Post::new(KEYS, SHARES, 1);

/// The pages of a section.
pub const fn pages(part: Part) -> Post<Page> {
    Post::new(section_shelf(part), DATA + SHARES, 1)
}

/// The CRC-32 of zip and PNG, sixteen bytes at a time. Its table is too large for a device's reader.
pub fn crc32(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32, crc::Table<16>> =
        crc::Crc::<u32, crc::Table<16>>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// Gives a page its plain checksum, and puts it after the last.
pub fn append(outbox: &mut Outbox<'_, Page>, desk: &dyn Desk, mut page: Page) -> Result<(), Stop> {
    let checksum = crc32(&page[..PAYLOAD]);
    page::put(&mut page, PAYLOAD, checksum.to_le_bytes());
    outbox.send(desk, 0, page)
}

/// What fills a section, with a desk and the rest of the room.
pub type Filler<'a> =
    dyn FnMut(&mut dyn Desk, &mut Room<'_>, SectionWriter<'_>) -> Result<(), Stop> + 'a;

/// One share of a section's data pages, in the making.
pub struct DataWriter<'a> {
    pages: Outbox<'a, Page>,
    keys: Outbox<'a, u64>,
    count: u32,
}

impl<'a> DataWriter<'a> {
    pub const fn room(part: Part) -> usize {
        pages(part).room() + KEY_LIST.room()
    }

    pub fn new(part: Part, share: usize, room: &mut Room<'a>) -> Result<Self, Stop> {
        Ok(Self {
            pages: pages(part).outbox(DATA + share, room)?,
            keys: KEY_LIST.outbox(share, room)?,
            count: 0,
        })
    }

    /// Adds a data page.
    pub fn push(&mut self, desk: &dyn Desk, key: u64, page: Page) -> Result<(), Stop> {
        self.count += 1;
        self.keys.send(desk, 0, key)?;
        append(&mut self.pages, desk, page)
    }

    /// Counts its pages.
    pub fn finish(self, desk: &dyn Desk) -> Result<u32, Stop> {
        self.pages.finish(desk)?;
        self.keys.finish(desk).map(|()| self.count)
    }
}

/// A section in the making.
pub struct SectionWriter<'a> {
    part: Part,
    front: Outbox<'a, Page>,
    pub data: DataWriter<'a>,
}

impl SectionWriter<'_> {
    /// Replaces a section with what `fill` writes, which takes `room` for itself.
    pub fn run(
        host: &mut dyn Host,
        part: Part,
        room: usize,
        fill: &mut Filler<'_>,
    ) -> Result<(), Stop> {
        host.clear(section_shelf(part));
        Self::complete(host, part, 0, room, fill)
    }

    /// The same for a section all of whose `data_pages` have been written in shares.
    pub fn complete(
        host: &mut dyn Host,
        part: Part,
        data_pages: u32,
        room: usize,
        fill: &mut Filler<'_>,
    ) -> Result<(), Stop> {
        let room = room + pages(part).room() + DataWriter::room(part);
        let outcome = host.alone("encode: head", room, &mut |desk, room| {
            let room = &mut Room::new(room);
            let front = pages(part).outbox(FRONT, room)?;
            let data = DataWriter { count: data_pages, ..DataWriter::new(part, 0, room)? };
            fill(desk, room, SectionWriter { part, front, data })
        });
        host.clear(KEYS);
        outcome
    }

    /// Writes the head and the directory.
    pub fn finish(self, desk: &mut dyn Desk, axes: &[u8], model: &[u8]) -> Result<(), Stop> {
        let Self { part, front, data } = self;
        let data_pages = data.finish(desk)?;
        let mut head =
            Head { part, axes: [0; MAX_AXES], data_pages, model_bytes: model.len() as u32 };
        head.axes[..axes.len()].copy_from_slice(axes);

        let mut front = Payloads { outbox: front, page: [0; PAGE_SIZE], used: 0 };
        front.write(desk, &head.to_bytes())?;
        let stored_levels = directory::levels(data_pages).filter(|&keys| keys > TOP).count() as u32;
        front.write_level(desk, stored_levels)?;
        front.write(desk, model)?;
        front.end_page(desk)?;
        for level in (0..stored_levels).rev() {
            front.write_level(desk, level)?;
            front.end_page(desk)?;
        }
        front.outbox.finish(desk)
    }
}

/// Bytes that run on through the payloads of pages.
struct Payloads<'a> {
    outbox: Outbox<'a, Page>,
    page: Page,
    used: usize,
}

impl Payloads<'_> {
    fn write(&mut self, desk: &dyn Desk, bytes: &[u8]) -> Result<(), Stop> {
        for &byte in bytes {
            if self.used == PAYLOAD {
                self.end_page(desk)?;
            }
            self.page[self.used] = byte;
            self.used += 1;
        }
        Ok(())
    }

    fn end_page(&mut self, desk: &dyn Desk) -> Result<(), Stop> {
        self.used = 0;
        append(&mut self.outbox, desk, core::mem::replace(&mut self.page, [0; PAGE_SIZE]))
    }

    /// Writes the keys of one level of the directory.
    fn write_level(&mut self, desk: &mut dyn Desk, level: u32) -> Result<(), Stop> {
        let step = u64::from(FAN_OUT).pow(level);
        let mut inbox = KEY_LIST.inbox(0, 0);
        let mut number = 0_u64;
        while inbox.advance(desk)? {
            for key in inbox.records(desk)? {
                if number.is_multiple_of(step) {
                    if self.used + KEY > PAYLOAD {
                        self.end_page(desk)?;
                    }
                    self.write(desk, &key.to_le_bytes()[..KEY])?;
                }
                number += 1;
            }
        }
        Ok(())
    }
}
