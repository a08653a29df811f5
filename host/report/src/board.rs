//! The board in a terminal.

use canju_tables::{Color, Kind, Piece, Position, Square};
use console::style;

/// A character for each of the fourteen pieces, so that the sides differ even without colour.
pub(super) fn distinct_glyph(piece: Piece) -> char {
    match (piece.color, piece.kind) {
        (Color::Red, Kind::Rook) => '俥',
        (Color::Red, Kind::Horse) => '傌',
        (Color::Black, Kind::Cannon) => '砲',
        _ => piece.glyph(),
    }
}

/// The board with Red at the bottom: in FEN's letters with ICCS coordinates, or in Chinese with
/// each side's file numbers.
pub(super) fn board(position: &Position, chinese: bool) -> String {
    let point = |square: Square| match position.piece_at(square) {
        None => style(if chinese { '＋' } else { '.' }).dim().to_string(),
        Some(piece) => {
            let face = style(if chinese { distinct_glyph(piece) } else { piece.letter() }).bold();
            if piece.color == Color::Red { face.red() } else { face }.to_string()
        }
    };
    let (gap, river, top, bottom) = if chinese {
        let top = "    １ ２ ３ ４ ５ ６ ７ ８ ９\n";
        (" ", "      楚 河          汉 界", top, "    九 八 七 六 五 四 三 二 一\n")
    } else {
        ("  ", "    ~~~~~~~~~~~~~~~~~~~~~~~~~", "", "    a  b  c  d  e  f  g  h  i\n")
    };
    let mut text = top.to_owned();
    for rank in (0..10).rev() {
        let points: Vec<_> = (0..9).filter_map(|file| Square::new(file, rank)).map(point).collect();
        text += &format!(" {rank}  {}\n", points.join(gap));
        if rank == 5 {
            text += &format!("{}\n", style(river).dim());
        }
    }
    text + bottom
}
