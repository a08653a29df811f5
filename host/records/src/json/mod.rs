//! JSON: one object a line, or any nest of lists and objects that has positions in it. It is read a
//! game at a time.

mod events;
mod search;

use canju_text::notation::{ParseError, Ranks};
use events::Events;
use search::Search;

use super::entry::{Entries, Entry};

/// The records of a text that comes in pieces, and starts on `first_line` of its file. `line` is
/// for a text that is all on one, and is one of several such.
pub fn read<'a>(
    pieces: impl Iterator<Item = Result<String, ParseError>> + 'a,
    first_line: usize,
    line: Option<usize>,
    ranks: Option<Ranks>,
) -> Entries<'a> {
    let mut events = Some(Events::new(pieces, first_line));
    let mut search = Search::new(line, ranks);
    Box::new(std::iter::from_fn(move || {
        while search.ready.is_empty() {
            let source = events.as_mut()?;
            match source.with_next(|event| search.take(event)) {
                Some(Ok(())) => {}
                Some(Err(error)) => {
                    search.abandon();
                    search.ready.push_back(Entry::new(Some(source.line()), Err(error)));
                    events = None;
                }
                None => events = None,
            }
        }
        search.ready.pop_front()
    }))
}
