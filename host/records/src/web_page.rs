//! A saved page, or other markup, that has FENs and none of the formats of games.

use canju_text::language::words;
use canju_text::notation::Ranks;
use canju_text::notation::position::read_game;
use canju_text::record::Record;

use super::entry::{Entries, Entry};
use super::unknown::unknown_format;

fn position(line: &str, number: usize, ranks: Option<Ranks>) -> Option<Entry> {
    // A page is full of addresses that are no positions, but few of them have nine slashes.
    let has_board = line.split(['"', '<', '>', ' ']).any(|word| word.matches('/').count() == 9);
    let game = read_game(line, ranks, None);
    (game.is_ok() || has_board)
        .then(|| Entry::new(Some(number), game.map(|game| Record::from(&game))))
}

/// The positions of a text that starts on this line of its file.
pub fn read(text: String, first_line: usize, ranks: Option<Ranks>) -> Entries<'static> {
    let (mut at, mut number) = (0, first_line);
    let mut positions = std::iter::from_fn(move || {
        let line = text[at..].split_inclusive('\n').next()?;
        at += line.len();
        number += 1;
        Some(position(line.trim_end(), number - 1, ranks))
    })
    .flatten()
    .peekable();
    let note = words!(
        "the markup is in no known format: only its FENs are read, and no moves",
        "这种标记格式无法识别：只读取了其中的 FEN，没有读取着法"
    );
    let first = match positions.peek() {
        Some(_) => Entry::note(first_line, note),
        None => Entry::new(Some(first_line), Err(unknown_format())),
    };
    Box::new(std::iter::once(first).chain(positions))
}
