//! Answers xiangqi and backgammon positions over a serial port, from a pack on a card or in flash.
//!
//! Nothing here knows a board. A board's file in `src/bin` sets up a port and a [`Medium`], and
//! calls [`serve`]. docs/firmware.md gives the protocol.
#![no_std]

mod fat;
mod game;
mod library;
mod line;
mod log;
mod medium;
mod reply;
mod request;
mod session;

pub use fat::{Fat, MAX_PIECES};
pub use library::Memory;
pub use medium::{Card, CardClock, Either, Fault, Flash, Medium};
pub use session::{Meter, serve};
