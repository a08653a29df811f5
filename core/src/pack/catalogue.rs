//! A pack's first pages: its header, then its members in the order of their keys.

use core::cmp::Ordering;
use core::fmt;

use crate::file::page::{Crc, PAYLOAD, put, u32_at, u64_at};
use crate::file::writer::seal_pages;
use crate::file::{Damage, Extent, Game, Header, PAGE_SIZE, Page, Pages, ReadError};
use crate::xiangqi::{Material, Metric, Rules};

const ENTRY_SIZE: usize = 24;
const PER_PAGE: u32 = (PAYLOAD / ENTRY_SIZE) as u32;
const MEMBERS: usize = Header::BODY;
const WINS: usize = Header::BODY + 4;
const MALFORMED: Damage = Damage::Malformed("catalogue");

/// What a member of a pack holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// The results of a material, which is in the stored colour order.
    Results(Material),
    /// Its distances, in the pack's metric.
    Distances(Material),
    /// A bearoff database. They are numbered from 0.
    Bearoff(u32),
}

/// Four bits a count from the lowest up: Red's seven kinds, then Black's.
fn material_number(material: Material) -> u64 {
    let counts = material.counts();
    counts.as_flattened().iter().rev().fold(0, |number, &count| number << 4 | u64::from(count))
}

fn numbered_material(number: u64) -> Option<Material> {
    let army = |first: usize| core::array::from_fn(|i| (number >> (4 * (first + i))) as u8 & 15);
    let material = Material::from_counts([army(0), army(7)]).ok();
    material.filter(|&material| material_number(material) == number)
}

impl Item {
    /// The catalogue's order. It keeps a material's files side by side.
    pub fn key(self) -> (u64, u32) {
        match self {
            Self::Results(material) => (material_number(material), 1),
            Self::Distances(material) => (material_number(material), 2),
            Self::Bearoff(number) => (number.into(), 16),
        }
    }

    fn from_key((number, kind): (u64, u32)) -> Option<Self> {
        match kind {
            1 => numbered_material(number).map(Self::Results),
            2 => numbered_material(number).map(Self::Distances),
            16 => number.try_into().ok().map(Self::Bearoff),
            _ => None,
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Results(material) => write!(f, "the results of {material}"),
            Self::Distances(material) => write!(f, "the distances of {material}"),
            Self::Bearoff(number) => write!(f, "bearoff table {number}"),
        }
    }
}

/// One file in a pack. Its pages are exactly those of the file on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    key: (u64, u32),
    first: u32,
    pages: u32,
    seal: u32,
}

impl Member {
    /// The file with this header, to be put in a pack from sector `first` on.
    pub fn new(item: Item, first: u32, header: &Header) -> Self {
        Self { key: item.key(), first, pages: header.pages, seal: header.seal }
    }

    /// What it holds, unless that is something that only a later release knows.
    pub fn item(&self) -> Option<Item> {
        Item::from_key(self.key)
    }

    /// The sectors of the pack that it takes.
    pub const fn sectors(&self) -> core::ops::Range<u32> {
        self.first..self.first.saturating_add(self.pages)
    }

    /// Checks that the header found in its first sector is the one that was packed.
    pub fn check(&self, header: &Header) -> Result<(), Damage> {
        let same = (header.pages, header.seal) == (self.pages, self.seal);
        if same { Ok(()) } else { Err(Damage::Mismatch) }
    }

    /// Where it lies, by the catalogue's word alone.
    pub(super) const fn extent(&self) -> Extent {
        Extent::of(self.first, self.pages, self.seal)
    }

    fn write(&self, entry: &mut [u8]) {
        put(entry, 0, self.key.0.to_le_bytes());
        for (i, field) in [self.key.1, self.first, self.pages, self.seal].into_iter().enumerate() {
            put(entry, 8 + 4 * i, field.to_le_bytes());
        }
    }

    fn read(entry: &[u8]) -> Self {
        let [kind, first, pages, seal] = [8, 12, 16, 20].map(|at| u32_at(entry, at));
        Self { key: (u64_at(entry, 0), kind), first, pages, seal }
    }
}

/// Whether this is the first sector of a pack. A damaged pack, or one of a later version, counts
/// too, so that opening it can say what is wrong.
pub fn starts_pack(first: &Page) -> bool {
    Header::game_of(first) == Some(Game::PACK)
}

/// The byte for a pack's rules. Packs of `axf-1` have always had 0 there.
fn pack_number(rules: Rules) -> u8 {
    if rules == Rules::Axf1 { 0 } else { rules.number() }
}

