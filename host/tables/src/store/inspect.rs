//! Telling which tables a file holds, when its name cannot be trusted.

use std::ops::Range;
use std::sync::Arc;

use canju_core::file::{Damage, Game, PAGE_SIZE};

use super::{CheckedFile, Content, OpenTable, PackFile, Place, Vault, name};
use crate::{Error, Rules};

fn members(pack: &PackFile) -> Vec<(String, Range<u64>)> {
    let bytes = |sector| u64::from(sector) * PAGE_SIZE as u64;
    let entry = |(material, content, sectors): (_, _, Range<u32>)| {
        (name(material, content, pack.rules()), bytes(sectors.start)..bytes(sectors.end))
    };
    pack.tables().map(entry).collect()
}

/// As [`tables_in`], for a pack of which only the catalogue is to be read.
pub fn catalogue_of(
    vault: &Arc<dyn Vault>,
    file: &str,
) -> Result<Vec<(String, Range<u64>)>, Error> {
    Ok(members(&PackFile::open_at(Place::in_vault(vault.clone(), file))?))
}

/// Checks every page of a table's file or a pack, whatever it is called. It gives the proper name
/// and the bytes of each xiangqi table's file in it.
pub fn tables_in(vault: &Arc<dyn Vault>, file: &str) -> Result<Vec<(String, Range<u64>)>, Error> {
    let place = Place::in_vault(vault.clone(), file);
    let opened = CheckedFile::open(place.clone())?;
    let header = opened.header();
    if header.game == Game::PACK {
        let pack = PackFile::open_at(place)?;
        pack.check()?;
        return Ok(members(&pack));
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
