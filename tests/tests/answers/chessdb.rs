//! The server answers as chessdb's API does.

use canju::{Metric, Move, Position};
use canju_tests::server::Server;
use canju_tests::tables;
use serde_json::{Value, json};

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
const DRAWN: &str = "2b1k4/9/9/9/9/4N4/9/9/9/4K4 w";
const NO_TABLE: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";

fn start() -> Server {
    tables::shared(&["KNKB"], Metric::Dtc);
    Server::start(&tables::shared(&["KNKB"], Metric::Dtm))
}

/// A text reply, less the one NUL that must end it.
fn text(server: &Server, action: &str, rest: &str) -> String {
    let reply = server.get(&format!("/chessdb.php?action={action}&board={rest}"));
    assert_eq!(reply.status, 200);
    let text = reply.body.strip_suffix('\0').expect("a closing NUL");
    assert!(!text.contains(['\0', '\n']), "{text:?}");
    text.to_owned()
}

fn object(server: &Server, action: &str, rest: &str) -> Value {
    let reply = server.get(&format!("/chessdb.php?json=1&action={action}&board={rest}"));
    assert_eq!(reply.status, 200);
    reply.json()
}

#[test]
fn a_win_has_the_scores_and_notes_that_chessdb_gives() {
    let server = start();
    let all = text(&server, "queryall", WON);
    let entries: Vec<_> = all.split('|').collect();
    assert_eq!(entries.len(), 11);
    assert_eq!(entries[0], "move:f7d6,score:29991,rank:2,note:! (W-M-0009)");
    assert!(entries.contains(&"move:e1e0,score:0,rank:0,note:? (D-M-0000)"));
    for action in ["query", "querybest", "querysearch"] {
        assert_eq!(text(&server, action, WON), "egtb:f7d6");
    }
    assert_eq!(text(&server, "queryscore", WON), "eval:29991");

    let pv = text(&server, "querypv", WON);
    let line: Vec<_> = pv.strip_prefix("score:29991,depth:9,pv:").unwrap().split('|').collect();
    let play = |position: Position, mv: &&str| position.play(Move::from_iccs(mv)?);
    let end = line.iter().try_fold(WON.parse().unwrap(), play).unwrap();
    assert!(line.len() == 9 && end.moves().is_empty());

    let first = json!({"uci": "f7d6", "score": 29991, "rank": 2, "note": "! (W-M-0009)"});
    assert_eq!(object(&server, "queryall", WON)["moves"][0], first);
    assert_eq!(object(&server, "querybest", WON), json!({"status": "ok", "egtb": "f7d6"}));
    assert_eq!(object(&server, "queryscore", WON), json!({"status": "ok", "eval": 29991}));
    let expected = json!({"status": "ok", "score": 29991, "depth": 9, "pv": line});
    assert_eq!(object(&server, "querypv", WON), expected);
}

#[test]
fn ranks_tell_best_moves_from_those_that_keep_the_result() {
    let server = start();
    let all = text(&server, "queryall", "3k5/9/9/9/9/4N4/9/9/9/4K4 w");
    assert!(all.contains("rank:2,note:! (W-M-") && all.contains("rank:1,note:* (W-M-"), "{all}");
    let lost = text(&server, "queryall", "3k5/9/9/3N5/2b6/9/9/9/4K4/9 b");
    assert!(lost[9..].starts_with(",score:-29992,rank:2,note:! (L-M-0008)"), "{lost}");
    let dtc = text(&server, "queryall", &format!("{WON}&egtbmetric=dtc"));
    assert!(dtc.starts_with("move:f7d6,") && dtc.contains("note:! (W-00-00"), "{dtc}");
}

#[test]
fn a_draw_offers_every_drawing_move_only_to_a_side_with_an_attacker() {
    let server = start();
    let all = object(&server, "queryall", DRAWN);
    let moves = all["moves"].as_array().unwrap().iter().map(|entry| &entry["uci"]);
    let searches: Vec<_> =
        moves.clone().map(|mv| format!("search:{}", mv.as_str().unwrap())).collect();
    assert_eq!(text(&server, "query", DRAWN), searches.join("|"));
    let listed: Value = moves.map(|mv| json!({"uci": mv})).collect();
    assert_eq!(object(&server, "query", DRAWN)["search_moves"], listed);
    assert!(text(&server, "query", &WON.replace(" w", " b")).starts_with("egtb:"));
    assert!(text(&server, "querypv", DRAWN).starts_with("score:0,depth:0,pv:"));
}

