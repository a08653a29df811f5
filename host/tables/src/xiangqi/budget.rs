//! What the user allows work on whole tables to take.

use std::path::PathBuf;

/// The limits of a piece of work. The default fits the machine.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// The most bytes that the whole process may take.
    pub memory: Option<u64>,
    /// The folder for what does not fit. The default is that of the tables.
    pub scratch: Option<PathBuf>,
}
