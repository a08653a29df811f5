//! Probing a pack in a fixed amount of memory.

use super::{Catalogue, Item, Member, PackError};
use crate::bearoff::{self, Board, Chances, ProbeError, Stored, StoredTable};
use crate::file::{Cache, CachedFile, Damage, Extent, Pages, ReadError, Sector, Storage};
use crate::xiangqi::probe::Tables;
use crate::xiangqi::table::{Content, Holds, Part, Query, Section, Spans, Table, wdl_of};
use crate::xiangqi::{Metric, Move, Position, Wdl};

/// The most bearoff tables that a pack holds.
pub const MAX_BEAROFF_TABLES: usize = 16;

#[derive(Clone)]
struct Loaded {
    item: Item,
    part: Part,
    extent: Extent,
    table: Table,
}

/// Room for one open section of a table, such as its results with Red to move: about 3.5 KiB.
/// One is enough for any answer, and four or more spare most of the reloading.
#[derive(Clone)]
pub struct Bay {
    loaded: Option<Loaded>,
    section: Section,
    /// When it was last asked for.
    used: u64,
}

impl Bay {
    /// Room that holds nothing yet.
    pub const EMPTY: Self = Self { loaded: None, section: Section::EMPTY, used: 0 };

    /// Takes a file whose header has been read. This has the largest frame of a look-up, so it is
    /// kept apart from those of the storage and of the header's check.
    #[inline(never)]
    fn open(
        &mut self,
        (item, extent): (Item, Extent),
        spans: Spans,
        query: &Query<'_>,
    ) -> Result<(), Damage> {
        let table = Table::with_spans(query.material(), spans)?;
        self.loaded = Some(Loaded { item, part: query.part(), extent, table });
        Ok(())
    }

    fn clear(&mut self) {
        (self.loaded, self.used) = (None, 0);
    }
}

/// The pack in a storage. It is the [`Tables`] that [`probe`](crate::xiangqi::probe) asks.
///
/// It answers by the [rules](Catalogue::rules) that it was packed with. Nothing is read until it is needed, and every page is checked before it is used.
pub struct Pack<'a, S> {
    cache: Cache<'a, S>,
    bays: &'a mut [Bay],
    catalogue: Option<Catalogue>,
    clock: u64,
}

impl<'a, S: Storage> Pack<'a, S> {
    /// The pack that starts in a storage's first sector. It needs at least one sector and one bay.
    pub fn new(storage: S, sectors: &'a mut [Sector], bays: &'a mut [Bay]) -> Self {
        let mut pack =
            Self { cache: Cache::new(storage, sectors), bays, catalogue: None, clock: 0 };
        pack.forget();
        pack
    }

    /// Forgets all that has been read, as is needed after a change of card.
    pub fn forget(&mut self) {
        self.cache.clear();
        self.catalogue = None;
        self.bays.iter_mut().for_each(Bay::clear);
    }

    /// The storage.
    pub fn storage(&mut self) -> &mut S {
        self.cache.storage()
    }

    /// Whether the storage still starts with the page that the pack was opened by. It reads a sector.
    pub fn is_current(&mut self) -> bool {
        let mut first = [0; _];
        self.catalogue.is_some_and(|known| {
            self.storage().read(0, &mut first).is_ok() && Catalogue::parse(&first) == Ok(known)
        })
    }

    /// What the pack's first page says.
    pub fn catalogue(&mut self) -> Result<Catalogue, PackError<S::Error>> {
        if let Some(catalogue) = self.catalogue {
            return Ok(catalogue);
        }
        let mut read = || {
            let extent = Extent::new(0, &self.cache.header(0)?);
            Ok(Catalogue::parse(self.cache.file(extent).page(0)?)?)
        };
        let catalogue = read().map_err(PackError::within(None))?;
        Ok(*self.catalogue.insert(catalogue))
    }

    /// Checks the last page of the last member, which a copy that was broken off lacks.
    pub fn check_end(&mut self) -> Result<(), PackError<S::Error>> {
        let catalogue = self.catalogue()?;
        let Some(place) = catalogue.members().checked_sub(1) else { return Ok(()) };
        let mut check = || {
            let pages = &mut self.cache.file(Extent::new(0, catalogue.header()));
            let member = catalogue.member(pages, place)?;
            self.cache.file(member.extent()).page(member.sectors().len() as u32 - 1).map(drop)
        };
        check().map_err(PackError::within(None))
    }

    /// Looks a member up in the catalogue.
    pub fn find(&mut self, item: Item) -> Result<Option<Member>, PackError<S::Error>> {
        let catalogue = self.catalogue()?;
        let pages = &mut self.cache.file(Extent::new(0, catalogue.header()));
        catalogue.find(pages, item).map_err(PackError::within(None))
    }

