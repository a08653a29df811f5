//! The best line as PGN.

use canju_tables::{Color, Wdl, metric_name};
use canju_text::language::{Language, words};
use canju_text::notation::Notation;
use canju_text::record::{format_tag, pgn_move, result_tag};

use super::headline::ending_sentence;
use super::line::numbered;
use super::probed::Probed;

/// One game, followed by an empty line so that games can be joined into a file.
pub fn pgn(probed: &Probed, notation: Notation, language: Language) -> String {
    let start = &probed.position;
    let line = probed.line().unwrap_or_default();
    let for_red = |winner| if winner == Color::Red { Wdl::Win } else { Wdl::Loss };
    let result = result_tag(Some(probed.winner().map_or(Wdl::Draw, for_red)));
    let clock = probed.clock;
    let format = format_tag(notation);
    let sentences = [probed.verdict()].into_iter().chain(probed.remarks());
    let mut text = format!(
        "[Game \"Chinese Chess\"]\n[Event \"{}, best play by {}\"]\n[Red \"canju\"]\n\
         [Black \"canju\"]\n[Result \"{result}\"]\n[FEN \"{start} - - {clock} 1\"]\n\
         [Format \"{format}\"]\n\n{{{}}}\n",
        start.material(),
        metric_name(probed.ranking.metric()),
        Vec::from_iter(sentences.map(|it| it.text(language))).join(" ")
    );
    let mut position = *start;
    let moves = line.iter().map(|&mv| {
        let text = pgn_move(&position, mv, notation);
        position = position.after(mv);
        text
    });
    if let Some((winner, ending)) =
        probed.winner().zip(probed.ending()).filter(|_| !line.is_empty())
    {
        text += &numbered(start, moves).join("\n");
        text += &format!("\n{{{}}}\n", ending_sentence(ending, !winner).text(language));
    }
    if let Some(warning) = probed.warning(&line) {
        text += &words!("{{Warning: {warning}.}}\n", "{{注意：{warning:#}。}}\n").text(language);
    }
    text + result + "\n\n"
}
