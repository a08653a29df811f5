//! The game, and the sensors that follow it. None of this reads the pack.

use core::ffi::{c_char, c_int};
use core::ptr::NonNull;

use canju_core::xiangqi::follow::{Game, Reading, Sensors};
use canju_core::xiangqi::{Color, Move, Position, Square, Squares, Status};

use crate::device::{CanjuDevice, print, square, text, with};
use crate::failure::{CANJU_OK, Failure};
use crate::probe::ends;

/// Red.
pub const CANJU_RED: c_int = 0;
/// Black.
pub const CANJU_BLACK: c_int = 1;
/// Neither side: the game goes on, or is drawn.
pub const CANJU_NOBODY: c_int = 2;

/// The game goes on.
pub const CANJU_PLAYING: c_int = 0;
/// It goes on, and the side to move is in check. With any higher status it is over.
pub const CANJU_CHECK: c_int = 1;
/// It has been won by checkmate.
pub const CANJU_CHECKMATE: c_int = 2;
/// It has been won by stalemate.
pub const CANJU_STALEMATE: c_int = 3;
/// The position has occurred three times. A side that checks or chases for ever has lost.
pub const CANJU_REPETITION: c_int = 4;
/// It is drawn by the move limit.
pub const CANJU_MOVE_LIMIT: c_int = 5;
/// It is drawn, since neither side has a rook, a horse, a cannon or a pawn.
pub const CANJU_NO_ATTACKERS: c_int = 6;

/// A move may be under way. The reading's squares are those whose pieces are in hand.
pub const CANJU_PENDING: c_int = 0;
/// No move explains the board, or two do. The reading's squares must be put right.
pub const CANJU_ILLEGAL: c_int = 1;
/// The reading's move has been played.
pub const CANJU_MOVED: c_int = 2;
/// The piece that moved last has gone on, and the reading's move has been played in place of the last.
pub const CANJU_REPLACED: c_int = 3;
/// The reading's move has been taken back.
pub const CANJU_TAKEN_BACK: c_int = 4;

/// A set of squares.
#[repr(C)]
pub struct CanjuSquares {
    /// For each rank, bit `n` stands for file `n`.
    pub ranks: [u16; 10],
}

impl From<Squares> for CanjuSquares {
    fn from(squares: Squares) -> Self {
        let mut ranks = [0; 10];
        squares.for_each(|square| ranks[usize::from(square.rank())] |= 1 << square.file());
        Self { ranks }
    }
}

/// What goes with an event's outcome.
#[repr(C)]
pub struct CanjuReading {
    /// The square that the move's piece leaves, or `CANJU_NO_SQUARE` if there is no move.
    pub from: u8,
    /// The square that it reaches.
    pub to: u8,
    /// The squares, of which there are none if there is a move.
    pub squares: CanjuSquares,
}

/// How the game stands, beside its status.
#[repr(C)]
pub struct CanjuStanding {
    /// The side to move: `CANJU_RED` or `CANJU_BLACK`.
    pub turn: c_int,
    /// The side that has won, or `CANJU_NOBODY`.
    pub winner: c_int,
    /// The plies since the last capture.
    pub clock: u32,
}

/// Changes the game. The sensors then start from its position.
fn change(
    device: Option<&mut CanjuDevice>,
    work: impl FnOnce(&mut Game) -> Result<(), Failure>,
) -> c_int {
    with(device, |device| {
        work(&mut device.game)?;
        device.sensors = Sensors::new(&device.game);
        Ok(CANJU_OK)
    })
}

/// Starts a game at the opening position.
///
/// After this and the next three calls, the board is taken to show the game's position.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_new_game(device: Option<&mut CanjuDevice>) -> c_int {
    change(device, |game| {
        game.restart(&Position::opening(), 0);
        Ok(())
    })
}

/// Starts a game from a FEN, with its clock if it has one. An error leaves the game as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_set_fen(
    device: Option<&mut CanjuDevice>,
    fen: *const c_char,
) -> c_int {
    change(device, |game| {
        // SAFETY: it is null or a C string, by the device's contract.
        let fen = unsafe { text(fen) }?;
        game.restart(&fen.parse().map_err(Failure::Fen)?, Position::clock_in(fen));
        Ok(())
    })
}