#[test]
fn banned_moves_are_left_out() {
    let server = start();
    let banned = format!("{WON}&ban=move:f7d6|move:e1e0");
    let all = text(&server, "queryall", &banned);
    assert!(all.split('|').count() == 9 && !all.contains("f7d6") && !all.contains("e1e0"));
    assert_eq!(text(&server, "queryscore", &banned), "eval:0");
    assert!(!text(&server, "querypv", &banned).contains("f7d6"));
}

#[test]
fn posts_and_the_spellings_of_clients_work() {
    let server = start();
    let form = "action=querybest&board=3k5%2F9%2F5N3%2F9%2F2b6%2F9%2F9%2F9%2F4K4%2F9+w";
    assert_eq!(server.connect().post("/chessdb.php", form).body, "egtb:f7d6\0");
    assert_eq!(
        text(&server, "querybest", &format!("{WON} - - 0 1&learn=1&showall=1")),
        "egtb:f7d6"
    );
}

#[test]
fn whatever_has_no_answer_gets_its_status() {
    let server = start();
    for (action, board, status) in [
        ("queryall", "R2k5/R8/9/9/9/9/9/9/9/4K4 b", "checkmate"),
        ("queryscore", "3k5/R8/9/9/9/9/9/9/9/4K4 b", "stalemate"),
        ("querybest", "3k5/R8/9/9/9/9/9/9/9/4K4 b", "nobestmove"),
        ("queryall", NO_TABLE, "unknown"),
        ("queryscore", NO_TABLE, "unknown"),
        ("querypv", NO_TABLE, "unknown"),
        ("querybest", NO_TABLE, "nobestmove"),
        ("queryall", "4k4/9/9/9/9/9/9/9/9/4K4 w", "invalid board"),
        ("queryall", "", "invalid parameters"),
        ("", WON, "invalid parameters"),
        ("queue", WON, "ok"),
        ("store", &format!("{WON}&move=f7d6"), "ok"),
        ("store", &format!("{WON}&move=f7f6"), "invalid parameters"),
        ("learn", WON, "invalid parameters"),
        ("rulecheck", &format!("{WON}&movelist=f7f6"), "invalid movelist"),
        ("queryrule", &format!("{WON}&movelist=f7d6|a0a1|e1e0"), "invalid movelist"),
    ] {
        assert_eq!(text(&server, action, board), status, "{action} {board}");
        assert_eq!(object(&server, action, board), json!({"status": status}));
    }
}

#[test]
fn the_rule_bans_the_move_that_completes_a_foul() {
    let server = start();
    let rule_of = |mv: &str, rest: &str| {
        let all = text(&server, "queryrule", rest);
        let prefix = format!("move:{mv},rule:");
        all.split('|').find_map(|entry| entry.strip_prefix(&prefix)).unwrap().to_owned()
    };
    let checks = "4k4/8R/9/9/9/9/9/9/9/3K5 w&movelist=i8i9|e9e8|i9i8|e8e9";
    assert_eq!(rule_of("i8i9", checks), "ban");
    assert_eq!(rule_of("i8i7", checks), "none");
    assert_eq!(rule_of("i8i9", &format!("{checks}&reptimes=2")), "none");
    assert_eq!(rule_of("i8i9", &format!("{checks}|i8i9|e9e8|i9i8|e8e9&reptimes=2")), "ban");
    // The side that is being checked may repeat, and the rule has nothing to say to it.
    assert_eq!(rule_of("e9e8", &format!("{checks}|i8i9")), "none");
    let idle = "4k4/9/9/9/9/8R/9/9/9/3K5 w&movelist=i4i5|e9e8|i5i4";
    assert_eq!(rule_of("e8e9", idle), "draw");
    let listed = object(&server, "queryrule", idle);
    assert!(listed["moves"].as_array().unwrap().contains(&json!({"uci": "e8e9", "rule": "draw"})));
}

#[test]
fn rulecheck_gives_one_digit() {
    let server = start();
    let checks = "4k4/8R/9/9/9/9/9/9/9/3K5 w&movelist=i8i9|e9e8|i9i8";
    for (game, digit) in [
        (checks, "0"),
        ("4k4/9/9/9/9/8R/9/9/9/3K5 w&movelist=i4i5|e9e8|i5i4|e8e9", "1"),
        (&format!("{checks}|e8e9"), "2"),
        (&format!("{checks}|e8e9|i8i9"), "3"),
    ] {
        assert_eq!(text(&server, "rulecheck", game), digit, "{game}");
    }
}
