//! What all of the Picos' images have: the clocks, the UART, the card, flash and the watchdog.

use core::cell::RefCell;
use core::convert::Infallible;
use embedded_io::ReadReady;

use canju_core::file::Page;
use canju_firmware::{Card, Either, Fat, Flash, Inbox, Medium, Received};
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m::peripheral::{SCB, SYST};
use critical_section::Mutex;
use defmt_rtt as _;
use embedded_hal::spi::{self, MODE_0, SpiBus};
use embedded_hal_nb::nb;
use embedded_hal_nb::serial::Read;
use embedded_hal_nb::spi::FullDuplex;
use hal::clocks::{Clock, ClocksManager};
use hal::fugit::{ExtU32, HertzU32, RateExtU32};
use hal::gpio::bank0::{Gpio0, Gpio1, Gpio16, Gpio17, Gpio18, Gpio19};
use hal::gpio::{
    FunctionNull, FunctionSpi, FunctionUart, Pin, PinState, PullDown, PullNone, PullUp,
};
use hal::pll::{common_configs::PLL_USB_48MHZ, setup_pll_blocking};
use hal::uart::{DataBits, Reader, StopBits, UartConfig, UartPeripheral, Writer};
use hal::xosc::setup_xosc_blocking;
use hal::{Spi, Watchdog, pac};

use crate::model::{RATE, SYSTEM_PLL, Timer, hal};

const CRYSTAL: HertzU32 = HertzU32::MHz(12);

/// The UART and the SPI buses run on USB's clock. Half of it is the closest that they come to a card's 25 MHz.
pub const BUS_RATE: HertzU32 = HertzU32::MHz(48);

/// A pin as the chip starts.
type Unused<Id> = Pin<Id, FunctionNull, PullDown>;

/// Something that `main` sets up and then shares with the tick's handler.
pub struct Shared<T>(Mutex<RefCell<Option<T>>>);

impl<T> Shared<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(RefCell::new(None)))
    }

    pub fn set(&self, value: T) {
        critical_section::with(|section| *self.0.borrow_ref_mut(section) = Some(value));
    }

    /// Uses it with interrupts off, if it has been set.
    pub fn with<R>(&self, act: impl FnOnce(&mut T) -> R) -> Option<R> {
        critical_section::with(|section| self.0.borrow_ref_mut(section).as_mut().map(act))
    }
}

/// Starts the clocks, and the watchdog, which restarts the chip unless it is fed every two seconds.
#[inline(never)]
pub fn start_clocks(
    (xosc, clocks): (pac::XOSC, pac::CLOCKS),
    (sys, usb): (pac::PLL_SYS, pac::PLL_USB),
    resets: &mut pac::RESETS,
    watchdog: &mut Watchdog,
) -> ClocksManager {
    let clocks = (|| {
        let xosc = setup_xosc_blocking(xosc, CRYSTAL).ok()?;
        watchdog.enable_tick_generation(CRYSTAL.to_MHz() as _);
        let mut clocks = ClocksManager::new(clocks);
        let sys = setup_pll_blocking(sys, CRYSTAL, SYSTEM_PLL, &mut clocks, resets).ok()?;
        let usb = setup_pll_blocking(usb, CRYSTAL, PLL_USB_48MHZ, &mut clocks, resets).ok()?;
        clocks.init_default(&xosc, &sys, &usb).ok()?;
        clocks.peripheral_clock.configure_clock(&usb, BUS_RATE).ok()?;
        Some(clocks)
    })();
    watchdog.pause_on_debug(true);
    watchdog.start(2.secs());
    clocks.expect("the crystal starts")
}

