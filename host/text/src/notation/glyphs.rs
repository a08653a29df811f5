//! FENs whose pieces are Chinese characters.

use canju_core::xiangqi::{Color, Kind, Piece};

/// The colour of a character. 車 and 馬 are Red's beside a simplified 车 and 马, and Black's
/// beside 俥 and 傌, so those two depend on the script of the whole board.
fn color(glyph: char, is_traditional: bool) -> Color {
    match glyph {
        '車' | '馬' if !is_traditional => Color::Red,
        _ if "帅帥仕相俥伡傌㐷炮兵".contains(glyph) => Color::Red,
        _ => Color::Black,
    }
}

fn board_in_letters(board: &str) -> String {
    let is_traditional = board.contains(['帥', '將', '俥', '傌']);
    let letter = |glyph| match Kind::from_glyph(glyph) {
        Some(kind) => Piece::new(color(glyph, is_traditional), kind).letter(),
        None => glyph,
    };
    board.chars().map(letter).collect()
}

/// A folded text, with any board of Chinese characters put into letters.
pub fn with_letters(text: String) -> String {
    let is_foreign = |glyph| !matches!(glyph, '/' | '1'..='9') && Kind::from_glyph(glyph).is_none();
    let is_board = |run: &&str| !run.is_ascii() && run.matches('/').count() == 9;
    match text.split(is_foreign).find(is_board) {
        Some(board) => text.replacen(board, &board_in_letters(board), 1),
        None => text,
    }
}
