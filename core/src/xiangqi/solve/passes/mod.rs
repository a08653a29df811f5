//! The passes of a run, in the order in which they are made. Those that close traps are apart.

pub mod count;
pub mod derive;
pub mod finish;
pub mod losses;
pub mod prepare;
pub mod stalemate;
pub mod swap;
pub mod twins;
pub mod wins;
