//! Whole sections of cells, to and from the index's rows. Core's `codec` has the format.

mod code;
mod decode;
mod encode;
mod lz;
mod row;
mod tiles;
mod train;

pub use decode::{Unread, decode};
pub use encode::encode;
pub use row::Cells;
pub use tiles::{BATCH, Source};
