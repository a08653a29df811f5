//! Answers as the commands and the server give them.

mod json;

pub use json::probe_json;
