//! The answer is for the game as it stands, in every front end.

use std::path::Path;

use canju::notation::parse_game;
use canju::records::Record;
use canju::study::Mark;
use canju::{Game, Metric, Move, Position, Query, Repetition, Tablebase, Wdl};
use canju_tests::device::{self, Device};
use canju_tests::gui::Gui;
use canju_tests::plain::random_position;
use canju_tests::run::{Ran, arg, run};
use canju_tests::server::Server;
use canju_tests::tables::{private, shared};
use fastrand::Rng;
use serde_json::{Value, json};
use tempfile::TempDir;

const LIMIT: u32 = 120;

/// Minimax with the history and the clock in its state. It asks the tables only after a capture,
/// since no win of theirs comes near the limit from there, or where it runs out of `depth`.
struct PlainSearch<'a> {
    tables: &'a Tablebase,
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl<'a> PlainSearch<'a> {
    fn new(tables: &'a Tablebase, game: &Game) -> Self {
        Self { tables, positions: game.positions().collect(), moves: game.moves().to_vec() }
    }

    /// Whether the side to move gets at least a result.
    fn gets(&mut self, least: Wdl, clock: u32, depth: u32) -> bool {
        let position = *self.positions.last().unwrap();
        let moves = position.moves();
        if moves.is_empty() {
            false
        } else if self.positions.iter().filter(|&&it| it == position).count() >= 3 {
            let cycle = Repetition::find(&self.positions[0], self.moves.iter().copied()).unwrap();
            cycle.winner().map_or(least == Wdl::Draw, |winner| winner == position.turn())
        } else if clock >= LIMIT {
            least == Wdl::Draw
        } else if depth == 0 {
            self.tables.wdl(&position).unwrap() >= least
        } else {
            moves.into_iter().any(|mv| self.gets_by(mv, least, clock, depth))
        }
    }

    fn gets_by(&mut self, mv: Move, least: Wdl, clock: u32, depth: u32) -> bool {
        let position = *self.positions.last().unwrap();
        self.positions.push(position.after(mv));
        self.moves.push(mv);
        let theirs = if least == Wdl::Win { Wdl::Draw } else { Wdl::Win };
        let depth = if position.is_capture(mv) { 0 } else { depth - 1 };
        let is_denied = self.gets(theirs, position.clock_after(mv, clock), depth);
        self.positions.pop();
        self.moves.pop();
        !is_denied
    }
}

/// The most plies that the plain search looks ahead.
const DEPTH: u32 = 6;

fn result_of(tables: &Tablebase, game: &Game, mv: Option<Move>) -> Wdl {
    let mut search = PlainSearch::new(tables, game);
    let mut gets = |&least: &Wdl| match mv {
        Some(mv) => search.gets_by(mv, least, game.clock(), DEPTH),
        None => search.gets(least, game.clock(), DEPTH),
    };
    [Wdl::Win, Wdl::Draw].into_iter().find(&mut gets).unwrap_or(Wdl::Loss)
}

/// Five to eight plies round a cycle of four, which is one of checks as often as one can be found.
fn shuffle(start: Position, rng: &mut Rng) -> Option<Game> {
    let mut game = Game::new(start);
    let wants_checks = rng.bool();
    for ply in 0..rng.usize(5..=8) {
        let position = *game.position();
        let is_wanted = |&mv: &Move| {
            !position.is_capture(mv) && (ply > 0 || !wants_checks || position.after(mv).in_check())
        };
        let mv = match ply {
            0 | 1 => rng.choice(Vec::from_iter(position.moves().into_iter().filter(is_wanted)))?,
            _ => Move { from: game.moves()[ply - 2].to, to: game.moves()[ply - 2].from },
        };
        game.play(mv).ok()?;
    }
    Some(game)
}

/// A game near a repetition, near the limit, or near both.
fn random_game(material: &str, rng: &mut Rng) -> Game {
    loop {
        let start = random_position(material.parse().unwrap(), rng);
        let kind = rng.u8(..3);
        let game = if kind == 0 { Some(Game::new(start)) } else { shuffle(start, rng) };
        if let Some(game) = game.filter(|game| !game.position().moves().is_empty()) {
            let late = LIMIT - rng.u32(1..=DEPTH) - game.moves().len() as u32;
            return game.with_clock(if kind == 1 { 10 } else { late });
        }
    }
}

