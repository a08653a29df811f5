//! The partitions of a disk, and the layout and the top folder of a FAT16 or FAT32 file system.

use canju_core::file::page::{u16_at, u32_at};
use canju_core::file::{PAGE_SIZE, Page};
use canju_core::pack::{Label, starts_pack};

use crate::fault::Fault;
use crate::medium::Medium;

const ENTRY_SIZE: usize = 32;

/// A folder has at most 65,536 entries. The limit also ends a chain that loops.
const MAX_FOLDER_SECTORS: u32 = 65_536 / (PAGE_SIZE / ENTRY_SIZE) as u32;

/// Which of several packs is wanted: the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Preference {
    is_canju_pak: bool,
    is_pak: bool,
    /// The date and the time at which it was last written, as FAT packs them.
    written: u32,
    /// How many entries the folder could have after it.
    earliness: u32,
}

/// A file in the top folder.
#[derive(Clone, Copy)]
pub struct File {
    pub preference: Preference,
    pub cluster: u32,
    /// Its length in whole sectors.
    pub sectors: u32,
}

/// Where a folder starts.
#[derive(Clone, Copy)]
enum Root {
    /// FAT16: in this sector, and it runs up to the first cluster.
    Fixed(u32),
    /// FAT32: in this cluster.
    Chained(u32),
}

/// A file system's layout, in sectors of the disk. Its last cluster's sectors fit in a `u32`.
pub struct Volume {
    table: u32,
    root: Root,
    data: u32,
    pub cluster_sectors: u32,
    clusters: u32,
}

/// A disk and the sector last read from it. One buffer serves all of the search, to spare the stack.
pub struct Window<'a, D> {
    disk: &'a mut D,
    page: Page,
    sector: Option<u32>,
}

impl<'a, D: Medium> Window<'a, D> {
    pub fn new(disk: &'a mut D) -> Self {
        Self { disk, page: [0; PAGE_SIZE], sector: None }
    }

    fn show(&mut self, sector: u32) -> Result<&Page, Fault> {
        if self.sector != Some(sector) {
            self.sector = None;
            self.disk.read(sector, &mut self.page)?;
            self.sector = Some(sector);
        }
        Ok(&self.page)
    }

    /// Where the first four partitions start, by either kind of table; 0 for those not in use.
    pub fn partitions(&mut self) -> Result<[u32; 4], Fault> {
        const GUID_TABLE: u8 = 0xee;
        let page = self.show(0)?;
        if page[510..] != [0x55, 0xaa] || Volume::parse(page, 0).is_some() || is_exfat(page) {
            return Ok([0; 4]);
        }
        if page[446 + 4] == GUID_TABLE {
            let page = self.show(2)?;
            return Ok([0, 1, 2, 3].map(|i| u32_at(page, 128 * i + 32)));
        }
        let used = |i: usize| page[446 + 16 * i + 4] != 0;
        Ok([0, 1, 2, 3].map(|i| if used(i) { u32_at(page, 446 + 16 * i + 8) } else { 0 }))
    }
}

impl Volume {
    /// The volume that starts in a sector.
    pub fn open(window: &mut Window<'_, impl Medium>, start: u32) -> Result<Self, Fault> {
        let boot = window.show(start)?;
        Self::parse(boot, start).ok_or(if is_exfat(boot) {
            Fault::ExFat
        } else {
            Fault::NoFileSystem
        })
    }

    /// Reads the boot sector of the volume that starts in sector `start`.
    fn parse(boot: &Page, start: u32) -> Option<Self> {
        let field = |short, long| match u16_at(boot, short) {
            0 => u32_at(boot, long),
            value => value.into(),
        };
        let cluster_sectors = u32::from(boot[13]);
        let copies = u32::from(boot[16]);
        let total = field(19, 32);
        let table_sectors = field(22, 36);
        let plausible = usize::from(u16_at(boot, 11)) == PAGE_SIZE
            && cluster_sectors.is_power_of_two()
            && copies > 0
            && boot[510..] == [0x55, 0xaa];
        if !plausible {
            return None;
        }
        let mut table = start.checked_add(u16_at(boot, 14).into())?;
        let after_tables = table.checked_add(table_sectors.checked_mul(copies)?)?;
        let root_sectors = u32::from(u16_at(boot, 17)).div_ceil((PAGE_SIZE / ENTRY_SIZE) as u32);
        let data = after_tables.checked_add(root_sectors)?;
        let clusters = start.checked_add(total)?.checked_sub(data)? / cluster_sectors;
        let root = if u16_at(boot, 22) == 0 {
            // With mirroring off, only the named copy of the table is kept up to date.
            let active = u32::from(boot[40] & 15);
            if boot[40] & 0x80 != 0 && active < copies {
                table += active * table_sectors;
            }
            Root::Chained(u32_at(boot, 44))
        } else if clusters >= 4085 {
            Root::Fixed(after_tables)
        } else {
            return None; // FAT12
        };
        Some(Self { table, root, data, cluster_sectors, clusters })
    }

