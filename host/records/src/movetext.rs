//! From the tokens of a game's text to its tree of moves.

use canju_core::xiangqi::{Move, WrittenMove};
use canju_text::language::{Translate, words};
use canju_text::notation::moves::{Played, play_main_line, refusal, resolve};
use canju_text::notation::text::quote;
use canju_text::notation::tokens::{Token, Tokens, is_result, read_word};
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::{MOST_NESTING, Record, too_many_moves};

use super::limits::MOST_TOKENS;

/// PGN's numbers for the marks after a move, from 1.
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// Text that is kept as a comment, since it could not be played, starts with this.
const UNREAD: &str = "Not read:";

/// Where one line of play has got to.
struct Branch {
    node: usize,
    /// Whether it has a move yet. Before that, a variation's `node` belongs to another line.
    has_moved: bool,
    /// The comments before a variation's first move, which go after it.
    early_comments: Vec<String>,
}

struct Builder<'a> {
    record: &'a mut Record,
    tokens: &'a [(usize, Token)],
    /// The next token.
    at: usize,
    main: Played,
    /// How many of the main line's moves have been added.
    main_plies: usize,
    /// The main line, and then each variation that is open.
    branches: Vec<Branch>,
}

/// Adds the moves of some tokens after the record's main line. The error is for a game that is
/// beyond the limits; all else is among the record's problems.
pub fn add_moves(
    record: &mut Record,
    tokens: &Tokens,
    ranks: Option<Ranks>,
) -> Result<(), ParseError> {
    if tokens.list().len() > MOST_TOKENS {
        return Err(too_many_moves());
    }
    let node = record.end();
    let main = play_main_line(*record.nodes()[node].position(), tokens, ranks);
    let branches = vec![Branch { node, has_moved: false, early_comments: Vec::new() }];
    Builder { record, tokens: tokens.list(), at: 0, main, main_plies: 0, branches }.build()?;
    if let Some((line, text)) = tokens.open_comment() {
        let end = record.end();
        record.add_comment(end, text);
        record.cut_after(
            end,
            Some(line),
            words!("a comment that opens here is never closed", "从这里开始的注释没有结束"),
        );
    }
    Ok(())
}

