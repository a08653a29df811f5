//! Files of games: their list, one game's tree with its marks, and all of them as PGN.
//!
//! These answers can be long, so they go straight into text. A tree of JSON values would take twenty
//! times the memory.

use canju_records::{Content, Reader};
use canju_report::{Annotated, strings, to_json};
use canju_tables::generate::Cost;
use canju_tables::study::{Annotation, Note};
use canju_tables::{Detail, Error, Material, Metric, Query};
use canju_text::language::Language;
use canju_text::notation::Notation;
use canju_text::record::{OWN_REMARK, Record};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::moves::{fen, named};
use super::{Failure, Question};

/// The most positions of a file that the page has read or marked at once.
const MOST_POSITIONS: usize = 1_000_000;
/// The better moves that the page shows with a mark.
const BETTER_MOVES: usize = 3;

/// Counts a record's positions, and refuses a file that has too many.
fn count(positions: &mut usize, record: &Record) -> Result<(), Failure> {
    *positions += record.nodes().len();
    let reason = "the file has over a million moves: split it up, or use `canju annotate`";
    if *positions <= MOST_POSITIONS { Ok(()) } else { Err(Failure::refused(reason)) }
}

#[derive(Default, Serialize)]
struct GameJson {
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pgn: Option<String>,
    problems: Vec<String>,
}

#[derive(Default, Serialize)]
struct FileJson {
    games: Vec<GameJson>,
    remarks: Vec<String>,
}

/// The most games and remarks that the page lists.
const MOST_ENTRIES: usize = 100_000;

/// Each game of a file as PGN, which the page sends back with its later questions; or why it cannot
/// be read.
pub fn games(question: &Question<'_>) -> Result<String, Failure> {
    let mut file = FileJson::default();
    let mut positions = 0;
    for (number, entry) in Reader::new(question.file, None).enumerate() {
        if number == MOST_ENTRIES {
            let reason = "the file has over 100,000 games: split it up, or use `canju annotate`";
            return Err(Failure::refused(reason));
        }
        let place = entry.line.map_or(String::new(), |line| format!("line {line}: "));
        match entry.content {
            Content::Record(record) => {
                count(&mut positions, &record)?;
                file.games.push(GameJson {
                    title: record.title().map(str::to_owned),
                    pgn: Some(record.to_pgn(Notation::Iccs)),
                    problems: strings(record.problems()),
                });
            }
            Content::Unreadable(error) => {
                let problems = vec![format!("{place}{error}")];
                file.games.push(GameJson { problems, ..GameJson::default() });
            }
            Content::Note(note) => file.remarks.push(format!("{place}{note}")),
        }
    }
    Ok(to_json(&file))
}

impl Question<'_> {
    fn records(&self) -> impl Iterator<Item = Record> {
        Reader::new(self.file, None).filter_map(|entry| match entry.content {
            Content::Record(record) => Some(record),
            _ => None,
        })
    }

    fn annotate(&self, record: &Record) -> Result<Annotation<canju_tables::Value>, Error> {
        let detail = if self.metric() == Metric::Dtc { Metric::Dtc.into() } else { Detail::Most };
        self.tables.review(&Query::new(record).detail(detail).hurry())
    }

    /// The missing table to offer: the largest that the asker can build, or else the smallest.
    fn most_useful(&self, annotation: &Annotation<canju_tables::Value>) -> Option<Material> {
        let sizes =
            || annotation.missing.iter().filter_map(|&it| Some((Cost::positions_of(it)?, it)));
        let within_reach = sizes().filter(|&(positions, _)| Some(positions) <= self.number("most"));
        within_reach.max().or(sizes().min()).map(|(_, material)| material)
    }
}

fn mark(note: &Note<canju_tables::Value>) -> Value {
    json!({
        "kind": note.mark.to_string(),
        "after": note.after.wdl().to_string(),
        "better": note.better.iter().take(BETTER_MOVES).map(|&mv| named(&note.position, mv)).collect::<Value>(),
    })
}

/// A record's nodes with their marks. Each is described only as it is written.
struct Nodes<'a> {
    record: &'a Record,
    /// In the order of their nodes.
    notes: &'a [Note<canju_tables::Value>],
}

impl Serialize for Nodes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nodes = self.record.nodes();
        let mut notes = self.notes.iter().peekable();
        serializer.collect_seq(nodes.iter().enumerate().map(|(place, node)| {
            let comments = node.comments().iter().filter(|text| !text.starts_with(OWN_REMARK));
            let mut object = json!({
                "move": node.arrival().map(|(parent, mv)| named(nodes[parent].position(), mv)),
                "children": node.children(),
                "comments": strings(comments),
            });
            while let Some(note) = notes.next_if(|note| note.node == place) {
                object["mark"] = mark(note);
            }
            object
        }))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StudyJson<'a> {
    start: String,
    nodes: Nodes<'a>,
    has_wrong_result: bool,
    trouble: Option<Value>,
}

pub fn study(question: &Question<'_>) -> Result<String, Failure> {
    let record = question.records().next().ok_or(Failure::phrase("noGames"))?;
    let annotation = question.annotate(&record)?;
    let missing = question.most_useful(&annotation);
    Ok(to_json(&StudyJson {
        start: fen(record.start(), record.nodes()[0].clock()),
        nodes: Nodes { record: &record, notes: &annotation.notes },
        has_wrong_result: annotation.wrong_result.is_some(),
        trouble: missing.map(|material| question.missing(material, question.metric())),
    }))
}

pub fn pgn(question: &Question<'_>) -> Result<String, Failure> {
    let mut text = String::new();
    let mut positions = 0;
    for record in question.records() {
        count(&mut positions, &record)?;
        let annotation = &question.annotate(&record)?;
        let (notation, language) = (question.notation(), Language::of(question.notation()));
        text += &Annotated { record: &record, annotation, notation, language }.pgn();
    }
    Ok(Value::from_iter([("pgn", text)]).to_string())
}