fn text_of(game: &Game) -> String {
    let moves = Vec::from_iter(game.moves().iter().map(Move::to_string)).join(" ");
    let clock = game.clock() - game.moves().len() as u32;
    format!(
        "{} - - {clock} 1{}{moves}",
        game.start(),
        if moves.is_empty() { "" } else { " moves " }
    )
}

fn random_games(count: usize) -> Vec<Game> {
    let rng = &mut Rng::with_seed(23);
    let materials = ["KNKB", "KNKA", "KRKN", "KRKR", "KNKP"].into_iter().cycle();
    materials.take(count).map(|material| random_game(material, rng)).collect()
}

fn small_tables() -> std::path::PathBuf {
    shared(&["KNKB", "KNKA", "KRKN", "KRKR", "KNKP"], Metric::Dtm)
}

fn compare_with_the_plain_search(count: usize) {
    let tables = Tablebase::open(small_tables()).unwrap();
    let (mut changed, mut unproved) = (0, 0);
    for game in random_games(count) {
        let (advice, text) = (tables.ask(&Query::new(&game)).unwrap(), text_of(&game));
        let (result, best) = (advice.value().wdl(), advice.best().unwrap().mv);
        unproved += usize::from(!advice.is_proved());
        changed += usize::from(result != advice.table().wdl());
        // Far from the limit the plain search has a horizon, beyond which it misses some draws.
        let is_beyond_it =
            game.clock() + DEPTH < LIMIT && result == Wdl::Draw && advice.table().wdl() != result;
        if !advice.is_proved() || is_beyond_it {
            continue;
        }
        assert_eq!(result, result_of(&tables, &game, None), "{text}");
        assert!(
            advice.is_over() || result == result_of(&tables, &game, Some(best)),
            "{best} in {text}"
        );

        let mut played = game.clone();
        for mv in advice.line().unwrap().moves() {
            let is_final = played.repetition().is_some_and(|cycle| cycle.occurrences() > 2);
            assert!(played.clock() < LIMIT && !is_final, "the line of {text}");
            played.play(mv).unwrap();
        }
        let has_ended = played.position().moves().is_empty() || played.repetition().is_some();
        assert!(result == Wdl::Draw || has_ended, "the line of {text}");
    }
    assert!(
        changed > count / 10 && unproved <= count / 50,
        "{changed} changed, {unproved} unproved"
    );
}

#[test]
fn results_best_moves_and_lines_are_those_of_a_plain_search() {
    compare_with_the_plain_search(400);
}

#[test]
#[ignore = "takes minutes"]
fn full_results_best_moves_and_lines_are_those_of_a_plain_search() {
    compare_with_the_plain_search(20_000);
}

fn probe(dir: impl AsRef<Path>, arguments: &[&str]) -> Value {
    run(dir, &[&["probe", "--json"], arguments].concat()).ok().objects().remove(0)
}

#[test]
fn every_front_end_gives_the_librarys_answer() {
    let (dir, games) = (small_tables(), random_games(60));
    let tables = Tablebase::open(&dir).unwrap();
    let file = TempDir::new().unwrap();
    let file = file.path().join("games.txt");
    std::fs::write(&file, Vec::from_iter(games.iter().map(text_of)).join("\n")).unwrap();
    let batch = run(&dir, &["probe", "--batch", arg(&file)]).ok().objects();
    assert_eq!(batch.len(), games.len());
    let (server, mut gui) = (Server::start(&dir), Gui::new(&dir, "uci"));
    for (game, row) in games.iter().zip(batch) {
        let (advice, text) = (tables.ask(&Query::new(game)).unwrap(), text_of(game));
        let (result, best) = (advice.value().wdl(), advice.best().unwrap().mv);
        let expected = [&json!(result.to_string()), &json!(best.to_string())];
        for answer in [row, server.get(&format!("/api/probe?fen={text}")).json()] {
            assert_eq!([&answer["result"], &answer["best"]], expected, "{text}");
            assert_eq!(answer["table"]["result"], advice.table().wdl().to_string());
        }
        // The page and the engine search less far, so they may have proved another move.
        let value_of = |mv: Move| advice.moves().iter().find(|it| it.mv == mv).unwrap().value.wdl();
        let view = server.get(&format!("/page/position?limit=120&fen={text}")).json();
        let (answer, end) = (&view["answer"], &view["end"]);
        if end.is_null() {
            assert_eq!(&answer["result"], expected[0], "{text}");
            assert_eq!(
                value_of(Move::from_iccs(answer["moves"][0]["iccs"].as_str().unwrap()).unwrap()),
                result
            );
        } else {
            let mover = game.position().turn().to_string().to_lowercase();
            let own = end["winner"].as_str().map(|winner| winner == mover);
            assert_eq!(own, (result != Wdl::Draw).then_some(result == Wdl::Win), "{text}");
        }
        assert_eq!(value_of(gui.best(&format!("position fen {text}\ngo"))), result, "{text}");

        let worst = advice.moves().last().unwrap();
        let mut played = game.clone();
        played.play(worst.mv).unwrap();
        let notes = tables.annotate(&Record::from(&played), Metric::Dtm).unwrap().notes;
        let is_blunder =
            notes.iter().any(|it| it.node == played.moves().len() && it.mark == Mark::Blunder);
        assert!(is_blunder == (worst.value.wdl() < result) || !advice.is_proved(), "{text}");
    }
}

