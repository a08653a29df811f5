//! From coded lanes to data pages.
//!
//! The bands are shared among some tasks. A page belongs to the task that has its first lane.

use bytemuck::Zeroable;

use super::lanes::COUNT_BYTES;
use crate::file::Page;
use crate::file::page::u32_at;
use crate::xiangqi::Square;
use crate::xiangqi::codec::memory::LANE_COUNTS;
use crate::xiangqi::codec::post::Post;
use crate::xiangqi::codec::section::{DataWriter, SHARES};
use crate::xiangqi::codec::tiles::Bands;
use crate::xiangqi::table::Part;
use crate::xiangqi::table::codec::{lane_bytes, put_lane};
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally, view};

/// The pass that fills a section's data pages.
pub struct Pager {
    pub part: Part,
    pub bands: Bands,
    /// The lanes of a page.
    pub lanes: u8,
    pub coded: Post<u8>,
}

impl Pager {
    /// Counts the pages.
    pub fn run(&self, host: &mut dyn Host) -> Result<u32, Stop> {
        let shares = SHARES.min(self.bands.count());
        let first_band = |share: usize| share * self.bands.count() / shares;
        let pages = host.pass(
            "encode: pages",
            shares,
            DataWriter::room(self.part),
            &|share, desk, room| {
                let mut writer = DataWriter::new(self.part, share, &mut Room::new(room))?;
                self.fill(desk, first_band(share), first_band(share + 1), &mut writer)?;
                writer.finish(desk).map(|pages| Tally::of(pages.into()))
            },
        )?;
        u32::try_from(pages.count).or(Err(Stop::Memory))
    }

    /// Writes the pages that start in the bands from `first` until `end`.
    fn fill(
        &self,
        desk: &mut dyn Desk,
        first: usize,
        end: usize,
        writer: &mut DataWriter<'_>,
    ) -> Result<(), Stop> {
        let per_page = u64::from(self.lanes);
        let mut number = count_lanes(desk, 0..first)?;
        let end = number + count_lanes(desk, first..end)?;
        let own = number.next_multiple_of(per_page)..end.next_multiple_of(per_page);

        let mut page = Page::zeroed();
        let mut first_cell = self.bands.start(first) * Square::COUNT as u64;
        let mut cells = 0;
        let mut inbox = self.coded.inbox(0, 0).skip_to(first);
        while number < own.end && inbox.advance(desk)? {
            let records = inbox.records(desk)?.chunks_exact(COUNT_BYTES + lane_bytes(self.lanes));
            for record in records.take((own.end - number) as usize) {
                if number < own.start {
                    first_cell += u64::from(u32_at(record, 0));
                } else {
                    cells += u32_at(record, 0);
                    put_lane(
                        &mut page,
                        self.lanes,
                        (number % per_page) as usize,
                        &record[COUNT_BYTES..],
                        cells,
                    );
                }
                number += 1;
                if cells > 0 && number.is_multiple_of(per_page) {
                    writer.push(desk, first_cell, page)?;
                    first_cell += u64::from(cells);
                    (page, cells) = (Page::zeroed(), 0);
                }
            }
        }
        if cells > 0 { writer.push(desk, first_cell, page) } else { Ok(()) }
    }
}

fn count_lanes(desk: &mut dyn Desk, bands: core::ops::Range<usize>) -> Result<u64, Stop> {
    let mut lanes = 0;
    for band in bands {
        desk.open(0, LANE_COUNTS.key(band))?;
        lanes += view::<u64>(desk.bytes(0))?.first().ok_or(Stop::Memory)?;
    }
    Ok(lanes)
}
