//! The verifier accepts what the solver writes, and catches tables that were rewritten with valid
//! checksums.

mod results;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

use canju::{Color, Metric, Outcome, Position, Tablebase, Wdl};
use canju_core::xiangqi::index::{Guide, Slot};
use canju_tables::store::Content;
use canju_tests::forgery::Forgery;
use canju_tests::plain::for_each_position;
use canju_tests::tables;
use canju_tests::whole::Whole;
use serde_json::{Value, json};

/// Runs `verify --json`, and gives its exit status, its lines and its errors.
fn verify(dir: &Path, args: &[&str]) -> (i32, Vec<Value>, String) {
    let output = tables::command(dir).args(["verify", "--json"]).args(args).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let lines = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (output.status.code().unwrap(), lines, String::from_utf8(output.stderr).unwrap())
}

/// Changes a table, and gives the error that `verify` then fails with.
fn caught(material: &str, metric: Metric, change: impl FnOnce(&mut Forgery, &Tablebase)) -> String {
    let dir = tables::private(&[material], metric);
    let mut forgery = Forgery::read(dir.path(), material, metric);
    change(&mut forgery, &Tablebase::open(dir.path()).unwrap());
    forgery.write(dir.path());
    let (status, lines, errors) = verify(dir.path(), &[material]);
    let last = lines.last().unwrap();
    assert_eq!((status, &last["material"], &last["ok"]), (1, &json!(material), &json!(false)));
    assert!(errors.contains(last["error"].as_str().unwrap()));
    errors
}

/// Gives one position another value. The verifier must name that one, and not a neighbour.
fn changed(material: &str, metric: Metric, fen: &str, change: fn(Outcome) -> Outcome) -> String {
    let position: Position = fen.parse().unwrap();
    let error = caught(material, metric, |forgery, tables| {
        forgery.set([(position, change(tables.outcome(&position, metric).unwrap()))]);
    });
    assert!(error.contains(fen) || error.contains(&position.mirrored().to_string()), "{error}");
    error
}

fn all_proved(dir: &Path, args: &[&str]) -> usize {
    let (status, lines, errors) = verify(dir, args);
    assert_eq!((status, errors.as_str()), (0, ""));
    assert!(lines.iter().all(|line| line["proved"] == true), "{lines:?}");
    lines.len()
}

#[test]
fn generated_tables_are_proved() {
    let materials = ["KRKN", "KRKR", "KNKN", "KPPKA", "KAACK", "KBRKAB", "KARKR", "KACKN"];
    tables::shared(&materials, Metric::Dtc);
    let dir = tables::shared(&materials, Metric::Dtm);
    assert!(all_proved(&dir, &materials) > materials.len());
    let verified = Tablebase::open(dir).unwrap().verify("KNKR".parse().unwrap()).unwrap();
    assert_eq!(verified.material().to_string(), "KRKN");
    assert_eq!(verified.metrics(), [Metric::Dtm, Metric::Dtc]);
}

#[test]
fn tables_with_chases_and_fouls_on_both_sides_are_proved() {
    let materials = ["KNKPP", "KRRKP"];
    all_proved(&tables::shared(&materials, Metric::Dtm), &materials);
}

const LOST: &str = "3k5/9/9/3N5/2b6/9/9/9/4K4/9 b";

