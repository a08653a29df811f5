//! What all of the Picos' images have: the clocks, the UART, the card, flash and the watchdog.

use core::cell::RefCell;
use core::convert::Infallible;
use embedded_io::ReadReady;

use canju_firmware::{Card, Either, Fat, Flash, Inbox, Medium, Received};
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m::peripheral::{SCB, SYST};
use critical_section::Mutex;
use defmt_rtt as _;
use embedded_hal::spi::{self, MODE_0, SpiBus};
use embedded_hal_nb::nb;
use embedded_hal_nb::serial::Read;
use embedded_hal_nb::spi::FullDuplex;
use hal::clocks::{self, ClocksManager};
use hal::fugit::{ExtU32, RateExtU32};
use hal::gpio::bank0::{Gpio0, Gpio1, Gpio16, Gpio17, Gpio18, Gpio19};
use hal::gpio::{
    FunctionNull, FunctionSpi, FunctionUart, Pin, PinState, PullDown, PullNone, PullUp,
};
use hal::uart::{DataBits, Reader, StopBits, UartConfig, UartPeripheral, Writer};
use hal::{Spi, Watchdog, pac};

use crate::model::{RATE, Timer, hal};

const CRYSTAL_HZ: u32 = 12_000_000;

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
    let clocks = clocks::init_clocks_and_plls(CRYSTAL_HZ, xosc, clocks, sys, usb, resets, watchdog);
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
        .enable(UartConfig::new(115_200.Hz(), DataBits::Eight, None, StopBits::One), RATE);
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

impl<Bus: SpiBus<Error = Infallible> + FullDuplex> SpiBus for CardBus<'_, Bus> {
    fn read(&mut self, into: &mut [u8]) -> Result<(), Infallible> {
        SpiBus::read(&mut self.bus, into)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        SpiBus::write(&mut self.bus, bytes)
    }

    fn transfer(&mut self, into: &mut [u8], bytes: &[u8]) -> Result<(), Infallible> {
        self.bus.transfer(into, bytes)
    }

    /// Sectors come this way. Unlike the HAL, it sends each byte while the last is still on the wire.
    fn transfer_in_place(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        let Some(&first) = bytes.first() else { return Ok(()) };
        nb::block!(FullDuplex::write(&mut self.bus, first))?;
        for place in 0..bytes.len() {
            if let Some(&next) = bytes.get(place + 1) {
                nb::block!(FullDuplex::write(&mut self.bus, next))?;
            }
            bytes[place] = nb::block!(FullDuplex::read(&mut self.bus))?;
        }
        Ok(())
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
    let bus = CardBus { bus: bus.init(resets, RATE, 400.kHz(), MODE_0), watchdog };
    let select = select.into_push_pull_output_in_state(PinState::High);
    let card = Card::new(bus, select, timer, |it, hertz| _ = it.bus.set_baudrate(RATE, hertz.Hz()));
    Either::new(Fat::new(card), Flash::new(flash_after_firmware()))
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