    /// Whatever chances the pack's bearoff tables give for a race.
    pub fn chances(&mut self, board: &Board) -> Result<Chances, ProbeError<PackError<S::Error>>> {
        let mut tables = heapless::Vec::<_, MAX_BEAROFF_TABLES>::new();
        for item in (0..MAX_BEAROFF_TABLES as u32).map(Item::Bearoff) {
            let Some(member) = self.find(item)? else { break };
            let mut open = || {
                extent_of(&mut self.cache, &member)?;
                StoredTable::open(&mut self.cache, member.sectors().start)
            };
            tables.extend([open().map_err(PackError::within(Some(item)))?]);
        }
        bearoff::chances(&mut Stored::new(&mut self.cache, &tables), board).map_err(|error| {
            match error {
                ProbeError::Table(error) => PackError::within(None)(error).into(),
                ProbeError::Contact => ProbeError::Contact,
                ProbeError::NotHeld => ProbeError::NotHeld,
            }
        })
    }

    /// Loads the section for a query into the bay that has lain unused longest, and says which.
    #[inline(never)]
    fn load(&mut self, item: Item, query: &Query<'_>) -> Result<usize, PackError<S::Error>> {
        let oldest = (0..self.bays.len()).min_by_key(|&place| self.bays[place].used);
        let no_room = PackError::Damaged(Some(item), Damage::Scratch(size_of::<Bay>() as u32));
        let place = oldest.ok_or(no_room)?;
        let member = self.find(item)?.ok_or(PackError::Missing(query.material()))?;
        let content = match item {
            Item::Results(_) => Content::Results,
            _ => Content::Distances(self.catalogue()?.metric()),
        };
        let rules = self.catalogue()?.rules();
        let bay = &mut self.bays[place];
        let loaded = extent_of(&mut self.cache, &member).and_then(|extent| {
            let pages = &mut self.cache.file(extent);
            let spans = Table::read_spans(pages.page(0)?, query.material(), content, rules)?;
            bay.open((item, extent), spans, query)?;
            bay.loaded.iter().try_for_each(|open| bay.section.load(pages, &open.table, open.part))
        });
        if loaded.is_err() {
            bay.clear();
        }
        loaded.map(|()| place).map_err(PackError::within(Some(item)))
    }

    /// Puts a question to the section that holds its answer.
    fn ask<V>(
        &mut self,
        position: &Position,
        holds: Holds,
        read: impl FnOnce(
            &Section,
            &mut CachedFile<'_, 'a, S>,
            &Table,
            &Query<'_>,
        ) -> Result<V, ReadError<S::Error>>,
    ) -> Result<V, PackError<S::Error>> {
        let query = Query::new(position, holds);
        let item = match holds {
            Holds::Results => Item::Results(query.material()),
            _ => Item::Distances(query.material()),
        };
        let wanted = |loaded: &Loaded| loaded.item == item && loaded.part == query.part();
        let place = match self.bays.iter().position(|bay| bay.loaded.as_ref().is_some_and(wanted)) {
            Some(place) => place,
            None => self.load(item, &query)?,
        };
        self.clock += 1;
        let bay = &mut self.bays[place];
        bay.used = self.clock;
        let loaded = bay.loaded.as_ref().ok_or(PackError::Missing(query.material()))?;
        let pages = &mut self.cache.file(loaded.extent);
        apart(|| read(&bay.section, pages, &loaded.table, &query))
            .map_err(PackError::within(Some(item)))
    }

    /// Refuses distances that the pack lacks, and says whether the wins' distances are stored.
    fn check(&mut self, metric: Metric) -> Result<bool, PackError<S::Error>> {
        let catalogue = self.catalogue()?;
        let wins = (catalogue.distances() == Some(metric)).then_some(catalogue.has_wins());
        wins.ok_or(PackError::WrongMetric(metric))
    }

    /// Results and distances share this, since each use of [`ask`](Self::ask) takes 1.5 KB of flash.
    fn number(&mut self, position: &Position, holds: Holds) -> Result<u32, PackError<S::Error>> {
        self.ask(position, holds, |section, pages, table, query| {
            section.number(pages, table, query)
        })
    }
}

/// Gives some work a frame of its own, so that its variables do not lie under those of a load.
#[inline(never)]
fn apart<V>(work: impl FnOnce() -> V) -> V {
    work()
}

fn extent_of<S: Storage>(
    cache: &mut Cache<'_, S>,
    member: &Member,
) -> Result<Extent, ReadError<S::Error>> {
    let header = cache.header(member.sectors().start)?;
    member.check(&header)?;
    Ok(Extent::new(member.sectors().start, &header))
}

impl<S: Storage> Tables for Pack<'_, S> {
    type Error = PackError<S::Error>;

    fn wdl(&mut self, position: &Position) -> Result<Wdl, Self::Error> {
        self.number(position, Holds::Results).map(wdl_of)
    }

    fn loss(&mut self, position: &Position, metric: Metric) -> Result<u32, Self::Error> {
        self.check(metric)?;
        self.number(position, Holds::Losses)
    }

    fn win(&mut self, position: &Position, metric: Metric) -> Result<Option<u32>, Self::Error> {
        self.check(metric)?.then(|| self.number(position, Holds::Wins)).transpose()
    }

    fn guide(&mut self, position: &Position, metric: Metric) -> Result<Option<Move>, Self::Error> {
        self.check(metric)?;
        self.ask(position, Holds::Guides, |section, pages, table, query| {
            section.guide(pages, table, query)
        })
    }

    fn contradiction(&mut self, position: &Position, _: Metric) -> Self::Error {
        PackError::Contradiction(position.material().canonical())
    }
}
