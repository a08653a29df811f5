//! Table files on disk: opening them, checking their pages, and replacing them whole.

mod atomic;
mod file;
mod handles;
mod lock;
mod pack;
mod partial;
mod read;
mod summary;

use std::path::{Path, PathBuf};

pub use atomic::write_atomically;
pub(crate) use atomic::{destination, folder_of};
pub use canju_core::xiangqi::table::Content;
pub use file::{CheckedFile, Place, check_pages, reseal};
pub(crate) use handles::read_at;
pub(crate) use lock::Lock;
pub(crate) use pack::{PackFile, is_pack};
pub(crate) use partial::{Partial, sweep};
pub(crate) use read::OpenTable;
pub use read::{DistanceTable, ResultsTable};
pub use summary::Summary;

use crate::Material;

/// The file in which a folder keeps a table, such as `KRCKR.wdl`.
pub fn path(dir: &Path, material: Material, content: Content) -> PathBuf {
    dir.join(format!("{material}.{}", content.extension()))
}

/// The table that a file is named as: the reverse of [`path`].
pub(crate) fn table_named(file: &Path) -> Option<(Material, Content)> {
    let material = file.file_stem()?.to_str()?.parse::<Material>().ok()?.canonical();
    let is_its_name = |&content: &Content| {
        file.file_name() == Some(path(Path::new(""), material, content).as_os_str())
    };
    let content = Content::ALL.into_iter().find(is_its_name)?;
    (!material.is_dead_draw()).then_some((material, content))
}
