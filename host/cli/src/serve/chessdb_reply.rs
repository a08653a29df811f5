//! chessdb's replies, each as text and as JSON.

use canju_tables::Position;
use serde::Serialize;

use super::reply::{self, Response};

/// The fields of an answer go beside `"status":"ok"`.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Reply {
    /// A word such as `unknown`, which is all there is.
    #[serde(skip)]
    Status(&'static str),
    Ranked {
        moves: Vec<RankedJson>,
    },
    Ruled {
        moves: Vec<RuledJson>,
    },
    Search {
        search_moves: Vec<SearchJson>,
    },
    Best {
        egtb: String,
    },
    /// 0 is no repetition and 1 a draw. With 2 the side to move loses, and with 3 the other.
    Checked {
        rule: u8,
    },
    Eval {
        eval: i64,
    },
    Line {
        score: i64,
        depth: u32,
        pv: Vec<String>,
    },
}

#[derive(Serialize)]
pub(super) struct RankedJson {
    pub uci: String,
    pub score: i64,
    pub rank: u8,
    pub note: String,
}

#[derive(Serialize)]
pub(super) struct RuledJson {
    pub uci: String,
    pub rule: &'static str,
}

#[derive(Serialize)]
pub(super) struct SearchJson {
    pub uci: String,
}

#[derive(Serialize)]
struct ReplyJson<'a> {
    status: &'static str,
    #[serde(flatten)]
    answer: Option<&'a Reply>,
}

fn joined<T>(entries: &[T], text: impl Fn(&T) -> String) -> String {
    entries.iter().map(text).collect::<Vec<_>>().join("|")
}

impl Reply {
    pub(super) fn game_over(position: &Position) -> Option<Self> {
        let end = || Self::Status(if position.in_check() { "checkmate" } else { "stalemate" });
        position.moves().is_empty().then(end)
    }

    pub(super) fn as_json(&self) -> Response {
        reply::json(&match self {
            Self::Status(status) => ReplyJson { status, answer: None },
            answer => ReplyJson { status: "ok", answer: Some(answer) },
        })
    }

    pub(super) fn as_text(&self) -> Response {
        let text = match self {
            Self::Status(status) => (*status).to_owned(),
            Self::Ranked { moves } => joined(moves, |RankedJson { uci, score, rank, note }| {
                format!("move:{uci},score:{score},rank:{rank},note:{note}")
            }),
            Self::Ruled { moves } => {
                joined(moves, |it| format!("move:{},rule:{}", it.uci, it.rule))
            }
            Self::Search { search_moves } => {
                joined(search_moves, |it| format!("search:{}", it.uci))
            }
            Self::Best { egtb } => format!("egtb:{egtb}"),
            Self::Checked { rule } => rule.to_string(),
            Self::Eval { eval } => format!("eval:{eval}"),
            Self::Line { score, depth, pv } => {
                format!("score:{score},depth:{depth},pv:{}", pv.join("|"))
            }
        };
        // Some clients cut the last byte off unseen, and fail if it is not this NUL.
        reply::text(text + "\0")
    }
}
