//! XQF and CCBridge's binary files.

use canju::records::Record;
use canju::{Color, Square};
use encoding_rs::GBK;

use super::{armies, depth_first};

fn gbk(text: &str) -> Vec<u8> {
    GBK.encode(text).0.into_owned()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn number(value: usize) -> [u8; 4] {
    (value as u32).to_le_bytes()
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len()), bytes].concat()
}

fn put(file: &mut [u8], at: usize, bytes: &[u8]) {
    file[at..][..bytes.len()].copy_from_slice(bytes);
}

/// XQF of any version. From 11 on, `secret` is its mask, its four added bytes and its four seeds.
pub fn xqf(record: &Record, version: u8, secret: [u8; 9]) -> Vec<u8> {
    let is_old = version < 11;
    let [mask, bytes @ ..] = if is_old { [0; 9] } else { secret };
    let seed = |at: usize| usize::from(bytes[4 + at]);
    let key = |at: usize, earlier: usize| (54 * seed(at) * seed(at) + 221) * earlier % 256;
    let piece_key = key(1, seed(1));
    let from_key = key(2, piece_key);
    let to_key = key(3, from_key);
    let comment_key = if is_old { 0 } else { (256 * seed(0) + seed(1)) % 32_000 + 767 };
    let code = |square: Square| usize::from(10 * square.file() + square.rank());

    let mut file = vec![0; 1024];
    put(&mut file, 0, &[b'X', b'Q', version, mask]);
    put(&mut file, 8, &bytes);
    let squares = armies(record.start(), |square| square.map_or(255, code));
    for at in 0..32 {
        let piece = if version < 12 { at } else { (at + piece_key + 1) % 32 };
        file[16 + at] = (squares[piece] + piece_key) as u8;
    }
    let title = gbk(record.title().unwrap_or_default());
    put(&mut file, 80, &[&[title.len() as u8], &title[..]].concat());

    let mut add = |from: usize, to: usize, has_next: bool, has_alternative: bool, comment: &str| {
        let [next, alternative] = if is_old { [0xf0, 0x0f] } else { [0x80, 0x40] };
        let has_comment = !is_old && !comment.is_empty();
        let flags = (next * u8::from(has_next))
            | (alternative * u8::from(has_alternative))
            | (0x20 * u8::from(has_comment));
        file.extend([(from + 24 + from_key) as u8, (to + 32 + to_key) as u8, flags, 0]);
        if is_old || has_comment {
            file.extend(number(gbk(comment).len() + comment_key));
            file.extend(gbk(comment));
        }
    };
    add(0, 0, record.nodes().len() > 1, false, &record.nodes()[0].comments().concat());
    for it in depth_first(record) {
        add(code(it.mv.from), code(it.mv.to), it.has_next, it.has_alternative, &it.comment);
    }
    let fixed = b"[(C) Copyright Mr. Dong Shiwei.]".iter().zip((0..4).cycle());
    let pad: Vec<u8> =
        fixed.map(|(letter, at)| letter & (bytes[4 + at] & mask | bytes[at])).collect();
    for (byte, added) in file[1024..].iter_mut().zip(pad.iter().cycle()) {
        *byte = byte.wrapping_add(*added);
    }
    file
}

/// CBR of version 2.
pub fn cbr(record: &Record) -> Vec<u8> {
    let code = |square: Square| 9 * (9 - square.rank()) + square.file();
    let mut file = vec![0; 2214];
    put(&mut file, 0, b"CCBridge Record\0\0\0\0\x02");
    put(&mut file, 180, &utf16(record.title().unwrap_or_default()));
    file[2112] = 1 + u8::from(record.start().turn() == Color::Black);
    for (square, piece) in record.start().pieces() {
        let place = "RNBAKCP.........rnbakcp".find(piece.letter()).unwrap();
        file[2120 + usize::from(code(square))] = 0x11 + place as u8;
    }
    let mut add = |flags: u8, squares: [u8; 2], comment: &str| {
        file.extend([flags | (4 * u8::from(!comment.is_empty())), 0, squares[0], squares[1]]);
        if !comment.is_empty() {
            file.extend(counted(&utf16(comment)));
        }
    };
    add(0, [0, 0], &record.nodes()[0].comments().concat());
    for it in depth_first(record) {
        let flags = u8::from(!it.has_next) + 2 * u8::from(it.has_alternative);
        add(flags, [code(it.mv.from), code(it.mv.to)], &it.comment);
    }
    file
}

/// A library of CCBridge.
pub fn cbl(records: &[Record]) -> Vec<u8> {
    const CATALOGUE: usize = 66_624;
    let mut file = vec![0; CATALOGUE + 276 * records.len()];
    put(&mut file, 0, b"CCBridgeLibrary");
    put(&mut file, 60, &number(records.len()));
    let mut blocks = 0;
    for (place, record) in records.iter().enumerate() {
        put(&mut file, CATALOGUE + 276 * place, &[number(7), number(blocks)].concat());
        let mut game = cbr(record);
        game.resize(game.len().next_multiple_of(4096), 0);
        blocks += game.len() / 4096;
        file.extend(game);
    }
    file
}

/// The older kind of library around any contents.
pub fn old_cbl_of(contents: &[u8]) -> Vec<u8> {
    let mut file = b"CCBridge".to_vec();
    file.resize(20, 0);
    file.extend(miniz_oxide::deflate::compress_to_vec_zlib(contents, 1));
    file
}

/// The contents of the older kind of library.
pub fn old_cbl(records: &[Record]) -> Vec<u8> {
    let code = |square: Square| 16 * square.file() + 9 - square.rank();
    let mut library = [&[0; 20 + 38][..], &number(records.len()), &[0; 4]].concat();
    for record in records {
        let mut game = armies(record.start(), |square| square.map_or(0, |it| code(it) + 0x11));
        game.extend([0; 12]);
        game.extend(counted(&gbk(record.title().unwrap_or_default())));
        game.extend([0; 11 * 4]);
        game.extend(counted(&gbk(&record.nodes()[0].comments().concat())));
        game.extend([0; 39]);
        let moves = depth_first(record);
        game.extend(number(moves.len()));
        game.extend(
            moves.iter().flat_map(|it| [it.ply, 0, code(it.mv.from), code(it.mv.to), 0, 0]),
        );
        game.extend(moves.iter().flat_map(|it| gbk(&format!("{}\r\n", it.comment))));
        library.extend(number(game.len() + 4));
        library.extend(game);
    }
    library
}
