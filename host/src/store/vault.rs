//! Table files that are kept somewhere other than a file system, such as a browser's storage.

use std::fmt::Debug;
use std::io;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use canju_core::file::{Damage, Game, PAGE_SIZE};

use super::{CheckedFile, Content, OpenTable, PackFile, Place};
use crate::{Error, Material, Rules};

/// Files by name, which can only be read.
pub trait Vault: Debug + Send + Sync + RefUnwindSafe {
    /// The names of all its files.
    fn names(&self) -> Vec<String>;

    /// A file's bytes, if it is there.
    fn length(&self, name: &str) -> Option<u64>;

    /// Fills `into` from `offset` on.
    fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<()>;
}

/// The name that a table's file has in a folder or a vault.
pub(crate) fn name(material: Material, content: Content, rules: Rules) -> String {
    super::path(Path::new(""), material, content, rules).display().to_string()
}

/// Checks every page of a table's file or a pack, whatever it is called. It gives the proper name
/// and the bytes of each xiangqi table's file in it.
pub(crate) fn tables_in(
    vault: &Arc<dyn Vault>,
    file: &str,
) -> Result<Vec<(String, Range<u64>)>, Error> {
    let place = Place::in_vault(vault.clone(), file);
    let opened = CheckedFile::open(place.clone())?;
    let header = opened.header();
    if header.game == Game::PACK {
        let pack = PackFile::open_at(place)?;
        pack.check()?;
        let bytes = |sector| u64::from(sector) * PAGE_SIZE as u64;
        let entry = |(material, content, sectors): (_, _, Range<u32>)| {
            (name(material, content, pack.rules()), bytes(sectors.start)..bytes(sectors.end))
        };
        return Ok(pack.tables().map(entry).collect());
    }
    opened.check()?;
    let identify = |material| {
        let mut kinds = Rules::ALL.iter().flat_map(|&rules| Content::ALL.map(|it| (it, rules)));
        let (content, rules) = kinds.find(|&(content, rules)| {
            OpenTable::open(place.clone(), material, content, rules).is_ok()
        })?;
        Some(name(material, content, rules))
    };
    let name = header.name().parse().ok().and_then(identify);
    Ok(vec![(name.ok_or_else(|| opened.blame(Damage::Mismatch))?, 0..header.bytes())])
}
