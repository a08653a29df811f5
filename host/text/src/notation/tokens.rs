//! Cutting the text of some moves into words, comments and brackets, a line at a time.

use super::text::{fold, fold_letter};
use super::word::{SEPARATORS, is_move, is_result, leading_words, read_word};
use crate::record::MOST_MOVES;

/// The words, comments and brackets of one game's text.
const MOST_TOKENS: usize = 4 * MOST_MOVES;

/// A piece of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// Folded text that should be moves, a move's number or a result.
    Word(String),
    /// As it was written.
    Comment(String),
    /// A comment to the end of its line that holds only moves, so that they may be meant as played.
    Doubt(String),
    /// The start of a variation.
    Open,
    /// The end of a variation.
    Close,
}

/// A comment whose end has not come yet.
struct OpenComment {
    line: usize,
    text: String,
    /// What ends it.
    closers: &'static [&'static str],
}

/// The tokens so far, each with the number of its line.
#[derive(Default)]
pub struct Tokens {
    list: Vec<(usize, Token)>,
    comment: Option<OpenComment>,
    /// The variations that are open.
    depth: usize,
    has_moves: bool,
    is_over: bool,
    /// Whether this line has been searched in vain for the end of a bracket, which is done only once.
    has_unclosed: bool,
}

/// Whether a text, up to its next comment, is moves and nothing else.
fn is_only_moves(text: &str) -> bool {
    // The next semicolon ends it, so that a line of many is not folded again and again.
    let text = fold(text.split([';', '；', ')', '）']).next().unwrap_or_default());
    leading_words(&text).all(|word| read_word(word).is_ok()) && leading_words(&text).any(is_move)
}

/// Whether the first word that says anything, in a bracket that has just opened, is no move.
fn starts_with_prose(inside: &str) -> bool {
    let is_mark = |written| fold_letter(written).is_some_and(|letter| "{}()".contains(letter));
    let head = fold(inside.split(is_mark).next().unwrap_or_default());
    let mut words = leading_words(&head).map(|word| read_word(word).map(|moves| moves.len()));
    words.find(|moves| *moves != Ok(0)).is_some_and(|moves| moves.is_err())
}

/// What is in a bracket that has just opened, and what follows it, if it closes on this line and
/// before any brace.
fn split_at_closing(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    for (at, written) in text.char_indices() {
        match fold_letter(written) {
            Some('(') => depth += 1,
            Some(')') if depth == 0 => {
                return Some((&text[..at], &text[at + written.len_utf8()..]));
            }
            Some(')') => depth -= 1,
            Some('{' | '}') => return None,
            _ => {}
        }
    }
    None
}

impl Tokens {
    /// The tokens of a whole text.
    pub fn of(text: &str) -> Self {
        let mut tokens = Self::default();
        text.lines().zip(1..).for_each(|(line, number)| tokens.feed(number, line));
        tokens
    }

    /// The tokens so far, each with its line.
    pub fn list(&self) -> &[(usize, Token)] {
        &self.list
    }

    /// The line and the text of a comment that is still open.
    pub fn open_comment(&self) -> Option<(usize, &str)> {
        self.comment.as_ref().map(|comment| (comment.line, &*comment.text))
    }

    /// Whether there has been any word at all.
    pub fn has_moves(&self) -> bool {
        self.has_moves
    }

    /// Whether a comment or a variation is open.
    pub fn is_nested(&self) -> bool {
        self.comment.is_some() || self.depth > 0
    }

    /// Whether there are more than one game may have. The rest of the text is then not read.
    pub fn is_overfull(&self) -> bool {
        self.list.len() > MOST_TOKENS
    }

    /// Whether the last word is the game's result.
    pub fn is_over(&self) -> bool {
        self.is_over && !self.is_nested()
    }

    /// Adds a token that was found on a line.
    pub fn push(&mut self, line: usize, token: Token) {
        match &token {
            _ if self.is_overfull() => return,
            Token::Word(word) if word.is_empty() => return,
            Token::Word(word) => {
                self.has_moves = true;
                self.is_over = self.depth == 0 && is_result(word);
            }
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Comment(_) | Token::Doubt(_) => {}
        }
        self.list.push((line, token));
    }

