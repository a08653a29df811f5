//! Generated tables, shared between tests and between runs of one build.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;
use std::time::UNIX_EPOCH;

use canju::{Material, Metric};
use tempfile::TempDir;

/// Cargo's folder for this profile, such as `target/debug`. Test programs run from its `deps`.
fn profile_dir() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.ancestors().nth(2).expect("a test runs from Cargo's target folder").to_owned()
}

/// The program under test: `$CANJU_UNDER_TEST`, or else the one that was built with the tests.
pub fn program() -> PathBuf {
    let own = profile_dir().join(format!("canju-under-test{}", std::env::consts::EXE_SUFFIX));
    std::env::var_os("CANJU_UNDER_TEST").map_or(own, PathBuf::from)
}

/// The command under test, with `dir` as its tables' folder.
pub fn command(dir: &Path) -> Command {
    let mut command = Command::new(program());
    command.env("CANJU_DIR", dir).env("CANJU_LANGUAGE", "en");
    command
}

fn generate(dir: &Path, materials: &[&str], metric: Metric) {
    let options = ["generate", "--metric", &metric.to_string()];
    let output = command(dir).args(options).args(materials).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// A folder that holds these tables and those under them, and perhaps others. Do not write to it.
///
/// The folder is named after the build of the command that fills it. Cargo links that again
/// whenever any of the code changes, so no test ever sees the tables of older code.
pub fn shared(materials: &[&str], metric: Metric) -> PathBuf {
    let profile = profile_dir();
    let root = profile.with_file_name("tmp/tables").join(profile.file_name().unwrap());
    let built = fs::metadata(program()).unwrap().modified().unwrap();
    let dir = root.join(built.duration_since(UNIX_EPOCH).unwrap().as_nanos().to_string());
    static TIDIED: Once = Once::new();
    TIDIED.call_once(|| {
        let others = fs::read_dir(&root).into_iter().flatten().map(|entry| entry.unwrap().path());
        others.filter(|older| *older != dir).for_each(|older| drop(fs::remove_dir_all(older)));
    });
    // `generate` waits for a table that another test is building, and for nothing else.
    generate(&dir, materials, metric);
    dir
}

/// As [`shared`], for tables that take minutes. If `$CANJU_TEST_TABLES` names a folder, the
/// tables in it are used, and the missing ones are added to it.
pub fn large(materials: &[&str], metric: Metric) -> PathBuf {
    let Some(dir) = std::env::var_os("CANJU_TEST_TABLES") else { return shared(materials, metric) };
    generate(dir.as_ref(), materials, metric);
    dir.into()
}

/// A folder of the caller's own, with only these tables and those under them, in one metric.
pub fn private(materials: &[&str], metric: Metric) -> TempDir {
    let mut wanted = BTreeSet::new();
    let mut pending: Vec<Material> = materials.iter().map(|name| name.parse().unwrap()).collect();
    while let Some(material) = pending.pop() {
        if wanted.insert(material.canonical().to_string()) {
            pending.extend(material.successors());
        }
    }
    let copy = TempDir::new().unwrap();
    for entry in fs::read_dir(shared(materials, metric)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if wanted
            .iter()
            .any(|stem| [format!("{stem}.wdl"), format!("{stem}.{metric}")].contains(&name.into()))
        {
            fs::copy(&path, copy.path().join(name)).unwrap();
        }
    }
    copy
}

/// A folder of the caller's own, with only the results of these tables and of those under them.
pub fn results_alone(materials: &[&str]) -> TempDir {
    let dir = private(materials, Metric::Dtm);
    for name in files(dir.path()).keys().filter(|name| !name.ends_with(".wdl")) {
        fs::remove_file(dir.path().join(name)).unwrap();
    }
    dir
}

/// The names and contents of all files in a folder.
pub fn files(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}
