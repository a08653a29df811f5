//! Whole files: opening a finished one, and writing one from the encoded sections.

use super::memory::section_shelf;
use super::post::PIECE_BYTES;
use super::section::{self, crc32};
use crate::file::page::{PAYLOAD, bytes_at, u32_at};
use crate::file::writer::Draft;
use crate::file::{PAGE_SIZE, Page, Pages, ReadError};
use crate::xiangqi::index::Orientation;
use crate::xiangqi::table::section::Head;
use crate::xiangqi::table::{Content, Holds, Part, Section, Table};
use crate::xiangqi::work::{Desk, Host, Room, Stop, TableFile, Tally};
use crate::xiangqi::{Color, Material};

/// A finished file's pages, through a desk.
pub struct DeskPages<'a> {
    pub desk: &'a mut dyn Desk,
    pub file: TableFile,
}

impl Pages for DeskPages<'_> {
    type Error = Stop;

    fn page(&mut self, number: u32) -> Result<&Page, ReadError<Stop>> {
        self.desk.page(self.file, number).map_err(ReadError::Storage)
    }
}

/// Reads from a finished file, and blames it for any damage.
#[inline(always)]
pub fn read<T>(
    desk: &mut dyn Desk,
    file: TableFile,
    read: impl FnOnce(&mut DeskPages<'_>) -> Result<T, ReadError<Stop>>,
) -> Result<T, Stop> {
    read(&mut DeskPages { desk, file }).map_err(|failure| match failure {
        ReadError::Storage(stop) => stop,
        ReadError::Damaged(damage) => Stop::Damaged(file, damage),
    })
}

/// One section of a finished file.
pub struct OpenSection {
    pub file: TableFile,
    pub head: Head,
    /// The page with the head.
    pub first_page: u32,
    pub section: Section,
}

impl OpenSection {
    /// Opens a section. Only one of wins may be missing.
    pub fn open_if_there(
        host: &mut dyn Host,
        file: TableFile,
        part: Part,
    ) -> Result<Option<Self>, Stop> {
        let mut open = None;
        let rules = host.rules();
        host.alone("decode: head", 0, &mut |desk, _| {
            read(desk, file, |pages| {
                let table = Table::open_under(pages, file.material, file.content, rules)?;
                if part.holds != Holds::Wins || table.has(part) {
                    let mut section = Section::EMPTY;
                    section.load(pages, &table, part)?;
                    let head = Head::read(pages, &table, part)?;
                    open = Some(Self { file, head, first_page: table.span(part).start, section });
                }
                Ok(())
            })
        })?;
        Ok(open)
    }

    pub fn open(host: &mut dyn Host, file: TableFile, part: Part) -> Result<Self, Stop> {
        let missing = crate::file::Damage::Malformed("list of sections");
        Self::open_if_there(host, file, part)?.ok_or(Stop::Damaged(file, missing))
    }
}

/// Takes a section of a finished file as it is, as if it had just been encoded.
pub fn copy_section(host: &mut dyn Host, file: TableFile, part: Part) -> Result<(), Stop> {
    let open = OpenSection::open(host, file, part)?;
    let pages = section::pages(part);
    host.clear(section_shelf(part));
    host.pass("copy a section", 1, pages.room(), &|_, desk, room| {
        let mut outbox = pages.outbox(0, &mut Room::new(room))?;
        for number in open.first_page..open.first_page + open.head.section_pages() {
            let page = *desk.page(file, number)?;
            section::append(&mut outbox, desk, page)?;
        }
        outbox.finish(desk).map(|()| Tally::NONE)
    })?;
    Ok(())
}

/// The sections that a file may have, in their order.
fn parts(material: Material, content: Content) -> heapless::Vec<Part, { Part::COUNT }> {
    let part = |holds, turn| Part { holds, turn };
    if content == Content::Results {
        return Orientation::turns(material)
            .iter()
            .map(|&turn| part(Holds::Results, turn))
            .collect();
    }
    let of_winner = |&winner: &Color| {
        let own = |holds| part(holds, winner);
        [part(Holds::Losses, !winner), own(Holds::Guides), own(Holds::Summary), own(Holds::Wins)]
    };
    Orientation::winners(material).iter().flat_map(of_winner).collect()
}

/// Hands a whole file to `sink`, piece by piece.
///
/// It is made of the sections that were last encoded on this host, which stay there. If one that the
/// file must have was not, that is [`Stop::Memory`].
pub fn write_file(
    host: &mut dyn Host,
    material: Material,
    content: Content,
    sink: &mut dyn FnMut(&[u8]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    const PIECE_PAGES: usize = PIECE_BYTES / PAGE_SIZE;
    let rules = host.rules();
    host.alone("write a file", Room::size::<Page>(PIECE_PAGES), &mut |desk, room| {
        let mut sections = heapless::Vec::<(Part, u32), { Part::COUNT }>::new();
        for part in parts(material, content) {
            let mut inbox = section::pages(part).inbox(0, 0);
            if inbox.advance(desk)? {
                let first = inbox.records(desk)?.first().ok_or(Stop::Memory)?;
                let head = Head::parse(&bytes_at(first, 0)).or(Err(Stop::Memory))?;
                sections.extend([(part, head.section_pages())]);
            } else if part.holds != Holds::Wins {
                return Err(Stop::Memory);
            }
        }

        // On the shelves, a page has its payload's CRC in the place of its checksum.
        let mut draft = Draft::new(content.first_page(material, rules, &sections), crc32);
        for &(part, _) in &sections {
            section::pages(part).inbox(0, 0).for_each(desk, |page| {
                draft.add(u32_at(page, PAYLOAD));
                Ok(())
            })?;
        }
        let (first, mut writer) = draft.seal();
        sink(&first)?;

        let sealed = Room::new(room).take::<Page>(PIECE_PAGES)?;
        for &(part, _) in &sections {
            let mut inbox = section::pages(part).inbox(0, 0);
            while inbox.advance(desk)? {
                let piece = inbox.records(desk)?;
                let sealed = sealed.get_mut(..piece.len()).ok_or(Stop::Memory)?;
                sealed.copy_from_slice(piece);
                sealed.iter_mut().for_each(|page| writer.finish(page, u32_at(page, PAYLOAD)));
                sink(sealed.as_flattened())?;
            }
        }
        Ok(())
    })
}
