//! The first pass of encoding: posting every row that matters to its band.

use crate::xiangqi::codec::memory::EXTREMES;
use crate::xiangqi::codec::post::Post;
use crate::xiangqi::codec::record::{Extremes, Record};
use crate::xiangqi::codec::source::Source;
use crate::xiangqi::codec::tiles::{Bands, Coordinates, Tiles};
use crate::xiangqi::codec::train::Sample;
use crate::xiangqi::codec::vector::{Vector, with_vectors};
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally};

pub struct Sender<'a, S: Source> {
    pub source: &'a S,
    pub tiles: &'a Tiles<'a>,
    pub bands: Bands,
    pub rows: Post<S::Record>,
    /// It picks its own rows out on the way.
    pub sample: &'a Sample<'a>,
}

impl<S: Source> Sender<'_, S> {
    /// Gives the extremes of the values, or any two that differ.
    pub fn run(&self, host: &mut dyn Host) -> Result<Extremes, Stop> {
        let reports = Post::<Extremes>::new(EXTREMES, self.rows.senders(), 1).in_pieces_of(1);
        let room = self.rows.room() + reports.room() + Sample::picker_room(self.bands.count());
        host.pass("encode: post rows", self.rows.senders(), room, &|task, desk, room| {
            let (report_room, room) =
                room.split_at_mut_checked(reports.room()).ok_or(Stop::Memory)?;
            let values = with_vectors!(V => self.post_units::<V>(desk, room, task))?;
            let mut outbox = reports.outbox(task, &mut Room::new(report_room))?;
            outbox.send(desk, 0, values)?;
            outbox.finish(desk).map(|()| Tally::NONE)
        })?;
        let mut values = Extremes::NONE;
        host.alone("encode: extremes", 0, &mut |desk, _| {
            reports.inbox(0, 0).for_each(desk, |report| {
                values = values.merge(*report);
                Ok(())
            })
        })?;
        Ok(values)
    }

    /// The first of a task's units.
    fn first_unit(&self, task: usize) -> usize {
        (self.source.units() as u64 * task as u64 / self.rows.senders() as u64) as usize
    }

    #[inline(always)]
    fn post_units<V: Vector>(
        &self,
        desk: &mut dyn Desk,
        room: &mut [u8],
        task: usize,
    ) -> Result<Extremes, Stop> {
        let &Self { source, tiles, bands, .. } = self;
        let room = &mut Room::new(room);
        let mut outbox = self.rows.outbox(task, room)?;
        let mut picker = self.sample.picker(task, self.rows.senders(), bands, room)?;
        let mut values = Extremes::NONE;
        for unit in self.first_unit(task)..self.first_unit(task + 1) {
            source.open(desk, 0, unit)?;
            let strings = [desk.bytes(0), desk.bytes(1)];
            if S::SPARSE && strings[0].is_empty() {
                continue;
            }
            let rows = source.rows_of(unit);
            let count = (rows.end - rows.start) as usize;
            let mut coordinates = Coordinates::of(tiles.layout, rows.start);
            let mut within = 0;
            while within < count {
                let run = source.run(&coordinates);
                let mut place = tiles.place(&coordinates);
                for _ in 0..coordinates.left_in_run(tiles.layout).min(count - within) {
                    let row =
                        source.record::<V>(strings, count, within, &coordinates, Some(&run))?;
                    if let Some(row) = row {
                        if !values.differ() {
                            values = values.merge(row.extremes());
                        }
                        let (band, address) = bands.find(place);
                        outbox.send_row(desk, band, address, &row)?;
                        picker.show(desk, band, place, &row)?;
                    }
                    coordinates.advance(tiles.layout, 1);
                    place += tiles.run_stride();
                    within += 1;
                }
            }
        }
        picker.finish(desk)?;
        outbox.finish(desk).map(|()| values)
    }
}
