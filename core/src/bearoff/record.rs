//! Distributions as records of a few bytes, and pages of those.
//!
//! A record is a 16-bit head (first slot, place of the largest weight, bytes that follow) and the
//! other weights. The largest is implied by the sum, so the others fit 15 bits: one byte below 128,
//! else two. A page is a count and that many records.

use super::Distribution;
use super::distribution::mode;
use crate::file::Page;
use crate::file::page::PAYLOAD;

/// The most bytes that a record takes.
pub const LONGEST: usize = 64;

/// Writes a record and returns its length.
#[inline]
pub fn encode(distribution: &Distribution, into: &mut [u8; LONGEST]) -> usize {
    let span = distribution.span();
    let mode = mode(&distribution.0);
    let mut length = 2;
    for &weight in
        distribution.0[span.start..mode].iter().chain(&distribution.0[mode + 1..span.end])
    {
        let long = weight >= 128;
        into[length..length + 2].copy_from_slice(&(weight << 1 | u16::from(long)).to_le_bytes());
        length += 1 + usize::from(long);
    }
    let head = (length - 2) | span.start << 6 | mode << 11;
    into[..2].copy_from_slice(&(head as u16).to_le_bytes());
    length
}

/// Splits the first record from `bytes`.
#[inline]
pub fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    bytes.split_at_checked(2 + usize::from(bytes.first()? & 63))
}

/// Reads one whole record.
pub fn decode(record: &[u8]) -> Option<Distribution> {
    let (&head, mut rest) = record.split_first_chunk()?;
    let head = usize::from(u16::from_le_bytes(head));
    let mut slot = head >> 6 & 31;
    let mode = head >> 11;
    let (mut weights, mut left) = ([0; 32], u16::MAX);
    while let [low, ref after @ ..] = *rest {
        let (high, after) = if low & 1 == 0 { (&0, after) } else { after.split_first()? };
        let weight = u16::from_le_bytes([low, *high]) >> 1;
        slot += usize::from(slot == mode);
        *weights.get_mut(slot)? = weight;
        (slot, rest, left) = (slot + 1, after, left.checked_sub(weight)?);
    }
    weights[mode] = left;
    Some(Distribution(weights))
}

/// The records of a page.
#[inline]
pub fn records(page: &Page) -> impl Iterator<Item = &[u8]> {
    let mut rest = &page[1..PAYLOAD];
    (0..page[0]).map_while(move |_| {
        let record;
        (record, rest) = split(rest)?;
        Some(record)
    })
}

/// Where in a page the record with this number starts, if it has so many.
#[inline]
pub fn offset(page: &Page, number: usize) -> Option<usize> {
    let before = records(page).take(number).map(<[u8]>::len).sum::<usize>();
    (number < page[0].into()).then_some(1 + before)
}

/// A page that is being filled.
#[derive(Clone, Debug)]
pub struct Packer {
    /// The records so far.
    pub page: Page,
    used: usize,
}

impl Packer {
    /// A page without records.
    pub const EMPTY: Self = Self { page: [0; _], used: 1 };

    /// Adds a record, if there is room for it. No more than 253 fit, so the count cannot overflow.
    #[inline]
    pub fn push(&mut self, record: &[u8]) -> bool {
        let room = self.page[..PAYLOAD].get_mut(self.used..self.used + record.len());
        let Some(room) = room else { return false };
        room.copy_from_slice(record);
        self.used += record.len();
        self.page[0] += 1;
        true
    }
}
