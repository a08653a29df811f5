//! The plain records that lie on the shelves. They know nothing of the passes that write them.

pub mod gains;
pub mod node;
pub mod parts;
pub mod place;
pub mod proposal;
