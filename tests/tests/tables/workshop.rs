//! The host's shelves give back what was written, whatever has been paged in between.

use std::collections::HashMap;
use std::sync::Mutex;

use canju::{Error, Tablebase};
use canju_core::xiangqi::work::{Host, Key, Needs, Shelf, Stop, Tally};
use canju_tables::work::Workshop;
use tempfile::tempdir;

const BLOCKS: usize = 150;
const PARTS: usize = 3;
const SHELVES: [Shelf; 4] =
    [Shelf::warm(192), Shelf::cold(193), Shelf::warm(194), Shelf::cold(195)];

/// A workshop with a heap of a few MiB.
fn cramped(tables: &Tablebase) -> Workshop<'_> {
    let mut needs = Needs::default();
    needs.open = 1 << 20;
    needs.keys = (SHELVES.len() * BLOCKS * PARTS) as u64;
    tables.workshop("KRK".parse().unwrap(), needs).unwrap()
}

/// The string that a seed stands for: of any length up to several pieces, and noise or runs.
fn string(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let most = [1, 40, 3000, 40_000, 300_000][rng.usize(..5)];
    let mut bytes = vec![0; rng.usize(..most)];
    if rng.bool() {
        rng.fill(&mut bytes);
    } else {
        bytes.chunks_mut(100).for_each(|run| run.fill(rng.u8(..)));
    }
    bytes
}

#[test]
fn strings_survive_paging_rewriting_and_clearing_on_many_threads() {
    let dir = tempdir().unwrap();
    let tables = Tablebase::open(&dir).unwrap().memory(24 << 20);
    let seeds = Mutex::new(HashMap::<Key, u64>::new());
    let expected = |key| seeds.lock().unwrap().get(&key).copied().map_or(Vec::new(), string);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| {
        let mut workshop = cramped(&tables);
        let mut bytes_read = 0;
        for pass in 0..40 {
            let written = SHELVES[pass % 4];
            let read = SHELVES[(pass + 1 + pass / 4 % 3) % 4];
            if pass % 7 == 6 {
                workshop.clear(written);
                seeds.lock().unwrap().retain(|key, _| key.shelf() != written);
            }
            // A room that grows takes its memory from the heap.
            let tally = workshop.pass("test", BLOCKS, pass << 14, &|block, desk, room| {
                assert_eq!((room.len(), room.as_ptr().addr() % 64), (pass << 14, 0));
                assert!(desk.bytes(0).is_empty());
                let mut rng = fastrand::Rng::with_seed((pass * BLOCKS + block) as u64);
                let keys =
                    [0, 1, 7].map(|far| read.part((block + far) % BLOCKS, rng.usize(..PARTS)));
                for (slot, key) in keys.into_iter().enumerate() {
                    desk.open(slot, key)?;
                }
                for key in (0..PARTS).map(|part| written.part(block, part)) {
                    if rng.u8(..3) > 0 {
                        let seed = rng.u64(..);
                        desk.write(key, &string(seed))?;
                        seeds.lock().unwrap().insert(key, seed);
                    }
                }
                for (slot, key) in keys.into_iter().enumerate() {
                    assert!(desk.bytes(slot) == expected(key), "{key:?} in pass {pass}");
                    assert_eq!(desk.bytes(slot).as_ptr().addr() % 16, 0);
                }
                Ok(Tally::of(desk.bytes(0).len() as u64))
            });
            bytes_read += tally.unwrap().count;
        }
        assert!(bytes_read > 100 << 20, "{bytes_read}");
    });
    assert_eq!(dir.path().read_dir().unwrap().count(), 0, "the scratch file has no name");
}

#[test]
fn an_open_string_keeps_its_bytes_while_its_key_is_written() {
    let tables = Tablebase::open(tempdir().unwrap()).unwrap();
    let key = SHELVES[0].key(0);
    let outcome = cramped(&tables).alone("test", 0, &mut |desk, _| {
        desk.write(key, &[1; 5000])?;
        desk.open(0, key)?;
        desk.write(key, &[2; 5000])?;
        desk.open(1, key)?;
        assert!(desk.bytes(0) == [1; 5000] && desk.bytes(1) == [2; 5000]);
        Ok(())
    });
    assert_eq!(outcome, Ok(()));
}

#[test]
fn of_several_failing_tasks_the_first_is_reported() {
    let tables = Tablebase::open(tempdir().unwrap()).unwrap();
    let outcome = cramped(&tables).pass("test", 10_000, 0, &|task, _, _| match task {
        ..5000 => Ok(Tally::NONE),
        5000 => Err(Stop::TooLong),
        _ => Err(Stop::Memory),
    });
    assert_eq!(outcome, Err(Stop::TooLong));
}

#[test]
fn a_room_far_beyond_what_was_foreseen_is_an_error_and_not_taken() {
    let tables = Tablebase::open(tempdir().unwrap()).unwrap().memory(24 << 20);
    let mut workshop = cramped(&tables);
    let stop = workshop.pass("test", 2, 30 << 20, &|_, _, _| Ok(Tally::NONE)).unwrap_err();
    let said = workshop.error(stop).to_string();
    assert!(said.contains("KRK") && said.contains("more than was foreseen"), "{said}");
}

#[test]
fn work_beyond_the_memory_or_the_disk_is_refused() {
    let tables = Tablebase::open(tempdir().unwrap()).unwrap().memory(64 << 20);
    let refusal = |change: fn(&mut Needs)| {
        let mut needs = Needs::default();
        change(&mut needs);
        tables.workshop("KRK".parse().unwrap(), needs).err()
    };
    assert!(refusal(|_| {}).is_none());
    assert!(matches!(refusal(|needs| needs.room = u64::MAX), Some(Error::TooLarge { .. })));
    assert!(matches!(refusal(|needs| needs.shelved = u64::MAX), Some(Error::NoSpace { .. })));
}
