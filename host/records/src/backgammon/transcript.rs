//! One game as its file tells it.

use std::fmt;

use canju_core::bearoff::game::{Game, Terms};
use canju_core::bearoff::{Roll, Side};

/// The turns of one game. The longest real ones have a few hundred.
const MOST_EVENTS: usize = 10_000;

/// Why a game cannot be read or replayed, or what is odd in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its line of the file.
    pub line: Option<usize>,
    /// What is wrong.
    pub reason: String,
}

impl Fault {
    pub(super) fn new(line: impl Into<Option<usize>>, reason: impl ToString) -> Self {
        Self { line: line.into(), reason: reason.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.reason)
    }
}

/// What happens in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Each step is from and to the player's own points, where 25 is the bar and 0 is off.
    Play(Roll, Vec<(u8, u8)>),
    Double,
    Take,
    Pass,
    /// Takes and redoubles at once.
    Beaver,
    /// What an editor has set. The player is that of the chequers, or the owner of the cube.
    Chequers(Side),
    CubeValue(u16),
    CubeOwner,
    CubeCentred,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Event {
    pub line: usize,
    /// The number of its row, as a `.mat` file has them.
    pub row: usize,
    pub player: usize,
    pub action: Action,
}

/// One game of a match. Player 0 has the left column of a `.mat` file, or White in SGF.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// The players' names.
    pub players: [String; 2],
    pub(super) terms: Terms,
    pub(super) start: Side,
    pub(super) events: Vec<Event>,
}

impl Transcript {
    pub(super) fn new(terms: Terms) -> Self {
        Self { players: Default::default(), terms, start: Game::START, events: Vec::new() }
    }

    /// Has it be a game of some variant, by any of its names.
    pub(super) fn set_variant(&mut self, name: &str) -> Result<(), &'static str> {
        let name = name.to_ascii_lowercase();
        if name.starts_with("nack") {
            self.start = Game::NACKGAMMON;
        }
        if name.starts_with("hyper") {
            Err("it is a game of hypergammon, and only backgammon is reviewed")
        } else {
            Ok(())
        }
    }

    pub(super) fn push(&mut self, event: Event) -> Result<(), Fault> {
        if self.events.len() >= MOST_EVENTS {
            return Err(Fault::new(event.line, format!("the game has over {MOST_EVENTS} turns")));
        }
        self.events.push(event);
        Ok(())
    }
}
