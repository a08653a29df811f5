//! Which folders there are to prove, and what is in them.

use std::path::{Path, PathBuf};

use canju_tables::{Error, Material, Rules, bearoff, store};

use crate::commands::common::{Common, Failure};

/// What `verify` alone proves: at least one folder or pack. One that is named must have tables. Of
/// Windows' two usual folders, either may be empty or not there.
pub fn dirs_to_prove(common: &Common, rules: Rules) -> Result<Vec<PathBuf>, Failure> {
    let is_unused = |dir: &PathBuf| {
        !dir.exists() || Contents::of(dir, rules).is_ok_and(|contents| contents.is_empty())
    };
    let mut dirs = common.dirs()?;
    if common.has_usual_dirs() && !dirs.iter().all(is_unused) {
        dirs.retain(|dir| !is_unused(dir));
    }
    Ok(dirs)
}

/// What a folder has to prove.
pub struct Contents {
    pub materials: Vec<Material>,
    pub bearoffs: Vec<PathBuf>,
    /// A rule set that is not asked for, if some tables are of one.
    pub other_rules: Option<Rules>,
}

impl Contents {
    pub fn of(dir: &Path, rules: Rules) -> Result<Self, Error> {
        let entries = dir.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(Error::io("list", dir))?;
        // Distances whose results are gone count too, so that the loss is reported.
        let named = entries.iter().filter_map(|entry| store::table_named(&entry.path()));
        let (own, others): (Vec<_>, Vec<_>) = named.partition(|&(.., own)| own == rules);
        let mut bearoffs = bearoff::Tables::files_in(dir)?;
        let is_hypergammon = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == bearoff::Hypergammon::EXTENSION)
        };
        bearoffs.extend(entries.iter().map(|entry| entry.path()).filter(is_hypergammon));
        Ok(Self {
            materials: own.into_iter().map(|(material, ..)| material).collect(),
            bearoffs,
            other_rules: others.first().map(|&(.., other)| other),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.materials.is_empty() && self.bearoffs.is_empty()
    }
}
