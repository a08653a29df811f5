//! Probing a folder of tables.

mod detail;
mod registry;
mod search;
mod source;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use canju_core::xiangqi::probe::{self, Tables};
use canju_core::xiangqi::table::{Holds, Query};
use registry::Registry;
use source::Source;

use super::budget::Budget;
use crate::store::{CheckedFile, Content, DistanceTable, OpenTable, ResultsTable, Vault};
use crate::{Answer, Error, Material, Metric, Move, Outcome, Position, Rules, Wdl};

/// The xiangqi tables in some folders, or in files made by `canju pack`.
///
/// Any number of threads can share it. Files are opened when they are first needed, and every page
/// is checked against its checksum as it is read and then kept in a
/// [cache](Self::set_cache_limit). A look-up in pages that are kept takes no lock and allocates
/// nothing. A table that was missing is found as soon as it has been generated.
///
/// ```
/// use canju::{Generator, Metric, Outcome, Position, Tablebase};
///
/// # let dir = tempfile::tempdir()?;
/// let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
/// Generator::new(&dir).run(&[position.material()])?;
///
/// let tables = Tablebase::open(&dir)?;
/// let (outcome, best) = tables.best(&position, Metric::Dtm)?;
/// assert_eq!(outcome, Outcome::Win(9));
/// assert_eq!(best.unwrap().to_string(), "f7d6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tablebase {
    source: Source,
    open: Registry,
    budget: Budget,
    rules: Rules,
    /// The `no-fouls` tables of the same folder, once they have been asked for.
    without_fouls: OnceLock<Box<Self>>,
    longest_wins: Mutex<HashMap<(Material, Metric), u32>>,
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase")
            .field("path", &self.path())
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}