#[test]
#[ignore = "needs the Python package, and the C library in $CANJU_C_LIBRARY"]
fn external_python_and_c_give_the_librarys_answer() {
    let (dir, games) = (small_tables(), random_games(400));
    let tables = Tablebase::open(&dir).unwrap();
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, Vec::from_iter(games.iter().map(text_of)).join("\n")).unwrap();
    let mut python = std::process::Command::new("python");
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("python/ask.py")).arg(&dir);
    python.arg(std::env::var_os("CANJU_C_LIBRARY").unwrap()).stdin(list.reopen().unwrap());
    let replies = Ran::of(&mut python).ok().out;
    assert_eq!(replies.lines().count(), games.len());
    for (game, reply) in games.iter().zip(replies.lines()) {
        let answers = [Query::new(game), Query::new(game).hurry()].map(|query| {
            let advice = tables.ask(&query).unwrap();
            format!("{} {}", advice.value().wdl(), advice.best().unwrap().mv)
        });
        assert_eq!(reply, answers.join(" "), "{}", text_of(game));
    }
}

/// What a device answers to `best` after a game.
fn on_a_device(card: &[u8], game: &Game) -> String {
    let clock = game.clock() - game.moves().len() as u32;
    let moves: String = game.moves().iter().map(|mv| format!("move {mv}\n")).collect();
    let requests = format!("fen {} - - {clock} 1\n{moves}best\n", game.start());
    Device::Host.talk(Some(card), requests).pop().unwrap()
}

#[test]
fn a_device_gives_the_librarys_answer_or_says_that_it_is_unproved() {
    let (dir, games) = (small_tables(), random_games(400));
    let tables = Tablebase::open(&dir).unwrap();
    let pack = device::pack(&dir, &["KNKB", "KNKA", "KRKN", "KRKR", "KNKP"]);
    let card = canju_tests::card::Format::FRESH.card(Some(&pack));
    let mut unproved = 0;
    for game in &games {
        let (advice, reply) = (tables.ask(&Query::new(game)).unwrap(), on_a_device(&card, game));
        let [result, _, best] = Vec::from_iter(reply.split(' '))[..] else {
            assert!(reply.ends_with(" unproved"), "{reply}");
            unproved += 1;
            continue;
        };
        let played = advice.moves().iter().find(|it| it.mv.to_string() == best).unwrap();
        let expected = advice.value().wdl();
        assert!(
            !advice.is_proved() || result == expected.to_string() && played.value.wdl() == expected,
            "{}: {reply}, not {expected}",
            text_of(game)
        );
    }
    assert!(unproved <= games.len() / 20, "{unproved}");
}

#[test]
fn the_best_move_makes_no_third_occurrence_that_costs_the_result() {
    let dir = shared(&["KRKR", "KRKAABB"], Metric::Dtm);
    for (game, result, slip, cost) in [
        (
            "3k5/9/8R/9/9/9/9/9/9/3r1K3 w moves f0f1 d0d1 f1f0 d1d0 f0f1 d0d1 f1f0",
            "draw",
            "d1d0",
            "loss",
        ),
        (
            "5a3/5k3/4ba2b/8R/9/9/9/9/4K4/9 b moves e7g5 i6b6 g5e7 b6i6 e7g5 i6b6 g5e7",
            "win",
            "b6i6",
            "draw",
        ),
    ] {
        let answer = probe(&dir, &[game]);
        assert!(answer["result"] == result && answer["best"] != slip, "{answer}");
        let moves = answer["moves"].as_array().unwrap();
        assert_eq!(moves.iter().find(|it| it["move"] == slip).unwrap()["result"], cost);
    }
}

