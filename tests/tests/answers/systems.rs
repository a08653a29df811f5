//! What differs between systems: the names of files, and files that another process has open.

use std::fs;
use std::path::Path;

use canju_tests::server::Server;
use canju_tests::tables::command;
use tempfile::TempDir;

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

fn run(dir: &Path, words: &[&str]) -> String {
    let output = command(dir).current_dir(dir).args(words).output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn paths_and_arguments_may_be_chinese_and_have_spaces() {
    let dir = TempDir::with_prefix("残局 库 ").unwrap();
    let dir = dir.path();
    run(dir, &["generate", "单马对单象"]);
    fs::write(dir.join("我的 棋谱.pgn"), format!("[FEN \"{WON}\"]\r\n1. 帅五退一 *\r\n")).unwrap();
    run(dir, &["annotate", "我的 棋谱.pgn", "--notation", "chinese", "--pgn", "批 注.pgn"]);
    assert!(fs::read_to_string(dir.join("批 注.pgn")).unwrap().contains("马四退六"));
    run(dir, &["pack", "KNKB", "--out", "马 象.pak"]);
    assert!(
        run(dir, &["probe", WON, "--dir", "马 象.pak", "--notation", "chinese"])
            .contains("马四退六")
    );
}

#[test]
fn a_table_is_rebuilt_while_a_server_has_it_open() {
    let dir = TempDir::new().unwrap();
    run(dir.path(), &["generate", "KNKB"]);
    let server = Server::start(dir.path());
    let best = |fen: &str| server.get(&format!("/api/probe?fen={fen}")).json()["best"].clone();
    assert_eq!(best(WON), "f7d6");

    // On Windows the old files may linger under hidden names until the server lets go of them.
    let tables = || ["KNKB.wdl", "KNKB.dtm"].map(|name| fs::read(dir.path().join(name)).unwrap());
    let before = tables();
    run(dir.path(), &["generate", "KNKB", "--rebuild"]);
    assert!(tables() == before);
    assert_eq!(best("5k3/9/3N5/9/6b2/9/9/9/4K4/9 w"), "d7f6");
}
