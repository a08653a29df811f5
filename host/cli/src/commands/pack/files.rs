//! The files that a pack goes into.

use std::fs;
use std::path::{Path, PathBuf};

use canju_tables::pack::Packer;
use canju_tables::store::{LaterParts, Splitter, is_later_part, part_count, part_path};

use crate::commands::common::Failure;
use crate::commands::target::{Guard, Target};

/// FAT32 counts a file's bytes in 32 bits.
pub const LARGEST_ON_A_CARD: u64 = u32::MAX as u64;

/// Their names have two digits.
const MOST_FILES: u64 = 100;

/// Writes a pack to `first`, which is at `path`, and to as many later parts as it needs. It gives
/// the paths of all.
pub fn write(
    packer: &Packer,
    (first, path): (Target, &Path),
    mut guard: Guard,
    part_size: u64,
) -> Result<Vec<PathBuf>, Failure> {
    let is_file = matches!(first, Target::File(_) | Target::New(_));
    let part_size = if is_file { part_size } else { packer.size() };
    let count = part_count(packer.size(), part_size);
    if count > MOST_FILES {
        return Err(format!(
            "that would be {count} files, and {MOST_FILES} are the most: give a larger --part-size"
        )
        .into());
    }
    let older = Vec::from_iter(LaterParts::of(path).paths().map(Path::to_owned));
    let (mut paths, mut targets) = (vec![path.to_owned()], vec![first]);
    for part in (1..count as usize).map(|number| part_path(path, number)) {
        // Any other file of that name may be a part of a pack that has been renamed.
        guard = guard.renewing(if older.contains(&part) { is_later_part } else { |_| false });
        targets.push(guard.target(&part)?);
        paths.push(part);
    }
    Target::write_together(&targets, |files| packer.write(&mut Splitter::new(files, part_size)))?;
    for spare in older.iter().filter(|part| is_file && !paths.contains(part)) {
        // It is harmless if it stays, since its label fits no pack now.
        let _ = fs::remove_file(spare);
    }
    Ok(paths)
}
