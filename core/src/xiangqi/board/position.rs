//! Legal positions.

use core::fmt;

use super::{Color, Kind, Material, MaterialError, Move, Piece, Square, Squares, geometry};

/// A legal position: the pieces and the side to move. It parses from and prints as FEN.
///
/// ```
/// use canju_core::xiangqi::Position;
///
/// let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
/// assert_eq!(position.material().to_string(), "KNKB");
/// assert_eq!(position.moves().len(), 11);
/// # Ok::<(), canju_core::xiangqi::FenError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    colors: [Squares; 2],
    /// 0 for an empty square, otherwise an index into `PIECES`.
    board: [u8; Square::COUNT],
    kings: [Square; 2],
    material: Material,
    turn: Color,
}

const fn code(piece: Piece) -> u8 {
    1 + piece.color as u8 * 8 + piece.kind as u8
}

static PIECES: [Option<Piece>; 16] = {
    let mut pieces = [None; 16];
    let mut i = 0;
    while i < 14 {
        let piece = Piece::new(Color::ALL[i / 7], Kind::ALL[i % 7]);
        pieces[code(piece) as usize] = Some(piece);
        i += 1;
    }
    pieces
};

/// Why some pieces do not make a legal position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    /// Two pieces were put on this square.
    SharedSquare(Square),
    /// This piece can never reach this square.
    Unreachable(Piece, Square),
    /// The piece on this square is one more of its kind than a side starts with.
    TooMany(Piece, Square),
    /// This side has no king.
    NoKing(Color),
    /// Two pawns of this side stand on one file before the river.
    DoubledPawns(Color, Square, Square),
    /// The Red and the Black king, on these squares, face each other on an open file.
    FacingKings(Square, Square),
    /// This piece, on the first square, could take the king on the second.
    WaitingSideInCheck(Piece, Square, Square),
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::SharedSquare(square) => write!(f, "two pieces stand on {square}"),
            Self::Unreachable(piece, square) => {
                write!(f, "the {piece} on {square} stands where it can never go")
            }
            Self::TooMany(piece, square) => {
                let limit = piece.kind.limit();
                write!(f, "the {piece} on {square} is one too many: a side has at most {limit}")
            }
            Self::NoKing(color) => MaterialError::NoKing(color).fmt(f),
            Self::DoubledPawns(color, a, b) => write!(
                f,
                "the {color} pawns on {a} and {b} share a file before the river, which cannot arise"
            ),
            Self::FacingKings(red, black) => write!(
                f,
                "the Red king on {red} and the Black king on {black} face each other on an open file"
            ),
            Self::WaitingSideInCheck(piece, from, king) => write!(
                f,
                "the {} king on {king} is in check from the {piece} on {from}, but it is {}'s turn",
                !piece.color, piece.color
            ),
        }
    }
}

impl core::error::Error for PositionError {}

impl Position {
    /// Sets up a position and checks that it is legal.
    pub fn new(
        pieces: impl IntoIterator<Item = (Square, Piece)>,
        turn: Color,
    ) -> Result<Self, PositionError> {
        let mut position = Self::empty(turn);
        let mut counts = [[0; 7]; 2];
        let mut pawns = [Squares::EMPTY; 2];
        for (square, piece) in pieces {
            let count = &mut counts[piece.color as usize][piece.kind as usize];
            *count += 1;
            if position.occupied().contains(square) {
                return Err(PositionError::SharedSquare(square));
            } else if !piece.domain().contains(square) {
                return Err(PositionError::Unreachable(piece, square));
            } else if *count > piece.kind.limit() {
                return Err(PositionError::TooMany(piece, square));
            } else if piece.kind == Kind::Pawn {
                pawns[piece.color as usize] |= Squares::of(square);
            }
            position.put(square, piece);
        }
        for color in Color::ALL {
            if counts[color as usize][Kind::King as usize] == 0 {
                return Err(PositionError::NoKing(color));
            }
            let pawns = pawns[color as usize];
            if let Some(low) = (geometry::doubled_squares(color, pawns) & pawns).first() {
                return Err(PositionError::DoubledPawns(color, low, Square(low.0 + 9)));
            }
        }
        let checker = position.checkers(!turn).first();
        match checker.and_then(|from| Some((from, position.piece_at(from)?))) {
            None => Ok(position),
            Some((_, piece)) if piece.kind == Kind::King => {
                Err(PositionError::FacingKings(position.kings[0], position.kings[1]))
            }
            Some((from, piece)) => {
                Err(PositionError::WaitingSideInCheck(piece, from, position.king(!turn)))
            }
        }
    }