#[test]
fn one_changed_result_is_caught() {
    let won = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
    let drawn = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 b";
    let cases: [(_, fn(_) -> _, _); 4] = [
        (won, |_| Outcome::Draw, "is not stored as a win"),
        (LOST, |_| Outcome::Draw, "is not stored as a loss"),
        (drawn, |_| Outcome::Win(1), "no move wins"),
        (drawn, |_| Outcome::Loss(12), "a move does not lose"),
    ];
    for (fen, change, reason) in cases {
        let error = changed("KNKB", Metric::Dtm, fen, change);
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn one_changed_distance_is_caught() {
    let later = |outcome: Outcome| Outcome::Loss(outcome.plies().unwrap() + 2);
    let sooner = |outcome: Outcome| Outcome::Loss(outcome.plies().unwrap() - 2);
    let error = changed("KNKB", Metric::Dtm, LOST, later);
    assert!(error.contains("lost in 10 plies, but its moves give 8"), "{error}");
    changed("KNKB", Metric::Dtc, LOST, sooner);
    // With fouls, a loss that is two plies early has the look of a trap.
    changed("KRKN", Metric::Dtm, "3k5/9/9/9/9/5n2R/9/9/9/5K3 b", sooner);
    changed("KRKN", Metric::Dtm, "3k5/9/9/9/9/5n2R/9/9/9/5K3 b", later);
}

/// Marks as won for Red all the draws among which it can keep the game for ever. Every value then
/// still agrees with its successors.
fn mark_cycles_as_won(forgery: &mut Forgery, tables: &Tablebase) {
    let wdl = |position: &Position| tables.wdl(position).unwrap();
    let mut cycling = HashSet::new();
    for_each_position(forgery.layout.material(), |position| {
        cycling.extend((wdl(&position) == Wdl::Draw).then_some(position));
    });
    loop {
        let escapes = |position: &&Position| {
            let mut next = position.moves().into_iter().map(|mv| position.after(mv));
            match position.turn() {
                Color::Red => !next.any(|next| cycling.contains(&next)),
                Color::Black => next.any(|next| !cycling.contains(&next) && wdl(&next) != Wdl::Win),
            }
        };
        let escaped: Vec<Position> = cycling.iter().filter(escapes).copied().collect();
        if escaped.is_empty() {
            break;
        }
        escaped.iter().for_each(|position| assert!(cycling.remove(position)));
    }
    assert!(!cycling.is_empty());
    forgery.set(cycling.into_iter().map(|position| {
        let red = position.turn() == Color::Red;
        (position, if red { Outcome::Win(201) } else { Outcome::Loss(200) })
    }));
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn drawn_cycles_marked_as_won_are_caught() {
    let error = caught("KNKP", Metric::Dtm, mark_cycles_as_won);
    assert!(error.contains("lost in 200 plies, as if by repetition, but is in no trap"), "{error}");
    let error = caught("KNKB", Metric::Dtm, mark_cycles_as_won);
    assert!(error.contains("lost in 200 plies, but its moves give 202"), "{error}");
}

#[test]
fn missing_and_wrong_guides_are_caught() {
    let error = caught("KNKPP", Metric::Dtm, |forgery, _| forgery.guides = Default::default());
    assert!(error.contains("allow a repetition with no foul"), "{error}");
    let error = caught("KNKB", Metric::Dtm, |forgery, _| {
        let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse().unwrap();
        let slot = forgery.layout.locate(&position).slot();
        let mv = "e1e0";
        let mv = canju::Move::from_iccs(mv).unwrap();
        forgery.guides[0] = vec![Guide { slot, mv, mv_mirrored: mv }];
    });
    assert!(error.contains("prefers e1e0"), "{error}");
}

#[test]
fn a_winners_own_foul_is_caught() {
    let error = caught("KRKNP", Metric::Dtm, |forgery, _| forgery.guides = Default::default());
    assert!(error.contains("repeat with a foul of their own"), "{error}");
}

#[test]
fn copies_of_a_position_that_differ_are_caught() {
    let error = caught("KRKB", Metric::Dtm, |forgery, _| {
        let layout = forgery.layout.clone();
        let is_second_copy = |&slot: &Slot| {
            let row = layout.row(slot.row());
            (row.stored() & row.legal(Color::Black)).contains(slot.square())
                && row.slot(slot.square()) != slot
        };
        let copy = (0..layout.slots()).map(Slot).find(is_second_copy).unwrap();
        let level = &mut forgery.losses[1][copy.row() as usize][copy.square().index()];
        assert!(*level > 0);
        *level += 1;
    });
    assert!(error.contains("is stored twice, with different values"), "{error}");
}

#[test]
fn a_loss_without_a_possible_distance_is_caught() {
    let error = caught("KNKB", Metric::Dtm, |forgery, _| {
        let slot = forgery.layout.locate(&LOST.parse().unwrap()).slot();
        forgery.losses[1][slot.row() as usize][slot.square().index()] = u16::MAX;
    });
    assert!(error.contains("only one of the results and the distances"), "{error}");
}

#[test]
fn stored_distances_of_wins_are_checked() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let forgery = Forgery::read(dir.path(), "KNKB", Metric::Dtm);
    let layout = &forgery.layout;
    let truth = Tablebase::open(tables::shared(&["KNKB"], Metric::Dtm)).unwrap();
    let write_with_late_win = |late: Option<Slot>| {
        let level = |slot, winner| match layout.position(slot, winner) {
            Some(position) if truth.wdl(&position).unwrap() == Wdl::Win => {
                let plies = truth.outcome(&position, Metric::Dtm).unwrap().plies().unwrap();
                plies.div_ceil(2) as u16 + u16::from(late == Some(slot))
            }
            _ => 0,
        };
        let mut whole = Whole::new(&truth, layout);
        for winner in Color::ALL {
            let losses = |row: u64| forgery.losses[!winner as usize][row as usize];
            let own = winner as usize;
            whole.encode_run(winner, losses, &forgery.guides[own], &forgery.summaries[own]);
            whole.encode_wins(winner, |row| {
                std::array::from_fn(|cell| level(Slot(90 * row + cell as u64), winner))
            });
        }
        whole.write(dir.path(), Content::Distances(Metric::Dtm));
    };
    write_with_late_win(None);
    all_proved(dir.path(), &["KNKB"]);
    let won: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse().unwrap();
    write_with_late_win(Some(layout.locate(&won).slot()));
    let (status, _, errors) = verify(dir.path(), &["KNKB"]);
    assert_eq!(status, 1);
    assert!(errors.contains("is stored as won in 11 plies, but its moves give 9"), "{errors}");
}

#[test]
fn a_wrong_summary_is_caught() {
    let error = caught("KNKB", Metric::Dtm, |forgery, _| forgery.summaries[0].by_plies[3] += 2);
    assert!(error.contains("KNKB.dtm") && error.contains("summary"), "{error}");
    let error = caught("KNKB", Metric::Dtm, |forgery, _| forgery.summaries[0].longest = None);
    assert!(error.contains("summary"), "{error}");
}

#[test]
fn results_alone_are_proved() {
    // Between them: symmetric materials, twins, pairs, and each kind as the inner piece.
    let materials = [
        "KRKN", "KRKR", "KNKN", "KPPKA", "KAACK", "KBRKAB", "KARKR", "KACKN", "KNKPP", "KRRKP",
        "KACKAC",
    ];
    let dir = tables::shared(&materials, Metric::Dtm);
    assert!(all_proved(&dir, &[&["--metric", "wdl"], &materials[..]].concat()) > materials.len());
}

#[test]
fn each_table_is_proved_with_what_it_has_unless_a_metric_is_chosen() {
    let dir = tables::private(&["KRKN"], Metric::Dtc);
    let dir = dir.path();
    fs::remove_file(dir.join("KRK.dtc")).unwrap();
    let text = |args: &[&str]| {
        let output = tables::command(dir).arg("verify").args(args).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let all = "KNK: proved (wdl, dtc)\nKRK: proved (wdl)\nKRKN: proved (wdl, dtc)\n";
    assert_eq!(text(&[]), all);
    assert_eq!(text(&["KRKN", "--metric", "dtc"]), all);
    let (status, _, errors) = verify(dir, &["KRKN", "--metric", "dtm"]);
    assert!(status == 1 && errors.contains("canju generate KRKN"), "{errors}");

    fs::write(dir.join("KRKN.dtc"), "not even a table").unwrap();
    assert_eq!(verify(dir, &["KRKN"]).0, 1);
    let (status, lines, _) = verify(dir, &["KRKN", "--metric", "wdl"]);
    let expected =
        json!({"material": "KRKN", "rules": "axf-1", "proved": true, "metrics": [], "ok": true});
    assert_eq!((status, lines.last()), (0, Some(&expected)));
}

#[test]
fn progress_rises_to_the_end() {
    let tables = Tablebase::open(tables::shared(&["KRKN"], Metric::Dtm)).unwrap();
    for has_distances in [false, true] {
        let told = Mutex::new(Vec::new());
        let proof = tables.proof("KRKN".parse().unwrap());
        let proof = if has_distances { proof.metric(Metric::Dtm) } else { proof.results_only() };
        proof.on_progress(|done| told.lock().unwrap().push(done)).run().unwrap();
        let told = told.into_inner().unwrap();
        assert!(told.is_sorted() && told.last() == Some(&1.0), "{told:?}");
        assert!(told.iter().any(|done| (0.3..0.7).contains(done)), "{told:?}");
    }
}

#[test]
fn a_damaged_table_fails_with_those_above_it_and_the_rest_go_on() {
    let dir = tables::private(&["KNKB", "KRK"], Metric::Dtm);
    let path = dir.path().join("KNK.dtm");
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    let (status, lines, errors) = verify(dir.path(), &[]);
    let verdicts: Vec<_> =
        lines.iter().map(|line| format!("{} {}", line["material"], line["ok"])).collect();
    assert_eq!(verdicts, [r#""KNK" false"#, r#""KRK" true"#, r#""KNKB" false"#]);
    assert!(status == 1 && errors.contains("KNK.dtm") && errors.contains("checksum"), "{errors}");
}

#[test]
fn paths_name_tables_and_nothing_missing_passes() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let empty = tempfile::tempdir().unwrap();
    let path = |name: &str| dir.path().join(name).to_str().unwrap().to_owned();
    assert_eq!(all_proved(empty.path(), &[&path("KNK.wdl")]), 1);
    assert_eq!(all_proved(empty.path(), &[&path("")]), 2);
    fs::write(path("notes.txt"), "no table").unwrap();
    fs::remove_file(path("KNKB.wdl")).unwrap();
    let cases = [
        (empty.path(), vec![], "there are no tables in"),
        (dir.path(), vec![], "canju generate KNKB"),
        (dir.path(), vec!["KRK".to_owned()], "canju generate KRK"),
        (dir.path(), vec!["KQK".to_owned()], "is not a piece"),
        (dir.path(), vec![path("absent.wdl")], "absent.wdl"),
        (dir.path(), vec![path("notes.txt")], "not a file that canju can verify"),
    ];
    for (dir, args, cause) in cases {
        let (status, _, errors) = verify(dir, &args.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(status == 1 && errors.contains(cause), "{args:?}: {errors}");
    }
}
