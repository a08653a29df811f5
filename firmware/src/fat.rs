//! Finding a pack on a FAT16 or FAT32 card.
//!
//! General FAT libraries follow a file's chain of clusters on every backward seek, and probing is
//! all seeks. Here the chain is followed once, into a short list of contiguous pieces.

use canju_core::file::page::{u16_at, u32_at};
use canju_core::file::{PAGE_SIZE, Page};
use canju_core::pack::starts_pack;

use crate::log::log;
pub use crate::medium::MAX_PIECES;
use crate::medium::{Fault, Medium};

const ENTRY_SIZE: usize = 32;

/// A folder has at most 65,536 entries. The limit also ends a chain that loops.
const MAX_FOLDER_SECTORS: u32 = 65_536 / (PAGE_SIZE / ENTRY_SIZE) as u32;

/// Contiguous sectors of the pack, up to where the next piece starts.
#[derive(Clone, Copy)]
struct Piece {
    in_pack: u32,
    on_disk: u32,
}

/// The first pack in the top folder of a disk, whatever its name. Each read is one of the disk.
pub struct Fat<D> {
    disk: D,
    pieces: heapless::Vec<Piece, MAX_PIECES>,
    sectors: u32,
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
struct Volume {
    table: u32,
    root: Root,
    data: u32,
    cluster_sectors: u32,
    clusters: u32,
}

/// A disk and the sector last read from it. One buffer serves all of the search, to spare the stack.
struct Window<'a, D> {
    disk: &'a mut D,
    page: Page,
    sector: Option<u32>,
}

impl<D: Medium> Window<'_, D> {
    fn show(&mut self, sector: u32) -> Result<&Page, Fault> {
        if self.sector != Some(sector) {
            self.sector = None;
            self.disk.read(sector, &mut self.page)?;
            self.sector = Some(sector);
        }
        Ok(&self.page)
    }

    /// Where the first four partitions start, by either kind of table; 0 for those not in use.
    fn partitions(&mut self) -> Result<[u32; 4], Fault> {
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
    fn sector_of(&self, cluster: u32) -> Option<u32> {
        let place = cluster.checked_sub(2).filter(|&place| place < self.clusters)?;
        Some(self.data + place * self.cluster_sectors)
    }

    /// What the allocation table says follows a cluster: another, or a number that is none.
    fn next(&self, window: &mut Window<'_, impl Medium>, cluster: u32) -> Result<u32, Fault> {
        let width = if matches!(self.root, Root::Fixed(_)) { 2 } else { 4 };
        let per_sector = (PAGE_SIZE / width) as u32;
        let sector = self.table.checked_add(cluster / per_sector).ok_or(Fault::BrokenChain)?;
        let page = window.show(sector)?;
        let at = (cluster % per_sector) as usize * width;
        Ok(if width == 2 { u16_at(page, at).into() } else { u32_at(page, at) & 0x0fff_ffff })
    }

    /// The first cluster and the length in whole sectors of a folder entry, if it is a file.
    fn file(&self, entry: &[u8]) -> Option<(u32, u32)> {
        const DELETED: u8 = 0xe5;
        // The pieces of a long name pose as labels.
        const LABEL_OR_FOLDER: u8 = 0x18;
        let high = if matches!(self.root, Root::Fixed(_)) { 0 } else { u16_at(entry, 20) };
        let cluster = u32::from(high) << 16 | u32::from(u16_at(entry, 26));
        let sectors = u32_at(entry, 28) / PAGE_SIZE as u32;
        let is_file = entry[0] != DELETED && entry[11] & LABEL_OR_FOLDER == 0 && sectors > 0;
        is_file.then_some((cluster, sectors))
    }

    /// The first cluster and the length in sectors of the top folder's first pack.
    fn find_pack(&self, window: &mut Window<'_, impl Medium>) -> Result<(u32, u32), Fault> {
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
            let sector = sector.ok_or(Fault::NoPack)?;
            for at in (0..PAGE_SIZE).step_by(ENTRY_SIZE) {
                let entry = &window.show(sector)?[at..];
                if entry[0] == 0 {
                    return Err(Fault::NoPack);
                } else if let Some((cluster, sectors)) = self.file(entry)
                    && let Some(first) = self.sector_of(cluster)
                    && starts_pack(window.show(first)?)
                {
                    return Ok((cluster, sectors));
                }
            }
        }
        Err(Fault::BrokenChain)
    }
}

fn is_exfat(boot: &Page) -> bool {
    boot[3..11] == *b"EXFAT   "
}

/// Lists the pieces of the pack on the volume that starts in a sector, and gives its length.
fn map_pack(
    window: &mut Window<'_, impl Medium>,
    start: u32,
    pieces: &mut heapless::VecView<Piece>,
) -> Result<u32, Fault> {
    let boot = window.show(start)?;
    let unknown = if is_exfat(boot) { Fault::ExFat } else { Fault::NoFileSystem };
    let volume = Volume::parse(boot, start).ok_or(unknown)?;
    let (mut cluster, sectors) = volume.find_pack(window)?;
    pieces.clear();
    let mut expected = None;
    for in_pack in (0..sectors).step_by(volume.cluster_sectors as usize) {
        if in_pack > 0 {
            cluster = volume.next(window, cluster)?;
        }
        let on_disk = volume.sector_of(cluster).ok_or(Fault::BrokenChain)?;
        if expected != Some(on_disk) {
            pieces.push(Piece { in_pack, on_disk }).map_err(|_| Fault::Fragmented)?;
        }
        expected = Some(on_disk + volume.cluster_sectors);
    }
    log!(info, "a pack of {=u32} sectors in {=usize} pieces", sectors, pieces.len());
    Ok(sectors)
}

impl<D: Medium> Fat<D> {
    /// The pack on `disk`, which is looked for when this is opened.
    pub fn new(disk: D) -> Self {
        Self { disk, pieces: heapless::Vec::new(), sectors: 0 }
    }
}

impl<D: Medium> Medium for Fat<D> {
    fn open(&mut self) -> Result<(), Fault> {
        self.sectors = 0;
        self.disk.open()?;
        let window = &mut Window { disk: &mut self.disk, page: [0; PAGE_SIZE], sector: None };
        let starts = window.partitions()?;
        // A disk without partitions is one volume.
        let wanted = |&(i, start): &(usize, u32)| start != 0 || i == 0 && starts == [0; 4];
        let mut fault = Fault::NoFileSystem;
        for (_, start) in starts.into_iter().enumerate().filter(wanted) {
            match map_pack(window, start, &mut self.pieces) {
                Err(Fault::NoFileSystem) => {}
                Err(Fault::NoPack) if fault == Fault::ExFat => {}
                Err(other @ (Fault::NoPack | Fault::ExFat)) => fault = other,
                mapped => return mapped.map(|sectors| self.sectors = sectors),
            }
        }
        Err(fault)
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        let earlier = self.pieces.partition_point(|piece| piece.in_pack <= sector);
        let piece = self.pieces[..earlier].last().filter(|_| sector < self.sectors);
        let piece = piece.ok_or(Fault::PastEnd)?;
        self.disk.read(piece.on_disk + (sector - piece.in_pack), into)
    }

    fn reads(&self) -> u32 {
        self.disk.reads()
    }
}
