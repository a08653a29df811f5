//! All that the page is told. `site/messages.d.ts` is generated from these types, and a test keeps it so.

mod basic;
mod learning;
mod problem;
mod study;
mod tables;
#[cfg(test)]
mod typescript;
mod view;

pub use basic::*;
pub use learning::*;
pub use problem::*;
pub use study::*;
pub use tables::*;
pub use view::*;
