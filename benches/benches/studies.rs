//! Annotating and searching, each beside the same job done by probing one position after another.

use std::hint::black_box;

use canju::records::Record;
use canju::study::Search;
use canju::{Color, Error, Game, Generator, Metric, Position, Tablebase};
use canju_benches::{layout, positions};
use canju_core::xiangqi::index::Slot;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

/// A study whose solution is the winning line.
fn study(tables: &Tablebase, start: &Position) -> Record {
    let mut game = Game::new(*start);
    for mv in tables.line(start, Metric::Dtm).unwrap() {
        game.play(mv).unwrap();
    }
    Record::from(&game)
}

fn annotating(criterion: &mut Criterion, tables: &Tablebase) {
    let starts = positions(&layout("KRKN"), 400);
    let studies = starts.iter().map(|start| study(tables, start));
    let studies: Vec<_> = studies.filter(|record| record.nodes().len() > 1).collect();
    let mut group = criterion.benchmark_group("annotating KRKN");
    group.sample_size(10).throughput(Throughput::Elements(studies.len() as u64));
    group.bench_function("annotate", |b| {
        b.iter(|| studies.iter().for_each(|it| _ = black_box(tables.annotate(it, Metric::Dtm))))
    });
    let nodes = || studies.iter().flat_map(Record::nodes);
    group.bench_function("probe each position", |b| {
        b.iter(|| nodes().for_each(|it| _ = black_box(tables.probe(it.position(), Metric::Dtm))))
    });
}

fn finding(criterion: &mut Criterion, tables: &Tablebase) {
    let layout = layout("KRKN");
    let mut search = Search::new(layout.material());
    search.plies = Some(15..=15);
    let mut group = criterion.benchmark_group("finding wins in 15 in KRKN");
    group.sample_size(10);
    group.bench_function("find", |b| {
        b.iter(|| tables.find(&search, |found| Ok::<_, Error>(_ = black_box(found))).unwrap())
    });
    let slots = || (0..layout.slots()).flat_map(|slot| Color::ALL.map(|turn| (Slot(slot), turn)));
    let matches = |it: &Position| tables.outcome(it, Metric::Dtm).unwrap().plies() == Some(15);
    group.bench_function("probe each position", |b| {
        b.iter(|| {
            slots().filter_map(|(slot, turn)| layout.position(slot, turn)).filter(matches).count()
        })
    });
}

fn studies(criterion: &mut Criterion) {
    let dir = tempfile::tempdir().unwrap();
    Generator::new(&dir).run(&[layout("KRKN").material()]).unwrap();
    let tables = Tablebase::open(&dir).unwrap();
    annotating(criterion, &tables);
    finding(criterion, &tables);
}

criterion_group!(benches, studies);
criterion_main!(benches);
