//! QEMU's lm3s6965evb: the protocol on UART0, a pack on the SD card or in the upper half of flash,
//! and logs through semihosting. It sets up only what QEMU models, so it is not for the real chip.
#![no_std]
#![no_main]
#![allow(unsafe_code, reason = "this chip has no maintained HAL")]

use core::convert::Infallible;

use canju_firmware::{Card, Either, Fat, Flash, Memory, Meter};
use cortex_m::peripheral::{SYST, syst::SystClkSource};
use defmt_semihosting as _;
use embedded_hal::{delay::DelayNs, digital, spi};

#[derive(Clone, Copy)]
struct Register(usize);

impl Register {
    fn get(self) -> u32 {
        // SAFETY: every `Register` below is one of this chip's, and nothing else touches them.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn set(self, value: u32) {
        // SAFETY: as for `get`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}

const UART_DATA: Register = Register(0x4000_c000);
const UART_FLAGS: Register = Register(0x4000_c018);
const UART_CONTROL: Register = Register(0x4000_c030);
const UART_INTERRUPT_MASK: Register = Register(0x4000_c038);
const SSI_FORMAT: Register = Register(0x4000_8000);
const SSI_CONTROL: Register = Register(0x4000_8004);
const SSI_DATA: Register = Register(0x4000_8008);
const SSI_STATUS: Register = Register(0x4000_800c);
const SSI_PRESCALE: Register = Register(0x4000_8010);
const PORT_D_PIN_0: Register = Register(0x4000_7004);
const PORT_D_DIRECTION: Register = Register(0x4000_7400);
const PORT_D_DIGITAL: Register = Register(0x4000_751c);
const INTERRUPT_ENABLE: Register = Register(0xe000_e100);
const INTERRUPT_UNPEND: Register = Register(0xe000_e280);
const UART_INTERRUPT: u32 = 1 << 5;

struct Uart;

impl Uart {
    fn new() -> Self {
        UART_CONTROL.set(0x301); // enabled, sending and receiving
        // A masked interrupt runs no handler but still ends a sleep.
        cortex_m::interrupt::disable();
        UART_INTERRUPT_MASK.set(1 << 4);
        INTERRUPT_ENABLE.set(UART_INTERRUPT);
        Self
    }
}

impl embedded_io::ErrorType for Uart {
    type Error = Infallible;
}

impl embedded_io::Read for Uart {
    fn read(&mut self, into: &mut [u8]) -> Result<usize, Infallible> {
        const NOTHING_RECEIVED: u32 = 1 << 4;
        let Some(byte) = into.first_mut() else { return Ok(0) };
        while UART_FLAGS.get() & NOTHING_RECEIVED != 0 {
            cortex_m::asm::wfi();
            INTERRUPT_UNPEND.set(UART_INTERRUPT);
        }
        *byte = UART_DATA.get() as u8;
        Ok(1)
    }
}

impl embedded_io::Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        const FULL: u32 = 1 << 5;
        for &byte in bytes {
            while UART_FLAGS.get() & FULL != 0 {}
            UART_DATA.set(byte.into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// The SPI bus. QEMU's card answers CMD58 with its idle bit set, which the driver rightly refuses,
/// so that one bit is cleared here.
struct Ssi {
    awaiting_cmd58: bool,
}

impl Ssi {
    fn new() -> Self {
        SSI_FORMAT.set(7); // eight bits
        SSI_PRESCALE.set(2);
        SSI_CONTROL.set(2); // enabled
        Self { awaiting_cmd58: false }
    }

    #[inline(always)]
    fn exchange(byte: u8) -> u8 {
        const RECEIVED: u32 = 1 << 2;
        SSI_DATA.set(byte.into());
        while SSI_STATUS.get() & RECEIVED == 0 {}
        SSI_DATA.get() as u8
    }
}

impl spi::ErrorType for Ssi {
    type Error = Infallible;
}

impl spi::SpiBus for Ssi {
    fn read(&mut self, into: &mut [u8]) -> Result<(), Infallible> {
        self.transfer(into, &[])
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        self.transfer(&mut [], bytes)?;
        self.awaiting_cmd58 = matches!(bytes, [0x7a, _, _, _, _, _]);
        Ok(())
    }

    fn transfer(&mut self, into: &mut [u8], bytes: &[u8]) -> Result<(), Infallible> {
        for i in 0..into.len().max(bytes.len()) {
            let mut reply = Self::exchange(bytes.get(i).copied().unwrap_or(0xff));
            if reply != 0xff && core::mem::take(&mut self.awaiting_cmd58) {
                reply &= !1;
            }
            if let Some(place) = into.get_mut(i) {
                *place = reply;
            }
        }
        Ok(())
    }

    fn transfer_in_place(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.iter_mut().for_each(|byte| *byte = Self::exchange(*byte));
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// The card's chip select. While it is high, the bus talks to the display.
struct Select;

impl digital::ErrorType for Select {
    type Error = Infallible;
}

impl digital::OutputPin for Select {
    fn set_low(&mut self) -> Result<(), Infallible> {
        PORT_D_PIN_0.set(0);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        PORT_D_PIN_0.set(1);
        Ok(())
    }
}

/// An emulated card is never busy.
struct NoWait;

impl DelayNs for NoWait {
    fn delay_ns(&mut self, _: u32) {}
}

/// Under `-icount`, SysTick ticks once in a fixed number of instructions.
struct Counter {
    timer: SYST,
    ticks_per_yardstick: u64,
}

impl Counter {
    const TOP: u32 = 0xff_ffff;
    const YARDSTICK: u32 = 2_000_000;

    fn new(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(Self::TOP);
        timer.enable_counter();
        let mut counter = Self { timer, ticks_per_yardstick: 1 };
        counter.start();
        // SAFETY: a loop of two instructions that touches one register and the flags.
        unsafe {
            core::arch::asm!("2: subs {0}, #1", "bne 2b", inout(reg) Self::YARDSTICK / 2 => _)
        }
        counter.ticks_per_yardstick = counter.ticks().max(1);
        counter
    }

    /// The ticks since `start`. They stop at the timer's range, over a thousand million instructions.
    fn ticks(&mut self) -> u64 {
        let ticks = SYST::get_current().wrapping_neg() & Self::TOP;
        if self.timer.has_wrapped() { Self::TOP } else { ticks }.into()
    }
}

unsafe extern "C" {
    static _stack_end: u32;
    static _stack_start: u32;
    static _pack_start: u8;
    static _pack_end: u8;
}

impl Meter for Counter {
    fn start(&mut self) {
        self.timer.clear_current();
    }

    fn instructions(&mut self) -> Option<u64> {
        Some(self.ticks() * u64::from(Self::YARDSTICK) / self.ticks_per_yardstick)
    }

    fn stack(&mut self) -> Option<usize> {
        const PAINT: u32 = 0xcccc_cccc;
        let bottom = &raw const _stack_end as usize;
        let top = &raw const _stack_start as usize;
        // SAFETY: this is RAM that cortex-m-rt painted, and the scan ends below any live frame.
        let used = |&at: &usize| unsafe { (at as *const u32).read_volatile() } != PAINT;
        (bottom..top).step_by(4).find(used).map(|deepest| top - deepest)
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory::new();

    let mut counter = Counter::new(cortex_m::Peripherals::take().expect("taken once").SYST);
    PORT_D_DIGITAL.set(1);
    PORT_D_DIRECTION.set(1);
    let card = Card::new(Ssi::new(), Select, NoWait, |_, _| {});
    let start = &raw const _pack_start as usize;
    let end = &raw const _pack_end as usize;
    // SAFETY: the memory map keeps this stretch of flash for a pack, and nothing writes to it.
    let flash = unsafe { core::slice::from_raw_parts(start as *const u8, end - start) };

    let mut medium = Either::new(Fat::new(card), Flash::new(flash));
    let Ok(()) = canju_firmware::serve(&mut Uart::new(), &mut medium, MEMORY, &mut counter);
    semihosting::process::exit(0)
}

// QEMU must stop with a failure, not hang.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    defmt::error!("panic at {=str}:{=u32}", file, line);
    semihosting::process::exit(70)
}

#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    defmt::error!("hard fault at {=u32:#x}", frame.pc());
    semihosting::process::exit(71)
}
