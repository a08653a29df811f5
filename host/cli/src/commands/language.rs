//! The language that the command speaks to people in.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use canju_text::language::{Language, Words};
use canju_text::notation::Notation;

static IS_CHINESE: AtomicBool = AtomicBool::new(false);

/// Chinese moves bring Chinese words. Otherwise `CANJU_LANGUAGE` decides, or else the system.
pub fn choose(notation: Option<Notation>) {
    let named = std::env::var("CANJU_LANGUAGE").ok().filter(|name| !name.is_empty());
    let is_zh = |locale: String| locale.to_ascii_lowercase().starts_with("zh");
    let is_local = named.or_else(sys_locale::get_locale).is_some_and(is_zh);
    IS_CHINESE.store(notation == Some(Notation::Chinese) || is_local, Relaxed);
}

pub fn language() -> Language {
    if IS_CHINESE.load(Relaxed) { Language::Chinese } else { Language::English }
}

/// Some words in that language.
pub fn spoken(words: Words) -> String {
    words.text(language())
}
