//! Games and studies in the files that people keep them in. docs/records.md describes the formats.
//!
//! A [`Reader`] tells the format by the contents, and gives each game as a [`Record`]. What it does
//! not understand is an entry of its own, or one of a record's [`problems`](Record::problems), and
//! the rest is still read.
//!
//! ```
//! use canju::records::{Content, Reader};
//!
//! let pgn = "[FEN \"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\"]\n1. 马四退六 {the only move} (1. e1e0) 1-0";
//! let entry = Reader::new(pgn.as_bytes(), None).next().unwrap();
//! let Content::Record(record) = entry.content else { panic!() };
//! assert_eq!(record.main_line().moves()[0].to_string(), "f7d6");
//! assert_eq!(record.nodes()[0].children().len(), 2);
//! assert_eq!(record.nodes()[1].comments(), ["the only move"]);
//! ```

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
mod record;
mod result;
mod table;
mod text;
mod write;

pub use entry::{Content, Entry};
pub use folders::{Listing, list_files};
pub(crate) use pace::Pace;
pub use reader::Reader;
pub use record::{Node, Problem, Record};
pub(crate) use result::result_tag;
pub(crate) use write::{OWN_REMARK, format_tag, pgn_move};
