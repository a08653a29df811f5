//! Data pages of guides: a count, then for each its slot's step from the last, and its move.
//! The high bit of the move's first byte says that another follows, for the mirror image.

use super::super::index::{Guide, Slot};
use super::super::{Move, Square};
use crate::file::page::{PAYLOAD, u16_at};
use crate::file::{Damage, PAGE_SIZE, Page};

const MALFORMED: Damage = Damage::Malformed("list of guides");

/// A number's bytes: seven bits each, lowest first, with the high bit set in all but the last.
pub fn varint(number: u64) -> impl ExactSizeIterator<Item = u8> {
    let length = (number | 1).ilog2() / 7 + 1;
    (0..length).map(move |i| (number >> (7 * i)) as u8 & 127 | u8::from(i + 1 < length) << 7)
}

/// Takes a [`varint`] of at most nine bytes off the front.
pub fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(9).position(|&byte| byte < 128)? + 1;
    let taken = bytes.split_off(..length)?;
    Some(taken.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 127)))
}

/// Fills a page from the front of `guides`, which are sorted by slot, and takes those off.
pub fn encode(guides: &mut &[Guide]) -> Page {
    let (mut page, mut used, mut count) = ([0; PAGE_SIZE], 2, 0_u16);
    let mut last = guides.first().map_or(0, |guide| guide.slot.0);
    while let Some((guide, rest)) = guides.split_first() {
        let step = varint(guide.slot.0 - last);
        let (Move { from, to }, other) = (guide.mv, guide.mv_mirrored);
        let differs = guide.mv != other;
        let moves = [from.0 | u8::from(differs) << 7, to.0, other.from.0, other.to.0];
        let moves = &moves[..if differs { 4 } else { 2 }];
        if used + step.len() + moves.len() > PAYLOAD {
            break;
        }
        for byte in step.chain(moves.iter().copied()) {
            page[used] = byte;
            used += 1;
        }
        (last, *guides, count) = (guide.slot.0, rest, count + 1);
    }
    page[..2].copy_from_slice(&count.to_le_bytes());
    page
}

/// The guides of the page whose key is `first`.
pub fn decode(page: &Page, first: u64) -> impl Iterator<Item = Result<Guide, Damage>> {
    let mut bytes = &page[2..PAYLOAD];
    let mut slot = first;
    let mut next = move || {
        slot = slot.checked_add(take_varint(&mut bytes)?)?;
        let differs = *bytes.first()? >= 128;
        let mut square = || Square::from_index((*bytes.split_off_first()? % 128).into());
        let mv = Move { from: square()?, to: square()? };
        let mv_mirrored = if differs { Move { from: square()?, to: square()? } } else { mv };
        Some(Guide { slot: Slot(slot), mv, mv_mirrored })
    };
    (0..u16_at(page, 0)).map(move |_| next().ok_or(MALFORMED))
}