/// A pack's list of members, which stays on the storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catalogue {
    header: Header,
    metric: Option<Metric>,
    rules: Rules,
    wins: bool,
    members: u32,
}

impl Catalogue {
    /// The pages that the header and a catalogue of this many members take.
    pub const fn pages(members: u32) -> u32 {
        1 + members.div_ceil(PER_PAGE)
    }

    /// Checks and reads a pack's first page.
    pub fn parse(first: &Page) -> Result<Self, Damage> {
        let header = Header::parse(first)?;
        if header.game != Game::PACK || header.kind != 0 {
            return Err(Damage::Mismatch);
        }
        let metric = match header.metric {
            0 => None,
            1 => Some(Metric::Dtm),
            2 => Some(Metric::Dtc),
            _ => return Err(MALFORMED),
        };
        let rules = Rules::ALL.iter().copied().find(|&rules| pack_number(rules) == header.rules);
        let rules = rules.ok_or(Damage::OtherRules)?;
        let members = u32_at(first, MEMBERS);
        let wins = first[WINS] == 1;
        let catalogue = Self { header, metric, rules, wins, members };
        if Self::pages(members) <= header.pages { Ok(catalogue) } else { Err(MALFORMED) }
    }

    /// The pack's header. Its length counts the members too.
    pub const fn header(&self) -> &Header {
        &self.header
    }

    /// What the pack's distances count, or `None` if it has results alone.
    pub const fn distances(&self) -> Option<Metric> {
        self.metric
    }

    /// The metric to ask for distances in. A pack of results alone gives DTM, and then refuses
    /// each question about a distance.
    pub const fn metric(&self) -> Metric {
        match self.metric {
            Some(metric) => metric,
            None => Metric::Dtm,
        }
    }

    /// The rules of all its xiangqi tables.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether every file of distances has those of the wins as well as those of the losses.
    pub const fn has_wins(&self) -> bool {
        self.wins
    }

    /// The number of members.
    pub const fn members(&self) -> u32 {
        self.members
    }

    /// The member at this place in the list. `pages` are the pack's own.
    pub fn member<P: Pages>(
        &self,
        pages: &mut P,
        place: u32,
    ) -> Result<Member, ReadError<P::Error>> {
        if place >= self.members {
            return Err(MALFORMED.into());
        }
        let page = pages.page(1 + place / PER_PAGE)?;
        let member = Member::read(&page[(place % PER_PAGE) as usize * ENTRY_SIZE..]);
        let inside = member.first >= Self::pages(self.members)
            && member.first.checked_add(member.pages).is_some_and(|end| end <= self.header.pages);
        if inside && member.pages > 0 { Ok(member) } else { Err(MALFORMED.into()) }
    }

    /// Looks a member up.
    pub fn find<P: Pages>(
        &self,
        pages: &mut P,
        item: Item,
    ) -> Result<Option<Member>, ReadError<P::Error>> {
        let key = item.key();
        let mut low = 0;
        let mut high = self.members;
        while low < high {
            let middle = low + (high - low) / 2;
            let member = self.member(pages, middle)?;
            match member.key.cmp(&key) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(Some(member)),
                Ordering::Greater => high = middle,
            }
        }
        Ok(None)
    }

    /// Fills in a pack's first [`pages`](Self::pages), for members in the order of their keys.
    /// The seal covers those pages, and through the members' own seals the rest.
    pub fn write(
        members: &[Member],
        metric: Option<Metric>,
        rules: Rules,
        wins: bool,
        into: &mut [Page],
        crc: Crc,
    ) {
        let mut header = Header::new(Game::PACK, 0, "");
        header.rules = pack_number(rules);
        header.metric = metric.map_or(0, |metric| if metric == Metric::Dtm { 1 } else { 2 });
        header.pages =
            members.iter().map(|member| member.sectors().end).fold(into.len() as u32, u32::max);
        into[0] = header.to_page();
        put(&mut into[0], MEMBERS, (members.len() as u32).to_le_bytes());
        into[0][WINS] = wins.into();
        for (page, members) in into[1..].iter_mut().zip(members.chunks(PER_PAGE as usize)) {
            *page = [0; PAGE_SIZE];
            page.chunks_mut(ENTRY_SIZE)
                .zip(members)
                .for_each(|(entry, member)| member.write(entry));
        }
        seal_pages(into, crc);
    }
}