#[test]
fn the_clock_counts_unless_the_limit_is_0() {
    let dir = shared(&["KNKB", "KRKAABB"], Metric::Dtm);
    let late = "2ba5/5k3/3a4b/9/9/8R/9/9/9/3K5 w - - 116 90";
    assert_eq!(probe(&dir, &[late])["best"], "i4i7");
    let unlimited = probe(&dir, &["--limit", "0", late]);
    assert!(unlimited["best"] == "i4f4" && unlimited.get("limit").is_none());

    let over = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w - - 130 90";
    let answer = probe(&dir, &["--line", over]);
    assert_eq!((&answer["result"], &answer["line"]), (&json!("draw"), &json!([])));
    assert_eq!(answer["table"], json!({"result": "win", "plies": 9}));
    assert_eq!([&answer["best"], &answer["limit"]["verdict"]], ["f7d6", "drawn"]);
    let page = run(&dir, &["probe", over]).ok().out;
    assert!(page.contains("drawn already") && !page.contains("wins"), "{page}");

    let both = "3a1Rb2/9/3ak3b/9/9/9/9/9/3K5/9 w - - 96 90";
    assert_eq!(probe(&dir, &[both])["best"], "f9d9");
    assert_eq!(Gui::new(&dir, "uci").best(&format!("position fen {both}\ngo")).to_string(), "f9d9");
    assert_ne!(parse_game(both).unwrap(), parse_game(both).unwrap().with_clock(95));
}

