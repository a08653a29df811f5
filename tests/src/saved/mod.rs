//! Records as other programs save them, written from the formats' descriptions and with none of the
//! readers' code.

mod archive;
mod binary;
mod chinese;
mod text;

use canju::records::{Content, Node, Reader, Record};
use canju::{Move, Position};
use fastrand::Rng;

pub use archive::{gzip, zip};
pub use binary::{cbl, cbr, old_cbl, old_cbl_of, xqf};
pub use chinese::{dhjhtmlxq, diagram, dpxq, pengfei};
pub use text::{cbf, dhtmlxq};

/// A study with a comment on its start, and variations within variations.
pub const STUDY: &str = "[Title \"单马对单象\"]\n[FEN \"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\"]\n\
    {红先} 1. f7d6 {要着} (1. e1e0 c5a7 (1... c5e7 {也和}) 2. e0e1) d9d8 2. d6b7 1-0\n";

/// The records of a file in which nothing is unreadable.
#[track_caller]
pub fn read(file: impl AsRef<[u8]>) -> Vec<Record> {
    let record = |content| match content {
        Content::Record(record) => Some(record),
        Content::Unreadable(error) => panic!("{error}"),
        _ => None,
    };
    Reader::new(file.as_ref(), None).filter_map(|entry| record(entry.content)).collect()
}

/// The one record of a file that is read without any problem.
#[track_caller]
pub fn read_one(file: impl AsRef<[u8]>) -> Record {
    let [record] = read(file).try_into().unwrap();
    assert_eq!(record.problems(), []);
    record
}

/// A record's start, and its moves and comments as a nest of brackets. Unlike the record itself,
/// this does not depend on the order in which a format stores them.
pub fn outline(record: &Record) -> String {
    fn after(record: &Record, node: &Node) -> String {
        let lines = node.children().iter().map(|&child| {
            let child = &record.nodes()[child];
            format!("({} {})", child.arrival().unwrap().1, after(record, child))
        });
        node.comments().join("\n") + &lines.collect::<String>()
    }
    format!("{} {}", record.start(), after(record, &record.nodes()[0]))
}

/// A random tree of at least one move, with some comments.
pub fn random_record(start: Position, rng: &mut Rng) -> Record {
    fn line(position: &Position, plies: u32, rng: &mut Rng) -> String {
        let mut moves = position.moves().to_vec();
        rng.shuffle(&mut moves);
        let Some(&first) = moves.first().filter(|_| plies > 0) else { return String::new() };
        let comment =
            if rng.u32(..4) == 0 { format!("{{注{}}}", rng.u16(..)) } else { String::new() };
        let mut text = format!("{first} {comment} ");
        for &other in moves[1..].iter().take(rng.usize(..6).saturating_sub(3)) {
            text += &format!("({other} {}) ", line(&position.after(other), plies / 3, rng));
        }
        text + &line(&position.after(first), plies - 1, rng)
    }
    let moves = line(&start, rng.u32(1..14), rng);
    read_one(format!("[Title \"残局\"]\n[FEN \"{start}\"]\n{moves}\n"))
}

/// A move as the formats have it that store a tree depth first.
struct Stored {
    mv: Move,
    ply: u8,
    comment: String,
    has_next: bool,
    has_alternative: bool,
}

fn depth_first(record: &Record) -> Vec<Stored> {
    fn add(record: &Record, node: &Node, stored: &mut Vec<Stored>) {
        for (place, &child) in node.children().iter().enumerate() {
            let child = &record.nodes()[child];
            stored.push(Stored {
                mv: child.arrival().unwrap().1,
                ply: child.ply() as u8,
                comment: child.comments().concat(),
                has_next: !child.children().is_empty(),
                has_alternative: place + 1 < node.children().len(),
            });
            add(record, child, stored);
        }
    }
    let mut stored = Vec::new();
    add(record, &record.nodes()[0], &mut stored);
    stored
}

/// The squares of the 32 pieces in the order of XQF and DhtmlXQ, each written by `code`.
fn armies<T>(position: &Position, code: impl Fn(Option<canju::Square>) -> T) -> Vec<T> {
    let mut left: Vec<_> = position.pieces().collect();
    let mut take = |letter: char| {
        let place = left.iter().position(|(_, piece)| piece.letter() == letter)?;
        Some(left.remove(place).0)
    };
    "RNBAKABNRCCPPPPPrnbakabnrccppppp".chars().map(|letter| code(take(letter))).collect()
}
