//! What one place of a library holds.

use canju_text::language::{Words, words};
use canju_text::notation::ParseError;
use canju_text::notation::text::quote;
use canju_text::record::Record;

use crate::entry::{Entry, Sort};

pub enum Found {
    Game(Record),
    /// An empty board with no moves, which is how editors divide a book into chapters.
    Heading {
        title: String,
        remark: String,
    },
}

fn heading(title: &str, remark: &str) -> Words {
    let texts = [title, remark].map(str::trim).into_iter().filter(|text| !text.is_empty());
    let texts: String = texts.map(|text| format!(" {}", quote(text))).collect();
    words!(
        "an empty board with no moves is taken for a heading{texts}",
        "空棋盘且没有着法，已当作章节标题{texts}"
    )
}

pub fn entry(found: Result<Found, ParseError>) -> Entry {
    match found {
        Ok(Found::Game(record)) => Entry::new(None, Ok(record)),
        Ok(Found::Heading { title, remark }) => {
            Entry::note(None, heading(&title, &remark)).of_sort(Sort::Heading)
        }
        Err(error) => Entry::new(None, Err(error)),
    }
}
