//! Table files: writing them, and reading them whole.

mod atomic;

pub use atomic::write_atomically;
