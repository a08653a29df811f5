//! What training decides.

use super::code::Code;
use super::orders::{Axes, Offsets};

/// How a section is to be encoded.
pub struct Plan {
    pub axes: Axes,
    pub offsets: Offsets,
    pub code: Code,
    /// Whether the sample found next to nothing.
    pub sparse: bool,
}
