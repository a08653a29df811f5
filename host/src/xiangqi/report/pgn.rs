//! The best line as PGN.

use super::line::{numbered, write_line};
use super::probe::{Probed, ending_sentence, move_limit_warning};
use crate::Color;
use crate::xiangqi::notation::Notation;

/// One game, followed by an empty line so that games can be joined into a file.
pub(crate) fn pgn(probed: &Probed, notation: Notation) -> String {
    let start = &probed.position;
    let line = probed.line().unwrap_or_default();
    let result = match probed.winner() {
        Some(Color::Red) => "1-0",
        Some(Color::Black) => "0-1",
        None => "1/2-1/2",
    };
    let format = match notation {
        Notation::Wxf => "WXF",
        Notation::Chinese => "Chinese",
        _ => "ICCS",
    };
    let mut text = format!(
        "[Game \"Chinese Chess\"]\n[Event \"{}, best play by {}\"]\n[Red \"canju\"]\n\
         [Black \"canju\"]\n[Result \"{result}\"]\n[FEN \"{start} - - 0 1\"]\n\
         [Format \"{format}\"]\n\n{{{}}}\n",
        start.material(),
        probed.metric,
        probed.verdict()
    );
    let written = write_line(start, &line, notation).into_iter().zip(&line);
    let moves = written.map(|(text, mv)| match notation {
        // PGN's spelling of ICCS is H2-E2.
        Notation::Iccs => format!("{}-{}", mv.from, mv.to).to_ascii_uppercase(),
        _ => text.to_string(),
    });
    if let Some(winner) = probed.winner().filter(|_| !line.is_empty()) {
        text += &numbered(start, moves).join("\n");
        text += &format!("\n{{{}}}\n", ending_sentence(start, &line, !winner));
    }
    if let Some(warning) = move_limit_warning(start, &line) {
        text += &format!("{{Warning: {warning}.}}\n");
    }
    text + result + "\n\n"
}
