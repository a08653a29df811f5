//! The Raspberry Pi Pico: the protocol on UART0 (GP0 and GP1, 115200 8N1), a pack on an SD card on
//! SPI0 (GP16 to GP19) or else in flash from 0x10020000, and logs through RTT.
#![no_std]
#![no_main]

use canju_firmware::{Card, CardClock, Either, Fat, Flash, Memory};
use defmt_rtt as _;
use embedded_hal::spi::{MODE_0, SpiBus};
use embedded_hal_bus::spi::ExclusiveDevice;
use rp2040_hal::fugit::RateExtU32;
use rp2040_hal::gpio::{FunctionSpi, FunctionUart, PinState, Pins, PullUp};
use rp2040_hal::uart::{DataBits, StopBits, UartConfig, UartPeripheral};
use rp2040_hal::{Clock, Sio, Spi, Timer, Watchdog, clocks, pac};

const CRYSTAL_HZ: u32 = 12_000_000;

/// What the boot ROM runs to set up the Pico's flash chip.
#[allow(unsafe_code, reason = "the boot ROM finds it by its address")]
#[unsafe(link_section = ".boot2")]
#[unsafe(no_mangle)]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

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

#[rp2040_hal::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory::new();

    let mut chip = pac::Peripherals::take().expect("taken once");
    let resets = &mut chip.RESETS;
    let mut watchdog = Watchdog::new(chip.WATCHDOG);
    let xosc = chip.XOSC;
    let sys = chip.PLL_SYS;
    let usb = chip.PLL_USB;
    let clocks = clocks::init_clocks_and_plls(
        CRYSTAL_HZ,
        xosc,
        chip.CLOCKS,
        sys,
        usb,
        resets,
        &mut watchdog,
    )
    .expect("the crystal starts");
    let rate = clocks.peripheral_clock.freq();
    let timer = Timer::new(chip.TIMER, resets, &clocks);
    let pins = Pins::new(chip.IO_BANK0, chip.PADS_BANK0, Sio::new(chip.SIO).gpio_bank0, resets);

    // Both inputs idle high, also with nothing plugged in.
    let rx = pins.gpio1.reconfigure::<FunctionUart, PullUp>();
    let miso = pins.gpio16.reconfigure::<FunctionSpi, PullUp>();

    let mut uart = UartPeripheral::new(chip.UART0, (pins.gpio0.into_function(), rx), resets)
        .enable(UartConfig::new(115_200.Hz(), DataBits::Eight, None, StopBits::One), rate)
        .expect("the baud rate is within reach");

    let mosi = pins.gpio19.into_function();
    let clock = pins.gpio18.into_function();
    let bus = Spi::<_, _, _, 8>::new(chip.SPI0, (mosi, miso, clock));
    let bus = bus.init(resets, rate, 400.kHz(), MODE_0);
    let select = pins.gpio17.into_push_pull_output_in_state(PinState::High);
    let Ok(device) = ExclusiveDevice::new(bus, select, timer);
    let card = Card::new(device, timer, |device, need| {
        let bus = device.bus_mut();
        if need == CardClock::Waking {
            bus.set_baudrate(rate, 400.kHz());
            let Ok(()) = bus.write(&[0xff; 10]);
        } else {
            bus.set_baudrate(rate, 16.MHz());
        }
    });

    let mut medium = Either::new(Fat::new(card), Flash::new(flash_after_firmware()));
    loop {
        // There is nothing to quit to, and a port that failed may work again.
        let _ = canju_firmware::serve(&mut uart, &mut medium, MEMORY, &mut ());
    }
}

/// A board that restarts says `ready` again; one that halts says nothing.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    defmt::error!("panic at {=str}:{=u32}", file, line);
    cortex_m::peripheral::SCB::sys_reset()
}
