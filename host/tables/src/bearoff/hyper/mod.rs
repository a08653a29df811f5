//! Hypergammon tables: reading, probing and proving them.

mod generate;
mod sweep;

use std::io;
use std::path::{Path, PathBuf};

use canju_core::bearoff::contact::{Turn, for_each_turn};
use canju_core::bearoff::gnubg::{HEADER, ReadAt};
use canju_core::bearoff::hyper::{NoMove, Record, Variant, follows};
use canju_core::file::{Damage, Header, Pages, ReadError};
pub use generate::HypergammonGenerator;
use rayon::prelude::*;

use super::positioned::Positioned;
use super::start::{hypergammon_header, is_hypergammon_file};
use super::table::blame;
use super::{Accuracy, Board, Format, Roll, Side};
use crate::Error;
use crate::store::{CheckedFile, Place, start_of};

/// The records in each page of canju's format.
const PER_PAGE: usize = 18;

/// Nine in ten of the equities of positions with contact differ by less between the two formats.
const USUAL_GNUBG_ERROR: f64 = 0.005;

fn gnubg_header(variant: Variant) -> [u8; HEADER] {
    let mut header = [b'x'; HEADER];
    header[..7].copy_from_slice(b"gnubg-H");
    header[7] = b'0' + variant.chequers();
    header[HEADER - 1] = b'\n';
    header
}

/// The tables of gnubg's format are its own in their values too.
fn no_move(format: Format) -> NoMove {
    if format == Format::Canju { NoMove::ByTheRules } else { NoMove::AsGnubg }
}

fn variant(chequers: u8) -> Result<Variant, Error> {
    let none = || Error::NoSuchTable("hypergammon has 1, 2 or 3 chequers a side".to_owned());
    Variant::new(chequers).ok_or_else(none)
}

#[derive(Debug)]
enum Storage {
    Paged(Box<CheckedFile>),
    Gnubg(Positioned),
}

/// A table of backgammon with one, two or three chequers a side, in canju's format or in GNU
/// Backgammon's.
///
/// ```
/// use canju::bearoff::{Hypergammon, HypergammonGenerator, Setup};
///
/// # let dir = tempfile::tempdir()?;
/// let path = dir.path().join("hyper1.bd");
/// HypergammonGenerator::new(1)?.write(&path)?;
///
/// // A chequer on the 6-point comes off with 27 rolls of 36.
/// let setup: Setup = "0,0,0,0,0,1/1".parse()?;
/// let chances = Hypergammon::open(&path)?.probe(&setup.board)?.to_chances();
/// assert_eq!(chances.win.map(|win| win.millionths()), Some(750_000));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Hypergammon {
    path: PathBuf,
    variant: Variant,
    storage: Storage,
}

/// A play, and what it leaves the side that makes it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HypergammonPlay {
    /// The play.
    pub turn: Turn,
    /// That side's chances, and its equities once the other has used the cube.
    pub record: Record,
}

impl Hypergammon {
    /// The extension of its files in canju's format.
    pub const EXTENSION: &str = "hyper";

    /// Whether a file starts as such a table does.
    pub fn is_file(path: impl AsRef<Path>) -> bool {
        is_hypergammon_file(path.as_ref())
    }

