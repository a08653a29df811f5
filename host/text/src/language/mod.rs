//! What a player reads, in English and in Chinese.
//!
//! A sentence is made in both at once, by [`words!`](crate::words), and whoever prints it chooses. JSON and the
//! library's own `Display` always take the English.

mod bilingual;
mod board;
mod results;
mod system;

pub use bilingual::{Language, Translate, Words};
pub use board::material_name;
pub use results::{mate_in, plies};

pub use crate::words;
