//! Finding a pack on a FAT16 or FAT32 card.
//!
//! General FAT libraries follow a file's chain of clusters on every backward seek, and probing is
//! all seeks. Here the chain is followed once, into a short list of contiguous pieces.

mod volume;

use canju_core::file::{Header, Page, Sector};
use canju_core::pack::{Label, Pack, PackError};

use crate::fault::{Fault, MAX_PIECES};
use crate::log::log;
use crate::medium::{Medium, Mounted};
use volume::{File, Preference, Volume, Window};

/// Contiguous sectors of the pack, up to where the next piece starts.
#[derive(Clone, Copy)]
struct Piece {
    in_pack: u32,
    on_disk: u32,
}

type Pieces = heapless::Vec<Piece, MAX_PIECES>;

/// Adds the pieces of a file that holds a pack's sectors from `first` on, and gives where they end.
fn list_pieces(
    volume: &Volume,
    window: &mut Window<'_, impl Medium>,
    file: &File,
    first: u32,
    pieces: &mut Pieces,
) -> Result<u32, Fault> {
    // A later part starts with its label, which takes the place of the sector before `first`.
    let start = first.saturating_sub(1);
    let end = start.checked_add(file.sectors).ok_or(Fault::BrokenChain)?;
    let mut cluster = file.cluster;
    let mut expected = None;
    for in_pack in (start..end).step_by(volume.cluster_sectors as usize) {
        if in_pack > start {
            cluster = volume.next(window, cluster)?;
        }
        let on_disk = volume.sector_of(cluster).ok_or(Fault::BrokenChain)?;
        if expected != Some(on_disk) {
            let label = first.saturating_sub(in_pack);
            let piece = Piece { in_pack: in_pack + label, on_disk: on_disk + label };
            pieces.push(piece).map_err(|_| Fault::Fragmented)?;
        }
        expected = Some(on_disk + volume.cluster_sectors);
    }
    Ok(end)
}

/// The pack in the top folder of a disk. Each read is one of the disk.
///
/// Of several, a whole one is taken: `CANJU.PAK`, or else the newest `*.PAK`, or else the newest of
/// any name. Its later parts, if it has any, are found by their labels.
pub struct Fat<D> {
    disk: D,
    pieces: Pieces,
    sectors: u32,
    passed_over: Option<Fault>,
}

impl<D: Medium> Fat<D> {
    /// The pack on `disk`, which is looked for when this is opened.
    pub fn new(disk: D) -> Self {
        Self { disk, pieces: heapless::Vec::new(), sectors: 0, passed_over: None }
    }

    /// Lists the pieces of the next pack after `tried` on the volume that starts in a sector, and
    /// makes that pack the one tried.
    #[inline(never)]
    fn map_next(&mut self, start: u32, tried: &mut Option<Preference>) -> Result<(), Fault> {
        self.sectors = 0;
        self.pieces.clear();
        let window = &mut Window::new(&mut self.disk);
        let volume = Volume::open(window, start)?;
        let mut file = volume.find_file(window, *tried, None)?;
        *tried = Some(file.preference);
        // A damaged header is reported when the pack is opened.
        let header = Header::parse(volume.first_sector(window, &file)?).ok();
        let mut sectors = 0;
        loop {
            sectors = list_pieces(&volume, window, &file, sectors, &mut self.pieces)?;
            let Some(header) = header.as_ref().filter(|it| sectors < it.pages) else { break };
            match volume.find_file(window, None, Some(Label::new(header, sectors))) {
                Err(Fault::NoPack) => break,
                found => file = found?,
            }
        }
        log!(info, "a pack of {=u32} sectors in {=usize} pieces", sectors, self.pieces.len());
        self.sectors = sectors;
        Ok(())
    }

    /// Checks both ends of the pack that is mapped. A broken copy can have the whole length.
    #[inline(never)]
    fn check_ends(&mut self) -> Result<(), Fault> {
        let mounted = Mounted { medium: self, state: Ok(()) };
        match Pack::new(mounted, &mut [Sector::EMPTY], &mut []).check_end() {
            Ok(()) => Ok(()),
            Err(PackError::Storage(fault)) if fault != Fault::PastEnd => Err(fault),
            Err(_) => Err(Fault::Incomplete),
        }
    }

    /// Maps a volume's most wanted whole pack. If none is whole it maps the most wanted, which can
    /// then answer what it has, and say exactly what is wrong with the rest.
    fn choose_pack(&mut self, start: u32) -> Result<(), Fault> {
        let mut tried = None;
        loop {
            let before = tried;
            match self.map_next(start, &mut tried).and_then(|()| self.check_ends()) {
                Ok(()) => return Ok(()),
                Err(fault @ (Fault::Incomplete | Fault::BrokenChain | Fault::Fragmented))
                    if tried != before =>
                {
                    self.passed_over.get_or_insert(fault);
                }
                Err(Fault::NoPack) if self.passed_over.take().is_some() => {
                    return self.map_next(start, &mut None);
                }
                Err(fault) => return Err(fault),
            }
        }
    }

    #[inline(never)]
    fn partitions(&mut self) -> Result<[u32; 4], Fault> {
        Window::new(&mut self.disk).partitions()
    }
}

impl<D: Medium> Medium for Fat<D> {
    fn open(&mut self) -> Result<(), Fault> {
        self.sectors = 0;
        self.passed_over = None;
        self.disk.open()?;
        let starts = self.partitions()?;
        // A disk without partitions is one volume.
        let wanted = |&(i, start): &(usize, u32)| start != 0 || i == 0 && starts == [0; 4];
        let mut fault = Fault::NoFileSystem;
        for (_, start) in starts.into_iter().enumerate().filter(wanted) {
            match self.choose_pack(start) {
                Err(Fault::NoFileSystem) => {}
                Err(Fault::NoPack) if fault == Fault::ExFat => {}
                Err(other @ (Fault::NoPack | Fault::ExFat)) => fault = other,
                mapped => return mapped,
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

    fn passed_over(&self) -> Option<Fault> {
        self.passed_over
    }

    fn has_arrival(&mut self) -> bool {
        self.disk.has_arrival()
    }
}
