//! Streaming solved values into files, so that no table is in memory twice.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use canju_core::bearoff::file::{Contents, FAN, PAIR_BYTES};
use canju_core::bearoff::gnubg::{self, Form};
use canju_core::bearoff::pass::{Exact, Moments, Value};
use canju_core::bearoff::record::{self, Packer};
use canju_core::file::page::{self, PAYLOAD};
use canju_core::file::writer::Draft;
use canju_core::file::{PAGE_SIZE, Page};
use rayon::prelude::*;

use super::one_sided::{self, Stage};
use super::work::Meter;
use super::{Goal, Shape, two_sided};

/// Encodes the indexes in chunks on every thread, and hands the chunks to `each` in order.
fn in_chunks<T: Send + Default>(
    indexes: Range<u32>,
    encode: impl Fn(Range<u32>, &mut T) + Sync,
    mut each: impl FnMut(&mut T) -> io::Result<()>,
) -> io::Result<()> {
    const CHUNK: usize = 8192;
    let starts: Vec<u32> = indexes.clone().step_by(CHUNK).collect();
    let mut chunks: Vec<T> = (0..2 * rayon::current_num_threads()).map(|_| T::default()).collect();
    starts.chunks(chunks.len()).try_for_each(|starts| {
        let jobs = chunks.par_iter_mut().zip(starts);
        jobs.for_each(|(chunk, &start)| {
            encode(start..indexes.end.min(start + CHUNK as u32), chunk)
        });
        chunks[..starts.len()].iter_mut().try_for_each(&mut each)
    })
}

/// A value that GNU Backgammon's files can hold.
pub(super) trait GnubgValue: Value {
    /// Appends the value to a position's entry, and its run, if the form has them, to `runs`.
    fn append(&self, form: Form, entries: &mut Vec<u8>, runs: &mut Vec<u8>);
}

impl GnubgValue for Exact {
    #[inline]
    fn append(&self, form: Form, entries: &mut Vec<u8>, runs: &mut Vec<u8>) {
        let (weights, into) = if form == Form::Compressed {
            let (fields, run) = gnubg::run(&self.0);
            entries.extend_from_slice(&fields);
            (run, runs)
        } else {
            (&self.0.weights()[..], entries)
        };
        if cfg!(target_endian = "little") {
            into.extend_from_slice(bytemuck::cast_slice(weights));
        } else {
            into.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        }
    }
}

impl GnubgValue for Moments {
    fn append(&self, _: Form, entries: &mut Vec<u8>, _: &mut Vec<u8>) {
        entries.extend([self.mean, self.deviation].into_iter().flat_map(f32::to_le_bytes));
    }
}

/// Writes a one-sided table in one of GNU Backgammon's forms.
pub(super) fn gnubg<V: GnubgValue>(
    file: &mut File,
    table: &gnubg::Contents,
    progress: &Meter<'_>,
) -> io::Result<()> {
    let gnubg::Contents { shape, form, stride } = *table;
    let goal = table.numbering();
    let mut gammons = None::<Stage<V>>;
    if shape.goals().len() == 2 {
        one_sided::solve(&shape, Goal::Gammon, progress, |stage| {
            progress.add(stage.indexes.len());
            gammons = Some(stage);
            Ok(())
        })?;
    }
    file.write_all(&table.header())?;
    let mut next_entry = gnubg::HEADER as u64;
    let mut run_bytes = 0;
    one_sided::solve::<V>(&shape, goal, progress, |stage| {
        let encode = |indexes, (entries, runs): &mut (Vec<u8>, Vec<u8>)| {
            (_, _) = (entries.clear(), runs.clear());
            for side in shape.sides(goal, indexes) {
                if form == Form::Compressed {
                    entries.extend_from_slice(&(runs.len() as u32 / 2).to_le_bytes());
                }
                stage.value(&side).append(form, entries, runs);
                if let Some(gammons) = &gammons {
                    let value =
                        if side.can_lose_gammon() { gammons.value(&side) } else { &V::DONE };
                    value.append(form, entries, runs);
                }
            }
        };
        in_chunks(stage.indexes.clone(), encode, |(entries, runs)| {
            if form == Form::Compressed {
                // Each chunk has counted its runs' starts from its own.
                for entry in entries.chunks_exact_mut(stride) {
                    let start = page::u32_at(entry, 0) + (run_bytes / 2) as u32;
                    page::put(entry, 0, start.to_le_bytes());
                }
                file.seek(SeekFrom::Start(table.fixed_bytes() + run_bytes))?;
                file.write_all(runs)?;
                file.seek(SeekFrom::Start(next_entry))?;
            }
            (next_entry, run_bytes) =
                (next_entry + entries.len() as u64, run_bytes + runs.len() as u64);
            progress.add(entries.len() / stride);
            file.write_all(entries)
        })
    })
}

