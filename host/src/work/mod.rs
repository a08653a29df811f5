//! The memory, storage and threads on which core's passes over whole tables run.

mod budget;
mod desk;
mod pages;
mod shelves;
mod workshop;

pub use budget::Budget;
pub use workshop::Workshop;
