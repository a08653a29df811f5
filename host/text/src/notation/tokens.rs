//! Cutting the text of some moves into words, comments and brackets, a line at a time.

use canju_core::xiangqi::{MoveError, WrittenMove};

use super::text::{fold, fold_letter};

/// What stands between the moves and says nothing.
const SEPARATORS: &str = " \t,|\"'`";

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
}

/// Whether a word gives the game's result, which ends it.
pub fn is_result(word: &str) -> bool {
    let chinese = "红胜 紅勝 黑胜 黑勝 红先胜 紅先勝 红先负 紅先負 红先和 紅先和 和棋 和局 和";
    matches!(word, "*" | "1-0" | "0-1" | "1/2-1/2" | "½-½" | "END")
        || chinese.split(' ').any(|result| result == word)
}

/// The moves in a word: none in a move number or a result, and several where four-character
/// moves run together, as in DhtmlXQ and in Chinese.
pub fn read_word(word: &str) -> Result<Vec<(&str, WrittenMove)>, MoveError> {
    if let Ok(mv) = word.parse() {
        return Ok(vec![(word, mv)]);
    }
    let word = word.trim_start_matches(['!', '?']);
    let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_number = unnumbered.is_empty() && word.len() < 4;
    let word = if is_number || unnumbered.starts_with(['.', '…']) { unnumbered } else { word };
    let word = word.trim_matches(['.', '…', '。']);
    if is_result(word) || word.starts_with('$') || !word.contains(char::is_alphanumeric) {
        return Ok(Vec::new());
    }
    if let Ok(mv) = word.parse() {
        return Ok(vec![(word, mv)]);
    }
    let starts = || word.char_indices().step_by(4).map(|(at, _)| at);
    let parts = starts().zip(starts().skip(1).chain([word.len()])).map(|(a, b)| &word[a..b]);
    parts.map(|part| Ok((part, part.parse()?))).collect()
}

/// Whether a word holds a move that no one would take for prose or a number.
pub fn is_move(word: &str) -> bool {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
    !is_number && word.len() > 3 && read_word(word).is_ok_and(|moves| !moves.is_empty())
}

/// The words of a folded text, up to its first comment or bracket.
pub fn leading_words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split([';', '{', '(', '#']).next().unwrap_or_default();
    let words = text.split(|letter| SEPARATORS.contains(letter));
    words.filter(|word| !word.is_empty()).take_while(|word| !word.starts_with("//"))
}

/// Whether a text, up to its next comment, is moves and nothing else.
fn is_only_moves(text: &str) -> bool {
    // The next semicolon ends it, so that a line of many is not folded again and again.
    let text = fold(text.split([';', '；']).next().unwrap_or_default());
    leading_words(&text).all(|word| read_word(word).is_ok()) && leading_words(&text).any(is_move)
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

    /// Whether the last word is the game's result.
    pub fn is_over(&self) -> bool {
        self.is_over && !self.is_nested()
    }

    /// Adds a token that was found on a line.
    pub fn push(&mut self, line: usize, token: Token) {
        match &token {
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
        while let Some(text) = rest {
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

    /// Reads to the end of the line, or gives what follows the opening of a comment.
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
