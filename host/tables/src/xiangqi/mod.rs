//! Xiangqi tablebases: generating, probing and proving them.

mod advice;
mod analysis;
mod budget;
pub mod generate;
pub mod limit;
mod line;
mod notebook;
mod query;
pub mod study;
mod tablebase;
mod verify;
pub mod work;

pub use advice::Advice;
pub use analysis::{Census, Fingerprint, Stats, Wins};
pub use generate::{Generator, Job, Progress};
pub use line::Line;
pub use query::{Detail, Query, metric_name};
pub use tablebase::Tablebase;
pub use verify::{Proof, Verified};
