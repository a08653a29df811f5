//! Backgammon matches, as GNU Backgammon and eXtreme Gammon save them: `.mat` and `.sgf`.
//!
//! Each format gives the [`Transcript`] of one game at a time, and replaying that gives its decisions.

mod mat;
mod replay;
mod sgf;
mod transcript;

use std::io::{self, Read};
use std::path::Path;

use canju_text::notation::Lines;
pub use replay::{Choice, Decision, Replay};
pub use transcript::{Fault, Transcript};

use crate::folders::{Listing, list_files_where};
use crate::limits::MOST_BYTES;

/// The files of matches in a folder and in those within it, told by their extensions.
pub fn list_matches(folder: &Path) -> Listing {
    let is_known = |path: &Path| {
        ["mat", "sgf", "txt"]
            .iter()
            .any(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
    };
    list_files_where(folder, is_known)
}

fn text_of(input: impl Read) -> io::Result<String> {
    let mut lines = Lines::new(input)?.longest(MOST_BYTES);
    let mut text = String::new();
    while let Some(piece) = lines.next_piece()? {
        text += &piece;
        if text.len() > MOST_BYTES {
            return Err(io::Error::other(format!(
                "it is over {} MiB: split it up",
                MOST_BYTES >> 20
            )));
        }
    }
    Ok(text)
}

/// Gives `each` the games of a file, in turn, or in a game's place why it cannot be read.
pub fn read_match<E>(
    input: impl Read,
    mut each: impl FnMut(Result<Transcript, Fault>) -> Result<(), E>,
) -> Result<(), E> {
    let text = match text_of(input) {
        Ok(text) => text,
        Err(error) => {
            return each(Err(Fault::new(None, format!("the file cannot be read: {error}"))));
        }
    };
    let text = text.trim_start_matches('\u{feff}');
    let is_sgf =
        text.trim_start().strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'));
    let games: Box<dyn Iterator<Item = _>> =
        if is_sgf { Box::new(sgf::Games::new(text)) } else { Box::new(mat::Games::new(text)) };
    let mut games = games.peekable();
    if games.peek().is_none() {
        return each(Err(Fault::new(
            None,
            "no format was recognised: canju reads matches in .mat and in .sgf",
        )));
    }
    games.try_for_each(each)
}
