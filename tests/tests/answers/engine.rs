//! `canju engine`, spoken to as a GUI speaks.

use std::path::{Path, PathBuf};

use canju::notation::{parse_game, parse_move, parse_position};
use canju::{Color, Game, Material, Metric, Move, Query, Tablebase, Wdl};
use canju_tests::gui::Gui;
use canju_tests::tables::{command, files, private, shared};
use tempfile::TempDir;

const KRCKR: &str = "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w";
/// Only f7d6 wins, in 9 plies.
const KNKB: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

fn position(game: &Game) -> String {
    let moves: String = game.moves().iter().map(|mv| format!(" {mv}")).collect();
    format!("position fen {} - - 0 1 moves{moves}", game.start())
}

#[test]
fn each_protocol_plays_a_won_krckr_to_its_end() {
    let dir = shared(&["KRCKR"], Metric::Dtm);
    let tablebase = Tablebase::open(&dir).unwrap();
    for (protocol, go) in
        [("uci", "go wtime 1000 btime 1000"), ("ucci", "go time 1000 increment 0")]
    {
        // Black is played first by the engine, then by an opponent that repeats when it can.
        for stubborn in [false, true] {
            let mut gui = Gui::new(&dir, protocol);
            let mut game = parse_game(KRCKR).unwrap();
            let is_final = |game: &Game| game.repetition().is_some_and(|r| r.occurrences() >= 3);
            while !game.position().moves().is_empty() && !is_final(&game) {
                let answer = tablebase.probe(game.position(), Metric::Dtm).unwrap();
                let repeating = answer.moves().iter().find(|ranked| ranked.repeats && stubborn);
                let asked = || gui.best(&format!("{}\n{go}", position(&game)));
                let mv = repeating.map(|ranked| ranked.mv).unwrap_or_else(asked);
                game.play(mv).unwrap();
                assert!(game.moves().len() < 200, "{}", position(&game));
            }
            let winner = match game.position().moves().is_empty() {
                true => Some(!game.position().turn()),
                false => game.repetition().unwrap().winner(),
            };
            assert_eq!(winner, Some(Color::Red), "{}", position(&game));
            assert!(stubborn || game.position().moves().is_empty(), "{}", position(&game));
        }
    }
}

/// Were any of these files opened, the engine would complain of it.
#[test]
fn the_handshake_reads_no_table() {
    let dir = TempDir::new().unwrap();
    for material in Material::up_to(6) {
        std::fs::write(dir.path().join(format!("{material}.wdl")), "junk").unwrap();
    }
    let mut gui = Gui::new(dir.path(), "uci");
    assert!(
        gui.options.iter().all(|line| !line.starts_with("info") && !line.ends_with("default "))
    );
    let unasked = "setoption name Threads value 2\nsetoption name Hash value 64\nstop\nisready";
    assert_eq!(gui.ask(unasked, "readyok"), ["readyok"]);
    let lines = gui.search(&format!("position fen {KNKB}\ngo depth 1"));
    assert!(lines[0].contains("KNKB.wdl"), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "bestmove (none)");
}

#[test]
fn uci_gives_mates_in_moves_and_waits_for_stop() {
    let mut gui = Gui::new(&shared(&["KNKB"], Metric::Dtm), "uci");
    gui.send(&format!("setoption name MultiPV value 2\nposition fen {KNKB}\ngo infinite"));
    let lines = gui.ask("isready", "readyok");
    assert_eq!(lines.len(), 3, "{lines:?}");
    assert!(lines[0].starts_with("info depth 9 multipv 1 score mate 5 "), "{lines:?}");
    assert!(lines[0].contains(" nps ") && lines[0].contains(" pv f7d6 "), "{lines:?}");
    assert!(lines[1].contains("multipv 2 score cp 0 "), "{lines:?}");
    assert_eq!(gui.search("stop"), ["bestmove f7d6"]);

    assert_eq!(gui.best("go searchmoves e1e0 depth 3").to_string(), "e1e0");
    let lines = gui.search(&format!("position fen {KNKB} moves f7d6\ngo ponder\nponderhit"));
    assert!(lines[0].contains("score mate -4 "), "{lines:?}");
    let lines = gui.search(&format!("setoption name Ranks value 1-10\nposition fen {KNKB}\ngo"));
    assert_eq!(lines.last().unwrap(), "bestmove f8d7");
}

