//! From the tokens of a game's text to its tree of moves.

use canju_core::xiangqi::Move;
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::moves::{Played, Spelling, play_main_line, play_variation};
use canju_text::notation::text::quote;
use canju_text::notation::tokens::{Token, Tokens};
use canju_text::notation::word::{is_result, read_word};
use canju_text::record::{MOST_NESTING, Record, too_many_moves};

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
    /// The moves that it has yet to make, and why it can make no more.
    moves: std::vec::IntoIter<Move>,
    failure: Option<ParseError>,
}

impl Branch {
    fn new(node: usize, moves: Vec<Move>, failure: Option<ParseError>) -> Self {
        Self {
            node,
            has_moved: false,
            early_comments: Vec::new(),
            moves: moves.into_iter(),
            failure,
        }
    }
}

struct Builder<'a> {
    record: &'a mut Record,
    tokens: &'a [(usize, Token)],
    /// The next token.
    at: usize,
    /// For each opening bracket, the place of its closing one.
    closers: Vec<u32>,
    /// How the main line is written.
    main: Played,
    /// Whether the main line of the tokens is a variation of the record's.
    is_aside: bool,
    /// The main line, and then each variation that is open.
    branches: Vec<Branch>,
}

fn too_deep() -> ParseError {
    ParseError::new(words!(
        "variations are nested over {MOST_NESTING} deep",
        "变着嵌套超过 {MOST_NESTING} 层"
    ))
}

fn closers(tokens: &[(usize, Token)]) -> Vec<u32> {
    let mut closers = vec![tokens.len() as u32; tokens.len()];
    let mut open = Vec::new();
    for (at, (_, token)) in tokens.iter().enumerate() {
        match token {
            Token::Open => open.push(at),
            Token::Close => open.pop().into_iter().for_each(|opener| closers[opener] = at as u32),
            _ => {}
        }
    }
    closers
}

/// Adds the moves of some tokens after the record's main line. The error is for a game that is
/// beyond the limits; all else is among the record's problems.
pub fn add_moves(
    record: &mut Record,
    tokens: &Tokens,
    spelling: Spelling,
) -> Result<(), ParseError> {
    add_moves_after(record, record.end(), tokens, spelling)
}

/// The same after any node. If its line goes on already, they are a variation.
pub fn add_moves_after(
    record: &mut Record,
    node: usize,
    tokens: &Tokens,
    spelling: Spelling,
) -> Result<(), ParseError> {
    if tokens.is_overfull() {
        return Err(too_many_moves());
    }
    let mut main = play_main_line(*record.nodes()[node].position(), tokens, spelling);
    if main.failure == Some(too_many_moves()) {
        return Err(too_many_moves());
    }
    let branches = vec![Branch::new(node, std::mem::take(&mut main.moves), main.failure.take())];
    let (is_aside, closers) = (record.is_continued(node), closers(tokens.list()));
    Builder { record, tokens: tokens.list(), at: 0, closers, main, is_aside, branches }.build()?;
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

    fn is_off_main_line(&self) -> bool {
        self.is_aside || self.is_in_variation()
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
        let Branch { node, early_comments, .. } = &self.branches[0];
        early_comments.iter().for_each(|text| self.record.add_comment(*node, text));
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        if self.is_off_main_line() && !self.branch().has_moved {
            self.branch().early_comments.push(text.to_owned());
        } else {
            let node = self.branch().node;
            self.record.add_comment(node, text);
        }
    }

    fn open(&mut self, line: usize) -> Result<(), ParseError> {
        if self.branches.len() > MOST_NESTING.into() {
            return Err(too_deep());
        }
        let Branch { node, has_moved, .. } = *self.branch();
        let replaced = self.record.nodes()[node].arrival().filter(|_| has_moved);
        let (node, _) = replaced.unzip();
        let starts_with_move = self.starts_with_move();
        let parent = node.unwrap_or(self.branch().node);
        if node.is_some() && starts_with_move {
            let start = &self.record.nodes()[parent];
            let played = play_variation(
                *start.position(),
                start.ply() as usize,
                self.own_tokens(),
                &self.main,
            );
            self.branches.push(Branch::new(parent, played.moves, played.failure));
        } else {
            self.branches.push(Branch::new(parent, Vec::new(), None));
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

    /// The tokens of the bracket just opened, without those of the brackets within it.
    fn own_tokens(&self) -> impl Iterator<Item = &Token> {
        let after = |&at: &usize| match self.tokens.get(at)? {
            (_, Token::Open) => Some(self.closers[at] as usize + 1),
            _ => Some(at + 1),
        };
        let end = self.closers[self.at - 1] as usize;
        let places = std::iter::successors(Some(self.at), after).take_while(move |&at| at < end);
        places.map(|at| &self.tokens[at].1)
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

    fn word(&mut self, line: usize, word: &str) -> Result<(), ParseError> {
        let Ok(moves) = read_word(word) else {
            self.give_up(line, word);
            return Ok(());
        };
        for place in 0..moves.len() {
            let Some(mv) = self.branch().moves.next() else {
                let unread: String = moves[place..].iter().map(|(text, _)| *text).collect();
                self.give_up(line, &unread);
                return Ok(());
            };
            let parent = self.branch().node;
            let node = self.record.add_move(parent, mv)?.expect("a played move is legal");
            (self.branch().node, self.branch().has_moved) = (node, true);
            let early = std::mem::take(&mut self.branch().early_comments);
            early.iter().for_each(|text| self.record.add_comment(node, text));
        }
        self.marks(word);
        Ok(())
    }

    /// Takes a result, or what a word says of the move before it.
    fn marks(&mut self, word: &str) {
        let is_stated = is_result(word) && !matches!(word, "*" | "END");
        if is_stated && self.is_off_main_line() {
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
    fn give_up(&mut self, line: usize, word: &str) {
        let node = self.branch().node;
        let reason = self.branch().failure.take().map(|error| error.words());
        let reason = reason.unwrap_or_else(|| words!("a move cannot be read", "有一步棋无法读取"));
        self.record.cut_after(node, Some(line), reason);
        let rest = self.rest_of_branch();
        self.comment(&format!("{UNREAD} {word} {rest}"));
    }
}
