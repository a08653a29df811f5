//! Several bearoff files as one database.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use canju_core::bearoff::{ProbeError, chances};

use super::command::generate_command;
use super::start::is_hypergammon_file;
use super::{
    Board, Chances, Cube, Database, Distribution, EXTENSION, Equities, Family, Format, Generator,
    Goal, Guesses, Holds, Shape, Side, Table,
};
use crate::Error;
use crate::shell::quoted_path;
use crate::units::BinaryBytes;

/// What a two-sided table would hold for a position, and for those after each of its plays.
pub type Excerpt = HashMap<Board, Equities>;

/// What is known of a position apart from the files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'s> {
    /// The solver's values, which take the place of a two-sided table's.
    pub solved: Option<&'s Excerpt>,
    /// Estimates, for the sides that no table holds.
    pub guessed: Option<&'s Guesses>,
}

/// The pips of an average roll.
const PIPS_PER_ROLL: f64 = 49.0 / 6.0;

/// Bearoff files of any kinds and formats. Any number of threads can probe them.
///
/// Where several hold a position, a cubeful table answers before a cubeless one, and a normal
/// approximation only if no other can. Otherwise the first that was named answers.
///
/// ```
/// use canju::bearoff::{Generator, Holds, Shape, Setup, Tables};
///
/// # let dir = tempfile::tempdir()?;
/// let path = dir.path().join("three.bearoff");
/// Generator::new(Shape::one_sided(3, Holds::Both)?).write(&path)?;
///
/// // Any roll bears off a last chequer from the three-point.
/// let setup: Setup = "0,0,1/1".parse()?;
/// let chances = Tables::open([path])?.chances(&setup.board)?;
/// assert_eq!(chances.win.map(|win| win.millionths()), Some(1_000_000));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Tables {
    tables: Vec<Table>,
    /// The folder that they are all of, if they were opened as one.
    dir: Option<PathBuf>,
}

/// The rolls that a side needs for one goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rolls {
    /// How likely each number is.
    pub distribution: Distribution,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation.
    pub deviation: f64,
}

/// What the tables say of one side alone. What they do not hold is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SideAnswer {
    /// The chequers.
    pub side: Side,
    /// The rolls to bear them all off.
    pub bearoff: Option<Rolls>,
    /// The rolls to bear the first off: none if one is off already.
    pub gammon: Option<Rolls>,
    /// The rolls to leave the other home board, if a backgammon is possible.
    pub escape: Option<Rolls>,
}

impl SideAnswer {
    pub(super) fn rolls(&self, goal: Goal) -> Option<Rolls> {
        match goal {
            Goal::Gammon => self.gammon,
            Goal::Escape => self.escape,
            _ => self.bearoff,
        }
    }

    /// The effective pip count: the mean rolls times the pips of an average roll.
    pub fn epc(&self) -> Option<f64> {
        Some(self.bearoff?.mean * PIPS_PER_ROLL)
    }

    /// The effective pip count less the pip count.
    pub fn wastage(&self) -> Option<f64> {
        Some(self.epc()? - f64::from(self.side.pips()))
    }
}

/// What the tables say of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<'t> {
    /// The roller's chances.
    pub chances: Chances,
    /// The values of a two-sided table, from which the cube decision follows.
    pub equities: Option<Equities>,
    /// The side that is about to roll.
    pub roller: SideAnswer,
    /// The other side.
    pub opponent: SideAnswer,
    /// The kind of table that the chances rest on most; `None` if the game is over.
    pub source: Option<Family>,
    /// Whether an estimate stands in for a table that is not there.
    pub is_estimated: bool,
    /// Every table that gave something.
    pub tables: Vec<&'t Table>,
}

/// Cubeful tables are asked first, and normal approximations last.
fn turn(table: &Table) -> (bool, bool) {
    (table.format() == Format::GnubgNormal, !table.shape().is_cubeful())
}

impl Tables {
    /// Opens these files. One that `canju pack` made stands for the bearoff tables in it.
    pub fn open(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        let mut tables = Vec::new();
        for path in paths {
            tables.extend(Table::all_in(path.as_ref())?);
        }
        tables.sort_by_key(turn);
        Ok(Self { tables, dir: None })
    }