#[test]
fn ucci_takes_its_folders_and_bans_moves() {
    let empty = TempDir::new().unwrap();
    let dir = shared(&["KNKB"], Metric::Dtm);
    let mut gui = Gui::new(empty.path(), "ucci");
    let lines = gui.search(&format!("position fen {KNKB}\ngo depth 1"));
    assert!(lines[0].contains("canju generate KNKB") && lines[1] == "nobestmove", "{lines:?}");

    gui.send(&format!("setoption egtbpaths {};{}", empty.path().display(), dir.display()));
    assert!(gui.search("go depth 1")[0].contains(" score 29991 "));
    assert_ne!(gui.best("banmoves f7d6\ngo depth 1").to_string(), "f7d6");
    assert_eq!(gui.best(&format!("position fen {KNKB}\ngo depth 1")).to_string(), "f7d6");
    // A position that cannot be read does not leave the one before it standing.
    let lines = gui.search(&format!("position fen {KNKB} moves a0a1\ngo depth 1"));
    assert_eq!(lines.last().unwrap(), "nobestmove");
    assert_eq!(gui.ask("quit", "bye"), ["bye"]);
}

#[test]
fn distances_to_conversion_serve_when_there_are_no_others() {
    let dir = private(&["KNKB"], Metric::Dtc);
    let lines = Gui::new(dir.path(), "uci").search(&format!("position fen {KNKB}\ngo depth 1"));
    assert!(lines[0].contains("score cp 199") && lines[1] == "bestmove f7d6", "{lines:?}");
}

/// The table's best move has gone round a cycle twice, and a third time would throw the win away.
#[test]
fn the_history_turns_the_winner_from_a_repetition() {
    let dir = shared(&["KRKN"], Metric::Dtm);
    let tablebase = Tablebase::open(&dir).unwrap();
    let mut gui = Gui::new(&dir, "uci");
    let mut rng = fastrand::Rng::with_seed(3);
    let mut tried = 0;
    for _ in 0..100 {
        let start = canju_tests::plain::random_position("KRKN".parse().unwrap(), &mut rng);
        let answer = tablebase.probe(&start, Metric::Dtm).unwrap();
        let [best, second, ..] = answer.moves() else { continue };
        let Some(&reply) = start.after(best.mv).moves().first() else { continue };
        let back = |mv: Move| Move { from: mv.to, to: mv.from };
        let mut game = Game::new(start);
        let cycle = [best.mv, reply, back(best.mv), back(reply)];
        if second.outcome.wdl() == Wdl::Win
            && cycle.repeat(2).into_iter().all(|mv| game.play(mv).is_ok())
            && game.repetition().is_some_and(|cycle| cycle.winner() != Some(start.turn()))
            && *game.position() == start
        {
            assert_eq!(gui.best(&format!("{}\ngo", position(&game))), second.mv, "{start}");
            assert_eq!(gui.best(&format!("position fen {start}\ngo")), best.mv, "{start}");
            tried += 1;
        }
    }
    assert!(tried >= 10);
}

#[test]
fn the_history_stops_a_perpetual_check_in_a_draw() {
    let dir = shared(&["KRKR"], Metric::Dtm);
    let tablebase = Tablebase::open(&dir).unwrap();
    let mut gui = Gui::new(&dir, "uci");
    let mut game = parse_game("4k4/R8/9/9/9/9/9/7r1/9/5K3 w").unwrap();
    let mut tried = 0;
    let cycle = ["a8a9", "e9e8", "a9a8", "e8e9"].map(|mv| Move::from_iccs(mv).unwrap());
    for (ply, mv) in cycle.repeat(2).into_iter().enumerate() {
        let answer = tablebase.ask(&Query::new(&Game::new(*game.position()))).unwrap();
        let later = answer.moves().iter().skip_while(|ranked| ranked.mv != mv).nth(1);
        let later = later.filter(|ranked| ranked.value.wdl() == Wdl::Draw);
        if let (4 | 6, Some(other)) = (ply, later) {
            let go = format!("go searchmoves {mv} {}", other.mv);
            assert_eq!(gui.best(&format!("position fen {}\n{go}", game.position())), mv);
            assert_eq!(gui.best(&format!("{}\n{go}", position(&game))), other.mv);
            tried += 1;
        }
        game.play(mv).unwrap();
    }
    assert!(tried > 0);
}

