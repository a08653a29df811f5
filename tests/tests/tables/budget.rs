//! `--memory` bounds the process and changes no byte; what cannot fit is refused with its figures.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use canju::{Error, Generator, Metric, Progress};
use canju_tests::run::run;
use canju_tests::tables::{self, command, files};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// Both sides have attackers, and its planes alone are larger than the least memory's heap.
const TABLE: &str = "KABRKAN";

/// A folder that has the tables under [`TABLE`], but not that one.
fn smaller_tables() -> TempDir {
    let dir = tables::private(&[TABLE], Metric::Dtm);
    for kind in ["wdl", "dtm"] {
        fs::remove_file(dir.path().join(format!("{TABLE}.{kind}"))).unwrap();
    }
    dir
}

fn is_complete(dir: &Path) -> bool {
    let mut found = files(dir);
    found.retain(|name, _| !name.starts_with('.'));
    found == files(tables::private(&[TABLE], Metric::Dtm).path())
}

/// The greatest `least_memory` of a plan.
fn least_memory(dir: &Path, materials: &[&str]) -> u64 {
    let output = command(dir).args(["plan", "--json"]).args(materials).output().unwrap();
    let least = |line| serde_json::from_str::<Value>(line).unwrap()["least_memory"].as_u64();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(least).max().unwrap().unwrap()
}

