//! A character of some input, as an error shows it.

use core::fmt;

/// A character in quotes, or its code if it might not be seen. `{:?}` does as much, but brings two
/// kilobytes of Unicode's tables into a firmware.
pub(super) struct Quoted(pub char);

impl fmt::Display for Quoted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            // ASCII, Chinese characters, and ASCII's full-width forms.
            ' '..='~' | '\u{4e00}'..='\u{9fff}' | '\u{ff01}'..='\u{ff5e}' => {
                write!(f, "'{}'", self.0)
            }
            other => write!(f, "U+{:04X}", u32::from(other)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_characters_that_are_sure_to_be_seen_are_shown() {
        for (letter, shown) in
            [('Q', "'Q'"), ('車', "'車'"), ('\u{1b}', "U+001B"), ('\u{200b}', "U+200B")]
        {
            let text: heapless::String<16> = heapless::format!("{}", Quoted(letter)).unwrap();
            assert_eq!(text, shown);
        }
    }
}