    /// The first sector of a cluster, if there is such a cluster. They are numbered from 2.
    pub fn sector_of(&self, cluster: u32) -> Option<u32> {
        let place = cluster.checked_sub(2).filter(|&place| place < self.clusters)?;
        Some(self.data + place * self.cluster_sectors)
    }

    /// What the allocation table says follows a cluster: another, or a number that is none.
    pub fn next(&self, window: &mut Window<'_, impl Medium>, cluster: u32) -> Result<u32, Fault> {
        let width = if matches!(self.root, Root::Fixed(_)) { 2 } else { 4 };
        let per_sector = (PAGE_SIZE / width) as u32;
        let sector = self.table.checked_add(cluster / per_sector).ok_or(Fault::BrokenChain)?;
        let page = window.show(sector)?;
        let at = (cluster % per_sector) as usize * width;
        Ok(if width == 2 { u16_at(page, at).into() } else { u32_at(page, at) & 0x0fff_ffff })
    }

    /// The folder's entry with this number, if it is a file.
    fn file(&self, entry: &[u8], number: u32) -> Option<File> {
        const DELETED: u8 = 0xe5;
        // The pieces of a long name pose as labels.
        const LABEL_OR_FOLDER: u8 = 0x18;
        let high = if matches!(self.root, Root::Fixed(_)) { 0 } else { u16_at(entry, 20) };
        let cluster = u32::from(high) << 16 | u32::from(u16_at(entry, 26));
        let sectors = u32_at(entry, 28) / PAGE_SIZE as u32;
        let is_file = entry[0] != DELETED && entry[11] & LABEL_OR_FOLDER == 0 && sectors > 0;
        let preference = Preference {
            is_canju_pak: entry.starts_with(b"CANJU   PAK"),
            is_pak: entry[8..].starts_with(b"PAK"),
            written: u32_at(entry, 22),
            earliness: !number,
        };
        is_file.then_some(File { preference, cluster, sectors })
    }

    pub fn first_sector<'w>(
        &self,
        window: &'w mut Window<'_, impl Medium>,
        file: &File,
    ) -> Result<&'w Page, Fault> {
        window.show(self.sector_of(file.cluster).ok_or(Fault::BrokenChain)?)
    }

    /// The most wanted after `tried` of the top folder's files that go on from a `label`, or with
    /// none that start like a pack.
    pub fn find_file(
        &self,
        window: &mut Window<'_, impl Medium>,
        tried: Option<Preference>,
        label: Option<Label>,
    ) -> Result<File, Fault> {
        let fits = |file: &File, first: &Page| match label {
            Some(_) => file.sectors > 1 && Label::parse(first) == label,
            None => starts_pack(first),
        };
        let mut best: Option<File> = None;
        let mut place = self.root;
        for number in 0..MAX_FOLDER_SECTORS {
            let sector = match &mut place {
                Root::Fixed(first) => first.checked_add(number).filter(|&at| at < self.data),
                Root::Chained(cluster) => {
                    let within = number % self.cluster_sectors;
                    if number > 0 && within == 0 {
                        *cluster = self.next(window, *cluster)?;
                    }
                    self.sector_of(*cluster).map(|first| first + within)
                }
            };
            let Some(sector) = sector else { return best.ok_or(Fault::NoPack) };
            for at in (0..PAGE_SIZE).step_by(ENTRY_SIZE) {
                let entry = &window.show(sector)?[at..];
                if entry[0] == 0 {
                    return best.ok_or(Fault::NoPack);
                } else if let Some(file) =
                    self.file(entry, (number * PAGE_SIZE as u32 + at as u32) / ENTRY_SIZE as u32)
                    && tried.is_none_or(|tried| file.preference < tried)
                    && best.is_none_or(|best| file.preference > best.preference)
                    && let Some(first) = self.sector_of(file.cluster)
                    && fits(&file, window.show(first)?)
                {
                    best = Some(file);
                }
            }
        }
        Err(Fault::BrokenChain)
    }
}

fn is_exfat(boot: &Page) -> bool {
    boot[3..11] == *b"EXFAT   "
}
