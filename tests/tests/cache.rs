//! Probing a table that is larger than the cache. The cache and its limit are the whole process's,
//! so this file has one test.

use std::fs;

use canju::{Metric, Position, Tablebase};
use canju_tests::plain::random_position;
use canju_tests::tables;

const LIMIT: u64 = 64 << 10;

#[test]
fn a_tiny_cache_keeps_to_its_limit_and_follows_the_positions_in_use() {
    let dir = tables::private(&["KRKAN"], Metric::Dtm);
    let files = ["KRKAN.wdl", "KRKAN.dtm"].map(|name| dir.path().join(name));
    let table_bytes: u64 = files.iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(table_bytes > 2 * LIMIT, "{table_bytes}");
    let mut rng = fastrand::Rng::with_seed(1);
    let positions = [(); 2000].map(|()| random_position("KRKAN".parse().unwrap(), &mut rng));
    let outcome = |tables: &Tablebase, at: &Position| tables.outcome(at, Metric::Dtm).unwrap();

    // All of this fits the default limit, and is freed when the tables are closed.
    let roomy = Tablebase::open(&dir).unwrap();
    let expected = positions.map(|position| outcome(&roomy, &position));
    drop(roomy);

    Tablebase::set_cache_limit(LIMIT);
    let tables = Tablebase::open(&dir).unwrap();
    let probe_all = || assert_eq!(positions.map(|position| outcome(&tables, &position)), expected);
    let held = allocation_counter::measure(probe_all).bytes_current;
    // Each open table has its index and its sections' decoders besides.
    assert!(held < LIMIT as i64 + (64 << 10), "{held}");
    assert_eq!(allocation_counter::measure(probe_all).count_total, 0);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(probe_all);
        }
    });

    // The cache has long been full, and still comes to hold whatever is asked for now. Emptying
    // the file shows that it is no longer read.
    let results = fs::read(&files[0]).unwrap();
    for (position, expected) in positions.iter().zip(expected).take(50) {
        fs::write(&files[0], &results).unwrap();
        for _ in 0..3 {
            tables.wdl(position).unwrap();
        }
        fs::write(&files[0], "").unwrap();
        assert_eq!(tables.wdl(position).unwrap(), expected.wdl());
    }
    let dropped = positions.iter().any(|position| tables.wdl(position).is_err());
    assert!(dropped, "the whole file is still in memory");
}
