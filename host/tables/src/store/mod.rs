//! Table files on disk: opening them, checking their pages, and replacing them whole.

mod atomic;
mod file;
mod handles;
mod inspect;
mod kept;
mod lock;
mod pack;
mod partial;
mod parts;
mod read;
mod rename;
mod start;
mod summary;
mod unpacked;
mod vault;

use std::path::{Path, PathBuf};

pub use atomic::{destination, folder_of, write_atomically};
pub use canju_core::xiangqi::table::Content;
pub(crate) use file::Claim;
pub use file::{CheckedFile, Place, check_pages, reseal};
pub(crate) use handles::read_at;
pub use inspect::{catalogue_of, tables_in};
pub(crate) use kept::Kept;
pub(crate) use lock::Lock;
pub use pack::{PackFile, is_pack};
pub use partial::{Partial, recover, sweep};
pub use parts::{LaterParts, Splitter, is_later_part, part_count, part_path};
pub(crate) use read::OpenTable;
pub use read::{DistanceTable, ResultsTable};
pub(crate) use start::start_of;
pub use summary::Summary;
pub use vault::Vault;

use crate::{Material, Rules};

/// The file in which a folder keeps a table, such as `KRCKR.wdl` or `KRCKR.no-fouls.wdl`.
pub fn path(dir: &Path, material: Material, content: Content, rules: Rules) -> PathBuf {
    let extension = content.extension();
    dir.join(match rules {
        Rules::Axf1 => format!("{material}.{extension}"),
        _ => format!("{material}.{rules}.{extension}"),
    })
}

/// The name that a table's file has in a folder or a vault.
pub(crate) fn name(material: Material, content: Content, rules: Rules) -> String {
    path(Path::new(""), material, content, rules).display().to_string()
}

/// The table that a file is named as: the reverse of [`path`].
pub fn table_named(file: &Path) -> Option<(Material, Content, Rules)> {
    let name = file.file_name()?.to_str()?;
    let material = name.split('.').next()?.parse::<Material>().ok()?.canonical();
    let mut kinds = Rules::ALL.iter().flat_map(|&rules| Content::ALL.map(|it| (it, rules)));
    let (content, rules) = kinds.find(|&(content, rules)| {
        path(Path::new(""), material, content, rules) == Path::new(name)
    })?;
    (!material.is_dead_draw()).then_some((material, content, rules))
}
