//! The Raspberry Pi Pico in 16 KiB of RAM: the protocol on UART0 alone, with no switches or lights.
#![no_std]
#![no_main]

mod chip;
#[path = "rp2040.rs"]
mod model;

use canju_firmware::{Flow, Memory, Session, Terminal};
use model::hal::gpio::Pins;
use model::hal::{self, Sio, Watchdog, pac};

/// Room for four endings' FENs, beside the one that is being answered.
const INBOX_BYTES: usize = 192;

#[cortex_m_rt::exception]
fn SysTick() {
    chip::drain_uart();
}

#[hal::entry]
fn main() -> ! {
    static mut MEMORY: Memory<4, 2> = Memory::EMPTY;

    let mut parts = pac::Peripherals::take().expect("taken once");
    let resets = &mut parts.RESETS;
    let mut watchdog = Watchdog::new(parts.WATCHDOG);
    let plls = (parts.PLL_SYS, parts.PLL_USB);
    let clocks = chip::start_clocks((parts.XOSC, parts.CLOCKS), plls, resets, &mut watchdog);
    let timer = model::start_timer(parts.TIMER, resets, &clocks);
    let pins = Pins::new(parts.IO_BANK0, parts.PADS_BANK0, Sio::new(parts.SIO).gpio_bank0, resets);

    let mut uart = chip::start_uart(parts.UART0, (pins.gpio0, pins.gpio1), resets);
    let card_pins = (pins.gpio16, pins.gpio17, pins.gpio18, pins.gpio19);
    let mut medium = chip::medium(parts.SPI0, card_pins, resets, timer, &watchdog);
    chip::start_ticking(cortex_m::Peripherals::take().expect("taken once").SYST);

    let mut meter = ();
    let mut session = Session::new(&mut medium, MEMORY, &mut meter);
    let mut terminal = Terminal::default();
    let Ok(()) = terminal.greet(&mut uart);
    loop {
        watchdog.feed();
        match chip::next_from_uart().map(|byte| terminal.receive(byte, &mut session, &mut uart)) {
            None => cortex_m::asm::wfi(),
            Some(Ok(Flow::Quit)) => _ = terminal.greet(&mut uart),
            Some(Ok(_)) => {}
        }
    }
}
