//! Captures that wait for their iteration. They can outweigh the planes, so they wait on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use canju_core::xiangqi::old_solve::{Entry, Iteration};
use rayon::prelude::*;

use crate::Error;

/// The entries that are read or written at a time.
const CHUNK: usize = 2048;

#[derive(Default)]
struct Bucket {
    /// Where its full chunks are in the file.
    chunks: Vec<u64>,
    rest: Vec<Entry>,
}

#[derive(Default)]
struct Store {
    buckets: Vec<Bucket>,
    /// It has no name, so the system removes it however the process ends.
    file: Option<File>,
    length: u64,
}

/// Entries by iteration.
pub struct Spool {
    dir: PathBuf,
    store: Mutex<Store>,
}

/// Entries by iteration, as one thread finds them.
#[derive(Default)]
pub struct Batch(Vec<Vec<Entry>>);

impl Batch {
    #[inline]
    pub fn push(&mut self, iteration: Iteration, entry: Entry) {
        let iteration = usize::from(iteration);
        if self.0.len() <= iteration {
            self.0.resize_with(iteration + 1, Vec::new);
        }
        self.0[iteration].push(entry);
    }
}

impl Store {
    fn add(&mut self, dir: &Path, iteration: usize, mut entries: &[Entry]) -> io::Result<()> {
        if self.buckets.len() <= iteration {
            self.buckets.resize_with(iteration + 1, Bucket::default);
        }
        let bucket = &mut self.buckets[iteration];
        while let Some((head, tail)) = entries.split_at_checked(CHUNK - bucket.rest.len()) {
            bucket.rest.extend_from_slice(head);
            let file = match &mut self.file {
                Some(file) => file,
                none => none.insert(tempfile::tempfile_in(dir)?),
            };
            file.write_all(bucket.rest.as_flattened())?;
            bucket.chunks.push(self.length);
            bucket.rest.clear();
            self.length += (CHUNK * size_of::<Entry>()) as u64;
            entries = tail;
        }
        bucket.rest.extend_from_slice(entries);
        Ok(())
    }

    fn read(&mut self, offset: u64, entries: &mut [Entry]) -> io::Result<()> {
        let file = self.file.as_mut().ok_or(io::ErrorKind::NotFound)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(entries.as_flattened_mut())
    }
}

impl Spool {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), store: Mutex::default() }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes over a batch's entries, and leaves it empty. All adding comes before any draining.
    pub fn add(&self, batch: &mut Batch) -> Result<(), Error> {
        let mut store = self.store();
        for (iteration, entries) in
            batch.0.iter_mut().enumerate().filter(|(_, entries)| !entries.is_empty())
        {
            store
                .add(&self.dir, iteration, entries)
                .map_err(Error::io("write a temporary file in", &self.dir))?;
            entries.clear();
        }
        Ok(())
    }

    /// The last iteration that has, or had, entries.
    pub fn last(&self) -> usize {
        self.store().buckets.len().saturating_sub(1)
    }

    /// Hands an iteration's entries to `enter`, on all threads.
    pub fn drain(
        &self,
        iteration: Iteration,
        enter: impl Fn(&[Entry]) + Sync,
    ) -> Result<(), Error> {
        let bucket = self.store().buckets.get_mut(usize::from(iteration)).map(std::mem::take);
        let Bucket { chunks, rest } = bucket.unwrap_or_default();
        enter(&rest);
        let enter_chunk = |entries: &mut Vec<Entry>, &offset| {
            self.store().read(offset, entries)?;
            enter(entries);
            Ok(())
        };
        (chunks.par_iter().try_for_each_init(|| vec![Entry::default(); CHUNK], enter_chunk))
            .map_err(Error::io("read a temporary file in", &self.dir))
    }
}
