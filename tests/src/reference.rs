//! The reference's tables of expected values.

use std::collections::HashMap;

use canju::{Material, Position, Wdl};
use sha2::{Digest, Sha256};

/// One line of a tab-separated file, by column name. Columns left off its end are empty.
pub type Record = HashMap<String, String>;

/// The lines of a tab-separated file of the reference material.
pub fn records(relative: &str) -> Vec<Record> {
    let text = std::fs::read_to_string(crate::shared(relative)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header: Vec<String> = lines.next().unwrap().collect();
    let blanks = || std::iter::repeat(String::new());
    lines.map(|fields| header.iter().cloned().zip(fields.chain(blanks())).collect()).collect()
}

/// The SHA-256 of a material's plain form, in hexadecimal, asking `wdl` for each position.
pub fn fingerprint(material: Material, mut wdl: impl FnMut(&Position) -> Wdl) -> String {
    let mut plain = Vec::new();
    crate::plain::for_each_entry(material, |entry| {
        plain.push(entry.map_or(0, |position| match wdl(&position) {
            Wdl::Loss => 1,
            Wdl::Draw => 2,
            Wdl::Win => 3,
        }));
    });
    format!("{:x}", Sha256::digest(plain))
}
