//! A card for as long as its chip select is low.

use canju_core::file::Page;
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::OutputPin;
use embedded_hal::spi::{ErrorKind, ErrorType, Operation, SpiBus, SpiDevice};
use embedded_sdmmc::embedded_sdmmc_types::sdcard::{crc7, crc16};

/// What either side sends when it has nothing to say.
const SILENCE: u8 = 0xff;

/// A reply starts within so many bytes of its command.
const REPLY_WITHIN: usize = 9;

/// A card may take 100 ms to find a sector. These are the looks at it, with a pause after each.
const LOOKS: u32 = 25_000;
const PAUSE_MICROSECONDS: u32 = 4;

/// A way to fill a sector from a bus while sending all ones. It gives the sector's CRC-16/XMODEM, or
/// `None` if the bus fails.
pub type Receive<Bus> = fn(&mut Bus, &mut Page) -> Option<u16>;

/// The way that works on any bus.
pub fn receive(bus: &mut impl SpiBus, into: &mut Page) -> Option<u16> {
    into.fill(SILENCE);
    bus.transfer_in_place(into).ok().map(|()| crc16(into))
}

/// Why a sector did not come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The card did not answer in time, or the bus failed.
    Silent,
    Refused,
    /// It came, but not with its checksum.
    Checksum,
}

/// A selected card. Dropping this lets go of it.
pub struct Selected<'a, Bus: SpiBus, Select: OutputPin> {
    bus: &'a mut Bus,
    select: &'a mut Select,
}

impl<'a, Bus: SpiBus, Select: OutputPin> Selected<'a, Bus, Select> {
    pub fn new(bus: &'a mut Bus, select: &'a mut Select) -> Self {
        // If either fails, so does what is asked of the card.
        let _ = bus.flush();
        let _ = select.set_low();
        Self { bus, select }
    }

    #[inline(never)]
    fn exchange(&mut self, bytes: &mut [u8]) -> Result<(), Failure> {
        self.bus.transfer_in_place(bytes).and_then(|()| self.bus.flush()).or(Err(Failure::Silent))
    }

    fn byte(&mut self) -> Result<u8, Failure> {
        let mut byte = [SILENCE];
        self.exchange(&mut byte).map(|()| byte[0])
    }

    /// Sends a command, and gives the first byte of its reply.
    fn command(&mut self, number: u8, argument: u32) -> Result<u8, Failure> {
        let [a, b, c, d] = argument.to_be_bytes();
        let mut frame = [0x40 | number, a, b, c, d, 0];
        frame[5] = crc7(&frame[..5]) << 1 | 1;
        self.exchange(&mut frame)?;
        for _ in 0..REPLY_WITHIN {
            if let reply @ ..0x80 = self.byte()? {
                return Ok(reply);
            }
        }
        Err(Failure::Silent)
    }

    /// Waits until the card is silent, or until it is not, and gives the byte that showed it.
    fn wait(&mut self, for_silence: bool, delay: &mut impl DelayNs) -> Result<u8, Failure> {
        for _ in 0..LOOKS {
            let byte = self.byte()?;
            if (byte == SILENCE) == for_silence {
                return Ok(byte);
            }
            delay.delay_us(PAUSE_MICROSECONDS);
        }
        Err(Failure::Silent)
    }

    /// Whether a card is there. A line that nothing drives is all ones or all zeros.
    pub fn answers_reset(&mut self) -> bool {
        let mut bytes = [SILENCE; 6 + REPLY_WITHIN];
        bytes[..6].copy_from_slice(&[0x40, 0, 0, 0, 0, 0x95]);
        self.exchange(&mut bytes).is_ok() && bytes.iter().any(|byte| !matches!(*byte, 0 | SILENCE))
    }

    /// Reads a sector straight into its place. The driver's own read would take a copy on the stack.
    pub fn read_block(
        &mut self,
        address: u32,
        into: &mut Page,
        receive: Receive<Bus>,
        delay: &mut impl DelayNs,
    ) -> Result<(), Failure> {
        const READ_BLOCK: u8 = 17;
        const START_OF_DATA: u8 = 0xfe;
        self.wait(true, delay)?;
        if self.command(READ_BLOCK, address)? != 0 || self.wait(false, delay)? != START_OF_DATA {
            return Err(Failure::Refused);
        }
        let mut checksum = [SILENCE; 2];
        let found = receive(self.bus, into).ok_or(Failure::Silent)?;
        self.exchange(&mut checksum)?;
        if u16::from_be_bytes(checksum) == found { Ok(()) } else { Err(Failure::Checksum) }
    }
}

impl<Bus: SpiBus, Select: OutputPin> Drop for Selected<'_, Bus, Select> {
    /// The card gets eight clocks to finish, and eight more to let go of its output.
    fn drop(&mut self) {
        let _ = self.byte();
        let _ = self.select.set_high();
        let _ = self.byte();
    }
}

impl<Bus: SpiBus, Select: OutputPin> ErrorType for Selected<'_, Bus, Select> {
    type Error = ErrorKind;
}

/// For the driver that wakes a card. It makes a transaction of each byte that it waits for.
impl<Bus: SpiBus, Select: OutputPin> SpiDevice for Selected<'_, Bus, Select> {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), ErrorKind> {
        for operation in operations {
            let done = match operation {
                Operation::Write(bytes) => self.bus.write(bytes),
                Operation::Transfer(into, bytes) => self.bus.transfer(into, bytes),
                Operation::TransferInPlace(bytes) => self.bus.transfer_in_place(bytes),
                // The driver has its own timer, and reads only while it sends ones.
                Operation::DelayNs(_) | Operation::Read(_) => return Err(ErrorKind::Other),
            };
            done.or(Err(ErrorKind::Other))?;
        }
        self.bus.flush().or(Err(ErrorKind::Other))
    }
}
