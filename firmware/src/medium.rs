//! Where a pack lies: on a card, in flash, or in either.

use core::fmt;

use canju_core::file::Page;
use canju_core::pack::starts_pack;
use embedded_hal::delay::DelayNs;
use embedded_hal::spi::SpiDevice;
use embedded_sdmmc::{Block, BlockDevice, BlockIdx, SdCard};

/// The most pieces that a pack may lie in.
pub const MAX_PIECES: usize = 128;

/// Why a medium cannot hand over a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// No card answers.
    NoCard,
    /// The card failed to read this sector.
    Unreadable(u32),
    /// The card has no FAT16 or FAT32 file system.
    NoFileSystem,
    /// The card has an exFAT file system.
    ExFat,
    /// No pack was found.
    NoPack,
    /// The pack lies in more pieces than can be remembered.
    Fragmented,
    /// The file system's record of where a file or folder lies makes no sense.
    BrokenChain,
    /// A sector past the end of the pack was asked for.
    PastEnd,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCard => f.write_str("no card"),
            Self::Unreadable(sector) => write!(f, "the card cannot read sector {sector}"),
            Self::NoFileSystem => f.write_str("no FAT16 or FAT32 file system on the card"),
            Self::ExFat => f.write_str("the card is exFAT: format it as FAT32"),
            Self::NoPack => f.write_str("no pack in the card's top folder"),
            Self::Fragmented => write!(
                f,
                "the pack is fragmented into more than {MAX_PIECES} pieces: format the card and copy it again"
            ),
            Self::BrokenChain => f.write_str("the card's file system is damaged"),
            Self::PastEnd => f.write_str("the pack is cut short"),
        }
    }
}

impl core::error::Error for Fault {}

/// Numbered sectors that can come and go.
pub trait Medium {
    /// Starts afresh. It is called before the first read, and again after a failure.
    fn open(&mut self) -> Result<(), Fault>;

    /// Reads one sector.
    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault>;

    /// How many sectors have been read from the device underneath, modulo 2^32.
    fn reads(&self) -> u32;
}

/// A whole SD card on an SPI bus. [`Fat`](crate::Fat) finds the pack on it.
pub struct Card<Spi: SpiDevice, Delay: DelayNs, Clock> {
    driver: SdCard<Spi, Delay>,
    clock: Clock,
    reads: u32,
}

/// What a card needs of its bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardClock {
    /// It is about to be woken: slow to at most 400 kHz, and send 74 clocks with it deselected.
    Waking,
    /// It is awake, and takes up to 25 MHz.
    Running,
}

impl<Spi: SpiDevice, Delay: DelayNs, Clock: FnMut(&mut Spi, CardClock)> Card<Spi, Delay, Clock> {
    /// The card on `spi`, which need not be there yet. `clock` sets the bus's speed.
    pub fn new(spi: Spi, delay: Delay, clock: Clock) -> Self {
        // The default of 50 takes seconds to notice an empty slot.
        let options =
            embedded_sdmmc::sdcard::spi::AcquireOpts { use_crc: true, acquire_retries: 4 };
        Self { driver: SdCard::new_with_options(spi, delay, options), clock, reads: 0 }
    }
}

impl<Spi: SpiDevice, Delay: DelayNs, Clock: FnMut(&mut Spi, CardClock)> Medium
    for Card<Spi, Delay, Clock>
{
    fn open(&mut self) -> Result<(), Fault> {
        self.driver.mark_card_uninit();
        self.driver.spi(|spi| (self.clock)(spi, CardClock::Waking));
        self.driver.get_card_type().ok_or(Fault::NoCard)?;
        self.driver.spi(|spi| (self.clock)(spi, CardClock::Running));
        Ok(())
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        let mut blocks = [Block::new()];
        self.reads = self.reads.wrapping_add(1);
        self.driver.read(&mut blocks, BlockIdx(sector)).map_err(|_| Fault::Unreadable(sector))?;
        *into = blocks[0].contents;
        Ok(())
    }

    fn reads(&self) -> u32 {
        self.reads
    }
}

/// A pack at the start of memory-mapped flash. Whatever follows it is ignored.
pub struct Flash<'a> {
    sectors: &'a [Page],
    reads: u32,
}

impl<'a> Flash<'a> {
    /// The pack in `bytes`, which may hold none.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { sectors: bytes.as_chunks().0, reads: 0 }
    }
}

impl Medium for Flash<'_> {
    fn open(&mut self) -> Result<(), Fault> {
        self.sectors.first().filter(|first| starts_pack(first)).map(drop).ok_or(Fault::NoPack)
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        self.reads = self.reads.wrapping_add(1);
        *into = *self.sectors.get(sector as usize).ok_or(Fault::PastEnd)?;
        Ok(())
    }

    fn reads(&self) -> u32 {
        self.reads
    }
}

/// The pack on one medium, or failing that the pack on another.
pub struct Either<A, B> {
    first: A,
    second: B,
    fell_back: bool,
}

impl<A: Medium, B: Medium> Either<A, B> {
    /// Prefers `first`, and gives its fault if neither has a pack.
    pub fn new(first: A, second: B) -> Self {
        Self { first, second, fell_back: false }
    }
}

impl<A: Medium, B: Medium> Medium for Either<A, B> {
    fn open(&mut self) -> Result<(), Fault> {
        let first = self.first.open();
        self.fell_back = first.is_err();
        first.or_else(|fault| self.second.open().map_err(|_| fault))
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        if self.fell_back { self.second.read(sector, into) } else { self.first.read(sector, into) }
    }

    fn reads(&self) -> u32 {
        self.first.reads().wrapping_add(self.second.reads())
    }
}
