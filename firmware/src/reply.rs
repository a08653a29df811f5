//! What is said back: one line for each request.

use core::fmt::{self, Display};

use canju_core::bearoff::{self, Chances, ProbeError};
use canju_core::pack::{Catalogue, PackError};
use canju_core::xiangqi::follow::{Best, Reading};
use canju_core::xiangqi::table::Content;
use canju_core::xiangqi::{
    Color, FenError, Move, Moves, Position, Rules, Square, Squares, Status, Wdl,
};

use crate::fault::Fault;
use crate::library::Unanswered;
use crate::line::BadLine;

/// Rises only if a request or a reply changes its meaning.
const PROTOCOL: u32 = 1;

/// What one request took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub reads: u32,
    pub instructions: Option<u64>,
}

/// The mover's result before a move and after it, or why they are not known.
pub struct Verdict(pub Result<[Wdl; 2], Unanswered<PackError<Fault>>>);

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok([had, has]) if has < had => write!(f, "blunder {had} {has}"),
            Ok([_, has]) => write!(f, "ok {has}"),
            Err(cause) => write!(f, "unchecked {cause}"),
        }
    }
}

/// The moves that `moves` lists: those from one square, or all.
pub fn moves_from(position: &Position, from: Option<Square>) -> impl Iterator<Item = Move> {
    position.moves().into_iter().filter(move |mv| from.is_none_or(|from| from == mv.from))
}

/// It lies on the stack under the deepest search, so it leaves out the game's position.
pub enum Reply {
    Answer(Best),
    Bearoff(Chances),
    Fen,
    Wdl(Wdl),
    /// The results of [`moves_from`], in their order.
    Moves(Option<Square>, heapless::Vec<Wdl, { Moves::CAPACITY }>),
    Played(Verdict),
    Undone(Move),
    Legal(Square, Squares),
    /// What an event of the sensors amounts to, with the verdict on any move that it made.
    Sensed(Reading, Option<Verdict>),
    Status(Status),
    /// The plies since the last capture, and how many draw the game.
    Clock(u32, Option<u32>),
    Watching(bool),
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

/// Prints each square after a space.
struct Listed(Squares);

impl Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        { self.0 }.try_for_each(|square| write!(f, " {square}"))
    }
}

fn write_reading(f: &mut fmt::Formatter<'_>, reading: &Reading) -> fmt::Result {
    match *reading {
        Reading::Moved(mv) => write!(f, "move {mv}"),
        Reading::Replaced(mv, old) => write!(f, "move {mv} replaces {old}"),
        Reading::TakenBack(mv) => write!(f, "pending undone {mv}"),
        Reading::Illegal(squares) => write!(f, "illegal{}", Listed(squares)),
        Reading::Pending(squares) => write!(f, "pending{}", Listed(squares)),
        _ => f.write_str("pending"),
    }
}

fn write_status(f: &mut fmt::Formatter<'_>, status: &Status) -> fmt::Result {
    let ending = match status {
        Status::Checkmate(_) => "checkmate",
        Status::Stalemate(_) => "stalemate",
        Status::Repetition(_) => "repetition",
        Status::MoveLimit => "limit",
        Status::NoAttackers => "material",
        Status::Check => return f.write_str("status check"),
        _ => return f.write_str("status playing"),
    };
    let winner =
        status.winner().map_or("draw", |color| if color == Color::Red { "red" } else { "black" });
    write!(f, "status {ending} {winner}")
}

/// A reply with the game's position, which prints as the line to send.
pub struct Said<'a>(pub &'a Reply, pub &'a Position);

impl Display for Said<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f, self.1)
    }
}

impl Reply {
    fn write(&self, f: &mut fmt::Formatter<'_>, position: &Position) -> fmt::Result {
        match self {
            Self::Answer(Best { value, mv, is_proved, .. }) => {
                let doubt = if *is_proved { "" } else { " unproved" };
                write!(f, "{} {} {}{doubt}", value.wdl(), OrDash(value.plies()), OrDash(*mv))
            }
            Self::Bearoff(chances) => {
                let [win, gammon, loss] =
                    [chances.win, chances.win_gammon, chances.lose_gammon].map(OrDash);
                write!(f, "bearoff {win} {gammon} {loss}")
            }
            Self::Fen => write!(f, "fen {position}"),
            Self::Wdl(result) => write!(f, "wdl {result}"),
            Self::Moves(from, results) => {
                f.write_str("moves")?;
                moves_from(position, *from)
                    .zip(results)
                    .try_for_each(|(mv, result)| write!(f, " {mv}:{result}"))
            }
            Self::Played(verdict) => verdict.fmt(f),
            Self::Legal(from, targets) => write!(f, "legal {from}{}", Listed(*targets)),
            Self::Sensed(reading, verdict) => {
                write_reading(f, reading)?;
                verdict.iter().try_for_each(|verdict| write!(f, " {verdict}"))
            }
            Self::Status(status) => write_status(f, status),
            Self::Clock(plies, limit) => write!(f, "clock {plies} limit {}", OrDash(*limit)),
            Self::Watching(is_on) => write!(f, "watch {}", if *is_on { "on" } else { "off" }),
            Self::Undone(mv) => write!(f, "undone {mv}"),
            Self::Info(catalogue) => write!(
                f,
                "info canju {} protocol {PROTOCOL} metric {} files {}{}",
                env!("CARGO_PKG_VERSION"),
                catalogue.distances().map_or(Content::Results, Content::Distances).extension(),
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
    NotALimit,
    NotASwitch,
    NoPosition,
    Illegal(Move),
    NothingToUndo,
    Pack(Unanswered<PackError<Fault>>),
    Bearoff(Unanswered<ProbeError<PackError<Fault>>>),
}

impl From<Unanswered<PackError<Fault>>> for Refusal {
    fn from(error: Unanswered<PackError<Fault>>) -> Self {
        Self::Pack(error)
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(flaw) => flaw.fmt(f),
            Self::Unknown => f.write_str(
                "not a FEN, a Position ID or a command (new fen wdl best moves move undo legal lift place \
                 status clock limit watch info cost quit)",
            ),
            Self::Argument => f.write_str("nothing may follow that command"),
            Self::Fen(error) => error.fmt(f),
            Self::PositionId(error) => error.fmt(f),
            Self::NotAMove => f.write_str("a move is written in ICCS, as in: move h2e2"),
            Self::NotASquare => f.write_str("a square is written a0 to i9, as in: moves h2"),
            Self::NotALimit => f.write_str("a limit is a number of plies, or 0 for none, as in: limit 100"),
            Self::NotASwitch => f.write_str("only on or off may follow that command"),
            Self::NoPosition => f.write_str("no position: send a FEN first"),
            Self::Illegal(mv) => write!(f, "illegal move {mv}"),
            Self::NothingToUndo => f.write_str("no move to take back"),
            Self::Pack(error) => error.fmt(f),
            Self::Bearoff(error) => error.fmt(f),
        }
    }
}
