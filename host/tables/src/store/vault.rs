//! Table files that are kept somewhere other than a file system, such as a browser's storage.

use std::fmt::Debug;
use std::io;
use std::panic::RefUnwindSafe;

/// Files by name, which can only be read.
pub trait Vault: Debug + Send + Sync + RefUnwindSafe {
    /// The names of all its files.
    fn names(&self) -> Vec<String>;

    /// A file's bytes, if it is there.
    fn length(&self, name: &str) -> Option<u64>;

    /// Fills `into` from `offset` on.
    fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<()>;
}
