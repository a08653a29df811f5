//! Table files on disk: opening them, checking their pages, and replacing them whole.

mod atomic;
mod file;
mod handles;
mod pack;
mod read;
mod summary;

use std::path::{Path, PathBuf};

pub use atomic::write_atomically;
pub use canju_core::xiangqi::table::Content;
pub use file::{CheckedFile, Place, check_pages, reseal};
pub(crate) use handles::read_at;
pub(crate) use pack::{PackFile, is_pack};
pub(crate) use read::OpenTable;
pub use read::{DistanceTable, ResultsTable};
pub use summary::Summary;

use crate::Material;

/// The file in which a folder keeps a table, such as `KRCKR.wdl`.
pub fn path(dir: &Path, material: Material, content: Content) -> PathBuf {
    dir.join(format!("{material}.{}", content.extension()))
}
