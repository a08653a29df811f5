//! Whole sections of table files, to and from the [`Host`](super::work::Host)'s shelves.
//!
//! The `decode_*` and `read_*` functions take a finished file's pages from
//! [`Desk::page`](super::work::Desk::page), and first clear the shelves that they fill. Each
//! `encode_*` function leaves a section on the codec's own shelves, and [`write_file`] makes a file
//! of those. The bytes depend on the table alone: not on the host, nor on the processor.
//!
//! A symmetric material has results and losses only with Black to move, and only Red as a winner.
//!
//! A section lists its cells in an order of its own, in which neighbours lie far apart in the
//! index. So rows travel between the two orders in two passes. The first reads its own order from
//! start to end and posts each row to the task that needs it; the second collects its post. Memory
//! then grows with the square root of the table, and the shelves are only used in large pieces.

mod decode;
mod encode;
mod file;
mod guides;
mod meaning;
mod memory;
mod needs;
mod parse;
mod period;
mod post;
mod record;
mod section;
mod source;
mod summary;
mod tiles;
mod train;
mod transpose;
mod vector;

pub use decode::{Copies, ResultPlanes, decode_losses, decode_results, decode_wins};
pub use encode::{encode_losses, encode_results, encode_wins};
pub use file::{copy_section, write_file};
pub use guides::{GuideRecord, encode_guides, read_guides};
pub use needs::{needs, needs_of_results};
pub use summary::{encode_summary, read_summary};