    /// Opens a file, and checks its header and its length.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let refuse = |reason: &str| Error::Damaged { path: path.into(), reason: reason.into() };
        let (file, start) = start_of(path).map_err(Error::io("read", path))?;
        let length = file.metadata().map_err(Error::io("read", path))?.len();
        let all = || (1..=3).filter_map(Variant::new);
        let (variant, format, storage) = if start.starts_with(b"\x89canju") {
            let file = CheckedFile::open(Place::file(path.to_owned()))?;
            let variant =
                hypergammon_header(&start).and_then(|_| Variant::new(start[Header::BODY]));
            (variant, Format::Canju, Storage::Paged(Box::new(file)))
        } else {
            let variant = all().find(|&variant| start.starts_with(&gnubg_header(variant)));
            (variant, Format::Gnubg, Storage::Gnubg(Positioned::new(file, length)))
        };
        let variant = variant.ok_or_else(|| refuse("it is not a hypergammon table"))?;
        if length != generate::bytes(variant, format) {
            return Err(refuse("it is cut short, or too long"));
        }
        Ok(Self { path: path.to_owned(), variant, storage })
    }

    /// The chequers that each side starts with.
    pub fn chequers(&self) -> u8 {
        self.variant.chequers()
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How it holds its values.
    pub fn format(&self) -> Format {
        if matches!(self.storage, Storage::Paged(_)) { Format::Canju } else { Format::Gnubg }
    }

    /// That of its equities with the cube. In gnubg's format they are a little off wherever a roll may
    /// yet be blocked, since makehyper hands the cube over after such a roll. The chances are exact.
    pub fn accuracy(&self, board: &Board) -> Accuracy {
        let may_be_blocked = self.chequers() > 1 && board.has_contact();
        match no_move(self.format()) {
            NoMove::AsGnubg if may_be_blocked => Accuracy::Usually(USUAL_GNUBG_ERROR),
            _ => Accuracy::Exact,
        }
    }

    fn index(&self, roller: &Side, opponent: &Side) -> Result<usize, Error> {
        self.variant.index(roller, opponent).ok_or_else(|| {
            let most = self.chequers();
            Error::NoBearoffTable(format!(
                "a side has more chequers than the {most} of this hypergammon"
            ))
        })
    }

    fn read_at(&self, index: usize) -> Result<[u8; Record::BYTES], ReadError<io::Error>> {
        let mut bytes = [0; Record::BYTES];
        match &self.storage {
            Storage::Gnubg(file) => {
                file.read_at((HEADER + Record::BYTES * index) as u64, &mut bytes)?
            }
            Storage::Paged(file) => {
                let mut pages = file.pages();
                let page = pages.page((1 + index / PER_PAGE) as u32)?;
                bytes = *page[index % PER_PAGE * Record::BYTES..]
                    .first_chunk()
                    .ok_or(Damage::Truncated)?;
            }
        }
        Ok(bytes)
    }

    fn read(&self, roller: &Side, opponent: &Side) -> Result<Record, Error> {
        let bytes = self.read_at(self.index(roller, opponent)?);
        Ok(Record::from_bytes(&bytes.map_err(|failure| blame(&self.path, failure))?))
    }

    fn check(
        &self,
        board: &Board,
        read: impl Fn(&Side, &Side) -> Result<Record, Error>,
    ) -> Result<(), Error> {
        if follows(self.variant, no_move(self.format()), board, read)? {
            return Ok(());
        }
        let reason = format!("its value for {board} does not follow from the successors' values");
        Err(Error::Damaged { path: self.path.clone(), reason })
    }

    /// The values of a position. They are checked against those of its successors.
    pub fn probe(&self, board: &Board) -> Result<Record, Error> {
        let record = self.read(board.roller(), board.opponent())?;
        self.check(board, |roller, opponent| self.read(roller, opponent)).map(|()| record)
    }

    /// The distinct plays of a roll, in no particular order.
    pub fn plays(&self, board: &Board, roll: Roll) -> Result<Vec<HypergammonPlay>, Error> {
        self.index(board.roller(), board.opponent())?;
        let mut turns = Vec::<Turn>::new();
        for_each_turn(board, roll, |turn| {
            if turns.iter().all(|known| known.sides != turn.sides) {
                turns.push(*turn);
            }
        });
        let boards = turns
            .into_iter()
            .filter_map(|turn| Some((turn, Board::new(turn.sides[1], turn.sides[0]).ok()?)));
        boards
            .map(|(turn, next)| {
                Ok(HypergammonPlay { turn, record: self.probe(&next)?.for_mover() })
            })
            .collect()
    }

    /// Checks every checksum that the file has, and every position against its successors. Returns the
    /// number of positions. The file is read into memory, and the work runs on the current rayon pool.
    pub fn verify(&self) -> Result<u64, Error> {
        if let Storage::Paged(file) = &self.storage {
            file.check()?;
        }
        let bytes = std::fs::read(&self.path).map_err(Error::io("read", &self.path))?;
        let read = |roller: &Side, opponent: &Side| {
            let at = generate::offset(self.index(roller, opponent)?, self.format());
            let record = bytes.get(at..).and_then(<[u8]>::first_chunk);
            record
                .map(Record::from_bytes)
                .ok_or_else(|| blame::<io::Error>(&self.path, Damage::Truncated.into()))
        };
        let sides: Vec<_> = self.variant.all_sides().collect();
        let check_row = |roller: &Side| {
            let mut boards =
                sides.iter().filter_map(|opponent| Board::new(*roller, *opponent).ok());
            boards.try_fold(0, |count, board| self.check(&board, read).map(|()| count + 1))
        };
        sides.par_iter().map(check_row).sum()
    }
}
