//! Where the Pico's RP2040 differs from the Pico 2's chip.

pub use rp2040_hal as hal;
pub use rp2040_hal::Timer;
pub use rp2040_hal::pll::common_configs::PLL_SYS_125MHZ as SYSTEM_PLL;

use hal::clocks::ClocksManager;
use hal::fugit::HertzU32;
use hal::pac;

/// The rate of the processor.
pub const RATE: HertzU32 = HertzU32::MHz(125);

/// What the boot ROM runs to set up the Pico's flash chip.
#[allow(unsafe_code, reason = "the boot ROM finds it by its address")]
#[unsafe(link_section = ".boot2")]
#[unsafe(no_mangle)]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

pub fn start_timer(timer: pac::TIMER, resets: &mut pac::RESETS, clocks: &ClocksManager) -> Timer {
    Timer::new(timer, resets, clocks)
}
