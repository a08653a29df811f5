//! For teachers and composers: marking the moves of a [record](canju_text::record::Record), and searching a
//! table for positions. The methods are [`annotate`](crate::Tablebase::annotate),
//! [`find`](crate::Tablebase::find), [`difficulty`](crate::Tablebase::difficulty) and
//! [`fortresses`](crate::Tablebase::fortresses).

mod annotate;
mod difficulty;
mod exercise;
mod find;
mod fortress;
mod sample;
mod search;
mod sweep;

pub use annotate::{Annotation, Note};
pub use canju_core::xiangqi::study::{Difficulty, HOLD_PLIES, Mark, Place};
pub use exercise::{Drill, Level};
pub use fortress::Fortress;
pub use search::Search;
