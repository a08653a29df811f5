//! Checkpoints: an unfinished table, saved between two of the solver's steps.
//!
//! A checkpoint is a stamp, a copy of the shelves, and a checksum of both. It is scratch work: only
//! a build with the same stamp can use it, and any other starts the table afresh.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use canju_core::xiangqi::solve::Solver;
use canju_core::xiangqi::work::Needs;

use super::Job;
use super::folder::checkpoint_path;
use super::settings::Settings;
use crate::Error;
use crate::store::write_atomically;
use crate::xiangqi::work::Workshop;

const BUFFER: usize = 64 << 10;

pub struct Checkpoint {
    path: PathBuf,
    stamp: String,
}

/// What came of looking for a checkpoint.
pub enum Found {
    Nothing,
    Unusable,
    Restored,
}

/// Passes bytes on, and keeps their checksum.
struct Summed<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Checkpoint {
    pub(super) fn new(settings: &Settings<'_>, job: &Job, needs: Needs) -> Self {
        let path = checkpoint_path(settings, job.material(), job.metric());
        let name = path.file_name().unwrap_or_default().display();
        let version = env!("CARGO_PKG_VERSION");
        // The shelves hold numbers as the machine does. The needs change with most changes to them.
        let machine = (cfg!(target_endian = "little"), usize::BITS);
        let shelves = Solver::SHELVES;
        let stamp = format!("canju {version} {name} {shelves:x} {machine:?} {needs:?}\n");
        Self { path, stamp }
    }

    /// Replaces the checkpoint. If that fails, the last one stays.
    pub fn save(&self, workshop: &mut Workshop<'_>) -> Result<(), Error> {
        write_atomically(&self.path, |file| {
            let mut out = BufWriter::with_capacity(BUFFER, Summed(file, crc32fast::Hasher::new()));
            out.write_all(self.stamp.as_bytes())?;
            workshop.save(&mut out)?;
            let Summed(file, checksum) = out.into_inner()?;
            file.write_all(&checksum.finalize().to_le_bytes())
        })
    }

    /// Fills a workshop's empty shelves. They stay empty unless the checkpoint is sound.
    pub fn restore(&self, workshop: &mut Workshop<'_>) -> Result<Found, Error> {
        let mut input = match File::open(&self.path) {
            Ok(file) => BufReader::with_capacity(BUFFER, file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Found::Nothing),
            Err(_) => return Ok(Found::Unusable),
        };
        if !self.is_sound(&mut input).unwrap_or(false) {
            return Ok(Found::Unusable);
        }
        workshop.restore(&mut input)?.map_err(Error::io("read", &self.path))?;
        Ok(Found::Restored)
    }

    /// Checks the stamp and the checksum, and goes to the start of the shelves.
    fn is_sound(&self, input: &mut BufReader<File>) -> io::Result<bool> {
        let mut stamp = vec![0; self.stamp.len()];
        input.read_exact(&mut stamp)?;
        if stamp != self.stamp.as_bytes() {
            return Ok(false);
        }
        let mut stored = [0; 4];
        let summed_length = input.get_ref().metadata()?.len().saturating_sub(stored.len() as u64);
        let mut summed = Summed(io::sink(), crc32fast::Hasher::new());
        input.rewind()?;
        io::copy(&mut input.take(summed_length), &mut summed)?;
        input.read_exact(&mut stored)?;
        input.seek(SeekFrom::Start(stamp.len() as u64))?;
        Ok(summed.1.finalize().to_le_bytes() == stored)
    }

    pub fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }
}
