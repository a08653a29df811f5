//! Reading a file in GNU Backgammon's format at any offset, through blocks that are kept.

use std::fs::File;
use std::io;

use canju_core::bearoff::gnubg::ReadAt;
use canju_core::file::{Damage, ReadError};

use crate::store::{Claim, Kept, read_at};

/// The bytes that are read and kept together: one page of the operating system.
const BLOCK: usize = 4096;

struct Block {
    bytes: [u8; BLOCK],
    _claim: Claim,
}

#[derive(Debug)]
pub(super) struct Positioned {
    file: File,
    length: u64,
    blocks: Kept<Box<Block>>,
}

impl Positioned {
    pub(super) fn new(file: File, length: u64) -> Self {
        Self { file, length, blocks: Kept::new(length.div_ceil(BLOCK as u64)) }
    }

    /// Reads what is not in one kept block, and keeps the block that it starts in for next time.
    #[cold]
    fn fetch(&self, offset: u64, into: &mut [u8]) -> Result<(), ReadError<io::Error>> {
        let start = offset - offset % BLOCK as u64;
        let read_block = || {
            let mut block = Box::new(Block { _claim: Claim::new(BLOCK)?, bytes: [0; BLOCK] });
            let length = self.length.checked_sub(start)?.min(BLOCK as u64) as usize;
            read_at(&self.file, start, &mut block.bytes[..length]).ok()?;
            Some(block)
        };
        let number = (start / BLOCK as u64) as usize;
        if self.blocks.get(number).is_none() {
            self.blocks.keep(number, read_block);
        }
        read_at(&self.file, offset, into).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Damage::Truncated.into(),
            _ => ReadError::Storage(error),
        })
    }
}

impl ReadAt for Positioned {
    type Error = io::Error;

    #[inline(always)]
    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<(), ReadError<io::Error>> {
        let block = self.blocks.get((offset / BLOCK as u64) as usize);
        let at = (offset % BLOCK as u64) as usize;
        // The last block may reach past the end of the file.
        let block = block.filter(|_| offset + into.len() as u64 <= self.length);
        match block.and_then(|block| block.bytes.get(at..at + into.len())) {
            Some(bytes) => into.copy_from_slice(bytes),
            None => self.fetch(offset, into)?,
        }
        Ok(())
    }
}