/// Plays a legal move.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_play(device: Option<&mut CanjuDevice>, from: u8, to: u8) -> c_int {
    change(device, |game| {
        let mv = Move { from: square(from)?, to: square(to)? };
        if game.play(mv) { Ok(()) } else { Err(Failure::Illegal(mv)) }
    })
}

/// Takes back a move. The last 256 are remembered.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_undo(device: Option<&mut CanjuDevice>) -> c_int {
    change(device, |game| game.undo().map(drop).ok_or(Failure::NothingToUndo))
}

/// Writes the game's position as a FEN, to `CANJU_TEXT_SIZE` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_fen(
    device: Option<&mut CanjuDevice>,
    into: *mut c_char,
) -> c_int {
    // SAFETY: by this function's contract.
    with(device, |device| unsafe { print(device.game.position(), into) })
}

/// Fills in where the piece on a square may go, and returns the number of those squares.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_targets(
    device: Option<&mut CanjuDevice>,
    from: u8,
    targets: *mut CanjuSquares,
) -> c_int {
    with(device, |device| {
        let into = NonNull::new(targets).ok_or(Failure::NULL)?;
        let targets = device.game.targets(square(from)?);
        // SAFETY: it points to a `CanjuSquares`, by the device's contract.
        unsafe { into.write(targets.into()) };
        Ok(targets.len() as c_int)
    })
}

/// Fills in `standing` and returns the status, from `CANJU_PLAYING` to `CANJU_NO_ATTACKERS`.
///
/// `limit` is the number of plies without a capture that draws a game, usually 120; or 0 for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_status(
    device: Option<&mut CanjuDevice>,
    limit: u32,
    standing: *mut CanjuStanding,
) -> c_int {
    with(device, |CanjuDevice { game, .. }| {
        let into = NonNull::new(standing).ok_or(Failure::NULL)?;
        let status = game.status((limit > 0).then_some(limit));
        let side = |color| if color == Color::Red { CANJU_RED } else { CANJU_BLACK };
        let winner = status.winner().map_or(CANJU_NOBODY, side);
        // SAFETY: it points to a `CanjuStanding`, by the device's contract.
        unsafe {
            into.write(CanjuStanding {
                turn: side(game.position().turn()),
                winner,
                clock: game.clock(),
            })
        };
        Ok(match status {
            Status::Check => CANJU_CHECK,
            Status::Checkmate(_) => CANJU_CHECKMATE,
            Status::Stalemate(_) => CANJU_STALEMATE,
            Status::Repetition(_) => CANJU_REPETITION,
            Status::MoveLimit => CANJU_MOVE_LIMIT,
            Status::NoAttackers => CANJU_NO_ATTACKERS,
            _ => CANJU_PLAYING,
        })
    })
}

/// Tells the sensors that a square has been filled (1) or emptied (0), once its switch has settled.
///
/// Fills in `reading`, and returns what the event amounts to, from `CANJU_PENDING` to `CANJU_TAKEN_BACK`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_sense(
    device: Option<&mut CanjuDevice>,
    at: u8,
    is_filled: c_int,
    reading: *mut CanjuReading,
) -> c_int {
    with(device, |CanjuDevice { game, sensors, .. }| {
        let into = NonNull::new(reading).ok_or(Failure::NULL)?;
        let at: Square = square(at)?;
        let (code, mv, squares) =
            match if is_filled != 0 { sensors.place(game, at) } else { sensors.lift(game, at) } {
                Reading::Moved(mv) => (CANJU_MOVED, Some(mv), Squares::EMPTY),
                Reading::Replaced(mv, _) => (CANJU_REPLACED, Some(mv), Squares::EMPTY),
                Reading::TakenBack(mv) => (CANJU_TAKEN_BACK, Some(mv), Squares::EMPTY),
                Reading::Illegal(squares) => (CANJU_ILLEGAL, None, squares),
                Reading::Pending(squares) => (CANJU_PENDING, None, squares),
                _ => (CANJU_PENDING, None, Squares::EMPTY),
            };
        let [from, to] = ends(mv);
        // SAFETY: it points to a `CanjuReading`, by the device's contract.
        unsafe { into.write(CanjuReading { from, to, squares: squares.into() }) };
        Ok(code)
    })
}