impl Tablebase {
    /// The `axf-1` tables in a pack, or in a folder, which need not exist yet. No table is read.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::of(Source::open(dir.as_ref())?, Rules::Axf1))
    }

    /// Adds the tables of more folders or packs. Each file is taken from the first that has it.
    ///
    /// ```
    /// # let (dir, other) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// let material = "KNK".parse()?;
    /// canju::Generator::new(&other).run(&[material])?;
    /// assert!(canju::Tablebase::open(&dir)?.and([&other])?.has(material, canju::Metric::Dtm));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn and(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        let mut sources = self.source.parts().to_vec();
        for path in paths {
            sources.push(Source::open(path.as_ref())?);
        }
        Ok(Self { budget: self.budget, ..Self::of(Source::Several(sources), self.rules) })
    }

    /// Chooses the tables of another rule set. A folder can hold several, and a pack only one.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// use canju::{Generator, Metric, Rules, Tablebase};
    ///
    /// let material = "KNK".parse()?;
    /// Generator::new(&dir).rules(Rules::NoFouls).run(&[material])?;
    /// assert!(Tablebase::open(&dir)?.under(Rules::NoFouls).has(material, Metric::Dtm));
    /// assert!(!Tablebase::open(&dir)?.has(material, Metric::Dtm));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn under(self, rules: Rules) -> Self {
        Self { budget: self.budget, ..Self::of(self.source, rules) }
    }

    /// The `axf-1` tables in a vault.
    pub fn in_vault(vault: Arc<dyn Vault>) -> Self {
        Self::of(Source::Vault(vault), Rules::Axf1)
    }

    fn of(source: Source, rules: Rules) -> Self {
        let (budget, without_fouls, longest_wins) = Default::default();
        Self { source, open: Registry::new(), budget, rules, without_fouls, longest_wins }
    }

    /// The rules that its tables are solved by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn without_fouls(&self) -> &Self {
        match self.rules {
            Rules::NoFouls => self,
            _ => self
                .without_fouls
                .get_or_init(|| Self::of(self.source.clone(), Rules::NoFouls).into()),
        }
    }

    /// Whether a won or lost position would be drawn if every repetition were. It is `None` for a
    /// draw, and unless the folder has the position's table under both `axf-1` and `no-fouls`.
    pub fn needs_repetition_rule(&self, position: &Position) -> Result<Option<bool>, Error> {
        if self.rules == Rules::NoFouls || self.wdl(position)? == Wdl::Draw {
            return Ok(None);
        }
        match self.without_fouls().wdl(position) {
            Err(Error::MissingTable { .. } | Error::OtherRules { .. }) => Ok(None),
            result => Ok(Some(result? == Wdl::Draw)),
        }
    }

    /// Sets the most bytes of pages that the whole process keeps, for all its tables of either game.
    /// The default is 1 GiB, or 128 MiB on a 32-bit system.
    ///
    /// The first quarter to be filled stays while its tables are open. In the rest, new pages take
    /// the place of those that have not been used lately.
    ///
    /// Call it before probing: it frees nothing, and the rest is given its size once and for all
    /// when the first quarter is full.
    pub fn set_cache_limit(bytes: u64) {
        CheckedFile::set_cache_limit(bytes.try_into().unwrap_or(usize::MAX));
    }

    /// Sets the most memory, in bytes, that the process takes while it works on a whole table, as
    /// [`verify`](Self::verify) does. What does not fit goes to [`scratch`](Self::scratch). The
    /// default fits the machine.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.budget.memory = Some(bytes);
        self
    }

    /// Sets the folder for what does not fit in [`memory`](Self::memory). The default is the
    /// tables' own.
    #[must_use]
    pub fn scratch(mut self, dir: impl AsRef<Path>) -> Self {
        self.budget.scratch = Some(dir.as_ref().to_owned());
        self
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The path that was opened first.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// The paths that were [added](Self::and) to that.
    pub fn other_paths(&self) -> impl Iterator<Item = &Path> {
        self.source.parts().iter().skip(1).map(Source::path)
    }

    /// The result for the side to move. It needs only the results of the position's own material.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// assert_eq!(tables.wdl(&position)?, canju::Wdl::Win);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn wdl(&self, position: &Position) -> Result<Wdl, Error> {
        let query = Query::new(position, Holds::Results);
        if query.material().is_dead_draw() {
            return Ok(Wdl::Draw);
        }
        let open = self.table(query.material(), Content::Results)?;
        let read = || open.section(query.part())?.wdl(&mut open.file.pages(), &open.table, &query);
        read().map_err(|failure| open.file.blame(failure))
    }

    /// The result for the side to move, with its distance.
    pub fn outcome(&self, position: &Position, metric: Metric) -> Result<Outcome, Error> {
        probe::outcome(&mut Stored(self), position, metric)
            .map_err(|error| error.needed_for(position.material(), metric))
    }

    /// The position's value and every legal move, best first, as if a game began there and had no
    /// move limit. [`ask`](Self::ask) answers for a game as it stands.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// use canju::{Metric, Outcome};
    ///
    /// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// let answer = tables.probe(&position, Metric::Dtm)?;
    /// let [first, second, ..] = answer.moves() else { unreachable!() };
    /// assert_eq!([first.outcome, second.outcome], [Outcome::Win(9), Outcome::Draw]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probe(&self, position: &Position, metric: Metric) -> Result<Answer, Error> {
        probe::answer(&mut Stored(self), position, metric)
            .map_err(|error| error.needed_for(position.material(), metric))
    }

    /// The position's value and its best move, as [`probe`](Self::probe) gives them but sooner.
    pub fn best(
        &self,
        position: &Position,
        metric: Metric,
    ) -> Result<(Outcome, Option<Move>), Error> {
        probe::best(&mut Stored(self), position, metric)
            .map_err(|error| error.needed_for(position.material(), metric))
    }

    /// The materials that have a file of results, in the stored colour order: fewest pieces first,
    /// and then by name.
    pub fn materials(&self) -> Result<Vec<Material>, Error> {
        let mut materials = self.source.materials(self.rules)?;
        materials.sort_by_cached_key(|material| (material.men(), material.to_string()));
        materials.dedup();
        Ok(materials)
    }

    /// Whether this material, in either colour order, has files of results and of these distances.
    /// They are not read. A material with no attacker needs none, so it always has them.
    pub fn has(&self, material: Material, metric: Metric) -> bool {
        let found = |content| {
            matches!(self.source.find(material.canonical(), content, self.rules), Ok(Some(_)))
        };
        material.is_dead_draw() || found(Content::Results) && found(Content::Distances(metric))
    }

    /// The results of a material in the stored colour order.
    pub fn results(&self, material: Material) -> Result<ResultsTable, Error> {
        Ok(ResultsTable(self.table(material, Content::Results)?.clone()))
    }

    /// The distances of a material in the stored colour order.
    pub fn distances(&self, material: Material, metric: Metric) -> Result<DistanceTable, Error> {
        let open = self.table(material, Content::Distances(metric))?.clone();
        Ok(DistanceTable { open, results: self.results(material)? })
    }

    /// The stored values, for core's searches.
    pub fn tables(&self) -> impl Tables<Error = Error> + '_ {
        Stored(self)
    }

    /// One file of a material in the stored colour order.
    pub(crate) fn file(&self, material: Material, content: Content) -> Result<&CheckedFile, Error> {
        Ok(&self.table(material, content)?.file)
    }

    #[inline(always)]
    fn table(&self, material: Material, content: Content) -> Result<&Arc<OpenTable>, Error> {
        self.open.get(material, content).map_or_else(|| self.open_table(material, content), Ok)
    }

    #[cold]
    fn open_table(&self, material: Material, content: Content) -> Result<&Arc<OpenTable>, Error> {
        let Some(place) = self.source.find(material, content, self.rules)? else {
            let dir = self.path().to_owned();
            return Err(Error::MissingTable {
                material,
                metric: content.metric(),
                dir,
                needed_for: None,
                rules: self.rules,
            });
        };
        Ok(self.open.insert(
            material,
            content,
            OpenTable::open(place, material, content, self.rules)?,
        ))
    }
}

