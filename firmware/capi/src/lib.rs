//! canju for C on a microcontroller: no heap, no operating system, and no memory of its own.
//!
//! The doc comments of the items here are the text of `include/canju_device.h`.
#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code, reason = "it takes pointers from C")]
#![allow(
    clippy::missing_safety_doc,
    reason = "`CanjuDevice` gives the one contract of all its functions"
)]

mod device;
mod failure;
mod game;
mod probe;

pub use device::*;
pub use failure::*;
pub use game::*;
pub use probe::*;

/// Only a bug leads here.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
