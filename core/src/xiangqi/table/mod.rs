//! Reading xiangqi's table files, one value at a time. docs/format.md gives the bytes.
//!
//! A material has a file of results and one of distances for each metric. A file is a [`Table`]
//! of [`Section`]s, and a [`Query`] says which of them answers for a position:
//!
//! ```
//! use canju_core::file::{Cache, Extent, ReadError, Sector};
//! use canju_core::xiangqi::table::{Content, Holds, Query, Section, Table};
//! use canju_core::xiangqi::{Position, Wdl};
//! use core::convert::Infallible;
//!
//! fn result(file: &[u8], position: &Position) -> Result<Wdl, ReadError<Infallible>> {
//!     let (mut sectors, mut section) = ([Sector::EMPTY; 2], Section::EMPTY);
//!     let mut cache = Cache::new(file, &mut sectors);
//!     let extent = Extent::new(0, &cache.header(0)?);
//!     let pages = &mut cache.file(extent);
//!
//!     let query = Query::new(position, Holds::Results);
//!     let table = Table::open(pages, query.material(), Content::Results)?;
//!     section.load(pages, &table, query.part())?;
//!     section.wdl(pages, &table, &query)
//! }
//! ```

pub(crate) mod codec;
pub(crate) mod directory;
pub mod guides;
pub mod list;
pub(crate) mod order;
pub mod section;
pub mod unpack;

use core::fmt::Write;

pub use section::Section;
pub(crate) use section::wdl_of;

use super::index::{Layout, Orientation};
use super::{Color, Material, Metric, Position, Rules};
use crate::file::page::{put, u32_at};
use crate::file::{Damage, Features, Game, Header, Page, Pages, ReadError};

/// The entries that a header's list of sections has room for, and the bytes of each.
const ENTRIES: usize = 32;
const ENTRY: usize = 12;

/// Which of a material's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    /// Win, draw or loss.
    Results,
    /// Distances, which are of no use without the results.
    Distances(Metric),
}

impl Content {
    /// Every kind of file.
    pub const ALL: [Self; 3] =
        [Self::Results, Self::Distances(Metric::Dtm), Self::Distances(Metric::Dtc)];

    /// What follows the material and a dot in the file's name.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Results => "wdl",
            Self::Distances(Metric::Dtm) => "dtm",
            Self::Distances(Metric::Dtc) => "dtc",
        }
    }

    /// The metric of the distances, if it has any.
    pub const fn metric(self) -> Option<Metric> {
        match self {
            Self::Results => None,
            Self::Distances(metric) => Some(metric),
        }
    }

    fn header(self, material: Material, rules: Rules) -> Header {
        let mut name = heapless::String::<32>::new();
        // No material has more than 32 pieces.
        let _ = write!(name, "{material}");
        let (kind, metric, features) = match self {
            Self::Results => (1, 0, Features::empty()),
            Self::Distances(Metric::Dtm) => (2, 1, Features::GUIDES),
            Self::Distances(Metric::Dtc) => (2, 2, Features::GUIDES),
        };
        let mut header = Header::new(Game::XIANGQI, kind, &name);
        (header.rules, header.metric) = (rules.number(), metric);
        header.features = features | Features::CODED_CELLS;
        header
    }

    /// The first page, not yet sealed, of a file of these sections: each one's part and its length
    /// in pages, in the order in which they follow.
    pub(crate) fn first_page(
        self,
        material: Material,
        rules: Rules,
        sections: &[(Part, u32)],
    ) -> Page {
        let mut header = self.header(material, rules);
        let mut start = 1;
        header.pages = sections.iter().fold(1, |sum, (_, pages)| sum + pages);
        let mut page = header.to_page();
        let entries = page[Header::BODY..][..ENTRIES * ENTRY].chunks_exact_mut(ENTRY);
        for (entry, &(part, pages)) in entries.zip(sections) {
            entry[0] = part.code();
            put(entry, 4, u32::to_le_bytes(start));
            put(entry, 8, pages.to_le_bytes());
            start += pages;
        }
        page
    }
}

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holds {
    /// Win, draw or loss. This is all that a file of results has.
    Results,
    /// The distances of lost positions.
    Losses,
    /// The distances of won positions. A file need not have them.
    Wins,
    /// The guides of won positions.
    Guides,
    /// Counts by distance, and the longest win.
    Summary,
}

/// Which of a file's sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// What it holds.
    pub holds: Holds,
    /// The side to move; for a summary, the winner.
    pub turn: Color,
}

impl Part {
    /// How many parts there are.
    pub const COUNT: usize = 10;

