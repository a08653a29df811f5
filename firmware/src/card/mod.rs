//! An SD card that may come late, go, refuse checksums or dislike a fast bus.

mod selected;

use canju_core::file::Page;
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::OutputPin;
use embedded_hal::spi::SpiBus;
use embedded_sdmmc::SdCard;
use embedded_sdmmc::embedded_sdmmc_types::sdcard::CardType;
use embedded_sdmmc::sdcard::spi::AcquireOpts;

use crate::fault::Fault;
use crate::log::log;
use crate::medium::Medium;
pub use selected::Receive;
use selected::{Failure, Selected};

/// The most that a card takes before it is awake.
const WAKING_HZ: u32 = 400_000;

/// The rates that are tried in turn, when long wires garble the faster ones.
const RUNNING_HZ: [u32; 4] = [25_000_000, 8_000_000, 2_000_000, WAKING_HZ];

/// A card that has been woken.
#[derive(Clone, Copy)]
struct Awake {
    /// Cards of up to 2 GB are addressed by the byte, and larger ones by the sector.
    counts_bytes: bool,
    /// Whether it agreed to checksums. A pack's pages have their own in any case.
    has_checksums: bool,
    /// Its place in [`RUNNING_HZ`].
    rate: u8,
}

impl Awake {
    fn hertz(self) -> Option<u32> {
        RUNNING_HZ.get(usize::from(self.rate)).copied()
    }
}

/// A whole SD card on an SPI bus. [`Fat`](crate::Fat) finds the pack on it.
///
/// It takes the bus and the chip select apart. An `SpiDevice` raises its chip select after each
/// transaction, and a card needs it low from a command to the end of the data, however late they come.
pub struct Card<Bus, Select, Delay, Clock> {
    bus: Bus,
    select: Select,
    delay: Delay,
    clock: Clock,
    receive: Receive<Bus>,
    awake: Option<Awake>,
    reads: u32,
}

impl<Bus: SpiBus, Select: OutputPin, Delay: DelayNs, Clock: FnMut(&mut Bus, u32)>
    Card<Bus, Select, Delay, Clock>
{
    /// The card on `bus`, which need not be there yet. `clock` sets the bus to at most so many hertz.
    pub fn new(bus: Bus, select: Select, delay: Delay, clock: Clock) -> Self {
        Self { bus, select, delay, clock, receive: selected::receive, awake: None, reads: 0 }
    }

    /// Takes sectors by a faster way, such as one that works out the checksum while they arrive.
    #[must_use]
    pub fn receiving_by(self, receive: Receive<Bus>) -> Self {
        Self { receive, ..self }
    }

    /// Whether anything in the slot answers a reset. The driver would wait over a second for that.
    fn answers(&mut self) -> bool {
        (self.clock)(&mut self.bus, WAKING_HZ);
        // A card that has just got power needs 74 clocks while it is not selected.
        let is_clocked = self.select.set_high().is_ok() && self.bus.write(&[0xff; 10]).is_ok();
        // Some cards miss the first command after that.
        is_clocked && (0..2).any(|_| Selected::new(&mut self.bus, &mut self.select).answers_reset())
    }

    fn wake(&mut self, has_checksums: bool) -> Option<Awake> {
        let options = AcquireOpts { use_crc: has_checksums, acquire_retries: 2 };
        let card = Selected::new(&mut self.bus, &mut self.select);
        let kind = SdCard::new_with_options(card, &mut self.delay, options).get_card_type()?;
        Some(Awake { counts_bytes: kind != CardType::SdhcSdxc, has_checksums, rate: 0 })
    }

    fn read_once(&mut self, awake: Awake, sector: u32, into: &mut Page) -> Result<(), Failure> {
        self.reads = self.reads.wrapping_add(1);
        let unit = if awake.counts_bytes { into.len() as u32 } else { 1 };
        let address = sector.checked_mul(unit).ok_or(Failure::Refused)?;
        let mut card = Selected::new(&mut self.bus, &mut self.select);
        match card.read_block(address, into, self.receive, &mut self.delay) {
            Err(Failure::Checksum) if !awake.has_checksums => Ok(()),
            outcome => outcome,
        }
    }
}

impl<Bus: SpiBus, Select: OutputPin, Delay: DelayNs, Clock: FnMut(&mut Bus, u32)> Medium
    for Card<Bus, Select, Delay, Clock>
{
    fn open(&mut self) -> Result<(), Fault> {
        self.awake = None;
        if !self.answers() {
            return Err(Fault::NoCard);
        }
        let awake = [true, false].into_iter().find_map(|has_checksums| self.wake(has_checksums));
        self.awake = Some(awake.ok_or(Fault::NoStart)?);
        (self.clock)(&mut self.bus, RUNNING_HZ[0]);
        Ok(())
    }

    /// A failure is tried once more as it is, and then at each slower rate. A rate that works is kept.
    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        let mut awake = self.awake.take().ok_or(Fault::NoCard)?;
        let mut may_be_chance = true;
        loop {
            let Err(failure) = self.read_once(awake, sector, into) else {
                self.awake = Some(awake);
                return Ok(());
            };
            log!(warn, "sector {=u32} failed at {=u32} Hz", sector, awake.hertz().unwrap_or(0));
            let is_silent = failure == Failure::Silent;
            if !is_silent && core::mem::take(&mut may_be_chance) {
                continue;
            }
            // A silence can be long, so it is sat through at one slower rate only.
            awake.rate = if is_silent && awake.rate > 0 { u8::MAX } else { awake.rate + 1 };
            match awake.hertz() {
                Some(hertz) => (self.clock)(&mut self.bus, hertz),
                None if failure == Failure::Checksum => return Err(Fault::Checksum(sector)),
                None => return Err(Fault::Unreadable(sector)),
            }
        }
    }

    fn reads(&self) -> u32 {
        self.reads
    }

    fn has_arrival(&mut self) -> bool {
        self.awake.is_none() && self.answers()
    }
}
