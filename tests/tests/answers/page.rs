//! The Rust half of the board page. `tests/browser` drives the page itself.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use canju::{Metric, Tablebase};
use canju_tests::server::{Connection, Reply, Server};
use canju_tests::tables;
use tempfile::TempDir;

#[test]
fn the_browsers_solver_writes_the_commands_bytes() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        let dir = tables::shared(&["KRKN"], metric);
        let tablebase = Tablebase::open(&dir).unwrap();
        let files = canju_tables::generate::solve_in_memory(
            &tablebase,
            "KRKN".parse().unwrap(),
            metric,
            &|_| {},
        );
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
    let published: HashSet<_> =
        (include_str!("../../../docs/results/diagrams.tsv").lines().skip(1))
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
    let site = Path::new(env!("CARGO_MANIFEST_DIR")).join("../host/page/site");
    let (mut folders, mut files) = (vec![site.clone()], 0);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
                continue;
            }
            let name = path.strip_prefix(&site).unwrap().to_str().unwrap().replace('\\', "/");
            assert!(
                server.get(&format!("/{name}")).body.as_bytes() == fs::read(&path).unwrap(),
                "{name}"
            );
            files += 1;
        }
    }
    assert!(files > 20 && server.get("/app.js").headers.contains("javascript"));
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
    assert_eq!(ask_to_build(&server, "KRCKR", OWN).json()["code"], "tooLarge");
    assert!(tables::files(dir.path()).is_empty());
    assert_eq!(ask_to_build(&server, "KNKB", OWN).json()["job"]["material"], "KNKB");
}

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

/// Sends the head of a POST, with headers that `|` separates.
fn start_post(server: &Server, target: &str, headers: &str, length: usize) -> Connection {
    let mut connection = server.connect();
    let headers = headers.replace('|', "\r\n");
    let head = format!("POST {target} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n");
    connection.send(head).unwrap();
    connection
}

#[test]
fn the_pages_routes_answer_only_the_own_page_under_an_own_name() {
    let dir = TempDir::new().unwrap();
    let server = Server::start_with(dir.path(), &["--generate", "--name", "tables.example"]);
    let ask = |route: &str, headers: &str| {
        let target = format!("/page/{route}?material=KNK&task=win");
        start_post(&server, &target, headers, 0).receive().unwrap()
    };
    let foreign = [
        "Host: other.example|X-Canju-Page: 1",
        "Host: other.example:8640|Origin: http://other.example:8640|X-Canju-Page: 1",
        "Host: localhost.other.example|X-Canju-Page: 1",
        "Host: 127.0.0.1.other.example|X-Canju-Page: 1",
        "X-Canju-Page: 1",
        "Host: localhost",
        "Host: localhost|Origin: http://other.example",
        "Host: localhost|Origin: http://other.example|X-Canju-Page: 1",
        "Host: localhost:8640|Origin: http://localhost:3000|X-Canju-Page: 1",
        "Host: localhost|Origin: null|X-Canju-Page: 1",
        "Host: localhost|Sec-Fetch-Site: cross-site|X-Canju-Page: 1",
    ];
    for headers in foreign {
        for route in ["build", "cancel", "builder", "exercise", "study", "position"] {
            assert_eq!(ask(route, headers).status, 403, "{route}: {headers}");
        }
    }
    assert!(tables::files(dir.path()).is_empty());

    let own = [
        "Host: localhost:8640|Origin: http://localhost:8640|Sec-Fetch-Site: same-origin",
        "Host: 127.0.0.1:8640",
        "Host: [::1]:8640|Origin: http://[::1]:8640",
        "Host: Tables.Example|Origin: https://tables.example",
        "Host: 127.0.0.1:8640|Origin: https://tables.example",
    ];
    for headers in own {
        let reply = ask("builder", &format!("{headers}|X-Canju-Page: 1"));
        assert_eq!(reply.json()["most"], 300_000_000, "{headers}");
        assert!(!reply.headers.contains("access-control"));
    }
    let open_to_all = start_post(&server, "/chessdb.php", foreign[1], 0).receive().unwrap();
    assert!(open_to_all.status == 200 && open_to_all.headers.contains("allow-origin: *"));
}

#[test]
fn long_questions_are_few_at_a_time_and_others_do_not_wait_for_them() {
    let server = Server::start(&tables::shared(&["KNKB"], Metric::Dtm));
    // Each has its place once the server asks for its body, which then does not come.
    let own = "Host: localhost|X-Canju-Page: 1|Expect: 100-continue";
    let mut long = [(); 4].map(|()| start_post(&server, "/page/study", own, WON.len()));
    long.iter_mut().for_each(|it| assert_eq!(it.receive().unwrap().status, 100));

    assert_eq!(server.get("/page/exercise?material=KNKB&task=win").status, 503);
    assert_eq!(server.get(&format!("/api/probe?fen={WON}")).json()["best"], "f7d6");
    assert_eq!(server.get(&format!("/page/position?fen={WON}")).status, 200);
    for connection in &mut long {
        connection.send(WON).unwrap();
        assert_eq!(connection.receive().unwrap().json()["start"], WON);
    }
    assert!(server.get("/page/exercise?material=KNKB&task=win").json()["fen"].is_string());
    let vast = server.get("/page/exercise?material=KABRPKABR&task=win").json();
    assert_eq!(vast["code"], "missing");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_study_takes_little_memory() {
    const MOVES: u64 = 20_000;
    let server = Server::start(&tables::shared(&["KRK"], Metric::Dtm));
    let peak = || {
        let status = fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() << 10
    };
    let before = peak();
    // Each variation is slow, and has many better moves.
    let variations = "(a0a1) ".repeat(MOVES as usize);
    let pgn = format!("[FEN \"4k4/9/9/9/9/9/9/9/9/R2K5 w\"]\n1. a0a8 {variations}*\n");
    let mut asking =
        start_post(&server, "/page/study", "Host: localhost|X-Canju-Page: 1", pgn.len());
    asking.send(pgn).unwrap();
    let study = asking.receive().unwrap().json();
    assert!(study["nodes"][MOVES as usize + 1]["mark"]["better"][0]["iccs"].is_string());
    assert!(peak() - before < 1500 * MOVES, "{} bytes a move", (peak() - before) / MOVES);
}
