//! A pack in several files. docs/pack.md gives their bytes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use canju_core::file::{Header, PAGE_SIZE, Page};
use canju_core::pack::{Label, starts_pack};

use super::handles::{Handle, read_at};
use super::start::start_of;

const SECTOR: u64 = PAGE_SIZE as u64;

/// Where a pack's part with this number lies: `CANJU.PAK` is followed by `CANJU.P01`.
pub fn part_path(pack: &Path, number: usize) -> PathBuf {
    let is_upper = pack.extension().is_some_and(|it| it != it.to_ascii_lowercase());
    pack.with_extension(format!("{}{number:02}", if is_upper { 'P' } else { 'p' }))
}

/// A plain file's first sector, and its length in bytes.
fn sector_and_length(path: &Path) -> Option<(Page, u64)> {
    let (file, start) = start_of(path).ok()?;
    Some((*start.first_chunk()?, file.metadata().ok()?.len()))
}

/// Whether a file is one of a pack's later parts.
pub fn is_later_part(path: &Path) -> bool {
    sector_and_length(path).is_some_and(|(first, _)| Label::parse(&first).is_some())
}

/// One of a pack's later files.
#[derive(Debug)]
struct Part {
    path: PathBuf,
    handle: Handle,
    /// The pack's byte that follows its label.
    start: u64,
}

/// The files that go on from a pack's first one.
#[derive(Debug, Default)]
pub struct LaterParts {
    parts: Vec<Part>,
    /// The bytes of the pack that all files hold together.
    end: u64,
    missing: Option<PathBuf>,
}

impl LaterParts {
    /// Those that lie beside a file, as far as they follow on. Only a pack has any.
    pub fn of(pack: &Path) -> Self {
        let mut found = Self::default();
        let Some((first, length)) = sector_and_length(pack).filter(|it| starts_pack(&it.0)) else {
            return found;
        };
        let Ok(header) = Header::parse(&first) else { return found };
        found.end = length;
        while found.end < header.bytes() && found.end.is_multiple_of(SECTOR) {
            let label = Label::new(&header, (found.end / SECTOR) as u32).to_page();
            let path = part_path(pack, found.parts.len() + 1);
            let Some((_, length)) =
                sector_and_length(&path).filter(|it| it.0 == label && it.1 > SECTOR)
            else {
                found.missing = Some(path);
                break;
            };
            found.parts.push(Part { path, handle: Handle::new(), start: found.end });
            found.end += length - SECTOR;
        }
        found
    }

    /// Their files.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.parts.iter().map(|part| &*part.path)
    }

    /// Where the next part would be, if the pack goes on beyond these.
    pub(super) fn missing(&self) -> Option<&Path> {
        self.missing.as_deref()
    }

    /// The pack's length with them, if there are any.
    pub(super) fn end(&self) -> Option<u64> {
        (!self.parts.is_empty()).then_some(self.end)
    }

    /// Fills as much of `into` as lies in them, and gives its start, which lies in the first file.
    pub(super) fn read<'a>(&self, offset: u64, mut into: &'a mut [u8]) -> io::Result<&'a mut [u8]> {
        for part in self.parts.iter().rev() {
            let before = part.start.saturating_sub(offset).min(into.len() as u64);
            let (earlier, own) = into.split_at_mut(before as usize);
            if !own.is_empty() {
                let file = part.handle.file(&part.path)?;
                read_at(&file, offset + before - part.start + SECTOR, own)?;
            }
            into = earlier;
        }
        Ok(into)
    }

    /// Closes them, so that the next read finds whatever has taken their names.
    pub(super) fn close(&self) {
        self.parts.iter().for_each(|part| part.handle.close());
    }
}

/// Spreads a pack over files, as it is written.
pub struct Splitter<W> {
    files: Vec<W>,
    /// The pack's bytes in the first file. Each later one has a sector less, for its label.
    part_size: u64,
    written: u64,
    header: Vec<u8>,
}

impl<W: Write> Splitter<W> {
    /// For as many `files` as [`part_count`] gives.
    pub fn new(files: Vec<W>, part_size: u64) -> Self {
        Self { files, part_size: whole_sectors(part_size), written: 0, header: Vec::new() }
    }

    fn label(&self) -> io::Result<Page> {
        let header = self.header.first_chunk().and_then(|first| Header::parse(first).ok());
        let header = header.ok_or_else(|| io::Error::other("it is not a pack"))?;
        Ok(Label::new(&header, (self.written / SECTOR) as u32).to_page())
    }
}

/// A part has room for its label and for something more.
fn whole_sectors(part_size: u64) -> u64 {
    (part_size / SECTOR).max(2) * SECTOR
}

/// How many files of at most `part_size` bytes a pack takes.
pub fn part_count(bytes: u64, part_size: u64) -> u64 {
    let part_size = whole_sectors(part_size);
    1 + bytes.saturating_sub(part_size).div_ceil(part_size - SECTOR)
}

impl<W: Write> Write for Splitter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let number = part_count(self.written + 1, self.part_size) - 1;
        let end = self.part_size + number * (self.part_size - SECTOR);
        let is_new_part = number > 0 && end - self.written == self.part_size - SECTOR;
        let label = (is_new_part && !bytes.is_empty()).then(|| self.label()).transpose()?;
        let bytes = &bytes[..(end - self.written).min(bytes.len() as u64) as usize];
        let file = self.files.get_mut(number as usize).ok_or(io::ErrorKind::WriteZero)?;
        label.iter().try_for_each(|label| file.write_all(label))?;
        file.write_all(bytes)?;
        self.header.extend(bytes.iter().take(PAGE_SIZE - self.header.len()));
        self.written += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.files.iter_mut().try_for_each(Write::flush)
    }
}

#[cfg(test)]
mod tests {
    use canju_core::file::{Game, writer};

    use super::*;

    /// A file that keeps only its first sector and its length.
    #[derive(Default)]
    struct Tally(Vec<u8>, u64);

    impl Write for Tally {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.extend(bytes.iter().take(PAGE_SIZE - self.0.len()));
            self.1 += bytes.len() as u64;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn nine_gibibytes_go_into_three_files_that_fat32_takes() {
        let mut pages = vec![[0; PAGE_SIZE]; 2048];
        pages[0] = Header::new(Game::PACK, 0, "").to_page();
        writer::seal_file(&mut pages, crc32fast::hash);
        let most = u64::from(u32::MAX);
        assert_eq!([most - 511, most - 510, 9 << 30].map(|it| part_count(it, most)), [1, 2, 3]);
        let mut splitter = Splitter::new(Vec::from(<[Tally; 3]>::default()), most);
        (0..9 << 10).for_each(|_| splitter.write_all(pages.as_flattened()).unwrap());
        let lengths = Vec::from_iter(splitter.files.iter().map(|file| file.1));
        assert_eq!(lengths, [most - 511, most - 511, (1 << 30) + 4 * SECTOR]);
        let first = |file: &Tally| Label::parse(file.0.first_chunk().unwrap()).map(|it| it.first);
        let firsts = Vec::from_iter(splitter.files.iter().map(first));
        assert_eq!(firsts, [None, Some((1 << 23) - 1), Some((1 << 24) - 3)]);
    }
}
