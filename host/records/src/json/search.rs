//! Finding the positions and the games in JSON, as its parts go by.

use std::collections::VecDeque;

use canju_text::language::words;
use canju_text::notation::position::{read_game, resembles_position};
use canju_text::notation::text::{fold, quote};
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::Record;
use json_event_parser::JsonEvent;

use crate::entry::{Content, Entry, Sort};
use crate::fields::{self, Field, Role, role};
use crate::limits::{MOST_BYTES, MOST_FIELDS, MOST_FRUITLESS, too_large, too_many_fields};

/// The items without a position, at the start of a list, that each get an error of their own.
const MOST_LISTED: usize = 20;
/// The positions that are found within an object before it is taken for a mere container.
const MOST_HELD: usize = 10_000;
/// So many plain values count as one object towards [`MOST_FRUITLESS`], since moves are such values.
const VALUES_PER_OBJECT: usize = 10;

#[derive(Default)]
struct List {
    /// Whether any item has had a position, and whether the present one has.
    has_any: bool,
    item_has: bool,
    /// The items before the first that had one, and what they count for.
    fruitless: usize,
    effort: usize,
    /// Its strings in a row, while it has nothing else. They may be moves.
    words: Option<String>,
}

#[derive(Default)]
struct Object {
    key: String,
    /// A value with parts of its own has no text.
    values: Vec<(String, Option<String>)>,
    bytes: usize,
    /// What has been found in those parts. It is dropped if the object is a game itself.
    held: Vec<Entry>,
    held_positions: usize,
    is_container: bool,
}

enum Open {
    List(List),
    Object(Object),
}

pub struct Search {
    line: Option<usize>,
    ranks: Option<Ranks>,
    /// The lists and objects that have not ended, the outermost first.
    open: Vec<Open>,
    /// Whether the present document has had anything.
    has_found: bool,
    pub ready: VecDeque<Entry>,
}

fn is_position(text: &str) -> bool {
    resembles_position(fold(text).trim())
}

impl Object {
    fn fields(&self) -> Vec<Field<'_>> {
        let values = self.values.iter();
        values.map(|(name, text)| Field { name, role: role(name), text: text.as_deref() }).collect()
    }
}

