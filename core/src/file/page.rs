//! Pages and their checksums.
//!
//! A page ends with the CRC-32 of its payload, XORed with its number and with its file's *seal*,
//! a digest of the whole file. So a sound page in the wrong place, or from another file, fails too.

use super::Damage;

/// The bytes of a page: one sector of an SD card.
pub const PAGE_SIZE: usize = 512;

/// The bytes of a page that come before its checksum.
pub const PAYLOAD: usize = PAGE_SIZE - 4;

/// One page of a file, or one sector of a storage.
pub type Page = [u8; PAGE_SIZE];

/// A way to compute the CRC-32 of zip and PNG. A desktop has faster ones than [`crc32`].
pub type Crc = fn(&[u8]) -> u32;

/// The CRC-32 of zip and PNG, from a table of 1 KiB.
pub fn crc32(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// The `N` bytes at `at`.
#[inline(always)]
pub fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut field = [0; N];
    field.copy_from_slice(&bytes[at..at + N]);
    field
}

/// The little-endian number at `at`.
#[inline(always)]
pub fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes(bytes_at(bytes, at))
}

/// The little-endian number at `at`.
#[inline(always)]
pub fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes_at(bytes, at))
}

/// The little-endian number at `at`.
#[inline(always)]
pub fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes_at(bytes, at))
}

/// Writes a field at `at`.
#[inline(always)]
pub fn put<const N: usize>(bytes: &mut [u8], at: usize, field: [u8; N]) {
    bytes[at..at + N].copy_from_slice(&field);
}

/// What is XORed into a page's CRC-32. The header holds the seal, so it is checked without one.
pub(super) fn salt(seal: u32, number: u32) -> u32 {
    if number == 0 { 0 } else { seal ^ number }
}

/// Checks that this is page `number` of the file with this seal.
pub fn check(page: &Page, seal: u32, number: u32, crc: Crc) -> Result<(), Damage> {
    let sound = crc(&page[..PAYLOAD]) ^ salt(seal, number) == u32_at(page, PAYLOAD);
    if sound { Ok(()) } else { Err(Damage::Checksum(number)) }
}
