//! Where a tablebase's files are.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::store::{self, Content, PackFile, Place, Vault, is_pack};
use crate::{Error, Material, Rules};

/// A collection of table files. Opening it reads none of them.
#[derive(Clone, Debug)]
pub(super) enum Source {
    /// A folder, which need not exist yet.
    Folder(PathBuf),
    /// A pack, whose catalogue has been read.
    Pack(Arc<PackFile>),
    Vault(Arc<dyn Vault>),
    /// Others, in the order in which they are asked.
    Several(Vec<Source>),
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, Error> {
        store::recover(path);
        if is_pack(path) {
            return Ok(Self::Pack(Arc::new(PackFile::open(path)?)));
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
            Self::Vault(_) => Path::new(""),
            Self::Several(sources) => sources.first().map_or(Path::new(""), Self::path),
        }
    }

    /// The folders, packs and vaults that it is made of.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Several(sources) => sources,
            one => std::slice::from_ref(one),
        }
    }

    /// Those that can have tables of a rule set.
    fn parts_under(&self, rules: Rules) -> impl Iterator<Item = &Self> {
        self.parts().iter().filter(move |part| part.check(rules).is_ok())
    }

    /// Refuses a pack of other rules, unless there is somewhere else to look.
    fn check(&self, wanted: Rules) -> Result<(), Error> {
        match self {
            Self::Pack(pack) if pack.rules() != wanted => {
                Err(Error::OtherRules { path: pack.path().to_owned(), held: pack.rules(), wanted })
            }
            Self::Several(sources) if self.parts_under(wanted).next().is_none() => {
                sources.iter().try_for_each(|source| source.check(wanted))
            }
            _ => Ok(()),
        }
    }

    /// Where a table is, if it is there now.
    pub fn find(
        &self,
        material: Material,
        content: Content,
        rules: Rules,
    ) -> Result<Option<Place>, Error> {
        self.check(rules)?;
        match self {
            Self::Folder(dir) => {
                let path = store::path(dir, material, content, rules);
                let exists = path.try_exists().map_err(Error::io("read", &path))?;
                Ok(exists.then(|| Place::file(path)))
            }
            Self::Pack(pack) => Ok(pack.find(material, content)),
            Self::Vault(vault) => {
                let name = store::name(material, content, rules);
                Ok(vault.length(&name).map(|_| Place::in_vault(vault.clone(), &name)))
            }
            Self::Several(_) => self
                .parts_under(rules)
                .find_map(|it| it.find(material, content, rules).transpose())
                .transpose(),
        }
    }

    /// The materials that have results, in any order.
    pub fn materials(&self, rules: Rules) -> Result<Vec<Material>, Error> {
        self.check(rules)?;
        let material = |path: PathBuf| match store::table_named(&path)? {
            (material, Content::Results, own) if own == rules => Some(material),
            _ => None,
        };
        match self {
            Self::Folder(dir) => {
                let entries = match dir.read_dir() {
                    Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
                    entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>),
                };
                let entries = entries.map_err(Error::io("list", dir))?;
                Ok(entries.iter().filter_map(|entry| material(entry.path())).collect())
            }
            Self::Pack(pack) => Ok(pack.materials()),
            Self::Vault(vault) => {
                Ok(vault.names().into_iter().filter_map(|name| material(name.into())).collect())
            }
            Self::Several(_) => {
                let lists: Result<Vec<_>, _> =
                    self.parts_under(rules).map(|it| it.materials(rules)).collect();
                Ok(lists?.concat())
            }
        }
    }
}
