//! Core's own host, which works in one slice, against the `canju` crate's.

use std::collections::BTreeMap;

use canju::{Material, Metric};
use canju_core::xiangqi::codec;
use canju_core::xiangqi::solve::{Solver, Step};
use canju_core::xiangqi::table::Content;
use canju_core::xiangqi::verify::{Verdict, Verifier};
use canju_core::xiangqi::work::{Arena, Layout, Stop, TableFile};
use canju_tests::tables;

type Files = BTreeMap<String, Vec<u8>>;

fn name(file: TableFile) -> String {
    format!("{}.{}", file.material, file.content.extension())
}

fn built(material: &str, metric: Metric) -> Files {
    tables::files(tables::private(&[material], metric).path()).into_iter().collect()
}

/// A table's results and distances, solved in an arena with `memory(estimate)` bytes.
fn solve(
    material: &str,
    metric: Metric,
    files: &Files,
    memory: impl Fn(usize) -> usize,
) -> Result<Vec<Vec<u8>>, Stop> {
    let layout = Layout::new(material.parse().unwrap()).unwrap();
    let solver = Solver::new(&layout, metric);
    let mut memory = vec![0xa5; memory(Arena::size(solver.needs()) as usize)];
    let find = |file| files.get(&name(file)).map(Vec::as_slice);
    let mut arena = Arena::new(&mut memory, solver.needs(), &find)?;
    while solver.step(&mut arena)? != Step::Done {}
    let write = |content| {
        let mut bytes = Vec::new();
        let written = codec::write_file(&mut arena, layout.material(), content, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        });
        written.map(|()| bytes)
    };
    [Content::Results, Content::Distances(metric)].into_iter().map(write).collect()
}

#[test]
fn an_arena_gives_the_same_files_and_proves_them() {
    for (material, metric) in [("KRKN", Metric::Dtm), ("KNKAB", Metric::Dtc), ("KPKP", Metric::Dtm)]
    {
        let files = built(material, metric);
        let expected = [format!("{material}.wdl"), format!("{material}.{metric}")];
        let solved = solve(material, metric, &files, |estimate| estimate).unwrap();
        assert!(solved.iter().eq(expected.iter().map(|name| &files[name])), "{material}");

        let layout = Layout::new(material.parse().unwrap()).unwrap();
        for verifier in [Some(metric), None].map(|metric| Verifier::new(&layout, metric)) {
            let mut memory = vec![0xa5; Arena::size(verifier.needs()) as usize];
            let find = |file| files.get(&name(file)).map(Vec::as_slice);
            let mut arena = Arena::new(&mut memory, verifier.needs(), &find).unwrap();
            assert_eq!(verifier.run(&mut arena), Ok(Verdict::Sound));
        }
    }
}

#[test]
fn an_arena_solves_results_from_results_alone() {
    for material in ["KRKN", "KNKAB", "KPKP", "KNPKP"] {
        let mut files = built(material, Metric::Dtc);
        files.retain(|name, _| name.ends_with(".wdl"));
        let layout = Layout::new(material.parse().unwrap()).unwrap();
        let solver = Solver::for_results(&layout);
        let mut memory = vec![0xa5; Arena::size(solver.needs()) as usize];
        let find = |file| files.get(&name(file)).map(Vec::as_slice);
        let mut arena = Arena::new(&mut memory, solver.needs(), &find).unwrap();
        while solver.step(&mut arena).unwrap() != Step::Done {}
        let mut bytes = Vec::new();
        codec::write_file(&mut arena, layout.material(), Content::Results, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })
        .unwrap();
        assert!(bytes == files[&format!("{material}.wdl")], "{material}");
    }
}

#[test]
fn too_little_memory_stops_the_work_and_never_changes_it() {
    let files = built("KRKN", Metric::Dtm);
    let layout = Layout::new("KRKN".parse().unwrap()).unwrap();
    let needs = Solver::new(&layout, Metric::Dtm).needs();
    let with = |bytes: u64| solve("KRKN", Metric::Dtm, &files, |_| bytes as usize);
    // Some are too little for the start, and some only for the shelves in mid-run.
    let outcomes: Vec<_> =
        (1..=100).map(|percent| with(Arena::size(needs) * percent / 100)).collect();
    let whole = outcomes.last().unwrap();
    assert!(whole.is_ok() && outcomes[0] == Err(Stop::Memory));
    assert!(outcomes.iter().all(|outcome| outcome == whole || *outcome == Err(Stop::Memory)));
}

#[test]
fn a_missing_or_damaged_smaller_table_is_named() {
    let mut files = built("KNKA", Metric::Dtm);
    let material: Material = "KNK".parse().unwrap();
    let file = TableFile { material, content: Content::Distances(Metric::Dtm) };
    files.get_mut("KNK.dtm").unwrap()[600] ^= 1;
    let damaged = solve("KNKA", Metric::Dtm, &files, |estimate| estimate);
    assert!(matches!(damaged, Err(Stop::Damaged(named, _)) if named == file), "{damaged:?}");
    files.remove("KNK.dtm");
    assert_eq!(solve("KNKA", Metric::Dtm, &files, |estimate| estimate), Err(Stop::Missing(file)));
}
