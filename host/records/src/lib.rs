//! The readers of files of games. They need the rules, and no tables.
//!
//! [`Reader`] tells a file's format by its contents, and each format has a module of its own that
//! gives [`Record`](canju_text::record::Record)s. docs/records.md describes the formats.

mod binary;
mod cbf;
mod depth_first;
mod dhtmlxq;
mod entry;
mod fields;
mod folders;
mod json;
mod limits;
mod movetext;
mod pace;
mod reader;
mod table;
mod text;

pub use entry::{Content, Entry};
pub use folders::{Listing, Unlisted, list_files};
pub use pace::Pace;
pub use reader::Reader;
