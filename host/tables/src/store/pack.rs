//! Reading packs. docs/pack.md gives the bytes.

use std::path::Path;

use canju_core::file::{Damage, PAGE_SIZE, Pages, ReadError};
use canju_core::pack::{Catalogue, Item, Member, starts_pack};
use canju_core::xiangqi::table::Content;

use super::file::{CheckedFile, Place};
use super::start::start_of;
use crate::{Error, Material, Rules};

/// Whether this is a plain file that starts as a pack does. [`PackFile::open`] checks more.
pub fn is_pack(path: &Path) -> bool {
    start_of(path).is_ok_and(|(_, mut start)| {
        // One that is cut short counts too, so that opening it can say so.
        start.resize(PAGE_SIZE, 0);
        start.first_chunk().is_some_and(starts_pack)
    })
}

/// An open pack, with its whole catalogue in memory.
#[derive(Debug)]
pub struct PackFile {
    file: CheckedFile,
    catalogue: Catalogue,
    members: Vec<(Item, Member)>,
}

impl PackFile {
    /// Checks the pack's length and reads its catalogue.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_at(Place::file(path.to_owned()))
    }

    /// The same, for a pack that may be in a vault.
    pub(super) fn open_at(place: Place) -> Result<Self, Error> {
        let file = CheckedFile::open(place)?;
        let read = || {
            let pages = &mut file.pages();
            let catalogue = Catalogue::parse(pages.page(0)?)?;
            let mut members = Vec::new();
            let mut end = Catalogue::pages(catalogue.members());
            let mut contiguous = true;
            for place in 0..catalogue.members() {
                let member = catalogue.member(pages, place)?;
                contiguous &=
                    std::mem::replace(&mut end, member.sectors().end) == member.sectors().start;
                members.extend(member.item().map(|item| (item, member)));
            }
            // A device finds members by their order, and a gap would be under no checksum.
            let sorted = members.is_sorted_by(|a, b| a.0.key() < b.0.key());
            if !sorted || !contiguous || end != catalogue.header().pages {
                return Err(Damage::Malformed("catalogue").into());
            }
            Ok((catalogue, members))
        };
        let (catalogue, members) = read().map_err(|failure: ReadError<_>| file.blame(failure))?;
        Ok(Self { file, catalogue, members })
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The rules that its tables are solved by.
    pub fn rules(&self) -> Rules {
        self.catalogue.rules()
    }

    fn place(&self, member: &Member) -> Place {
        self.file.place().member(member.sectors().start)
    }

    /// Where a xiangqi table is, if the pack has it.
    pub fn find(&self, material: Material, content: Content) -> Option<Place> {
        let item = match content.metric() {
            None => Item::Results(material),
            Some(metric) if Some(metric) == self.catalogue.distances() => Item::Distances(material),
            Some(_) => return None,
        };
        let found = self.members.binary_search_by_key(&item.key(), |(item, _)| item.key());
        Some(self.place(&self.members[found.ok()?].1))
    }

    /// Each xiangqi table's file, with its sectors.
    pub fn tables(&self) -> impl Iterator<Item = (Material, Content, std::ops::Range<u32>)> {
        self.members.iter().filter_map(|(item, member)| match *item {
            Item::Results(material) => Some((material, Content::Results, member.sectors())),
            Item::Distances(material) => {
                Some((material, Content::Distances(self.catalogue.metric()), member.sectors()))
            }
            _ => None,
        })
    }

    /// Where the bearoff tables are.
    pub fn bearoff_places(&self) -> impl Iterator<Item = Place> {
        let bearoff = self.members.iter().filter(|(item, _)| matches!(item, Item::Bearoff(_)));
        bearoff.map(|(_, member)| self.place(member))
    }

    /// The materials that have results or distances.
    pub fn materials(&self) -> Vec<Material> {
        let material = |(item, _): &(Item, _)| match *item {
            Item::Results(material) | Item::Distances(material) => Some(material),
            _ => None,
        };
        let mut materials: Vec<_> = self.members.iter().filter_map(material).collect();
        materials.dedup();
        materials
    }

    /// Checks every page of every member, and that each is the file that the catalogue lists.
    pub fn check(&self) -> Result<(), Error> {
        self.members.iter().try_for_each(|(item, member)| {
            let check = || {
                let file = CheckedFile::open(self.place(member))?;
                member.check(file.header()).map_err(|damage| file.blame(damage))?;
                file.check()
            };
            check().map_err(|error| match error {
                Error::Damaged { path, reason } => {
                    Error::Damaged { path, reason: format!("in {item}, {reason}") }
                }
                other => other,
            })
        })?;
        let whole = |&material: &Material| {
            let distances = self.catalogue.distances().map(Content::Distances);
            [Content::Results]
                .into_iter()
                .chain(distances)
                .all(|content| self.find(material, content).is_some())
        };
        if self.materials().iter().all(whole) {
            Ok(())
        } else {
            Err(self.file.blame(Damage::Malformed("catalogue")))
        }
    }
}
