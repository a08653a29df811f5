//! Choosing what goes into a pack.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::PathBuf;

use canju_core::pack::Item;

use super::wins::write_with_wins;
use super::write::{self, Failure};
use crate::store::{CheckedFile, DistanceTable, Partial, Place, ResultsTable};
use crate::xiangqi::generate::{Under, product};
use crate::{Color, Error, Generator, Kind, Material, Metric, Piece, Rules, Tablebase};

/// With up to this many pieces an ending is basic, as are those that the textbooks name.
const BASIC_MEN: usize = 4;

/// Whether a table is there with these distances or none, and so is every table that a game from it reaches.
pub fn is_whole(tables: &Tablebase, material: Material, metric: Option<Metric>) -> bool {
    Under::Needed.with_smaller(&[material]).all(|needed| product::is_in(tables, needed, metric))
}

/// A guess at how often games reach a material, up to a common factor: each piece of the opening
/// lasts into the ending on its own, at odds that depend on its kind.
fn likelihood(material: Material) -> f64 {
    let army = |color| {
        Kind::ALL.into_iter().map(move |kind| {
            let odds = match kind {
                Kind::King | Kind::Advisor | Kind::Elephant => 1.0,
                Kind::Pawn => 0.125,
                _ => 0.25,
            };
            let survivor = |n: u8| odds * f64::from(kind.limit() - n) / f64::from(n + 1);
            (0..material.count(Piece::new(color, kind))).map(survivor).product::<f64>()
        })
    };
    let colourings = if material.is_symmetric() { 1.0 } else { 2.0 };
    colourings * Color::ALL.into_iter().flat_map(army).product::<f64>()
}

/// A material's files.
struct Files {
    results: ResultsTable,
    distances: Option<DistanceTable>,
    /// A copy of the distances with the wins' added, once it has been made.
    with_wins: Option<CheckedFile>,
}

impl Files {
    fn open(tables: &Tablebase, material: Material, metric: Option<Metric>) -> Result<Self, Error> {
        let distances = metric.map(|metric| tables.distances(material, metric)).transpose()?;
        let results = match &distances {
            Some(distances) => distances.results.clone(),
            None => tables.results(material)?,
        };
        Ok(Self { results, distances, with_wins: None })
    }

    /// The results, and then any distances.
    fn all(&self) -> impl Iterator<Item = &CheckedFile> {
        let stored = self.distances.as_ref().map(DistanceTable::file);
        [self.results.file()].into_iter().chain(self.with_wins.as_ref().or(stored))
    }

    fn bytes(&self) -> u64 {
        self.all().map(|file| file.header().bytes()).sum()
    }
}

/// A pack in the making, which never outgrows its budget.
pub struct Packer<'a> {
    /// `None` for results alone.
    metric: Option<Metric>,
    rules: Rules,
    wins: bool,
    budget: u64,
    offered: BTreeMap<Material, Files>,
    taken: BTreeSet<Material>,
    bearoff: Vec<&'a CheckedFile>,
    /// The bytes of the members so far.
    bytes: u64,
    /// For files that exist only to be packed. It is dropped after they have been closed.
    scratch: Option<Partial>,
}

impl<'a> Packer<'a> {
    /// With `wins`, the wins' distances are worked out and stored too.
    pub fn new(metric: Option<Metric>, rules: Rules, wins: bool, budget: u64) -> Self {
        let (offered, taken, bearoff) = Default::default();
        Self { metric, rules, wins, budget, offered, taken, bearoff, bytes: 0, scratch: None }
    }

    /// The path for a file that is needed until the pack has been written.
    fn scratch_file(&mut self, name: &str) -> Result<PathBuf, Error> {
        let scratch = self.scratch.take().map_or_else(Partial::folder, Ok)?;
        Ok(self.scratch.insert(scratch).path().join(name))
    }

    /// The members that so many xiangqi tables make.
    fn members_of(&self, tables: usize) -> usize {
        tables * product::files(self.metric).count()
    }

    fn size_with(&self, members: usize, bytes: u64) -> u64 {
        write::size(
            self.members_of(self.taken.len()) + self.bearoff.len() + members,
            self.bytes + bytes,
        )
    }

    /// The length of the pack.
    pub fn size(&self) -> u64 {
        self.size_with(0, 0)
    }

