//! The two orders in which a run makes its passes.
//!
//! Results do not depend on the order in which wins are found, so [`results`] takes the cheapest.
//! [`distances`] keeps the strict one, in which iteration `n` finds the losses in `2 (n - 1)` plies.

pub mod distances;
pub mod results;
