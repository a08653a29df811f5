//! Sections of cells.

use canju_core::file::page::PAYLOAD;
use canju_core::file::{Damage, PAGE_SIZE, Pages};
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::guides::varint;
use canju_core::xiangqi::table::section::Head;
use canju_core::xiangqi::table::{Part, codec, order};

use super::file::Failure;
use super::read::OpenTable;
use super::sections::{Data, section};
use super::tiles::Tiles;

/// Encodes rows of values, in which 0 does not matter.
pub fn encode(layout: &Layout, part: Part, rows: &impl Fn(u64, &mut [u16; 90])) -> Vec<u8> {
    let axes: Vec<u8> = (0..order::radices(layout).len() as u8).rev().collect();
    let tiles = Tiles::new(layout, &axes);
    let (mut data, mut used, mut start) = (Data::default(), PAYLOAD, 0);
    let mut emit = |value: u16, length: u64| {
        if used + 12 > PAYLOAD {
            data.keys.push(start);
            data.pages.push([0; PAGE_SIZE]);
            used = 0;
        }
        let last = data.pages.len() - 1;
        for byte in varint(length).chain(varint(value.into())) {
            data.pages[last][used] = byte;
            used += 1;
        }
        start += length;
    };
    let (mut value, mut length) = (1, 0);
    for row in tiles.rows(0).take(tiles.count as usize) {
        let mut cells = [0; 90];
        row.inspect(|&row| rows(row, &mut cells));
        for cell in cells {
            if cell != 0 && cell != value {
                if length > 0 {
                    emit(value, length);
                }
                (value, length) = (cell, 0);
            }
            length += 1;
        }
    }
    emit(value, length);
    section(part, &axes, &[], data)
}

/// Visits every row of a section.
pub fn unpack(
    open: &OpenTable,
    part: Part,
    visit: &impl Fn(u64, &[u16; 90]),
) -> Result<(), Failure> {
    let (section, pages) = (open.section(part)?, &mut open.file.stream());
    let tiles = Tiles::new(open.table.layout(), &Head::read(pages, &open.table, part)?.axes);
    let (mut rows, mut cells, mut filled) = (tiles.rows(0).take(tiles.count as usize), [0; 90], 0);
    for number in section.directory().data() {
        for (value, length) in codec::runs(pages.page(number)?) {
            for _ in 0..length {
                cells[filled] = value;
                filled = (filled + 1) % 90;
                if filled == 0 {
                    rows.next().ok_or(Damage::Malformed("section"))?.inspect(|&n| visit(n, &cells));
                }
            }
        }
    }
    rows.next().map_or(Ok(()), |_| Err(Damage::Malformed("section").into()))
}
