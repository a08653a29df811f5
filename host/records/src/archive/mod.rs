//! Files of games within gzip and zip files. They are unpacked as they are read, and never to disk.

mod zip;

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use canju_text::language::words;
use flate2::read::MultiGzDecoder;

pub use self::zip::{is_zip, zip};
use super::entry::Entries;
use super::limits::MOST_BYTES;

/// Archives within archives.
const MOST_DEPTH: usize = 3;
/// What may be unpacked beyond [`MOST_BYTES`], for each byte of the outermost archive. Collections
/// of games shrink to a fifth or a fiftieth.
const MOST_RATIO: u64 = 200;

/// The archives that a stream has come out of.
#[derive(Clone, Default)]
pub struct Wrapping {
    depth: usize,
    /// The bytes read of the outermost, and those that all have unpacked.
    packed: Rc<Cell<u64>>,
    unpacked: Rc<Cell<u64>>,
}

impl Wrapping {
    fn deeper(&self) -> io::Result<Self> {
        match self.depth < MOST_DEPTH {
            true => Ok(Self { depth: self.depth + 1, ..self.clone() }),
            false => Err(io::Error::other(words!(
                "it has archives within archives, over {MOST_DEPTH} deep: unpack it first",
                "压缩包嵌套超过 {MOST_DEPTH} 层：请先解压"
            ))),
        }
    }

    fn count_packed(&self, bytes: usize) {
        if self.depth == 0 {
            self.packed.set(self.packed.get() + bytes as u64);
        }
    }

    fn is_spent(&self) -> bool {
        self.unpacked.get() > MOST_BYTES as u64 + MOST_RATIO * self.packed.get()
    }
}

/// Counts what goes into a decoder.
struct Packed<R>(R, Wrapping);

impl<R: Read> Read for Packed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.count_packed(count))
    }
}

/// Counts what comes out of one, and stops a file that was made to swell.
struct Unpacked<R>(R, Wrapping);

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_spent() {
            return Err(io::Error::other(words!(
                "it unpacks to over {MOST_RATIO} times its size: unpack it first",
                "解压后超过原大小的 {MOST_RATIO} 倍：请先解压"
            )));
        }
        let count = self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput
            | io::ErrorKind::InvalidData
            | io::ErrorKind::UnexpectedEof => damaged(error),
            _ => error,
        })?;
        self.1.unpacked.set(self.1.unpacked.get() + count as u64);
        Ok(count)
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(words!(
        "the archive is cut short or damaged ({cause})",
        "压缩包不完整或已损坏（{cause}）"
    ))
}

pub fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(&[0x1f, 0x8b])
}

/// Has `read` read what a gzip stream holds.
pub fn gzip<'a>(
    input: impl Read + 'a,
    wrapping: Wrapping,
    read: impl Fn(Box<dyn Read + 'a>, Wrapping) -> Entries<'a>,
) -> io::Result<Entries<'a>> {
    let inner = wrapping.deeper()?;
    let decoder = MultiGzDecoder::new(Packed(input, wrapping));
    Ok(read(Box::new(Unpacked(decoder, inner.clone())), inner))
}
