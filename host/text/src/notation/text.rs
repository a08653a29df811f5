//! Undoing what keyboards, word processors and browsers do to text.

/// Folds full-width forms, typographic dashes, quotes and spaces to ASCII, and drops what is
/// invisible.
pub fn fold(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    text.chars().filter_map(fold_letter).collect()
}

/// What [`fold`] makes of one character.
pub fn fold_letter(letter: char) -> Option<char> {
    match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(letter) - 0xfee0),
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{1a}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '、' => Some(','),
        '\t' => Some('\t'),
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    }
}

/// A user's text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A user's text for an error message: short, and with control characters escaped.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The text after a prefix that may be in either case.
pub fn strip_word<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}
