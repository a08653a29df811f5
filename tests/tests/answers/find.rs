//! `canju find`, against counting out every position.

use std::collections::BTreeSet;

use canju::{Color, Kind, Metric, Position, Tablebase, Wdl};
use canju_tests::plain::for_each_position;
use canju_tests::run::{arg, run};
use canju_tests::saved::read;
use canju_tests::tables::{results_alone, shared};
use tempfile::TempDir;

fn found(material: &str, options: &str) -> Vec<String> {
    let args: Vec<_> = ["find", material].into_iter().chain(options.split_whitespace()).collect();
    let ran = run(shared(&[material], Metric::Dtm), &args).ok();
    ran.out.lines().map(str::to_owned).collect()
}

/// The same pieces with the other side to move, unless that leaves a king in check.
fn passed(position: &Position) -> Option<Position> {
    Position::new(position.pieces(), !position.turn()).ok()
}

fn is_quiet(position: &Position) -> bool {
    let can_take =
        |it: &Position| it.moves().iter().any(|&mv| it.after(mv).material() != it.material());
    !can_take(position) && passed(position).is_some_and(|other| !can_take(&other))
}

fn has_horse_high_up(position: &Position) -> bool {
    position.pieces().any(|(at, piece)| piece.kind == Kind::Horse && (5..=7).contains(&at.rank()))
}

#[track_caller]
fn assert_finds(material: &str, options: &str, matches: impl Fn(&Position) -> bool) {
    let mut expected = Vec::new();
    for_each_position(material.parse().unwrap(), |position| {
        expected.extend(matches(&position).then(|| position.to_string()));
    });
    let mut found = found(material, &format!("--all {options}"));
    found.sort();
    expected.sort();
    assert!(!found.is_empty() && found == expected, "{} for {}", found.len(), expected.len());
}

#[test]
fn all_agrees_with_a_count_of_the_plain_form() {
    let tables = Tablebase::open(shared(&["KNKB", "KNKP"], Metric::Dtm)).unwrap();
    let wdl = |position: &Position| tables.wdl(position).unwrap();
    let plies = |position: &Position| tables.outcome(position, Metric::Dtm).unwrap().plies();
    let keeping = |it: &Position| {
        it.moves().iter().filter(|&&mv| wdl(&it.after(mv)).reversed() == wdl(it)).count()
    };
    for (material, horse) in [("KNKB", "N"), ("KBKN", "n")] {
        let place = format!("--where {horse}@5-7 --result loss");
        assert_finds(material, "", |_| true);
        assert_finds(material, "--result draw --turn black", |it| {
            wdl(it) == Wdl::Draw && it.turn() == Color::Black
        });
        assert_finds(material, "--plies 5-12", |it| {
            plies(it).is_some_and(|plies| (5..=12).contains(&plies))
        });
        assert_finds(material, "--unique", |it| keeping(it) == 1);
        assert_finds(material, "--quiet --result win", |it| is_quiet(it) && wdl(it) == Wdl::Win);
        assert_finds(material, &place, |it| has_horse_high_up(it) && wdl(it) == Wdl::Loss);
    }
    // Few materials have any zugzwang, since a king can nearly always lose a move.
    assert_finds("KNKP", "--zugzwang", |it| {
        passed(it).is_some_and(|other| wdl(it) < wdl(&other).reversed())
    });
}

#[test]
fn a_sample_depends_on_its_seed_alone_and_has_no_mirror_images() {
    let sample = |seed| found("KNKB", &format!("--plies 9 --count 50 --seed {seed}"));
    assert!(sample(1) == sample(1) && sample(1) != sample(2));
    let all = BTreeSet::from_iter(found("KNKB", "--plies 9 --all"));
    for fen in sample(1) {
        let image = fen.parse::<Position>().unwrap().mirrored().to_string();
        assert!(all.contains(&fen) && all.contains(&image));
    }
    let images = found("KNKB", "--plies 9 --count 100000");
    let image = |fen: &String| fen.parse::<Position>().unwrap().mirrored().to_string();
    assert!(images.iter().all(|fen| image(fen) == *fen || !images.contains(&image(fen))));
}

