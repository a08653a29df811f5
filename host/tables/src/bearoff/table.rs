//! One bearoff file, in any format.

use std::io;
use std::path::{Path, PathBuf};

use canju_core::bearoff::gnubg::{self, Form};
use canju_core::bearoff::{file, pass::Moments};
use canju_core::file::{Damage, Game, Header, Pages, ReadError};

use super::checked::{self, Marks};
use super::positioned::Positioned;
use super::start::is_hypergammon;
use super::{Board, Distribution, Equities, Format, Goal, Shape, Side};
use crate::Error;
use crate::store::{CheckedFile, Kept, PackFile, Place, is_pack, start_of};

/// The most distributions that a table keeps for one goal. More would crowd the files' pages out of
/// the cache.
const MOST_DECODED: usize = 1 << 19;

/// An open bearoff file: canju's or GNU Backgammon's. Any number of threads can probe it.
///
/// ```
/// use canju::bearoff::{Generator, Holds, Shape, Table};
///
/// # let dir = tempfile::tempdir()?;
/// let path = dir.path().join("three.bearoff");
/// Generator::new(Shape::one_sided(3, Holds::Both)?).write(&path)?;
///
/// let table = Table::open(&path)?;
/// assert_eq!(table.shape().points(), 3);
/// table.verify()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Table {
    path: PathBuf,
    shape: Shape,
    pub(super) storage: Storage,
    /// For each of the shape's goals.
    known: Vec<Known>,
    /// The records of a two-sided file in gnubg's format that have been checked.
    checked: Marks,
}

/// What is remembered of the sides that have been looked up for one goal.
#[derive(Debug)]
struct Known {
    goal: Goal,
    /// A side's number and its distribution. Of those that share a place, the first keeps it.
    decoded: Kept<(u32, Distribution)>,
    /// Where the records of the others are, which spares the way through canju's directory.
    locations: Kept<file::Location>,
    /// In gnubg's format, those that have been checked.
    checked: Marks,
}

#[derive(Debug)]
pub(super) enum Storage {
    Paged(file::Contents, Box<CheckedFile>),
    Gnubg(gnubg::Contents, Positioned),
}

/// Whether the file starts as a bearoff table does, in any format. [`Table::open`] checks more.
pub fn is_bearoff_file(path: impl AsRef<Path>) -> bool {
    let ours = |first| Header::parse(first).is_ok_and(|header| header.game == Game::BACKGAMMON);
    let Ok((_, start)) = start_of(path.as_ref()) else { return false };
    gnubg::is_header(&start) || start.first_chunk().is_some_and(ours)
}

/// The error that names a file for a failure to read it.
#[cold]
pub(super) fn blame<E: Into<io::Error>>(path: &Path, failure: ReadError<E>) -> Error {
    let reason = match failure {
        ReadError::Storage(error) => return Error::io("read", path)(error.into()),
        ReadError::Damaged(Damage::Mismatch) => "it is not a bearoff table".to_owned(),
        ReadError::Damaged(damage) => damage.to_string(),
    };
    Error::Damaged { path: path.to_owned(), reason }
}

