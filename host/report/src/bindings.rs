//! The commands' answers as text, for bindings in other languages.

use canju_tables::study::Annotation;
use canju_tables::{Move, Position, Rulebook, Value};
use canju_text::Game;
use canju_text::language::Language;
use canju_text::notation::Notation;
use canju_text::record::Record;

use super::{Annotated, VerdictJson};
use crate::serial::to_json;

/// What `judge --json` prints.
pub fn verdict_json(game: &Game, book: Rulebook) -> String {
    to_json(&VerdictJson::new(game, book))
}

/// What `annotate` gives for one game: its JSON, and its PGN.
pub fn annotated(
    record: &Record,
    annotation: &Annotation<Value>,
    notation: Notation,
) -> (String, String) {
    let annotated = Annotated { record, annotation, notation, language: Language::of(notation) };
    (to_json(&annotated.json()), annotated.pgn())
}

/// A diagram in SVG.
pub fn diagram(position: &Position, arrow: Option<Move>, notation: Notation) -> String {
    super::svg(position, arrow, notation)
}

/// A diagram in letters.
pub fn letters(position: &Position) -> String {
    super::board::board(position, false)
}