/// Has the `SysTick` handler run every millisecond. The UART's own queue lasts for almost three.
pub fn start_ticking(mut timer: SYST) {
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(RATE.to_kHz() - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

type UartPins = (Pin<Gpio0, FunctionUart, PullDown>, Pin<Gpio1, FunctionUart, PullUp>);

static UART: Shared<Reader<pac::UART0, UartPins>> = Shared::new();

static INBOX: Mutex<RefCell<Inbox<{ crate::INBOX_BYTES }>>> =
    Mutex::new(RefCell::new(Inbox::EMPTY));

/// Starts UART0 at 115200 8N1, and gives its sending half.
#[inline(never)]
pub fn start_uart(
    uart: pac::UART0,
    (tx, rx): (Unused<Gpio0>, Unused<Gpio1>),
    resets: &mut pac::RESETS,
) -> Writer<pac::UART0, UartPins> {
    // The input idles high, also with nothing plugged in.
    let uart = UartPeripheral::new(uart, (tx.reconfigure(), rx.reconfigure()), resets)
        .enable(UartConfig::new(115_200.Hz(), DataBits::Eight, None, StopBits::One), BUS_RATE);
    let (reader, writer) = uart.expect("the baud rate is within reach").split();
    UART.set(reader);
    writer
}

/// Moves what the UART has received into the inbox. The tick's handler calls it.
pub fn drain_uart() {
    UART.with(|uart| {
        while uart.read_ready().unwrap_or(false) {
            let received = uart.read().map_or(Received::Damage, Received::Byte);
            critical_section::with(|section| INBOX.borrow_ref_mut(section).push(received));
        }
    });
}

/// Takes the oldest byte from the inbox.
pub fn next_from_uart() -> Option<Received> {
    critical_section::with(|section| INBOX.borrow_ref_mut(section).pop())
}

/// The card's bus. Finding a pack can take longer than the watchdog waits, and is bound to end, so
/// each transfer feeds it.
struct CardBus<'a, Bus> {
    bus: Bus,
    watchdog: &'a Watchdog,
}

impl<Bus> spi::ErrorType for CardBus<'_, Bus> {
    type Error = Infallible;
}

impl<Bus: FullDuplex> CardBus<'_, Bus> {
    /// Unlike the HAL, this keeps the wire busy, and it works out the checksum meanwhile.
    fn receive(&mut self, into: &mut Page) -> Option<u16> {
        let mut crc = 0_u32;
        nb::block!(self.bus.write(0xff)).ok()?;
        for place in 0..into.len() {
            if place + 1 < into.len() {
                nb::block!(self.bus.write(0xff)).ok()?;
            }
            into[place] = nb::block!(self.bus.read()).ok()?;
            // Eight steps of the division by x^16 + x^12 + x^5 + 1.
            let mut top = u32::from((crc >> 8) as u8 ^ into[place]);
            top ^= top >> 4;
            crc = crc << 8 ^ top << 12 ^ top << 5 ^ top;
        }
        Some(crc as u16)
    }
}

impl<Bus: SpiBus<Error = Infallible>> SpiBus for CardBus<'_, Bus> {
    fn read(&mut self, into: &mut [u8]) -> Result<(), Infallible> {
        SpiBus::read(&mut self.bus, into)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        SpiBus::write(&mut self.bus, bytes)
    }

    fn transfer(&mut self, into: &mut [u8], bytes: &[u8]) -> Result<(), Infallible> {
        self.bus.transfer(into, bytes)
    }

    fn transfer_in_place(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.bus.transfer_in_place(bytes)
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        self.watchdog.feed();
        self.bus.flush()
    }
}

#[allow(unsafe_code)]
fn flash_after_firmware() -> &'static [u8] {
    unsafe extern "C" {
        static _pack_start: u8;
        static _pack_end: u8;
    }
    let start = &raw const _pack_start as usize;
    let end = &raw const _pack_end as usize;
    // SAFETY: the whole window is readable whatever the chip's size, and nothing writes to it.
    unsafe { core::slice::from_raw_parts(start as *const u8, end - start) }
}

/// The pack on the card on SPI0, or else the one in flash.
#[inline(never)]
pub fn medium<'a>(
    spi: pac::SPI0,
    (miso, select, clock, mosi): (Unused<Gpio16>, Unused<Gpio17>, Unused<Gpio18>, Unused<Gpio19>),
    resets: &mut pac::RESETS,
    timer: Timer,
    watchdog: &'a Watchdog,
) -> impl Medium + use<'a> {
    let mosi = mosi.reconfigure::<FunctionSpi, PullNone>();
    // An empty slot reads as all ones.
    let miso = miso.reconfigure::<FunctionSpi, PullUp>();
    let bus = Spi::<_, _, _, 8>::new(spi, (mosi, miso, clock.into_function()));
    let bus = CardBus { bus: bus.init(resets, BUS_RATE, 400.kHz(), MODE_0), watchdog };
    let select = select.into_push_pull_output_in_state(PinState::High);
    let card =
        Card::new(bus, select, timer, |it, hertz| _ = it.bus.set_baudrate(BUS_RATE, hertz.Hz()));
    Either::new(Fat::new(card.receiving_by(CardBus::receive)), Flash::new(flash_after_firmware()))
}

/// A board that restarts says `ready` again; one that halts says nothing.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    defmt::error!("panic");
    // The names of the files take several kilobytes, so only `DEFMT_LOG=debug` keeps them.
    defmt::debug!("at {=str}:{=u32}", file, line);
    SCB::sys_reset()
}

/// It logs nothing, since the fault may have come from within the logger.
#[allow(unsafe_code, reason = "cortex-m-rt asks that this handler be unsafe")]
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    SCB::sys_reset()
}
