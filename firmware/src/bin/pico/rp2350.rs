//! Where the Pico 2's RP2350 differs from the Pico's chip.

pub use rp235x_hal as hal;
pub use rp235x_hal::pll::common_configs::PLL_SYS_150MHZ as SYSTEM_PLL;

use hal::block::ImageDef;
use hal::clocks::ClocksManager;
use hal::fugit::HertzU32;
use hal::pac;

pub type Timer = hal::Timer<hal::timer::CopyableTimer0>;

/// The rate of the processor.
pub const RATE: HertzU32 = HertzU32::MHz(150);

/// What tells the boot ROM that this is a program for the Arm cores.
#[allow(unsafe_code, reason = "the boot ROM looks for it in the first 4 KiB of flash")]
#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEFINITION: ImageDef = ImageDef::secure_exe();

pub fn start_timer(timer: pac::TIMER0, resets: &mut pac::RESETS, clocks: &ClocksManager) -> Timer {
    Timer::new_timer0(timer, resets, clocks)
}
