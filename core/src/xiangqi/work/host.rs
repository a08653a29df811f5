//! The two traits that a caller implements, and the words that they share with the passes.

use core::fmt;

use crate::file::{Damage, Page};
use crate::xiangqi::table::Content;
use crate::xiangqi::{Material, Rules};

/// How many strings of bytes a [`Desk`] can hold open at once.
pub const SLOTS: usize = 256;

/// One kind of data, such as "the positions not yet won", for all blocks of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shelf(u16);

impl Shelf {
    const COLD: u16 = 1 << 8;

    /// The lower numbers are the solver's. The codec's end at 127, the verifier's at 191, and the
    /// rest are the caller's.
    pub(crate) const FIRST_OF_CODEC: u8 = 88;

    /// A shelf whose data is read soon after it is written, or often.
    pub const fn warm(number: u8) -> Self {
        Self(number as u16)
    }

    /// A shelf whose data lies unread for long, and so is the first to be paged out.
    pub const fn cold(number: u8) -> Self {
        Self(number as u16 | Self::COLD)
    }

    /// Whether this is a [`cold`](Self::cold) shelf.
    pub const fn is_cold(self) -> bool {
        self.0 & Self::COLD != 0
    }

    /// The number that the shelf was made with.
    pub const fn number(self) -> u8 {
        self.0 as u8
    }

    /// The key of a block's only string on this shelf.
    pub const fn key(self, block: usize) -> Key {
        self.part(block, 0)
    }

    /// The key of one of a block's strings on this shelf. `part` is below 2^23.
    pub const fn part(self, block: usize, part: usize) -> Key {
        debug_assert!(part < 1 << 23 && block as u64 <= u32::MAX as u64);
        Key((self.0 as u64) << 55 | (part as u64) << 32 | block as u64)
    }
}

/// The name of one string of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    /// The shelf that the string lies on.
    pub const fn shelf(self) -> Shelf {
        Shelf((self.0 >> 55) as u16)
    }

    /// The block that the string belongs to.
    pub const fn block(self) -> usize {
        self.0 as u32 as usize
    }

    /// Which of that block's strings it is.
    pub const fn part(self) -> usize {
        (self.0 >> 32) as usize % (1 << 23)
    }
}

/// One file of a finished table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableFile {
    /// The table's material, in the stored colour order.
    pub material: Material,
    /// Which of its files.
    pub content: Content,
}

/// Why work on a table ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The host cannot or will not go on, and knows why.
    Host,
    /// The host has too little memory, or gave bytes other than those written.
    Memory,
    /// The host does not have a file that is needed.
    Missing(TableFile),
    /// A file that was read is damaged.
    Damaged(TableFile, Damage),
    /// A win takes more iterations than a table can number.
    TooLong,
    /// A trap was met for which no guides were found: one move for each position, that win.
    Unguided,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host => f.write_str("the work was stopped by its host"),
            Self::Memory => f.write_str("the host's memory is not what was asked for"),
            Self::Missing(file) => {
                write!(f, "{}.{} is missing", file.material, file.content.extension())
            }
            Self::Damaged(file, damage) => write!(f, "{}: {damage}", file.material),
            Self::TooLong => f.write_str("a win is longer than a table can record"),
            Self::Unguided => f.write_str(
                "a table of distances records one best move for a position, and none were found \
                 that win in one of its traps; its results alone can still be solved",
            ),
        }
    }
}

impl core::error::Error for Stop {}

/// What the tasks of a pass report. The order in which they are merged makes no difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// A number that is summed over the tasks.
    pub count: u64,
    /// A number of which the least is kept.
    pub least: Option<u64>,
}

impl Tally {
    /// Nothing to report.
    pub const NONE: Self = Self { count: 0, least: None };

    /// Only a count.
    pub const fn of(count: u64) -> Self {
        Self { count, least: None }
    }

    /// Two reports as one.
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        let least = self.least.into_iter().chain(other.least).min();
        Self { count: self.count + other.count, least }
    }
}

/// A task of a pass. It is given its number, a desk with no slot open, and room to work in.
pub type Task<'a> = dyn Fn(usize, &mut dyn Desk, &mut [u8]) -> Result<Tally, Stop> + Sync + 'a;

/// Work that is done [alone](Host::alone). It is given a desk with no slot open, and room.
pub type LoneTask<'a> = dyn FnMut(&mut dyn Desk, &mut [u8]) -> Result<(), Stop> + 'a;

/// Runs passes, and keeps the shelves between them.
pub trait Host {
    /// Runs the tasks `0..tasks`, and merges what they report. It stops at the first error.
    ///
    /// Tasks with close numbers use much the same data, so they are best started in order. Each
    /// gets `room` bytes, aligned to 64, with any contents. `name` is for profiles.
    fn pass(
        &mut self,
        name: &'static str,
        tasks: usize,
        room: usize,
        task: &Task<'_>,
    ) -> Result<Tally, Stop>;

    /// Runs one step on the caller's own thread, with a desk and room as for a task.
    fn alone(
        &mut self,
        name: &'static str,
        room: usize,
        step: &mut LoneTask<'_>,
    ) -> Result<(), Stop>;

    /// Forgets all that lies on a shelf.
    fn clear(&mut self, shelf: Shelf);

    /// The rules of all its tables: those that it reads, and the one that is solved or proved.
    fn rules(&self) -> Rules {
        Rules::Axf1
    }
}

/// One task's access to the shelves, and to the files of finished tables.
///
/// A key that was never written holds no bytes. Within a pass, a key that one task writes is
/// neither read nor written by another.
pub trait Desk {
    /// Puts a key's bytes in a slot below [`SLOTS`], in place of what was there.
    fn open(&mut self, slot: usize, key: Key) -> Result<(), Stop>;

    /// The bytes in a slot, aligned to 16. Once their key is written, open it again to read it.
    fn bytes(&self, slot: usize) -> &[u8];

    /// Empties a slot, so that its bytes may be paged out.
    fn close(&mut self, slot: usize);

    /// Replaces a key's bytes. Writing none frees them.
    fn write(&self, key: Key, bytes: &[u8]) -> Result<(), Stop>;

    /// Has `change` alter a key's bytes where they lie, and says whether it did. A host may always
    /// decline, and must if the key is open or holds nothing: the task then writes a changed copy.
    fn change_in_place(&self, _key: Key, _change: &mut dyn FnMut(&mut [u8])) -> bool {
        false
    }

    /// A page of a finished table, which has passed its checksum.
    fn page(&mut self, file: TableFile, number: u32) -> Result<&Page, Stop>;
}

/// What a piece of work takes, in bytes. All but `room` are estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// The most room that a task asks for.
    pub room: u64,
    /// The most that one task holds open.
    pub open: u64,
    /// What is read again and again. With less in memory, the work slows down.
    pub warm: u64,
    /// The most that lies on the shelves at one time, before any compression.
    pub shelved: u64,
    /// The most keys that hold bytes at one time.
    pub keys: u64,
}

impl Needs {
    /// The needs of two pieces of work that run one after the other.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            room: self.room.max(other.room),
            open: self.open.max(other.open),
            warm: self.warm.max(other.warm),
            shelved: self.shelved.max(other.shelved),
            keys: self.keys.max(other.keys),
        }
    }
}
