//! The move limit, and what can be said of a result under it. docs/limit.md gives the method.

mod verdict;

pub use verdict::{Limit, Reason, Verdict};
