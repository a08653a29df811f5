//! Where a tablebase's files are.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::store::{self, Content, PackFile, Place, is_pack};
use crate::{Error, Material};

/// A collection of table files. Opening it reads none of them.
#[derive(Debug)]
pub(super) enum Source {
    /// A folder, which need not exist yet.
    Folder(PathBuf),
    /// A pack, whose catalogue has been read.
    Pack(Box<PackFile>),
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, Error> {
        if is_pack(path) {
            return Ok(Self::Pack(Box::new(PackFile::open(path)?)));
        } else if path.exists() && !path.is_dir() {
            let reason = "it is neither a folder nor a pack";
            return Err(Error::io("open", path)(io::Error::new(ErrorKind::NotADirectory, reason)));
        }
        Ok(Self::Folder(path.to_owned()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Folder(dir) => dir,
            Self::Pack(pack) => pack.path(),
        }
    }

    /// Where a table is, if it is there now.
    pub fn find(&self, material: Material, content: Content) -> Result<Option<Place>, Error> {
        match self {
            Self::Folder(dir) => {
                let path = store::path(dir, material, content);
                let exists = path.try_exists().map_err(Error::io("read", &path))?;
                Ok(exists.then(|| Place::file(path)))
            }
            Self::Pack(pack) => Ok(pack.find(material, content)),
        }
    }

    /// The materials that have results, in any order.
    pub fn materials(&self) -> Result<Vec<Material>, Error> {
        match self {
            Self::Folder(dir) => {
                let entries = match dir.read_dir() {
                    Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
                    entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>),
                };
                let material = |path: PathBuf| match store::table_named(&path)? {
                    (material, Content::Results) => Some(material),
                    _ => None,
                };
                let entries = entries.map_err(Error::io("list", dir))?;
                Ok(entries.iter().filter_map(|entry| material(entry.path())).collect())
            }
            Self::Pack(pack) => Ok(pack.materials()),
        }
    }
}
