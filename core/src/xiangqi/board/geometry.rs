//! The empty board: where pieces may stand, how they step, and what lies between two squares.

use super::{Color, Kind, Piece, Square, Squares};

/// Whether a Red piece can ever stand on this square.
const fn red_may_stand(kind: Kind, square: Square) -> bool {
    let file = square.file();
    let rank = square.rank();
    let palace = rank <= 2 && file >= 3 && file <= 5;
    match kind {
        Kind::King => palace,
        Kind::Advisor => palace && (file + rank) % 2 == 1,
        Kind::Elephant => rank <= 4 && rank.is_multiple_of(2) && (file + rank) % 4 == 2,
        Kind::Pawn => rank >= 5 || (rank >= 3 && file.is_multiple_of(2)),
        _ => true,
    }
}

/// The square as its owner sees it, with its own back rank as rank 0.
#[inline]
pub const fn relative(color: Color, square: Square) -> Square {
    match color {
        Color::Red => square,
        Color::Black => square.flipped(),
    }
}

pub static DOMAINS: [[Squares; 7]; 2] = {
    let mut domains = [[Squares::EMPTY; 7]; 2];
    let mut i = 0;
    while i < 2 * 7 * 90 {
        let color = i / 630;
        let kind = i / 90 % 7;
        let square = Square((i % 90) as u8);
        if red_may_stand(Kind::ALL[kind], relative(Color::ALL[color], square)) {
            domains[color][kind].0 |= 1 << square.0;
        }
        i += 1;
    }
    domains
};

impl Piece {
    /// The squares that this piece can ever stand on.
    #[inline]
    pub const fn domain(self) -> Squares {
        DOMAINS[self.color as usize][self.kind as usize]
    }
}

/// A side's own half of the board.
#[inline]
pub const fn home(color: Color) -> Squares {
    const RED: u128 = (1 << 45) - 1;
    match color {
        Color::Red => Squares(RED),
        Color::Black => Squares(RED << 45),
    }
}

/// The home squares on the files where `pawns` still stand at home, other than theirs.
/// No further pawn of that side can be there.
#[inline]
pub fn doubled_squares(color: Color, pawns: Squares) -> Squares {
    let start = home(color) & Piece::new(color, Kind::Pawn).domain();
    let at_home = (pawns & start).0;
    Squares(at_home << 9 | at_home >> 9) & start
}

/// One step of a piece that does not slide.
#[derive(Clone, Copy)]
pub struct Step {
    /// The step's other end.
    pub square: Square,
    /// The horse's leg or the elephant's eye. Other pieces have none: it repeats `square`.
    pub via: Square,
}

#[derive(Clone, Copy)]
struct Steps<const N: usize> {
    len: u8,
    list: [Step; N],
}

const ORTHOGONAL: &[(i8, i8)] = &[(0, -1), (-1, 0), (1, 0), (0, 1)];
const DIAGONAL: &[(i8, i8)] = &[(-1, -1), (1, -1), (-1, 1), (1, 1)];
const ELEPHANT: &[(i8, i8)] = &[(-2, -2), (2, -2), (-2, 2), (2, 2)];
const HORSE: &[(i8, i8)] =
    &[(-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2)];

/// Whether the piece may take this step of its pattern on an empty board.
const fn may_step(piece: Piece, from: Square, to: Square) -> bool {
    let start = relative(piece.color, from).rank();
    let end = relative(piece.color, to).rank();
    let pawn_may = end > start || (end == start && start >= 5);
    piece.domain().contains(from)
        && piece.domain().contains(to)
        && (pawn_may || !matches!(piece.kind, Kind::Pawn))
}

/// The steps from each square, or with `backward` those that end on it, for the given colours.
const fn table<const N: usize>(kind: Kind, colors: &[Color], backward: bool) -> [Steps<N>; 90] {
    let pattern = match kind {
        Kind::Advisor => DIAGONAL,
        Kind::Elephant => ELEPHANT,
        Kind::Horse => HORSE,
        _ => ORTHOGONAL,
    };
    let none = Step { square: Square(0), via: Square(0) };
    let mut table = [Steps { len: 0, list: [none; N] }; 90];
    let mut i = 0;
    while i < colors.len() * 90 * pattern.len() {
        let (files, ranks) = pattern[i % pattern.len()];
        let here = Square((i / pattern.len() % 90) as u8);
        let piece = Piece::new(colors[i / pattern.len() / 90], kind);
        i += 1;
        let Some(square) = here.offset(files, ranks) else { continue };
        // The leg lies beside the square that the horse leaves, whichever end we look from.
        let (from, to, sign) = if backward { (square, here, -2) } else { (here, square, 2) };
        if may_step(piece, from, to) {
            let via = match (kind, from.offset(files / sign, ranks / sign)) {
                (Kind::Horse | Kind::Elephant, Some(via)) => via,
                _ => square,
            };
            let steps = &mut table[here.index()];
            steps.list[steps.len as usize] = Step { square, via };
            steps.len += 1;
        }
    }
    table
}

static DEFENDER_STEPS: [[Steps<4>; 90]; 3] = [
    table(Kind::King, &Color::ALL, false),
    table(Kind::Advisor, &Color::ALL, false),
    table(Kind::Elephant, &Color::ALL, false),
];
static HORSE_STEPS: [[Steps<8>; 90]; 2] =
    [table(Kind::Horse, &[Color::Red], false), table(Kind::Horse, &[Color::Red], true)];
