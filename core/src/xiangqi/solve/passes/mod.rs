//! The passes of a run. Those that close traps are apart.

pub mod derive;
pub mod finish;
pub mod fouls;
pub mod losses;
pub mod setup;
pub mod stage;
pub mod stalemate;
pub mod swap;
pub mod sweep;
pub mod twins;
pub mod waiting;
pub mod wins;
