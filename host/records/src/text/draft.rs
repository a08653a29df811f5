//! A game whose lines are still coming.

use canju_text::notation::Ranks;

use super::source::Line;
use crate::entry::Entry;

/// How a line stands to a draft.
pub enum Fit {
    Taken,
    /// It is taken, and ends the game.
    Last,
    /// The game ended before it.
    Foreign,
}

/// What a draft comes to.
pub struct Finished {
    pub entries: Vec<Entry>,
    /// Lines that it took, and that turned out not to be its own.
    pub unused: Vec<Line>,
    /// Whether it was a game, which prose may follow, and not just a position in a list.
    pub is_game: bool,
}

pub trait Draft {
    fn offer(&mut self, line: &Line) -> Fit;

    /// The answer that someone who converses is waiting for, as soon as the lines so far decide it.
    fn early(&mut self, _ranks: Option<Ranks>) -> Option<Entry> {
        None
    }

    fn finish(self: Box<Self>, ranks: Option<Ranks>) -> Finished;
}