struct Stored<'a>(&'a Tablebase);

impl Stored<'_> {
    fn distances(&self, query: &Query<'_>, metric: Metric) -> Result<&OpenTable, Error> {
        Ok(self.0.table(query.material(), Content::Distances(metric))?)
    }
}

fn plies(open: &OpenTable, query: &Query<'_>) -> Result<u32, Error> {
    let read = || open.section(query.part())?.plies(&mut open.file.pages(), &open.table, query);
    read().map_err(|failure| open.file.blame(failure))
}

impl Tables for Stored<'_> {
    type Error = Error;

    fn wdl(&mut self, position: &Position) -> Result<Wdl, Error> {
        self.0.wdl(position)
    }

    fn loss(&mut self, position: &Position, metric: Metric) -> Result<u32, Error> {
        let query = Query::new(position, Holds::Losses);
        plies(self.distances(&query, metric)?, &query)
    }

    fn win(&mut self, position: &Position, metric: Metric) -> Result<Option<u32>, Error> {
        let query = Query::new(position, Holds::Wins);
        let open = self.distances(&query, metric)?;
        open.table.has(query.part()).then(|| plies(open, &query)).transpose()
    }

    fn guide(&mut self, position: &Position, metric: Metric) -> Result<Option<Move>, Error> {
        let query = Query::new(position, Holds::Guides);
        let open = self.distances(&query, metric)?;
        let read =
            || open.section(query.part())?.guide(&mut open.file.pages(), &open.table, &query);
        read().map_err(|failure| open.file.blame(failure))
    }

    fn contradiction(&mut self, position: &Position, metric: Metric) -> Error {
        let reason = format!("the value of {position} disagrees with those of its moves");
        let query = Query::new(position, Holds::Losses);
        let results = |_| self.0.table(query.material(), Content::Results).map(|open| &**open);
        match self.distances(&query, metric).or_else(results) {
            Ok(open) => Error::Damaged { path: open.file.path().to_owned(), reason },
            Err(error) => error,
        }
    }
}