impl Table {
    /// Opens a file, and checks its header and its length.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let refuse =
            |reason: &str| Err(Error::Damaged { path: path.into(), reason: reason.into() });
        let (file, start) = start_of(path).map_err(Error::io("read", path))?;
        let storage = if is_hypergammon(&start) {
            return refuse("it is a hypergammon table, which answers only with --hypergammon");
        } else if gnubg::is_header(&start) {
            let length = file.metadata().map_err(Error::io("read", path))?.len();
            let file = Positioned::new(file, length);
            let table =
                gnubg::Contents::open(&file, length).map_err(|failure| blame(path, failure))?;
            Storage::Gnubg(table, file)
        } else if start.starts_with(b"\x89canju") {
            return Self::paged(Place::file(path.to_owned()));
        } else if start.is_empty() {
            return refuse("it is empty");
        } else {
            return refuse("it has neither canju's header nor GNU Backgammon's");
        };
        Ok(Self::new(path.to_owned(), storage))
    }

    fn new(path: PathBuf, storage: Storage) -> Self {
        let shape = match &storage {
            Storage::Paged(table, _) => table.shape,
            Storage::Gnubg(table, _) => table.shape,
        };
        let marks =
            |count| Marks::new(if matches!(storage, Storage::Gnubg(..)) { count } else { 0 });
        let remember = |&goal: &Goal| {
            let count = u64::from(shape.positions(goal));
            let decoded = Kept::new(count.min(MOST_DECODED as u64));
            let is_shared = count > MOST_DECODED as u64 && matches!(storage, Storage::Paged(..));
            Known {
                goal,
                decoded,
                locations: Kept::new(if is_shared { count } else { 0 }),
                checked: marks(count),
            }
        };
        let checked = marks(if shape.goals().is_empty() { shape.pairs().0 } else { 0 });
        Self { known: shape.goals().iter().map(remember).collect(), checked, path, shape, storage }
    }

    /// The bearoff tables in a pack, or the one that any other file is.
    pub fn all_in(path: &Path) -> Result<Vec<Self>, Error> {
        crate::store::recover(path);
        if !is_pack(path) {
            return Ok(vec![Self::open(path)?]);
        }
        PackFile::open(path)?.bearoff_places().map(Self::paged).collect()
    }

    /// Opens a file in canju's format, which may be inside a pack.
    fn paged(place: Place) -> Result<Self, Error> {
        let file = CheckedFile::open(place)?;
        let table = file.pages().page(0).and_then(|first| Ok(file::Contents::parse(first)?));
        let table = table.map_err(|failure| blame(file.path(), failure))?;
        Ok(Self::new(file.path().to_owned(), Storage::Paged(table, Box::new(file))))
    }

    /// The file's pages, if it is in canju's format.
    pub fn pages(&self) -> Option<&CheckedFile> {
        if let Storage::Paged(_, file) = &self.storage { Some(file) } else { None }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the file holds.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How it does so.
    pub fn format(&self) -> Format {
        match &self.storage {
            Storage::Paged(..) => Format::Canju,
            Storage::Gnubg(table, _) => match table.form {
                Form::Plain if !table.shape.goals().is_empty() => Format::GnubgUncompressed,
                Form::Normal => Format::GnubgNormal,
                _ => Format::Gnubg,
            },
        }
    }

    /// A side's distribution for a goal, if the table holds it. Gammon distributions exist only for
    /// sides with all fifteen chequers.
    #[inline]
    pub fn distribution(&self, goal: Goal, side: &Side) -> Result<Option<Distribution>, Error> {
        let Some(known) = self.known.iter().find(|known| known.goal == goal) else {
            return Ok(None);
        };
        let Some(index) = self.shape.index(goal, side) else { return Ok(None) };
        let place = index as usize % MOST_DECODED;
        let kept = known.decoded.get(place);
        if let Some(&(_, distribution)) = kept.filter(|(number, _)| *number == index) {
            return Ok(Some(distribution));
        }
        let found =
            self.decode(known, side, index).map_err(|failure| blame(&self.path, failure))?;
        if kept.is_none() {
            known.decoded.keep(place, || Some((index, found?)));
        }
        Ok(found)
    }

    /// Reads the distribution of the side with this number from the file.
    fn decode(
        &self,
        known: &Known,
        side: &Side,
        index: u32,
    ) -> Result<Option<Distribution>, ReadError<io::Error>> {
        match &self.storage {
            Storage::Gnubg(table, file) => {
                known
                    .checked
                    .once(index.into(), || checked::distribution(table, file, known.goal, side))?;
                table.distribution(file, known.goal, side)
            }
            Storage::Paged(table, file) => {
                let pages = &mut file.pages();
                let mut location = known.locations.get(index as usize).copied();
                if location.is_none() {
                    location = table.locate(pages, known.goal, side)?;
                    known.locations.keep(index as usize, || location);
                }
                location.map(|location| location.distribution(pages)).transpose()
            }
        }
    }

    /// A position's equities, if this is a two-sided table that holds it.
    #[inline]
    pub fn equities(&self, board: &Board) -> Result<Option<Equities>, Error> {
        let Some(index) = self.shape.pair_index(board) else { return Ok(None) };
        let found = match &self.storage {
            Storage::Paged(table, file) => table.equities_at(&mut file.pages(), index),
            Storage::Gnubg(table, file) => table.equities_at(file, index).and_then(|found| {
                self.checked
                    .once(index, || checked::equities(table, file, board, &found))
                    .map(|()| found)
            }),
        };
        found.map(Some).map_err(|failure| blame(&self.path, failure))
    }

    /// What a normal approximation stores, which is nearer the truth than its distribution's mean.
    pub(super) fn moments(&self, goal: Goal, side: &Side) -> Result<Option<Moments>, Error> {
        let Storage::Gnubg(table, file) = &self.storage else { return Ok(None) };
        table.moments(file, goal, side).map_err(|failure| blame(&self.path, failure))
    }
}
