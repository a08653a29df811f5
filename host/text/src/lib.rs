//! Xiangqi as people write it. It needs the rules, and no tables.
//!
//! | module | holds |
//! |---|---|
//! | [`notation`] | positions, materials and moves, read from text in any encoding |
//! | [`record`] | one game with its variations, comments and tags, and its PGN |
//! | [`language`] | sentences in English and Chinese at once |

mod game;
pub mod language;
pub mod notation;
pub mod record;

pub use game::Game;
