//! JSON: one object a line, or any nest of lists and objects that has positions in it.

use canju_text::language::words;
use canju_text::notation::position::resembles_position;
use canju_text::notation::text::fold;
use canju_text::notation::{ParseError, Ranks, parse_game_with};
use canju_text::record::Record;
use serde_json::{Deserializer, Map, Value};

use super::entry::Entry;
use super::fields::{self, Field, role};

/// A value as a field's text. A list of strings is their words in a row.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(items) => {
            let words: Vec<_> = items.iter().map(Value::as_str).collect::<Option<_>>()?;
            (!words.iter().any(|word| is_position(word))).then(|| words.join(" "))
        }
        Value::Object(_) => None,
    }
}

fn is_position(text: &str) -> bool {
    resembles_position(fold(text).trim())
}

struct Search {
    /// The line, if the whole value is on one.
    line: Option<usize>,
    ranks: Option<Ranks>,
    found: Vec<Entry>,
}

impl Search {
    fn push(&mut self, record: Result<Record, ParseError>) {
        self.found.push(Entry::new(self.line, record));
    }

    fn visit(&mut self, value: &Value, title: &str) {
        match value {
            Value::String(text) if is_position(text) => {
                let record = parse_game_with(text, self.ranks).map(|game| {
                    let mut record = Record::from(&game);
                    record.add_tag("Title", title);
                    record
                });
                self.push(record);
            }
            Value::Array(items) => self.visit_list(items),
            Value::Object(object) => self.visit_object(object),
            _ => {}
        }
    }

    /// In a list that has positions, every item should have one.
    fn visit_list(&mut self, items: &[Value]) {
        let first = self.found.len();
        let mut has_any = false;
        for item in items {
            let before = self.found.len();
            self.visit(item, "");
            has_any |= self.found.len() > before;
            if self.found.len() == before {
                self.push(Err(no_position()));
            }
        }
        if !has_any {
            self.found.truncate(first);
        }
    }

    fn visit_object(&mut self, object: &Map<String, Value>) {
        let texts: Vec<_> = object.values().map(text).collect();
        let named = object.keys().zip(&texts);
        let fields: Vec<_> = named
            .map(|(name, text)| Field { name, role: role(name), text: text.as_deref() })
            .collect();
        let positions = texts.iter().flatten().filter(|text| is_position(text)).count();
        // As in {"first": FEN, "second": FEN}.
        let is_index =
            positions == fields.len() && fields.iter().all(|it| it.role.0 == fields::Role::Other);
        if fields::has_position(&fields) && !is_index {
            return self.push(fields::read(&fields, false, self.line, self.ranks));
        }
        let before = self.found.len();
        object.iter().for_each(|(name, value)| self.visit(value, name));
        if fields::has_moves(&fields) {
            let is_alone = self.found.len() == before;
            self.found.truncate(before);
            self.push(match is_alone {
                true => fields::read(&fields, true, self.line, self.ranks),
                false => Err(ParseError::new(words!(
                    "the moves are ambiguous: put their fen in the same object",
                    "着法有歧义：请把它的 fen 放在同一个对象里"
                ))),
            });
        }
    }
}

fn no_position() -> ParseError {
    ParseError::new(words!(
        "there is no position: put a FEN under the key \"fen\"",
        "没有局面：请把 FEN 放在 \"fen\" 键下"
    ))
}

/// The records of a text that starts on this line of its file.
pub fn read(text: &str, first_line: usize, ranks: Option<Ranks>) -> Vec<Entry> {
    let line = (text.trim_end().lines().count() == 1).then_some(first_line);
    let mut search = Search { line, ranks, found: Vec::new() };
    for value in Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter::<Value>() {
        let before = search.found.len();
        match value {
            Ok(value) => {
                search.visit(&value, "");
                if search.found.len() == before && value != Value::Array(Vec::new()) {
                    search.push(Err(no_position()));
                }
            }
            Err(error) => {
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                let reason = words!(
                    "the JSON is broken at column {}: {cause}",
                    "JSON 在第 {} 列有错：{cause}",
                    error.column()
                );
                let line = first_line + error.line().saturating_sub(1);
                search.found.push(Entry::new(Some(line), Err(ParseError::new(reason))));
                break;
            }
        }
    }
    search.found
}
