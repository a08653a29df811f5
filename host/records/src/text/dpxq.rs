//! The text that dpxq.com makes of a game: headings, `【主变】`, numbered moves with prose between them,
//! and then each variation under a line such as `变①接主变第7回合`.

use std::collections::{BTreeMap, BTreeSet};

use canju_core::xiangqi::{Color, Position};
use canju_text::Game;
use canju_text::language::words;
use canju_text::notation::moves::starts_with_black;
use canju_text::notation::text::quote;
use canju_text::notation::tokens::{Token, Tokens};
use canju_text::notation::word::{is_move, leading_words, read_word};
use canju_text::notation::{ParseError, Ranks, parse_game_with};
use canju_text::record::{MOST_MOVES, Record, too_many_moves};

use super::diagram::{self, Diagram};
use super::draft::{Draft, Finished, Fit};
use super::headings;
use super::kind::Kind;
use super::source::Line;
use crate::entry::Entry;
use crate::movetext::add_moves_after;

/// The words and remarks of all the lines of play.
const MOST_TOKENS: usize = 4 * MOST_MOVES;

/// What follows `【主变`, on the line that opens the main line.
fn after_main_mark(plain: &str) -> Option<&str> {
    plain.strip_prefix("【主变").or(plain.strip_prefix("【主變"))
}

pub fn is_main_mark(plain: &str) -> bool {
    after_main_mark(plain).is_some()
}

/// Whether a line is a heading that such a text may start with.
pub fn is_heading(plain: &str) -> bool {
    headings::split(plain).is_some_and(|(name, _)| headings::tag_name(name).is_some())
}

pub fn is_title(plain: &str) -> bool {
    headings::split(plain).is_some_and(|(name, _)| headings::tag_name(name) == Some("Title"))
}

/// ①, which says that a move has an alternative.
fn is_mark(letter: char) -> bool {
    matches!(letter, '①'..='⑳' | '㉑'..='㉟' | '㊱'..='㊿')
}

/// The number of the round that a line starts with.
fn round_of(plain: &str) -> Option<usize> {
    let (number, _) = plain.split_once(['.', ','])?;
    number.parse().ok()
}

/// The line over a variation.
struct Head {
    label: String,
    /// The label of the line that it leaves. The main line's is empty.
    parent: String,
    round: usize,
}

impl Head {
    fn parse(plain: &str) -> Option<Self> {
        let rest = plain.trim_start_matches('【').strip_prefix(['变', '變'])?;
        let (label, rest) = rest.split_once('接')?;
        let (parent, rest) = rest.split_once('第')?;
        let round = rest.split_once("回合")?.0.trim().parse().ok()?;
        let parent = parent.trim().trim_start_matches(['主', '变', '變']).trim();
        Some(Self { label: label.trim().to_owned(), parent: parent.to_owned(), round })
    }
}

/// One line of play.
#[derive(Default)]
struct Section {
    line: usize,
    head: Option<Head>,
    fen: Option<String>,
    /// The numbers of its first and its latest round.
    rounds: Option<(usize, usize)>,
    tokens: Tokens,
}

/// A line of play that is in the record: its nodes from the one that it leaves, and the round of that.
struct Placed {
    nodes: Vec<usize>,
    round: usize,
}

impl Placed {
    /// The line that the nodes from `first` on have added after `start`.
    fn new(record: &Record, start: usize, first: usize, round: usize) -> Self {
        let own = (first < record.nodes().len()).then_some(first);
        let own =
            std::iter::successors(own, |&node| record.nodes()[node].children().first().copied());
        Self { nodes: std::iter::once(start).chain(own).collect(), round }
    }

    /// The node at which a side is to move in a round.
    fn node(&self, record: &Record, round: usize, side: Color) -> Option<usize> {
        let starts_late = record.nodes()[self.nodes[0]].position().turn() == Color::Black;
        let ply =
            round.checked_sub(self.round)?.checked_mul(2)? + usize::from(side == Color::Black);
        self.nodes.get(ply.checked_sub(starts_late.into())?).copied()
    }
}

