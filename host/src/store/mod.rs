//! Table files: writing them, and reading them whole.
//!
//! Whole-table work runs on the current rayon pool, and the bytes never depend on its size. Rows
//! are in the index's order. A symmetric material stores only Black to move, and only Red's wins.

mod atomic;
mod cells;
mod file;
mod handles;
mod read;
mod sections;
mod summary;
mod write;

use std::path::{Path, PathBuf};

pub use atomic::write_atomically;
pub use canju_core::xiangqi::table::Content;
pub use file::{CheckedFile, Place, check_pages, reseal};
pub(crate) use handles::read_at;
pub(crate) use read::OpenTable;
pub use read::{DistanceTable, ResultsTable};
pub use summary::Summary;
pub use write::{encode_losses, encode_wins, write_distances, write_results};

use crate::Material;

/// The file in which a folder keeps a table, such as `KRCKR.wdl`.
pub fn path(dir: &Path, material: Material, content: Content) -> PathBuf {
    dir.join(format!("{material}.{}", content.extension()))
}
