//! Move generation, indexing, probing and each pass of the solver.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use canju::generate::Run;
use canju::{Color, Generator, Metric, Position, Tablebase};
use canju_benches::{STAGES, layout, positions, stage};
use canju_core::xiangqi::index::Layout;
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn moves(criterion: &mut Criterion) {
    let start: Position =
        "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".parse().unwrap();
    let endings = positions(&layout("KRCKR"), 1000);
    let mut group = criterion.benchmark_group("moves");
    group.throughput(Throughput::Elements(start.perft(3)));
    group.bench_function("perft 3 from the start", |b| b.iter(|| black_box(&start).perft(3)));
    group.throughput(Throughput::Elements(endings.len() as u64));
    group.bench_function("KRCKR", |b| {
        b.iter(|| endings.iter().map(|p| p.moves().len()).sum::<usize>())
    });
    group.bench_function("KRCKR backwards", |b| {
        b.iter(|| endings.iter().map(|p| p.unmoves(None).len()).sum::<usize>())
    });
}

fn index(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("index");
    for material in ["KRCKR", "KABCPKAABB"] {
        let layout = layout(material);
        let positions = positions(&layout, 1000);
        let slots = || positions.iter().map(|position| layout.locate(position, false).slot());
        let stored: Vec<_> = slots().collect();
        group.throughput(Throughput::Elements(positions.len() as u64));
        group.bench_function(format!("{material} to slot"), |b| b.iter(|| slots().max()));
        group.bench_function(format!("{material} from slot"), |b| {
            b.iter(|| {
                stored
                    .iter()
                    .filter_map(|&slot| black_box(layout.position(slot, Color::Red)))
                    .count()
            });
        });
    }
}

fn probes(criterion: &mut Criterion) {
    let (dir, layout) = (tempfile::tempdir().unwrap(), layout("KRCKR"));
    Generator::new(&dir).run(&[layout.material()]).unwrap();
    let (tables, positions) = (Tablebase::open(&dir).unwrap(), positions(&layout, 10_000));
    let mut group = criterion.benchmark_group("probing KRCKR");
    let mut bench = |name, probe: &dyn Fn(&Position)| {
        let mut positions = positions.iter().cycle();
        group.bench_function(name, |b| b.iter(|| positions.next().map(probe)));
    };
    bench("result", &|p| _ = black_box(tables.wdl(p).unwrap()));
    bench("distance", &|p| _ = black_box(tables.outcome(p, Metric::Dtm).unwrap()));
    bench("best move", &|p| _ = black_box(tables.best(p, Metric::Dtm).unwrap()));
    bench("every move", &|p| _ = black_box(tables.probe(p, Metric::Dtm).unwrap()));
}

/// The time that each stage takes over Red's whole run. A pass changes the state that it works
/// on, so it can only be timed within a run.
fn time_stages(dir: &std::path::Path, layout: &Layout) -> BTreeMap<&'static str, Duration> {
    let (tables, mut times) = (Tablebase::open(dir).unwrap(), BTreeMap::new());
    let start = Instant::now();
    let mut run = Run::new(&tables, dir, layout, Color::Red, Metric::Dtm).unwrap();
    let set_up = start.elapsed();
    run.time_passes(|pass, time| *times.entry(stage(pass)).or_default() += time);
    while run.step().unwrap() {}
    let start = Instant::now();
    black_box(run.finish());
    times.extend([("set-up", set_up), ("encoding", start.elapsed())]);
    times
}

fn passes(criterion: &mut Criterion) {
    let (dir, layout) = (tempfile::tempdir().unwrap(), layout("KARKR"));
    Generator::new(&dir).run(&[layout.material()]).unwrap();
    let mut group = criterion.benchmark_group("KARKR");
    // Criterion fits its iterations to the time reported, which is a small part of that taken.
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(layout.slots()));
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_millis(10));
    for name in STAGES {
        group.bench_function(name, |b| {
            b.iter_custom(|runs| (0..runs).map(|_| time_stages(dir.path(), &layout)[name]).sum());
        });
    }
}

criterion_group!(benches, moves, index, probes, passes);
criterion_main!(benches);
