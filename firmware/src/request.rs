//! What a line asks for.

use canju_core::bearoff::Board;
use canju_core::xiangqi::{Move, Position, Square};

use crate::reply::Refusal;

/// The length of a backgammon Position ID, which a Match ID may follow. Every FEN is longer.
const POSITION_ID: usize = 14;

pub enum Request {
    /// Start a game here, and answer the position.
    Probe(Position),
    Bearoff(Board),
    /// Start a game here, or with `None` show where it stands.
    Fen(Option<Position>),
    Best,
    /// The result of this position, or of the game's.
    Wdl(Option<Position>),
    /// The results of the moves from this square, or of all.
    Moves(Option<Square>),
    Move(Move),
    Undo,
    Info,
    Cost,
    Quit,
}

fn square(text: &str) -> Option<Square> {
    let &[file, rank] = text.as_bytes() else { return None };
    Square::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'0'))
}

impl Request {
    #[inline(never)]
    pub fn parse(line: &str) -> Result<Self, Refusal> {
        let line = line.trim_ascii();
        let length = line.bytes().take_while(u8::is_ascii_graphic).count();
        let (word, rest) = line.split_at_checked(length).ok_or(Refusal::Unknown)?;
        let argument = Some(rest.trim_ascii()).filter(|rest| !rest.is_empty());
        let position = || argument.map(str::parse).transpose().map_err(Refusal::Fen);
        let alone = |request| argument.map_or(Ok(request), |_| Err(Refusal::Argument));
        match word {
            "fen" => position().map(Self::Fen),
            "wdl" => position().map(Self::Wdl),
            "best" => alone(Self::Best),
            "move" => argument.and_then(Move::from_iccs).map(Self::Move).ok_or(Refusal::NotAMove),
            "moves" => {
                let from = argument.map(|text| square(text).ok_or(Refusal::NotASquare));
                from.transpose().map(Self::Moves)
            }
            "undo" => alone(Self::Undo),
            "info" => alone(Self::Info),
            "cost" => alone(Self::Cost),
            "quit" => alone(Self::Quit),
            _ if word.bytes().take_while(|&byte| byte != b':').count() == POSITION_ID => {
                Board::from_position_id(line).map(Self::Bearoff).map_err(Refusal::PositionId)
            }
            _ if word.as_bytes().contains(&b'/') => {
                line.parse().map(Self::Probe).map_err(Refusal::Fen)
            }
            _ => Err(Refusal::Unknown),
        }
    }
}
