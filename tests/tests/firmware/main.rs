//! Probing on a device, and the electronic board.

mod board;
mod budgets;
mod c;
mod media;
mod pico;
mod protocol;
mod sensors;
