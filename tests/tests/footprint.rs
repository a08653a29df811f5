//! What probing asks of the system: memory and file handles.

use std::fs;

use canju::{Material, Metric, Outcome, Tablebase, Wdl};
use canju_tests::plain::random_position;
use canju_tests::tables;

#[test]
fn a_warm_probe_allocates_nothing() {
    let tables = Tablebase::open(tables::shared(&["KRKN"], Metric::Dtm)).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let positions = [(); 500].map(|()| random_position("KRKN".parse().unwrap(), &mut rng));
    let allocations = || {
        let probe = |position| {
            let (outcome, _) = tables.best(position, Metric::Dtm).unwrap();
            assert_eq!(tables.wdl(position).unwrap(), outcome.wdl());
        };
        allocation_counter::measure(|| positions.iter().for_each(probe)).count_total
    };
    assert!(allocations() > 0, "the first probes open the files");
    assert_eq!(allocations(), 0);
}

#[test]
fn a_folder_of_ten_thousand_tables_is_opened_without_reading_them() {
    let dir = tables::private(&["KNKA"], Metric::Dtm);
    let others: Vec<_> = Material::up_to(9).filter(|m| m.men() > 4).take(10_000).collect();
    // Whoever reads one of these gets an error.
    others.iter().for_each(|m| fs::write(dir.path().join(format!("{m}.wdl")), "").unwrap());
    let tables = Tablebase::open(&dir).unwrap();
    assert_eq!(tables.materials().unwrap().len(), 10_002);
    let position = "3ak4/9/9/9/9/4N4/9/9/9/4K4 w".parse().unwrap();
    assert_eq!(tables.wdl(&position).unwrap(), Wdl::Win);
    assert_eq!(tables.outcome(&position, Metric::Dtm).unwrap(), Outcome::Win(33));
    let unreadable = random_position(others[0], &mut fastrand::Rng::with_seed(1));
    assert!(tables.wdl(&unreadable).is_err());
}

#[cfg(unix)]
#[test]
fn more_files_are_probed_than_may_be_open() {
    const HANDLES: usize = 44;
    let materials: Vec<Material> = Material::up_to(4).collect();
    assert!(2 * materials.len() > HANDLES + 20);
    let dir = tables::shared(&["--men", "4"], Metric::Dtm);
    let mut rng = fastrand::Rng::with_seed(1);
    let positions = materials.iter().cycle().take(2000).map(|&m| random_position(m, &mut rng));
    let batch = tempfile::NamedTempFile::new().unwrap();
    fs::write(&batch, positions.map(|p| p.to_string() + "\n").collect::<String>()).unwrap();

    let output = std::process::Command::new("sh")
        .args(["-c", &format!("ulimit -n {HANDLES} && exec \"$@\""), "sh"])
        .arg(tables::command(&dir).get_program())
        .args(["probe", "--batch"])
        .arg(batch.path())
        .env("CANJU_DIR", &dir)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("\"fen\"").count(), 2000);
}