impl Section {
    /// Whether a line is moves of this section, and not a remark that names some.
    fn is_moves(&self, plain: &str) -> bool {
        let is_readable = leading_words(plain).all(|word| read_word(word).is_ok());
        let is_only_moves = is_readable && leading_words(plain).any(is_move);
        match (round_of(plain), self.rounds) {
            (None, _) => false,
            (Some(_), None) => is_only_moves || leading_words(plain).take(2).any(is_move),
            // A line in its turn is moves even with a slip in it, which is then reported.
            (Some(round), Some((_, last))) => round == last + 1 || round >= last && is_only_moves,
        }
    }

    /// The node of the record that a variation leaves.
    fn start(&self, record: &Record, placed: &BTreeMap<String, Placed>) -> Option<usize> {
        let head = self.head.as_ref()?;
        let node = |side| placed.get(&head.parent)?.node(record, head.round, side);
        let node = match &self.fen {
            Some(fen) => {
                let position = *parse_game_with(fen, None).ok()?.position();
                let has_board =
                    |&node: &usize| record.nodes()[node].position().pieces().eq(position.pieces());
                Color::ALL.into_iter().filter_map(node).find(has_board)
            }
            None => node(if starts_with_black(&self.tokens) { Color::Black } else { Color::Red }),
        };
        node.filter(|&node| record.is_continued(node))
    }