impl Builder<'_> {
    fn branch(&mut self) -> &mut Branch {
        self.branches.last_mut().expect("the main line is never closed")
    }

    fn is_in_variation(&self) -> bool {
        self.branches.len() > 1
    }

    fn build(mut self) -> Result<(), ParseError> {
        let mut opened_on = None;
        while let Some((line, token)) = self.tokens.get(self.at) {
            self.at += 1;
            match token {
                Token::Word(word) => self.word(*line, word)?,
                Token::Comment(text) => {
                    if text.contains('{') {
                        let doubt = words!(
                            "a comment holds another \"{{\": it may lack its end, and hide moves",
                            "注释里还有一个 {{：它可能缺少结尾，盖住了着法"
                        );
                        self.record.add_doubt(Some(*line), doubt);
                    }
                    self.comment(text);
                }
                Token::Doubt(text) => {
                    self.record.add_doubt(
                        Some(*line),
                        words!("{} is taken for a comment", "{} 已当作注释", quote(text.trim())),
                    );
                    self.comment(text);
                }
                Token::Open => {
                    opened_on = if self.is_in_variation() { opened_on } else { Some(*line) };
                    self.open(*line)?;
                }
                Token::Close if self.is_in_variation() => self.close(),
                Token::Close => {}
            }
        }
        if self.is_in_variation() {
            let reason =
                words!("a bracket that opens here is never closed", "从这里开始的括号没有闭合");
            self.record.cut_after(self.branches[0].node, opened_on, reason);
        }
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        if self.is_in_variation() && !self.branch().has_moved {
            self.branch().early_comments.push(text.to_owned());
        } else {
            let node = self.branch().node;
            self.record.add_comment(node, text);
        }
    }

    fn open(&mut self, line: usize) -> Result<(), ParseError> {
        if self.branches.len() > MOST_NESTING.into() {
            return Err(ParseError::new(words!(
                "variations are nested over {MOST_NESTING} deep",
                "变着嵌套超过 {MOST_NESTING} 层"
            )));
        }
        let Branch { node, has_moved, .. } = *self.branch();
        let replaced = self.record.nodes()[node].arrival().filter(|_| has_moved);
        let (node, _) = replaced.unzip();
        let starts_with_move = self.starts_with_move();
        let parent = node.unwrap_or(self.branch().node);
        self.branches.push(Branch { node: parent, has_moved: false, early_comments: Vec::new() });
        if node.is_none() || !starts_with_move {
            // It is a remark in brackets, or has no move to take the place of.
            let text = self.rest_of_branch();
            if starts_with_move {
                self.record.add_doubt(
                    Some(line),
                    words!(
                        "{} follows no move: taken for a comment",
                        "{} 前面没有着法：已当作注释",
                        quote(&text)
                    ),
                );
            }
            self.comment(&text);
        }
        Ok(())
    }

    /// Whether the first word that says anything, in the bracket just opened, is a move.
    fn starts_with_move(&self) -> bool {
        let inside = self.tokens[self.at..]
            .iter()
            .take_while(|(_, it)| !matches!(it, Token::Open | Token::Close));
        let mut words = inside.filter_map(|(_, token)| match token {
            Token::Word(word) => Some(read_word(word).map(|moves| moves.len())),
            _ => None,
        });
        words.find(|moves| *moves != Ok(0)).is_some_and(|moves| moves.is_ok())
    }

    fn close(&mut self) {
        let left = self.branches.pop().map(|branch| branch.early_comments).unwrap_or_default();
        left.iter().for_each(|text| self.comment(text));
    }

    /// Skips to the end of the variation, or of the main line, and gives that text.
    fn rest_of_branch(&mut self) -> String {
        let mut depth = 0_usize;
        let mut words = Vec::new();
        for (_, token) in &self.tokens[self.at..] {
            words.push(match token {
                Token::Close if depth == 0 && self.is_in_variation() => break,
                Token::Word(text) | Token::Comment(text) | Token::Doubt(text) => text.as_str(),
                Token::Open => {
                    depth += 1;
                    "("
                }
                Token::Close => {
                    depth = depth.saturating_sub(1);
                    ")"
                }
            });
        }
        self.at += words.len();
        words.join(" ")
    }

    /// The move that a text stands for in the open line.
    fn resolve(&mut self, written: &(&str, WrittenMove)) -> Result<Move, ParseError> {
        if !self.is_in_variation() {
            self.main_plies += 1;
            let mv = self.main.moves.get(self.main_plies - 1).copied();
            return mv.ok_or_else(|| self.main_failure());
        }
        let node = self.branch().node;
        let node = &self.record.nodes()[node];
        resolve(node.position(), node.ply() as usize, written, self.main.ranks)
    }

    fn main_failure(&mut self) -> ParseError {
        self.main
            .failure
            .take()
            .unwrap_or_else(|| ParseError::new(words!("a move cannot be read", "有一步棋无法读取")))
    }

    fn word(&mut self, line: usize, word: &str) -> Result<(), ParseError> {
        let moves = match read_word(word) {
            Ok(moves) => moves,
            Err(error) => {
                let node = self.branch().node;
                let ply = self.record.nodes()[node].ply() as usize;
                let error = if self.is_in_variation() {
                    refusal(ply, word, error.words())
                } else {
                    self.main_failure()
                };
                self.give_up(line, word, &error);
                return Ok(());
            }
        };
        for (place, written) in moves.iter().enumerate() {
            let mv = match self.resolve(written) {
                Ok(mv) => mv,
                Err(error) => {
                    let unread: String = moves[place..].iter().map(|(text, _)| *text).collect();
                    self.give_up(line, &unread, &error);
                    return Ok(());
                }
            };
            let parent = self.branch().node;
            let node = self.record.add_move(parent, mv)?.expect("a resolved move is legal");
            let early = std::mem::take(&mut self.branch().early_comments);
            *self.branch() = Branch { node, has_moved: true, early_comments: Vec::new() };
            early.iter().for_each(|text| self.record.add_comment(node, text));
        }
        self.marks(word);
        Ok(())
    }

    /// Takes a result, or what a word says of the move before it.
    fn marks(&mut self, word: &str) {
        let is_stated = is_result(word) && !matches!(word, "*" | "END");
        if is_stated && self.is_in_variation() {
            self.comment(word);
        } else if is_stated && self.record.tag("Result").is_none() {
            self.record.add_tag("Result", word);
        }
        let mark = &word[word.trim_end_matches(['!', '?']).len()..];
        let named = (1..).zip(MARKS).find(|&(_, known)| known == mark).map(|(number, _)| number);
        let numbered = word.strip_prefix('$').and_then(|number| number.parse().ok());
        let Branch { node, has_moved, .. } = *self.branch();
        if let Some(glyph) = named.or(numbered).filter(|_| has_moved) {
            self.record.add_glyph(node, glyph);
        }
    }

    /// Reports a word that cannot be played, and keeps the rest of its line of play as a comment.
    fn give_up(&mut self, line: usize, word: &str, error: &ParseError) {
        let node = self.branch().node;
        self.record.cut_after(node, Some(line), error.words());
        let rest = self.rest_of_branch();
        self.comment(&format!("{UNREAD} {word} {rest}"));
    }
}
