//! The move limit, against a slow solver that carries the clock in its state.

use std::path::Path;

use canju::limit::{Limit, Verdict};
use canju::{Advice, Game, Metric, Position, Query, Tablebase, Wdl};
use canju_tests::gui::Gui;
use canju_tests::oracle::ClockOracle;
use canju_tests::plain::{for_each_position, random_position};
use canju_tests::run::{arg, run};
use canju_tests::server::Server;
use canju_tests::tables::private;
use serde_json::json;
use tempfile::TempDir;

/// Red mates in as many plies with d7e7 as with d8f9, but only d8f9 takes a piece.
const LATE: &str = "4ka3/3N5/3P5/9/9/9/9/9/9/3K5 w - - 118 90";

/// A folder with a material's tables of some kinds, each given by the options of `generate`.
fn folder(material: &str, kinds: &[&str]) -> TempDir {
    let dir = TempDir::new().unwrap();
    for kind in kinds {
        run(&dir, &[vec!["generate", material], kind.split_whitespace().collect()].concat()).ok();
    }
    dir
}

const DTM: &str = "";
const DTC: &str = "--metric dtc";
const NO_FOULS: &str = "--metric dtc --rules no-fouls";

#[track_caller]
fn assert_agrees(verdict: Verdict, table: Wdl, truth: Wdl, position: &Position, limit: Limit) {
    let claimed = match verdict {
        Verdict::Holds => table,
        Verdict::Drawn => Wdl::Draw,
        _ => return,
    };
    assert_eq!(claimed, truth, "{position} under {limit:?}");
}

/// The answer for a position that is so far into a limit.
fn ask<'a>(tables: &'a Tablebase, position: &Position, metric: Metric, limit: Limit) -> Advice<'a> {
    let game = Game::new(*position).with_clock(limit.clock);
    tables.ask(&Query::new(&game).detail(metric).limit(limit.plies)).unwrap()
}

fn verdict(advice: &Advice<'_>) -> Verdict {
    advice.limit().unwrap().1.verdict()
}

