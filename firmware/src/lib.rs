//! Follows a xiangqi game and answers positions, from a pack on a card or in flash.
//!
//! Nothing here knows a chip. A chip's file in `src/bin` sets up a port and a [`Medium`], and calls
//! [`serve`]. With several ports, or with switches and lights, it keeps a [`Session`] and feeds a
//! [`Terminal`] for each port and a [`board::Board`]. docs/firmware.md gives the protocol.
#![no_std]

pub mod board;
mod card;
mod fat;
mod fault;
mod inbox;
mod library;
mod line;
mod log;
mod medium;
mod reply;
mod request;
mod session;
mod terminal;

pub use card::{Card, Receive};
pub use fat::Fat;
pub use fault::{Fault, MAX_PIECES};
pub use inbox::Inbox;
pub use library::Memory;
pub use line::Received;
pub use medium::{Either, Flash, Medium};
pub use session::{Meter, Session};
pub use terminal::{Flow, Terminal, serve};
