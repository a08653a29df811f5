//! Move generation, indexing and probing.

use std::hint::black_box;

use canju::{Color, Generator, Metric, Position, Tablebase};
use canju_benches::{layout, positions};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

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
        let slots = || positions.iter().map(|position| layout.locate(position).slot());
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
    let dir = tempfile::tempdir().unwrap();
    let layout = layout("KRCKR");
    Generator::new(&dir).run(&[layout.material()]).unwrap();
    let tables = Tablebase::open(&dir).unwrap();
    let positions = positions(&layout, 10_000);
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

criterion_group!(benches, moves, index, probes);
criterion_main!(benches);