    /// The position that a whole game starts from.
    pub fn opening() -> Self {
        let fen = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
        fen.parse().expect("the opening position is legal")
    }

    pub(crate) const fn empty(turn: Color) -> Self {
        Self {
            colors: [Squares::EMPTY; 2],
            board: [0; Square::COUNT],
            kings: [Square(0); 2],
            material: Material::NOTHING,
            turn,
        }
    }

    /// Puts a piece on an empty square.
    #[inline]
    pub(crate) fn put(&mut self, square: Square, piece: Piece) {
        self.board[square.index()] = code(piece);
        self.material = self.material.with(piece);
        self.colors[piece.color as usize] |= Squares::of(square);
        if piece.kind == Kind::King {
            self.kings[piece.color as usize] = square;
        }
    }

    #[inline]
    fn take(&mut self, square: Square) -> Option<Piece> {
        let piece = self.piece_at(square)?;
        self.board[square.index()] = 0;
        self.material = self.material.less(piece);
        self.colors[piece.color as usize].0 &= !Squares::of(square).0;
        Some(piece)
    }

    /// The side to move.
    #[inline]
    pub const fn turn(&self) -> Color {
        self.turn
    }

    /// The piece on a square.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        PIECES[usize::from(self.board[square.index()] & 15)]
    }

    /// Every piece, by ascending square.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.pieces_on(self.occupied())
    }

    #[inline]
    pub(crate) fn pieces_on(&self, squares: Squares) -> impl Iterator<Item = (Square, Piece)> + '_ {
        squares.filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The squares of one side's pieces.
    #[inline]
    pub const fn side(&self, color: Color) -> Squares {
        self.colors[color as usize]
    }

    /// The squares of all pieces.
    #[inline]
    pub fn occupied(&self) -> Squares {
        self.colors[0] | self.colors[1]
    }

    /// The square of a side's king.
    #[inline]
    pub const fn king(&self, color: Color) -> Square {
        self.kings[color as usize]
    }

    /// What is on the board.
    #[inline]
    pub const fn material(&self) -> Material {
        self.material
    }

    /// The pieces that attack a side's king, the facing king among them.
    #[inline]
    pub(crate) fn checkers(&self, color: Color) -> Squares {
        let king = self.king(color);
        let occupied = self.occupied();
        let checks = |&(from, piece): &(Square, Piece)| match piece.kind {
            Kind::Advisor | Kind::Elephant => false,
            Kind::King => geometry::attacks(Piece::new(!color, Kind::Rook), from, king, occupied),
            _ => geometry::attacks(piece, from, king, occupied),
        };
        self.pieces_on(self.side(!color)).filter(checks).map(|(from, _)| from).collect()
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn in_check(&self) -> bool {
        !self.checkers(self.turn).is_empty()
    }

    /// The position after a move from [`moves`](Self::moves). It does not check the move: any
    /// other gives a meaningless position.
    #[inline]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.take(mv.to);
        if let Some(piece) = next.take(mv.from) {
            next.put(mv.to, piece);
        }
        next.turn = !self.turn;
        next
    }

    /// The position before a move from [`unmoves`](Self::unmoves) that took `captured`. It does
    /// not check the move.
    #[inline]
    #[must_use]
    pub fn before(&self, mv: Move, captured: Option<Kind>) -> Self {
        let mut earlier = self.after(Move { from: mv.to, to: mv.from });
        if let Some(kind) = captured {
            earlier.put(mv.to, Piece::new(self.turn, kind));
        }
        earlier
    }

    /// The same pieces with the other side to move. It is legal unless this side is in check.
    #[inline]
    pub(crate) fn passed(&self) -> Self {
        Self { turn: !self.turn, ..*self }
    }

    /// The position across the middle file. It has the same value.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut image = Self::empty(self.turn);
        self.pieces().for_each(|(square, piece)| image.put(square.mirrored(), piece));
        image
    }

    /// The position with the colours and the turn exchanged. It has the same value.
    #[must_use]
    pub fn swapped(&self) -> Self {
        let mut image = Self::empty(!self.turn);
        self.pieces().for_each(|(square, piece)| image.put(square.flipped(), piece.swapped()));
        image
    }
}