    fn text(&self) -> String {
        let texts = self.tokens.list().iter().filter_map(|(_, token)| match token {
            Token::Word(text) | Token::Comment(text) | Token::Doubt(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join(" ")
    }
}

#[derive(Default)]
pub struct Dpxq {
    line: usize,
    tags: Vec<(String, String)>,
    diagram: Option<Diagram>,
    /// Whether `【主变` has come.
    has_begun: bool,
    /// The section that is being read, and those before it. The first of all is the main line.
    section: Section,
    earlier: Vec<Section>,
    earlier_tokens: usize,
    marks: BTreeSet<char>,
    /// Remarks that are nothing but moves.
    doubts: Vec<(usize, String)>,
}

impl Dpxq {
    pub fn new(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    fn is_overfull(&self) -> bool {
        self.earlier_tokens + self.section.tokens.list().len() > MOST_TOKENS
    }

    /// Says whether a line is a part of the position that the present section starts from.
    fn take_start(&mut self, line: &Line) -> bool {
        let is_drawn =
            self.section.head.is_none() && (self.diagram.is_some() || diagram::is_row(&line.plain));
        if is_drawn && self.diagram.get_or_insert_default().take(line) {
            return true;
        }
        let inside = line.plain.trim_matches(['{', '}', ' ']);
        let fen = inside.split('/').map(str::trim).collect::<Vec<_>>().join("/");
        let is_fen = self.section.fen.is_none()
            && Kind::of(&fen) == Kind::Position
            && fen.matches('/').count() > 6;
        if is_fen {
            self.section.fen = Some(fen);
        }
        is_fen
    }

    fn take_text(&mut self, line: &Line) {
        let moves = line.plain.replace(is_mark, " ");
        if self.has_begun && self.section.is_moves(&moves) {
            self.marks.extend(line.plain.matches(is_mark).flat_map(str::chars));
            let round = round_of(&moves).unwrap_or(0).min(MOST_MOVES);
            self.section.rounds =
                Some((self.section.rounds.map_or(round, |(first, _)| first), round));
            return self.section.tokens.feed(line.number, &line.text.replace(is_mark, " "));
        }
        let is_only_moves = leading_words(&moves).all(|word| read_word(word).is_ok());
        if is_only_moves && leading_words(&moves).any(is_move) {
            self.doubts.push((line.number, quote(&line.plain)));
        }
        self.section.tokens.push(line.number, Token::Comment(line.text.clone()));
    }

    fn start(&self, main: &Section, ranks: Option<Ranks>) -> Result<Record, ParseError> {
        let game = match (&main.fen, &self.diagram) {
            (Some(fen), _) => parse_game_with(fen, ranks)?,
            (None, Some(diagram)) => Game::new(diagram.position(&main.tokens, ranks)?),
            (None, None) => Game::new(Position::opening()),
        };
        let mut record = Record::from(&game);
        for (name, value) in &self.tags {
            if record.tag(name).is_none() || name != "Result" {
                record.add_tag(name, value);
            }
        }
        self.diagram.iter().flat_map(|it| &it.remarks).for_each(|text| record.add_comment(0, text));
        Ok(record)
    }

    fn record(&self, ranks: Option<Ranks>) -> Result<Record, ParseError> {
        if self.is_overfull() {
            return Err(too_many_moves());
        }
        let mut record = self.start(self.earlier.first().unwrap_or(&self.section), ranks)?;
        let mut placed = BTreeMap::new();
        let mut unmet = self.marks.clone();
        for section in self.earlier.iter().chain([&self.section]) {
            let label = section.head.as_ref().map_or("", |head| &head.label);
            unmet.retain(|&mark| !label.contains(mark));
            let start = if section.head.is_none() {
                Some(record.end())
            } else {
                section.start(&record, &placed)
            };
            let Some(start) = start else {
                let label = quote(label);
                let doubt = words!(
                    "variation {label} starts from a position that is not in the game: taken for a comment",
                    "变着 {label} 的起点不在棋局里：已当作注释"
                );
                record.add_doubt(Some(section.line), doubt);
                record.add_comment(0, &section.text());
                continue;
            };
            let first = record.nodes().len();
            add_moves_after(&mut record, start, &section.tokens, ranks.into())?;
            let round = section
                .head
                .as_ref()
                .map(|head| head.round)
                .or(section.rounds.map(|(first, _)| first));
            placed.insert(label.to_owned(), Placed::new(&record, start, first, round.unwrap_or(1)));
        }
        for mark in unmet {
            record.add_doubt(
                Some(self.line),
                words!("variation {mark} is missing", "缺少变着 {mark}"),
            );
        }
        for (line, text) in &self.doubts {
            record.add_doubt(
                Some(*line),
                words!("{text} is taken for a comment", "{text} 已当作注释"),
            );
        }
        Ok(record)
    }
}

impl Draft for Dpxq {
    fn offer(&mut self, line: &Line) -> Fit {
        let plain = line.plain.as_str();
        let is_next_game = is_title(plain) || is_main_mark(plain) || Kind::of(plain).is_marked();
        if self.has_begun && is_next_game {
            return Fit::Foreign;
        } else if plain.starts_with(['棋']) && plain.contains("由") && plain.ends_with("生成") {
            return Fit::Last;
        } else if self.is_overfull()
            || self.section.rounds.is_none() && self.take_start(line)
            || plain.is_empty()
        {
            return Fit::Taken;
        }
        if let Some(result) = after_main_mark(plain) {
            self.has_begun = true;
            self.tags.push(("Result".to_owned(), result.trim_matches([':', '】', ' ']).to_owned()));
        } else if let Some((name, value)) = headings::split(&line.text).filter(|_| !self.has_begun)
        {
            self.tags.push((headings::tag_name(name).unwrap_or(name).to_owned(), value.to_owned()));
        } else if let Some(head) = Head::parse(plain).filter(|_| self.has_begun) {
            let next = Section { line: line.number, head: Some(head), ..Section::default() };
            // A section takes about as much memory as ten words.
            self.earlier_tokens += 10 + self.section.tokens.list().len();
            self.earlier.push(std::mem::replace(&mut self.section, next));
        } else if Kind::of(plain) == Kind::Position && plain.matches('/').count() == 9 {
            return Fit::Foreign;
        } else {
            self.take_text(line);
        }
        Fit::Taken
    }

    fn finish(self: Box<Self>, ranks: Option<Ranks>) -> Finished {
        let entries = vec![Entry::new(Some(self.line), self.record(ranks))];
        Finished { entries, unused: Vec::new(), is_game: true }
    }
}