/// As in `{"first": FEN, "second": FEN}`.
fn is_index(fields: &[Field<'_>]) -> bool {
    fields.iter().all(|field| field.role.0 == Role::Other && field.text.is_some_and(is_position))
}

fn is_game(fields: &[Field<'_>]) -> bool {
    fields::has_position(fields) && !is_index(fields)
}

impl Search {
    pub fn new(line: Option<usize>, ranks: Option<Ranks>) -> Self {
        Self { line, ranks, open: Vec::new(), has_found: false, ready: VecDeque::new() }
    }

    pub fn take(&mut self, event: JsonEvent<'_>) -> Result<(), ParseError> {
        match event {
            JsonEvent::StartArray => {
                self.open.push(Open::List(List { words: Some(String::new()), ..List::default() }));
            }
            JsonEvent::StartObject => self.open.push(Open::Object(Object::default())),
            JsonEvent::ObjectKey(key) => {
                if let Some(Open::Object(object)) = self.open.last_mut() {
                    object.key = key.into_owned();
                }
            }
            JsonEvent::EndArray | JsonEvent::EndObject => return self.close(),
            JsonEvent::String(text) => return self.string(text.into_owned()),
            JsonEvent::Number(text) => return self.end_value(Some(text.into_owned()), false, 1),
            JsonEvent::Boolean(value) => return self.end_value(Some(value.to_string()), false, 1),
            JsonEvent::Null => return self.end_value(Some(String::new()), false, 1),
        }
        Ok(())
    }

    /// Gives out what has been found before the text broke off.
    pub fn abandon(&mut self) {
        for open in std::mem::take(&mut self.open) {
            if let Open::Object(object) = open
                && !is_game(&object.fields())
            {
                self.ready.extend(object.held);
            }
        }
    }

    fn position(&self, text: &str, title: &str) -> Entry {
        let record = read_game(text, self.ranks, None).map(|game| {
            let mut record = Record::from(&game);
            record.add_tag("Title", title);
            record
        });
        Entry::new(self.line, record)
    }

    fn no_position(&self) -> Entry {
        Entry::new(self.line, Err(fields::no_position())).of_sort(Sort::Fruitless)
    }

    fn string(&mut self, text: String) -> Result<(), ParseError> {
        let is_found = !matches!(self.open.last(), Some(Open::Object(_))) && is_position(&text);
        if is_found {
            self.give(self.open.len(), self.position(&text, ""));
        }
        self.end_value(Some(text), !is_found, 1)
    }

    /// Passes on what has been found within the first so many open lists and objects.
    fn give(&mut self, depth: usize, entry: Entry) {
        let Some(outer) = depth.checked_sub(1) else {
            self.has_found = true;
            return self.ready.push_back(entry);
        };
        let entries = match &mut self.open[outer] {
            Open::List(list) => {
                (list.has_any, list.item_has) = (true, true);
                // In a list that has positions, every item should have one.
                let mut entries = match std::mem::take(&mut list.fruitless) {
                    count @ ..=MOST_LISTED => (0..count).map(|_| self.no_position()).collect(),
                    count => {
                        let reason =
                            words!("{count} items have no position", "有 {count} 项没有局面");
                        vec![Entry::new(self.line, Err(ParseError::new(reason)))]
                    }
                };
                entries.push(entry);
                entries
            }
            Open::Object(object) if object.is_container => vec![entry],
            Open::Object(object) => {
                object.held_positions += match &entry.content {
                    Content::Record(record) => record.nodes().len(),
                    _ => 1,
                };
                object.held.push(entry);
                if object.held_positions < MOST_HELD {
                    return;
                }
                object.held_positions = 0;
                object.is_container = !is_game(&object.fields());
                let held = std::mem::take(&mut object.held);
                if object.is_container { held } else { Vec::new() }
            }
        };
        entries.into_iter().for_each(|entry| self.give(outer, entry));
    }

    fn close(&mut self) -> Result<(), ParseError> {
        match self.open.pop() {
            Some(Open::List(list)) => {
                // An empty document is no error.
                self.has_found |= self.open.is_empty() && !list.has_any && list.fruitless == 0;
                self.end_value(list.words, false, VALUES_PER_OBJECT)
            }
            Some(Open::Object(object)) => {
                for entry in self.entries_of(object) {
                    self.give(self.open.len(), entry);
                }
                self.end_value(None, false, VALUES_PER_OBJECT)
            }
            None => Ok(()),
        }
    }

    fn entries_of(&self, mut object: Object) -> Vec<Entry> {
        let held = std::mem::take(&mut object.held);
        let fields = object.fields();
        let is_alone = held.is_empty() && !object.is_container;
        if is_game(&fields) || fields::has_moves(&fields) && is_alone {
            let may_open = !fields::has_position(&fields);
            let game = fields::entry(&fields, may_open, self.line, self.ranks);
            let unread = fields.iter().filter(|it| it.text.is_none() && it.role.0 != Role::Moves);
            let note = |field: &Field<'_>| {
                let name = quote(field.name);
                let note = words!("the parts of {name} are passed over", "{name} 里的内容已略过");
                Entry::note(self.line, note).of_sort(Sort::General)
            };
            std::iter::once(game).chain(unread.map(note)).collect()
        } else if fields::has_moves(&fields) {
            let reason = words!(
                "the moves are ambiguous: put their fen in the same object",
                "着法有歧义：请把它的 fen 放在同一个对象里"
            );
            vec![Entry::new(self.line, Err(ParseError::new(reason)))]
        } else if is_index(&fields) {
            let positions =
                fields.iter().map(|it| self.position(it.text.unwrap_or_default(), it.name));
            held.into_iter().chain(positions).collect()
        } else {
            held
        }
    }

    /// Tells the list or the object around a value that it has ended.
    fn end_value(
        &mut self,
        text: Option<String>,
        is_word: bool,
        effort: usize,
    ) -> Result<(), ParseError> {
        match self.open.last_mut() {
            None if std::mem::take(&mut self.has_found) => {}
            None => self.ready.push_back(self.no_position()),
            Some(Open::List(list)) => {
                list.words =
                    list.words.take().zip(text.filter(|_| is_word)).map(|(words, word)| {
                        if words.is_empty() { word } else { words + " " + &word }
                    });
                if list.words.as_ref().is_some_and(|words| words.len() > MOST_BYTES) {
                    return Err(too_large(
                        words!("a list of strings", "一个字符串列表"),
                        MOST_BYTES,
                    ));
                } else if !list.has_any {
                    list.fruitless += 1;
                    list.effort += effort;
                    if list.effort > VALUES_PER_OBJECT * MOST_FRUITLESS {
                        return Err(ParseError::new(words!(
                            "a list has no position in its first {} items",
                            "列表的前 {} 项里没有局面",
                            list.fruitless - 1
                        )));
                    }
                } else if !list.item_has {
                    self.give(self.open.len(), self.no_position());
                }
                if let Some(Open::List(list)) = self.open.last_mut() {
                    list.item_has = false;
                }
            }
            Some(Open::Object(object)) => {
                object.bytes += object.key.len() + text.as_ref().map_or(0, String::len);
                object.values.push((std::mem::take(&mut object.key), text));
                if object.values.len() > MOST_FIELDS || object.bytes > MOST_BYTES {
                    return self.empty_container();
                }
            }
        }
        Ok(())
    }

    /// Gives out what the innermost object has so far, which is too much for one game.
    fn empty_container(&mut self) -> Result<(), ParseError> {
        let Some(Open::Object(object)) = self.open.pop() else { return Ok(()) };
        let is_too_long = object.bytes > MOST_BYTES;
        let fields = object.fields();
        let has_games = object.is_container || !object.held.is_empty() || is_index(&fields);
        if is_game(&fields) || !has_games {
            let too_long = || too_large(words!("an object", "一个对象"), MOST_BYTES);
            return Err(if is_too_long { too_long() } else { too_many_fields() });
        }
        for entry in self.entries_of(object) {
            self.give(self.open.len(), entry);
        }
        self.open.push(Open::Object(Object { is_container: true, ..Object::default() }));
        Ok(())
    }
}
