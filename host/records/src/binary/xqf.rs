//! XQF, the format of XQStudio: a header of 1,024 bytes and a tree of moves. From version 11 on it
//! is scrambled, by keys that are in the header.

use canju_core::xiangqi::{Color, Move, Piece, Square};
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::dhtmlxq::{both_armies, set_up};
use canju_text::record::Record;

use super::bytes::{Bytes, gbk};
use super::found::Found;
use crate::depth_first::{StoredMove, read_tree};

const HEADER: usize = 1024;
const PIECES: usize = 16;
const BLACK_FIRST: usize = 50;
const RESULT: usize = 51;

const FIRST_SCRAMBLED: u8 = 11;
const FIRST_SHUFFLED: u8 = 12;
const LATEST: u8 = 18;

/// The format's fixed key.
const KEY: &[u8; 32] = b"[(C) Copyright Mr. Dong Shiwei.]";

/// Each tag's name, its offset, and its room after a byte of length. The title is first.
const TAGS: [(&str, usize, usize); 8] = [
    ("Title", 80, 63),
    ("Event", 208, 63),
    ("Date", 272, 15),
    ("Site", 288, 15),
    ("Red", 304, 15),
    ("Black", 320, 15),
    ("Annotator", 464, 15),
    ("Author", 480, 15),
];

/// What has been added to the stored numbers.
#[derive(Default)]
struct Keys {
    piece: u8,
    from: u8,
    to: u8,
    comment: usize,
}

/// Undoes the scrambling of the bytes after the header, and gives the keys for the rest.
fn unscramble(file: &mut [u8]) -> Keys {
    let mask = file[3];
    let added: [u8; 4] = std::array::from_fn(|at| file[8 + at]);
    let seeds: [u8; 4] = std::array::from_fn(|at| file[12 + at]);
    let pad: [u8; 32] = std::array::from_fn(|at| KEY[at] & (seeds[at % 4] & mask | added[at % 4]));
    // Rust 1.95 vectorises a single loop with `at % 32` and `at % 4` in it wrongly, in its last few
    // bytes. .ci/long/optimised would show that again.
    for run in file[HEADER..].chunks_mut(pad.len()) {
        run.iter_mut().zip(pad).for_each(|(byte, added)| *byte = byte.wrapping_sub(added));
    }
    let mix = |seed: u8, earlier: u8| {
        seed.wrapping_mul(seed).wrapping_mul(54).wrapping_add(221).wrapping_mul(earlier)
    };
    let piece = mix(seeds[1], seeds[1]);
    let from = mix(seeds[2], piece);
    let comment = usize::from(u16::from_be_bytes([seeds[0], seeds[1]])) % 32_000 + 767;
    Keys { piece, from, to: mix(seeds[3], from), comment }
}

/// Ten times the file, plus the rank.
fn square(number: u8) -> Option<Square> {
    Square::new(number / 10, number % 10)
}

fn pieces(header: &[u8], keys: &Keys, version: u8) -> Vec<(Square, Piece)> {
    let mut stored: [u8; 32] = std::array::from_fn(|at| header[PIECES + at]);
    if version >= FIRST_SHUFFLED {
        stored.rotate_right((usize::from(keys.piece) + 1) % 32);
    }
    let placed = |(byte, piece): (u8, Piece)| Some((square(byte.wrapping_sub(keys.piece))?, piece));
    stored.into_iter().zip(both_armies()).filter_map(placed).collect()
}

fn next_move(bytes: &mut Bytes<'_>, keys: &Keys, version: u8) -> Result<StoredMove, ParseError> {
    let [from, to, flags, _] = bytes.array()?;
    let from = square(from.wrapping_sub(24).wrapping_sub(keys.from));
    let to = square(to.wrapping_sub(32).wrapping_sub(keys.to));
    let is_old = version < FIRST_SCRAMBLED;
    let [next, alternative] = if is_old { [0xf0, 0x0f] } else { [0x80, 0x40] };
    let has_comment = is_old || flags & 0x20 != 0;
    let length = if has_comment { bytes.number()?.wrapping_sub(keys.comment) } else { 0 };
    Ok(StoredMove {
        mv: from.zip(to).map(|(from, to)| Move { from, to }),
        comment: gbk(bytes.take(length)?),
        has_next: flags & next != 0,
        has_alternative: flags & alternative != 0,
    })
}

pub fn read(mut file: Vec<u8>) -> Result<Found, ParseError> {
    let version = Bytes::new(&file, 0).take(HEADER)?[2];
    if version > LATEST {
        return Err(ParseError::new(words!(
            "it is XQF version {version}, and canju reads those up to {LATEST}",
            "它是 XQF 第 {version} 版，而 canju 只读到第 {LATEST} 版"
        )));
    }
    let keys = if version < FIRST_SCRAMBLED { Keys::default() } else { unscramble(&mut file) };
    let mut bytes = Bytes::new(&file, HEADER);
    // The first record is no move, but has the comment on the whole game.
    let root = next_move(&mut bytes, &keys, version)?;
    let first =
        root.has_next.then(|| next_move(&mut bytes.clone(), &keys, version).ok()?.mv).flatten();
    let turn = if file[BLACK_FIRST] == 1 { Color::Black } else { Color::Red };
    let tags = TAGS.map(|(name, at, room)| {
        let text = gbk(&file[at + 1..][..usize::from(file[at]).min(room)]);
        (name, text.split('\0').next().unwrap_or_default().to_owned())
    });
    let pieces = pieces(&file, &keys, version);
    if pieces.is_empty() && first.is_none() {
        return Ok(Found::Heading { title: tags[0].1.clone(), remark: root.comment });
    }

    let mut record = Record::new(set_up(&pieces, first.map(|mv| mv.from), Some(turn))?, 0);
    tags.iter().for_each(|(name, text)| record.add_tag(name, text));
    record.add_numbered_result(file[RESULT]);
    record.add_comment(0, &root.comment);
    if root.has_next && bytes.rest().is_empty() {
        // Some programs announce a first move in every file, even one that is only a position.
        record.add_doubt(
            None,
            words!(
                "it announces moves but has none: taken for a position alone",
                "文件声称有着法，其实没有：已当作单个局面"
            ),
        );
    } else if root.has_next {
        read_tree(&mut record, || next_move(&mut bytes, &keys, version))?;
    }
    Ok(Found::Game(record))
}
