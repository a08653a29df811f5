//! The state of the tables' folder: what is built, what is being built, and what has been left over.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::product::last_file;
use super::settings::Settings;
use crate::store::{self, CheckedFile, Content, Lock};
use crate::{Error, Material, Metric};

const CHECKPOINT: &str = "checkpoint";
const CLAIM: &str = "lock";

/// What a folder has under the name of one of a table's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Missing,
    Decayed,
    There,
}

/// Opens one of a table's files. One that cannot be opened although it has not decayed is an error,
/// not a gap: it may be the work of a newer version.
pub fn glance(
    settings: &Settings<'_>,
    material: Material,
    content: Content,
) -> Result<State, Error> {
    // One for all tables would keep each of them open, in memory that no budget has counted.
    match settings.tables()?.file(material, content) {
        Ok(_) => Ok(State::There),
        Err(Error::MissingTable { .. }) => Ok(State::Missing),
        Err(error) => {
            has_decayed(settings, material, content).then_some(State::Decayed).ok_or(error)
        }
    }
}

/// As [`glance`], and checks every page.
pub fn inspect(
    settings: &Settings<'_>,
    material: Material,
    content: Content,
) -> Result<State, Error> {
    if has_decayed(settings, material, content) {
        Ok(State::Decayed)
    } else {
        glance(settings, material, content)
    }
}

fn has_decayed(settings: &Settings<'_>, material: Material, content: Content) -> bool {
    CheckedFile::has_decayed(&settings.path(material, content))
}

/// Where a table's checkpoint is kept.
pub fn checkpoint_path(
    settings: &Settings<'_>,
    material: Material,
    metric: Option<Metric>,
) -> PathBuf {
    let content = last_file(metric);
    settings.path(material, content).with_extension(format!("{}.{CHECKPOINT}", content.extension()))
}

/// The lock file of the job that ends by writing this file.
fn claim_path(last: &Path) -> PathBuf {
    let name = last.file_name().unwrap_or_default().display();
    last.with_file_name(format!(".{name}.{CLAIM}"))
}

/// Keeps other processes from building the same table, and calls `on_waiting` if one is at it.
/// This only saves work, since they would write the same bytes; so a file system without locks
/// does no harm.
pub fn claim(
    settings: &Settings<'_>,
    material: Material,
    metric: Option<Metric>,
    on_waiting: impl FnOnce(),
) -> Result<Lock, Error> {
    let dir = &settings.dir;
    fs::create_dir_all(dir).map_err(Error::io("create the folder", dir))?;
    let path = claim_path(&settings.path(material, last_file(metric)));
    let mut on_waiting = Some(on_waiting);
    // It looks again and again, since a wait for the lock itself could not be cancelled.
    loop {
        if let Some(lock) = Lock::try_take(&path).map_err(Error::io("write in", dir))? {
            return Ok(lock);
        }
        if settings.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error::Cancelled);
        }
        if let Some(tell) = on_waiting.take() {
            tell();
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Removes what dead runs have left: unfinished files, claims, and the checkpoints of tables that
/// are finished. Other checkpoints stay, for a run to go on from.
pub fn tidy(dir: &Path) {
    store::sweep(dir);
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let Ok(name) = entry.file_name().into_string() else { continue };
        let Some((table, kind @ (CHECKPOINT | CLAIM))) = name.rsplit_once('.') else { continue };
        let last = dir.join(table.trim_start_matches('.'));
        if store::table_named(&last).is_none() {
            continue;
        }
        // Letting go of the claim removes it.
        if let Ok(Some(_claim)) = Lock::try_take(&claim_path(&last))
            && kind == CHECKPOINT
            && last.exists()
            && !CheckedFile::has_decayed(&last)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
