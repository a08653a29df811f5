//! What many messages are made of.

use canju_tables::{Color, Position, Wdl};
use canju_text::language::Words;
use canju_text::notation::Notation;
use serde::Serialize;

/// A player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Side {
    /// Red.
    Red,
    /// Black.
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        if color == Color::Red { Self::Red } else { Self::Black }
    }
}

/// A result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// It wins.
    Win,
    /// It draws.
    Draw,
    /// It loses.
    Loss,
}

impl From<Wdl> for Outcome {
    fn from(result: Wdl) -> Self {
        match result {
            Wdl::Win => Self::Win,
            Wdl::Draw => Self::Draw,
            Wdl::Loss => Self::Loss,
        }
    }
}

/// What distances count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Metric {
    /// The plies to mate.
    Dtm,
    /// The plies to mate or to a capture.
    Dtc,
}

impl From<canju_tables::Metric> for Metric {
    fn from(metric: canju_tables::Metric) -> Self {
        if metric == canju_tables::Metric::Dtc { Self::Dtc } else { Self::Dtm }
    }
}

/// A reader's account of a fault in the user's text, which it gives in both languages.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Text {
    /// In English.
    pub en: String,
    /// In Chinese.
    pub zh: String,
}

impl From<Words> for Text {
    fn from(words: Words) -> Self {
        Self { en: words.to_string(), zh: format!("{words:#}") }
    }
}

/// A move in every notation.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Move {
    /// As `h2e2`.
    pub iccs: String,
    /// As `C2=5`.
    pub wxf: String,
    /// As `炮二平五`.
    pub chinese: String,
    /// As `P2-5`.
    pub vietnamese: String,
}

impl Move {
    pub(crate) fn new(position: &Position, mv: canju_tables::Move) -> Self {
        let name = |notation| position.write_move(mv, notation).to_string();
        Self {
            iccs: mv.to_string(),
            wxf: name(Notation::Wxf),
            chinese: name(Notation::Chinese),
            vietnamese: name(Notation::Vietnamese),
        }
    }

    /// Moves that follow one another.
    pub(crate) fn line(
        mut position: Position,
        moves: impl IntoIterator<Item = canju_tables::Move>,
    ) -> Vec<Self> {
        let play = |mv| {
            let named = Self::new(&position, mv);
            position = position.after(mv);
            named
        };
        moves.into_iter().map(play).collect()
    }
}

/// A FEN, with its clock unless that is 0.
pub(crate) fn fen(position: &Position, clock: u32) -> String {
    if clock == 0 { position.to_string() } else { format!("{position} - - {clock} 1") }
}
