//! `generate` and `plan`: the same bytes however they are run, and clear refusals.

use std::fs;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use canju::{Error, Generator, Material, Metric, Progress};
use canju_tests::forgery::Forgery;
use canju_tests::run::run;
use canju_tests::tables::{self, command, files};
use serde_json::Value;
use tempfile::tempdir;

/// What `generate` says as it exits with 1, having written nothing.
fn refusal(args: &[&str]) -> String {
    let dir = tempdir().unwrap();
    let output = command(dir.path()).arg("generate").args(args).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{args:?}");
    assert!(files(dir.path()).is_empty(), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_bytes_are_the_same_for_any_thread_count() {
    // Large enough to be shared among four threads, and with traps that need guides.
    for metric in [Metric::Dtm, Metric::Dtc] {
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let dir = tempdir().unwrap();
            let generator = Generator::new(&dir).metric(metric).threads(threads);
            generator.run(&["KNKPP".parse().unwrap()]).unwrap();
            files(dir.path())
        });
        assert!(one.contains_key(&format!("KNKPP.{metric}")));
        assert!(one == two && one == five, "{metric}");
    }
}

#[test]
fn two_processes_share_a_folder() {
    let dir = tempdir().unwrap();
    let start = |_| {
        command(dir.path())
            .args(["generate", "KRKAABB"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    };
    for child in [0, 1].map(start) {
        assert!(child.unwrap().wait().unwrap().success());
    }
    assert!(files(dir.path()) == files(tables::private(&["KRKAABB"], Metric::Dtm).path()));
}

#[test]
fn what_is_there_is_skipped_and_what_is_missing_is_built_again() {
    let dir = tables::private(&["KRKN"], Metric::Dtm);
    let before = files(dir.path());
    fs::remove_file(dir.path().join("KNK.wdl")).unwrap();
    let output = command(dir.path()).args(["generate", "KNKR"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "KNK: built (1 of 1)\n");
    assert!(files(dir.path()) == before);
}

#[test]
fn a_foreign_file_is_named_and_not_built_upon() {
    let dir = tables::private(&["KRK"], Metric::Dtm);
    fs::write(dir.path().join("KRK.dtm"), [b'x'; 1024]).unwrap();
    let output = command(dir.path()).args(["generate", "KRKA"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("KRK.dtm"));
    assert!(!dir.path().join("KRKA.wdl").exists());
}

#[test]
fn impossible_and_oversized_jobs_are_refused_before_they_start() {
    assert!(refusal(&["KBBNKBBBPP"]).contains("too many Black elephants"));
    assert!(refusal(&["KAABBRRNNCCPPPPPKAABBRRNNCCPPPPP"]).contains("too large for any table"));
    let limited = refusal(&["KRCKR", "--memory", "5M"]);
    assert!(limited.contains("KRCKR needs at least") && limited.contains("5.00 MiB"), "{limited}");
    let huge = refusal(&["KAABBRNCKAABBRNC"]);
    assert!(huge.contains("needs at least") && huge.contains("this machine has only"), "{huge}");
}

#[test]
fn distances_do_not_saturate() {
    // Making every loss in KNK longer must lengthen by just as much each loss in KNKA that goes
    // through it, on either side of what one byte holds.
    let material: Material = "KNKA".parse().unwrap();
    let [short, long] = [100, 700].map(|delay| {
        let dir = tables::private(&["KNK"], Metric::Dtm);
        let mut smaller = Forgery::read(dir.path(), "KNK", Metric::Dtm);
        let losses = smaller.losses.iter_mut().flatten().flatten();
        losses.filter(|cell| **cell != 0).for_each(|cell| *cell += delay);
        smaller.write(dir.path());
        Generator::new(&dir).run(&[material]).unwrap();
        Forgery::read(dir.path(), "KNKA", Metric::Dtm)
    });
    let cells = |table: &Forgery| table.losses.concat().into_flattened();
    let expected: Vec<_> =
        cells(&short).iter().map(|&n| if n > 100 { n + 600 } else { n }).collect();
    assert!(expected.iter().any(|&n| n > 700));
    assert!(cells(&long) == expected);
    assert!(long.results == short.results);
}

#[test]
fn a_plan_lists_each_table_after_those_it_needs() {
    let dir = tables::private(&["KRK"], Metric::Dtm);
    let output = command(dir.path()).args(["plan", "--men", "5", "--json"]).output().unwrap();
    let mut listed: Vec<Value> = Vec::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let job: Value = serde_json::from_str(line).unwrap();
        assert!(job["needs"].as_array().unwrap().iter().all(|need| listed.contains(need)), "{job}");
        assert_eq!(job["built"], job["material"] == "KRK");
        assert!(["positions", "memory", "disk"].iter().all(|field| job[field].as_u64() > Some(0)));
        listed.push(job["material"].clone());
    }
    assert_eq!(listed.len(), 209);
}

#[test]
fn results_alone_are_the_files_that_come_with_distances() {
    for rules in ["axf-1", "no-fouls"] {
        let [alone, both] = ["wdl", "dtm"].map(|metric| {
            let dir = tempdir().unwrap();
            run(&dir, &["generate", "KRKN", "KPKP", "--rules", rules, "--metric", metric]).ok();
            files(dir.path())
        });
        let results = both.into_iter().filter(|(name, _)| name.ends_with(".wdl"));
        assert!(alone.len() == 5 && results.eq(alone), "{rules}");
    }
}

#[test]
fn results_alone_go_on_from_a_checkpoint_of_their_own() {
    let dir = tables::results_alone(&["KRK", "KNK"]);
    let stop = AtomicBool::new(false);
    let generator = Generator::new(&dir).results_only().checkpoint_every(Duration::ZERO);
    let generator = generator.cancel_on(&stop).on_progress(|news| {
        stop.fetch_or(matches!(news, Progress::Solved { metric: None, .. }), Ordering::Relaxed);
    });
    assert!(matches!(generator.run(&["KRKN".parse().unwrap()]), Err(Error::Cancelled)));
    assert!(dir.path().join("KRKN.wdl.checkpoint").exists());

    let said = run(&dir, &["generate", "KRKN", "--metric", "wdl"]).ok().err;
    assert!(said.contains("KRKN: resuming") && !said.contains("plies"), "{said}");
    assert!(files(dir.path()) == files(tables::results_alone(&["KRKN"]).path()));
}

#[test]
fn only_gives_distances_to_the_named_table_and_results_to_the_others() {
    let dir = tempdir().unwrap();
    let only = |command: &str, options: &[&str]| {
        run(&dir, &[&[command, "KNKR", "--metric", "dtc", "--only"], options].concat()).ok()
    };
    let plan = only("plan", &["--json"]).objects();
    assert_eq!(Vec::from_iter(plan.iter().map(|job| &job["metric"])), ["wdl", "wdl", "dtc"]);
    let workflow = only("plan", &["--snakemake"]).out;
    assert!(workflow.contains("generate KRK --metric wdl --memory"), "{workflow}");
    assert!(workflow.contains("generate KRKN --metric dtc --only --memory"), "{workflow}");
    assert_eq!(workflow.matches(".dtc").count(), workflow.matches("KRKN.dtc").count());

    only("generate", &[]);
    let mut expected = files(tables::private(&["KRKN"], Metric::Dtc).path());
    expected.retain(|name, _| name.ends_with(".wdl") || name == "KRKN.dtc");
    assert!(files(dir.path()) == expected);
    assert!(only("plan", &["--json"]).objects().iter().all(|job| job["built"] == true));

    assert!(refusal(&["KRKN", "--only"]).contains("--only needs --metric dtc"));
}

#[test]
fn the_profile_predicts_a_speed_up_for_each_pass_and_for_all() {
    let dir = tempdir().unwrap();
    let output = command(dir.path()).args(["generate", "KNK"]).env("CANJU_PROFILE", "1").output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    let last_figure = |start: &str| -> f64 {
        let line = said.lines().find(|line| line.trim_start().starts_with(start));
        line.and_then(|line| line.rsplit(' ').next()?.parse().ok()).expect(&said)
    };
    assert!((1.0..=32.0).contains(&last_figure("predicted speed-up on 32 threads")), "{said}");
    assert_eq!(last_figure("between passes"), 1.0);
}
