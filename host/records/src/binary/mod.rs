//! The binary formats.

mod bytes;
mod cbl;
mod cbr;
mod found;
mod old_cbl;
mod xqf;

use std::iter::once;

use super::entry::Entries;

/// Reads a whole file of one format.
pub type Format = fn(Vec<u8>) -> Entries<'static>;

/// The format of a file that starts with these bytes, if it is one of them.
pub fn format_of(start: &[u8]) -> Option<Format> {
    Some(match start {
        [b'X', b'Q', version, ..] if *version < b' ' && !is_words(start) => {
            |file| Box::new(once(found::entry(xqf::read(file))))
        }
        _ if start.starts_with(cbr::MARK) => |file| Box::new(once(found::entry(cbr::read(&file)))),
        _ if start.starts_with(cbl::MARK) => cbl::read,
        _ if start.starts_with(old_cbl::MARK) && start.contains(&0) => old_cbl::read,
        _ => return None,
    })
}

/// Versions 10 and 13 of XQF are also the ends of lines, so a list whose title is "XQ" starts alike.
fn is_words(start: &[u8]) -> bool {
    start.len() > 16 && str::from_utf8(start).is_ok() && !start.contains(&0)
}
