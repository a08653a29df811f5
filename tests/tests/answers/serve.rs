//! The server's JSON route, and what it does with requests that it should not answer.

use std::fs;

use canju::Metric;
use canju_tests::server::Server;
use canju_tests::tables;
use serde_json::Value;

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

fn start() -> Server {
    Server::start(&tables::shared(&["KNKB"], Metric::Dtm))
}

fn best_query() -> String {
    format!("/chessdb.php?action=querybest&board={WON}")
}

/// Every route that reads the tables, asked about one position.
fn routes(fen: &str, material: &str) -> [String; 4] {
    [
        format!("/api/probe?generate=1&fen={fen}"),
        format!("/chessdb.php?action=queryall&learn=1&board={fen}"),
        format!("/page/position?fen={fen}"),
        format!("/page/longest?material={material}"),
    ]
}

#[test]
fn the_json_route_gives_what_the_command_prints() {
    tables::shared(&["KNKB"], Metric::Dtc);
    let dir = tables::shared(&["KNKB"], Metric::Dtm);
    let server = Server::start(&dir);
    assert!(server.address.ip().is_loopback());
    let options: [(&str, &[&str]); 3] =
        [("", &[]), ("&line=1", &["--line"]), ("&metric=dtc", &["--metric", "dtc"])];
    for fen in [WON, &WON.replace(" w", " b"), &format!("{WON} moves f7d6")] {
        for (query, flags) in options {
            let printed = tables::command(&dir).args(["probe", "--json", fen]).args(flags).output();
            let printed: Value = serde_json::from_slice(&printed.unwrap().stdout).unwrap();
            assert_eq!(server.get(&format!("/api/probe?fen={fen}{query}")).json(), printed);
            let posted = server.connect().post("/api/probe", &format!("fen={fen}{query}"));
            assert_eq!((posted.status, posted.json()), (200, printed));
        }
    }
}

#[test]
fn bad_parameters_are_refused_with_the_reason() {
    let server = start();
    for (query, reason) in [
        ("", "no fen"),
        ("fen=4k4/9/9/9/9/9/9/c8/9/R2B1K3", "Red elephant on d0"),
        (&format!("fen={WON}&metric=dtz"), "dtm or dtc"),
        ("fen=%ff%00%", ""),
        ("fen=%3Cscript%3E%0d%0aInjected:%201", ""),
    ] {
        let reply = server.get(&format!("/api/probe?{query}"));
        assert_eq!(reply.status, 400, "{query}");
        assert!(reply.json()["error"].as_str().unwrap().contains(reason), "{}", reply.body);
        assert!(reply.headers.contains("application/json") && reply.headers.contains("nosniff"));
        assert!(!reply.headers.contains("injected"));
    }
}

#[test]
fn a_missing_table_is_named_but_neither_built_nor_located() {
    let dir = tempfile::TempDir::with_prefix("private-folder").unwrap();
    let server = Server::start(dir.path());
    let [probe, chessdb, page, longest] = routes(WON, "KNKB").map(|target| server.get(&target));
    assert_eq!((probe.status, &probe.json()["missing"]), (404, &"KNKB".into()));
    assert_eq!(chessdb.body, "unknown\0");
    assert_eq!(page.json().get("answer"), Some(&Value::Null));
    for problem in [&page.json()["trouble"], &longest.json()] {
        assert_eq!(problem["command"], "canju generate KNKB");
    }
    for reply in [probe, chessdb, page, longest] {
        assert!(!reply.body.contains("private-folder"), "{}", reply.body);
    }
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[test]
fn only_the_servers_own_page_is_told_the_folder() {
    let dir = tempfile::TempDir::with_prefix("private-folder").unwrap();
    let server = Server::start_with(dir.path(), &["--name", "tables.example"]);
    let fen = WON.replace(' ', "%20");
    for (host, site, is_told) in [
        ("localhost:8640", "same-origin", true),
        ("localhost:8640", "cross-site", false),
        ("tables.example", "same-origin", false),
    ] {
        let mut connection = server.connect();
        let headers = format!("Host: {host}\r\nSec-Fetch-Site: {site}\r\nX-Canju-Page: 1\r\n\r\n");
        connection.send(format!("GET /page/position?fen={fen} HTTP/1.1\r\n{headers}")).unwrap();
        assert_eq!(connection.receive().unwrap().body.contains("private-folder"), is_told);
    }
}

#[test]
fn a_table_built_while_serving_is_found() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    assert_eq!(server.get(&best_query()).body, "nobestmove\0");
    let built = tables::command(dir.path()).args(["generate", "KNKB"]).output().unwrap();
    assert!(built.status.success());
    assert_eq!(server.get(&best_query()).body, "egtb:f7d6\0");
}

