//! Games that have tags and then moves: PGN and WXF.

use canju_core::xiangqi::Position;
use canju_text::language::words;
use canju_text::notation::moves::Spelling;
use canju_text::notation::position::read_game;
use canju_text::notation::text::fold;
use canju_text::notation::tokens::{Token, Tokens};
use canju_text::notation::{Letters, ParseError, Ranks};
use canju_text::record::Record;

use super::draft::{Draft, Finished, Fit};
use super::kind::{Kind, is_tag};
use super::source::Line;
use crate::entry::Entry;
use crate::limits::{MOST_FIELDS, too_many_fields};
use crate::movetext::add_moves;

/// The most lines that are held while it is unclear whether a comment goes on over them.
const MOST_HELD: usize = 10_000;

#[derive(Default)]
pub struct Tagged {
    /// The line of its FEN, or else its first.
    line: usize,
    /// Whether the lines before WXF's `START` are being read.
    in_wxf_header: bool,
    tags: Vec<(String, String)>,
    fen: Option<String>,
    /// Why its start cannot be known.
    refusal: Option<ParseError>,
    after_blank: bool,
    tokens: Tokens,
    /// The lines of an open comment, from the first that looks like the next game's tags. They
    /// are the comment's if it closes before another opens.
    held: Vec<Line>,
    /// Whether its start is given out as soon as it is known, and whether it has been.
    is_prompt: bool,
    is_given: bool,
}

/// Takes a PGN tag off the front of a text.
fn take_tag(text: &str) -> Option<(String, String, &str)> {
    let text =
        text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let (name, rest) = text.strip_prefix('[').filter(|_| is_tag(text))?.split_once('"')?;
    let after_bracket =
        |quote: usize| Some((quote, rest[quote + 1..].trim_start().strip_prefix(']')?));
    let ends = || rest.match_indices('"').filter_map(|(quote, _)| after_bracket(quote));
    let is_escaped = |quote: usize| (quote - rest[..quote].trim_end_matches('\\').len()) % 2 == 1;
    // Few writers escape anything, so a value may hold quotes, or end in a backslash.
    let end = ends().find(|&(quote, _)| !is_escaped(quote)).or_else(|| ends().next());
    let (end, after) = end.unwrap_or((rest.trim_end_matches([']', '"', ' ']).len(), ""));
    let parts: Vec<_> = rest[..end].split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    Some((name.trim().to_owned(), parts.join("\\"), after))
}

/// The tags of a line, and the text after them.
fn tags_of(line: &Line) -> (Vec<(String, String)>, &str) {
    let mut rest = if take_tag(&line.text).is_some() { &line.text } else { &line.plain }.as_str();
    let mut tags = Vec::new();
    while let Some((name, value, after)) = take_tag(rest).filter(|_| tags.len() <= MOST_FIELDS) {
        tags.push((name, value));
        rest = after;
    }
    (tags, rest)
}

/// How the tags say that the moves are written.
fn spelling(record: &Record) -> Spelling {
    let format = fold(record.tag("Format").unwrap_or_default()).to_ascii_lowercase();
    let is_site = |value: &str| value.contains("pychess.org") || value.contains("lixiangqi");
    let is_lixiangqi = record.tag("Variant") == Some("Xiangqi") && record.tag("Ruleset").is_some();
    let counts_from_one = is_lixiangqi || record.tags().iter().any(|(_, value)| is_site(value));
    let letters = match format.as_str() {
        "wxf" => Some(Letters::Wxf),
        "vietnamese" => Some(Letters::Vietnamese),
        _ => None,
    };
    Spelling { ranks: (counts_from_one && format != "iccs").then_some(Ranks::FromOne), letters }
}

impl Tagged {
    pub fn new(line: usize, kind: Kind, is_prompt: bool) -> Self {
        Self { line, in_wxf_header: kind == Kind::Wxf, is_prompt, ..Self::default() }
    }

    fn add_tag(&mut self, line: usize, name: String, value: String) {
        if self.tags.len() >= MOST_FIELDS {
            self.refusal.get_or_insert_with(too_many_fields);
        } else if !name.eq_ignore_ascii_case("FEN") {
            self.tags.push((name, value));
        } else if !value.trim().is_empty() {
            self.line = line;
            self.fen = Some(value);
        }
    }

    fn offer_tags(&mut self, line: &Line) -> Fit {
        let (tags, moves) = tags_of(line);
        // Games that are only tags are told apart by a tag that comes again.
        let is_repeated = |(name, _): &(String, String)| match name.eq_ignore_ascii_case("FEN") {
            true => self.fen.is_some(),
            false => self.after_blank && self.tags.iter().any(|(known, _)| known == name),
        };
        if self.tokens.has_moves() || tags.iter().any(is_repeated) {
            return Fit::Foreign;
        }
        tags.into_iter().for_each(|(name, value)| self.add_tag(line.number, name, value));
        self.feed(line.number, moves)
    }

