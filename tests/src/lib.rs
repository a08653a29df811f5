//! What the integration tests share.

pub mod bearoff;
pub mod card;
pub mod defender;
pub mod device;
pub mod forgery;
pub mod gui;
pub mod hands;
pub mod made_up;
pub mod oracle;
pub mod pico;
pub mod plain;
pub mod properties;
pub mod recursion;
pub mod reference;
pub mod run;
pub mod saved;
pub mod server;
pub mod tables;
pub mod walk;
pub mod whole;

use std::path::{Path, PathBuf};

use canju::notation::Notation;
use canju::{Move, Position, Ranking};
use canju_report::ProbeJson;
use serde_json::Value;

/// A file of the reference material, which is kept outside the repository: under
/// `$CANJU_SHARED`, or else in `shared` beside the checkout. Tests that read it are `#[ignore]`d.
pub fn shared(relative: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let root = std::env::var_os("CANJU_SHARED").map_or_else(beside, PathBuf::from);
    let path = root.join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// What `probe --json` prints for an answer.
pub fn probe_json(position: &Position, answer: &Ranking, line: Option<&[Move]>) -> Value {
    serde_json::to_value(ProbeJson::new(position, answer, line, Notation::Iccs)).unwrap()
}
