//! Properties of the readers of games: whatever a file holds, each entry is a legal tree or a
//! reason, and a tree comes back from the PGN that canju writes.

use canju::notation::Notation;
use canju::records::{Content, Reader, Record};

use super::Property;
use crate::saved::{self, STUDY, read_one};

fn moves(record: &Record) -> Vec<(u32, String)> {
    let mut moves: Vec<_> =
        record.nodes().iter().map(|node| (node.ply(), node.position().to_string())).collect();
    moves.sort();
    moves
}

fn check_record(record: &Record) {
    for node in record.nodes() {
        if let Some((parent, mv)) = node.arrival() {
            assert_eq!(record.nodes()[parent].position().play(mv).as_ref(), Some(node.position()));
        }
    }
    assert!(record.problems().iter().all(|problem| !problem.reason.is_empty()));
    // No tag and no comment can break out of its place, and become a move or a game.
    for notation in [Notation::Iccs, Notation::Chinese] {
        let again = read_one(record.to_pgn(notation));
        assert_eq!(moves(&again), moves(record));
        if record.cut().is_none() {
            assert_eq!(again.main_line().moves(), record.main_line().moves());
        }
    }
}

fn check(file: &[u8]) -> bool {
    let mut has_record = false;
    for entry in Reader::new(file, None) {
        match entry.content {
            Content::Record(record) => {
                check_record(&record);
                has_record = true;
            }
            Content::Unreadable(error) => assert!(!error.to_string().is_empty()),
            _ => {}
        }
    }
    has_record
}

fn study() -> Record {
    read_one(STUDY)
}

fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    let fen = study().start().to_string();
    texts.iter().map(|text| text.replace('@', &fen).into_bytes()).collect()
}

/// XQF, plain and scrambled.
pub const XQF: Property = Property {
    name: "xqf",
    check,
    seeds: || [10, 11, 18].map(|it| saved::xqf(&study(), it, *b"scrambled")).into(),
};

/// CBR and CBL.
pub const CCBRIDGE: Property = Property {
    name: "ccbridge",
    check,
    seeds: || vec![saved::cbr(&study()), saved::cbl(&[study(), study()])],
};

/// The older CBL. The input is packed first, since few changes to a stream would unpack at all.
pub const OLD_CBL: Property = Property {
    name: "old_cbl",
    check: |contents| check(&saved::old_cbl_of(contents)),
    seeds: || vec![saved::old_cbl(&[study(), study()])],
};

/// CCBridge's XML.
pub const CBF: Property =
    Property { name: "cbf", check, seeds: || vec![saved::cbf(&study()).into_bytes()] };

/// Forum posts and saved pages.
pub const DHTMLXQ: Property = Property {
    name: "dhtmlxq",
    check,
    seeds: || {
        texts(&[
            &saved::dhtmlxq(&study()),
            "<html>[DhtmlXQ_fen]@[/DhtmlXQ_fen][DhtmlXQ_movelist][/DhtmlXQ_movelist]\n\
             <script>var DhtmlXQ_movelist = '[0_1_0]52333031[/0_1_0][0_2_1]2402[/0_2_1]';</script>",
        ])
    },
};

/// PGN, WXF and bare moves.
pub const GAME_TEXT: Property = Property {
    name: "game_text",
    check,
    seeds: || {
        texts(&[
            &STUDY.repeat(2),
            "FORMAT WXF\nRED A;;;\nFEN @\nSTART{\n 1. H4-6 K4+1 /* a */\n}END\n",
            "残局\n@\n1. 马四退六! 将４进１ // 只此一着\n2. 马六进八 $1\n",
            "1. C2=5 H8+7 ; remark\n2. h0g2 1/2-1/2\n",
        ])
    },
};

/// Tables with named columns.
pub const CSV: Property = Property {
    name: "csv",
    check,
    seeds: || {
        texts(&[
            "id,side,fen,moves,winner\n#1,red,@,\"f7d6, d9d8\",black\n2,,\"@\",,\n",
            "题目\n标题;局面;着法\n=1+1;@;马四退六\n",
        ])
    },
};

/// JSON documents and lines.
pub const JSON: Property = Property {
    name: "json",
    check,
    seeds: || {
        texts(&[
            "{\"fen\": \"@\", \"turn\": \"w\", \"moves\": [\"f7d6\", \"d9d8\"]}\n[\"@\"]\n",
            "{\n \"set\": [\n  {\"name\": \"<b>\\u007d\", \"fen\": \"@\", \"note\": \"}\\n[a \\\"b\\\"]\"}\n ]\n}\n",
        ])
    },
};
