//! What a line asks for.

use canju_core::bearoff::Board;
use canju_core::xiangqi::{Move, Position, Square};

use crate::reply::Refusal;

/// The length of a backgammon Position ID, which a Match ID may follow. Every FEN is longer.
const POSITION_ID: usize = 14;

/// A position, and the plies that have passed in it without a capture.
pub type Start = (Position, u32);

pub enum Request {
    /// Start a game here, and answer the position.
    Probe(Start),
    Bearoff(Board),
    /// Start a game here, or with `None` show where it stands.
    Fen(Option<Start>),
    Best,
    /// The result of this position, or of the game's.
    Wdl(Option<Start>),
    /// The results of the moves from this square, or of all.
    Moves(Option<Square>),
    Move(Move),
    Undo,
    Legal(Square),
    Lift(Square),
    Place(Square),
    Status,
    /// Set the move limit, where 0 is none, or with `None` leave it; and show the clock.
    Clock(Option<u32>),
    /// Whether to report what happens on the board.
    Watch(bool),
    Info,
    Cost,
    Quit,
}

fn start(fen: &str) -> Result<Start, Refusal> {
    Ok((fen.parse().map_err(Refusal::Fen)?, Position::clock_in(fen)))
}

impl Request {
    #[inline(never)]
    pub fn parse(line: &str) -> Result<Self, Refusal> {
        let length = line.bytes().take_while(u8::is_ascii_graphic).count();
        let (word, rest) = line.split_at_checked(length).ok_or(Refusal::Unknown)?;
        let argument = Some(rest.trim_ascii()).filter(|rest| !rest.is_empty());
        let position = || argument.map(start).transpose();
        let square = || argument.and_then(Square::from_iccs).ok_or(Refusal::NotASquare);
        let alone = |request| argument.map_or(Ok(request), |_| Err(Refusal::Argument));
        match word {
            "fen" => position().map(Self::Fen),
            "wdl" => position().map(Self::Wdl),
            "best" => alone(Self::Best),
            "move" => argument.and_then(Move::from_iccs).map(Self::Move).ok_or(Refusal::NotAMove),
            "moves" => argument.map(|_| square()).transpose().map(Self::Moves),
            "new" => alone(Self::Fen(Some((Position::opening(), 0)))),
            "legal" => square().map(Self::Legal),
            "lift" => square().map(Self::Lift),
            "place" => square().map(Self::Place),
            "status" => alone(Self::Status),
            "clock" => alone(Self::Clock(None)),
            "limit" => {
                let plies = argument.and_then(|text| text.parse().ok());
                plies.map(|plies| Self::Clock(Some(plies))).ok_or(Refusal::NotALimit)
            }
            "watch" => match argument {
                None | Some("on") => Ok(Self::Watch(true)),
                Some("off") => Ok(Self::Watch(false)),
                Some(_) => Err(Refusal::NotASwitch),
            },
            "undo" => alone(Self::Undo),
            "info" => alone(Self::Info),
            "cost" => alone(Self::Cost),
            "quit" => alone(Self::Quit),
            _ if word.bytes().take_while(|&byte| byte != b':').count() == POSITION_ID => {
                Board::from_position_id(line).map(Self::Bearoff).map_err(Refusal::PositionId)
            }
            _ if word.as_bytes().contains(&b'/') => start(line).map(Self::Probe),
            _ => Err(Refusal::Unknown),
        }
    }
}
