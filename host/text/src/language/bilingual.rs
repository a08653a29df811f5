//! A text in both languages.

use std::fmt;

use canju_core::xiangqi::Notation;

/// A language that canju speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// English.
    English,
    /// Simplified Chinese.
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
pub struct Words {
    english: String,
    chinese: String,
}

/// Makes [`Words`] from an English and a Chinese format, which take the same arguments. In the
/// second, a part that is itself `Words` is written `{part:#}`.
#[macro_export]
macro_rules! words {
    ($english:literal, $chinese:literal $(, $argument:expr)* $(,)?) => {
        $crate::language::Words::new(
            std::fmt::format(format_args!($english $(, $argument)*)),
            std::fmt::format(format_args!($chinese $(, $argument)*)),
        )
    };
}

impl Words {
    /// A text and its translation.
    pub fn new(english: String, chinese: String) -> Self {
        Self { english, chinese }
    }

    /// A text that has no translation, such as a name or another library's message.
    pub fn same(text: impl ToString) -> Self {
        Self::new(text.to_string(), text.to_string())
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
pub trait Translate: fmt::Display {
    /// What it says in Chinese.
    fn chinese(&self) -> String;

    /// What it says in each language.
    fn words(&self) -> Words {
        Words::new(self.to_string(), self.chinese())
    }
}