    /// A number below [`COUNT`](Self::COUNT).
    #[inline]
    pub const fn index(self) -> usize {
        self.holds as usize * 2 + self.turn as usize
    }

    /// The byte that stands for it in a file.
    pub const fn code(self) -> u8 {
        self.index() as u8 + 2
    }

    /// The part that a byte stands for.
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        let all = [Holds::Results, Holds::Losses, Holds::Wins, Holds::Guides, Holds::Summary];
        let index = usize::from(code.checked_sub(2)?);
        Some(Self { holds: *all.get(index / 2)?, turn: Color::ALL[index % 2] })
    }
}

/// A question about a position, and where its answer is stored.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    position: &'a Position,
    material: Material,
    part: Part,
    /// Whether it is the colour-swapped position that is stored.
    swap: bool,
}

impl<'a> Query<'a> {
    /// Asks what a section that `holds` this says of a position.
    #[inline]
    pub fn new(position: &'a Position, holds: Holds) -> Self {
        let orientation = match holds {
            Holds::Results | Holds::Losses => {
                Orientation::of_results(position.material(), position.turn())
            }
            _ => Orientation::of_wins(position.material(), position.turn()),
        };
        let part = Part { holds, turn: orientation.color(position.turn()) };
        Self { position, material: orientation.material, part, swap: orientation.is_swapped }
    }

    /// The material whose files have the answer, in the stored colour order.
    #[inline]
    pub const fn material(&self) -> Material {
        self.material
    }

    /// The section that has the answer.
    #[inline]
    pub const fn part(&self) -> Part {
        self.part
    }
}

/// Each part's first page and length; 0 pages if the file does not have it.
pub(crate) type Spans = [[u32; 2]; Part::COUNT];

/// An open file: its index, and where its sections are.
#[derive(Clone)]
pub struct Table {
    layout: Layout,
    spans: Spans,
}

impl Table {
    /// Reads a file's header, which must be that of this material and content under `axf-1`.
    pub fn open<P: Pages>(
        pages: &mut P,
        material: Material,
        content: Content,
    ) -> Result<Self, ReadError<P::Error>> {
        Self::open_under(pages, material, content, Rules::Axf1)
    }

    /// As [`open`](Self::open), for a table of any rule set.
    pub fn open_under<P: Pages>(
        pages: &mut P,
        material: Material,
        content: Content,
        rules: Rules,
    ) -> Result<Self, ReadError<P::Error>> {
        let spans = Self::read_spans(pages.page(0)?, material, content, rules)?;
        Ok(Self::with_spans(material, spans)?)
    }

    #[inline(always)]
    pub(crate) fn with_spans(material: Material, spans: Spans) -> Result<Self, Damage> {
        Ok(Self { layout: Layout::new(material).map_err(|_| Damage::Mismatch)?, spans })
    }

    /// Checks a header and reads its list of sections. Its frame is kept apart from the layout's.
    #[inline(never)]
    pub(crate) fn read_spans(
        first: &Page,
        material: Material,
        content: Content,
        rules: Rules,
    ) -> Result<Spans, Damage> {
        let header = Header::read(first)?;
        let mut expected = content.header(material, rules);
        (expected.pages, expected.seal) = (header.pages, header.seal);
        expected.features = header.features;
        if header.game == expected.game && header.rules != expected.rules {
            return Err(Damage::OtherRules);
        } else if header != expected {
            return Err(Damage::Mismatch);
        }
        let mut spans = Spans::default();
        for entry in first[Header::BODY..][..ENTRIES * ENTRY].chunks_exact(ENTRY) {
            // A section that a reader must not skip comes with a required feature.
            let Some(part) = Part::from_code(entry[0]) else { continue };
            let start = u32_at(entry, 4);
            let length = u32_at(entry, 8);
            if start == 0 || start.checked_add(length).is_none_or(|end| end > header.pages) {
                return Err(Damage::Malformed("list of sections"));
            }
            spans[part.index()] = [start, length];
        }
        Ok(spans)
    }

    /// The table's material.
    pub const fn material(&self) -> Material {
        self.layout.material()
    }

    /// Whether the file has this section. Only [`Holds::Wins`] is optional.
    #[inline]
    pub const fn has(&self, part: Part) -> bool {
        self.spans[part.index()][1] != 0
    }

    /// The table's index.
    #[inline]
    pub const fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The pages of a section.
    pub const fn span(&self, part: Part) -> core::ops::Range<u32> {
        let [start, length] = self.spans[part.index()];
        start..start + length
    }
}
