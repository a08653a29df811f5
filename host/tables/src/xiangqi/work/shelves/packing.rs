//! Compressing strings into the log, and getting them back.
//!
//! A string is packed in *pieces*, so that the buffers stay small. In the log, each piece but the
//! last follows its packed length. A piece that did not shrink is kept as it is, and any other
//! starts with a byte that names its [`Method`].

use crate::xiangqi::work::estimate::Method;
use std::time::Instant;

use super::index::Packed;
use super::log::{Extent, Log, Tail};
use super::{Fault, Traffic, squeeze};

/// The unpacked bytes of each piece but a string's last.
pub const PIECE: usize = 128 << 10;
/// Compressing fewer bytes than this is not worth setting up.
const LEAST_COMPRESSED: usize = 512;

/// One thread's means of packing.
pub struct Tools {
    /// For warm and for cold strings, which die at different times.
    tails: [Tail; 2],
    method: Method,
    buffer: Vec<u8>,
    /// The bytes of small strings that this thread has not yet added to the shared count.
    pub uncounted: i64,
    pub traffic: Traffic,
}

/// The packed form of a piece.
fn compress<'a>(method: Method, piece: &'a [u8], buffer: &'a mut [u8]) -> &'a [u8] {
    if piece.len() < LEAST_COMPRESSED {
        return piece;
    }
    let squeezed = match method {
        Method::Squeeze => squeeze::pack(piece, &mut buffer[1..]),
        Method::Lz4 => None,
    };
    buffer[0] = if squeezed.is_some() { Method::Squeeze } else { Method::Lz4 } as u8;
    match squeezed.or_else(|| lz4_flex::block::compress_into(piece, &mut buffer[1..]).ok()) {
        Some(length) if 1 + length < piece.len() => &buffer[..1 + length],
        _ => piece,
    }
}

/// Fills a piece from the first `length` bytes of a buffer, and says whether they were one.
fn decompress(buffer: &[u8], length: usize, piece: &mut [u8]) -> bool {
    let Some((&method, packed)) = buffer[..length].split_first() else { return false };
    if method == Method::Squeeze as u8 {
        squeeze::unpack(&buffer[1..], piece) == Some(packed.len())
    } else {
        lz4_flex::block::decompress_into(packed, piece).ok() == Some(piece.len())
    }
}

fn append_piece(
    log: &Log,
    tail: &mut Tail,
    to: &mut Extent,
    piece: &[u8],
    is_last: bool,
) -> Result<(), Fault> {
    if !is_last {
        log.append(tail, to, &(piece.len() as u32).to_le_bytes())?;
    }
    log.append(tail, to, piece)
}

/// The packed length of the piece at the front of an extent.
fn next_length(log: &Log, from: &mut Extent, is_last: bool) -> Result<usize, Fault> {
    let mut length = from.length.to_le_bytes();
    if !is_last {
        log.read(from, &mut length)?;
    }
    let length = u32::from_le_bytes(length) as usize;
    if length <= PIECE { Ok(length) } else { Err(log.file.changed().into()) }
}

/// For each piece of a string of this length, whether it is the last.
pub fn pieces(length: u32) -> impl Iterator<Item = bool> {
    (0..(length as usize).div_ceil(PIECE)).rev().map(|left| left == 0)
}

impl Tools {
    pub fn new(method: Method) -> Self {
        let longest =
            lz4_flex::block::get_maximum_output_size(PIECE).max(squeeze::buffer_for(PIECE));
        Self {
            tails: [false, true].map(Tail::new),
            method,
            buffer: vec![0; 1 + longest],
            uncounted: 0,
            traffic: Traffic::default(),
        }
    }

    /// Appends a string to the log.
    pub fn pack(&mut self, log: &Log, is_cold: bool, bytes: &[u8]) -> Result<Packed, Fault> {
        let start = Instant::now();
        let mut packed = Packed { length: bytes.len() as u32, extent: Extent::default() };
        let tail = &mut self.tails[usize::from(is_cold)];
        for (piece, is_last) in bytes.chunks(PIECE).zip(pieces(packed.length)) {
            let piece = compress(self.method, piece, &mut self.buffer);
            append_piece(log, tail, &mut packed.extent, piece, is_last)?;
        }
        self.traffic.out[usize::from(is_cold)].count(packed, start);
        Ok(packed)
    }

    /// Fills `into`, which has the string's length.
    pub fn unpack(
        &mut self,
        log: &Log,
        is_cold: bool,
        packed: Packed,
        into: &mut [u8],
    ) -> Result<(), Fault> {
        let start = Instant::now();
        let mut left = packed.extent;
        for (piece, is_last) in into.chunks_mut(PIECE).zip(pieces(packed.length)) {
            let length = next_length(log, &mut left, is_last)?;
            if length == piece.len() {
                log.read(&mut left, piece)?;
                continue;
            }
            log.read(&mut left, &mut self.buffer[..length])?;
            if !decompress(&self.buffer, length, piece) {
                return Err(log.file.changed().into());
            }
        }
        self.traffic.back[usize::from(is_cold)].count(packed, start);
        Ok(())
    }

    /// The packed form of one piece of a string.
    pub fn compress<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        compress(self.method, piece, &mut self.buffer)
    }

    /// Takes the piece at the front of an extent, still packed.
    pub fn read_piece(
        &mut self,
        log: &Log,
        from: &mut Extent,
        is_last: bool,
    ) -> Result<&[u8], Fault> {
        let piece = &mut self.buffer[..next_length(log, from, is_last)?];
        log.read(from, piece)?;
        Ok(piece)
    }

    /// Appends a piece that is packed already.
    pub fn append_piece(
        &mut self,
        log: &Log,
        is_cold: bool,
        to: &mut Extent,
        piece: &[u8],
        is_last: bool,
    ) -> Result<(), Fault> {
        append_piece(log, &mut self.tails[usize::from(is_cold)], to, piece, is_last)
    }

    /// Moves an extent to the end of the log.
    pub fn relocate(&mut self, log: &Log, is_cold: bool, extent: &mut Extent) -> Result<(), Fault> {
        let mut left = *extent;
        let mut moved = Extent::default();
        while left.length > 0 {
            let bytes = &mut self.buffer[..PIECE.min(left.length as usize)];
            log.read(&mut left, bytes)?;
            log.append(&mut self.tails[usize::from(is_cold)], &mut moved, bytes)?;
        }
        log.release(std::mem::replace(extent, moved));
        Ok(())
    }
}
