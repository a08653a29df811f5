//! Checkpoints: an unfinished table, saved between two iterations.
//!
//! A checkpoint is scratch work. It copies the solver's memory, so only a build with the same
//! stamp can use it, and any other starts the table afresh.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use canju_core::xiangqi::index::{Layout, Slot};
use canju_core::xiangqi::old_solve::{Advice, Sizes};
use memmap2::MmapMut;

use super::Run;
use super::memory::Memory;
use super::run::Findings;
use crate::store::write_atomically;
use crate::{Error, Metric, Move, Square};

/// Raise this when the solver's memory or this file changes its meaning.
const REVISION: u32 = 1;

/// Memory is saved in pieces of this size, and those that are all zero are left out.
const PIECE: usize = 1 << 16;

/// What is kept of one colour's run.
pub struct Finished {
    pub distances: Vec<u8>,
    pub results: MmapMut,
}

pub struct Checkpoint<'a> {
    path: PathBuf,
    layout: &'a Layout,
    stamp: String,
}

/// The rest of a checkpoint: the run that was under way.
pub struct Unfinished<'a> {
    path: &'a Path,
    layout: &'a Layout,
    input: Input,
}

struct Output<'a>(BufWriter<&'a mut File>, crc32fast::Hasher);

impl Output<'_> {
    fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.1.update(bytes);
        self.0.write_all(bytes)
    }

    fn numbers(&mut self, numbers: &[u64]) -> io::Result<()> {
        self.bytes(&(numbers.len() as u64).to_ne_bytes())?;
        self.bytes(bytemuck::cast_slice(numbers))
    }

    fn memory(&mut self, memory: &[u8]) -> io::Result<()> {
        memory.chunks(PIECE).try_for_each(|piece| {
            let used = piece.iter().fold(0, |any, byte| any | byte) != 0;
            self.bytes(&[used.into()])?;
            self.bytes(if used { piece } else { &[] })
        })
    }
}

struct Input(BufReader<File>);

impl Input {
    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }

    fn numbers(&mut self) -> io::Result<Vec<u64>> {
        (0..u64::from_ne_bytes(self.array()?))
            .map(|_| self.array().map(u64::from_ne_bytes))
            .collect()
    }

    fn bytes(&mut self, len: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&mut self.0).take(len).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Fills memory that is all zero.
    fn memory(&mut self, memory: &mut [u8]) -> io::Result<()> {
        memory.chunks_mut(PIECE).try_for_each(|piece| match self.array()? {
            [0] => Ok(()),
            _ => self.0.read_exact(piece),
        })
    }

    /// Checks the checksum at the end against all that precedes it, and goes back to the start.
    fn check(&mut self) -> io::Result<()> {
        let mut left = self.0.get_ref().metadata()?.len().saturating_sub(4);
        let (mut crc, mut buffer) = (crc32fast::Hasher::new(), vec![0; PIECE]);
        while left > 0 {
            let piece = &mut buffer[..left.min(PIECE as u64) as usize];
            self.0.read_exact(piece)?;
            crc.update(piece);
            left -= piece.len() as u64;
        }
        if self.array()? == crc.finalize().to_ne_bytes() {
            self.0.rewind()
        } else {
            Err(unusable())
        }
    }

    fn findings(&mut self) -> io::Result<Findings> {
        let mut findings = Findings::default();
        findings.summary.by_plies = self.numbers()?;
        findings.iterations =
            (findings.summary.by_plies.len() / 2).try_into().map_err(|_| unusable())?;
        findings.summary.longest = self.numbers()?.pop().map(Slot);
        let square = |number: u64| Square::from_index(number as usize).ok_or_else(unusable);
        for &[slot, mirrored, from, to] in self.numbers()?.as_chunks().0 {
            findings.advice.push(Advice {
                slot: Slot(slot),
                mirrored: mirrored != 0,
                mv: Move { from: square(from)?, to: square(to)? },
            });
        }
        Ok(findings)
    }
}

fn unusable() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

impl<'a> Checkpoint<'a> {
    pub fn new(dir: &Path, layout: &'a Layout, metric: Metric) -> Self {
        let name = format!("{}.{metric}.checkpoint", layout.material());
        let version = env!("CARGO_PKG_VERSION");
        let stamp = format!("canju {version} {name} {REVISION} {}\n", Sizes::of(layout).work);
        Self { path: dir.join(name), layout, stamp }
    }

    pub fn save(&self, finished: &[Finished], run: &mut Run<'_>) -> Result<(), Error> {
        let (Findings { summary, advice, .. }, memory) = run.state();
        let numbers = |&Advice { slot, mirrored, mv }: &Advice| {
            [slot.0, mirrored.into(), mv.from.index() as u64, mv.to.index() as u64]
        };
        write_atomically(&self.path, |file| {
            let mut out = Output(BufWriter::new(file), crc32fast::Hasher::new());
            out.bytes(self.stamp.as_bytes())?;
            out.numbers(&Vec::from_iter(finished.iter().map(|run| run.distances.len() as u64)))?;
            for run in finished {
                out.bytes(&run.distances)?;
                out.memory(&run.results)?;
            }
            out.numbers(&summary.by_plies)?;
            out.numbers(summary.longest.map(|slot| slot.0).as_slice())?;
            out.numbers(&Vec::from_iter(advice.iter().flat_map(numbers)))?;
            out.memory(&memory.results)?;
            out.memory(&memory.work)?;
            let Output(mut file, crc) = out;
            file.write_all(&crc.finalize().to_ne_bytes())?;
            file.flush()
        })
    }

    /// The finished runs and the one under way; `None` if nothing was saved.
    pub fn open(&self) -> io::Result<Option<(Vec<Finished>, Unfinished<'_>)>> {
        let mut input = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => Input(BufReader::new(opened?)),
        };
        input.check()?;
        if input.bytes(self.stamp.len() as u64)? != self.stamp.as_bytes() {
            return Err(unusable());
        }
        let mut finished = Vec::new();
        for len in input.numbers()?.into_iter().take(1) {
            let distances = input.bytes(len)?;
            let mut results = Memory::for_results(self.layout).map_err(io::Error::other)?;
            input.memory(&mut results)?;
            finished.push(Finished { distances, results });
        }
        Ok(Some((finished, Unfinished { path: &self.path, layout: self.layout, input })))
    }

    pub fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Unfinished<'_> {
    /// Puts the saved state into a run that has just been set up, and so has its captures.
    pub fn restore(mut self, run: &mut Run<'_>) -> Result<(), Error> {
        let (findings, memory) = run.state();
        *memory = Memory::new(self.layout)?;
        let mut read = || {
            *findings = self.input.findings()?;
            self.input.memory(&mut memory.results)?;
            self.input.memory(&mut memory.work)
        };
        read().map_err(Error::io("read", self.path))
    }
}