    /// Reads a line, as it was written.
    pub fn feed(&mut self, number: usize, line: &str) {
        let mut rest = Some(line);
        self.has_unclosed = false;
        while let Some(text) = rest.filter(|_| !self.is_overfull()) {
            rest = match self.comment.take() {
                Some(comment) => self.continue_comment(comment, text),
                None => self.read_words(number, text),
            };
        }
    }

    /// Gives what follows the comment, if it ends on this line.
    fn continue_comment<'a>(&mut self, mut comment: OpenComment, text: &'a str) -> Option<&'a str> {
        let after_closer =
            |at: usize| comment.closers.iter().find_map(|it| text[at..].strip_prefix(it));
        let end = text.char_indices().find_map(|(at, _)| Some((at, after_closer(at)?)));
        let Some((at, rest)) = end else {
            comment.text.extend([text, "\n"]);
            self.comment = Some(comment);
            return None;
        };
        comment.text += &text[..at];
        self.push(comment.line, Token::Comment(comment.text));
        Some(rest)
    }

    /// Takes the rest of a bracket as a comment, and gives what follows the bracket.
    fn remark_in_bracket<'a>(&mut self, line: usize, text: &'a str) -> Option<&'a str> {
        let split = if self.has_unclosed { None } else { split_at_closing(text) };
        self.has_unclosed = split.is_none();
        let (remark, rest) = split?;
        self.push(line, Token::Comment(remark.to_owned()));
        Some(rest)
    }

    /// Reads to the end of the line, or gives what follows a remark or the opening of a comment.
    fn read_words<'a>(&mut self, line: usize, text: &'a str) -> Option<&'a str> {
        let mut word = String::new();
        for (at, written) in text.char_indices() {
            let Some(letter) = fold_letter(written) else { continue };
            let rest = &text[at + written.len_utf8()..];
            let next = rest.chars().next();
            let after_next = &rest[next.map_or(0, char::len_utf8)..];
            let next = next.and_then(fold_letter);
            let is_pair = letter == '/' && matches!(next, Some('/' | '*'));
            let is_attached = !word.is_empty();
            let is_mark = "{}();".contains(letter) || is_pair || letter == '#' && !is_attached;
            if !is_mark && !SEPARATORS.contains(letter) {
                word.push(letter);
                continue;
            }
            // WXF's braces hold the moves, not a comment.
            if word == "START" && (letter == '{' || rest.trim_start().starts_with('{')) {
                return Some(if letter == '{' { rest } else { &rest.trim_start()[1..] });
            }
            self.push(line, Token::Word(std::mem::take(&mut word)));
            if self.is_overfull() {
                return None;
            } else if letter == '(' && starts_with_prose(rest) {
                if let Some(rest) = self.remark_in_bracket(line, rest) {
                    return Some(rest);
                }
            } else if written == '；' && self.depth > 0 && !is_only_moves(rest) {
                // It is punctuation, so it does not hide the end of its bracket.
                if let Some(rest) = self.remark_in_bracket(line, rest) {
                    self.push(line, Token::Close);
                    return Some(rest);
                }
            }
            let mut open =
                |closers| self.comment = Some(OpenComment { line, text: String::new(), closers });
            let remark = match letter {
                // A wide brace is text in a comment that a narrow one opened.
                '{' => {
                    open(if written == '{' { &["}"] } else { &["}", "｝"] });
                    return Some(rest);
                }
                '/' if next == Some('*') => {
                    open(&["*/"]);
                    return Some(after_next);
                }
                '(' | ')' => {
                    self.push(line, if letter == '(' { Token::Open } else { Token::Close });
                    continue;
                }
                // In "f7d6; d9d8" and in "; 2. d6b7" it only separates.
                ';' if is_only_moves(rest) && (is_attached || starts_with_number(rest)) => continue,
                ';' if written == '；' && self.depth > 0 => continue,
                ';' | '#' => rest,
                '/' => after_next,
                _ => continue,
            };
            let is_doubtful = letter != '#' && is_only_moves(remark);
            let kind = if is_doubtful { Token::Doubt } else { Token::Comment };
            self.push(line, kind(remark.to_owned()));
            return None;
        }
        self.push(line, Token::Word(word));
        None
    }
}

fn starts_with_number(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text.trim_start_matches(char::is_numeric);
    rest.len() < text.len() && rest.starts_with(['.', '．'])
}
