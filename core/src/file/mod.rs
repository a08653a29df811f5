//! What every canju file is made of, whatever its game: self-checking pages of 512 bytes, the
//! first of which is a [`Header`]. docs/format.md gives the bytes.
//!
//! A [`Storage`] hands over sectors as they are. A [`Cache`] checks them and keeps the last few,
//! and decoders read through [`Pages`], so that they never see a byte that was not checked.

mod cache;
mod error;
mod header;
pub mod page;
mod storage;
pub mod writer;

pub use cache::{Cache, CachedFile, Extent, Pages, Sector};
pub use error::{Damage, ReadError, VERSION};
pub use header::{Features, Game, Header};
pub use page::{PAGE_SIZE, Page};
pub use storage::{IoStorage, Storage};
