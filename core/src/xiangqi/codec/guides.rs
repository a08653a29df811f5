//! A winner's guides, to and from a list for each block.

use bytemuck::{Pod, Zeroable};

use super::file::{DeskPages, OpenSection, read};
use super::section::SectionWriter;
use crate::file::page::PAYLOAD;
use crate::file::{Damage, Pages, ReadError};
use crate::xiangqi::index::{Guide, Slot};
use crate::xiangqi::table::directory::Directory;
use crate::xiangqi::table::{Content, Holds, Part, guides};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Shelf, Stop, TableFile, Tally, view};
use crate::xiangqi::{Color, Metric, Move, Square};

const BAD_DIRECTORY: Damage = Damage::Malformed("directory");
const BAD_LIST: Damage = Damage::Malformed("list of guides");

/// More than a page holds, since a guide takes at least three bytes.
const PAGEFUL: usize = PAYLOAD / 3 + 1;

/// A guide as it lies on a shelf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct GuideRecord {
    /// The position's slot, with the winner to move.
    pub slot: u64,
    /// The move's two squares, and then those of the move for a position that is stored mirrored.
    pub squares: [u8; 4],
    /// Zeros.
    pub unused: [u8; 4],
}

impl GuideRecord {
    /// The record of a guide.
    pub fn new(Guide { slot, mv, mv_mirrored }: Guide) -> Self {
        let squares = [mv.from.0, mv.to.0, mv_mirrored.from.0, mv_mirrored.to.0];
        Self { slot: slot.0, squares, unused: [0; 4] }
    }

    /// The guide, unless a square is off the board.
    pub fn guide(&self) -> Option<Guide> {
        let square = |place: usize| Square::from_index(self.squares[place].into());
        let mv = Move { from: square(0)?, to: square(1)? };
        let mv_mirrored = Move { from: square(2)?, to: square(3)? };
        Some(Guide { slot: Slot(self.slot), mv, mv_mirrored })
    }
}

/// Encodes a winner's guides, which lie on a shelf as [`read_guides`] leaves them.
pub fn encode_guides(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    winner: Color,
    guides: Shelf,
) -> Result<(), Stop> {
    let part = Part { holds: Holds::Guides, turn: winner };
    SectionWriter::run(host, part, 0, &mut |desk, _, mut writer| {
        let mut waiting = heapless::Vec::<Guide, PAGEFUL>::new();
        for block in 0..blocks.count() {
            desk.open(0, guides.key(block))?;
            for record in view::<GuideRecord>(desk.bytes(0))? {
                let in_order = waiting.last().is_none_or(|last| last.slot.0 <= record.slot);
                waiting.extend([record.guide().filter(|_| in_order).ok_or(Stop::Memory)?]);
                if waiting.is_full() {
                    write_page(desk, &mut writer, &mut waiting)?;
                }
            }
        }
        while !waiting.is_empty() {
            write_page(desk, &mut writer, &mut waiting)?;
        }
        writer.finish(desk, &[], &[])
    })
}

/// Fills a page from the front of some guides, and takes those off.
fn write_page(
    desk: &dyn Desk,
    writer: &mut SectionWriter<'_>,
    waiting: &mut heapless::Vec<Guide, PAGEFUL>,
) -> Result<(), Stop> {
    let mut rest = waiting.as_slice();
    writer.data.push(desk, rest[0].slot.0, guides::encode(&mut rest))?;
    *waiting = rest.iter().copied().collect();
    Ok(())
}

/// Reads a winner's guides: those of each block into `into.key(block)`, as [`GuideRecord`]s
/// that are sorted by slot.
pub fn read_guides(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    winner: Color,
    into: Shelf,
) -> Result<(), Stop> {
    host.clear(into);
    let material = blocks.layout().material();
    let file = TableFile { material, content: Content::Distances(metric) };
    let open = OpenSection::open(host, file, Part { holds: Holds::Guides, turn: winner })?;
    let directory = open.section.directory();
    if directory.data().is_empty() {
        return Ok(());
    }
    // Only the least of the reports is kept, so each is the complement of a block's count.
    let counted = host.pass("decode: count guides", blocks.count(), 0, &|block, desk, _| {
        let mut count = 0_u64;
        read(desk, file, |pages| visit_backwards(pages, directory, blocks, block, |_| count += 1))?;
        Ok(Tally { count, least: Some(!count) })
    })?;
    let most = counted.least.map_or(0, |least| !least) as usize;
    let room = Room::size::<GuideRecord>(most);
    host.pass("decode: guides", blocks.count(), room, &|block, desk, room| {
        let records = Room::new(room).take::<GuideRecord>(most)?;
        let mut first = most;
        let enter = |guide| {
            first = first.saturating_sub(1);
            records.get_mut(first).into_iter().for_each(|place| *place = GuideRecord::new(guide));
        };
        read(desk, file, |pages| visit_backwards(pages, directory, blocks, block, enter))?;
        desk.write(into.key(block), bytemuck::cast_slice(&records[first..])).map(|()| Tally::NONE)
    })?;
    Ok(())
}

/// Visits a block's guides from the last to the first.
///
/// Each page is found as a look-up finds it, from the key of the page after it. The walks of all
/// blocks overlap, so between them they meet every page that is out of place.
fn visit_backwards(
    pages: &mut DeskPages<'_>,
    directory: &Directory,
    blocks: Blocks<'_>,
    block: usize,
    mut visit: impl FnMut(Guide),
) -> Result<(), ReadError<Stop>> {
    let rows = blocks.rows_of(block);
    let slots = rows.start * Square::COUNT as u64..rows.end * Square::COUNT as u64;
    // The page that was read last, and its key. The table's end counts as one.
    let mut later = (block + 1 == blocks.count()).then_some((directory.data().end, slots.end));
    let mut below = slots.end;
    while below >= slots.start {
        let found = if below == 0 { None } else { directory.find(pages, below - 1)? };
        let after = found.map_or(directory.data().start, |(number, _)| number + 1);
        if later.is_some_and(|(number, _)| number != after) {
            return Err(BAD_DIRECTORY.into());
        }
        let Some((number, key)) = found else { break };
        let mut page = heapless::Vec::<Guide, PAGEFUL>::new();
        for guide in guides::decode(pages.page(number)?, key) {
            page.push(guide?).or(Err(BAD_LIST))?;
        }
        if later.zip(page.last()).is_some_and(|((_, next_key), last)| last.slot.0 >= next_key) {
            return Err(BAD_LIST.into());
        }
        page.iter()
            .rev()
            .filter(|guide| slots.contains(&guide.slot.0))
            .for_each(|&guide| visit(guide));
        later = found;
        below = key;
    }
    Ok(())
}
