//! Moves as people write them: ICCS, WXF, Chinese and Vietnamese, and for reading also SAN and DhtmlXQ.

mod by_files;
mod by_squares;
mod read;
mod relative;
mod write;

pub use by_squares::Ranks;
pub use read::{Letters, MoveError, WrittenMove};
pub use write::MoveText;

/// A way of writing moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// Two squares, with ranks 0-9: `h2e2`.
    #[default]
    Iccs,
    /// Piece, file from the mover's right, direction and target: `C2=5`.
    Wxf,
    /// The same in simplified Chinese: `炮二平五`.
    Chinese,
    /// The same in Vietnamese letters: `P2-5`.
    Vietnamese,
}