static PAWN_STEPS: [[[Steps<3>; 90]; 2]; 2] = [
    [table(Kind::Pawn, &[Color::Red], false), table(Kind::Pawn, &[Color::Red], true)],
    [table(Kind::Pawn, &[Color::Black], false), table(Kind::Pawn, &[Color::Black], true)],
];

/// Which way in time a move is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// To the squares that a piece can go to.
    Forward,
    /// To the squares that it can have come from.
    Backward,
}

/// The steps of a piece on `square`. Rooks and cannons have none.
#[inline(always)]
pub fn steps(piece: Piece, square: Square, way: Way) -> &'static [Step] {
    #[inline(always)]
    fn used<const N: usize>(steps: &Steps<N>) -> &[Step] {
        &steps.list[..usize::from(steps.len).min(N)]
    }
    match piece.kind {
        Kind::Rook | Kind::Cannon => &[],
        Kind::Horse => used(&HORSE_STEPS[way as usize][square.index()]),
        Kind::Pawn => used(&PAWN_STEPS[piece.color as usize][way as usize][square.index()]),
        kind => used(&DEFENDER_STEPS[kind as usize][square.index()]),
    }
}

/// The four lines from a square: the change in number for each step, and the steps to the edge.
#[inline(always)]
pub const fn rays(square: Square) -> [(i8, u8); 4] {
    let file = square.file();
    let rank = square.rank();
    [(-9, rank), (-1, file), (1, 8 - file), (9, 9 - rank)]
}

static FILES_AND_RANKS: [Squares; 19] = {
    let mut lines = [Squares::EMPTY; 19];
    let mut i = 0;
    while i < 19 {
        lines[i].0 = if i < 9 { Squares::FILE_A << i } else { 0x1ff << (9 * (i - 9)) };
        i += 1;
    }
    lines
};

#[inline]
pub fn file_of(square: Square) -> Squares {
    FILES_AND_RANKS[usize::from(square.file())]
}

#[inline]
pub fn rank_of(square: Square) -> Squares {
    FILES_AND_RANKS[9 + usize::from(square.rank())]
}

/// The rank or file that two different squares share; empty if there is none.
#[inline]
pub fn line(a: Square, b: Square) -> Squares {
    if a.rank() == b.rank() {
        rank_of(a)
    } else if a.file() == b.file() {
        file_of(a)
    } else {
        Squares::EMPTY
    }
}

/// The squares strictly between two different squares of one line; empty if they share none.
#[inline]
pub fn between(a: Square, b: Square) -> Squares {
    let low = Squares::of(a.min(b)).0;
    let high = Squares::of(a.max(b)).0;
    line(a, b) & Squares(high.wrapping_sub(2 * low))
}

/// The empty squares on which a rook or a cannon on `from` would attack a piece.
#[inline(always)]
pub fn slides(kind: Kind, from: Square, occupied: Squares) -> Squares {
    // The squares up to the nearest piece above, and from the nearest below.
    let through_next = |ray: u128| (ray & occupied.0) ^ (ray & occupied.0).wrapping_sub(1);
    let from_next = |ray: u128| !((u128::MAX >> 1) >> ((ray & occupied.0) | 1).leading_zeros());
    let bit = Squares::of(from).0;
    let mut squares = 0;
    for line in [rank_of(from).0, file_of(from).0] {
        let mut up = line & !(2 * bit - 1);
        let mut down = line & (bit - 1);
        if kind == Kind::Cannon {
            up &= !through_next(up);
            down &= !from_next(down);
        }
        squares |= up & through_next(up) | down & from_next(down);
    }
    Squares(squares).without(occupied)
}

/// The empty squares that a piece on `square` attacks, or going backward, from which it would
/// attack `square`.
#[inline(always)]
pub fn reach(piece: Piece, square: Square, way: Way, occupied: Squares) -> Squares {
    if let Kind::Rook | Kind::Cannon = piece.kind {
        return slides(piece.kind, square, occupied);
    }
    let free = steps(piece, square, way).iter().filter(|step| !occupied.contains(step.via));
    free.map(|step| step.square).collect::<Squares>().without(occupied)
}

/// The squares whose occupation can decide whether a king is attacked: its rank, its file and
/// the legs of horses.
#[inline]
pub fn king_approaches(king: Square) -> Squares {
    file_of(king) | rank_of(king) | legs_to(king)
}

/// The legs of the horses that attack a square, and at the board's edge some squares more.
#[inline]
pub fn legs_to(target: Square) -> Squares {
    let bit = Squares::of(target).0;
    Squares::from_bits(bit << 8 | bit << 10 | bit >> 8 | bit >> 10)
}

/// Whether a piece on `from` attacks `to`, whatever stands there. Facing kings are not covered.
#[inline]
pub fn attacks(piece: Piece, from: Square, to: Square, occupied: Squares) -> bool {
    match piece.kind {
        Kind::Rook | Kind::Cannon => {
            let screens = u32::from(piece.kind == Kind::Cannon);
            !line(from, to).is_empty() && (between(from, to) & occupied).len() == screens
        }
        _ => steps(piece, from, Way::Forward)
            .iter()
            .any(|step| step.square == to && (step.via == to || !occupied.contains(step.via))),
    }
}