    /// Opens every `.bearoff` file in a folder. It first builds those of the small default
    /// tables that are missing: six points one-sided, six chequers two-sided, and the escape table.
    pub fn open_dir(dir: impl AsRef<Path>) -> Result<Self, Error> {
        let dir = dir.as_ref();
        crate::store::recover(dir);
        if crate::store::is_pack(dir) {
            return Self::open([dir]);
        }
        let defaults = [Shape::two_sided(6, 6, Cube::Cubeful), Shape::one_sided(6, Holds::Both)];
        let mut paths = Vec::new();
        for shape in defaults.into_iter().flatten().chain([Shape::ESCAPE]) {
            let path = dir.join(format!("{shape}.{EXTENSION}"));
            if !path.exists() {
                Generator::new(shape).write(&path)?;
            }
            paths.push(path);
        }
        let others: Vec<_> = Self::files_in(dir)?
            .into_iter()
            .filter(|path| !paths.contains(path) && !is_hypergammon_file(path))
            .collect();
        Ok(Self { dir: Some(dir.to_owned()), ..Self::open(paths.into_iter().chain(others))? })
    }

    /// Adds the tables of more folders or packs. They are only read.
    pub fn and(mut self, dirs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        for dir in dirs {
            let dir = dir.as_ref();
            let files = if dir.is_file() { vec![dir.to_owned()] } else { Self::files_in(dir)? };
            for file in files.iter().filter(|file| !is_hypergammon_file(file)) {
                self.tables.extend(Table::all_in(file)?);
            }
        }
        self.tables.sort_by_key(turn);
        Ok(self)
    }

    /// The `.bearoff` files in a folder, by name. A folder that does not exist has none.
    pub fn files_in(dir: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let dir = dir.as_ref();
        let entries = match dir.read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>),
        };
        let mut paths: Vec<_> = (entries.map_err(Error::io("list", dir))?.iter())
            // macOS leaves hidden companions with the same extension on foreign disks.
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|end| end == EXTENSION))
            .collect();
        paths.sort();
        Ok(paths)
    }

    /// The files, in the order in which they are asked.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Whether they are a folder's, and were not chosen one by one.
    pub fn are_a_folder(&self) -> bool {
        self.dir.is_some()
    }

    /// The chances alone. It is an error if the position has contact, or no table gives any.
    pub fn chances(&self, board: &Board) -> Result<Chances, Error> {
        chances(&mut &*self, board).map_err(|error| self.refusal(board, error))
    }

    /// All that the tables say of a position.
    pub fn probe(&self, board: &Board) -> Result<Answer<'_>, Error> {
        self.probe_with(board, None)
    }

    /// The same, with the solver's values in the place of a two-sided table's.
    pub fn probe_with(&self, board: &Board, solved: Option<&Excerpt>) -> Result<Answer<'_>, Error> {
        self.probe_with_extras(board, Extras { solved, guessed: None })
    }

    /// The same, with estimates too.
    pub fn probe_with_extras(
        &self,
        board: &Board,
        extras: Extras<'_>,
    ) -> Result<Answer<'_>, Error> {
        let mut asker = Asker::new(self, extras);
        let chances = chances(&mut asker, board).map_err(|error| self.refusal(board, error))?;
        let used = |family| {
            (family == Family::TwoSided && extras.solved.is_some())
                || asker.used.iter().any(|table| table.shape().family() == family)
        };
        let source = match chances.win {
            Some(_) => [Family::TwoSided, Family::Stragglers, Family::OneSided, Family::Escape],
            None => [Family::Stragglers, Family::Escape, Family::OneSided, Family::TwoSided],
        };
        let source = source.into_iter().find(|&family| used(family));
        let is_estimated = asker.has_guessed;
        let equities = if board.is_over() { None } else { asker.equities(board)? };
        let roller = asker.side(board.roller())?;
        let opponent = asker.side(board.opponent())?;
        Ok(Answer { chances, equities, roller, opponent, source, is_estimated, tables: asker.used })
    }

    /// All that the tables say of one side.
    pub fn side(&self, side: &Side) -> Result<SideAnswer, Error> {
        Asker::new(self, Extras::default()).side(side)
    }

    pub(super) fn refusal(&self, board: &Board, error: ProbeError<Error>) -> Error {
        match error {
            ProbeError::Table(error) => error,
            ProbeError::Contact => Error::Contact,
            _ => Error::NoBearoffTable(format!(
                "no table holds the position: {}",
                self.remedy(board)
            )),
        }
    }

    /// What would give a position's chance of winning.
    fn remedy(&self, board: &Board) -> String {
        let held =
            |side| matches!(Database::distribution(&mut &*self, Goal::Bearoff, side), Ok(Some(_)));
        let sides = [board.roller(), board.opponent()];
        let missing = || sides.into_iter().filter(|side| !held(side));
        let highest = missing().map(Side::highest).max().unwrap_or_default().max(6);
        let outside = missing().map(|side| side.counts()[6..].iter().sum::<u8>()).max();
        let shape = match outside.unwrap_or_default() {
            count @ 1..=3 if highest > 9 => Shape::stragglers(count, Holds::Both),
            _ => Shape::one_sided(highest, Holds::Both),
        };
        let Ok(shape) = shape else {
            return "tables reach the 13-point, or any point with at most three chequers outside \
                    the home board"
                .to_owned();
        };
        let command = generate_command(shape);
        let memory = BinaryBytes(Generator::new(shape).memory());
        let builds = format!("builds one that does, in about {memory} of memory");
        match self.dir.as_deref().and_then(quoted_path) {
            Some(dir) => format!("`{command} --dir {dir}` {builds}"),
            None => format!("`{command} --out {shape}.{EXTENSION}` {builds}; name it with --db"),
        }
    }

    /// The first table that gives an answer, and that answer.
    #[inline(always)]
    fn first<T>(
        &self,
        ask: impl Fn(&Table) -> Result<Option<T>, Error>,
    ) -> Result<Option<(&Table, T)>, Error> {
        for table in &self.tables {
            if let Some(found) = ask(table)? {
                return Ok(Some((table, found)));
            }
        }
        Ok(None)
    }
}

