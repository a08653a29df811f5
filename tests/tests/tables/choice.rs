//! Choosing tables: `--needed-only`, `--set` and `--max-positions`.

use std::collections::BTreeSet;
use std::path::Path;

use canju::{Generator, Material, Metric, Tablebase};
use canju_tests::plain::random_position;
use canju_tests::reference::records;
use canju_tests::tables::{command, files, shared};
use serde_json::{Value, json};
use tempfile::TempDir;

/// What a command prints, given its arguments with spaces between. It runs in the tables' folder.
fn text(dir: &Path, arguments: &str) -> String {
    let output = command(dir).current_dir(dir).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn objects(dir: &Path, arguments: &str) -> Vec<Value> {
    let lines = text(dir, &format!("{arguments} --json"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn names<'a>(objects: &'a [Value], field: &str) -> BTreeSet<&'a str> {
    objects.iter().map(|object| object[field].as_str().unwrap()).collect()
}

/// The tables in the pack that these arguments make.
fn packed(dir: &Path, arguments: &str) -> String {
    let out = TempDir::new().unwrap();
    let mut pack = command(dir);
    pack.args(arguments.split(' ')).arg("--out").arg(out.path().join("pack"));
    let output = pack.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let materials = Tablebase::open(out.path().join("pack")).unwrap().materials().unwrap();
    Vec::from_iter(materials.iter().map(Material::to_string)).join(" ")
}

#[test]
fn a_plan_of_needed_tables_names_no_others() {
    let dir = TempDir::new().unwrap();
    assert_eq!(objects(dir.path(), "plan KABCPKAABB").len(), 108);
    let plan = objects(dir.path(), "plan KABCPKAABB --needed-only");
    assert_eq!(plan.len(), 27);
    for (place, job) in plan.iter().enumerate() {
        let earlier = names(&plan[..place], "material");
        let needs = job["needs"].as_array().unwrap();
        assert!(needs.iter().all(|need| earlier.contains(need.as_str().unwrap())), "{job}");
    }
    // Black's pawn can take the advisor, but not once it is gone itself.
    let plan = objects(dir.path(), "plan KANKP --needed-only");
    assert_eq!(plan.last().unwrap()["needs"].as_array().unwrap().len(), 3);
    assert!(plan.iter().any(|job| job["material"] == "KANK" && job["needs"] == json!([])));

    let workflow = text(dir.path(), "plan KANKA --needed-only --snakemake");
    assert_eq!(workflow.matches("--needed-only").count(), 2);
}

#[test]
fn a_folder_of_needed_tables_answers_as_a_full_one() {
    let full = shared(&["KANKA"], Metric::Dtm);
    let folder = TempDir::new().unwrap();
    let dir = folder.path();
    assert_eq!(objects(dir, "generate KANKA --needed-only")[0]["tables"], json!(["KANK", "KANKA"]));
    assert_eq!(files(dir).len(), 4);
    for (name, bytes) in files(dir) {
        assert!(bytes == std::fs::read(full.join(&name)).unwrap(), "{name}");
    }

    let [few, all] = [dir, &full].map(|dir| Tablebase::open(dir).unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    for material in ["KANKA", "KAKAN"].repeat(100) {
        let at = random_position(material.parse().unwrap(), &mut rng);
        assert_eq!(few.probe(&at, Metric::Dtm).unwrap(), all.probe(&at, Metric::Dtm).unwrap());
        assert_eq!(few.line(&at, Metric::Dtm).unwrap(), all.line(&at, Metric::Dtm).unwrap());
    }
    assert_eq!(text(dir, "stats KANKA"), text(&full, "stats KANKA"));
    assert_eq!(names(&objects(dir, "results"), "material"), ["KANK", "KANKA"].into());

    for arguments in ["pack", "pack KANKA", "pack KANKA --wins", "pack KANKA --needed-only"] {
        assert_eq!(packed(dir, arguments), "KANK KANKA", "{arguments}");
    }
    assert_eq!(packed(&full, "pack KANKA"), "KNK KANK KNKA KANKA");
    assert_eq!(packed(&full, "pack KANKA --needed-only"), "KANK KANKA");
}

#[test]
fn the_textbook_set_is_cut_off_at_a_size() {
    let folder = TempDir::new().unwrap();
    let dir = folder.path();
    let choice = "--set textbook --max-positions 32940";
    let plan = objects(dir, &format!("plan {choice}"));
    assert_eq!(names(&plan, "material"), ["KNK", "KNKA", "KPK", "KPKA"].into());
    let plan = objects(dir, "plan --set textbook --max-positions 32939");
    assert_eq!(names(&plan, "material"), ["KPK", "KPKA"].into());

    assert_eq!(packed(dir, &format!("pack {choice} --generate")), "KNK KPK KNKA KPKA");
    assert_eq!(packed(dir, "pack --max-positions 10K"), "KNK KPK");
    let built = objects(dir, &format!("generate KRK {choice}"));
    assert_eq!(built[0]["tables"].as_array().unwrap().len(), 5);

    let output =
        command(dir).args(["generate", "KRCKR", "--max-positions", "1M"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("1 material is left out"));
    assert_eq!(files(dir).len(), 10);
}

#[test]
fn a_larger_table_under_a_symmetric_one_counts_against_the_limit() {
    let dir = TempDir::new().unwrap();
    let materials = ["KAAPKAAP".parse().unwrap()];
    let plan = Generator::new(&dir).plan(&materials).unwrap();
    let largest = plan.iter().map(|job| job.positions()).max().unwrap();
    assert!(plan.last().unwrap().positions() < largest);
    let within = |most| Generator::new(&dir).max_positions(most).plan(&materials).unwrap().len();
    assert_eq!(within(largest), plan.len());
    assert_eq!(within(largest - 1), 0);
}

#[test]
#[ignore = "needs the reference material"]
fn the_textbook_set_is_the_references() {
    let endings = records("xiangqi/endings.tsv");
    let listed = endings.iter().map(|ending| ending["material"].parse().unwrap());
    assert_eq!(BTreeSet::from_iter(Generator::textbook()), listed.collect());
}
