//! Packs: many tables in one file, behind a catalogue. docs/pack.md gives the bytes.
//!
//! A [`Pack`] probes one in a fixed amount of borrowed memory, from any
//! [`Storage`](crate::file::Storage):
//!
//! ```
//! use canju_core::file::Sector;
//! use canju_core::pack::{Bay, Pack};
//! use canju_core::xiangqi::{Position, probe};
//!
//! fn answer(flash: &[u8]) -> Result<(), Box<dyn core::error::Error>> {
//!     let (mut sectors, mut bays) = ([Sector::EMPTY; 8], [Bay::EMPTY; 4]);
//!     let mut pack = Pack::new(flash, &mut sectors, &mut bays);
//!     let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
//!     let metric = pack.catalogue()?.metric();
//!     let (outcome, best) = probe::best(&mut pack, &position, metric)?;
//!     println!("{outcome:?} by {best:?}");
//!     Ok(())
//! }
//! # assert!(answer(&[]).is_err());
//! ```

mod catalogue;
mod error;
mod part;
mod reader;
mod terms;

pub use catalogue::{Catalogue, Item, Member, starts_pack};
pub use error::PackError;
pub use part::Label;
pub use reader::{Bay, MAX_BEAROFF_TABLES, Pack};
