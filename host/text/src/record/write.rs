//! Writing a record as PGN.

use canju_core::xiangqi::{Color, Move, Position};

use super::result::result_tag;
use super::tree::{Node, Record};
use crate::notation::Notation;
use crate::notation::text::printable;

/// How the comments begin that canju adds to a record.
pub const OWN_REMARK: &str = "canju:";

/// The tags that the writer gives values of its own.
const OWN_TAGS: [&str; 4] = ["Game", "Result", "FEN", "Format"];
const LINE_WIDTH: usize = 80;

/// What PGN's `Format` tag calls a notation.
pub fn format_tag(notation: Notation) -> &'static str {
    match notation {
        Notation::Wxf => "WXF",
        Notation::Chinese => "Chinese",
        Notation::Vietnamese => "Vietnamese",
        _ => "ICCS",
    }
}

/// A move as PGN spells it in a notation.
pub fn pgn_move(position: &Position, mv: Move, notation: Notation) -> String {
    match notation {
        // PGN's spelling of ICCS is H2-E2.
        Notation::Iccs => format!("{}-{}", mv.from, mv.to).to_ascii_uppercase(),
        _ => position.write_move(mv, notation).to_string(),
    }
}

fn tag(name: &str, value: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    let value = printable(value).replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{} \"{value}\"]\n", if name.is_empty() { "Remark" } else { &name })
}

/// PGN has no escapes in comments, so their braces become wide ones, and no line of theirs may
/// start as a tag or an escape does.
fn comment(text: &str) -> String {
    let text = text.replace('{', "｛").replace('}', "｝");
    let lines: Vec<_> = text.lines().map(printable).collect();
    format!("{{{}}}", lines.join("\n").replace("\n[", "\n [").replace("\n%", "\n %"))
}

/// What is still to be written. A list of these stands in for recursion, since a game can be long.
enum Step {
    /// The moves after a node.
    After(usize),
    Move(usize),
    Bracket(&'static str),
}

struct Writer<'a> {
    nodes: &'a [Node],
    notation: Notation,
    text: String,
    /// The characters on the last line so far.
    column: usize,
    /// Whether something stands between the last move and the next, which then needs its number.
    is_interrupted: bool,
}

impl Writer<'_> {
    fn word(&mut self, word: &str) {
        if self.column + word.chars().count() >= LINE_WIDTH && self.column > 0 {
            self.text.push('\n');
            self.column = 0;
        }
        self.text.extend((self.column > 0).then_some(' '));
        self.text += word;
        self.column += 1 + word.chars().count();
    }

    fn comments(&mut self, node: &Node) {
        for text in node.comments() {
            self.word(&comment(text));
            self.is_interrupted = true;
        }
    }

    fn write_move(&mut self, node: &Node) {
        let Some((parent, mv)) = node.arrival() else { return };
        let before = self.nodes[parent].position();
        let number =
            (node.ply() + 1 + u32::from(self.nodes[0].position().turn() == Color::Black)) / 2;
        let text = pgn_move(before, mv, self.notation);
        self.word(&match before.turn() {
            Color::Red => format!("{number}. {text}"),
            Color::Black if self.is_interrupted => format!("{number}... {text}"),
            Color::Black => text,
        });
        self.is_interrupted = false;
        node.glyphs().iter().for_each(|glyph| self.word(&format!("${glyph}")));
        self.comments(node);
    }

    fn write_tree(&mut self) {
        let nodes = self.nodes;
        self.comments(&nodes[0]);
        let mut steps = vec![Step::After(0)];
        while let Some(step) = steps.pop() {
            match step {
                Step::After(node) => {
                    let Some((&first, others)) = nodes[node].children().split_first() else {
                        continue;
                    };
                    steps.push(Step::After(first));
                    for &other in others.iter().rev() {
                        steps.extend([
                            Step::Bracket(")"),
                            Step::After(other),
                            Step::Move(other),
                            Step::Bracket("("),
                        ]);
                    }
                    steps.push(Step::Move(first));
                }
                Step::Move(node) => self.write_move(&nodes[node]),
                Step::Bracket(bracket) => {
                    self.word(bracket);
                    self.is_interrupted = true;
                }
            }
        }
    }
}

impl Record {
    /// The record as PGN, with its tags, comments and variations. An empty line follows, so that
    /// games can be joined into a file.
    pub fn to_pgn(&self, notation: Notation) -> String {
        let result = result_tag(self.tagged_result());
        let mut text = tag("Game", "Chinese Chess");
        for (name, value) in self.tags() {
            let is_own = OWN_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name));
            let says_more = match name.to_ascii_lowercase().as_str() {
                "result" => result == "*" && value != "*",
                "game" => value != "Chinese Chess",
                _ => false,
            };
            if !is_own {
                text += &tag(name, value);
            } else if says_more {
                text += &tag(&format!("Given{name}"), value);
            }
        }
        text += &tag("Result", result);
        text += &tag("FEN", &format!("{} - - {} 1", self.start(), self.nodes()[0].clock()));
        text += &tag("Format", format_tag(notation));
        text.push('\n');

        let mut writer =
            Writer { nodes: self.nodes(), notation, text, column: 0, is_interrupted: true };
        writer.write_tree();
        writer.word(result);
        writer.text + "\n\n"
    }
}
