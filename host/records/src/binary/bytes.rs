//! Reading a binary file from front to back.

use canju_text::language::words;
use canju_text::notation::ParseError;
use encoding_rs::{GBK, UTF_16LE};

#[derive(Clone)]
pub struct Bytes<'a> {
    all: &'a [u8],
    at: usize,
}

impl<'a> Bytes<'a> {
    /// A reader at an offset, which need not be within the file.
    pub fn new(all: &'a [u8], at: usize) -> Self {
        Self { all, at }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a [u8] {
        self.all.get(self.at..).unwrap_or_default()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], ParseError> {
        let taken = self.rest().get(..count).ok_or_else(|| {
            ParseError::new(words!(
                "the file is cut short, or damaged at byte {}",
                "文件不完整，或在第 {} 字节处损坏",
                self.at.min(self.all.len())
            ))
        })?;
        self.at += count;
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ParseError> {
        let taken = self.take(N)?;
        Ok(std::array::from_fn(|at| taken[at]))
    }

    /// A number of 32 bits, lowest byte first.
    pub fn number(&mut self) -> Result<usize, ParseError> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    /// A [`number`](Self::number), and then so many bytes.
    pub fn counted(&mut self) -> Result<&'a [u8], ParseError> {
        let count = self.number()?;
        self.take(count)
    }
}

pub fn gbk(bytes: &[u8]) -> String {
    GBK.decode_without_bom_handling(bytes).0.into_owned()
}

/// UTF-16 up to its first zero, after which a fixed field holds litter.
pub fn utf16(bytes: &[u8]) -> String {
    let text = UTF_16LE.decode_without_bom_handling(bytes).0;
    text.split('\0').next().unwrap_or_default().to_owned()
}
