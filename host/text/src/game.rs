//! A position with the moves that led to it.

use canju_core::xiangqi::{Move, MoveError, Position, Repetition};

/// A starting position and legal moves from it: what the repetition rule needs to know.
///
/// ```
/// use canju::{Color, notation::parse_game};
///
/// let game = parse_game("4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w moves i8i9 e9e8 i9i8 e8e9")?;
/// assert_eq!(game.repetition().and_then(|cycle| cycle.winner()), Some(Color::Black));
/// # Ok::<(), canju::notation::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    /// The plies since the last capture, at the start.
    first_clock: u32,
    clock: u32,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { start, moves: Vec::new(), position: start, first_clock: 0, clock: 0 }
    }

    /// Sets how many plies had passed without a capture at the start, as a FEN's first number does.
    #[must_use]
    pub fn with_clock(self, plies: u32) -> Self {
        let quiet = self.positions().zip(&self.moves).all(|(at, &mv)| !at.is_capture(mv));
        let clock = if quiet { plies.saturating_add(self.moves.len() as u32) } else { self.clock };
        Self { first_clock: plies, clock, ..self }
    }

    /// The plies since the last capture, which a move limit counts.
    ///
    /// ```
    /// let game = canju::notation::parse_game("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w - - 37 60 moves f7d6")?;
    /// assert_eq!(game.clock(), 38);
    /// # Ok::<(), canju::notation::ParseError>(())
    /// ```
    pub fn clock(&self) -> u32 {
        self.clock
    }

    /// The [`clock`](Self::clock) before the first move.
    pub fn first_clock(&self) -> u32 {
        self.first_clock
    }

    /// Whether it is a position alone: at clock 0, with no moves.
    pub fn is_bare(&self) -> bool {
        self.clock == 0 && self.moves.is_empty()
    }

    /// Adds a move, if it is legal.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        let next = self.position.play(mv).ok_or(MoveError::Illegal)?;
        self.clock = self.position.clock_after(mv, self.clock);
        self.position = next;
        self.moves.push(mv);
        Ok(())
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The game without its last move, and that move.
    pub fn before_last_move(&self) -> Option<(Self, Move)> {
        let (&last, earlier) = self.moves.split_last()?;
        let mut game = Self::new(self.start).with_clock(self.first_clock);
        earlier.iter().try_for_each(|&mv| game.play(mv)).ok()?;
        Some((game, last))
    }

    /// The starting position, then the position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start), move |position| {
            Some(position.after(*moves.next()?))
        })
    }

    /// The verdict on the moves since the last position previously occurred; `None` if it is new.
    pub fn repetition(&self) -> Option<Repetition> {
        self.repetition_after(&[])
    }

    /// What [`repetition`](Self::repetition) would be after these further legal moves.
    pub fn repetition_after(&self, further: &[Move]) -> Option<Repetition> {
        Repetition::find(&self.start, self.moves.iter().chain(further).copied())
    }
}
