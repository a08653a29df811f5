//! The result that a record states.

use canju_core::xiangqi::{Color, Wdl};

use super::tree::Record;

/// How results are written, each with what it is for Red.
const PHRASES: [(&str, Wdl); 15] = [
    ("红胜", Wdl::Win),
    ("红先胜", Wdl::Win),
    ("红方胜", Wdl::Win),
    ("黑先负", Wdl::Win),
    ("黑负", Wdl::Win),
    ("黑胜", Wdl::Loss),
    ("黑先胜", Wdl::Loss),
    ("黑方胜", Wdl::Loss),
    ("红先负", Wdl::Loss),
    ("红负", Wdl::Loss),
    ("和棋", Wdl::Draw),
    ("和局", Wdl::Draw),
    ("红先和", Wdl::Draw),
    ("黑先和", Wdl::Draw),
    ("(和)", Wdl::Draw),
];

/// The result for Red that a text states, if it states exactly one.
fn stated_in(text: &str) -> Option<Wdl> {
    match text.trim().to_ascii_lowercase().as_str() {
        "1-0" => return Some(Wdl::Win),
        "0-1" => return Some(Wdl::Loss),
        "1/2-1/2" | "½-½" | "draw" | "和" => return Some(Wdl::Draw),
        _ => {}
    }
    let pairs = [("紅", "红"), ("勝", "胜"), ("負", "负"), ("（", "("), ("）", ")")];
    let simple = pairs.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let mut found = PHRASES.iter().filter(|(phrase, _)| simple.contains(phrase));
    let (_, first) = found.next()?;
    found.all(|(_, other)| other == first).then_some(*first)
}

/// PGN's way of writing a result for Red.
pub fn result_tag(for_red: Option<Wdl>) -> &'static str {
    match for_red {
        Some(Wdl::Win) => "1-0",
        Some(Wdl::Draw) => "1/2-1/2",
        Some(Wdl::Loss) => "0-1",
        None => "*",
    }
}

impl Record {
    /// The result for a side that the record states: in its `Result` tag, or else by a phrase such
    /// as 红先胜 in its title.
    pub fn stated_result(&self, side: Color) -> Option<Wdl> {
        let for_red = self.tagged_result().or_else(|| stated_in(self.title()?))?;
        Some(if side == Color::Red { for_red } else { for_red.reversed() })
    }

    /// The result for Red in its `Result` tag.
    pub fn tagged_result(&self) -> Option<Wdl> {
        stated_in(self.tag("Result")?)
    }

    /// Adds the result that XQF and CCBridge give as a number.
    pub fn add_numbered_result(&mut self, number: u8) {
        let results = [Wdl::Win, Wdl::Loss, Wdl::Draw];
        if let Some(&result) = results.get(usize::from(number).wrapping_sub(1)) {
            self.add_tag("Result", result_tag(Some(result)));
        }
    }
}
