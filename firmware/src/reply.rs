//! What is said back: one line for each request.

use core::fmt::{self, Display};

use canju_core::bearoff::{self, Chances, ProbeError};
use canju_core::pack::{Catalogue, PackError};
use canju_core::xiangqi::{FenError, Move, Moves, Outcome, Position, Rules, Wdl};

use crate::line::BadLine;
use crate::medium::Fault;

/// Rises only if a request or a reply changes its meaning.
const PROTOCOL: u32 = 1;

/// What one request took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub reads: u32,
    pub instructions: Option<u64>,
}

#[allow(clippy::large_enum_variant, reason = "there is no heap, and one reply at a time")]
pub enum Reply {
    Answer(Outcome, Option<Move>),
    Bearoff(Chances),
    Fen(Position),
    Wdl(Wdl),
    Moves(heapless::Vec<(Move, Wdl), { Moves::CAPACITY }>),
    /// A move was made: the mover's result before it and after it, or why they are not known.
    Played(Result<[Wdl; 2], PackError<Fault>>),
    Undone(Move),
    Info(Catalogue),
    /// The last request's cost, and the most stack that any has taken.
    Cost(Cost, Option<usize>),
}

/// Prints `-` for `None`.
struct OrDash<T>(Option<T>);

impl<T: Display> Display for OrDash<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str("-"),
        }
    }
}

impl Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answer(outcome, best) => {
                write!(f, "{} {} {}", outcome.wdl(), OrDash(outcome.plies()), OrDash(*best))
            }
            Self::Bearoff(chances) => {
                let [win, gammon, loss] =
                    [chances.win, chances.win_gammon, chances.lose_gammon].map(OrDash);
                write!(f, "bearoff {win} {gammon} {loss}")
            }
            Self::Fen(position) => write!(f, "fen {position}"),
            Self::Wdl(result) => write!(f, "wdl {result}"),
            Self::Moves(moves) => {
                f.write_str("moves")?;
                moves.iter().try_for_each(|(mv, result)| write!(f, " {mv}:{result}"))
            }
            Self::Played(Ok([had, has])) if has < had => write!(f, "blunder {had} {has}"),
            Self::Played(Ok([_, has])) => write!(f, "ok {has}"),
            Self::Played(Err(cause)) => write!(f, "unchecked {cause}"),
            Self::Undone(mv) => write!(f, "undone {mv}"),
            Self::Info(catalogue) => write!(
                f,
                "info canju {} protocol {PROTOCOL} metric {} files {}{}",
                env!("CARGO_PKG_VERSION"),
                catalogue.metric(),
                catalogue.members(),
                if catalogue.rules() == Rules::NoFouls { " rules no-fouls" } else { "" }
            ),
            Self::Cost(Cost { reads, instructions }, stack) => {
                let instructions = OrDash(*instructions);
                let stack = OrDash(*stack);
                write!(f, "cost reads {reads} instructions {instructions} stack {stack}")
            }
        }
    }
}

/// Why a request is answered `error`.
pub enum Refusal {
    Line(BadLine),
    Unknown,
    Argument,
    Fen(FenError),
    PositionId(bearoff::PositionError),
    NotAMove,
    NotASquare,
    NoPosition,
    Illegal(Move),
    NothingToUndo,
    Pack(PackError<Fault>),
    Bearoff(ProbeError<PackError<Fault>>),
}

impl From<PackError<Fault>> for Refusal {
    fn from(error: PackError<Fault>) -> Self {
        Self::Pack(error)
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(flaw) => flaw.fmt(f),
            Self::Unknown => f.write_str(
                "not a FEN, a Position ID or a command (fen wdl best moves move undo info cost quit)",
            ),
            Self::Argument => f.write_str("nothing may follow that command"),
            Self::Fen(error) => error.fmt(f),
            Self::PositionId(error) => error.fmt(f),
            Self::NotAMove => f.write_str("a move is written in ICCS, as in: move h2e2"),
            Self::NotASquare => f.write_str("a square is written a0 to i9, as in: moves h2"),
            Self::NoPosition => f.write_str("no position: send a FEN first"),
            Self::Illegal(mv) => write!(f, "illegal move {mv}"),
            Self::NothingToUndo => f.write_str("no move to take back"),
            Self::Pack(error) => error.fmt(f),
            Self::Bearoff(error) => error.fmt(f),
        }
    }
}
