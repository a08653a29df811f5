//! The first page of every file.

use super::page::{self, Page, bytes_at, put, u16_at, u32_at};
use super::{Damage, PAGE_SIZE, VERSION};

/// The high bit and the line ending give away a transfer in text mode.
const MAGIC: [u8; 8] = *b"\x89canju\r\n";

pub(super) const PAGES: usize = 16;
pub(super) const SEAL: usize = 20;
const NAME: usize = 32;

/// Which game a file belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game(u8);

impl Game {
    /// None in particular: the file is a pack of others.
    pub const PACK: Self = Self(0);
    /// Xiangqi.
    pub const XIANGQI: Self = Self(1);
    /// Backgammon.
    pub const BACKGAMMON: Self = Self(2);
}

bitflags::bitflags! {
    /// What a reader must understand to use a file. It refuses a file with any other bit set.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// The file has sections of compressed cells.
        const CODED_CELLS = 1;
        /// The file has guides, without which best moves may fail to win.
        const GUIDES = 1 << 1;
    }
}

/// What a file says of itself. The rest of its first page, from [`BODY`](Self::BODY) to the
/// checksum, belongs to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The game.
    pub game: Game,
    /// Which of the game's kinds of file this is.
    pub kind: u8,
    /// The rule set, as the game numbers them.
    pub rules: u8,
    /// What distances count, as the game numbers them; 0 if there are none.
    pub metric: u8,
    /// What a reader must understand.
    pub features: Features,
    /// The file's length in pages, this one included.
    pub pages: u32,
    /// The digest that every other page's checksum depends on.
    pub seal: u32,
    name: [u8; 32],
}

impl Header {
    /// Where the game's part of the first page starts.
    pub const BODY: usize = 64;

    /// A header with every number 0. The name is cut to 32 bytes.
    pub fn new(game: Game, kind: u8, name: &str) -> Self {
        let mut padded = [0; 32];
        padded.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
        let features = Features::empty();
        Self { game, kind, rules: 0, metric: 0, features, pages: 0, seal: 0, name: padded }
    }

    /// What the file holds, such as a xiangqi material. Empty unless it is printable ASCII.
    pub fn name(&self) -> &str {
        let name = self.name.split(|&byte| byte == 0).next().unwrap_or_default();
        let printable = name.iter().all(|byte| (b' '..=b'~').contains(byte));
        core::str::from_utf8(name).ok().filter(|_| printable).unwrap_or_default()
    }

    /// The file's length in bytes.
    pub const fn bytes(&self) -> u64 {
        self.pages as u64 * PAGE_SIZE as u64
    }

    /// The game that a first page names, if it starts as one of canju's does. Nothing else is checked.
    pub fn game_of(first: &Page) -> Option<Game> {
        (bytes_at(first, 0) == MAGIC).then_some(Game(first[10]))
    }

    /// Checks and reads a file's first page.
    pub fn parse(first: &Page) -> Result<Self, Damage> {
        // The version comes before the checksum, which a later version may compute otherwise.
        Self::game_in_this_version(first)?;
        page::check(first, 0, 0, page::crc32)?;
        Self::read(first)
    }

    fn game_in_this_version(first: &Page) -> Result<Game, Damage> {
        let game = Self::game_of(first).ok_or(Damage::Foreign)?;
        match u16_at(first, 8) {
            VERSION => Ok(game),
            version => Err(Damage::Version(version)),
        }
    }

    /// Reads a first page that has passed its checksum, as one from [`Pages`](super::Pages) has.
    pub(crate) fn read(first: &Page) -> Result<Self, Damage> {
        let game = Self::game_in_this_version(first)?;
        let bits = u32_at(first, 12);
        let unknown = Damage::Features(bits & !Features::all().bits());
        Ok(Self {
            game,
            kind: first[11],
            features: Features::from_bits(bits).ok_or(unknown)?,
            pages: u32_at(first, PAGES),
            seal: u32_at(first, SEAL),
            rules: first[24],
            metric: first[25],
            name: bytes_at(first, NAME),
        })
    }

    /// A first page with an empty body and no checksum yet.
    pub fn to_page(&self) -> Page {
        let mut first = [0; PAGE_SIZE];
        put(&mut first, 0, MAGIC);
        put(&mut first, 8, VERSION.to_le_bytes());
        put(&mut first, 10, [self.game.0, self.kind]);
        put(&mut first, 12, self.features.bits().to_le_bytes());
        put(&mut first, PAGES, self.pages.to_le_bytes());
        put(&mut first, SEAL, self.seal.to_le_bytes());
        put(&mut first, 24, [self.rules, self.metric]);
        put(&mut first, NAME, self.name);
        first
    }
}
