//! Whether a reader may look ahead.

/// When a position is given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// With its whole game, once the next one starts or the file ends.
    Whole,
    /// As soon as it is known, and never with the moves of later lines. The other end of a pipe
    /// may be waiting for the answer before it writes any more.
    Prompt,
    /// A line with a position at once, and again with its game if moves follow on later lines.
    PromptWithMoves,
}