    /// A line of WXF's header is a word in capitals and its value.
    fn offer_wxf_header(&mut self, line: &Line) -> Option<Fit> {
        let text =
            line.text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let (key, value) =
            text.split_at(text.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(text.len()));
        let value = value.trim_matches(|letter: char| letter.is_whitespace() || letter == ';');
        if key == "START" || key.len() < 3 {
            self.in_wxf_header = key != "START" && Kind::of(&line.plain) != Kind::Moves;
            return None;
        } else if key == "FORMAT" && !self.tags.is_empty() {
            return Some(Fit::Foreign);
        } else if value.starts_with('{') {
            self.refusal = Some(ParseError::new(words!(
                "canju does not read WXF's {key}: give a FEN line",
                "canju 不读 WXF 的 {key}：请给出一行 FEN"
            )));
        }
        let name = if key == "FEN" {
            key.to_owned()
        } else {
            key[..1].to_owned() + &key[1..].to_lowercase()
        };
        self.add_tag(line.number, name, value.to_owned());
        Some(Fit::Taken)
    }

    fn offer_in_comment(&mut self, line: &Line) -> Fit {
        let is_next_game = match Kind::of(&line.plain) {
            Kind::Tags => !tags_of(line).1.trim_start().starts_with('}'),
            kind => kind == Kind::Wxf,
        };
        if self.held.is_empty() && !is_next_game {
            return self.feed(line.number, &line.text);
        }
        match line.text.chars().find(|letter| matches!(letter, '{' | '}')) {
            Some('}') => {
                for held in std::mem::take(&mut self.held) {
                    self.tokens.feed(held.number, &held.text);
                }
                self.feed(line.number, &line.text)
            }
            None if self.held.len() < MOST_HELD => {
                self.held.push(line.clone());
                Fit::Taken
            }
            _ => Fit::Foreign,
        }
    }

    fn feed(&mut self, number: usize, text: &str) -> Fit {
        if self.tags.len() < MOST_FIELDS {
            self.tokens.feed(number, text);
        }
        if self.tokens.is_over() { Fit::Last } else { Fit::Taken }
    }

    fn start(&self, ranks: Option<Ranks>) -> Result<Record, ParseError> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let mut record = match &self.fen {
            Some(fen) => Record::from(&read_game(fen, ranks, None)?),
            None => Record::new(Position::opening(), 0),
        };
        self.tags.iter().for_each(|(name, value)| record.add_tag(name, value));
        Ok(record)
    }

    fn record(&self, ranks: Option<Ranks>) -> Result<Record, ParseError> {
        let mut record = self.start(ranks)?;
        let tagged = spelling(&record);
        add_moves(&mut record, &self.tokens, Spelling { ranks: ranks.or(tagged.ranks), ..tagged })?;
        Ok(record)
    }
}

impl Draft for Tagged {
    fn offer(&mut self, line: &Line) -> Fit {
        if self.tokens.is_overfull() {
            // The game is refused, and only its end is still looked for.
            return if is_tag(&line.plain) { Fit::Foreign } else { Fit::Taken };
        } else if self.tokens.open_comment().is_some() {
            return self.offer_in_comment(line);
        }
        if let Some(fit) = self.in_wxf_header.then(|| self.offer_wxf_header(line)).flatten() {
            return fit;
        }
        let fit = match Kind::of(&line.plain) {
            Kind::Tags => self.offer_tags(line),
            kind if kind.is_marked() => Fit::Foreign,
            // A comment after the moves may hold anything.
            Kind::Position
                if Kind::of(line.plain.split([';', '#']).next().unwrap_or_default())
                    == Kind::Position =>
            {
                Fit::Foreign
            }
            Kind::Nothing if line.plain.starts_with(['%', '<']) => Fit::Taken,
            Kind::Prose if self.in_wxf_header && !line.plain.starts_with("/*") => {
                self.tokens.push(line.number, Token::Comment(line.text.clone()));
                Fit::Taken
            }
            _ => self.feed(line.number, &line.text),
        };
        self.after_blank = line.plain.is_empty();
        fit
    }

    fn early(&mut self, ranks: Option<Ranks>) -> Option<Entry> {
        let is_due = self.is_prompt && self.fen.is_some() && !self.is_given;
        self.is_given |= is_due;
        is_due.then(|| Entry::new(Some(self.line), self.start(ranks)))
    }

    fn finish(self: Box<Self>, ranks: Option<Ranks>) -> Finished {
        let record = self.record(ranks);
        let entries = match record {
            Ok(record) if self.is_given => {
                let problems = record.problems().iter();
                problems
                    .map(|it| Entry::note(it.line.unwrap_or(self.line), it.words.clone()))
                    .collect()
            }
            Err(_) if self.is_given => Vec::new(),
            record => vec![Entry::new(Some(self.line), record)],
        };
        Finished { entries, unused: self.held, is_game: true }
    }
}
