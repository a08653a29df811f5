//! Files of games: their list, one game's tree with its marks, and all of them as PGN.

use serde_json::{Value, json};

use super::moves::{fen, named};
use super::{Failure, Question};
use crate::json::strings;
use crate::xiangqi::generate::Cost;
use crate::xiangqi::notation::Notation;
use crate::xiangqi::records::{Content, Node, OWN_REMARK, Reader, Record};
use crate::xiangqi::report::Annotated;
use crate::xiangqi::study::{Annotation, Note};
use crate::{Detail, Error, Material, Metric, Query};

/// Each game of a file as PGN, which the page sends back with its later questions; or why it cannot
/// be read.
pub fn games(question: &Question<'_>) -> Value {
    let (mut games, mut remarks) = (Vec::new(), Vec::new());
    for entry in Reader::new(question.file, None) {
        let place = entry.line.map_or(String::new(), |line| format!("line {line}: "));
        match entry.content {
            Content::Record(record) => games.push(json!({
                "title": record.title(),
                "pgn": record.to_pgn(Notation::Iccs),
                "problems": strings(record.problems()),
            })),
            Content::Unreadable(error) => {
                games.push(json!({"problems": [format!("{place}{error}")]}))
            }
            Content::Note(note) => remarks.push(format!("{place}{note}")),
        }
    }
    json!({"games": games, "remarks": remarks})
}

impl Question<'_> {
    fn records(&self) -> impl Iterator<Item = Record> {
        Reader::new(self.file, None).filter_map(|entry| match entry.content {
            Content::Record(record) => Some(record),
            _ => None,
        })
    }

    fn annotate(&self, record: &Record) -> Result<Annotation<crate::Value>, Error> {
        let detail = if self.metric() == Metric::Dtc { Metric::Dtc.into() } else { Detail::Most };
        self.tables.review(&Query::new(record).detail(detail).limit(0))
    }

    /// The missing table to offer: the largest that the asker can build, or else the smallest.
    fn most_useful(&self, annotation: &Annotation<crate::Value>) -> Option<Material> {
        let sizes =
            || annotation.missing.iter().filter_map(|&it| Some((Cost::positions_of(it)?, it)));
        let within_reach = sizes().filter(|&(positions, _)| Some(positions) <= self.number("most"));
        within_reach.max().or(sizes().min()).map(|(_, material)| material)
    }
}

fn mark(note: &Note<crate::Value>) -> Value {
    json!({
        "kind": note.mark.to_string(),
        "after": note.after.wdl().to_string(),
        "better": note.better.iter().map(|&mv| named(&note.position, mv)).collect::<Value>(),
    })
}

pub fn study(question: &Question<'_>) -> Result<Value, Failure> {
    let record = question.records().next().ok_or(Failure::phrase("noGames"))?;
    let annotation = question.annotate(&record)?;
    let describe = |node: &Node| {
        let comments = node.comments().iter().filter(|text| !text.starts_with(OWN_REMARK));
        json!({
            "move": node.arrival().map(|(parent, mv)| named(record.nodes()[parent].position(), mv)),
            "children": node.children(),
            "comments": strings(comments),
        })
    };
    let mut nodes: Vec<_> = record.nodes().iter().map(describe).collect();
    annotation.notes.iter().for_each(|note| nodes[note.node]["mark"] = mark(note));
    Ok(json!({
        "start": fen(record.start(), record.nodes()[0].clock()),
        "nodes": nodes,
        "hasWrongResult": annotation.wrong_result.is_some(),
        "trouble": question.most_useful(&annotation).map(|it| question.missing(it, question.metric())),
    }))
}

pub fn pgn(question: &Question<'_>) -> Result<Value, Failure> {
    let mut text = String::new();
    for record in question.records() {
        let annotation = &question.annotate(&record)?;
        text += &Annotated { record: &record, annotation, notation: question.notation() }.pgn();
    }
    Ok(json!({"pgn": text}))
}
