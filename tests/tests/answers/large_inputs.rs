//! Files far beyond the usual size: read in little memory, or refused in little.

use std::io::{self, Read};

use canju::records::{Content, Reader};
use canju_tests::saved;

use crate::records::{BOARD, assert_ends, ends};

/// A text that has one part many times, and is never all in memory.
struct Repeated {
    block: io::Cursor<String>,
    blocks_left: usize,
}

impl Read for Repeated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 && self.blocks_left > 0 {
            self.blocks_left -= 1;
            self.block.set_position(0);
        }
        self.block.read(buffer)
    }
}

/// The games of a file, its errors, and the most MiB that were held at once.
fn read(start: &str, part: &str, thousands: usize, end: &str) -> (usize, Vec<String>, u64) {
    let [start, part, end] = [start, part, end].map(|text| text.replace('@', BOARD));
    let middle = Repeated { block: io::Cursor::new(part.repeat(1000)), blocks_left: thousands - 1 };
    let (mut games, mut errors) = (0, Vec::new());
    let memory = allocation_counter::measure(|| {
        for entry in Reader::new(start.as_bytes().chain(middle).chain(end.as_bytes()), None) {
            match entry.content {
                Content::Record(_) => games += 1,
                Content::Unreadable(error) => errors.push(error.to_string()),
                Content::Note(_) => {}
            }
        }
    });
    (games, errors, memory.bytes_max >> 20)
}

#[test]
fn sixty_megabytes_of_nonsense_get_one_error() {
    for (start, part, thousands, cause) in [
        ("fen", ",abc", 15_000, "over 16384 columns"),
        ("fen,id\n@", ",abc", 15_000, "over 16384 columns"),
        ("[", "{\"a\":0},", 7_500, "no position in its first 100000 items"),
        ("", "{\"a\":0}\n", 7_500, "no format was recognised"),
        ("{", "\"a\":0,", 10_000, "over 16384 columns, keys"),
        ("[Event \"a\"]\n", "()", 30_000, "over 500000 moves"),
        ("", "[a \"b\"]", 8_000, "over 16384 columns, keys or tags"),
    ] {
        let (games, errors, mebibytes) = read(start, part, thousands, "\n");
        assert!(games == 0 && errors.len() == 1 && errors[0].contains(cause), "{part}: {errors:?}");
        assert!(mebibytes < 300, "{part}: {mebibytes} MiB");
    }
}

#[test]
fn json_is_read_a_game_at_a_time() {
    for (start, part, end) in [
        ("[", "\"@\", ", "\"@\"]"),
        ("{\"name\": \"set\", \"games\": [\n", "{\"fen\": \"@\"},\n", "\"@\"]}"),
        ("{", "\"a\": \"@\", ", "\"z\": \"@\"}"),
    ] {
        let (games, errors, mebibytes) = read(start, part, 60, end);
        assert_eq!((games, errors), (60_001, Vec::new()), "{part}");
        assert!(mebibytes < 32, "{part}: {mebibytes} MiB");
    }
}

#[test]
fn an_empty_cell_as_python_writes_it_loses_no_game() {
    let file = "[{\"fen\": \"@ b\", \"note\": NaN, \"x\": -Infinity},\n{\"fen\": NaN}, {\"fen\": \"@\", \"title\": \"NaN\"}]";
    assert_ends(file, &["@ b", "line 0: there is no position", "@ w"]);
    assert_ends("[\"@ b\",\n\"@ w\" \"@\"]", &["@ b", "@ w", "line 2: the JSON is broken"]);
}

#[test]
fn a_long_line_of_a_file_is_read() {
    assert_ends(
        &format!("@ b\n@ w moves {}\n", "e1e0 c5a7 e0e1 a7c5 ".repeat(5000)),
        &["@ b", "@ w"],
    );
    assert_ends(&format!("@ b # {}\n", "残".repeat(50_000)), &["@ b"]);
    // A long cell is decoded in parts, which are cut between characters.
    let table = format!("fen,note\n{BOARD},{}\n", "残局 实用".repeat(40_000));
    assert_eq!(saved::read(encoding_rs::GBK.encode(&table).0), saved::read(&table));
}

#[test]
fn an_archive_that_was_made_to_swell_is_refused() {
    let part = saved::gzip(format!("# {}\n", "a".repeat(60_000)).repeat(100).as_bytes());
    let found = ends(saved::gzip(&part.repeat(1000)));
    assert!(found.len() == 1 && found[0].contains("over 200 times its size"), "{found:?}");
}