#[test]
fn a_study_that_is_longer_than_the_limit_is_under_none() {
    let dir = private(&["KNKA"], Metric::Dtm);
    let study = "3ak4/9/9/9/9/9/9/9/4N4/4K4 w";
    let answer = probe(&dir, &["--limit", "12", "--line", study]);
    assert_eq!([&answer["result"], &answer["limit"]["verdict"]], ["win", "drawn"]);
    assert_eq!(answer["limit"]["left_out"], true);
    let line =
        Vec::from_iter(answer["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    let later = format!("{study} moves {}", line[..20].join(" "));
    assert_eq!(probe(&dir, &["--limit", "12", &later])["plies"], 17);
    let page = run(&dir, &["probe", "--limit", "12", study]).ok().out;
    assert!(
        page.lines().any(|line| line.contains("Red wins") && line.contains("limit of 12")),
        "{page}"
    );
    assert_eq!(probe(&dir, &["--limit", "12", &format!("{study} - - 1 1")])["result"], "draw");
}

#[test]
fn the_headline_is_borne_out_by_the_line() {
    let dir = shared(&["KRKN"], Metric::Dtm);
    let rng = &mut Rng::with_seed(6);
    let random =
        std::iter::repeat_with(|| random_position("KRKN".parse().unwrap(), rng).to_string());
    let mut delayed = 0;
    for fen in random.take(12).chain(["9/8R/3k5/3n5/9/9/9/9/9/5K3 b".to_owned()]) {
        let answer = probe(&dir, &["--line", &fen]);
        let length = answer["line"].as_array().unwrap().len();
        let page = run(&dir, &["probe", "--line", &fen]).ok().out;
        assert!(
            !page.contains("mate in") || page.contains(&format!("mate in {})", length.div_ceil(2))),
            "{page}"
        );
        if answer["plies"].as_u64().is_some_and(|plies| plies < length as u64) {
            assert_eq!([&answer["can_delay"], &probe(&dir, &[&fen])["can_delay"]], [true; 2]);
            assert!(!run(&dir, &["probe", &fen]).ok().out.contains("mate in"));
            delayed += 1;
        }
    }
    assert!(delayed > 0);
}

#[test]
fn a_table_is_looked_up_in_every_folder_and_pack() {
    let fen = "3k5/9/9/9/2b6/9/3N5/9/4K4/9 w";
    let (larger, files) = (private(&["KNKB"], Metric::Dtm), TempDir::new().unwrap());
    let whole = probe(&larger, &["--line", fen]);
    let pack = files.path().join("smaller.pak");
    run(&larger, &["pack", "KNK", "--out", arg(&pack)]).ok();
    for name in ["KNK.wdl", "KNK.dtm"] {
        std::fs::remove_file(larger.path().join(name)).unwrap();
    }
    run(&larger, &["probe", fen]).failure();

    let both = ["--dir", arg(larger.path()), "--dir", arg(&pack)];
    assert_eq!(probe(&files, &[&both[..], &["--line", fen]].concat()), whole);
    let listed = std::env::join_paths([larger.path(), &pack]).unwrap();
    assert_eq!(probe(&listed, &["--line", fen]), whole);
    let option = format!("setoption name TablePath value {};{}", both[1], both[3]);
    let best = Gui::new(files.path(), "uci").best(&format!("{option}\nposition fen {fen}\ngo"));
    assert_eq!(best.to_string(), "d3c5");

    let packed = std::fs::read(&pack).unwrap();
    for command in [&["pack", "KNKB", "--out"][..], &["probe", "--force", fen, "--pgn"]] {
        let error = run(&listed, &[command, &[arg(&pack)]].concat()).failure();
        assert!(error.contains("being read") && std::fs::read(&pack).unwrap() == packed, "{error}");
    }

    run(&listed, &["generate", "KNKA"]).ok();
    assert!(larger.path().join("KNKA.dtm").exists() && !larger.path().join("KNK.dtm").exists());
    run(&listed, &["verify"]).ok();
}

#[test]
fn the_engine_finds_results_and_distances_in_different_folders() {
    let (distances, results) = (private(&["KRKN"], Metric::Dtm), TempDir::new().unwrap());
    for name in ["KRKN.wdl", "KRK.wdl", "KNK.wdl"] {
        std::fs::rename(distances.path().join(name), results.path().join(name)).unwrap();
    }
    let search = |folders: String| {
        let go = "position fen 3k5/9/9/9/9/9/5n3/5K2R/9/9 w\ngo";
        let option = format!("setoption name TablePath value {folders}");
        Gui::new(results.path(), "uci").search(&format!("{option}\n{go}")).join("\n")
    };
    let said = search(format!("{};{}", arg(results.path()), arg(distances.path())));
    assert!(said.contains("score mate 5") && said.ends_with("bestmove i2i3"), "{said}");
    let said = search(arg(results.path()).to_owned());
    assert!(said.contains("score cp 15000") && !said.contains("(none)"), "{said}");
}

#[test]
fn the_engine_captures_into_a_win_from_outside_its_tables() {
    let dir = private(&["KNK"], Metric::Dtm);
    let mut gui = Gui::new(dir.path(), "uci");
    let lines = gui.search("position fen 3k5/9/9/9/2b6/9/3N5/9/4K4/9 w\ngo");
    assert!(
        lines.concat().contains("score mate") && lines.last().unwrap() == "bestmove d3c5",
        "{lines:?}"
    );
}

#[cfg(unix)]
#[test]
fn the_fallback_gets_no_capture_that_loses_and_no_clock_above_119() {
    use std::os::unix::fs::PermissionsExt;

    let dir = private(&["KRKN"], Metric::Dtm);
    let echo = dir.path().join("echo");
    let script = "#!/bin/sh\nwhile read -r line; do case $line in uci) echo uciok;; quit) exit;;\n\
        go*) echo \"info string $line\"; echo bestmove d9d8;; *) heard=$line;; esac\n\
        case $line in position*) echo \"info string $heard\";; esac; done\n";
    std::fs::write(&echo, script).unwrap();
    std::fs::set_permissions(&echo, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut gui = Gui::new(dir.path(), "uci");
    gui.send(&format!(
        "setoption name FallbackEngine value {}\nsetoption name MoveLimit value 0",
        arg(&echo)
    ));
    // Taking the pawn leaves a horse against a rook.
    let said =
        gui.search("position fen 3k5/9/9/1n7/9/2P6/9/9/R8/4K4 b - - 150 1\ngo depth 1").join("\n");
    assert!(
        said.contains("- - 119 1") && said.contains("searchmoves") && !said.contains("b6c4"),
        "{said}"
    );
}

#[test]
fn from_results_alone_the_engine_finds_a_short_mate() {
    let dir = TempDir::new().unwrap();
    run(&dir, &["generate", "KNK", "--metric", "wdl"]).ok();
    let full = Tablebase::open(shared(&["KNK"], Metric::Dtm)).unwrap();
    let (mut gui, rng) = (Gui::new(dir.path(), "uci"), &mut Rng::with_seed(9));
    let positions = std::iter::repeat_with(|| random_position("KNK".parse().unwrap(), rng));
    let outcome = |position: &Position| full.outcome(position, Metric::Dtm).unwrap();
    for position in positions.filter(|it| outcome(it) == canju::Outcome::Win(5)).take(10) {
        let best = gui.best(&format!("position fen {position}\ngo"));
        assert_eq!(outcome(&position.after(best)), canju::Outcome::Loss(4), "{position}");
    }
}
