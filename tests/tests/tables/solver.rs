//! Generated tables against the slow solver, and against their own images.

use canju::{Generator, Material, Metric, Outcome, Position, Rules, Tablebase};
use canju_tests::oracle::{Oracle, Solution};
use canju_tests::plain::random_position;
use canju_tests::tables;

/// Compares every value, and gives the number of positions that are lost in traps.
fn compare(tables: &Tablebase, metric: Metric, solution: &Solution) -> usize {
    for (position, outcome) in solution.iter() {
        assert_eq!(tables.outcome(&position, metric).unwrap(), outcome, "{position} ({metric})");
    }
    for position in solution.trapped() {
        let answer = tables.probe(position, metric).unwrap();
        assert!(answer.moves().iter().any(|ranked| ranked.repeats), "{position} ({metric})");
    }
    solution.trapped().len()
}

fn agree(materials: &[&str], metric: Metric) -> usize {
    let tables = Tablebase::open(tables::shared(materials, metric)).unwrap();
    let solve =
        |name: &&str| compare(&tables, metric, Oracle::new(metric).table(name.parse().unwrap()));
    materials.iter().map(solve).sum()
}

#[test]
fn the_slow_solver_agrees_on_distances_to_mate_with_traps() {
    assert!(agree(&["KRKN"], Metric::Dtm) > 0);
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn the_slow_solver_agrees_on_distances_to_capture_with_traps() {
    assert!(agree(&["KNKR"], Metric::Dtc) > 0);
}

#[test]
fn the_slow_solver_agrees_on_like_pieces_defenders_and_equal_armies() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        agree(&["KPPK", "KAANK", "KAKBP", "KPKP"], metric);
    }
}

#[test]
#[ignore = "takes the slow solver half an hour"]
fn full_the_slow_solver_agrees_on_chases_nested_traps_and_the_winners_fouls() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        for material in ["KARKR", "KACKN", "KRKAC", "KNKPP", "KRRKP"] {
            assert!(agree(&[material], metric) > 0, "{material}");
        }
    }
}

/// Compares both schedules with the slow solver, on some materials of at most so many positions.
fn agree_on_random_materials(seed: u64, count: usize, most_positions: u64) {
    let dir = tempfile::tempdir().unwrap();
    let positions =
        |material| Generator::new(&dir).plan(&[material]).unwrap().pop().unwrap().positions();
    let mut materials: Vec<_> =
        Material::up_to(5).filter(|&it| it.men() > 3 && positions(it) <= most_positions).collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    rng.shuffle(&mut materials);
    for &material in &materials[..count] {
        let metric = if rng.bool() { Metric::Dtm } else { Metric::Dtc };
        let [alone, with_distances] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        Generator::new(&alone).results_only().run(&[material]).unwrap();
        Generator::new(&with_distances).metric(metric).run(&[material]).unwrap();

        let mut oracle = Oracle::new(metric);
        let solution = oracle.table(material);
        compare(&Tablebase::open(&with_distances).unwrap(), metric, solution);
        let results = Tablebase::open(&alone).unwrap();
        for (position, outcome) in solution.iter() {
            assert_eq!(results.wdl(&position).unwrap(), outcome.wdl(), "{position}");
        }
    }
}

#[test]
fn the_slow_solver_agrees_with_both_schedules_on_random_materials() {
    agree_on_random_materials(1, 6, 300_000);
}

#[test]
#[ignore = "takes the slow solver a quarter of an hour"]
fn full_the_slow_solver_agrees_with_both_schedules_on_larger_random_materials() {
    agree_on_random_materials(2, 20, 3_000_000);
}

/// These are solved in stages, by the rank of Red's pawn and of Black's.
#[test]
fn results_alone_have_the_same_bytes_by_any_rules_memory_and_threads() {
    let cases = [("KRPKN", Rules::Axf1), ("KRKNP", Rules::NoFouls), ("KRPKP", Rules::Axf1)];
    for (name, rules) in cases {
        let material = [name.parse().unwrap()];
        let [whole, ample, tight] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        let generator = |dir| Generator::new(dir).rules(rules).needed_only(true);
        generator(&whole).metric(Metric::Dtc).run(&material).unwrap();
        generator(&ample).results_only().threads(3).run(&material).unwrap();
        let plan = generator(&tight).results_only().plan(&material).unwrap();
        let least = plan.iter().map(|job| job.least_memory()).max().unwrap();
        generator(&tight).results_only().threads(1).memory(least).run(&material).unwrap();

        let mut expected = tables::files(whole.path());
        expected.retain(|name, _| name.ends_with(".wdl"));
        assert!(expected.len() > 3, "{name}");
        assert!(tables::files(ample.path()) == expected, "{name}");
        assert!(tables::files(tight.path()) == expected, "{name}");
    }
}

#[test]
fn a_trap_shortens_a_mate() {
    let tables = Tablebase::open(tables::shared(&["KRKN"], Metric::Dtm)).unwrap();
    let position: Position = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b".parse().unwrap();
    assert_eq!(tables.outcome(&position, Metric::Dtm).unwrap(), Outcome::Loss(10));
}

#[test]
fn mirrored_and_colour_swapped_positions_agree() {
    let materials = ["KRKN", "KRKR", "KPPKA", "KNKPP"];
    let mut rng = fastrand::Rng::with_seed(1);
    for metric in [Metric::Dtm, Metric::Dtc] {
        let tables = Tablebase::open(tables::shared(&materials, metric)).unwrap();
        let ranked = |position: Position, back: fn(canju::Move) -> canju::Move| {
            let answer = tables.probe(&position, metric).unwrap();
            assert_eq!(tables.best(&position, metric).unwrap(), (answer.outcome(), answer.best()));
            let moves = answer.moves().iter().map(|m| (back(m.mv), m.outcome, m.repeats));
            let mut moves: Vec<_> = moves.collect();
            moves.sort_by_key(|ranked| ranked.0);
            (answer.outcome(), moves)
        };
        for material in materials.map(|name| name.parse::<Material>().unwrap()) {
            for position in (0..500).map(|_| random_position(material, &mut rng)) {
                let expected = ranked(position, |mv| mv);
                assert_eq!(ranked(position.mirrored(), |mv| mv.mirrored()), expected, "{position}");
                assert_eq!(ranked(position.swapped(), |mv| mv.flipped()), expected, "{position}");
            }
        }
    }
}