impl Database for &Tables {
    type Error = Error;

    #[inline(always)]
    fn distribution(&mut self, goal: Goal, side: &Side) -> Result<Option<Distribution>, Error> {
        Ok(self.first(|table| table.distribution(goal, side))?.map(|(_, found)| found))
    }

    #[inline(always)]
    fn equities(&mut self, board: &Board) -> Result<Option<Equities>, Error> {
        Ok(self.first(|table| table.equities(board))?.map(|(_, found)| found))
    }
}

/// Asks the tables, and notes which have answered.
pub(super) struct Asker<'t, 's> {
    tables: &'t Tables,
    extras: Extras<'s>,
    has_guessed: bool,
    used: Vec<&'t Table>,
}

impl<'t, 's> Asker<'t, 's> {
    pub(super) fn new(tables: &'t Tables, extras: Extras<'s>) -> Self {
        Self { tables, extras, has_guessed: false, used: Vec::new() }
    }

    fn guess(&mut self, goal: Goal, side: &Side) -> Option<Distribution> {
        let guess = self.extras.guessed?.get(goal, side);
        self.has_guessed |= guess.is_some();
        guess
    }

    fn ask<T>(
        &mut self,
        ask: impl Fn(&Table) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let Some((table, found)) = self.tables.first(ask)? else { return Ok(None) };
        if !self.used.iter().any(|&used| std::ptr::eq(used, table)) {
            self.used.push(table);
        }
        Ok(Some(found))
    }

    fn rolls(&mut self, goal: Goal, side: &Side) -> Result<Option<Rolls>, Error> {
        let held = self.ask(|table| {
            let Some(distribution) = table.distribution(goal, side)? else { return Ok(None) };
            let (mean, deviation) = match table.moments(goal, side)? {
                Some(stored) => (stored.mean.into(), stored.deviation.into()),
                None => (distribution.mean(), distribution.deviation()),
            };
            Ok(Some(Rolls { distribution, mean, deviation }))
        })?;
        let rolls = |distribution: Distribution| Rolls {
            distribution,
            mean: distribution.mean(),
            deviation: distribution.deviation(),
        };
        Ok(held.or_else(|| self.guess(goal, side).map(rolls)))
    }

    pub(super) fn side(&mut self, side: &Side) -> Result<SideAnswer, Error> {
        let done = Some(Rolls { distribution: Distribution::DONE, mean: 0.0, deviation: 0.0 });
        Ok(SideAnswer {
            side: *side,
            bearoff: if side.chequers() > 0 { self.rolls(Goal::Bearoff, side)? } else { done },
            gammon: if side.can_lose_gammon() { self.rolls(Goal::Gammon, side)? } else { done },
            escape: if side.can_lose_backgammon() { self.rolls(Goal::Escape, side)? } else { None },
        })
    }
}

impl Database for Asker<'_, '_> {
    type Error = Error;

    fn distribution(&mut self, goal: Goal, side: &Side) -> Result<Option<Distribution>, Error> {
        Ok(self.ask(|table| table.distribution(goal, side))?.or_else(|| self.guess(goal, side)))
    }

    fn equities(&mut self, board: &Board) -> Result<Option<Equities>, Error> {
        match self.extras.solved.and_then(|solved| solved.get(board)) {
            Some(&equities) => Ok(Some(equities)),
            None => self.ask(|table| table.equities(board)),
        }
    }
}
