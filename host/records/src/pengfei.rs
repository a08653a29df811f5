//! Pengfei's XML: an `n` element for the game, and within it one for each move, nested as the moves
//! follow each other.

use canju_core::xiangqi::Move;
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::text::quote;
use canju_text::record::{MOST_MOVES, Record, too_many_moves};
use quick_xml::events::{BytesStart, Event};

use super::entry::{Entries, Entry};
use super::limits::{MOST_FIELDS, too_many_fields};
use super::start::start;

/// What forums wrap a game in.
const WRAPPER: &str = "[pfchessrecord]";

/// The root's attributes that PGN has other names for.
const TAGS: [(&str, &str); 5] = [
    ("win", "Result"),
    ("create-time", "Date"),
    ("place", "Site"),
    ("open", "Opening"),
    ("remark", "Annotator"),
];

#[derive(Default)]
struct Element {
    /// The move, or for the root the FEN.
    m: String,
    comment: String,
    is_default: bool,
    children: Vec<usize>,
}

/// One game's elements. The first is the root.
#[derive(Default)]
struct Tree {
    elements: Vec<Element>,
    tags: Vec<(String, String)>,
}

/// Where the next `n` element starts.
fn find_root(text: &str) -> Option<usize> {
    let is_element = |at: &usize| text[at + 2..].starts_with(char::is_whitespace);
    text.match_indices("<n").map(|(at, _)| at).find(is_element)
}

/// Whether a text has the start of such a game.
pub fn is_mentioned(text: &str) -> bool {
    let has_attributes = |root: &str| {
        let words = root.split_whitespace().take(100);
        words.filter(|word| word.starts_with("version=") || word.starts_with("m=")).count() > 1
    };
    text.starts_with(WRAPPER) || find_root(text).is_some_and(|at| has_attributes(&text[at..]))
}

fn broken(cause: impl std::fmt::Display) -> ParseError {
    ParseError::new(words!("its XML is broken: {cause}", "它的 XML 有错：{cause}"))
}

fn tag_name(attribute: &str) -> String {
    let known = TAGS.iter().find(|(name, _)| *name == attribute);
    let mut name = known.map_or(attribute, |(_, tag)| tag).to_owned();
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    name
}

impl Tree {
    fn add(&mut self, parent: Option<usize>, start: &BytesStart<'_>) -> Result<usize, ParseError> {
        if self.elements.len() > MOST_MOVES {
            return Err(too_many_moves());
        }
        let mut element = Element::default();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(broken)?;
            // Some writers escape only quotes, so a lone ampersand is text.
            let value = html_escape::decode_html_entities(&attribute.value).into_owned();
            match attribute.key.as_ref() {
                "m" => element.m = value,
                "c" => element.comment = value,
                "default" => element.is_default = value.eq_ignore_ascii_case("true"),
                "version" => {}
                _ if self.tags.len() >= MOST_FIELDS => return Err(too_many_fields()),
                name if parent.is_none() => self.tags.push((tag_name(name), value)),
                _ => {}
            }
        }
        let place = self.elements.len();
        self.elements.push(element);
        if let Some(parent) = parent {
            self.elements[parent].children.push(place);
        }
        Ok(place)
    }

    /// Reads the element that a text starts with, and gives the bytes that it takes.
    fn read(&mut self, text: &str) -> Result<usize, ParseError> {
        let mut reader = quick_xml::Reader::from_str(text);
        let mut open = Vec::new();
        loop {
            match reader.read_event().map_err(broken)? {
                Event::Start(start) => open.push(self.add(open.last().copied(), &start)?),
                Event::Empty(start) => drop(self.add(open.last().copied(), &start)?),
                Event::End(_) => drop(open.pop()),
                Event::Eof => {
                    return Err(ParseError::new(words!("the file is cut short", "文件不完整")));
                }
                _ => {}
            }
            if open.is_empty() {
                return Ok(reader.buffer_position() as usize);
            }
        }
    }

    /// The elements that may follow one, with that of the main line first.
    fn children(&self, element: usize) -> Vec<usize> {
        let mut children = self.elements[element].children.clone();
        children.sort_by_key(|&child| !self.elements[child].is_default);
        children
    }

    fn mv(&self, element: usize) -> Option<Move> {
        Move::from_iccs(&self.elements[element].m.trim().replace('-', ""))
    }

    fn record(&self) -> Result<Record, ParseError> {
        let first = self.children(0).first().and_then(|&first| self.mv(first));
        let mut record = start(&self.elements[0].m, first)?;
        self.tags.iter().for_each(|(name, value)| record.add_tag(name, value));
        record.add_comment(0, &self.elements[0].comment);
        // Each element that is still to be played, with the node that it follows.
        let after =
            |element, node| self.children(element).into_iter().rev().map(move |it| (it, node));
        let mut waiting = Vec::from_iter(after(0, 0));
        while let Some((element, parent)) = waiting.pop() {
            let Some(mv) = self.mv(element) else {
                let text = quote(&self.elements[element].m);
                let reason =
                    words!("{text} is not a move such as h2e2", "{text} 不是 h2e2 这样的着法");
                record.cut_after(parent, None, reason);
                continue;
            };
            match record.add_move(parent, mv)? {
                Some(node) => {
                    record.add_comment(node, &self.elements[element].comment);
                    waiting.extend(after(element, node));
                }
                None => record.cut_by_move(parent, None, Some(mv)),
            }
        }
        Ok(record)
    }
}

/// Whether what stands between the games is more than markup.
fn has_words(text: &str) -> bool {
    let text = text.replace("<!--", "").replace("-->", "");
    let after_tag = |part: &str| {
        part.rsplit(['>', ']']).next().is_some_and(|it| it.contains(char::is_alphanumeric))
    };
    text.split(['<', '[']).any(after_tag)
}

/// The games of a text.
pub fn read(text: String) -> Entries<'static> {
    let (mut next, mut games) = (Some(0), 0);
    let mut has_other_text = false;
    Box::new(std::iter::from_fn(move || {
        let at = next.take()?;
        let root = find_root(&text[at..]).map(|root| at + root);
        has_other_text |= has_words(&text[at..root.unwrap_or(text.len())]);
        let Some(root) = root else {
            let note =
                words!("the text around Pengfei's XML is passed over", "鹏飞 XML 以外的文字已略过");
            return match games {
                0 => Some(Entry::new(None, Err(broken("<n>")))),
                _ => has_other_text.then(|| Entry::note(None, note)),
            };
        };
        games += 1;
        let mut tree = Tree::default();
        let length = tree.read(&text[root..]);
        next = length.as_ref().ok().map(|length| root + length);
        Some(Entry::new(None, length.and_then(|_| tree.record())))
    }))
}