/// Writes a two-sided table in GNU Backgammon's form.
pub(super) fn gnubg_pairs(
    file: &mut File,
    table: &gnubg::Contents,
    progress: &Meter<'_>,
) -> io::Result<()> {
    file.write_all(&table.header())?;
    two_sided::solve(&table.shape, progress, &mut |records| file.write_all(records))
}

/// Writes a one-sided table in canju's format.
pub(super) fn paged_distributions(
    file: &mut File,
    shape: &Shape,
    progress: &Meter<'_>,
) -> io::Result<()> {
    let mut pages = PagedFile::new(file)?;
    let mut data_pages = [0; 2];
    for (&goal, data_pages) in shape.goals().iter().zip(&mut data_pages) {
        let mut packer = Packer::EMPTY;
        let mut keys = vec![0];
        let mut index = 0_u32;
        one_sided::solve::<Exact>(shape, goal, progress, |stage| {
            let encode = |indexes, bytes: &mut Vec<u8>| {
                bytes.clear();
                let mut scratch = [0; record::LONGEST];
                for side in shape.sides(goal, indexes) {
                    let length = record::encode(&stage.value(&side).0, &mut scratch);
                    bytes.extend_from_slice(&scratch[..length]);
                }
            };
            in_chunks(stage.indexes.clone(), encode, |bytes| {
                let mut rest = &bytes[..];
                let first = index;
                while let Some((record, after)) = record::split(rest) {
                    while !packer.push(record) {
                        pages.push(&std::mem::replace(&mut packer, Packer::EMPTY).page)?;
                        keys.push(index);
                    }
                    (rest, index) = (after, index + 1);
                }
                progress.add((index - first) as usize);
                Ok(())
            })
        })?;
        pages.push(&packer.page)?;
        *data_pages = keys.len() as u32;
        while keys.len() > 1 {
            for children in keys.chunks(FAN as usize) {
                let mut page = [u8::MAX; PAGE_SIZE];
                let places = page.as_chunks_mut().0.iter_mut();
                places.zip(children).for_each(|(place, key)| *place = key.to_le_bytes());
                pages.push(&page)?;
            }
            keys = keys.into_iter().step_by(FAN as usize).collect();
        }
    }
    pages.finish(&Contents { shape: *shape, data_pages })
}

/// Writes a two-sided table in canju's format.
pub(super) fn paged_pairs(file: &mut File, shape: &Shape, progress: &Meter<'_>) -> io::Result<()> {
    let mut pages = PagedFile::new(file)?;
    let (mut page, mut used) = ([0; PAGE_SIZE], 0);
    two_sided::solve(shape, progress, &mut |mut records| {
        while !records.is_empty() {
            used += records.read(&mut page[used..PAIR_BYTES])?;
            if used == PAIR_BYTES {
                pages.push(&page)?;
                used = 0;
            }
        }
        Ok(())
    })?;
    if used > 0 {
        page[used..].fill(0);
        pages.push(&page)?;
    }
    pages.finish(&Contents { shape: *shape, data_pages: [0; 2] })
}

/// Writes pages as they come. Their checksums depend on the whole file, so those follow at the end.
pub(super) struct PagedFile<'f> {
    file: BufWriter<&'f mut File>,
    crcs: Vec<u32>,
}

impl<'f> PagedFile<'f> {
    const BATCH: usize = 512;

    pub(super) fn new(file: &'f mut File) -> io::Result<Self> {
        let mut file = BufWriter::with_capacity(Self::BATCH * PAGE_SIZE, file);
        file.write_all(&[0; PAGE_SIZE])?;
        Ok(Self { file, crcs: Vec::new() })
    }

    pub(super) fn push(&mut self, page: &Page) -> io::Result<()> {
        self.crcs.push(crc32fast::hash(&page[..PAYLOAD]));
        self.file.write_all(page)
    }

    fn finish(self, table: &Contents) -> io::Result<()> {
        if u32::try_from(table.pages()).is_err() {
            return Err(io::Error::other("the format holds at most 2 TiB"));
        }
        self.finish_with(table.to_page(0))
    }

    /// Finishes the file with this first page, which lacks only its seal and its checksum.
    pub(super) fn finish_with(self, first: Page) -> io::Result<()> {
        let file = self.file.into_inner()?;
        let mut draft = Draft::new(first, crc32fast::hash);
        self.crcs.iter().for_each(|&crc| draft.add(crc));
        let (first, mut writer) = draft.seal();
        file.rewind()?;
        file.write_all(&first)?;

        let mut pages = vec![[0; PAGE_SIZE]; Self::BATCH];
        for crcs in self.crcs.chunks(Self::BATCH) {
            let pages = &mut pages[..crcs.len()];
            file.read_exact(pages.as_flattened_mut())?;
            pages.iter_mut().zip(crcs).for_each(|(page, &crc)| writer.finish(page, crc));
            file.seek_relative(-(size_of_val(pages) as i64))?;
            file.write_all(pages.as_flattened())?;
        }
        Ok(())
    }
}
