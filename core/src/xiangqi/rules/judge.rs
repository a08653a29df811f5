//! The verdict on a repetition in a game, by the same threats and chases as the tables.

use core::cmp::Ordering;

use crate::xiangqi::{Color, Move, Piece, Position, Rulebook, Square, Squares};

/// What a side does wrong throughout a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foul {
    /// Every one of its moves checks.
    Check,
    /// Every one of its moves chases this piece, and every reply answers the chase. The square
    /// is the piece's in the repeated position.
    Chase(Piece, Square),
}

fn weight(foul: Option<Foul>) -> u8 {
    match foul {
        Some(Foul::Check) => 2,
        Some(Foul::Chase(..)) => 1,
        None => 0,
    }
}

/// The moves since a game's last position previously occurred, judged as if they went on for ever.
///
/// ```
/// use canju_core::xiangqi::{Color, Foul, Move, Position, Repetition};
///
/// let start: Position = "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w".parse()?;
/// let moves = ["i8i9", "e9e8", "i9i8", "e8e9"].map(|mv| Move::from_iccs(mv).unwrap());
/// let repetition = Repetition::find(&start, moves).unwrap();
/// assert_eq!(repetition.foul(Color::Red), Some(Foul::Check));
/// assert_eq!(repetition.winner(), Some(Color::Black));
/// # Ok::<(), canju_core::xiangqi::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    plies: usize,
    occurrences: usize,
    fouls: [Option<Foul>; 2],
}

impl Repetition {
    /// Judges the position that legal `moves` lead to from `start`, by `axf-1`; `None` if it is new.
    pub fn find<I>(start: &Position, moves: I) -> Option<Self>
    where
        I: IntoIterator<Item = Move, IntoIter: Clone>,
    {
        Self::find_under(start, moves, Rulebook::Axf1)
    }

    /// As [`find`](Self::find), by any rule book. The WXF's cycle starts at the position's first
    /// occurrence.
    pub fn find_under<I>(start: &Position, moves: I, book: Rulebook) -> Option<Self>
    where
        I: IntoIterator<Item = Move, IntoIter: Clone>,
    {
        let moves = moves.into_iter();
        let last = moves.clone().fold(*start, |position, mv| position.after(mv));
        let (cycle_start, occurrences) = look_back(start, moves.clone(), &last, book);
        let cycle = Cycle { position: last, moves: moves.skip(cycle_start?), book };
        let fouls = Color::ALL.map(|color| cycle.foul(color));
        Some(Self { plies: cycle.moves.count(), occurrences, fouls })
    }

    /// The length of the cycle.
    pub fn plies(&self) -> usize {
        self.plies
    }

    /// How often the position has occurred, this time included: at least 2.
    pub fn occurrences(&self) -> usize {
        self.occurrences
    }

    /// A side's heaviest foul.
    pub fn foul(&self, color: Color) -> Option<Foul> {
        self.fouls[color as usize]
    }

    /// The side with the lighter foul. `None` is a draw.
    pub fn winner(&self) -> Option<Color> {
        match weight(self.foul(Color::Red)).cmp(&weight(self.foul(Color::Black))) {
            Ordering::Less => Some(Color::Red),
            Ordering::Equal => None,
            Ordering::Greater => Some(Color::Black),
        }
    }
}

/// The ply at which the cycle to the `last` position starts, and how often that has occurred. This
/// and the tests for fouls are kept apart, so that a device's stack holds one's positions at a time.
#[inline(never)]
fn look_back(
    start: &Position,
    moves: impl Iterator<Item = Move>,
    last: &Position,
    book: Rulebook,
) -> (Option<usize>, usize) {
    let mut cycle_start = None;
    let mut occurrences = 1;
    for (ply, (position, _)) in replay(*start, moves).enumerate() {
        if position == *last {
            cycle_start = cycle_start.filter(|_| book == Rulebook::Wxf).or(Some(ply));
            occurrences += 1;
        }
    }
    (cycle_start, occurrences)
}

/// Each move with the position that it is played in.
fn replay(
    start: Position,
    moves: impl Iterator<Item = Move>,
) -> impl Iterator<Item = (Position, Move)> {
    moves.scan(start, |position, mv| Some((core::mem::replace(position, position.after(mv)), mv)))
}

/// Moves that lead from a position back to it, so that none is a capture.
struct Cycle<I> {
    position: Position,
    moves: I,
    book: Rulebook,
}

/// Which moves count as chasing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chasing {
    AnyThreat,
    NewAttack,
}

impl<I: Iterator<Item = Move> + Clone> Cycle<I> {
    fn foul(&self, color: Color) -> Option<Foul> {
        if self.checks_with_every_move(color) {
            return Some(Foul::Check);
        }
        // For the WXF, parries that happen to leave a piece unprotected are no chase.
        let is_parrying = self.book == Rulebook::Wxf && self.attacks_with_every_move(!color);
        self.chase(color, if is_parrying { Chasing::NewAttack } else { Chasing::AnyThreat })
    }

    fn moves_of(&self, color: Color) -> impl Iterator<Item = (Position, Move)> {
        replay(self.position, self.moves.clone()).filter(move |(at, _)| at.turn() == color)
    }

    #[inline(never)]
    fn checks_with_every_move(&self, color: Color) -> bool {
        self.moves_of(color).all(|(position, mv)| position.after(mv).in_check())
    }

    /// Whether each of a side's moves chases some piece by a new attack.
    #[inline(never)]
    fn attacks_with_every_move(&self, color: Color) -> bool {
        self.moves_of(color).all(|(position, mv)| {
            let mut chased = position.chased_under(mv, position.side(!color), self.book);
            chased.any(|target| position.attacks_anew(mv, target, self.book))
        })
    }

    #[inline(never)]
    fn chase(&self, color: Color, chasing: Chasing) -> Option<Foul> {
        let mut targets = self.position.pieces_on(self.position.side(!color));
        let (square, piece) =
            targets.find(|&(square, _)| self.chases_for_ever(color, square, chasing))?;
        Some(Foul::Chase(piece, square))
    }

    /// Two like pieces can change places in one lap, so the chase is followed until its own
    /// piece is back on its square.
    fn chases_for_ever(&self, chaser: Color, first: Square, chasing: Chasing) -> bool {
        let book = self.book;
        let mut target = first;
        for _lap in 0..Square::COUNT {
            for (position, mv) in replay(self.position, self.moves.clone()) {
                let kept_up = if position.turn() == chaser {
                    !position.chased_under(mv, Squares::of(target), book).is_empty()
                        && (chasing == Chasing::AnyThreat
                            || position.attacks_anew(mv, target, book))
                } else {
                    position.answers_under(mv, target, book)
                };
                if !kept_up {
                    return false;
                }
                target = mv.follow(target);
            }
            if target == first {
                return true;
            }
        }
        false
    }
}
