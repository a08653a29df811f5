//! What a player reads, in English and in Chinese.
//!
//! A sentence is made in both at once, by [`words!`], and whoever prints it chooses. JSON and the
//! library's own `Display` always take the English.

mod board;
mod errors;
mod results;

use std::{fmt, io};

pub(crate) use board::material_name;
pub(crate) use results::{mate_in, plies};

use crate::notation::{Notation, ParseError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    English,
    Chinese,
}

impl Language {
    /// The language that goes with a notation.
    pub fn of(notation: Notation) -> Self {
        if notation == Notation::Chinese { Self::Chinese } else { Self::English }
    }
}

/// One text in each language. It prints in English, or with `{:#}` in Chinese.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Words {
    english: String,
    chinese: String,
}

/// Makes [`Words`] from an English and a Chinese format, which take the same arguments. In the
/// second, a part that is itself `Words` is written `{part:#}`.
macro_rules! words {
    ($english:literal, $chinese:literal $(, $argument:expr)* $(,)?) => {
        $crate::language::Words::new(
            std::fmt::format(format_args!($english $(, $argument)*)),
            std::fmt::format(format_args!($chinese $(, $argument)*)),
        )
    };
}
pub(crate) use words;

impl Words {
    pub fn new(english: String, chinese: String) -> Self {
        Self { english, chinese }
    }

    /// A text that has no translation, such as a name or another library's message.
    pub fn same(text: impl ToString) -> Self {
        Self::new(text.to_string(), text.to_string())
    }

    /// What any error says, translated if it is one of canju's or a common one of the system's.
    pub fn of_error(error: &(dyn std::error::Error + 'static)) -> Self {
        if let Some(words) = error.downcast_ref::<Self>() {
            words.clone()
        } else if let Some(error) = error.downcast_ref::<ParseError>() {
            error.words()
        } else if let Some(error) = error.downcast_ref::<crate::Error>() {
            error.explained()
        } else {
            error.downcast_ref::<io::Error>().map_or_else(|| Self::same(error), Translate::words)
        }
    }

    /// The text in one language.
    pub fn text(self, language: Language) -> String {
        match language {
            Language::English => self.english,
            Language::Chinese => self.chinese,
        }
    }

    /// The same, with a capital letter and a full stop.
    pub fn sentence(mut self) -> Self {
        if let Some(first) = self.english.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        words!("{self}.", "{self:#}。")
    }
}

impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if f.alternate() { &self.chinese } else { &self.english })
    }
}

impl std::error::Error for Words {}

/// Something that prints in English, and can be said in Chinese too.
pub(crate) trait Translate: fmt::Display {
    fn chinese(&self) -> String;

    fn words(&self) -> Words {
        Words::new(self.to_string(), self.chinese())
    }
}