#[test]
fn a_fortress_holds_against_every_quiet_rook() {
    let tables = shared(&["KRKAABB"], Metric::Dtm);
    let fortresses = run(&tables, &["find", "KRKAABB", "--fortress", "--json"]).ok().objects();
    let placements = |ranks: &str| {
        let fen = format!("{ranks}/9/9/9/9/9/9/9 w");
        fortresses.iter().find(|it| it["fen"] == fen).map(|it| it["placements"].as_u64().unwrap())
    };
    assert_eq!(placements("3ak1b2/4a4/4b4"), Some(372));
    assert_eq!(placements("2bak4/4a4/4b4"), None);

    let count = |king: &str, options: &str| {
        let places = "--where a@d9 --where a@e8 --where b@e7";
        found("KRKAABB", &format!("--all --quiet --turn red {places} {king} {options}")).len()
    };
    assert_eq!(count("--where k@e9 --where b@g9", "--result draw"), 372);
    assert_eq!(count("--where k@e9 --where b@c9", "--result win"), 42);
    assert_eq!(count("--where k@e9 --where b@c9", ""), 372);
}

#[test]
fn exercises_go_out_as_json_pgn_and_a_sheet() {
    let folder = TempDir::new().unwrap();
    let [pgn, sheet] = ["a.pgn", "a.html"].map(|name| folder.path().join(name));
    let title = "=1+1</title><script>alert(1)</script>";
    let mut args = vec!["find", "KNKB", "--plies", "9", "--unique", "--count", "3", "--json"];
    args.extend(["--pgn", arg(&pgn), "--sheet", arg(&sheet), "--title", title]);
    let rows = run(shared(&["KNKB"], Metric::Dtm), &args).ok().objects();
    let games = read(std::fs::read(pgn).unwrap());
    assert_eq!((rows.len(), games.len()), (3, 3));
    for (row, game) in rows.iter().zip(games) {
        let line = game.main_line();
        assert!(row["result"] == "win" && row["plies"] == 9 && line.moves().len() == 9);
        assert!(
            row["fen"] == game.start().to_string() && row["best"] == line.moves()[0].to_string()
        );
    }
    let page = std::fs::read_to_string(sheet).unwrap();
    assert!(!page.contains("<script") && page.contains("=1+1&lt;"));
    assert_eq!(page.matches("<svg").count(), 3);
    assert!(page.find(rows[0]["best"].as_str().unwrap()) > page.rfind("</svg>"));
}

#[test]
fn a_search_that_cannot_be_meant_is_refused() {
    let tables = shared(&["KNKB"], Metric::Dtm);
    let refusal = |args: &[&str]| run(&tables, &[&["find"], args].concat()).failure();
    assert!(refusal(&["KNKB", "--where", "B@5"]).contains("Black's in lower case"));
    assert!(refusal(&["KNKB", "--result", "draw", "--plies", "3"]).contains("no distance"));
    assert!(refusal(&["KCCKCC"]).contains("generate"));
    assert_eq!(run(&tables, &["find", "KNKB", "--plies", "9-3"]).status, 2);
}

#[test]
fn results_alone_find_the_same_and_refuse_what_needs_distances() {
    let whole = shared(&["KNKB"], Metric::Dtm);
    let alone = results_alone(&["KNKB"]);
    let tables = Tablebase::open(&alone).unwrap();
    let search = ["find", "KNKB", "--unique", "--json"];
    let found = run(&alone, &search).ok().objects();
    assert_eq!(found, run(&whole, &[&search[..], &["--metric", "wdl"]].concat()).ok().objects());
    let expected = run(&whole, &search).ok().objects();
    assert_eq!(found.len(), 20);
    for (found, expected) in found.iter().zip(&expected) {
        assert!(["fen", "result", "best"].iter().all(|&field| found[field] == expected[field]));
        let position: Position = found["fen"].as_str().unwrap().parse().unwrap();
        assert!(
            found["plies"].is_null()
                && found["result"] == tables.wdl(&position).unwrap().to_string()
        );
    }
    for option in [["--plies", "9"], ["--pgn", "-"], ["--sheet", "-"]] {
        let search = [&["find", "KNKB"], &option[..]].concat();
        let error = run(&alone, &search).failure();
        assert!(
            error.contains("needs distances") && error.contains("canju generate KNKB"),
            "{error}"
        );
        let error = run(&whole, &[&search[..], &["--metric", "wdl"]].concat()).failure();
        assert!(error.contains(&format!("{} needs distances", option[0])), "{error}");
    }
}