#[test]
fn a_damaged_file_is_named_only_in_the_log() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    for entry in fs::read_dir(dir.path()).unwrap() {
        fs::File::options().write(true).open(entry.unwrap().path()).unwrap().set_len(99).unwrap();
    }
    let folder = dir.path().file_name().unwrap().to_str().unwrap();
    let server = Server::start(dir.path());
    let replies = routes(WON, "KNKB").map(|target| server.get(&target));
    assert_eq!((replies[0].status, replies[1].body.as_str()), (500, "unknown\0"));
    assert_eq!(replies[2].json()["trouble"]["code"], "damaged");
    assert!(replies.iter().all(|reply| !reply.body.contains(folder)));
    let log = server.stop();
    assert!(log.lines().any(|line| line.starts_with("error") && line.contains(folder)), "{log}");
}

#[test]
fn no_request_reaches_a_file() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    fs::write(dir.path().join("note.txt"), "for the operator").unwrap();
    let server = Server::start(dir.path());
    let folder = dir.path().file_name().unwrap().to_str().unwrap();
    for path in ["/note.txt", &format!("/../{folder}/note.txt"), "/%2e/note.txt", "/page/"] {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
    assert_eq!(server.get("/page/longest?material=./note.txt").json()["code"], "badText");
    assert_eq!(server.get(&format!("/api/probe?fen={WON}&dir=elsewhere")).json()["best"], "f7d6");
}

#[test]
fn oversized_and_malformed_requests_leave_the_others_alone() {
    let server = start();
    let mut bystander = server.connect();
    let long = "9".repeat(1 << 20);
    let post = "POST /api/probe HTTP/1.1\r\nHost: localhost\r\n";
    for (request, status) in [
        (format!("GET /api/probe?fen={long} HTTP/1.1\r\n\r\n"), 431),
        (format!("GET / HTTP/1.1\r\nCookie: {long}\r\n\r\n"), 431),
        (format!("GET / HTTP/1.1\r\n{}\r\n", "Accept: */*\r\n".repeat(1000)), 431),
        (format!("{post}Content-Length: {}\r\n\r\n{long}", long.len()), 413),
        (format!("{post}Content-Length: 99999999999\r\n\r\n"), 413),
        (format!("{post}Transfer-Encoding: chunked\r\n\r\n100000\r\n{long}\r\n0\r\n\r\n"), 413),
        (format!("{post}Transfer-Encoding: chunked\r\n\r\nxyz\r\n"), 400),
        (format!("{post}Content-Length: -1\r\n\r\n"), 400),
        (format!("{post}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab"), 400),
        ("GET / HTTP/9.9\r\n\r\n".to_owned(), 400),
        ("\x16\x03\x01\0\0 not HTTP\r\n\r\n".to_owned(), 400),
        ("DELETE / HTTP/1.1\r\n\r\n".to_owned(), 405),
    ] {
        let mut connection = server.connect();
        connection.send(&request).unwrap();
        assert_eq!(connection.receive().map(|reply| reply.status), Some(status), "{request:.90}");
        assert_eq!(bystander.get(&best_query()).body, "egtb:f7d6\0");
    }
    assert!(!server.stop().contains("panicked"));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path());
    let port = server.address.port().to_string();
    let second = tables::command(dir.path()).args(["serve", "--port", &port]).output().unwrap();
    let message = String::from_utf8_lossy(&second.stderr);
    assert!(second.status.code() == Some(1) && message.contains("--port"), "{message}");
}
