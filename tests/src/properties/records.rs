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
    for notation in [Notation::Iccs, Notation::Chinese, Notation::Vietnamese] {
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
            "1. P2-5 M8.7 (1... B7.1) 2. P5.4 Tg5.1 3. P8-5 M2.3 4. Pt/2\n",
            "@\n1.马四退六（要着；别无他法）将４进１2.马六进八\n",
            "[Variant \"Xiangqi\"]\n[Ruleset \"a\"]\n1. h3e3 (1. h1g3) h8e8 *\n",
            "9/4a4/2P1k4/9/2P6/9/9/9/9/5K3 w\n1. P7.6 A5+6 2. P6+1 K5-1 3. d7\n",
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

/// Pengfei's XML, bare and as forums wrap it.
pub const PENGFEI: Property = Property {
    name: "pengfei",
    check,
    seeds: || {
        let game = saved::pengfei(&study());
        texts(&[&game, &format!("[pfchessrecord]<!--\n{game}\n-->[/pfchessrecord]")])
    },
};

/// DHJHtmlXQ, in a post and in a page.
pub const DHJHTMLXQ: Property = Property {
    name: "dhjhtmlxq",
    check,
    seeds: || {
        let game = saved::dhjhtmlxq(&study());
        texts(&[&game, &format!("<html>\n{game}{game}</html>")])
    },
};

/// dpxq's text.
pub const DPXQ: Property =
    Property { name: "dpxq", check, seeds: || texts(&[&saved::dpxq(&study())]) };

/// Boards that are drawn in text.
pub const DIAGRAM: Property = Property {
    name: "diagram",
    check,
    seeds: || {
        let board = saved::diagram(study().start());
        texts(&[&board, &format!("红先胜\n黑方 甲\n{board}红方 走棋方\n1. 马四退六 将４进１\n")])
    },
};

/// Tables with a row for each move.
pub const MOVE_ROWS: Property = Property {
    name: "move_rows",
    check,
    seeds: || {
        texts(&[
            "game_id,move_index,move,outcome,cpl\na,0,h2e2,DRAW,1\na,1,h9g7,DRAW,2\nb,0,c3c4,,0\n",
            "ply;move;comment\n1;C2=5;\"a\nb\"\n2;H8+7;\n1;炮二平五;\n",
        ])
    },
};

/// Zip and gzip files.
pub const ARCHIVE: Property = Property {
    name: "archive",
    check,
    seeds: || {
        let packed = saved::gzip(STUDY.as_bytes());
        let members = [("a.pgn", STUDY.as_bytes()), ("b/c.gz", &packed), ("d.jpg", b"")];
        vec![saved::zip(&members), packed]
    },
};
