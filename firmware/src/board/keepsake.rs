//! The game's position, in a form that can be left in RAM across a restart.

use core::fmt::Write;

use canju_core::file::page::crc32;
use canju_core::xiangqi::Position;

use crate::session::Session;

const TEXT: usize = 120;

/// A FEN with its clock, under a checksum. Any bytes make a valid one, if a useless one.
#[repr(C)]
pub struct Keepsake {
    text: [u8; TEXT],
    checksum: u32,
}

impl Keepsake {
    /// The keepsake of a session's game, or of none.
    #[inline(never)]
    pub fn of(session: &Session<'_>) -> Self {
        let mut fen = heapless::String::<TEXT>::new();
        if let Some(game) = session.game() {
            // The longest FEN and the highest clock fit.
            let _ = write!(fen, "{} - - {}", game.position(), game.clock());
        }
        let mut text = [b' '; TEXT];
        text[..fen.len()].copy_from_slice(fen.as_bytes());
        Self { text, checksum: crc32(&text) }
    }

    /// Starts the session's game where it was, if this is whole.
    #[inline(never)]
    pub fn restore(&self, session: &mut Session<'_>) {
        if crc32(&self.text) == self.checksum
            && let Ok(fen) = core::str::from_utf8(&self.text)
            && let Ok(position) = fen.parse()
        {
            session.start(&position, Position::clock_in(fen));
        }
    }
}