    /// Adds a bearoff file in canju's format, and says whether there was room.
    pub fn add_bearoff(&mut self, file: &'a CheckedFile) -> bool {
        let fits = self.size_with(1, file.header().bytes()) <= self.budget;
        if fits {
            self.bytes += file.header().bytes();
            self.bearoff.push(file);
        }
        fits
    }

    /// Adds as many as there is room for of these tables, and then of those under them: first
    /// the basic endings from the smallest up, then the likeliest for its size, and each with all
    /// that it needs or not at all. A table that no game reaches may be missing, as in a folder that
    /// was built with only the needed ones.
    pub fn add_tables(
        &mut self,
        tables: &Tablebase,
        named: &[Material],
        under: Under,
    ) -> Result<(), Error> {
        let named: Vec<_> = named.iter().map(|material| material.canonical()).collect();
        let metric = self.metric;
        let needed = Under::Needed.with_smaller(&named);
        let at_hand = under.with_smaller(&named).filter(|&other| is_whole(tables, other, metric));
        // A named table is opened first, so that an error names what the user knows.
        for material in named.iter().copied().chain(needed).chain(at_hand) {
            if !material.is_dead_draw() && !self.offered.contains_key(&material) {
                let files = Files::open(tables, material, metric).map_err(|error| {
                    let needs_it = |&&it: &&Material| {
                        Under::Needed.with_smaller(&[it]).any(|under| under == material)
                    };
                    error.wanted_for(*named.iter().find(needs_it).unwrap_or(&material), metric)
                })?;
                self.offered.insert(material, files);
            }
        }
        let textbook =
            BTreeSet::from_iter(Generator::textbook().into_iter().map(Material::canonical));
        let worth = |(&material, files): (&Material, &Files)| {
            let is_basic = material.men() <= BASIC_MEN || textbook.contains(&material);
            let weight = if is_basic { 1.0 } else { likelihood(material) };
            ((named.contains(&material), is_basic), weight / files.bytes() as f64, material)
        };
        let mut order: Vec<_> = self.offered.iter().map(worth).collect();
        order.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        order
            .into_iter()
            .try_for_each(|(.., material)| self.add_if_it_fits(tables, material, under))
    }

    fn add_if_it_fits(
        &mut self,
        tables: &Tablebase,
        material: Material,
        under: Under,
    ) -> Result<(), Error> {
        let is_new = |table: &_| self.offered.contains_key(table) && !self.taken.contains(table);
        let new: Vec<_> = under.with_smaller(&[material]).filter(is_new).collect();
        let bytes = |packer: &Self| new.iter().map(|new| packer.offered[new].bytes()).sum();
        let fits = |packer: &Self| {
            packer.size_with(packer.members_of(new.len()), bytes(packer)) <= packer.budget
        };
        // The wins take time to work out, and can only make it larger.
        if self.wins && fits(self) {
            new.iter().try_for_each(|&material| self.add_wins(tables, material))?;
        }
        if fits(self) {
            self.bytes += bytes(self);
            self.taken.extend(new);
        }
        Ok(())
    }

    fn add_wins(&mut self, tables: &Tablebase, material: Material) -> Result<(), Error> {
        let path = self.scratch_file(&material.to_string())?;
        if let Some(metric) = self.metric
            && let Some(Files { with_wins: copy @ None, .. }) = self.offered.get_mut(&material)
        {
            write_with_wins(tables, material, metric, &path)?;
            *copy = Some(CheckedFile::open(Place::file(path))?);
        }
        Ok(())
    }

    /// Every table that was considered, fewest pieces first, with its bytes if it went in.
    pub fn tables(&self) -> Vec<(Material, Option<u64>)> {
        let entry = |(material, files): (&Material, &Files)| {
            (*material, self.taken.contains(material).then(|| files.bytes()))
        };
        let mut tables: Vec<_> = self.offered.iter().map(entry).collect();
        tables.sort_by_cached_key(|(material, _)| (material.men(), material.to_string()));
        tables
    }

    /// Writes the pack.
    pub fn write(&self, out: &mut dyn Write) -> Result<(), Failure> {
        let tables = self.taken.iter().flat_map(|&material| {
            let items = [Item::Results(material), Item::Distances(material)];
            items.into_iter().zip(self.offered[&material].all())
        });
        let bearoff = (0..).map(Item::Bearoff).zip(self.bearoff.iter().copied());
        write::write(out, tables.chain(bearoff).collect(), self.metric, self.rules, self.wins)
    }
}
