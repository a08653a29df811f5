//! The Raspberry Pi Pico or Pico 2 as the reference board: switches, lights, and the protocol on both UART0
//! and USB. docs/electronic-board.md has the wiring.
#![no_std]
#![no_main]

mod chip;
#[cfg_attr(feature = "pico", path = "rp2040.rs")]
#[cfg_attr(feature = "pico2", path = "rp2350.rs")]
mod model;
mod usb;

use core::convert::Infallible;
use core::mem::MaybeUninit;

use canju_firmware::board::{self, Board, Keepsake, Matrix};
use canju_firmware::{Flow, Memory, Received, Session, Terminal};
use chip::Shared;
use embedded_hal::spi::MODE_0;
use embedded_io::Write;
use hal::fugit::RateExtU32;
use hal::gpio::{
    DynPinId, FunctionSioInput, FunctionSioOutput, Pin, PinState, Pins, PullDown, PullUp,
};
use hal::usb::UsbBus;
use hal::{Sio, Spi, Watchdog, pac};
use model::hal;
use usb_device::bus::UsbBusAllocator;

/// Room for twenty endings' FENs, beside the one that is being answered.
const INBOX_BYTES: usize = 1024;

type Switches =
    Matrix<Pin<DynPinId, FunctionSioOutput, PullDown>, Pin<DynPinId, FunctionSioInput, PullUp>>;

static SWITCHES: Shared<Switches> = Shared::new();

/// The start-up code leaves this section as it is, so the game outlasts a restart.
#[allow(unsafe_code)]
#[unsafe(link_section = ".uninit.KEEPSAKE")]
static mut KEEPSAKE: MaybeUninit<Keepsake> = MaybeUninit::uninit();

#[allow(unsafe_code)]
fn kept() -> Keepsake {
    // SAFETY: only `main` touches it, RAM always holds some bytes, and any bytes are a `Keepsake`.
    unsafe { (&raw const KEEPSAKE).cast::<Keepsake>().read_volatile() }
}

#[allow(unsafe_code)]
#[inline(never)]
fn keep(session: &Session<'_>) {
    // SAFETY: only `main` touches it.
    unsafe { (&raw mut KEEPSAKE).cast::<Keepsake>().write_volatile(Keepsake::of(session)) }
}

/// The switches are scanned here so that no move is missed during a long answer.
#[cortex_m_rt::exception]
fn SysTick() {
    chip::drain_uart();
    SWITCHES.with(Matrix::scan);
    usb::poll();
}

/// Hands a port's next byte to its terminal, and says whether there was one.
fn attend(
    received: Option<Received>,
    terminal: &mut Terminal,
    session: &mut Session<'_>,
    port: &mut impl Write<Error = Infallible>,
) -> bool {
    let Some(received) = received else { return false };
    if terminal.receive(received, session, port) == Ok(Flow::Quit) {
        let Ok(()) = terminal.greet(port);
    }
    true
}

#[hal::entry]
fn main() -> ! {
    static mut MEMORY: Memory<10, 4> = Memory::EMPTY;
    static mut USB_BUS: Option<UsbBusAllocator<UsbBus>> = None;

    let mut parts = pac::Peripherals::take().expect("taken once");
    let resets = &mut parts.RESETS;
    let mut watchdog = Watchdog::new(parts.WATCHDOG);
    let plls = (parts.PLL_SYS, parts.PLL_USB);
    let clocks = chip::start_clocks((parts.XOSC, parts.CLOCKS), plls, resets, &mut watchdog);
    #[cfg(feature = "pico")]
    let (timer, usb_registers, usb_ram) = (parts.TIMER, parts.USBCTRL_REGS, parts.USBCTRL_DPRAM);
    #[cfg(feature = "pico2")]
    let (timer, usb_registers, usb_ram) = (parts.TIMER0, parts.USB, parts.USB_DPRAM);
    let timer = model::start_timer(timer, resets, &clocks);
    let pins = Pins::new(parts.IO_BANK0, parts.PADS_BANK0, Sio::new(parts.SIO).gpio_bank0, resets);

    let mut uart = chip::start_uart(parts.UART0, (pins.gpio0, pins.gpio1), resets);
    let card_pins = (pins.gpio16, pins.gpio17, pins.gpio18, pins.gpio19);
    let mut medium = chip::medium(parts.SPI0, card_pins, resets, timer, &watchdog);
    let bus = UsbBus::new(usb_registers, usb_ram, clocks.usb_clock, true, resets);
    let mut usb = usb::Port::new(USB_BUS.insert(UsbBusAllocator::new(bus)), timer);

    // Each pin has a type of its own, until it is set up and its number is kept at run time.
    macro_rules! outputs {
        ($($pin:ident),*) => { [$(pins.$pin.into_push_pull_output_in_state(PinState::Low).into_dyn_pin()),*] };
    }
    macro_rules! inputs {
        ($($pin:ident),*) => { [$(pins.$pin.into_pull_up_input().into_dyn_pin()),*] };
    }
    SWITCHES.set(Matrix::new(
        outputs![gpio2, gpio3, gpio4, gpio5],
        inputs![gpio6, gpio7, gpio8, gpio9, gpio10, gpio11, gpio12, gpio13, gpio14],
    ));
    let light_pins = (pins.gpio27.into_function(), pins.gpio26.into_function());
    let mut lights = Spi::<_, _, _, 8>::new(parts.SPI1, light_pins).init(
        resets,
        chip::BUS_RATE,
        2.MHz(),
        MODE_0,
    );
    chip::start_ticking(cortex_m::Peripherals::take().expect("taken once").SYST);

    let mut meter = ();
    let mut session = Session::new(&mut medium, MEMORY, &mut meter);
    kept().restore(&mut session);
    let mut kept_revision = session.revision();
    let mut board = Board::default();
    let mut on_uart = Terminal::default();
    let mut on_usb = Terminal::default();
    let Ok(()) = on_uart.greet(&mut uart);
    loop {
        watchdog.feed();
        match usb.opened_or_closed() {
            Some(true) => _ = on_usb.greet(&mut usb),
            // Reports would wait for the next program, and come before its `ready`.
            Some(false) => on_usb.stop_watching(),
            None => {}
        }
        let has_input = attend(chip::next_from_uart(), &mut on_uart, &mut session, &mut uart)
            | attend(usb.receive(), &mut on_usb, &mut session, &mut usb);
        if let Some(change) = SWITCHES.with(Matrix::next_change).flatten() {
            let report = board.sense(change, &mut session);
            let Ok(()) = on_uart.report(&report, &session, &mut uart);
            let Ok(()) = on_usb.report(&report, &session, &mut usb);
        } else if !has_input {
            match board.picture(&mut session) {
                Some(picture) => _ = board::show(&picture, &mut lights),
                None => cortex_m::asm::wfi(),
            }
        }
        if core::mem::replace(&mut kept_revision, session.revision()) != session.revision() {
            keep(&session);
        }
    }
}