/// The fallback here is canju itself, under the name that needs no arguments and with tables that
/// the first engine lacks.
#[test]
fn a_position_outside_the_tables_goes_to_the_fallback() {
    let home = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = home.path().join(format!("canju-engine{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(env!("CARGO_BIN_EXE_canju-under-test"), &program).unwrap();
    let mut engine = command(&shared(&["KNKB"], Metric::Dtm));
    let mut gui = Gui::start(engine.args(["engine", "--dir"]).arg(home.path()), "ucci");

    gui.send(&format!("setoption fallbackengine {}", home.path().join("absent").display()));
    let lines = gui.search(&format!("position fen {KNKB}\ngo depth 1"));
    assert!(lines[0].contains("cannot start") && lines[1] == "nobestmove", "{lines:?}");

    let lines = gui.search(&format!("setoption fallbackengine {}\ngo time 5", program.display()));
    assert!(lines[0].contains(" score 29991 ") && lines[1] == "bestmove f7d6", "{lines:?}");
    assert_ne!(gui.best("banmoves f7d6\ngo infinite\nstop").to_string(), "f7d6");
    let lines = gui.search("position startpos\ngo depth 1");
    assert!(
        lines[0].starts_with("info message no answer") && lines[1] == "nobestmove",
        "{lines:?}"
    );
}

/// TCHESS cuts a default at a space or at a keyword, and sends what is left back.
#[test]
fn a_gui_that_echoes_cut_defaults_keeps_the_folder() {
    let tables = private(&["KNKB"], Metric::Dtm);
    let home = TempDir::new().unwrap();
    for name in ["My Tables", "username", "残局"] {
        let dir = home.path().join(name);
        std::fs::create_dir(&dir).unwrap();
        for (file, bytes) in files(tables.path()) {
            std::fs::write(dir.join(file), bytes).unwrap();
        }
        let mut gui = Gui::new(&dir, "uci");
        for option in gui.options.clone() {
            let Some((head, default)) = option.split_once(" type string default ") else {
                continue;
            };
            let cuts = [" ", "name", "type", "default"];
            let cut = cuts.iter().fold(default, |text, word| text.split(word).next().unwrap());
            gui.send(&format!("set{head} value {cut}"));
        }
        assert_eq!(gui.best(&format!("position fen {KNKB}\ngo")).to_string(), "f7d6", "{name}");
    }
}

#[test]
fn the_variant_is_offered_and_only_ucci_answers_an_idle_stop() {
    let dir = TempDir::new().unwrap();
    let mut uci = Gui::new(dir.path(), "uci");
    assert!(uci.options.iter().any(|line| line.starts_with("option name UCI_Variant type combo")));
    let quiet = "setoption name UCI_Variant value xiangqi\nstop\nisready";
    assert_eq!(uci.ask(quiet, "readyok"), ["readyok"]);
    let refused = uci.ask("setoption name UCI_Variant value chess\nisready", "readyok");
    assert!(refused[0].contains("cannot be chess"), "{refused:?}");

    let mut ucci = Gui::new(dir.path(), "ucci");
    assert_eq!(ucci.ask("stop\nisready", "readyok"), ["nobestmove", "readyok"]);
}

fn fairy_stockfish() -> PathBuf {
    std::env::var_os("FAIRY_STOCKFISH").map_or("fairy-stockfish".into(), PathBuf::from)
}

/// Searches in a middlegame, where a mistake in the ranks would give illegal moves.
fn plays_legal_moves(program: &Path, protocol: &str) {
    let dir = shared(&["KNKB"], Metric::Dtm);
    let mut gui = Gui::start(command(&dir).args(["engine", "--fallback"]).arg(program), protocol);
    let mut game = parse_game("startpos moves h2e2 h9g7").unwrap();
    for go in ["go depth 4", "go movetime 50", "go time 300 increment 0", "go infinite\nstop"] {
        let lines = gui.search(&format!("{}\n{go}", position(&game)));
        for (_, pv) in lines.iter().filter_map(|line| line.split_once(" pv ")) {
            parse_game(&format!("{} {pv}", position(&game))).unwrap();
        }
        let has_unit = |line: &String| line.contains("score cp");
        assert!(
            go != "go depth 4" || lines.iter().any(has_unit) == (protocol == "uci"),
            "{lines:?}"
        );
        let best = lines.last().unwrap().split(' ').nth(1).unwrap();
        game.play(parse_move(game.position(), best).unwrap()).unwrap();
    }
    let moves = parse_position("startpos").unwrap().moves();
    let banned: String = moves[1..].iter().map(|mv| format!(" {mv}")).collect();
    assert_eq!(gui.best(&format!("position startpos\nbanmoves{banned}\ngo depth 2")), moves[0]);
    assert_eq!(gui.best(&format!("position fen {KNKB}\ngo depth 1")).to_string(), "f7d6");
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn external_fairy_stockfish_takes_over_in_each_protocol() {
    for protocol in ["uci", "ucci"] {
        plays_legal_moves(&fairy_stockfish(), protocol);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs fairy-stockfish"]
fn external_engines_that_speak_only_ucci_or_that_die() {
    use std::os::unix::fs::PermissionsExt;

    let home = TempDir::new().unwrap();
    let script = |name: &str, body: &str| {
        let path = home.path().join(name);
        std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        path
    };
    let fairy = fairy_stockfish();
    let body = format!("read -r l; [ $l = ucci ] && {{ echo ucci; cat; }} | '{}'", fairy.display());
    let (only_ucci, dying) =
        (script("a", &body), script("b", "read l; echo uciok; read l; read l"));
    plays_legal_moves(&only_ucci, "uci");

    let mut gui = Gui::start(command(home.path()).args(["engine", "--fallback"]).arg(dying), "uci");
    for _ in 0..2 {
        let lines = gui.search("go depth 3");
        assert!(lines[0].contains("ended") && lines[1] == "bestmove (none)", "{lines:?}");
    }
}
