//! CBF, CCBridge's XML: a head of tags, and a tree of moves that is listed depth first.

use std::collections::BTreeMap;

use canju_core::xiangqi::Move;
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::dhtmlxq::square;
use canju_text::record::{MOST_MOVES, Record, too_many_moves};
use serde::Deserialize;

use super::depth_first::{StoredMove, read_tree};
use super::limits::MOST_FIELDS;
use super::start::start;

pub const ROOT: &str = "<ChineseChessRecord";

/// The value of the element that stands for the start, and has the comment on the whole game.
const NO_MOVE: &str = "00-00";

#[derive(Deserialize)]
struct Cbf {
    #[serde(rename = "Head", default)]
    head: BTreeMap<String, String>,
    #[serde(rename = "MoveList", default)]
    list: MoveList,
}

#[derive(Default, Deserialize)]
struct MoveList {
    #[serde(rename = "Move", default)]
    moves: Vec<Element>,
}

#[derive(Deserialize)]
struct Element {
    #[serde(rename = "@value")]
    value: String,
    #[serde(rename = "@branch", default)]
    branch: u8,
    #[serde(rename = "@end", default)]
    end: u8,
    #[serde(rename = "$text", default)]
    comment: String,
}

impl Element {
    fn mv(&self) -> Option<Move> {
        let (from, to) =
            self.value.trim().split_once('-').filter(|(a, b)| a.len() == 2 && b.len() == 2)?;
        Some(Move { from: square(from.as_bytes())?, to: square(to.as_bytes())? })
    }
}

pub fn read(text: &str) -> Result<Record, ParseError> {
    if text.matches(ROOT).count() > 1 {
        return Err(ParseError::new(words!(
            "a CBF file holds one game, and this has several",
            "一个 CBF 文件只能有一局棋，这里却有多局"
        )));
    }
    // Each move has at most two tags, and each is held until all have been read.
    if text.matches('<').count() > 2 * (MOST_MOVES + MOST_FIELDS) {
        return Err(too_many_moves());
    }
    let cbf: Cbf = quick_xml::de::from_str(text).map_err(|error| {
        ParseError::new(words!(
            "its XML is not that of a CBF file: {error}",
            "它的 XML 不是 CBF 格式：{error}"
        ))
    })?;
    let mut moves = cbf.list.moves.into_iter().peekable();
    let root = moves.next_if(|element| element.value == NO_MOVE);
    let mut record =
        start(cbf.head.get("FEN").map_or("", String::as_str), moves.peek().and_then(Element::mv))?;
    for (name, value) in &cbf.head {
        match name.as_str() {
            "FEN" | "RecordType" => {}
            "RecordResult" => record.add_numbered_result(value.trim().parse().unwrap_or(0)),
            "Name" => record.add_tag("Title", value),
            "Contest" => record.add_tag("Event", value),
            _ => record.add_tag(name, value),
        }
    }
    record.add_comment(0, &root.map(|root| root.comment).unwrap_or_default());
    if moves.peek().is_some() {
        read_tree(&mut record, || {
            let element = moves
                .next()
                .ok_or_else(|| ParseError::new(words!("its moves are missing", "缺少着法")))?;
            Ok(StoredMove {
                mv: element.mv(),
                has_next: element.end == 0 && moves.peek().is_some(),
                has_alternative: element.branch != 0,
                comment: element.comment,
            })
        })?;
    }
    if moves.peek().is_some() {
        let left = moves.count();
        record.add_doubt(
            None,
            words!(
                "{left} of its moves come after the end of every line",
                "有 {left} 着棋排在所有变化结束之后"
            ),
        );
    }
    Ok(record)
}
