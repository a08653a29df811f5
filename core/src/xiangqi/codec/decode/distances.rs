//! The second pass over distances: decoding those that count, and posting their rows.

use bytemuck::Zeroable;

use super::batches::Batches;
use super::cells::CellReader;
use super::output::image_to_fill;
use crate::file::Damage;
use crate::xiangqi::codec::Copies;
use crate::xiangqi::codec::file::OpenSection;
use crate::xiangqi::codec::post::{Outbox, Post};
use crate::xiangqi::codec::record::{Numbers, Set};
use crate::xiangqi::codec::tiles::{Bands, Tiles};
use crate::xiangqi::codec::transpose::{MOST_STRIP, gather, strip_rows};
use crate::xiangqi::codec::vector::{Cell, Vector, with_vectors};
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally};
use crate::xiangqi::{Square, Squares};

/// The room for bands and chunks of so many places, beside the outbox.
pub fn band_room<C: Cell>(places: u64, band: usize, chunk: usize) -> usize {
    Room::size::<u128>(band) + CellReader::<C>::room(places, chunk)
}

/// A section of distances, and where its rows go.
pub struct DistanceBands<'a, C> {
    pub open: &'a OpenSection,
    pub tiles: &'a Tiles<'a>,
    pub bands: Bands,
    pub masks: Post<Set>,
    pub copies: Copies,
    pub batches: Batches<'a, Numbers<C>>,
}

impl<C: Cell> DistanceBands<'_, C> {
    pub fn run(&self, host: &mut dyn Host) -> Result<Tally, Stop> {
        let room = band_room::<C>(self.tiles.places, self.bands.length, self.tiles.chunk_places());
        let room = room + self.batches.post.room();
        host.pass("decode: distances", self.bands.count(), room, &|band, desk, room| {
            self.post_band(desk, room, band).map(|()| Tally::NONE)
        })
    }

    fn post_band(&self, desk: &mut dyn Desk, room: &mut [u8], band: usize) -> Result<(), Stop> {
        let room = &mut Room::new(room);
        let masks = room.take::<u128>(self.bands.length)?;
        masks.fill(0);
        self.masks.collect(band, 0).for_each(desk, |set| {
            *masks.get_mut(set.address()).ok_or(Stop::Memory)? = set.cells().bits();
            Ok(())
        })?;
        let mut outbox = self.batches.post.outbox(band, room)?;
        let mut reader =
            CellReader::new(self.open, self.tiles.places, self.tiles.chunk_places(), room)?;
        for chunk in self.bands.chunks(band) {
            let first = self.bands.start(band) + chunk.start as u64;
            let masks = &masks[chunk];
            if masks.iter().any(|&cells| cells != 0) {
                let cells = reader.read(desk, first, masks.len())?;
                with_vectors!(V => self.post_chunk::<V>(desk, first, masks, cells, &mut outbox))?;
            }
        }
        outbox.finish(desk)
    }

    #[inline(always)]
    fn post_chunk<V: Vector>(
        &self,
        desk: &dyn Desk,
        first: u64,
        masks: &[u128],
        cells: &[C],
        outbox: &mut Outbox<'_, Numbers<C>>,
    ) -> Result<(), Stop> {
        let layout = self.tiles.layout;
        let width = self.tiles.width;
        let side = strip_rows::<C>(width);
        let mut cursor = self.tiles.cursor();
        let mut rows = [Numbers::<C>::zeroed(); MOST_STRIP];
        for tile in (0..masks.len()).step_by(width) {
            for strip in (0..width).step_by(side) {
                let masks = &masks[tile + strip..tile + width.min(strip + side)];
                if masks.iter().all(|&cells| cells == 0) {
                    continue;
                }
                gather::<V, C>(&cells[tile * Square::COUNT + strip..], width, &mut rows);
                for (line, (&mask, row)) in masks.iter().zip(&mut rows).enumerate() {
                    let mask = Squares::from_bits(mask);
                    if mask.is_empty() {
                        continue;
                    } else if !(mask & row.having::<V>(C::default())).is_empty() {
                        return Err(Stop::Damaged(
                            self.open.file,
                            Damage::Malformed("page of distances"),
                        ));
                    }
                    row.keep::<V>(mask);
                    let number =
                        cursor.row(first + (tile + strip + line) as u64).ok_or(Stop::Memory)?;
                    self.batches.send(desk, outbox, number, row)?;
                    if let Some(image) =
                        image_to_fill(layout, number, &cursor.coordinates, self.copies)
                    {
                        self.batches.send(desk, outbox, image, &row.mirrored())?;
                    }
                }
            }
        }
        Ok(())
    }
}
