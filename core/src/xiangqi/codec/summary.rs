//! What a file of distances says of one winner's wins as a whole.
//!
//! On a shelf it is `u64`s under the first key: 1 + the lowest slot among the longest wins, or 0 if
//! there is no win; then the number of positions at each distance from 0.

use super::file::{OpenSection, read};
use super::section::SectionWriter;
use crate::file::Damage;
use crate::xiangqi::index::Layout;
use crate::xiangqi::table::guides::{take_varint, varint};
use crate::xiangqi::table::section::read_payloads;
use crate::xiangqi::table::{Content, Holds, Part};
use crate::xiangqi::work::{Host, Room, Shelf, Stop, TableFile, view};
use crate::xiangqi::{Color, Material, Metric};

const MALFORMED: Damage = Damage::Malformed("summary");

/// No summary has more numbers, since a cell holds half of a distance in 16 bits.
const MOST_NUMBERS: usize = 1 + (2 << u16::BITS);
const MOST_VARINT_BYTES: usize = 10;

/// Encodes a winner's summary, which lies on a shelf as [`read_summary`] leaves it.
pub fn encode_summary(host: &mut dyn Host, winner: Color, summary: Shelf) -> Result<(), Stop> {
    let mut most_bytes = 0;
    host.alone("encode: summary", 0, &mut |desk, _| {
        desk.open(0, summary.key(0))?;
        most_bytes = view::<u64>(desk.bytes(0))?.len().max(1) * MOST_VARINT_BYTES;
        Ok(())
    })?;
    let part = Part { holds: Holds::Summary, turn: winner };
    SectionWriter::run(host, part, Room::size::<u8>(most_bytes), &mut |desk, room, writer| {
        desk.open(0, summary.key(0))?;
        let numbers = view::<u64>(desk.bytes(0))?;
        let numbers = if numbers.is_empty() { &[0] } else { numbers };
        let model = room.take::<u8>(most_bytes)?;
        let mut length = 0;
        for (place, byte) in model.iter_mut().zip(numbers.iter().copied().flat_map(varint)) {
            *place = byte;
            length += 1;
        }
        writer.finish(desk, &[], &model[..length])
    })
}

/// Reads a winner's summary into `into.key(0)`, as `u64`s: 1 + the lowest slot among the longest
/// wins, or 0 if there is no win; then the number of positions at each distance from 0.
pub fn read_summary(
    host: &mut dyn Host,
    material: Material,
    metric: Metric,
    winner: Color,
    into: Shelf,
) -> Result<(), Stop> {
    host.clear(into);
    let file = TableFile { material, content: Content::Distances(metric) };
    let open = OpenSection::open(host, file, Part { holds: Holds::Summary, turn: winner })?;
    let slots = Layout::new(material).map_or(0, |layout| layout.slots());
    let length = open.head.model_bytes as usize;
    if length > MOST_NUMBERS * MOST_VARINT_BYTES {
        return Err(Stop::Damaged(file, MALFORMED));
    }
    let most_numbers = length.min(MOST_NUMBERS);
    let room = Room::size::<u8>(length) + Room::size::<u64>(most_numbers);
    host.alone("decode: summary", room, &mut |desk, room| {
        let mut room = Room::new(room);
        let model = room.take::<u8>(length)?;
        read(desk, file, |pages| {
            read_payloads(pages, open.first_page, open.head.model_start(), model)
        })?;
        let numbers = room.take::<u64>(most_numbers)?;
        let mut rest = &*model;
        let mut count = 0;
        for (place, number) in
            numbers.iter_mut().zip(core::iter::from_fn(|| take_varint(&mut rest)))
        {
            *place = number;
            count += 1;
        }
        if count == 0 || numbers[0] > slots || !rest.is_empty() {
            return Err(Stop::Damaged(file, MALFORMED));
        }
        desk.write(into.key(0), bytemuck::cast_slice(&numbers[..count]))
    })
}
