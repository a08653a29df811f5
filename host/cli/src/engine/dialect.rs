//! What differs between UCI and UCCI, and between the two numberings of the ranks.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use canju_core::xiangqi::Square;
use canju_tables::Move;
use canju_text::notation::Ranks;

/// UCCI has no word for mate. Like chessdb, it counts down from here by the plies.
const UCCI_MATE: i64 = 30_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Uci,
    Ucci,
}

/// How one party, the GUI or the other engine, speaks.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub protocol: Protocol,
    pub ranks: Ranks,
    /// The milliseconds in a unit of its clocks. Old UCCI programs count in seconds.
    pub tick: u64,
}

/// A score for the side to move.
#[derive(Clone, Copy)]
pub enum Score {
    Points(i64),
    /// Plies to mate: negative or zero for the side that is mated.
    Mate(i64),
}

impl Dialect {
    pub fn new(protocol: Protocol) -> Self {
        Self { protocol, ranks: Ranks::FromZero, tick: 1 }
    }

    /// The numbering to read a GUI's moves with. Unless it has asked for 1-10, they speak for
    /// themselves.
    pub fn chosen_ranks(&self) -> Option<Ranks> {
        Some(self.ranks).filter(|&ranks| ranks == Ranks::FromOne)
    }

    pub fn write_move(&self, mv: Move) -> String {
        let first = u8::from(self.ranks == Ranks::FromOne);
        let square = |at: Square| format!("{}{}", char::from(b'a' + at.file()), at.rank() + first);
        square(mv.from) + &square(mv.to)
    }

    pub fn write_moves(&self, moves: &[Move]) -> String {
        moves.iter().map(|&mv| self.write_move(mv)).collect::<Vec<_>>().join(" ")
    }

    /// Reads an engine's move, which is always two squares.
    pub fn read_move(&self, text: &str) -> Option<Move> {
        let first = u8::from(self.ranks == Ranks::FromOne);
        let square = |text: &str| {
            let file = text.bytes().next()?;
            let rank = text.get(1..)?.parse::<u8>().ok()?;
            Square::new(file.checked_sub(b'a')?, rank.checked_sub(first)?)
        };
        let (from, to) = text.split_at(text.rfind(|letter: char| letter.is_ascii_lowercase())?);
        Some(Move { from: square(from)?, to: square(to)? })
    }

    pub fn score(&self, score: Score) -> String {
        match (self.protocol, score) {
            (Protocol::Uci, Score::Points(points)) => format!("score cp {points}"),
            (Protocol::Uci, Score::Mate(plies)) => {
                format!("score mate {}", if plies > 0 { (plies + 1) / 2 } else { plies / 2 })
            }
            (Protocol::Ucci, Score::Points(points)) => format!("score {points}"),
            (Protocol::Ucci, Score::Mate(plies)) => {
                format!("score {}", if plies > 0 { UCCI_MATE } else { -UCCI_MATE } - plies)
            }
        }
    }

    /// A remark for the user, kept to one line whatever it quotes.
    pub fn message(&self, text: impl std::fmt::Display) -> String {
        let word = if self.protocol == Protocol::Uci { "string" } else { "message" };
        format!("info {word} {}", text.to_string().replace(char::is_control, " "))
    }

    pub fn best_move(&self, best: Option<Move>) -> String {
        match (best, self.protocol) {
            (Some(mv), _) => format!("bestmove {}", self.write_move(mv)),
            (None, Protocol::Uci) => "bestmove (none)".to_owned(),
            (None, Protocol::Ucci) => "nobestmove".to_owned(),
        }
    }

    /// Another engine's `info` or `bestmove` line, as this dialect says it.
    pub fn translate(&self, from: &Self, line: &str) -> String {
        let mut words = line.split_whitespace().peekable();
        let mut said = Vec::new();
        while let Some(word) = words.next() {
            match word {
                "string" | "message" => return self.message(Vec::from_iter(words).join(" ")),
                "nobestmove" | "(none)" => return self.best_move(None),
                "score" => {
                    let unit = words.next_if(|unit| matches!(*unit, "cp" | "mate"));
                    let number = words.next().and_then(|number| number.parse::<i32>().ok());
                    said.extend(number.map(i64::from).map(|number| match unit {
                        Some("mate") => self.score(Score::Mate(2 * number - i64::from(number > 0))),
                        _ => self.score(Score::Points(number)),
                    }));
                }
                _ => said.push(from.read_move(word).map_or(word.into(), |mv| self.write_move(mv))),
            }
        }
        said.join(" ")
    }
}

static GUI_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Writes one whole line, from any thread.
pub fn say(line: String) {
    if io::stdout().lock().write_all((line + "\n").as_bytes()).is_err() {
        GUI_HAS_GONE.store(true, Ordering::Relaxed);
    }
}

/// Whether the GUI has stopped reading.
pub fn gui_has_gone() -> bool {
    GUI_HAS_GONE.load(Ordering::Relaxed)
}
