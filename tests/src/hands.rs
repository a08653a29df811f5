//! What a board's sensors see while people play a move on it, slips and all.

use canju_core::xiangqi::{Kind, Move, Position, Square, Squares};
use fastrand::Rng;

/// What happens to a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Its piece is taken off.
    Lift(Square),
    /// A piece is put on it.
    Place(Square),
}

use Event::{Lift, Place};

/// A legal move by chance. One in three is a capture, if there is one.
pub fn random_move(position: &Position, rng: &mut Rng) -> Option<Move> {
    let moves = position.moves().to_vec();
    let captures = Vec::from_iter(moves.iter().copied().filter(|&mv| position.is_capture(mv)));
    let takes = rng.u8(..3) == 0 && !captures.is_empty();
    rng.choice(if takes { captures } else { moves })
}

/// The empty squares that a piece crosses if it is slid along its move.
fn way(position: &Position, mv: Move) -> Vec<Square> {
    let files = mv.to.file() as i8 - mv.from.file() as i8;
    let ranks = mv.to.rank() as i8 - mv.from.rank() as i8;
    let at = |files: i8, ranks: i8| {
        let file = mv.from.file().wrapping_add_signed(files);
        Square::new(file, mv.from.rank().wrapping_add_signed(ranks)).unwrap()
    };
    let crossed = match position.piece_at(mv.from).unwrap().kind {
        Kind::Horse | Kind::Elephant => vec![at(files / 2, ranks / 2)],
        _ => (1..files.abs().max(ranks.abs()))
            .map(|n| at(n * files.signum(), n * ranks.signum()))
            .collect(),
    };
    crossed.into_iter().filter(|&square| position.piece_at(square).is_none()).collect()
}

/// A move, carried or slid. Of a capture's two pieces either may be lifted first.
pub fn make(position: &Position, mv: Move, rng: &mut Rng) -> Vec<Event> {
    let mut events = vec![Lift(mv.from)];
    let is_slid = rng.u8(..3) == 0;
    if is_slid {
        events
            .extend(way(position, mv).into_iter().flat_map(|square| [Place(square), Lift(square)]));
    }
    if position.is_capture(mv) {
        // Where the victim could take back a piece that has slid up to it, no board could tell which
        // of the two is meant. People are told to lift that victim first.
        let piece = position.piece_at(mv.from).unwrap().kind;
        let victim = position.piece_at(mv.to).unwrap().kind;
        let may_wait = !is_slid
            || piece == Kind::Horse
            || matches!(victim, Kind::Advisor | Kind::Elephant | Kind::Horse);
        let is_straight = mv.from.file() == mv.to.file() || mv.from.rank() == mv.to.rank();
        let latest = if may_wait && (is_straight || piece == Kind::Horse || !is_slid) {
            events.len()
        } else {
            1
        };
        events.insert(*rng.choice(&[0, 1, latest]).unwrap(), Lift(mv.to));
    }
    events.push(Place(mv.to));
    events
}

/// A move that has been played in `before`, taken back.
pub fn take_back(before: &Position, mv: Move, rng: &mut Rng) -> Vec<Event> {
    let mut events = vec![Lift(mv.to), Place(mv.from)];
    if before.is_capture(mv) {
        events.insert(rng.usize(1..=2), Place(mv.to));
    }
    events
}

/// Something that leaves the board as it was. `last` is the last move, with the position before it.
pub fn slip(position: &Position, last: Option<(Position, Move)>, rng: &mut Rng) -> Vec<Event> {
    let mut pieces = Vec::from_iter(position.occupied());
    rng.shuffle(&mut pieces);
    let own = rng.choice(Vec::from_iter(position.side(position.turn()))).unwrap();
    match (rng.u8(..6), last, random_move(position, rng)) {
        // A move is tried and taken back.
        (0, _, Some(mv)) => [make(position, mv, rng), take_back(position, mv, rng)].concat(),
        // The last move is taken back and played again.
        (1, Some((before, mv)), _) => {
            [take_back(&before, mv, rng), make(&before, mv, rng)].concat()
        }
        // A piece is put anywhere, and then back.
        (2, ..) => {
            let stray =
                rng.choice(Vec::from_iter(Squares::ALL.without(position.occupied()))).unwrap();
            vec![Lift(own), Place(stray), Lift(stray), Place(own)]
        }
        // Pieces are knocked over, and stood up in another order.
        (3 | 4, ..) => {
            pieces.truncate(rng.usize(2..=6));
            let mut events = Vec::from_iter(pieces.iter().copied().map(Lift));
            rng.shuffle(&mut pieces);
            events.extend(pieces.into_iter().map(Place));
            events
        }
        // A piece is put straight.
        _ => vec![Lift(pieces[0]), Place(pieces[0])],
    }
}