/// Judges some 1,500 positions, spread evenly over the table, at some clocks,
/// and gives the share that is unknown.
fn judge_all(dir: &Path, metric: Metric, material: &str, plies: u32, clocks: &[u32]) -> f64 {
    let tables = Tablebase::open(dir).unwrap();
    let mut oracle = ClockOracle::new(plies);
    let mut counts = [0_u64; 3];
    let mut positions = Vec::new();
    for_each_position(material.parse().unwrap(), |position| positions.push(position));
    for &position in positions.iter().step_by(positions.len() / 1500) {
        let table = tables.wdl(&position).unwrap();
        for limit in clocks.iter().map(|&clock| Limit { plies, clock }) {
            let verdict = verdict(&ask(&tables, &position, metric, limit));
            assert_agrees(verdict, table, oracle.result(&position, limit.clock), &position, limit);
            counts[verdict as usize] += u64::from(table != Wdl::Draw);
        }
    }
    let [holds, drawn, unknown] = counts;
    assert!(holds > 0 && drawn > 0);
    unknown as f64 / (holds + drawn + unknown) as f64
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn no_verdict_contradicts_the_slow_solver() {
    let dir = folder("KNKA", &[DTC]);
    assert!(
        judge_all(dir.path(), Metric::Dtc, "KNKA", 30, &[0, 9, 20, 25, 28, 29, 30, 31]) < 0.001
    );
    // The horse alone can take 13 plies, so some wins fail only after the capture.
    assert!(judge_all(dir.path(), Metric::Dtc, "KNKA", 8, &[0, 1, 4, 7]) < 0.001);
    judge_all(folder("KNKA", &[DTM]).path(), Metric::Dtm, "KNKA", 30, &[0, 25, 28, 29]);
}

/// Checks the verdicts on random positions and on their moves, their best moves and their lines.
/// Gives the share of the won and lost ones that is unknown.
fn probe_some(
    dir: &Path,
    oracle: &mut ClockOracle,
    material: &str,
    plies: u32,
    count: usize,
) -> f64 {
    let tables = Tablebase::open(dir).unwrap();
    let rng = &mut fastrand::Rng::with_seed(13);
    let positions = std::iter::repeat_with(|| {
        (random_position(material.parse().unwrap(), rng), rng.u32(1..plies))
    });
    let mut unknown = 0;
    for (start, clock) in
        positions.filter(|(it, _)| tables.wdl(it).unwrap() != Wdl::Draw).take(count)
    {
        let limit = Limit { plies, clock };
        let advice = ask(&tables, &start, Metric::Dtm, limit);
        let (table, best) = (advice.table().wdl(), advice.best().map(|best| best.mv));
        assert_agrees(verdict(&advice), table, oracle.result(&start, clock), &start, limit);
        let mut worth =
            |mv| oracle.result(&start.after(mv), limit.after(&start, mv).clock).reversed();
        for choice in advice.moves() {
            let verdict = choice.verdict.unwrap_or(Verdict::Holds);
            assert_agrees(verdict, choice.table.wdl(), worth(choice.mv), &start, limit);
        }
        if (table, verdict(&advice)) == (Wdl::Loss, Verdict::Drawn) {
            assert_eq!(worth(best.unwrap()), Wdl::Draw, "{start} {limit:?}");
        }
        unknown += usize::from(verdict(&advice) == Verdict::Unknown);
        if verdict(&advice) != Verdict::Holds {
            continue;
        }
        let line = advice.line().unwrap().moves();
        assert_eq!(line.first().copied(), best);
        let (mut position, mut limit) = (start, limit);
        for mv in line {
            (position, limit) = (position.play(mv).unwrap(), limit.after(&position, mv));
            let expected = if position.turn() == start.turn() { table } else { table.reversed() };
            assert_eq!(oracle.result(&position, limit.clock), expected, "{start} at {clock}");
        }
        assert!(position.moves().is_empty());
    }
    unknown as f64 / count as f64
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn best_moves_and_lines_keep_inside_the_limit() {
    probe_some(folder("KNKB", &[DTM, DTC]).path(), &mut ClockOracle::new(16), "KNKB", 16, 300);
    let oracle = &mut ClockOracle::new(14);
    for kinds in [&[DTM][..], &[DTM, DTC], &[DTM, DTC, NO_FOULS]] {
        probe_some(folder("KRKN", kinds).path(), oracle, "KRKN", 14, 60);
    }
}

#[test]
#[ignore = "takes minutes"]
fn full_no_verdict_contradicts_the_slow_solver_on_tables_with_traps() {
    for material in ["KNKA", "KNKB", "KRKAA", "KRKN", "KNKP"] {
        let mut oracle = ClockOracle::new(100);
        for kinds in [&[DTM][..], &[DTM, DTC], &[DTM, DTC, NO_FOULS]] {
            let dir = folder(material, kinds);
            if kinds.len() > 1 {
                judge_all(
                    dir.path(),
                    Metric::Dtm,
                    material,
                    40,
                    &[0, 15, 24, 31, 34, 37, 38, 39, 40],
                );
            }
            let unknown = probe_some(dir.path(), &mut oracle, material, 100, 300);
            println!("{material} with {kinds:?}: {:.1}% unknown", 100.0 * unknown);
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn full_few_wins_are_unknown_unless_they_need_the_repetition_rule() {
    for material in ["KNKA", "KNKB", "KNKP", "KRKAA", "KRKN", "KRCKR"] {
        for kinds in [&[DTM][..], &[DTM, DTC, NO_FOULS]] {
            let dir = folder(material, kinds);
            let (tables, rng) = (Tablebase::open(&dir).unwrap(), &mut fastrand::Rng::with_seed(2));
            let random = std::iter::repeat_with(|| {
                (random_position(material.parse().unwrap(), rng), rng.u32(1..120))
            });
            let wins = random.filter(|(it, _)| tables.wdl(it).unwrap() == Wdl::Win).take(300);
            let unknown = Vec::from_iter(wins.filter(|(it, clock)| {
                !ask(&tables, it, Metric::Dtm, Limit { plies: 120, clock: *clock }).is_proved()
            }));
            let by_rule = unknown
                .iter()
                .filter(|it| tables.needs_repetition_rule(&it.0).unwrap() == Some(true))
                .count();
            println!("{material} with {kinds:?}: {} of 300, {by_rule} by the rule", unknown.len());
            assert!(kinds.len() == 1 || unknown.len() - by_rule <= 6);
        }
    }
}

#[test]
fn the_plies_in_a_trap_are_never_taken_for_none() {
    // It is lost in 10, but Black's checks can make that 26.
    let trap: Position = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b".parse().unwrap();
    let dir = folder("KRKN", &[DTM, DTC, NO_FOULS]);
    let tables = Tablebase::open(&dir).unwrap();
    let reason = |left: u32| {
        ask(&tables, &trap, Metric::Dtm, Limit { plies: 100, clock: 100 - left }).limit().unwrap().1
    };
    assert_ne!(reason(12).verdict(), Verdict::Holds);
    assert_eq!(reason(26).verdict(), Verdict::Holds);
}

#[test]
fn probe_and_the_server_read_the_clock_from_the_fen_and_the_moves() {
    let dir = private(&["KNPKA"], Metric::Dtm);
    let probe = |game: &str| {
        run(&dir, &["probe", "--json", "--line", "--limit", "120", game]).ok().objects().remove(0)
    };
    let answer = probe(LATE);
    assert_eq!(
        [&answer["best"], &answer["line"][0], &answer["limit"]["verdict"]],
        ["d8f9", "d8f9", "holds"]
    );
    assert_eq!([&answer["limit"]["plies"], &answer["limit"]["clock"]], [120, 118]);
    let slipped = probe(&format!("{LATE} moves d7e7"));
    assert_eq!(
        (&slipped["limit"]["clock"], &slipped["limit"]["verdict"]),
        (&json!(119), &json!("drawn"))
    );
    assert_eq!(probe(&format!("{LATE} moves d8f9"))["limit"]["clock"], 0);
    assert_eq!(run(&dir, &["probe", "--json", "--line", LATE]).ok().objects()[0], answer);

    let server = Server::start(dir.path());
    let get = |limit| {
        server.get(&format!("/api/probe?line=1&limit={limit}&fen={}", LATE.replace(' ', "+")))
    };
    assert_eq!(get("120").json(), answer);
    assert!(get("many").json()["error"].as_str().unwrap().contains("limit must be"));
}

#[test]
fn a_missing_table_makes_the_verdict_unknown_and_never_a_draw() {
    let dir = private(&["KRKAABB"], Metric::Dtm);
    let probe = |more: &[&str]| {
        run(
            &dir,
            &[
                &["probe", "--json", "--limit", "21", "3k1a3/9/5a2b/9/6b2/9/9/9/9/5K1R1 w - - 1 1"],
                more,
            ]
            .concat(),
        )
        .ok()
    };
    let ran = probe(&[]);
    assert!(
        ran.objects()[0]["limit"]["verdict"] == "unknown" && ran.err.contains("--metric dtc"),
        "{ran:?}"
    );
    assert_eq!(probe(&["--generate"]).objects()[0]["limit"]["verdict"], "drawn");
}

#[test]
fn the_engine_keeps_a_win_inside_the_limit_and_defends_for_it() {
    let dir = private(&["KNPKA"], Metric::Dtm);
    for (protocol, option) in [("uci", "name MoveLimit value"), ("ucci", "movelimit")] {
        let mut gui = Gui::new(dir.path(), protocol);
        let go = format!("position fen {LATE}\ngo depth 1");
        assert_eq!(gui.best(&go).to_string(), "d8f9");
        assert_eq!(gui.best(&format!("setoption {option} 0\n{go}")).to_string(), "d7e7");
    }

    let dir = folder("KNKB", &[DTM, DTC]);
    let tables = Tablebase::open(&dir).unwrap();
    let mut oracle = ClockOracle::new(120);
    let mut gui = Gui::new(dir.path(), "uci");
    let rng = &mut fastrand::Rng::with_seed(5);
    let mut saved = 0;
    for _ in 0..3000 {
        let (position, clock) = (random_position("KNKB".parse().unwrap(), rng), rng.u32(108..120));
        let (_, Some(usual)) = tables.best(&position, Metric::Dtm).unwrap() else { continue };
        let truth = oracle.result(&position, clock);
        let mut worth =
            |mv| oracle.result(&position.after(mv), position.clock_after(mv, clock)).reversed();
        let lines = gui.search(&format!("position fen {position} - - {clock} 1\ngo"));
        let played = canju::Move::from_iccs(&lines.last().unwrap()["bestmove ".len()..]).unwrap();
        assert_eq!(worth(played), truth, "{position} at {clock}");
        assert_eq!(lines.concat().contains("score cp 0"), truth == Wdl::Draw, "{lines:?}");
        saved += usize::from(worth(usual) < truth);
    }
    assert!(saved > 0);
}

#[test]
fn annotate_marks_the_move_that_lets_a_win_slip_past_the_limit() {
    let dir = private(&["KNPKA"], Metric::Dtm);
    let path = dir.path().join("game.pgn");
    std::fs::write(&path, format!("[FEN \"{LATE}\"]\n1. d7e7 (1. d8f9) *\n")).unwrap();
    let annotate = |options: &[&str]| {
        run(&dir, &[&["annotate", "--json", arg(&path)], options].concat()).ok().objects().remove(0)
    };
    assert_eq!(annotate(&["--limit", "0"])["notes"][0]["mark"], "dual");
    let game = annotate(&[]);
    let [slip, capture] = [0, 1].map(|at| &game["notes"][at]);
    assert_eq!([&slip["mark"], &slip["after"], &slip["better"][0]], ["blunder", "draw", "d8f9"]);
    assert_eq!([&capture["mark"], &game["enters"]["limit"]["verdict"]], ["only", "holds"]);
}
