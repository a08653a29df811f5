//! Data pages of cells: runs, each a value and a length.

use super::guides::take_varint;
use crate::file::page::PAYLOAD;
use crate::file::{Damage, Page};

/// The most bytes that a model takes in a file.
pub const MODEL_BYTES: usize = 2560;

/// The runs of a page.
pub fn runs(page: &Page) -> impl Iterator<Item = (u16, u64)> {
    let mut bytes = &page[..PAYLOAD];
    core::iter::from_fn(move || {
        let length = take_varint(&mut bytes).filter(|&length| length > 0)?;
        Some((take_varint(&mut bytes)? as u16, length))
    })
}

/// The value of the cell `offset` cells into a page.
pub fn value(page: &Page, mut offset: u64) -> Result<u16, Damage> {
    for (value, length) in runs(page) {
        match offset.checked_sub(length) {
            Some(left) => offset = left,
            None => return Ok(value),
        }
    }
    Err(Damage::Malformed("page of cells"))
}
