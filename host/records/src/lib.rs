//! The readers of files of games: xiangqi's, and in [`backgammon`] that game's. They need the rules, and no tables.
//!
//! `formats` tells a file's format by its contents, and each format has a module of its own that
//! gives [`Record`](canju_text::record::Record)s. docs/records.md describes the formats.

mod archive;
pub mod backgammon;
mod binary;
mod cbf;
mod depth_first;
mod dhjhtmlxq;
mod dhtmlxq;
mod entry;
mod fields;
mod folders;
mod formats;
mod json;
mod limits;
mod movetext;
mod pace;
mod pengfei;
mod reader;
mod start;
mod table;
mod text;
mod unknown;
mod web_page;

pub use entry::{Content, Entry};
pub use folders::{Listing, Unlisted, list_files};
pub use pace::Pace;
pub use reader::Reader;
pub use unknown::unknown_format;
