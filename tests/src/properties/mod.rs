//! What must hold for any bytes at all. The fuzzer and the seeded tests run the same functions.

mod bearoff;
mod board;
mod files;
mod matches;
mod records;
mod text;

use std::path::Path;

/// One fuzz target.
pub struct Property {
    /// The target's name.
    pub name: &'static str,
    /// Panics if the property fails. Otherwise it says whether the input was accepted, and so
    /// reached the code that the property is about.
    pub check: fn(&[u8]) -> bool,
    /// Inputs that are accepted.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub use bearoff::BEAROFF_FILE;
pub use board::{INDEX, MOVES};
pub use files::{TABLE_FILES, TABLE_PAGES};
pub use matches::{MAT, MATCH_FILE, MET_FILE, SGF};
pub use records::{
    ARCHIVE, CBF, CCBRIDGE, CSV, DHJHTMLXQ, DHTMLXQ, DIAGRAM, DPXQ, GAME_TEXT, JSON, MOVE_ROWS,
    OLD_CBL, PENGFEI, XQF,
};
pub use text::{BEAROFF_POSITION, FEN, MATERIAL, NOTATION};

impl Property {
    /// Puts the seeds in this target's folder of a corpus.
    pub fn sow(&self, corpus: &Path) {
        let dir = corpus.join(self.name);
        std::fs::create_dir_all(&dir).unwrap();
        for (number, seed) in (self.seeds)().iter().enumerate() {
            std::fs::write(dir.join(format!("seed-{number}")), seed).unwrap();
        }
    }
}
