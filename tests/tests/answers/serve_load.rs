//! The server under many clients, and under slow ones.

use std::thread;
use std::time::Duration;

use canju::{Game, Metric, Position, Query, Tablebase};
use canju_tests::probe_json;
use canju_tests::server::Server;
use canju_tests::tables;
use sysinfo::{Pid, ProcessesToUpdate, System};

const BEST: &str = "/chessdb.php?action=querybest&board=3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

fn resident_kib(server: &Server) -> u64 {
    let mut system = System::new();
    let pid = Pid::from_u32(server.id());
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
    system.process(pid).expect("the server is running").memory() >> 10
}

/// Requests from random games of KRKN, each with the reply that the library says is right.
fn exchanges(tablebase: &Tablebase) -> Vec<(String, String)> {
    let start: Position = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b".parse().unwrap();
    let mut random = fastrand::Rng::with_seed(6);
    let mut position = start;
    let mut exchanges = vec![];
    while exchanges.len() < 4000 {
        let answer = tablebase.ask(&Query::new(&Game::new(position))).unwrap();
        let mut json = probe_json(&position, &answer, None);
        let fields = json.as_object_mut().unwrap();
        let place = fields.keys().position(|name| name == "table").unwrap() + 1;
        fields.shift_insert(place, "can_delay".into(), answer.can_delay().unwrap().into());
        exchanges.push((format!("/api/probe?fen={position}"), json.to_string()));
        if let (Some(best), Some(_)) = (answer.best(), answer.value().plies()) {
            let target = format!("/chessdb.php?action=querybest&board={position}");
            exchanges.push((target, format!("egtb:{}\0", best.mv)));
        }
        let next = random.choice(position.moves().iter()).map(|&mv| position.after(mv));
        position = next.filter(|next| next.material().men() == 4).unwrap_or(start);
    }
    exchanges
}

#[test]
#[ignore = "makes 128,000 requests"]
fn sixty_four_connections_get_right_answers_in_level_memory() {
    let dir = tables::shared(&["KRKN"], Metric::Dtm);
    let exchanges = exchanges(&Tablebase::open(&dir).unwrap());
    let server = Server::start(&dir);
    let mut clients: Vec<_> =
        (0..64).map(|seed| (server.connect(), fastrand::Rng::with_seed(seed))).collect();
    let memory = [(); 5].map(|()| {
        thread::scope(|scope| {
            for (connection, random) in &mut clients {
                scope.spawn(|| {
                    for _ in 0..400 {
                        let (target, expected) = random.choice(&exchanges).unwrap();
                        let reply = connection.get(target);
                        assert_eq!((reply.status, &reply.body), (200, expected), "{target}");
                    }
                });
            }
        });
        resident_kib(&server)
    });
    println!("resident KiB after each round: {memory:?}");
    assert!(memory.iter().all(|&later| later <= memory[0] + 1024), "{memory:?}");
}

#[test]
#[ignore = "waits for the server's ten-second limits"]
fn slow_clients_are_cut_off_and_idle_ones_are_kept() {
    let server = Server::start(&tables::shared(&["KNKB"], Metric::Dtm));
    let [mut idle, mut silent, mut head, mut second_head, mut body] =
        [(); 5].map(|()| server.connect());
    assert_eq!((idle.get(BEST).status, second_head.get(BEST).status), (200, 200));
    body.send("POST /api/probe HTTP/1.1\r\nContent-Length: 50\r\n\r\nfen=").unwrap();
    let mut dripping = vec![&mut head, &mut second_head];
    dripping.iter_mut().for_each(|slow| slow.send("GET /").unwrap());
    // Bytes that keep coming must not keep a request alive.
    for _ in 0..60 {
        dripping.retain_mut(|slow| slow.send("a").is_ok());
        assert_eq!(server.get(BEST).body, "egtb:f7d6\0");
        if !dripping.is_empty() {
            thread::sleep(Duration::from_millis(500));
        }
    }
    assert!(dripping.is_empty());
    assert!(silent.receive().is_none());
    assert_eq!(body.receive().map(|reply| reply.status), Some(408));
    assert_eq!(idle.get(BEST).body, "egtb:f7d6\0");
}

#[test]
#[ignore = "opens more files than some systems allow by default"]
fn stalled_clients_cannot_fill_the_server() {
    let server = Server::start(&tables::shared(&["KNKB"], Metric::Dtm));
    let mut regular = server.connect();
    let mut stalled = Vec::new();
    for _ in 0..35 {
        stalled.extend((0..20).map(|_| server.connect()));
        assert_eq!(server.get(BEST).body, "egtb:f7d6\0");
        assert_eq!(regular.get(BEST).body, "egtb:f7d6\0");
    }
    // The first has made room, and the last is still welcome.
    let _ = stalled[0].send("GET / HTTP/1.1\r\n\r\n");
    assert!(stalled[0].receive().is_none());
    assert_eq!(stalled.last_mut().unwrap().get(BEST).status, 200);
}
