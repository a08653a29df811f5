//! Compressing strings into the log, and getting them back.
//!
//! A string is packed in *pieces*, so that the buffers stay small. In the log, each piece but the
//! last follows its packed length. A piece that did not shrink is kept as it is.

use std::fmt;
use std::time::{Duration, Instant};

use indicatif::BinaryBytes;
use lz4_flex::block;

use super::Fault;
use super::index::Packed;
use super::log::{Extent, Log, Tail};

/// The unpacked bytes of each piece but a string's last.
pub const PIECE: usize = 128 << 10;
/// Compressing fewer bytes than this is not worth setting up.
const LEAST_COMPRESSED: usize = 512;

/// The bytes that went one way between the two forms.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    strings: u64,
    unpacked: u64,
    packed: u64,
    time: Duration,
}

impl Flow {
    fn add(&mut self, other: Self) {
        self.strings += other.strings;
        self.unpacked += other.unpacked;
        self.packed += other.packed;
        self.time += other.time;
    }

    fn count(&mut self, string: Packed, start: Instant) {
        let (unpacked, packed) = (string.length.into(), string.extent.length.into());
        self.add(Self { strings: 1, unpacked, packed, time: start.elapsed() });
    }
}

impl fmt::Display for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [unpacked, packed] = [self.unpacked, self.packed].map(BinaryBytes);
        let seconds = self.time.as_secs_f64();
        write!(f, "{} strings, {unpacked} ({packed} packed), {seconds:.3} s", self.strings)
    }
}

/// What has been paged, each for the warm and for the cold shelves.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    out: [Flow; 2],
    back: [Flow; 2],
}

impl Traffic {
    pub fn merge(mut self, other: Self) -> Self {
        for kind in 0..2 {
            self.out[kind].add(other.out[kind]);
            self.back[kind].add(other.back[kind]);
        }
        self
    }
}

impl fmt::Display for Traffic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { out: [warm_out, cold_out], back: [warm_back, cold_back] } = self;
        write!(f, "warm out: {warm_out}\n  warm in:  {warm_back}\n")?;
        write!(f, "  cold out: {cold_out}\n  cold in:  {cold_back}")
    }
}

/// One thread's means of packing.
pub struct Tools {
    /// For warm and for cold strings, which die at different times.
    tails: [Tail; 2],
    buffer: Vec<u8>,
    /// The bytes of small strings that this thread has not yet added to the shared count.
    pub uncounted: i64,
    pub traffic: Traffic,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tails: [false, true].map(Tail::new),
            buffer: vec![0; block::get_maximum_output_size(PIECE)],
            uncounted: 0,
            traffic: Traffic::default(),
        }
    }
}

/// The packed form of a piece.
fn compress<'a>(piece: &'a [u8], buffer: &'a mut [u8]) -> &'a [u8] {
    if piece.len() < LEAST_COMPRESSED {
        return piece;
    }
    match block::compress_into(piece, buffer) {
        Ok(length) if length < piece.len() => &buffer[..length],
        _ => piece,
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
    /// Appends a string to the log.
    pub fn pack(&mut self, log: &Log, is_cold: bool, bytes: &[u8]) -> Result<Packed, Fault> {
        let start = Instant::now();
        let mut packed = Packed { length: bytes.len() as u32, extent: Extent::default() };
        let tail = &mut self.tails[usize::from(is_cold)];
        for (piece, is_last) in bytes.chunks(PIECE).zip(pieces(packed.length)) {
            append_piece(log, tail, &mut packed.extent, compress(piece, &mut self.buffer), is_last)?;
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
            if block::decompress_into(&self.buffer[..length], piece).ok() != Some(piece.len()) {
                return Err(log.file.changed().into());
            }
        }
        self.traffic.back[usize::from(is_cold)].count(packed, start);
        Ok(())
    }

    /// The packed form of one piece of a string.
    pub fn compress<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        compress(piece, &mut self.buffer)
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
