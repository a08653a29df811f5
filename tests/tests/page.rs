//! The Rust half of the board page. `tests/browser` drives the page itself.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use canju::{Metric, Tablebase};
use canju_tests::server::{Reply, Server};
use canju_tests::tables;
use tempfile::TempDir;

#[test]
fn the_browsers_solver_writes_the_commands_bytes() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        let dir = tables::shared(&["KRKN"], metric);
        let tablebase = Tablebase::open(&dir).unwrap();
        let files = canju::page::solve(&tablebase, "KRKN".parse().unwrap(), metric, &|_| {});
        let [results, distances] = files.unwrap().try_into().unwrap();
        for (name, bytes) in [results, distances] {
            assert!(bytes == fs::read(dir.join(&name)).unwrap(), "{name}");
        }
    }
}

#[test]
fn the_endings_have_the_published_values() {
    let dir = TempDir::new().unwrap();
    let reply = Server::start(dir.path()).get("/page/endings").json();
    let shown: HashSet<_> = (reply["endings"].as_array().unwrap().iter())
        .filter_map(|it| Some((it["fen"].as_str()?, it["result"].as_str()?, it["plies"].as_u64())))
        .collect();
    let published: HashSet<_> = (include_str!("../../docs/results/diagrams.tsv").lines().skip(1))
        .map(|row| row.split('\t').collect::<Vec<_>>())
        .map(|cells| (cells[3], cells[5], cells[6].parse().ok()))
        .collect();
    assert!(published.len() > 150);
    assert_eq!(shown, published);
}

#[test]
fn the_server_has_every_file_of_the_page() {
    let dir = TempDir::new().unwrap();
    let server = Server::start(dir.path());
    let site = Path::new(env!("CARGO_MANIFEST_DIR")).join("../host/src/page/site");
    let files = tables::files(&site);
    assert!(files.contains_key("app.js"));
    for (name, bytes) in files.iter().filter(|(name, _)| !name.ends_with(".ts")) {
        assert!(server.get(&format!("/{name}")).body.as_bytes() == bytes, "{name}");
    }
}

fn ask_to_build(server: &Server, material: &str, headers: &str) -> Reply {
    let mut connection = server.connect();
    let request = format!("POST /page/build?material={material} HTTP/1.1\r\nHost: localhost\r\n");
    connection.send(format!("{request}{headers}Content-Length: 0\r\n\r\n")).unwrap();
    connection.receive().unwrap()
}

#[test]
fn tables_are_built_only_with_the_flag_for_the_own_page_and_within_the_size() {
    const OWN: &str = "X-Canju-Page: 1\r\n";
    let dir = TempDir::new().unwrap();
    assert_eq!(ask_to_build(&Server::start(dir.path()), "KNKB", OWN).status, 403);

    let server = Server::start_with(dir.path(), &["--generate", "--max-positions", "1M"]);
    assert_eq!(ask_to_build(&server, "KNKB", "").status, 403);
    assert_eq!(ask_to_build(&server, "KRCKR", OWN).json()["phrase"], "tooLarge");
    assert!(tables::files(dir.path()).is_empty());
    assert_eq!(ask_to_build(&server, "KNKB", OWN).json().get("error"), None);
}
