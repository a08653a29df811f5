//! Writing all shelves to a stream, and reading them back.
//!
//! Each string is its key, its length, and its packed pieces, each after its own length. A length
//! of 0 ends the stream. Strings that are packed already are only copied.

use std::io::{self, Read, Write};

use canju_core::xiangqi::work::Key;

use super::index::{Having, Packed};
use super::log::Extent;
use super::packing::{PIECE, pieces};
use super::{Fault, LONGEST, Shelves, Tools};

/// Whose fault it is that copying has stopped.
enum Failure {
    Stream(io::Error),
    Shelves(Fault),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Stream(error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Shelves(fault)
    }
}

/// An outcome with the stream's error inside.
fn nest(outcome: Result<(), Failure>) -> Result<io::Result<()>, Fault> {
    match outcome {
        Ok(()) => Ok(Ok(())),
        Err(Failure::Stream(error)) => Ok(Err(error)),
        Err(Failure::Shelves(fault)) => Err(fault),
    }
}

fn write_heading(out: &mut dyn Write, key: Key, length: u32) -> io::Result<()> {
    out.write_all(&key.0.to_le_bytes())?;
    out.write_all(&length.to_le_bytes())
}

fn write_piece(out: &mut dyn Write, piece: &[u8]) -> io::Result<()> {
    out.write_all(&(piece.len() as u32).to_le_bytes())?;
    out.write_all(piece)
}

fn read_array<const N: usize>(input: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn read_length(input: &mut dyn Read, most: usize) -> io::Result<u32> {
    let length = u32::from_le_bytes(read_array(input)?);
    if length as usize <= most { Ok(length) } else { Err(io::ErrorKind::InvalidData.into()) }
}

impl Shelves {
    pub fn save(&self, tools: &mut Tools, out: &mut dyn Write) -> Result<io::Result<()>, Fault> {
        nest(self.write_strings(tools, out))
    }

    pub fn restore(
        &mut self,
        tools: &mut Tools,
        input: &mut dyn Read,
    ) -> Result<io::Result<()>, Fault> {
        nest(self.read_strings(tools, input))
    }

    fn write_strings(&self, tools: &mut Tools, out: &mut dyn Write) -> Result<(), Failure> {
        for shelf in self.index.shelves() {
            for (block, mut locked) in self.index.walk(shelf, Having::Any) {
                let strings = &mut *locked;
                for (part, &mut Packed { length, mut extent }) in strings.packed.iter() {
                    write_heading(out, shelf.part(block, part), length)?;
                    for is_last in pieces(length) {
                        write_piece(out, tools.read_piece(&self.log, &mut extent, is_last)?)?;
                    }
                }
                for (part, string) in strings.unpacked.iter() {
                    let key = shelf.part(block, part);
                    if strings.packed.get(key).is_none() {
                        write_heading(out, key, string.bytes.get().len() as u32)?;
                        for piece in string.bytes.get().chunks(PIECE) {
                            write_piece(out, tools.compress(piece))?;
                        }
                    }
                }
            }
        }
        Ok(write_heading(out, Key(0), 0)?)
    }

    fn read_strings(&mut self, tools: &mut Tools, input: &mut dyn Read) -> Result<(), Failure> {
        let mut buffer = vec![0; PIECE];
        loop {
            let key = Key(u64::from_le_bytes(read_array(input)?));
            let length = read_length(input, LONGEST)?;
            if length == 0 {
                return Ok(());
            }
            let mut extent = Extent::default();
            for is_last in pieces(length) {
                let piece = &mut buffer[..read_length(input, PIECE)? as usize];
                input.read_exact(piece)?;
                tools.append_piece(
                    &self.log,
                    key.shelf().is_cold(),
                    &mut extent,
                    piece,
                    is_last,
                )?;
            }
            self.set_packed(&mut self.index.lock(key), key, Some(Packed { length, extent }));
        }
    }
}
