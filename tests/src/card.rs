//! Images of SD cards, written by a FAT library that shares nothing with the firmware's reader.

use std::io::{Cursor, Write};

use fatfs::{FatType, FileSystem, FormatVolumeOptions, FsOptions};

const SECTOR: usize = 512;

/// The bytes of every image: a power of two, as QEMU wants, with room for FAT32's fewest clusters.
pub const SIZE: usize = 64 << 20;

/// What comes before the file system.
#[derive(Clone, Copy, Debug)]
pub enum Partitions {
    /// Nothing.
    None,
    /// A master boot record, whose first entry is unused.
    Mbr,
    /// A GUID table, with only the fields that say where the partition starts.
    Guid,
}

/// How a card is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// FAT32 with clusters of one sector, the longest chains there are; or else FAT16.
    pub fat32: bool,
    /// What comes before the file system.
    pub partitions: Partitions,
    /// Into about how many pieces the pack is cut.
    pub pieces: usize,
}

impl Format {
    /// A freshly formatted card.
    pub const FRESH: Self = Self { fat32: true, partitions: Partitions::Mbr, pieces: 1 };

    /// A card that has a pack, if one is given, behind other and deleted files.
    pub fn card(self, pack: Option<&[u8]>) -> Vec<u8> {
        let mut image = vec![0; SIZE];
        let start: u32 = if matches!(self.partitions, Partitions::None) { 0 } else { 2048 };
        let mut put = |at: usize, bytes: &[u8]| image[at..][..bytes.len()].copy_from_slice(bytes);
        put(510, &[0x55, 0xaa]);
        match self.partitions {
            Partitions::None => {}
            Partitions::Mbr => {
                put(462 + 4, &[if self.fat32 { 0x0c } else { 0x06 }]);
                put(462 + 8, &start.to_le_bytes());
                put(462 + 12, &((SIZE / SECTOR) as u32 - start).to_le_bytes());
            }
            Partitions::Guid => {
                put(446 + 4, &[0xee]);
                put(2 * SECTOR + 32, &start.to_le_bytes());
            }
        }
        self.fill(&mut image[start as usize * SECTOR..], pack);
        image
    }

    fn fill(self, volume: &mut [u8], pack: Option<&[u8]>) {
        let (kind, cluster) =
            if self.fat32 { (FatType::Fat32, 512) } else { (FatType::Fat16, 2048) };
        let options = FormatVolumeOptions::new().fat_type(kind).bytes_per_cluster(cluster);
        fatfs::format_volume(Cursor::new(&mut *volume), options).unwrap();
        let system = FileSystem::new(Cursor::new(volume), FsOptions::new()).unwrap();
        assert_eq!(system.fat_type(), kind);
        let root = system.root_dir();
        let write =
            |name: &str, bytes: &[u8]| root.create_file(name).unwrap().write_all(bytes).unwrap();
        root.create_dir("DCIM").unwrap();
        for number in 0..12 {
            write(
                &format!("A holiday picture {number}.jpeg"),
                &vec![number; 300 * usize::from(number)],
            );
        }
        let Some(pack) = pack else { return };
        write("hole", &vec![0; pack.len() / 4]);
        write("older.pack", &pack[..SECTOR.min(pack.len())]);
        let mut file = root.create_file("My endgames.canju").unwrap();
        let mut wedge = root.create_file("wedge").unwrap();
        let piece = pack.len().div_ceil(self.pieces).next_multiple_of(cluster as usize);
        for (number, piece) in pack.chunks(piece).enumerate() {
            file.write_all(piece).unwrap();
            wedge.write_all(&vec![0xff; cluster as usize]).unwrap();
            // On FAT16 the next pieces then lie before the earlier ones.
            if number == self.pieces / 2 {
                root.remove("hole").unwrap();
            }
        }
        root.remove("older.pack").unwrap();
    }
}

/// A card with just these files, in this order: each one's name, the year of its last change, and its bytes.
pub fn with_files(files: &[(&str, u16, &[u8])]) -> Vec<u8> {
    let mut image = vec![0; SIZE];
    fatfs::format_volume(Cursor::new(&mut image), FormatVolumeOptions::new()).unwrap();
    let system = FileSystem::new(Cursor::new(&mut image), FsOptions::new()).unwrap();
    for &(name, year, bytes) in files {
        let mut file = system.root_dir().create_file(name).unwrap();
        file.write_all(bytes).unwrap();
        let time = fatfs::Time { hour: 0, min: 0, sec: 0, millis: 0 };
        #[allow(deprecated, reason = "it is the only way to give each file its own date")]
        file.set_modified(fatfs::DateTime { date: fatfs::Date { year, month: 1, day: 1 }, time });
    }
    drop(system);
    image
}

/// A card as it is sold above 32 GB.
pub fn exfat() -> Vec<u8> {
    let mut image = Format::FRESH.card(None);
    let boot = &mut image[2048 * SECTOR..];
    boot[3..64].fill(0);
    boot[3..11].copy_from_slice(b"EXFAT   ");
    image
}
