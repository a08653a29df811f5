//! Tables under `no-fouls`, beside those under `axf-1`.

use std::fs;

use canju::{Color, Generator, Metric, Rules, Tablebase};
use canju_tests::oracle::{Oracle, Rule};
use canju_tests::reference::records;
use canju_tests::run::{arg, run};
use canju_tests::tables::{files, private};
use tempfile::TempDir;

/// Won, but only because Black may not check for ever.
fn won_by_foul(dir: &TempDir) -> String {
    let [strict, free] =
        [Rules::Axf1, Rules::NoFouls].map(|it| Tablebase::open(dir).unwrap().under(it));
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut positions = std::iter::repeat_with(|| {
        canju_tests::plain::random_position("KRKN".parse().unwrap(), rng)
    });
    positions.find(|it| strict.wdl(it).unwrap() != free.wdl(it).unwrap()).unwrap().to_string()
}

fn both(material: &str) -> TempDir {
    let dir = private(&[material], Metric::Dtm);
    run(&dir, &["generate", material, "--rules", "no-fouls"]).ok();
    dir
}

fn agree(material: &str, metric: Metric) {
    let (dir, material) = (TempDir::new().unwrap(), material.parse().unwrap());
    Generator::new(&dir).rules(Rules::NoFouls).metric(metric).run(&[material]).unwrap();
    let tables = Tablebase::open(&dir).unwrap().under(Rules::NoFouls);
    for (position, outcome) in Oracle::under(metric, Rule::NoFouls).table(material).iter() {
        assert_eq!(tables.outcome(&position, metric).unwrap(), outcome, "{position} ({metric})");
    }
    assert!(
        tables.materials().unwrap().into_iter().all(|it| tables.verify(it).unwrap().is_proved())
    );
}

#[test]
#[ignore = "takes a minute"]
fn full_the_slow_solver_and_the_verifier_agree_where_there_would_be_traps() {
    agree("KRKN", Metric::Dtm);
    agree("KNKR", Metric::Dtc);
}

#[test]
#[ignore = "takes the slow solver minutes"]
fn full_the_slow_solver_agrees_where_there_would_be_chases() {
    agree("KARKN", Metric::Dtm);
    agree("KACKN", Metric::Dtc);
    agree("KARKR", Metric::Dtc);
}

#[test]
#[ignore = "reads the reference material"]
fn the_wins_by_foul_become_draws() {
    let rows = records("xiangqi/reference/tables.tsv");
    // No table under these has a win by a foul.
    for name in ["KRKN", "KARKR", "KACKN"] {
        let dir = both(name);
        let draws = |rules| {
            let counts = Tablebase::open(&dir)
                .map(|it| it.under(rules))
                .unwrap()
                .counts(name.parse().unwrap(), Metric::Dtm)
                .unwrap();
            Color::ALL.map(|turn| counts[turn as usize].draw).iter().sum::<u64>()
        };
        let by_foul = &rows.iter().find(|row| row["material"] == name).unwrap()["by_foul"];
        assert_eq!((draws(Rules::NoFouls) - draws(Rules::Axf1)).to_string(), *by_foul, "{name}");
    }
}

#[test]
fn two_rule_sets_share_a_folder_and_probe_compares_them() {
    let before = files(private(&["KRKN"], Metric::Dtm).path());
    let dir = both("KRKN");
    let mut after = files(dir.path());
    assert!(after.contains_key("KRKN.no-fouls.wdl") && after.contains_key("KRK.no-fouls.dtm"));
    after.retain(|name, _| !name.contains("no-fouls"));
    assert!(after == before);

    let probe = |options: &[&str]| {
        run(&dir, &[&["probe", "--json"], options].concat()).ok().objects().remove(0)
    };
    let fen = won_by_foul(&dir);
    assert_eq!(probe(&[&fen])["needs_repetition_rule"], true);
    assert_eq!(probe(&[&fen, "--rules", "no-fouls"])["result"], "draw");
    // A trap only shortens this one.
    let shortened = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b";
    assert_eq!(probe(&[shortened])["needs_repetition_rule"], false);
    assert_eq!(probe(&[shortened, "--rules", "no-fouls"])["plies"], 26);

    let proved = run(&dir, &["verify", "--json", "--rules", "no-fouls"]).ok().objects();
    assert!(
        proved.len() == 3
            && proved.iter().all(|it| it["proved"] == true && it["rules"] == "no-fouls")
    );
    assert!(run(&dir, &["verify"]).ok().err.contains("--rules no-fouls"));
}

#[test]
fn one_rule_set_never_stands_in_for_the_other() {
    let dir = private(&["KRKN"], Metric::Dtm);
    let fen = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b";
    let commands = [
        &["probe", fen][..],
        &["stats", "KRKN"],
        &["find", "KRKN"],
        &["export", "KRKN", "--plain", "-"],
        &["results", "KRKN"],
        &["verify", "KRKN"],
    ];
    for command in commands {
        let error = run(&dir, &[command, &["--rules", "no-fouls"]].concat()).failure();
        assert!(
            error.contains("(no-fouls) is not in") && error.contains("--rules no-fouls"),
            "{error}"
        );
    }
    fs::copy(dir.path().join("KRKN.wdl"), dir.path().join("KRKN.no-fouls.wdl")).unwrap();
    let error = run(&dir, &["probe", fen, "--rules", "no-fouls"]).failure();
    assert!(error.contains("KRKN.no-fouls.wdl") && error.contains("other rules"), "{error}");
    // The command in that error mends it.
    run(&dir, &["generate", "KRKN", "--rebuild", "--rules", "no-fouls"]).ok();
    run(&dir, &["probe", fen, "--rules", "no-fouls"]).ok();
}

#[test]
fn a_pack_has_one_rule_set_and_says_which() {
    let dir = both("KRKN");
    let fen = won_by_foul(&dir);
    for (rules, other, is_drawn) in [("no-fouls", "axf-1", true), ("axf-1", "no-fouls", false)] {
        let pack = dir.path().join(format!("{rules}.pak"));
        run(&dir, &["pack", "KRKN", "--wins", "--rules", rules, "--out", arg(&pack)]).ok();
        let answer = run(&pack, &["probe", "--json", "--limit", "8", &fen, "--rules", rules])
            .ok()
            .objects()
            .remove(0);
        assert_eq!(answer["result"] == "draw", is_drawn);
        assert!(
            run(&pack, &["probe", &fen, "--rules", other])
                .failure()
                .contains(&format!("give --rules {rules}"))
        );
        run(&dir, &["verify", arg(&pack)]).ok();

        let bytes = fs::read(&pack).unwrap();
        let (mut sectors, mut bays) =
            ([canju_core::file::Sector::EMPTY; 8], [canju_core::pack::Bay::EMPTY; 2]);
        let mut on_a_device = canju_core::pack::Pack::new(&bytes[..], &mut sectors, &mut bays);
        let result =
            canju_core::xiangqi::probe::wdl(&mut on_a_device, &fen.parse().unwrap()).unwrap();
        assert_eq!(result == canju::Wdl::Draw, is_drawn);
    }
}
