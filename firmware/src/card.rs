//! An SD card that may come late, go, refuse checksums or dislike a fast bus.

use canju_core::file::Page;
use embedded_hal::delay::DelayNs;
use embedded_hal::spi::SpiDevice;
use embedded_sdmmc::embedded_sdmmc_types::sdcard::CardType;
use embedded_sdmmc::sdcard::spi::{AcquireOpts, Error};
use embedded_sdmmc::{Block, BlockDevice, BlockIdx, SdCard};

use crate::fault::Fault;
use crate::log::log;
use crate::medium::Medium;

/// The most that a card takes before it is awake.
const WAKING_HZ: u32 = 400_000;

/// The rates that are tried in turn, when long wires garble the faster ones.
const RUNNING_HZ: [u32; 4] = [25_000_000, 8_000_000, 2_000_000, WAKING_HZ];

/// What a card needs of its bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardClock {
    /// It is about to be woken: slow to at most 400 kHz, and send 74 clocks with it deselected.
    Waking,
    /// It is awake, and takes up to 25 MHz.
    Running,
}

/// A way to set the speed of a card's bus.
pub trait Clocking<Spi> {
    /// Meets a need, at a rate of at most `hertz`.
    fn set(&mut self, spi: &mut Spi, need: CardClock, hertz: u32);
}

/// A bus with two speeds. Its waking one is the only slower one to fall back on.
impl<Spi, F: FnMut(&mut Spi, CardClock)> Clocking<Spi> for F {
    fn set(&mut self, spi: &mut Spi, need: CardClock, hertz: u32) {
        self(spi, if hertz > WAKING_HZ { need } else { CardClock::Waking });
    }
}

/// A bus that takes any rate. [`Card::with_rates`] makes one.
pub struct Hertz<F>(F);

impl<Spi, F: FnMut(&mut Spi, CardClock, u32)> Clocking<Spi> for Hertz<F> {
    fn set(&mut self, spi: &mut Spi, need: CardClock, hertz: u32) {
        (self.0)(spi, need, hertz);
    }
}

/// A card that has been woken.
#[derive(Clone, Copy)]
struct Awake {
    kind: CardType,
    /// Whether it agreed to checksums. A pack's pages have their own in any case.
    has_checksums: bool,
    /// Its place in [`RUNNING_HZ`].
    rate: usize,
}

/// A whole SD card on an SPI bus. [`Fat`](crate::Fat) finds the pack on it.
pub struct Card<Spi: SpiDevice, Delay: DelayNs, Clock> {
    spi: Spi,
    delay: Delay,
    clock: Clock,
    awake: Option<Awake>,
    reads: u32,
}

impl<Spi: SpiDevice, Delay: DelayNs, Clock: FnMut(&mut Spi, CardClock)> Card<Spi, Delay, Clock> {
    /// The card on `spi`, which need not be there yet. `clock` sets the bus's speed.
    pub fn new(spi: Spi, delay: Delay, clock: Clock) -> Self {
        Self { spi, delay, clock, awake: None, reads: 0 }
    }
}

impl<Spi: SpiDevice, Delay: DelayNs, F: FnMut(&mut Spi, CardClock, u32)>
    Card<Spi, Delay, Hertz<F>>
{
    /// As [`new`](Card::new), where `clock` is also given the highest rate to use, in hertz.
    pub fn with_rates(spi: Spi, delay: Delay, clock: F) -> Self {
        Self { spi, delay, clock: Hertz(clock), awake: None, reads: 0 }
    }
}

impl<Spi: SpiDevice, Delay: DelayNs, Clock: Clocking<Spi>> Card<Spi, Delay, Clock> {
    /// A driver is made for each use, since its choice of checksums cannot be changed.
    fn driver(&mut self, use_crc: bool) -> SdCard<&mut Spi, &mut Delay> {
        let options = AcquireOpts { use_crc, acquire_retries: 2 };
        SdCard::new_with_options(&mut self.spi, &mut self.delay, options)
    }

    /// Whether anything in the slot answers a reset. The driver would wait over a second for that.
    fn answers(&mut self) -> bool {
        const RESET: [u8; 6] = [0x40, 0, 0, 0, 0, 0x95];
        self.clock.set(&mut self.spi, CardClock::Waking, WAKING_HZ);
        // Some cards miss the first command after they get power.
        (0..2).any(|_| {
            // A card replies within eight bytes. A line that nothing drives is all ones or all zeros.
            let mut reply = [0xff; 9];
            let sent = self.spi.write(&RESET).and_then(|()| self.spi.transfer_in_place(&mut reply));
            sent.is_ok() && reply.iter().any(|byte| !matches!(byte, 0 | 0xff))
        })
    }

    #[allow(unsafe_code, reason = "only so can a new driver take over a card that is awake")]
    fn read_once(&mut self, awake: Awake, sector: u32, into: &mut Page) -> Result<(), Error> {
        self.reads = self.reads.wrapping_add(1);
        let driver = self.driver(awake.has_checksums);
        // SAFETY: `open` woke a card of this kind. If it has gone since, the read fails.
        unsafe { driver.mark_card_as_init(awake.kind) };
        let mut blocks = [Block::new()];
        driver.read(&mut blocks, BlockIdx(sector))?;
        *into = blocks[0].contents;
        Ok(())
    }
}

impl<Spi: SpiDevice, Delay: DelayNs, Clock: Clocking<Spi>> Medium for Card<Spi, Delay, Clock> {
    fn open(&mut self) -> Result<(), Fault> {
        self.awake = None;
        if !self.answers() {
            return Err(Fault::NoCard);
        }
        let awake = [true, false].into_iter().find_map(|has_checksums| {
            let kind = self.driver(has_checksums).get_card_type()?;
            Some(Awake { kind, has_checksums, rate: 0 })
        });
        self.awake = Some(awake.ok_or(Fault::NoStart)?);
        self.clock.set(&mut self.spi, CardClock::Running, RUNNING_HZ[0]);
        Ok(())
    }

    /// A failure is tried once more as it is, and then at each slower rate. A rate that works is kept.
    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        let mut awake = self.awake.take().ok_or(Fault::NoCard)?;
        let mut may_be_chance = true;
        loop {
            let Err(error) = self.read_once(awake, sector, into) else {
                self.awake = Some(awake);
                return Ok(());
            };
            log!(warn, "sector {=u32} failed at {=u32} Hz", sector, RUNNING_HZ[awake.rate]);
            let is_silent = matches!(error, Error::TimeoutCommand(_) | Error::TimeoutWaitNotBusy);
            if !is_silent && core::mem::take(&mut may_be_chance) {
                continue;
            }
            // A silence lasts ten thousand bytes, so it is sat through at one slower rate only.
            awake.rate =
                if is_silent && awake.rate > 0 { RUNNING_HZ.len() } else { awake.rate + 1 };
            match RUNNING_HZ.get(awake.rate) {
                Some(&hertz) => self.clock.set(&mut self.spi, CardClock::Running, hertz),
                None if matches!(error, Error::CrcError(..)) => {
                    return Err(Fault::Checksum(sector));
                }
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