/// Runs a command within some bytes. Where the system tells its peak, that must be within them.
fn run_within(command: &mut Command, memory: u64) {
    command.args(["--memory", &memory.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(
        command.env("CANJU_TEST_STATUS", file.path()).status().unwrap().success(),
        "{command:?}"
    );
    let status = fs::read_to_string(&file).unwrap();
    let bytes = |name: &str| {
        let line = status.lines().find(|line| line.starts_with(name));
        line.map_or(0, |it| it.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() << 10)
    };
    // Of a budget's 11 MiB for the program itself, about 10 are for its code. The tests' own build has more.
    let extra_code = bytes("RssFile:").saturating_sub(10 << 20);
    let peak = bytes("VmHWM:") - if cfg!(debug_assertions) { extra_code } else { 0 };
    assert!(peak <= memory, "{command:?} took {peak} bytes");
    assert!(peak > 0 || !cfg!(target_os = "linux"));
}

#[test]
fn the_least_memory_is_enough_and_gives_the_same_bytes() {
    let dir = smaller_tables();
    let scratch = tempdir().unwrap();
    let least = least_memory(dir.path(), &[TABLE]);
    let refused = command(dir.path())
        .args(["generate", TABLE, "--memory", &(least - 1).to_string()])
        .output()
        .unwrap();
    let said = String::from_utf8(refused.stderr).unwrap();
    assert!(said.contains(&format!("at least {}.00 MiB", least >> 20)), "{said}");
    assert!(said.contains("of scratch space") && refused.status.code() == Some(1), "{said}");

    let mut generate = command(dir.path());
    run_within(generate.args(["generate", TABLE, "--scratch"]).arg(scratch.path()), least);
    assert!(is_complete(dir.path()));
    assert!(files(scratch.path()).is_empty());
}

#[test]
fn tables_that_run_side_by_side_share_the_budget() {
    let materials = ["KAAPKAP", "KACKAC", "KANKAC"];
    let dir = tempdir().unwrap();
    let memory = least_memory(dir.path(), &materials) + (8 << 20);
    run_within(command(dir.path()).args(["generate", "--threads", "4"]).args(materials), memory);
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn a_table_with_many_traps_keeps_to_its_least_memory() {
    // In one iteration the graph of its suspects takes more than all of its planes.
    let dir = tempdir().unwrap();
    let least = least_memory(dir.path(), &["KAABBRKN"]);
    run_within(command(dir.path()).args(["generate", "KAABBRKN"]), least);
}

#[test]
#[ignore = "takes a minute"]
fn full_probe_pack_and_verify_keep_to_the_budget_too() {
    const MEMORY: u64 = 40 << 20;
    let dir = smaller_tables();
    let fen = "3ak4/9/6n2/9/9/9/9/4B4/4A4/R2K5 w";
    run_within(command(dir.path()).args(["probe", "--generate", fen]), MEMORY);
    assert!(is_complete(dir.path()));
    run_within(command(dir.path()).args(["verify", "--only", TABLE]), MEMORY);

    let dir = smaller_tables();
    let mut pack = command(dir.path());
    pack.args(["pack", TABLE, "--generate", "--out"]).arg(dir.path().join("CANJU.PAK"));
    run_within(&mut pack, MEMORY);
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn a_cancelled_run_goes_on_from_its_checkpoint_in_other_memory() {
    let dir = smaller_tables();
    let materials = [TABLE.parse().unwrap()];
    let stop = AtomicBool::new(false);
    let cramped = Generator::new(&dir).memory(least_memory(dir.path(), &[TABLE]));
    let cramped = cramped.checkpoint_every(Duration::ZERO).cancel_on(&stop).on_progress(|news| {
        if let Progress::Solved { plies: 5.., .. } = news {
            stop.store(true, Ordering::Relaxed);
        }
    });
    assert!(matches!(cramped.run(&materials), Err(Error::Cancelled)));

    let output = command(dir.path()).args(["generate", TABLE]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("after Red's wins in 5 plies"), "{said}");
    assert!(is_complete(dir.path()));
}

#[test]
fn a_job_beyond_the_disk_is_refused_with_its_figures() {
    let dir = tempdir().unwrap();
    let output = command(dir.path()).args(["generate", "KAABBRPKAABBRP"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("KAABBRPKAABBRP needs") && said.contains("TiB"), "{said}");
    assert!(output.status.code() == Some(1) && files(dir.path()).is_empty());
}

#[cfg(unix)]
#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn a_full_scratch_disk_keeps_the_checkpoint() {
    let dir = smaller_tables();
    let scratch = tempdir().unwrap();
    let least = least_memory(dir.path(), &[TABLE]).to_string();
    let stop = AtomicBool::new(false);
    let generator = Generator::new(&dir).checkpoint_every(Duration::ZERO).cancel_on(&stop);
    let generator = generator.on_progress(|news| {
        stop.fetch_or(matches!(news, Progress::Solved { .. }), Ordering::Relaxed);
    });
    assert!(generator.run(&[TABLE.parse().unwrap()]).is_err());
    let saved = files(dir.path());

    // A limit on the size of files makes writes fail part-way, as a full disk does.
    let output = Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 500; exec \"$@\"", "sh"])
        .arg(command(dir.path()).get_program())
        .args(["generate", TABLE, "--memory", &least, "--scratch"])
        .arg(scratch.path())
        .env("CANJU_DIR", dir.path())
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("scratch") && said.contains(scratch.path().to_str().unwrap()), "{said}");
    assert!(output.status.code() == Some(1) && files(dir.path()) == saved);

    let output = command(dir.path()).args(["generate", TABLE]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("resuming"));
    assert!(is_complete(dir.path()));
}

#[test]
fn tables_of_many_small_blocks_fit_48_mib() {
    let materials = ["KAAPKAAP", "KAACKAC", "KAANKAC", "KBBCKR"];
    assert!(least_memory(tempdir().unwrap().path(), &materials) <= 48 << 20);
}

#[test]
fn no_table_of_six_pieces_needs_a_gibibyte() {
    assert!(least_memory(tempdir().unwrap().path(), &["--men", "6"]) < 1 << 30);
}

/// The largest `--memory` that a command asks for when it is given 2 MiB.
fn advised_memory(dir: &Path, arguments: &[&str]) -> u64 {
    let said = run(dir, &[arguments, &["--memory", "2M"]].concat()).failure();
    assert!(said.contains("the limit is 2.00 MiB"), "{said}");
    let mebibytes = |advice: &str| advice.split_once(".00 MiB")?.0.parse::<u64>().ok();
    said.split("give a --memory of ").skip(1).filter_map(mebibytes).max().expect(&said) << 20
}

#[test]
fn the_memory_that_a_refusal_asks_for_is_enough() {
    let dir = tables::shared(&["KRKN"], Metric::Dtm);
    let commands: [&[&str]; 4] = [
        &["find", "KRKN", "--unique"],
        &["find", "KRKN", "--plies", "9"],
        &["stats", "KRKN", "--chessdb"],
        &["results", "KRKN", "KRK", "--threads", "2"],
    ];
    for arguments in commands {
        let memory = advised_memory(&dir, arguments).to_string();
        run(&dir, &[arguments, &["--memory", &memory]].concat()).ok();
    }
}

#[test]
#[ignore = "takes a minute"]
fn full_whatever_reads_a_whole_table_keeps_to_the_memory_that_it_asks_for() {
    let dir = tables::shared(&[TABLE], Metric::Dtm);
    let commands: [&[&str]; 6] = [
        &["stats", TABLE],
        &["stats", "KANKABR", "--metric", "wdl", "--no-fingerprint"],
        &["export", "KANKABR", "--plain", "-"],
        &["results", TABLE, "KANKABR", "KABRKN", "--threads", "3"],
        &["find", TABLE, "--unique"],
        &["find", "KBRKN", "--count", "100000"],
    ];
    for arguments in commands {
        run_within(command(&dir).args(arguments), advised_memory(&dir, arguments));
    }
    let side_by_side = commands[3];
    run_within(command(&dir).args(side_by_side), 3 * advised_memory(&dir, side_by_side));
}
