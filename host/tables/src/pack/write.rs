//! Writing a pack.

use std::io::Write;

use canju_core::file::PAGE_SIZE;
use canju_core::pack::{Catalogue, Item, Member};

use crate::store::CheckedFile;
use crate::{Metric, Rules};

/// An [`Error`](crate::Error) of a table, or an `io::Error` of the output.
pub(super) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The bytes of a pack of so many members, which take `bytes` together.
pub(super) fn size(members: usize, bytes: u64) -> u64 {
    u64::from(Catalogue::pages(members as u32)) * PAGE_SIZE as u64 + bytes
}

/// Writes the catalogue and then the files. Every page is checked as it is copied.
pub(super) fn write(
    out: &mut dyn Write,
    mut files: Vec<(Item, &CheckedFile)>,
    metric: Option<Metric>,
    rules: Rules,
    wins: bool,
) -> Result<(), Failure> {
    files.sort_by_key(|(item, _)| item.key());
    let mut next = Catalogue::pages(files.len() as u32);
    let mut pages = vec![[0; PAGE_SIZE]; next as usize];
    let mut members = Vec::new();
    for (item, file) in &files {
        members.push(Member::new(*item, next, file.header()));
        next = next.checked_add(file.header().pages).ok_or("a pack holds at most 2 TiB")?;
    }
    Catalogue::write(&members, metric, rules, wins, &mut pages, crc32fast::hash);
    out.write_all(pages.as_flattened())?;

    const BATCH: u32 = 256;
    for (_, file) in files {
        for first in (0..file.header().pages).step_by(BATCH as usize) {
            pages.resize(BATCH.min(file.header().pages - first) as usize, [0; PAGE_SIZE]);
            file.read(first, &mut pages).map_err(|failure| file.blame(failure))?;
            out.write_all(pages.as_flattened())?;
        }
    }
    Ok(())
}
